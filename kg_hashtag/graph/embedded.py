"""Ladybug, in one file of the data folder.

Its bulk load is not crash-atomic and its readers do not exclude a writer. So the file is never
changed: a copy or a new one is written beside it, checked, and renamed into place. Ladybug also
opens a damaged file without complaint, so a checksum of its bytes follows them.
"""

import os
import re
import shutil
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kg_hashtag.disk import arrays
from kg_hashtag.errors import GraphError
from kg_hashtag.graph.delta import Delta
from kg_hashtag.graph.embedded_sync import EmbeddedSync
from kg_hashtag.graph.engine import Engine, Parameters, Row, SyncState, first_line, time_text
from kg_hashtag.graph.queries import parameter_names, query_text, words_of

if TYPE_CHECKING:
    from ladybug import Connection

FILE_NAME = "graph.lbug"
UNFINISHED_NAME = "graph.unfinished"
CHECKSUM_BYTES = 16
EVERY_CORE = 0
LARGEST_FILE = 2**36
"""Ladybug reserves this much address space; its default of 8 TB allows few open graphs."""

_QUESTION = re.compile(
    r"(EXPLAIN (LOGICAL )?|PROFILE )?(MATCH|OPTIONAL|WITH|UNWIND|RETURN|CALL|LOAD (FROM|WITH))\b"
)


class Embedded(Engine):
    """Callers of `write`, `apply` and `delete` hold the folder's sync lock."""

    name = "embedded"

    def __init__(self, folder: Path, dataset: str) -> None:
        self.path, self.dataset = folder.resolve() / FILE_NAME, dataset
        self.location = str(self.path)
        self._scratch = self.path.with_name(UNFINISHED_NAME)
        self._lock, self._opened = threading.RLock(), ExitStack()
        self._version: tuple[int, int, int] | None = None
        self._state: SyncState | None = None
        self._connection: Connection | None = None

    def state(self) -> SyncState | None:
        """Also moves on to a newer file. One that is missing or damaged counts as never synced."""
        with self._lock:
            try:
                stat = self.path.stat()
                if (version := (stat.st_ino, stat.st_size, stat.st_mtime_ns)) != self._version:
                    self.close()
                    if not _is_whole(self.path):
                        return None
                    self._version = version
                    self._state = super().state()
            except (OSError, GraphError):
                self.close()
            return self._state

    def read(self, query: str, parameters: Parameters) -> list[Row]:
        if not _is_question(query):
            raise GraphError(
                "A query that only reads begins with MATCH, WITH, UNWIND, RETURN or CALL."
                " Check its text, or allow any other with --write."
            )
        with self._lock:
            if self._version is None:
                raise GraphError(f"{self.path} is missing. Run `kg-hashtag graph sync`.")
            if not self._connection:
                self._connection = self._opened.enter_context(_connected(self.path, True))
            try:
                return self._run(self._connection, query, parameters)
            finally:
                if arrays.OPEN_FILES_ARE_PINNED:
                    self._disconnect()

    def write(self, query: str, parameters: Parameters) -> list[Row]:
        with self._new_file() as path:
            self._copy_to(path)
            with _connected(path) as connection:
                return self._run(connection, query, parameters)

    def apply(self, delta: Delta, state: SyncState) -> None:
        with self._new_file() as path:
            if not delta.is_whole:
                self._copy_to(path)
            with _connected(path) as connection:
                sync = self._sync_on(connection)
                sync.write(delta)
                counts = sync.counts()
                finished = {"state": replace(state, counts=counts).encoded()}
                self._run(connection, query_text("set_state", self.name), finished)
            with _connected(path, True) as connection:
                saved = self._run(connection, query_text("state", self.name), {})
                if (saved, self._sync_on(connection).counts()) != ([finished], counts):
                    raise GraphError(f"{self.path} lost rows as it was written. Is the disk full?")

    def delete(self) -> None:
        self.close()
        arrays.remove(self.path)
        shutil.rmtree(self._scratch, ignore_errors=True)

    def close(self) -> None:
        with self._lock:
            self._disconnect()
            self._version = self._state = None

    def _disconnect(self) -> None:
        self._connection = None
        self._opened.close()

    def _copy_to(self, path: Path) -> None:
        shutil.copyfile(self.path, path)
        os.truncate(path, path.stat().st_size - CHECKSUM_BYTES)

    def _sync_on(self, connection: "Connection") -> EmbeddedSync:
        def run(query: str, values: Parameters) -> list[Row]:
            return _rows(connection.execute(query, dict(values)))

        return EmbeddedSync(run, self.dataset, self._scratch)

    @contextmanager
    def _new_file(self) -> Iterator[Path]:
        """Where to build the file that takes the graph's place if the block ends well."""
        shutil.rmtree(self._scratch, ignore_errors=True)
        path = self._scratch / FILE_NAME
        try:
            self._scratch.mkdir(mode=0o700)
            yield path
            path.chmod(0o600)
            with path.open("r+b") as file:
                file.write(arrays.checksum(file).encode())
            with self._lock:
                self.close()
                if arrays.OPEN_FILES_ARE_PINNED:
                    arrays.remove(self.path)
                path.replace(self.path)
                self.state()
        except OSError as error:
            raise GraphError(f"Cannot write {self.path}: {error.strerror}.") from error
        finally:
            shutil.rmtree(self._scratch, ignore_errors=True)

    def _run(self, connection: "Connection", query: str, values: Parameters) -> list[Row]:
        values = {"dataset": self.dataset, **values}
        try:
            return _rows(
                connection.execute(query, {name: values[name] for name in parameter_names(query)})
            )
        except (RuntimeError, IndexError, TypeError, ValueError) as error:
            if "read-only" in str(error):
                raise GraphError("This query writes. Allow that with --write.") from error
            raise GraphError(f"The query failed: {first_line(error)}. Check its text.") from error


