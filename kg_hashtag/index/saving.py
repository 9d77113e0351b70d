"""The files that spare work: the saved index, and what methods keep in the cache folder.

Nothing is lost with them, so one that is missing, damaged or cannot be written is no error.
"""

import hashlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from kg_hashtag.disk.arrays import Contents, read_arrays, remove, write_arrays
from kg_hashtag.index.columns import Column, RowsColumn, Vocabulary
from kg_hashtag.index.postings import Postings
from kg_hashtag.store.database import Revision, Store

INDEX_FILE, CACHE_FOLDER, LOCK_FILE = "index.bin", "cache", "index.lock"
LAYOUT = 7
"""Raise it when the same posts and knowledge would give other arrays: all files are rebuilt."""
SPARE = 0.25
"""A column is saved with room to grow by this share, so that appending need not copy it."""
CACHE_FILES_KEPT = 4
"""Of each kind."""


class DerivedFiles:
    """Those of one data folder. Every write and erasure, in any process, takes one lock."""

    def __init__(self, store: Store) -> None:
        self._store, self._folder = store, store.path.parent

    def read(self, name: str) -> tuple[Contents, Revision] | None:
        """What was saved, and at which revision of the store."""
        saved = read_arrays(self._folder / name)
        if saved is None or saved.get("layout") != LAYOUT:
            return None
        return saved, Revision(*saved["revision"])

    def write(self, name: str, contents: Contents, revision: Revision, spare: float = 0) -> None:
        path = self._folder / name
        with suppress(OSError), self._lock():
            # Posts may have been forgotten while this was being built from them.
            if self._store.remembers(revision):
                path.parent.mkdir(mode=0o700, exist_ok=True)
                write_arrays(path, {**contents, "layout": LAYOUT, "revision": revision}, spare)
                _keep_newest(path)

    def erase(self) -> None:
        index = self._folder / INDEX_FILE
        with self._lock():
            for path in (index, index.with_suffix(".unfinished"), self._folder / CACHE_FOLDER):
                remove(path)

    def _lock(self) -> AbstractContextManager[object]:
        from filelock import FileLock  # Late, since a command that only reads needs none.

        return FileLock(self._folder / LOCK_FILE, mode=0o600)


def cache_name(kind: str, inputs: object) -> str:
    """The file for what is built from these inputs, whose `repr` must tell them apart."""
    digest = hashlib.sha256(ascii(inputs).encode()).hexdigest()[:32]
    return f"{CACHE_FOLDER}/{kind}.{digest}.bin"


def _keep_newest(path: Path) -> None:
    same_kind = path.parent.glob(f"{path.name.partition('.')[0]}.*.bin")
    for old in sorted(same_kind, key=lambda file: file.stat().st_mtime)[:-CACHE_FILES_KEPT]:
        old.unlink()


def saved_columns(container: object) -> Contents:
    """The values of every column in it, to be written with SPARE."""
    columns = dict(_columns(container))
    lengths = {name: len(column) for name, column in columns.items()}
    return {name: column.values for name, column in columns.items()} | {"lengths": lengths}


def adopt_columns(container: object, saved: Contents) -> bool:
    """Fill an empty container, unless it has other columns than the one that was saved."""
    columns = dict(_columns(container))
    if columns.keys() != saved["lengths"].keys():
        return False
    for name, column in columns.items():
        column.adopt(saved[name])
        column.resize(saved["lengths"][name])
    return True


def _columns(container: object, prefix: str = "") -> Iterator[tuple[str, Column]]:
    for name, member in vars(container).items():
        if isinstance(member, Column):
            yield prefix + name, member
        elif isinstance(member, RowsColumn | Vocabulary | Postings):
            yield from _columns(member, f"{prefix}{name}.")
