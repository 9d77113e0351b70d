"""Finding the stored posts that a new one may be a version of."""

import json
import sqlite3

from kg_hashtag.store.database import IN_LIST
from kg_hashtag.store.identity import PRECISIONS, precision
from kg_hashtag.store.sources import ADDED
from kg_hashtag.store.versions import Version, author_key

COLUMNS = ", ".join(Version._fields)
MOST_HOLDERS = 100
"""An id that more posts share names none in a file, and with `add` only the author's own."""

Stored = tuple[int, Version]
"""A row and what it holds."""


def select(sql: sqlite3.Connection, condition: str, *parameters: object) -> list[Stored]:
    rows = sql.execute(f"SELECT row, {COLUMNS} FROM posts WHERE {condition}", parameters)
    return [(row[0], Version._make(row[1:])) for row in rows]


def holders_of(
    sql: sqlite3.Connection, post: Version, source: int
) -> list[tuple[int, Version, bool, int | None]]:
    """The posts with its id. With each, whether the source gave it, and its `outdated` wording."""
    crowd = "SELECT 1 FROM posts WHERE id = ? LIMIT 1 OFFSET ?"
    is_crowded = bool(sql.execute(crowd, [post.id, MOST_HOLDERS]).fetchall())
    if is_crowded and source != ADDED:
        return []
    rows = sql.execute(
        f"SELECT posts.row, source NOTNULL, outdated, {COLUMNS} FROM posts"
        " LEFT JOIN origins ON origins.row = posts.row AND source = ?"
        " WHERE id = ? AND (NOT ? OR lower(ltrim(author, '@')) IS lower(ltrim(?, '@')))",
        [source, post.id, is_crowded, post.author],
    )
    return [(row, Version._make(held), is_own, outdated) for row, is_own, outdated, *held in rows]


def twins_of(sql: sqlite3.Connection, post: Version) -> list[Stored]:
    """A few posts with the same author, text and time, at the coarser precision.

    Two posts with no time are twins only if one of them has no id.
    """

    def where(condition: str, *parameters: object) -> list[Stored]:
        alike = f"fingerprint = ? AND text = ? AND {condition} LIMIT 2"
        return select(sql, alike, post.fingerprint, post.text, *parameters)

    if (when := post.created_at) is None:
        found = where("created_at IS NULL AND (id IS NULL) IN (1, ?)", bool(post.id))
    else:
        coarser = json.dumps([when - when % unit for unit in PRECISIONS])
        found = where(f"created_at {IN_LIST} ORDER BY created_at DESC", coarser)
        found += where("created_at > ? AND created_at < ?", when, when + precision(when))
    return [one for one in found if author_key(one[1].author) == author_key(post.author)]
