"""Removing the files that were built from posts since forgotten."""

from kg_hashtag.errors import StoreError
from kg_hashtag.index.corpus import Corpus


def erase_files(corpus: Corpus) -> None:
    """The saved index, a half-written one, and the cache. Each is rebuilt when next needed."""
    if corpus.is_temporary:
        return
    try:
        with corpus.lock:
            corpus.files.erase()
    except OSError as error:
        raise StoreError(f"Cannot delete {error.filename}: {error.strerror}.") from error
