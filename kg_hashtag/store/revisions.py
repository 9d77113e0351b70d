"""The store's history, by which whatever is derived from it catches up.

Each write makes a revision. Rows are numbered in order of arrival and never reused, so a
revision's last row tells which posts came later, and only their further fate needs a line each.
"""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from kg_hashtag.store.connections import IN_LIST, as_list

REVISIONS_KEPT = 100_000
REMOVALS_KEPT = 100_000
"""What is further behind than either is rebuilt. The excess is dropped now and then."""
PRUNED_EVERY = 1_000
LAST_ROW = "coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'posts'), 0)"

Kind = Literal["edited", "recounted", "removed"]
_KINDS = get_args(Kind)
"""The table has their places in this."""
_ANY_KIND = "kind IN (0, 1, 2)"  # So that the index on (kind, revision) serves.
Position = tuple[int, int]
"""A post's place in time order: its moment, then its row."""


class Revision(NamedTuple):
    """A state of the store. The random stamp tells a restored backup from the original."""

    number: int
    stamp: str


@dataclass
class Changes:
    """The net change since a revision, as ascending rows. No row is in two of the lists."""

    added: list[int] = field(default_factory=list)
    edited: list[int] = field(default_factory=list)
    """Anything about these may differ: text, hashtags, author, time, id or counts."""
    recounted: list[int] = field(default_factory=list)
    """Only their likes or reposts differ."""
    removed: list[int] = field(default_factory=list)
    aliases_changed: bool = False


class Write:
    """An open transaction, and what it means for data derived from the posts."""

    def __init__(self, sql: sqlite3.Connection) -> None:
        self.sql = sql
        [(self._number, self._last_old_row)] = sql.execute(
            f"SELECT max(number) + 1, {LAST_ROW} FROM revisions"
        )
        self._changed_from: Position | None = None
        self._removals = 0
        self.changed_aliases = False
        self.bookkeeping = 0
        """How many of the changed rows nothing is derived from. Those alone make no revision."""
        self.needs_erasure = False
        """Something was deleted, of which no trace may stay in the store or in what is derived."""

    def next_row(self) -> int:
        [(last,)] = self.sql.execute(f"SELECT {LAST_ROW}")
        return last + 1

    def skip_to(self, number: int) -> None:
        """Before any change: a copy numbers its revisions as the original does, where it can."""
        self._number = max(self._number, number)

    def changed(self, position: Position) -> None:
        self._changed_from = min(position, self._changed_from or position)

    def note(self, kind: Kind, rows: Iterable[int]) -> None:
        self.sql.execute(
            "REPLACE INTO changes SELECT value, ?, ? FROM json_each(?) WHERE value <= ?",
            [_KINDS.index(kind), self._number, as_list(list(rows)), self._last_old_row],
        )

    def remove(self, rows: Iterable[int]) -> None:
        """The one way to delete posts."""
        if rows := sorted(rows):
            for table in ("posts", "changes"):
                self.sql.execute(f"DELETE FROM {table} WHERE row {IN_LIST}", [as_list(rows)])
            self.note("removed", rows)
            self._removals += len(rows)
            self.needs_erasure = True

    def record(self) -> None:
        """Make it the next revision."""
        sql = self.sql
        sql.execute(
            f"INSERT INTO revisions VALUES (?, lower(hex(randomblob(8))), ?, ?, {LAST_ROW}, ?, ?)",
            [
                self._number,
                *(self._changed_from or (None, None)),
                self.needs_erasure,
                self.changed_aliases,
            ],
        )
        if self.needs_erasure:
            sql.execute("INSERT INTO erasures DEFAULT VALUES")
            # A moment may be that of an erased post.
            sql.execute(
                "UPDATE revisions SET from_moment = NULL, from_row = NULL WHERE number > coalesce("
                "(SELECT max(number) FROM revisions WHERE erased AND number < ?), 0)",
                [self._number],
            )
        if self._number % PRUNED_EVERY == 0 or self._removals * PRUNED_EVERY > REMOVALS_KEPT:
            self._prune()

    def _prune(self) -> None:
        [(oldest,)] = self.sql.execute(
            "SELECT max(?, coalesce((SELECT revision FROM changes WHERE kind = ?"
            " ORDER BY revision DESC LIMIT 1 OFFSET ?), 0))",
            [self._number - REVISIONS_KEPT, _KINDS.index("removed"), REMOVALS_KEPT],
        )
        self.sql.execute("DELETE FROM revisions WHERE number < ?", [oldest])
        self.sql.execute(f"DELETE FROM changes WHERE {_ANY_KIND} AND revision <= ?", [oldest])


def newest(sql: sqlite3.Connection) -> Revision:
    query = "SELECT number, stamp FROM revisions ORDER BY number DESC LIMIT 1"
    return Revision(*sql.execute(query).fetchall()[0])


def changes_since(sql: sqlite3.Connection, revision: Revision) -> Changes | None:
    known = "SELECT last_row FROM revisions WHERE number = ? AND stamp = ? AND last_row NOTNULL"
    if not (found := sql.execute(known, revision).fetchall()):
        return None
    [(last_row,)] = found
    added = [row for (row,) in sql.execute("SELECT row FROM posts WHERE row > ?", [last_row])]
    changes = Changes(sorted(added))
    # A row that was edited and recounted counts as edited.
    for row, kind in sql.execute(
        "SELECT row, min(kind) FROM changes INDEXED BY changes_by_revision"
        f" WHERE {_ANY_KIND} AND revision > ? AND row <= ? GROUP BY row ORDER BY row",
        [revision.number, last_row],
    ):
        getattr(changes, _KINDS[kind]).append(row)
    aliased = sql.execute("SELECT 1 FROM revisions WHERE number > ? AND aliased", [revision.number])
    changes.aliases_changed = bool(aliased.fetchall())
    return changes
