"""What is kept of a post that its platform deleted, so that no file brings it back.

Only digests are kept, of its id and of its content, since an id may hold the author's name.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from hashlib import blake2b

from kg_hashtag.records.moments import DAY
from kg_hashtag.store.connections import IN_LIST, as_list
from kg_hashtag.store.identity import times_agree, wording_checksum
from kg_hashtag.store.versions import Version, author_key

LONGEST_ROW_NUMBER = 8
"""An id this short may be a file's own number, unless it is known to be the platform's."""
_BURY = "INSERT OR IGNORE INTO tombstones VALUES (?, ?, ?)"


def digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)


def is_named_by_any_source(post: Version) -> bool:
    """If not, only a source that gave the post can delete it by its id."""
    return bool(post.id and (post.has_platform_id or len(post.id) > LONGEST_ROW_NUMBER))


def account_of(id: str) -> str | None:
    """A Bluesky post's id begins with its account's, whose deletion is that of all its posts."""
    return "/".join(id.split("/")[:3]) if id.startswith("at://") else None


def bury_ids(sql: sqlite3.Connection, source: int, ids: Iterable[str]) -> None:
    sql.executemany(_BURY, [(digest(id), 0, source) for id in ids])


def unbury_ids(sql: sqlite3.Connection, source: int, ids: Iterable[str]) -> None:
    query = f"DELETE FROM tombstones WHERE source = ? AND digest {IN_LIST}"
    sql.execute(query, [source, as_list(list(map(digest, ids)))])


def bury_content(
    sql: sqlite3.Connection, source: int, post: Version, row: int | None = None
) -> None:
    """Its text under any list of hashtags and, if it is stored in a `row`, what it said before."""
    earlier = sql.execute("SELECT wording FROM outdated WHERE row = ?", [row])
    wordings = [wording_checksum(post.text, ""), *(wording for (wording,) in earlier)]
    marks = [(_content_digest(post, one), post.created_at or 0, source) for one in wordings]
    sql.executemany(_BURY, marks)


def buried(
    sql: sqlite3.Connection, copies: Sequence[Version], source: int
) -> dict[Version, int | None]:
    """The deleted ones, each with the source that deleted its id, or None if known by content."""
    if not sql.execute("SELECT 1 FROM tombstones LIMIT 1").fetchall():
        return {}
    by_id, by_content = defaultdict(list), defaultdict(list)
    for copy in copies:
        if copy.id:
            by_id[digest(copy.id)].append(copy)
            if account := account_of(copy.id):
                by_id[digest(account)].append(copy)
        if not copy.has_platform_id:  # With an id of its own, it was posted again.
            for tags in ("", copy.tags):
                by_content[_content_digest(copy, wording_checksum(copy.text, tags))].append(copy)
    found: dict[Version, int | None] = {}
    for mark, created_at, deleter in sql.execute(
        f"SELECT * FROM tombstones WHERE digest {IN_LIST}",
        [as_list([*by_id, *by_content])],
    ):
        for copy in by_id[mark]:
            if deleter == source or is_named_by_any_source(copy):
                found[copy] = deleter
        for copy in by_content[mark]:
            if times_agree(copy.created_at, created_at):
                found.setdefault(copy, None)
    return found


def _content_digest(post: Version, wording: int) -> int:
    return digest(f"{author_key(post.author)}\n{(post.created_at or 0) // DAY}\n{wording}")
