"""Likes and reposts. They are no part of what makes a post itself, and change without an edit."""

from collections.abc import Mapping, Sequence
from numbers import Real
from types import NoneType

from kg_hashtag.records.posts import Post
from kg_hashtag.store.connections import as_list
from kg_hashtag.store.revisions import Write
from kg_hashtag.store.versions import BadPostError, optional

LARGEST_COUNT = 2**53

Counts = tuple[int | None, int | None]
"""Likes, then reposts."""
UNCOUNTED: Counts = (None, None)


def counts_of(posts: Sequence[Post]) -> list[Counts]:
    """Empty if none of the posts has any. Raises BadPostError."""
    likes, reposts = [post.likes for post in posts], [post.reposts for post in posts]
    if set(map(type, likes + reposts)) <= {NoneType}:
        return []
    return list(zip(_checked(likes, "likes"), _checked(reposts, "reposts"), strict=True))


def recount(write: Write, counts: Mapping[int, Counts]) -> list[int]:
    """Give these rows their counts, and return those that changed. None leaves a count alone."""
    stored = write.sql.execute(
        "SELECT row, likes, reposts FROM json_each(?) JOIN posts ON row = value",
        [as_list(list(counts))],
    )
    changed = {}
    for row, *before in stored.fetchall():
        after = [old if new is None else new for old, new in zip(before, counts[row], strict=True)]
        if after != before:
            changed[row] = [*after, row]
    write.sql.executemany("UPDATE posts SET likes = ?, reposts = ? WHERE row = ?", changed.values())
    write.note("recounted", changed)
    return list(changed)


def inherit_counts(write: Write, row: int, twin: int) -> None:
    """Those that the post lacks."""
    [counts] = write.sql.execute(
        "SELECT coalesce(own.likes, twin.likes), coalesce(own.reposts, twin.reposts)"
        " FROM posts own, posts twin WHERE (own.row, twin.row) = (?, ?)",
        [row, twin],
    )
    recount(write, {row: counts})


def _checked(given: Sequence[int | None], field: str) -> list[int | None]:
    """A DataFrame makes floats of a column with gaps, and scrapers write -1 for a hidden count."""
    counts: dict[int | None, int | None] = {None: None}
    given = optional(given, field, int, Real)
    for count in set(given):
        if count is None or not count >= 0:
            continue
        if count > LARGEST_COUNT or count % 1:
            raise BadPostError("bad count", f"its {field} must be a whole number below 2**53")
        counts[count] = int(count)
    return list(map(counts.get, given))
