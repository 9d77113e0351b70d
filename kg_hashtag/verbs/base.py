"""What every verb shares: an open data folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import Self

from kg_hashtag.disk.home import data_folder
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.index import Index


class OpenFolder:
    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        """Open or create a data folder: this one, `KG_HASHTAG_HOME`, or the platform's."""
        self.corpus = Corpus(data_folder(folder))

    @classmethod
    @contextmanager
    def temporary(cls) -> Iterator[Self]:
        """A recommender that leaves nothing behind."""
        with TemporaryDirectory(prefix="kg-hashtag-") as folder, cls(folder) as opened:
            opened.corpus.is_temporary = True
            yield opened

    def close(self) -> None:
        self.corpus.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _index(self) -> Iterator[Index]:
        """The index, up to date and unchanging until the block ends."""
        with self.corpus.lock:
            yield self.corpus.refresh()
