"""The followed sources, and how far each has been read."""

import sqlite3
import time

from msgspec import Struct, field, json, structs

from kg_hashtag.records.feeds import MINUTES_BETWEEN_REFRESHES, Kind
from kg_hashtag.store.formats import format_of
from kg_hashtag.store.revisions import Write
from kg_hashtag.store.sources import find_source, number_source

BOTTOM, TOP = "", "\U0010ffff"
"""Every position in a timeline lies between them."""
HANDOVER_SECONDS = 30
FIRST_RETRY_SECONDS = 60
LAST_RETRY_SECONDS = 86_400


class Stretch(Struct):
    """A part of a timeline that has yet to be read."""

    cursor: str | None = None
    below: str = TOP
    down_to: str = BOTTOM


class Progress(Struct):
    """Saved in one transaction with the posts that it speaks of. Times are seconds since 1970."""

    newest: str | None = None
    oldest: str = TOP
    """The highest position read, and the lowest."""
    floor: str = BOTTOM
    """The lowest position wanted."""
    wanted: int | None = None
    """How many more entries of the history may be read, until the `floor` is known."""
    gaps: list[Stretch] = []
    round: Stretch | None = None
    """What is left of the present round of reading everything again."""
    author: str | None = None
    """Of an account."""
    moved_to: str | None = None
    validators: dict[str, str] = {}
    """The headers that let a server answer that nothing has changed."""
    saved_at: float = 0
    refreshed_at: float | None = None
    paused_until: float = 0
    is_complete: bool = False
    failures: int = 0
    """In a row."""
    error: str | None = None


class Source(Struct):
    name: str
    kind: Kind
    address: str
    """Of the feed, or of the server."""
    key: str = ""
    """What the server calls the account or hashtag."""
    is_mine: bool = False
    limit: int | None = None
    minutes: float = MINUTES_BETWEEN_REFRESHES
    is_followed: bool = True
    progress: Progress = field(default_factory=Progress)

    @property
    def place(self) -> tuple[str, str]:
        """The same under each of its names."""
        return self.address, self.key.casefold()

    @property
    def is_account(self) -> bool:
        return self.kind.endswith("account")

    def start_over(self) -> None:
        """Have the history read anew, as far as the limit."""
        progress = self.progress
        progress.newest, progress.oldest = None, TOP
        progress.floor, progress.wanted = BOTTOM, self.limit
        progress.gaps, progress.round = [], None
        progress.validators, progress.moved_to = {}, None

    def due_at(self) -> float:
        progress, rest = self.progress, 60 * self.minutes
        if progress.failures:
            rest = min(FIRST_RETRY_SECONDS << progress.failures - 1, LAST_RETRY_SECONDS)
        elif not progress.is_complete:
            # Not at once, since the refresh that saved this may still be at work.
            return max(progress.saved_at, progress.paused_until) + min(rest, HANDOVER_SECONDS)
        return max(progress.saved_at + rest, progress.paused_until)


def all_sources(sql: sqlite3.Connection) -> list[Source]:
    """Those that were unfollowed too."""
    if format_of(sql) < 3:
        return []
    return [
        structs.replace(
            json.decode(source, type=Source), progress=json.decode(how_far, type=Progress)
        )
        for source, how_far in sql.execute("SELECT definition, progress FROM follows").fetchall()
    ]


def define(write: Write, source: Source) -> None:
    number, source.progress.saved_at = number_source(write.sql, source.name), time.time()
    for known in all_sources(write.sql):
        # An account made anew under an old name knows nothing of the old one's keys.
        if known.name == source.name and known.place != source.place:
            write.sql.execute("DELETE FROM listings WHERE source = ?", [number])
    values = [number, _definition(source), json.encode(source.progress).decode()]
    write.sql.execute("REPLACE INTO follows VALUES (?, ?, ?)", values)


def save_progress(write: Write, source: Source) -> int | None:
    """The source's number; or None if it has since been unfollowed, forgotten or redefined."""
    number, source.progress.saved_at = find_source(write.sql, source.name), time.time()
    saved = write.sql.execute(
        "UPDATE follows SET progress = ? WHERE source = ? AND definition = ?",
        [json.encode(source.progress).decode(), number, _definition(source)],
    ).rowcount
    write.bookkeeping += saved
    return number if saved else None


def listed_between(sql: sqlite3.Connection, source: Source, low: str, below: str) -> dict[str, str]:
    """The keys and positions of the posts that it gave, from `low` up."""
    query = "SELECT key, position FROM listings WHERE source = ? AND position >= ? AND position < ?"
    return dict(sql.execute(query, [find_source(sql, source.name), low, below]))


def count_posts(sql: sqlite3.Connection, source: Source) -> int:
    query = "SELECT count(*) FROM listings WHERE source = ?"
    if source.kind == "feed":  # Whose entries need have no key.
        query = "SELECT count(*) FROM origins WHERE source = ?"
    return sql.execute(query, [find_source(sql, source.name)]).fetchone()[0]


def author_of(sql: sqlite3.Connection, source: Source) -> str | None:
    """The account's name, or that of a feed's only author."""
    if source.kind != "feed":
        return source.progress.author
    query = "SELECT DISTINCT author FROM listings JOIN posts USING (row) WHERE source = ? LIMIT 2"
    authors = sql.execute(query, [find_source(sql, source.name)]).fetchall()
    return authors[0][0] if len(authors) == 1 else None


def _definition(source: Source) -> str:
    return json.encode(structs.asdict(source) | {"progress": {}}).decode()
