"""Where posts came from."""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import IO, NamedTuple, Self
from zlib import crc32

import numpy as np

from kg_hashtag.disk.paths import user_path
from kg_hashtag.errors import InputError
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.store.connections import as_list
from kg_hashtag.store.database import Store
from kg_hashtag.store.outcome import RowSet

ADDED = 0
"""The source of posts that came by `add`."""
ORPHANS = "row NOT IN (SELECT row FROM origins)"
"""The condition on posts that no source gives any more."""
SAMPLED_BYTES = 2**20


class Reading(NamedTuple):
    """Checksums that tell the same file read in another way from another file of the same name."""

    content: int
    options: int

    @classmethod
    def of(cls, file: Path | IO[bytes], options: ReadOptions) -> Self:
        """From a file's size and beginning, or from the names, sizes and times in a folder."""
        if isinstance(file, Path) and file.is_dir():
            members = ((path, path.lstat()) for path in sorted(file.rglob("*")))
            sample = ascii([(path, it.st_size, it.st_mtime_ns) for path, it in members]).encode()
        else:
            with file.open("rb") if isinstance(file, Path) else nullcontext(file) as stream:
                sample = stream.read(SAMPLED_BYTES) + b"%d" % stream.seek(0, os.SEEK_END)
                stream.seek(0)
        return cls(crc32(sample), crc32(ascii(options).encode()))


def source_path(store: Store, file: str | os.PathLike[str]) -> str:
    """The path under which a file was loaded. Its bare name will do if no other file has it."""
    resolved = _storable(str(user_path(file).resolve()))
    given = _storable(os.fspath(file))
    with store.reading() as sql:
        paths = [path for (path,) in sql.execute("SELECT path FROM sources")]
    matches = [path for path in (given, resolved) if path in paths][:1]
    matches = matches or [path for path in paths if Path(path).name == given]
    if len(matches) > 1:
        raise InputError(f"{len(matches)} loaded files are named {given}. Give the full path.")
    if not matches and (folders := set(paths) & set(map(str, Path(resolved).parents))):
        raise InputError(
            f"{given} is no source of its own. Name the one that holds it: {max(folders)}"
        )
    return matches[0] if matches else resolved


def find_source(sql: sqlite3.Connection, path: str) -> int | None:
    found = sql.execute("SELECT source FROM sources WHERE path = ?", [_storable(path)]).fetchall()
    return found[0][0] if found else None


def number_source(sql: sqlite3.Connection, path: str | None) -> int:
    """The source's number, given afresh to a file not loaded before."""
    if path is None:
        return ADDED
    if (known := find_source(sql, path)) is not None:
        return known
    sql.execute("INSERT INTO sources (path) VALUES (?)", [_storable(path)])
    return number_source(sql, path)


def posts_by_source(sql: sqlite3.Connection) -> dict[str, int]:
    """For each loaded file that gave any. GROUP BY would sort, and take four times as long."""
    [(listed,)] = sql.execute("SELECT coalesce(group_concat(source), '') FROM origins")
    counts = np.bincount(np.fromstring(listed, np.int32, sep=",")).tolist()
    paths = sql.execute(
        "SELECT path, source FROM sources WHERE source > ? AND source < ? ORDER BY path",
        [ADDED, len(counts)],
    )
    return {path: counts[source] for path, source in paths if counts[source]}


class Origins:
    """Which posts one source gave, which of them in its present file, and with what times."""

    def __init__(
        self, sql: sqlite3.Connection, source: int, reading: Reading | None, next_row: int
    ) -> None:
        self._sql, self._source, self._reading = sql, source, reading or (None, None)
        self.begin_file(next_row)

    def begin_file(self, next_row: int) -> None:
        self._first_new_row, self._old_rows = next_row, RowSet()

    def note_new(self, rows: Sequence[int]) -> None:
        self._sql.execute(
            "INSERT OR FAIL INTO origins SELECT value, ?, ?, ?, NULL FROM json_each(?)",
            [self._source, *self._reading, as_list(rows)],
        )

    def note(self, rows: Sequence[int], other_time: int | None = None) -> None:
        for row in rows:
            self._old_rows.add(row)
        self._sql.execute(
            "INSERT INTO origins SELECT value, ?1, ?2, ?3, ?4 FROM json_each(?5) WHERE true"
            " ON CONFLICT (row, source) DO UPDATE SET (content, options, other_time) = (?2, ?3, ?4)"
            " WHERE (content, options, other_time) IS NOT (?2, ?3, ?4)",
            [self._source, *self._reading, other_time, as_list(rows)],
        )

    def keep_time(self, row: int, when: int | None) -> None:
        """The post gets another time, and this is the one that its sources gave."""
        self._sql.execute(
            "UPDATE origins SET other_time = ? WHERE row = ? AND other_time IS NULL", [when, row]
        )

    def source_gave(self, row: int) -> bool:
        return bool(self._other_times(row))

    def file_gave(self, row: int) -> bool:
        """All calls of `add` count as one file."""
        if self._source == ADDED:
            return self.source_gave(row)
        return row >= self._first_new_row or row in self._old_rows

    def time_given(self, row: int, stored: int | None) -> int | None:
        [(other,)] = self._other_times(row)
        return stored if other is None else other

    def _other_times(self, row: int) -> list[tuple[int | None]]:
        query = "SELECT other_time FROM origins WHERE (row, source) = (?, ?)"
        return self._sql.execute(query, [row, self._source]).fetchall()


def _storable(path: str) -> str:
    """A file's name need not be valid UTF-8."""
    return os.fsencode(path).decode(errors="backslashreplace")
