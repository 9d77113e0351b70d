"""The SQLite file: its transactions and revisions."""

import logging
import os
import secrets
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import gettempdir

from kg_hashtag.errors import StoreError
from kg_hashtag.store.connections import (
    PATIENCE_SECONDS,
    Reader,
    Unnamed,
    Writer,
    busy,
    check_sqlite,
    is_busy,
    translated,
)
from kg_hashtag.store.formats import FORMAT_VERSION, format_of, upgrade
from kg_hashtag.store.revisions import Changes, Position, Revision, Write, changes_since, newest
from kg_hashtag.store.wiping import Wiper, can_wipe, is_sparse

__all__ = ["FILE_NAME", "Position", "Revision", "Store", "TemporaryStore", "Write"]

FILE_NAME = "store.sqlite"
_TICK_OFF = "DELETE FROM erasures WHERE number <= ?"
ATTEMPT_SECONDS = 2
"""A writer waits in short attempts, between which it can say so and be interrupted."""
LARGE_WRITE = 50_000
"""Changed rows. The log holds a second copy of them, which would stay until the next write."""


class Store:
    """Safe to share between threads and processes. Readers never wait for a writer."""

    def __init__(self, folder: Path) -> None:
        check_sqlite()
        self.path = folder / FILE_NAME
        self._read_lock, self._write_lock = threading.RLock(), threading.Lock()
        self._writer: Writer | None = None
        with translated(self.path), ExitStack() as on_failure:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.writable = os.access(folder, os.W_OK)
            if not self.path.exists():
                self._require_writable()
                self.path.touch(0o600)
            self._wiper = Wiper(self.path)
            on_failure.callback(self._wiper.close)
            self._reader = Reader(self.path, self.writable)
            on_failure.callback(self.close)
            if self._checked_format(self._reader.sql) == 0:
                self._create()
            on_failure.pop_all()

    def close(self) -> None:
        self._reader.close()
        if self._writer:
            self._writer.close()
        self._wiper.close()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view, however many queries run in it. May be nested."""
        with self._read_lock, translated(self.path), self._reader.transaction() as sql:
            yield sql

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        """Like `reading`, on a connection of its own: a long read then keeps no thread waiting."""
        with (
            translated(self.path),
            closing(Reader(self.path, self.writable)) as reader,
            reader.transaction() as sql,
        ):
            yield sql

    @contextmanager
    def writing(self) -> Iterator[Write]:
        """All or nothing, and on disk once the block ends. Any change makes a new revision."""
        with self._sole_writer() as sql:
            with sql:
                self._patiently(lambda: sql.execute("BEGIN IMMEDIATE"))
                if self._checked_format(sql) < FORMAT_VERSION:
                    upgrade(sql)
                changes_before = sql.total_changes
                write = Write(sql)
                yield write
                if sql.total_changes - write.bookkeeping != changes_before:
                    write.record()
            if sql.total_changes - changes_before > LARGE_WRITE:
                with suppress(sqlite3.OperationalError):  # The write is safe in the log.
                    _empty_log(sql)

    def scrub(self, erasure: int) -> None:
        """Leave no byte of a deleted row in the file or its log, and tick off this erasure."""
        with self._sole_writer() as sql:
            if is_sparse(sql) or not can_wipe(sql):
                self._patiently(lambda: sql.execute("VACUUM"))
            pages = self._wiper.suspect_pages(sql)
            self._patiently(lambda: _empty_log(sql))
            if can_wipe(sql):
                self._wiper.wipe(sql, pages)
            self._patiently(lambda: sql.execute(_TICK_OFF, [erasure]))
            self._wiper.watch_log()

    def revision(self) -> Revision:
        with self._read_lock, translated(self.path):
            return newest(self._reader.current())

    def changes_since(self, revision: Revision) -> Changes | None:
        """None if the revision is unknown or too old: what was derived then must be rebuilt."""
        with self.reading() as sql:
            if revision == newest(sql):
                return Changes()
            return changes_since(sql, revision) if format_of(sql) >= 3 else None

    def remembers(self, revision: Revision) -> bool:
        """Whether the revision is known, and since then nothing was erased and no alias changed."""
        with self.reading() as sql:
            breaks = "erased OR aliased" if format_of(sql) >= 3 else "0"
            found = sql.execute(
                "SELECT 1 FROM revisions WHERE number = ?1 AND stamp = ?2"
                f" AND NOT EXISTS (SELECT 1 FROM revisions WHERE number > ?1 AND ({breaks}))",
                revision,
            )
            return found.fetchone() is not None

    def first_change_since(self, revision: Revision) -> Position | None:
        with self.reading() as sql:
            return sql.execute(
                "SELECT from_moment, from_row FROM revisions"
                " WHERE number > ? AND from_row IS NOT NULL ORDER BY 1, 2 LIMIT 1",
                [revision.number],
            ).fetchone()

    @contextmanager
    def _sole_writer(self) -> Iterator[sqlite3.Connection]:
        """The connection that writes, while no other in any process commits or checkpoints."""
        self._require_writable()
        with self._write_lock, translated(self.path):
            if self._writer is None:
                with self._read_lock:
                    if not self._reader.rejoin():
                        raise StoreError(
                            f"Cannot write {self.path}. Check that the disk has space."
                        )
                self._writer = Writer(self.path, ATTEMPT_SECONDS)
            self._patiently(self._writer.lock)
            try:
                yield self._writer.sql
            finally:
                self._writer.unlock()

    def _patiently(self, attempt: Callable[[], object]) -> None:
        """Repeat until the attempt gives something true and finds no other command in its way."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        for number in count():
            try:
                if attempt():
                    return
            except sqlite3.OperationalError as error:
                if not is_busy(error):
                    raise
            if time.monotonic() > deadline:
                raise busy(self.path)
            if number == 0:
                logging.getLogger(__name__).warning("Waiting for another command to finish.")

    def _require_writable(self) -> None:
        if not self.writable:
            raise StoreError(f"{self.path.parent} is read-only. Choose a writable data folder.")

    def _checked_format(self, sql: sqlite3.Connection) -> int:
        if (version := format_of(sql)) > FORMAT_VERSION:
            raise StoreError(
                f"{self.path} is in format {version}, and this release reads up to"
                f" {FORMAT_VERSION}. Upgrade kg-hashtag."
            )
        return version

    def _create(self) -> None:
        with self._sole_writer() as sql:
            sql.execute("PRAGMA page_size = 16384")
            self._patiently(lambda: sql.execute("PRAGMA journal_mode = WAL").fetchall())
        with self.writing():
            pass  # Every write begins by bringing the format up to date.


class TemporaryStore(Store):
    """A store of which nothing stays, even after a kill.

    No second connection can reach it, so its readers and its writer take turns on one.
    """

    def __init__(self) -> None:
        check_sqlite()
        # This folder is never made: whoever looks there for a derived file finds none.
        self.path = Path(gettempdir(), f"kg-hashtag-{secrets.token_hex(16)}", FILE_NAME)
        self.writable, self._writer = True, None
        self._read_lock = threading.RLock()
        self._reader = Unnamed(self.path, self.writable)
        self._create()

    def close(self) -> None:
        self._reader.close()

    def scrub(self, erasure: int) -> None:
        with self._sole_writer() as sql:
            sql.execute(_TICK_OFF, [erasure])

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        with self.reading() as sql:
            yield sql

    @contextmanager
    def _sole_writer(self) -> Iterator[sqlite3.Connection]:
        with self._read_lock, translated(self.path):
            yield self._reader.sql


def _empty_log(sql: sqlite3.Connection) -> bool:
    """False if a reader still needs it."""
    [(is_needed, _, _)] = sql.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return not is_needed
