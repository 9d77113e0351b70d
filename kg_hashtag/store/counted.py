"""Reading back the posts whose likes or reposts are known."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from kg_hashtag.numeric.arrays import Flags, Ints
from kg_hashtag.records.moments import end_of_present
from kg_hashtag.records.performance import Measure
from kg_hashtag.store.connections import IN_LIST, as_list
from kg_hashtag.store.database import Store
from kg_hashtag.store.formats import format_of
from kg_hashtag.store.versions import author_key

FIRST_FORMAT_WITH_COUNTS = 3
_ROW = np.dtype("i8, O, i8, ?, i8, i8")


class CountedPosts(NamedTuple):
    """Column by column, in no order."""

    rows: Ints
    authors: Ints
    """Equal for one author, and for all posts with none."""
    sources: Ints
    """The first file or feed that gave each."""
    is_reply: Flags
    moments: Ints
    counts: Ints

    def take(self, which: Ints | Flags) -> "CountedPosts":
        columns: list[Any] = [column[which] for column in self]
        return CountedPosts(*columns)


def counted_posts(store: Store, measure: Measure, author: str | None = None) -> CountedPosts:
    """Those that have a time, and one that has come."""
    with store.reading() as sql:
        found = (
            sql.execute(
                "SELECT row, author,"
                " coalesce((SELECT min(source) FROM origins WHERE row = posts.row), 0),"
                f" text GLOB '@*', created_at, {measure}"
                f" FROM posts WHERE {measure} NOTNULL AND created_at < ?",
                [end_of_present()],
            )
            if format_of(sql) >= FIRST_FORMAT_WITH_COUNTS
            else ()
        )
        table = np.fromiter(found, _ROW)
    rows, names, *others = (table[field] for field in _ROW.names or ())
    numbers: dict[str, int] = {}
    number_of = {name: numbers.setdefault(author_key(name), len(numbers)) for name in set(names)}
    authors = np.array([number_of[name] for name in names.tolist()], np.int64)
    posts = CountedPosts(rows, authors, *others)
    return posts.take(authors == numbers.get(author_key(author), -1)) if author else posts


def number_with_likes(store: Store, rows: Sequence[int]) -> int:
    with store.reading() as sql:
        if format_of(sql) < FIRST_FORMAT_WITH_COUNTS:
            return 0
        query = f"SELECT count(likes) FROM posts WHERE row {IN_LIST}"
        return sql.execute(query, [as_list(rows)]).fetchall()[0][0]
