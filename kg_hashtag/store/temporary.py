"""A store of which nothing stays, even after a kill."""

import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import gettempdir

from kg_hashtag.store.connections import Unnamed, check_sqlite, translated
from kg_hashtag.store.database import FILE_NAME, Store


class TemporaryStore(Store):
    """No second connection can reach it, so its readers and its writer take turns on one."""

    def __init__(self) -> None:
        check_sqlite()
        # This folder is never made: whoever looks there for a derived file finds none.
        self.path = Path(gettempdir(), f"kg-hashtag-{secrets.token_hex(16)}", FILE_NAME)
        self.writable, self._writer = True, None
        self._read_lock = threading.RLock()
        self._reader = Unnamed(self.path, self.writable)
        self._create()

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        with self.reading() as sql:
            yield sql

    @contextmanager
    def _sole_writer(self) -> Iterator[sqlite3.Connection]:
        with self._read_lock, translated(self.path):
            yield self._reader.sql
