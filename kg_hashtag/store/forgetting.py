"""Deleting posts on request, and remembering that their traces have yet to be erased."""

import re
import sqlite3
from collections.abc import Iterator

from kg_hashtag.errors import InputError
from kg_hashtag.records.moments import to_datetime
from kg_hashtag.records.posts import ForgetReport
from kg_hashtag.store.connections import IN_LIST, as_list
from kg_hashtag.store.database import Store
from kg_hashtag.store.finding import select
from kg_hashtag.store.sources import ORPHANS, find_source
from kg_hashtag.store.unwanted import keep_out_author, keep_out_posts
from kg_hashtag.store.versions import author_key, encodable, one_line

MOST_CHOICES = 100
_HANDLE = re.compile(r"row:([0-9]{1,18})")


def forget_posts(
    store: Store, post: str | None, author: str | None, path: str | None
) -> ForgetReport:
    """Delete the posts that meet every given condition."""
    with store.writing() as write:
        sql, conditions = write.sql, []
        if post is not None:
            conditions.append(_rows_of_post(sql, post))
        if author is not None:
            conditions.append(_rows_of_author(sql, author))
        if path is not None:
            conditions.append(_rows(sql, "origins WHERE source = ?", find_source(sql, path)))
        rows = set.intersection(*conditions)
        if post is not None and len(rows) > 1:
            raise InputError(
                f"{len(rows)} posts match {post[:40]!r}. Add an author or source, or give"
                f" one of these as the post: {', '.join(_choices(sql, rows))}."
            )
        if post is None and path is None and author:
            keep_out_author(write, one_line(author))
        else:
            keep_out_posts(write, rows)
        write.remove(rows)
    return ForgetReport(len(rows))


def forget_source(store: Store, path: str) -> ForgetReport:
    """Delete the posts that no other source gave, and the file's name."""
    with store.writing() as write:
        if (source := find_source(write.sql, path)) is None:
            return ForgetReport()
        given = _rows(write.sql, "origins WHERE source = ?", source)
        write.sql.execute("DELETE FROM sources WHERE source = ?", [source])
        orphans = _rows(write.sql, f"posts WHERE {ORPHANS}")
        write.remove(orphans)
        write.needs_erasure = True  # Of the file's name, at least.
    return ForgetReport(len(orphans), kept=len(given - orphans))


def pending_erasure(store: Store) -> int | None:
    """The number of the latest `forget` or deletion whose traces may remain."""
    with store.reading() as sql:
        [(number,)] = sql.execute("SELECT max(number) FROM erasures")
        return number


def _rows_of_post(sql: sqlite3.Connection, post: str) -> set[int]:
    by_id = _rows(sql, "posts WHERE id = ?", one_line(post))
    if not by_id and (handle := _HANDLE.fullmatch(post)):
        by_id = _rows(sql, "posts WHERE row = ?", int(handle[1]))
    return by_id or _rows(sql, "posts WHERE text = ?", encodable(post))


def _choices(sql: sqlite3.Connection, rows: set[int]) -> Iterator[str]:
    """A name for each post that no other has or will have, and what tells it from the others."""
    for row, post in select(sql, f"row {IN_LIST}", as_list(sorted(rows)[:MOST_CHOICES])):
        when = "no date" if post.created_at is None else to_datetime(post.created_at).isoformat()
        yield f"row:{row} ({post.author or 'no author'}, {when}, {post.text[:20]!r})"


def _rows_of_author(sql: sqlite3.Connection, author: str) -> set[int]:
    key = author_key(one_line(author))
    names = sql.execute("SELECT DISTINCT author FROM posts WHERE author NOTNULL")
    spellings = as_list([name for (name,) in names if author_key(name) == key])
    return _rows(sql, f"posts WHERE author {IN_LIST}", spellings)


def _rows(sql: sqlite3.Connection, rows: str, *parameters: str | int | None) -> set[int]:
    return {row for (row,) in sql.execute(f"SELECT row FROM {rows}", parameters)}
