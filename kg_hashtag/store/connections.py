"""Connections to the SQLite file, also on a full or read-only disk, and their errors."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec

from kg_hashtag.errors import BusyError, StoreError

OLDEST_SQLITE = (3, 32)
PATIENCE_SECONDS = 120
IN_LIST = "IN (SELECT value FROM json_each(?))"

# Without `fullfsync`, macOS leaves a commit in the drive's cache, where a power cut loses it.
_SETTINGS = """
    PRAGMA foreign_keys = ON;
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON;
    PRAGMA secure_delete = ON;
    PRAGMA cache_size = -65536;
    PRAGMA journal_size_limit = 33554432;
"""
_REMEDIES = {
    "SQLITE_FULL": "Free some space and try again.",
    "SQLITE_IOERR": "Check that the disk has space, and try again.",
    "SQLITE_CORRUPT": "Restore it from a backup.",
    "SQLITE_NOTADB": "Restore it from a backup, or choose another data folder.",
}
_MAY_BE_A_FULL_DISK = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")


class Reader:
    """A connection that reads.

    Connections learn of each other's writes through a shared file. Where there is no room or right
    to make one, this reads *detached*, and watches the store's files for changes instead.
    """

    def __init__(self, path: Path, writable: bool) -> None:
        self._path, self._log, self._writable = path, Path(f"{path}-wal"), writable
        self._open()

    def close(self) -> None:
        self.sql.close()

    def current(self) -> sqlite3.Connection:
        if self._detached_at and self._detached_at != self._state():
            self.rejoin()
        return self.sql

    def rejoin(self) -> bool:
        """Open a detached connection afresh, and tell whether it now shares with the others."""
        if self._detached_at and not self.sql.in_transaction:
            self.close()
            self._open()
        return not self._detached_at

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        if (sql := self.current()).in_transaction:
            yield sql
            return
        sql.execute("BEGIN")
        try:
            yield sql
        finally:
            sql.rollback()
        if self._is_unlocked and self._detached_at[0] != self._state()[0]:
            raise busy(self._path)  # Pages may have changed under the read.

    def _open(self) -> None:
        self._detached_at: tuple[int, ...] = ()
        self._is_unlocked = False
        if self._writable:
            try:
                self.sql = _connect(self._path)
                return
            except sqlite3.OperationalError as error:
                if _name_of(error) not in _MAY_BE_A_FULL_DISK:
                    raise
        _, log_size = self._detached_at = self._state()
        # SQLite can read a write-ahead log that is there, but here it cannot start one.
        self._is_unlocked = not log_size
        self.sql = _connect(self._path, "?mode=ro&readonly_shm=1" if log_size else "?immutable=1")

    def _state(self) -> tuple[int, int]:
        try:
            log_size = self._log.stat().st_size
        except FileNotFoundError:
            log_size = 0
        return self._path.stat().st_mtime_ns, log_size


class Unnamed(Reader):
    """To a new database in memory, which SQLite spills into a file that has no name."""

    def _open(self) -> None:
        self._detached_at, self._is_unlocked = (), False
        self.sql = _connect(None)


class Writer:
    """A connection that writes, and a lock that every process holds to commit or checkpoint.

    SQLite lets a checkpoint overlap another connection's commit, and before 3.51.3 that can corrupt
    the file (its "WAL-reset bug"). The lock is a transaction on an empty database, which costs a
    fraction of a `FileLock`.
    """

    def __init__(self, path: Path, patience: float) -> None:
        (lock_file := path.with_suffix(".lock")).touch(0o600)
        self.sql = _connect(path, patience=patience)
        self._lock = _connect(lock_file, patience=patience)
        self._lock.executescript("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF")

    def lock(self) -> object:
        return self._lock.execute("BEGIN IMMEDIATE")

    def unlock(self) -> None:
        self._lock.rollback()

    def close(self) -> None:
        self.sql.close()
        self._lock.close()


def _connect(
    path: Path | None, query: str = "", patience: float = PATIENCE_SECONDS
) -> sqlite3.Connection:
    uri = path.resolve().as_uri() + query if path else ""
    sql = sqlite3.connect(uri, patience, isolation_level=None, check_same_thread=False, uri=True)
    try:
        sql.executescript(_SETTINGS)
    except sqlite3.Error:
        sql.close()
        raise
    return sql


def as_list(values: Sequence[object]) -> str:
    """Any number of values as one parameter, for `IN_LIST` or `json_each`."""
    return msgspec.json.encode(values).decode()


def check_sqlite() -> None:
    with closing(sqlite3.connect(":memory:")) as sql, suppress(sqlite3.OperationalError):
        # Before 3.38, a build could leave the JSON functions out unasked.
        if sqlite3.sqlite_version_info >= OLDEST_SQLITE and sql.execute("SELECT json('1')"):
            return
    raise StoreError(
        f"kg-hashtag needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or later with its JSON"
        f" functions, and this Python has {sqlite3.sqlite_version}. Install a newer Python,"
        " such as conda's or python.org's."
    )


def is_busy(error: sqlite3.Error) -> bool:
    return _name_of(error) == "SQLITE_BUSY"


def busy(path: Path) -> BusyError:
    return BusyError(f"Another command is still using {path}. Try again.")


@contextmanager
def translated(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if is_busy(error):
            raise busy(path) from error
        remedy = _REMEDIES.get(_name_of(error), "")
        raise StoreError(f"Cannot use {path}: {error}. {remedy}".strip()) from error
    except OSError as error:
        raise StoreError(f"Cannot use {path.parent}: {error.strerror}.") from error


def _name_of(error: sqlite3.Error) -> str:
    """Without the detail: SQLITE_IOERR for SQLITE_IOERR_SHMSIZE."""
    return "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
