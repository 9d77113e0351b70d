"""Finding the stored posts that a new one may be a version of."""

import sqlite3
from collections.abc import Sequence

from kg_hashtag.store.connections import IN_LIST, as_list
from kg_hashtag.store.identity import PRECISIONS, precision, wording_checksum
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


def alike(sql: sqlite3.Connection, copies: Sequence[Version]) -> list[Stored]:
    """For each of their fingerprints, one post that has it."""
    rows = "row IN (SELECT (SELECT row FROM posts WHERE fingerprint = value) FROM json_each(?))"
    return select(sql, rows, as_list([copy.fingerprint for copy in copies]))


def held_ids(sql: sqlite3.Connection, ids: Sequence[str]) -> list[str]:
    held = "SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM posts WHERE id = value)"
    return [id for (id,) in sql.execute(held, [as_list(ids)])]


def holders_of(sql: sqlite3.Connection, post: Version, *, by_add: bool) -> list[Stored]:
    """The posts with its id."""
    if not sql.execute(
        "SELECT 1 FROM posts WHERE id = ? LIMIT 1 OFFSET ?", [post.id, MOST_HOLDERS]
    ).fetchall():
        return select(sql, "id = ?", post.id)
    own = "id = ? AND lower(ltrim(author, '@')) IS lower(ltrim(?, '@'))"
    return select(sql, own, post.id, post.author) if by_add else []


def came_by_add(sql: sqlite3.Connection, row: int) -> bool:
    origin = "SELECT 1 FROM origins WHERE row = ? AND source = ?"
    return bool(sql.execute(origin, [row, ADDED]).fetchall())


def once_worded_like(sql: sqlite3.Connection, post: Version) -> list[Stored]:
    rows = "row IN (SELECT row FROM outdated WHERE wording = ?)"
    return select(sql, rows, wording_checksum(post.text, post.tags))


def with_outdated_wording(sql: sqlite3.Connection, copies: Sequence[Version]) -> list[Version]:
    """Those for which `once_worded_like` finds a post."""
    if not sql.execute("SELECT 1 FROM outdated LIMIT 1").fetchall():
        return []
    wordings = [wording_checksum(copy.text, copy.tags) for copy in copies]
    found = sql.execute(
        "SELECT key FROM json_each(?) WHERE value IN (SELECT wording FROM outdated)",
        [as_list(wordings)],
    )
    return [copies[at] for (at,) in found]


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
        coarser = as_list([when - when % unit for unit in PRECISIONS])
        found = where(f"created_at {IN_LIST} ORDER BY created_at DESC", coarser)
        found += where("created_at > ? AND created_at < ?", when, when + precision(when))
    return [one for one in found if author_key(one[1].author) == author_key(post.author)]