def require_ladybug() -> None:
    """Imported late, since all but this engine does without it."""
    otherwise = "or set NEO4J_URI to a Neo4j, such as the one that `kg-hashtag graph neo4j` runs."
    try:
        # Ladybug keeps to itself why its compiled part did not load, so ask again.
        if not import_module("ladybug").get_pybind_module():
            import_module("ladybug._lbug")
    except ModuleNotFoundError as error:
        raise GraphError(
            "The embedded graph needs Ladybug, which is built for Python up to 3.14 on Linux,"
            f" Windows and macOS 15 or later. Install kg-hashtag there, {otherwise}"
        ) from error
    except ImportError as error:
        raise GraphError(
            f"Ladybug cannot start: {first_line(error)}. It needs OpenSSL 3. Install that"
            f" (on macOS, `brew install openssl@3`), {otherwise}"
        ) from error


@lru_cache
def _is_question(query: str) -> bool:
    """Even when read-only, Ladybug would overwrite files (COPY TO) and download code (INSTALL)."""
    return _QUESTION.match(" ".join(words_of(query))) is not None


def _is_whole(path: Path) -> bool:
    with path.open("rb") as file:
        size = max(0, os.fstat(file.fileno()).st_size - CHECKSUM_BYTES)
        return arrays.checksum(file, size).encode() == file.read()


@contextmanager
def _connected(path: Path, read_only: bool = False) -> Iterator["Connection"]:
    require_ladybug()
    import ladybug

    # Questions are short, and handing them out costs more than it saves.
    threads = 1 if read_only else EVERY_CORE
    try:
        with (
            ladybug.Database(
                path, read_only=read_only, max_db_size=LARGEST_FILE, max_num_threads=threads
            ) as database,
            ladybug.Connection(database) as connection,
        ):
            yield connection
    except (RuntimeError, IndexError, MemoryError, UnicodeDecodeError) as error:
        cause, hint = first_line(error), "" if read_only else " Is the disk full?"
        raise GraphError(f"Cannot use {path}.{hint} Ladybug says: {cause}.") from error


def _rows(result: Any) -> list[Row]:
    with result:
        return [_plain(row) for row in result.rows_as_dict()]


def _plain(value: Any) -> Any:
    """As Neo4j's rows look: a node or an edge is the properties that it has."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral() else float(value)
    if isinstance(value, datetime):
        return time_text(value)
    if not isinstance(value, dict):
        return str(value)
    if "_NODES" in value:
        return {"nodes": _plain(value["_NODES"]), "relationships": _plain(value["_RELS"])}
    if "_LABEL" in value:
        value = {name: item for name, item in value.items() if name[0] != "_" and item is not None}
    return {name: _plain(item) for name, item in value.items()}
