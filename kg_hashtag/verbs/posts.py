"""Putting posts in."""

import logging
import os
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from kg_hashtag.disk.opening import is_standard_input, name_of, on_disk, size_on_disk, translated
from kg_hashtag.errors import KgHashtagError
from kg_hashtag.readers import read
from kg_hashtag.records.posts import LoadReport
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.store.ingest import Ingest
from kg_hashtag.store.sources import Reading
from kg_hashtag.verbs import requests
from kg_hashtag.verbs.base import OpenFolder, verb


class PostVerbs(OpenFolder):
    def load(
        self,
        *files: str | os.PathLike[str],
        source: str | None = None,
        progress: Callable[[int, int], None] | None = None,
        **options: Any,
    ) -> LoadReport:
        """Load files, archives or folders; "-" is standard input. If one fails, nothing is stored.

        `options` are the fields of `ReadOptions`, such as `format` and `text_column`. `source` is
        a name to use in place of the file's path, and `progress` is told the bytes done and in all.
        """
        reading = ReadOptions(**options)
        with ExitStack() as copies:
            # Before the store is locked, since a pipe may take any time to fill.
            paths = [copies.enter_context(on_disk(file)) for file in files]
            sizes = list(map(size_on_disk, paths))
            done, total = 0, sum(sizes)

            def advance(size: int, share: float) -> None:
                if progress:
                    progress(done + round(share * size), total)

            with self.corpus.store.writing() as write:
                ingest = Ingest(write)
                for file, path, size in zip(files, paths, sizes, strict=True):
                    name = source or name_of(file)
                    records = read(path, reading, name=name, progress=partial(advance, size))
                    origin = file if is_standard_input(file) else Path(file).resolve()
                    with translated(name):
                        how = Reading.of(path, reading)
                    ingest.take(records, source or str(origin), how)
                    advance(size, 1)
                    done += size
        report = ingest.report()
        del ingest  # It remembers every post, and indexing needs that memory.
        try:
            self._erase_traces()
        except KgHashtagError as error:
            logging.getLogger(__name__).warning("Traces of deleted posts remain. %s", error)
        self.corpus.refresh()
        self.corpus.save()
        return report

    @verb(requests.Add)
    def add(self, asked: requests.Add) -> LoadReport:
        with self.corpus.store.writing() as write:
            ingest = Ingest(write)
            ingest.take(asked.posts)
        return ingest.report()
