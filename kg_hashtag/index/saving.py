"""The files that spare work: the saved index, and what methods keep in the cache folder.

Nothing is lost with them, so one that is missing, damaged or cannot be written is no error.
"""

import hashlib
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from kg_hashtag.disk.arrays import Contents, read_arrays, remove, write_arrays
from kg_hashtag.errors import StoreError
from kg_hashtag.index.columns import Columns
from kg_hashtag.store.database import Revision, Store

INDEX_FILE, CACHE_FOLDER, LOCK_FILE = "index.bin", "cache", "index.lock"
LAYOUT = 10
"""Raise it when the same posts and knowledge would give other arrays: all files are rebuilt."""
SPARE = 1 / 16
"""A column is saved with room to grow by this share, so that appending need not copy it."""
CACHE_FILES_KEPT = 4
"""Of each kind."""
KINDS_WITHOUT_POSTS = ("topics", "sentence-map")
"""Files in the cache that are built from knowledge alone. An erasure leaves only these."""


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

    def version(self, name: str) -> object:
        """Another whenever the file is written. None if there is none."""
        with suppress(OSError):
            status = (self._folder / name).stat()
            return status.st_ino, status.st_mtime_ns
        return None

    def write(self, name: str, contents: Contents, revision: Revision, spare: float = 0) -> bool:
        """Return whether it was written."""
        path = self._folder / name
        with suppress(OSError), self._lock():
            # Posts may have been forgotten while this was being built from them.
            if self._store.remembers(revision):
                path.parent.mkdir(mode=0o700, exist_ok=True)
                write_arrays(path, {**contents, "layout": LAYOUT, "revision": revision}, spare)
                _keep_newest(path)
                return True
        return False

    def erase(self, *, keep_index: bool) -> None:
        """All that was built from posts."""
        index, cache = self._folder / INDEX_FILE, self._folder / CACHE_FOLDER
        try:
            with self._lock():
                if not keep_index:
                    remove(index)
                remove(index.with_suffix(".unfinished"))
                for path in cache.iterdir() if cache.is_dir() else ():
                    if _kind_of(path) not in KINDS_WITHOUT_POSTS:
                        remove(path)
        except OSError as error:
            raise StoreError(f"Cannot delete {error.filename}: {error.strerror}.") from error

    def _lock(self) -> AbstractContextManager[object]:
        from filelock import FileLock  # Late, since a command that only reads needs none.

        return FileLock(self._folder / LOCK_FILE, mode=0o600)


def cache_name(kind: str, inputs: object) -> str:
    """The file for what is built from these inputs, whose `repr` must tell them apart."""
    digest = hashlib.sha256(ascii(inputs).encode()).hexdigest()[:32]
    return f"{CACHE_FOLDER}/{kind}.{digest}.bin"


def _kind_of(path: Path) -> str:
    return path.name.partition(".")[0]


def _keep_newest(path: Path) -> None:
    same_kind = path.parent.glob(f"{_kind_of(path)}.*.bin")
    for old in sorted(same_kind, key=lambda file: file.stat().st_mtime)[:-CACHE_FILES_KEPT]:
        old.unlink()


def saved_columns(container: Columns) -> Contents:
    """The values of every column in it, to be written with SPARE."""
    columns = dict(container.columns())
    lengths = {name: len(column) for name, column in columns.items()}
    return {name: column.values for name, column in columns.items()} | {"lengths": lengths}


def adopt_columns(container: Columns, saved: Contents) -> bool:
    """Fill an empty container, unless it has other columns than the one that was saved."""
    columns = dict(container.columns())
    if columns.keys() != saved["lengths"].keys():
        return False
    for name, column in columns.items():
        column.adopt(saved[name])
        column.resize(saved["lengths"][name])
    return True
