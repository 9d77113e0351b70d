"""What the user forgot, and no refresh may bring back.

Only digests are kept, and only for the sources that were followed by then. To follow another is
like loading a file: it gives what it holds.
"""

import sqlite3
from collections.abc import Iterable, Sequence

from kg_hashtag.records.posts import Post
from kg_hashtag.store.connections import IN_LIST, as_list
from kg_hashtag.store.finding import select
from kg_hashtag.store.follows import all_sources
from kg_hashtag.store.revisions import Write
from kg_hashtag.store.sources import find_source
from kg_hashtag.store.tombstones import digest
from kg_hashtag.store.versions import BadPostError, Version, author_key, versions_of


def keep_out_posts(write: Write, rows: Iterable[int]) -> None:
    if all_sources(write.sql):
        posts = select(write.sql, f"row {IN_LIST}", as_list(list(rows)))
        _keep_out(write, [one for _, post in posts for one in _of_post(post)])


def keep_out_author(write: Write, author: str) -> None:
    """Their other posts too. If their account is followed, that ends."""
    for source in all_sources(write.sql):
        if source.is_account and author_key(source.progress.author) == author_key(author):
            number = find_source(write.sql, source.name)
            write.sql.execute("DELETE FROM sources WHERE source = ?", [number])
            write.needs_erasure = True  # Of its name.
    _keep_out(write, [_of_author(author)])


def are_unwanted(sql: sqlite3.Connection, source: int, posts: Sequence[Post]) -> list[bool]:
    query = "SELECT digest FROM unwanted WHERE source = ?"
    if not sql.execute(f"{query} LIMIT 1", [source]).fetchall():
        return [False] * len(posts)
    digests = list(map(_digests, posts))
    asked = as_list([one for some in digests for one in some])
    found = {one for (one,) in sql.execute(f"{query} AND digest {IN_LIST}", [source, asked])}
    return [not found.isdisjoint(some) for some in digests]


def _keep_out(write: Write, digests: list[int]) -> None:
    query = "INSERT OR IGNORE INTO unwanted SELECT source, value FROM follows, json_each(?)"
    write.sql.execute(query, [as_list(digests)])


def _digests(post: Post) -> list[int]:
    try:
        [copy] = versions_of([post])
    except BadPostError:  # It will not be stored anyway.
        return []
    return [*_of_post(copy), _of_author(copy.author)]


def _of_post(post: Version) -> list[int]:
    """By its content too, as the forgotten copy may have come from a file with no ids."""
    names = [f"content {post.fingerprint}"]
    if post.has_platform_id:
        names.append(f"id {post.id}")
    elif post.id and post.created_at is not None:  # Other posts may have this id too.
        names.append(f"id {post.id} at {post.created_at}")
    return list(map(digest, names))


def _of_author(author: str | None) -> int:
    return digest(f"author {author_key(author)}")
