"""Reading posts back from the store."""

import sqlite3
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from kg_hashtag.records.moments import to_datetime
from kg_hashtag.records.posts import Post, Stats
from kg_hashtag.store.connections import IN_LIST, as_list
from kg_hashtag.store.database import Position, Store
from kg_hashtag.store.formats import format_of
from kg_hashtag.store.revisions import newest
from kg_hashtag.store.sources import posts_by_source
from kg_hashtag.store.versions import author_key

BEGINNING: Position = (-(2**63), 0)
BATCH_SIZE = 5_000


class TaggedPosts(NamedTuple):
    """Posts with at least one hashtag, in time order, column by column."""

    rows: Sequence[int]
    moments: Sequence[int]
    authors: Sequence[str | None]
    texts: Sequence[str]
    tags: Sequence[str]
    """As typed, one to a line."""
    dated: Sequence[bool]
    """Where false, the moment is borrowed to place the post, and is never to be shown."""


def tagged_posts(store: Store, start: Position = BEGINNING) -> Iterator[TaggedPosts]:
    return _tagged(store, "(moment, row) >= (?, ?)", start)


def tagged_posts_at(store: Store, rows: Sequence[int]) -> Iterator[TaggedPosts]:
    """Those of these rows that hold a post with a hashtag, in time order."""
    wanted = [int(row) for row in rows]
    with store.reading() as sql:
        if len(wanted) > BATCH_SIZE:  # Sorted first, so that SQLite need not sort all their texts.
            in_order = f"SELECT row FROM posts WHERE row {IN_LIST} ORDER BY moment, row"
            wanted = [row for (row,) in sql.execute(in_order, [as_list(wanted)])]
        for start in range(0, len(wanted), BATCH_SIZE):
            yield from _tagged(
                store, f"row {IN_LIST}", [as_list(wanted[start : start + BATCH_SIZE])]
            )


def all_posts(store: Store) -> Iterator[Post]:
    """Every post, tagged or not, in time order."""
    with store.snapshot() as sql:
        for columns in sql.execute(f"SELECT {_post_columns(sql)} FROM posts ORDER BY moment, row"):
            yield _post(*columns)


def posts_at(store: Store, rows: Sequence[int]) -> list[Post]:
    """The posts in these rows, in this order. One that has since been removed comes back empty."""
    with store.reading() as sql:
        found = sql.execute(
            f"SELECT {_post_columns(sql)} FROM json_each(?) AS wanted"
            " LEFT JOIN posts ON row = wanted.value ORDER BY wanted.key",
            [as_list([int(row) for row in rows])],
        )
        return [_post(*columns) for columns in found]


def stats(store: Store, distinct_tags: int, tagging_authors: set[str]) -> Stats:
    """The index knows the hashtags, and the keys of those who used any: no post need be read."""
    with store.snapshot() as sql:
        [(posts,)] = sql.execute("SELECT count(*) FROM posts")
        untagged = dict(
            sql.execute("SELECT author, count(*) FROM posts WHERE tags = '' GROUP BY 1")
        )
        authors = tagging_authors.union(map(author_key, untagged)) - {""}
        dated = "SELECT (SELECT created_at FROM posts WHERE created_at NOTNULL ORDER BY moment {})"
        [(first,)] = sql.execute(dated.format("ASC"))
        [(last,)] = [(None,)] if first is None else sql.execute(dated.format("DESC"))
        return Stats(
            posts,
            posts - sum(untagged.values()),
            distinct_tags,
            len(authors),
            _time(first),
            _time(last),
            posts_by_source(sql),
            newest(sql).number,
        )


def _tagged(store: Store, condition: str, parameters: Sequence[object]) -> Iterator[TaggedPosts]:
    with store.reading() as sql:
        cursor = sql.execute(
            "SELECT row, moment, author, text, tags, created_at NOTNULL FROM posts"
            f" WHERE {condition} AND tags != '' ORDER BY moment, row",
            parameters,
        )
        while batch := cursor.fetchmany(BATCH_SIZE):
            yield TaggedPosts(*zip(*batch, strict=True))


def _post_columns(sql: sqlite3.Connection) -> str:
    """An older format lacks the last ones."""
    newer = {1: "0, NULL, NULL", 2: "has_platform_id, NULL, NULL"}
    last = newer.get(format_of(sql), "has_platform_id, likes, reposts")
    return f"text, author, created_at, posts.id, tags, edited_at, {last}"


def _post(
    text: str | None,
    author: str | None,
    created_at: int | None,
    id: str | None,
    tags: str | None,
    edited_at: int | None,
    has_platform_id: int | None,
    *counts: int | None,
) -> Post:
    listed = tuple(tags.split("\n")) if tags else ()
    created, edited = _time(created_at), _time(edited_at)
    return Post(text or "", author, created, id, listed, edited, bool(has_platform_id), *counts)


def _time(moment: int | None) -> datetime | None:
    return None if moment is None else to_datetime(moment)
