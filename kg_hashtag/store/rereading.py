"""A file that is loaded again with other options replaces what it gave before."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import Self

from kg_hashtag.store.counts import Counts
from kg_hashtag.store.finding import COLUMNS
from kg_hashtag.store.revisions import Write
from kg_hashtag.store.sources import ORPHANS, Reading
from kg_hashtag.store.versions import BATCH_SIZE, Version


class Fate(IntEnum):
    UNREAD = 0
    EDITED = 1
    """Its text was read again, and something else about it differs."""
    SAME = 2


class EarlierReading:
    """The posts that were taken back, in a temporary table, since they may be millions."""

    def __init__(self, write: Write) -> None:
        self._sql = sql = write.sql
        sql.execute(
            f"CREATE TEMP TABLE earlier AS SELECT row, {COLUMNS}, likes, reposts,"
            f" {Fate.UNREAD} AS fate FROM posts WHERE {ORPHANS} ORDER BY row"
        )
        sql.execute("CREATE INDEX earlier_by_text ON earlier (text, fate, created_at, id)")
        rows = sql.execute("SELECT row FROM earlier")
        while batch := rows.fetchmany(100 * BATCH_SIZE):
            write.remove(row for (row,) in batch)

    @classmethod
    def take_back(cls, write: Write, source: int, reading: Reading) -> Self | None:
        """Remove what the same file gave under other options, unless it also came another way."""
        sql = write.sql
        misread = "DELETE FROM origins WHERE source = ? AND content = ? AND options != ?"
        return cls(write) if sql.execute(misread, [source, *reading]).rowcount else None

    def compare(self, copies: Sequence[Version]) -> None:
        """With some of the new reading."""
        self._sql.executemany(
            f"UPDATE earlier SET fate = {Fate.EDITED} WHERE fate = {Fate.UNREAD} AND text = ?",
            [[copy.text] for copy in copies],
        )
        self._sql.executemany(
            f"UPDATE earlier SET fate = {Fate.SAME} WHERE fate = {Fate.EDITED}"
            f" AND ({COLUMNS}) IS ({', '.join('?' * len(Version._fields))})",
            copies,
        )

    def count(self, fate: Fate) -> int:
        [(count,)] = self._sql.execute("SELECT count(*) FROM earlier WHERE fate = ?", [fate])
        return count

    def unread(self) -> Iterator[dict[Version, Counts]]:
        query = f"SELECT {COLUMNS}, likes, reposts FROM earlier WHERE fate = ? ORDER BY rowid"
        posts = self._sql.execute(query, [Fate.UNREAD])
        while batch := posts.fetchmany(BATCH_SIZE):
            yield {Version._make(post[:-2]): post[-2:] for post in batch}

    def close(self) -> None:
        self._sql.execute("DROP TABLE earlier")
