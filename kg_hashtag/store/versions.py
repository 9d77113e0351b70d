"""Posts as the store keeps them, and the checks on the way there.

Checks run on whole columns, which costs a fraction of checking post by post.
"""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from itertools import chain, repeat
from types import NoneType
from typing import NamedTuple, TypeVar
from zlib import crc32

from kg_hashtag.errors import InputError
from kg_hashtag.records import limits
from kg_hashtag.records.moments import DAY, to_moment
from kg_hashtag.records.posts import Post
from kg_hashtag.text.folding import fold
from kg_hashtag.text.hashtags import extract_many, key_of

BATCH_SIZE = 500
"""Small enough for the processor's cache, and for the parameters of one SQL statement."""
EARLIEST, LATEST = (to_moment(when.replace(tzinfo=UTC)) for when in (datetime.min, datetime.max))
_SURROGATE = re.compile("[\ud800-\udfff]")
_POST_URI = re.compile(
    r"at://[^/]+/app\.bsky\.feed\.post/[^/]+|https?://[^/]+/([^/]+/)*(status(es)?|@[^/]+)/\d+"
)
_MISSING_IN_PANDAS = {"nan", "NaT", "<NA>"}
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]+")

Value = TypeVar("Value")


class Version(NamedTuple):
    """What one source says of a post. The fields are columns of the `posts` table."""

    id: str | None
    author: str | None
    created_at: int | None
    edited_at: int | None
    text: str
    tags: str
    """As typed, one to a line."""
    fingerprint: int
    has_platform_id: int
    """0 or 1, which SQLite takes faster than a bool."""


class BadPostError(Exception):
    def __init__(self, reason: str, detail: str) -> None:
        self.reason, self.detail = reason, detail


def versions_of(posts: Sequence[Post]) -> list[Version]:
    """Raises BadPostError if any of the posts has a wrong type or is past a limit."""
    texts = [post.text for post in posts]
    check_texts(texts)
    authors = names_of([post.author for post in posts], "author")
    created = _moments([post.created_at for post in posts], "created_at")
    try:
        fingerprints = list(map(fingerprint, authors, created, texts))
    except UnicodeEncodeError:
        texts = list(map(encodable, texts))
        fingerprints = list(map(fingerprint, authors, created, texts))
    ids = names_of([post.id for post in posts], "id")
    edited = _moments([post.edited_at for post in posts], "edited_at")
    tags = _tag_lines([post.tags for post in posts], texts)
    _check_types([post.has_platform_id for post in posts], "has_platform_id", bool)
    vouched = [
        1 if id and (post.has_platform_id or ("/" in id and is_post_uri(id))) else 0
        for id, post in zip(ids, posts, strict=True)
    ]
    columns = zip(ids, authors, created, edited, texts, tags, fingerprints, vouched, strict=True)
    return list(map(tuple.__new__, repeat(Version), columns))  # As `_make`, in half the time.


def fingerprint(author: str | None, created_at: int | None, text: str) -> int:
    """The post's day plus a checksum, so that the index of fingerprints grows at its end."""
    return (created_at or 0) // DAY * DAY + crc32(text.encode(), _author_checksum(author))


def is_post_uri(id: str) -> bool:
    """Whether it is the address of a post on X, Mastodon or Bluesky, and not, say, a profile's."""
    return _POST_URI.fullmatch(id) is not None


def author_key(author: str | None) -> str:
    """`@Ann` and `ann` are one author."""
    return fold(author.strip().removeprefix("@")) if author else ""


def encodable(text: str) -> str:
    """With a replacement character for each half of an emoji that was cut in two."""
    return _SURROGATE.sub("\ufffd", text)


def one_line(name: str) -> str:
    """Without the control characters that separate names in the store and the index."""
    return (name if name.isprintable() else _CONTROL.sub(" ", encodable(name))).strip()


def checked_key(tag: str) -> str:
    """The key of a hashtag or pattern that a user names."""
    key = key_of(one_line(tag)) if isinstance(tag, str) else ""
    if not 0 < len(key) <= limits.MAX_TAG_CHARACTERS:
        raise InputError(
            f"{str(tag)[:40]!r} is not a hashtag. Give 1 to {limits.MAX_TAG_CHARACTERS} characters."
        )
    return key


def names_of(names: Sequence[str | None], field: str) -> list[str | None]:
    """Ids or authors, each on one line. A blank one is missing."""
    names = optional(names, field, str)
    given = list(filter(None, names))
    _check_lengths(given, field, limits.MAX_NAME_CHARACTERS)
    if "".join(given).isprintable():
        return [name.strip() or None if name else None for name in names]
    return [one_line(name) or None if name else None for name in names]


@lru_cache(10_000)
def _author_checksum(author: str | None) -> int:
    return crc32(author_key(author).encode())


def _moments(times: Sequence[datetime | None], field: str) -> list[int | None]:
    times = optional(times, field, datetime)
    moments = [None if when is None else to_moment(when) for when in times]
    known = [0, *filter(None, moments)]
    if min(known) < EARLIEST or max(known) > LATEST:
        raise BadPostError("bad date", f"its {field} is outside the years 1 to 9999 in UTC")
    return moments


def _tag_lines(given: Sequence[Sequence[str] | None], texts: Sequence[str]) -> list[str]:
    given = optional(given, "tags", tuple, list)
    typed = list(chain.from_iterable(filter(None, given)))
    _check_types(typed, "hashtag", str)
    cleaned = {tag: one_line(tag).lstrip("#＃ ") for tag in set(typed)}
    _check_lengths(cleaned.values(), "hashtag", limits.MAX_TAG_CHARACTERS)
    untagged = [text for text, tags in zip(texts, given, strict=True) if tags is None]
    found = iter(extract_many(untagged))
    rows = [
        next(found) if tags is None else [cleaned[tag] for tag in tags if cleaned[tag]]
        for tags in given
    ]
    if max(map(len, rows), default=0) > limits.MAX_TAGS_PER_POST:
        detail = f"it has more than {limits.MAX_TAGS_PER_POST} hashtags"
        raise BadPostError("too many hashtags", detail)
    return list(map("\n".join, rows))


def check_texts(texts: Sequence[str]) -> None:
    _check_types(texts, "text", str)
    _check_lengths(texts, "text", limits.MAX_POST_CHARACTERS)


def _check_types(values: Iterable[object], field: str, *allowed: type) -> None:
    for kind in set(map(type, values)):
        if not issubclass(kind, allowed):
            detail = f"its {field} must be a {allowed[0].__name__}, not {kind.__name__}"
            raise BadPostError("wrong type", detail)


def optional(values: Sequence[Value | None], field: str, *allowed: type) -> Sequence[Value | None]:
    """Of the allowed types or None, which stands for a DataFrame's empty cells too."""
    if not set(map(type, values)) <= {*allowed, NoneType}:
        values = [
            None if not isinstance(value, str) and str(value) in _MISSING_IN_PANDAS else value
            for value in values
        ]
        _check_types(values, field, *allowed, NoneType)
    return values


def _check_lengths(values: Iterable[str], field: str, limit: int) -> None:
    if max(map(len, values), default=0) > limit:
        raise BadPostError("too long", f"its {field} is longer than {limit:,} characters")
