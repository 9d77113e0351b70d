"""Zeroing the bytes of the store's file that SQLite no longer uses.

`secure_delete` zeroes a deleted row, but not the copies that the row left behind whenever it was
moved to another page. They lie in the *gap* of a b-tree page, between its cell pointers and its
cells (https://www.sqlite.org/fileformat2.html#b_tree_pages). VACUUM gets rid of them by rewriting
the whole file. Nothing ever reads a gap, so zeroing it in place is as safe, even if interrupted.
"""

import os
import sqlite3
import struct
import threading
from collections import Counter
from collections.abc import Iterable
from io import FileIO
from pathlib import Path

MOST_FREE_SHARE = 0.25
"""A file with more free pages than this is rewritten after all, to give the space back."""

_FILE_HEADER, _LOG_HEADER, _FRAME_HEADER = 100, 32, 24
_LOCK_BYTE = 2**30
"""Its page holds nothing, and Windows refuses to read it."""
_PAGE_START = struct.Struct(">BxxHH")
"""The page's type, its number of cells, and where the cells begin."""
_HEADER_SIZES = {2: 12, 5: 12, 10: 8, 13: 8}
"""By type of b-tree page."""
_MOST_PAGES = 2**25
"""Every other page begins with a page's number, which below this cannot pass for a type."""

# Closing any descriptor of a file drops all of the process's POSIX locks on it, SQLite's too.
# So there is one for each file, and it stays open for as long as any store here uses that file.
_files: dict[tuple[int, int], FileIO] = {}
_users: Counter[tuple[int, int]] = Counter()
_files_lock = threading.Lock()


class Wiper:
    """Make it before a store's connections are opened, and close it after them.

    Its other methods need the writers' lock.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._log = path, Path(f"{path}-wal")
        self._inode = (status := path.stat()).st_dev, status.st_ino
        self._log_since_wipe = b""
        """The header of the log that began after the last wipe, which its salt makes unique."""
        self._is_open = True
        with _files_lock:
            _users[self._inode] += 1

    def close(self) -> None:
        with _files_lock:
            _users[self._inode] -= self._is_open
            self._is_open = False
            if not _users[self._inode]:
                del _users[self._inode]
                if file := _files.pop(self._inode, None):
                    file.close()

    def suspect_pages(self, sql: sqlite3.Connection) -> Iterable[int]:
        """Those written since the last wipe, if the log still tells; or else all."""
        if not self._log_since_wipe or self._log_header() != self._log_since_wipe:
            return range(1, _pragma(sql, "page_count") + 1)
        with FileIO(self._log) as log:
            frame = _FRAME_HEADER + _pragma(sql, "page_size")
            starts = range(_LOG_HEADER, log.seek(0, os.SEEK_END), frame)
            return {int.from_bytes(_read(log, start, 4)) for start in starts} - {0}

    def wipe(self, sql: sqlite3.Connection, pages: Iterable[int]) -> None:
        """The log must be empty."""
        with _files_lock:
            if self._inode not in _files:
                _files[self._inode] = FileIO(self._path, "r+")
        file = _files[self._inode]
        size, count = _pragma(sql, "page_size"), _pragma(sql, "page_count")
        for page in pages:
            if page <= count and (page - 1) * size != _LOCK_BYTE:
                _zero_gap(file, (page - 1) * size, size)
        os.fsync(file.fileno())
        # This connection would write the old gaps back from its cache. Others drop theirs as soon
        # as they see a new commit.
        sql.execute("PRAGMA shrink_memory")

    def watch_log(self) -> None:
        """Call it after the first commit that follows a wipe."""
        self._log_since_wipe = self._log_header()

    def _log_header(self) -> bytes:
        try:
            with FileIO(self._log) as log:
                return log.read(_LOG_HEADER)
        except FileNotFoundError:  # A store that was restored from a dump keeps no log.
            return b""


def can_wipe(sql: sqlite3.Connection) -> bool:
    """With `auto_vacuum`, which only another client can have set, some pages look like b-trees."""
    return _pragma(sql, "page_count") < _MOST_PAGES and not _pragma(sql, "auto_vacuum")


def is_sparse(sql: sqlite3.Connection) -> bool:
    return _pragma(sql, "freelist_count") > MOST_FREE_SHARE * _pragma(sql, "page_count")


def _zero_gap(file: FileIO, page_start: int, page_size: int) -> None:
    header = page_start or _FILE_HEADER
    kind, cells, cells_start = _PAGE_START.unpack(_read(file, header, _PAGE_START.size))
    if kind not in _HEADER_SIZES:
        return
    start = header + _HEADER_SIZES[kind] + 2 * cells
    length = page_start + min(cells_start or 2**16, page_size) - start
    if length > 0 and _read(file, start, length) != (zeros := bytes(length)):
        file.seek(start)
        file.write(zeros)


def _read(file: FileIO, start: int, length: int) -> bytes:
    file.seek(start)
    return file.read(length)


def _pragma(sql: sqlite3.Connection, name: str) -> int:
    [(value,)] = sql.execute(f"PRAGMA {name}")
    return value
