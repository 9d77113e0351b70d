"""A lock that every user of a collection shares, and that its removal must have alone.

Without it, a process that had a removed collection open would write its posts back, as an index
or a graph, and even into a new collection of the same name.

The lock is a transaction on an empty SQLite file, which works between threads and processes on
every system, and ends with a killed process. The file's time is the signal to let go.
"""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

REMOVAL_PATIENCE_SECONDS = 20
"""Less than a client waits for an answer."""
ATTEMPT_SECONDS = 2


class Hold:
    """Raises TimeoutError while a removal waits or works, and FileNotFoundError after one."""

    def __init__(self, lock: Path, patience: float) -> None:
        self._lock, self._mark = lock, _mark_of(lock)
        with ExitStack() as on_failure, _translated(lock):
            self._sql = on_failure.enter_context(closing(_connect(lock, patience)))
            self._sql.execute("BEGIN")
            self._sql.execute("PRAGMA user_version").fetchall()
            if _mark_of(lock)[0] != self._mark[0]:
                raise FileNotFoundError(lock)
            on_failure.pop_all()

    @property
    def is_wanted(self) -> bool:
        """Whether a removal has asked for the lock since it was taken."""
        try:
            return _mark_of(self._lock) != self._mark
        except OSError:
            return True

    def close(self) -> None:
        self._sql.close()


def make_lock(lock: Path) -> None:
    """By SQLite, since closing the file in any other way would end this process's holds on it."""
    with _translated(lock):
        sqlite3.connect(lock).close()
    lock.chmod(0o600)


@contextmanager
def alone(lock: Path) -> Iterator[None]:
    """Ask all holders to let go, and wait for them. The lock is deleted if the block ends well."""
    deadline, inode = time.monotonic() + REMOVAL_PATIENCE_SECONDS, _mark_of(lock)[0]
    with _translated(lock):
        sql = _connect(lock, min(ATTEMPT_SECONDS, REMOVAL_PATIENCE_SECONDS))
    with closing(sql):
        while not _take(sql, lock):
            if time.monotonic() > deadline:
                raise TimeoutError(lock)
        if _mark_of(lock)[0] != inode:
            raise FileNotFoundError(lock)
        yield
        if os.name != "nt":
            lock.unlink()
            return
    with suppress(OSError):  # Windows deletes no open file, and so none that is held again.
        lock.unlink()


def _take(sql: sqlite3.Connection, lock: Path) -> bool:
    """While an attempt waits, SQLite lets no new holder in."""
    os.utime(lock)
    with suppress(TimeoutError), _translated(lock):
        sql.execute("PRAGMA journal_mode = MEMORY")
        sql.execute("BEGIN EXCLUSIVE")
    return sql.in_transaction


def _connect(lock: Path, patience: float) -> sqlite3.Connection:
    uri = f"{lock.absolute().as_uri()}?mode=rw"
    return sqlite3.connect(uri, patience, isolation_level=None, check_same_thread=False, uri=True)


def _mark_of(lock: Path) -> tuple[int, int]:
    status = lock.stat()
    return status.st_ino, status.st_mtime_ns


@contextmanager
def _translated(lock: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        if error.sqlite_errorname.startswith("SQLITE_BUSY"):
            raise TimeoutError(lock) from error
        if not lock.exists() and os.access(lock.parent, os.W_OK):
            raise FileNotFoundError(lock) from error
        raise OSError(0, str(error)) from error
