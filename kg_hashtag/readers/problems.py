"""What a reader hands on, and how to say why a record was left out and where it stands."""

from collections.abc import Iterable, Iterator
from enum import IntEnum

from msgspec import Struct

from kg_hashtag.errors import InputError
from kg_hashtag.records.posts import Deletion, Post, Record, Skipped

# Left out on purpose. The report counts by these phrases.
REPOST = "repost"
EARLIER_VERSION = "earlier version"
NOT_A_POST = "not a post"
NO_TEXT = "no text"

REPOST_START = "RT @"
"""Archives, and most tables of tweets, mark a repost in no other way."""

# At fault, and so reported one by one.
BAD_RECORD = "bad record"
BAD_DATE = "bad date"

Place = tuple[int | None, str]
"""A line or row, if there is one to give, and what else helps to find a record: "record 7"."""


class Audience(IntEnum):
    """Who may see a post. Where its marks disagree, the greatest counts."""

    PUBLIC = 0
    FOLLOWERS = 1
    RESTRICTED = 2
    """Friends, a circle, the author alone, or anything that is not known to be public."""
    DIRECT = 3


class Found(Struct, gc=False):
    """A post as a reader found it. It becomes a record only through `privacy.admitted`."""

    post: Post
    audience: Audience
    date: object = None
    """As written, if it may take later rows to understand."""
    more_tags: list[str] | None = None
    """From a column of tags, which adds to those in the text."""
    place: Place = (None, "")


Item = Found | Deletion | Skipped


class NoPostsError(InputError):
    """A file holds something else. That stops a load unless the file was just lying in a folder."""


def found_or_skipped(post: Post, audience: Audience) -> Found | Skipped:
    """For a post of no known platform, where the text is all there is to go by."""
    if not (text := post.text.lstrip()):
        return Skipped(NO_TEXT)
    return Skipped(REPOST) if text.startswith(REPOST_START) else Found(post, audience)


def located(file: str, place: Place) -> str:
    line, part = place
    return ", ".join(filter(None, [file, f"line {line}" if line else "", part]))


def bad(file: str, place: Place, detail: str, reason: str = BAD_RECORD) -> Skipped:
    line, part = place
    return Skipped(reason, file, line, f"{part}: {detail}" if part else detail)


def described(problem: Skipped) -> str:
    where = located(problem.file, (problem.line, ""))
    return f"{where}: {problem.detail}" if where else f"{problem.detail}"


def shown(value: object) -> str:
    """A user's value, short enough for a message."""
    text = str(value)
    return repr(text if len(text) <= 40 else text[:40] + "…")


def unless_all_bad(records: Iterable[Record]) -> Iterator[Record]:
    """The records; but a file with bad ones and no good one counts as unreadable."""
    rest = iter(records)
    first_problem = None
    for record in rest:
        yield record
        if not isinstance(record, Skipped):
            yield from rest
            return
        if record.detail is not None:
            first_problem = first_problem or record
    if first_problem:
        raise InputError(f"No post could be read. {described(first_problem).rstrip('.')}.")
