"""Copying a store row for row, which is how a replica comes to give the writer's answers."""

import sqlite3
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

import msgspec

from kg_hashtag.store.connections import IN_LIST, as_list
from kg_hashtag.store.database import Write
from kg_hashtag.store.knowledge import digest_of

TABLES = {"blocks": "*", "aliases": "*", "ontologies": "name, digest", "hashtag_links": "*"}
"""What answers depend on besides the posts, each with the columns that tell if it has changed."""


class PostRow(NamedTuple):
    """A post as the store has it, without what only serves to know it again."""

    row: int
    moment: int
    id: str | None
    author: str | None
    created_at: int | None
    edited_at: int | None
    text: str
    tags: str
    has_platform_id: int | None
    likes: int | None
    reposts: int | None
    source: int
    """The first file or feed that gave it."""


_COLUMNS = PostRow._fields[:-1]


def post_rows(sql: sqlite3.Connection, rows: Sequence[int] | None = None) -> list[PostRow]:
    """All, or those in these rows. A column that an older format lacks is None."""
    held = {name for (name,) in sql.execute("SELECT name FROM pragma_table_info('posts')")}
    columns = ", ".join(name if name in held else "NULL" for name in _COLUMNS)
    columns += ", coalesce((SELECT min(source) FROM origins WHERE row = posts.row), 0)"
    where, values = ("", []) if rows is None else (f"WHERE row {IN_LIST}", [as_list(list(rows))])
    found = sql.execute(f"SELECT {columns} FROM posts {where} ORDER BY row", values)
    return list(map(PostRow._make, found))


def sources(sql: sqlite3.Connection) -> list[int]:
    return [source for (source,) in sql.execute("SELECT source FROM sources ORDER BY source")]


def author_spellings(sql: sqlite3.Connection) -> list[str]:
    """In the order in which they came."""
    query = "SELECT author FROM posts WHERE author NOTNULL GROUP BY author ORDER BY min(row)"
    return [author for (author,) in sql.execute(query)]


def table_digests(sql: sqlite3.Connection) -> dict[str, str]:
    """Of the TABLES that hold anything."""
    held = {name for (name,) in sql.execute("SELECT name FROM sqlite_schema")}
    return {
        name: digest_of(msgspec.msgpack.encode(rows))
        for name, columns in TABLES.items()
        if name in held and (rows := sql.execute(f"SELECT {columns} FROM {name}").fetchall())
    }


def packed_table(sql: sqlite3.Connection, name: str) -> bytes:
    return msgspec.msgpack.encode(sql.execute(f"SELECT * FROM {name}").fetchall())


def put_table(write: Write, name: str, packed: bytes) -> None:
    """Replace the rows of one of the TABLES. No bytes are no rows."""
    write.sql.execute(f"DELETE FROM {name}")
    for row in msgspec.msgpack.decode(packed) if packed else []:
        write.sql.execute(f"INSERT INTO {name} VALUES ({', '.join('?' * len(row))})", row)
    write.changed_aliases |= name == "aliases"


def put_posts(write: Write, posts: Iterable[PostRow]) -> None:
    """Add them, or replace those in the same rows."""
    given = {post.row: post for post in posts}
    recounted = []
    for old in post_rows(write.sql, list(given)):
        new = given[old.row]
        if new == old:
            del given[old.row]
        elif new._replace(likes=old.likes, reposts=old.reposts, source=old.source) == old:
            recounted.append(old.row)
        else:
            write.changed((old.moment, old.row))
    # Also those that were not there: another writer's posts may take rows that were used before.
    if edited := given.keys() - recounted:
        write.changed(min((given[row].moment, row) for row in edited))
        write.note("edited", edited)
    write.note("recounted", recounted)
    columns, blanks = ", ".join(_COLUMNS), ", ".join("?" * len(_COLUMNS))
    write.sql.executemany(
        f"REPLACE INTO posts ({columns}, fingerprint) VALUES ({blanks}, 0)",
        (post[:-1] for post in given.values()),
    )
    origins = [(post.row, post.source) for post in given.values()]
    write.sql.executemany(
        "INSERT OR IGNORE INTO sources (source, path) VALUES (?, ?)",
        {(source, f"source {source} of the writer") for _, source in origins},
    )
    write.sql.execute(f"DELETE FROM origins WHERE row {IN_LIST}", [as_list(list(given))])
    write.sql.executemany("INSERT INTO origins (row, source) VALUES (?, ?)", origins)


def keep_only(write: Write, rows: Container[int]) -> None:
    held = write.sql.execute("SELECT row FROM posts").fetchall()
    write.remove(row for (row,) in held if row not in rows)


def last_row(sql: sqlite3.Connection) -> int:
    """0 if there is no post."""
    [(row,)] = sql.execute("SELECT coalesce(max(row), 0) FROM posts")
    return row


def position(sql: sqlite3.Connection) -> bytes:
    """What `set_position` saved with the posts of a copy."""
    is_copy = sql.execute("SELECT 1 FROM sqlite_schema WHERE name = 'position'").fetchall()
    return sql.execute("SELECT content FROM position").fetchall()[0][0] if is_copy else b""


def set_position(write: Write, content: bytes) -> None:
    write.sql.execute("CREATE TABLE IF NOT EXISTS position (one INTEGER PRIMARY KEY, content BLOB)")
    write.sql.execute("REPLACE INTO position VALUES (1, ?)", [content])
