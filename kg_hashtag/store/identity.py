"""When two versions are one post, and what that post then says.

The rule is in docs/guide.md. Text gives way to other text only on proof; in doubt both are kept.
"""

import re
from enum import IntEnum
from zlib import crc32

from kg_hashtag.records.moments import DAY, SECOND
from kg_hashtag.store.versions import Version, author_key, fingerprint
from kg_hashtag.text.hashtags import extract

PRECISIONS = (DAY, 60 * SECOND, SECOND, SECOND // 1000, 1)
_CUT_MARK = re.compile(r"(?<=.)(…|\.\.\.)\s*(https?://\S{1,100})?$")


class Match(IntEnum):
    """How surely two versions with one id are one post."""

    NONE = 0
    EDIT = 1
    """It holds only if no other post matches as well."""
    TEXT = 2
    PROVEN = 3


def match(stored: Version, copy: Version, *, by_add: bool, was_added: bool) -> Match:
    """For a stored post that has the copy's id."""
    authors = author_key(stored.author), author_key(copy.author)
    same_author = authors[0] == authors[1]
    if (stored.has_platform_id and copy.has_platform_id) or (by_add and was_added and same_author):
        return Match.PROVEN
    one_is_vouched_for = stored.has_platform_id or copy.has_platform_id
    agree = (same_author or not all(authors)) and times_agree(stored.created_at, copy.created_at)
    texts = stored.text, copy.text
    if texts[0] == texts[1] or _is_cut(*texts) or _is_cut(*texts[::-1]):
        return Match.TEXT if agree or one_is_vouched_for else Match.NONE
    is_edit = by_add or stored.edited_at is not None or copy.edited_at is not None
    return Match.EDIT if agree and all(authors) and (is_edit or one_is_vouched_for) else Match.NONE


def is_outdated(stored: Version, copy: Version, replaced: int | None) -> bool:
    """Whether the copy repeats the wording that its source once gave, and that was `replaced`."""
    if replaced is None or replaced != wording_checksum(copy.text, copy.tags):
        return False
    times = [each.created_at for each in (stored, copy) if each.created_at is not None]
    authors = {author_key(stored.author), author_key(copy.author)} - {""}
    return len(authors) < 2 and max(times, default=0) - min(times, default=0) < DAY


def merged(stored: Version, copy: Version, *, by_add: bool = False) -> Version:
    """The best of both: the latest wording, the finest time and the most telling id."""
    times = [stored.created_at, copy.created_at]
    if by_add or copy.has_platform_id > stored.has_platform_id:
        times.reverse()  # Of two equally fine times, the first is taken.
    finest = min((when for when in times if when is not None), key=precision, default=None)
    created_at = copy.created_at if by_add and not times_agree(*times) else finest
    named = max(stored, copy, key=_worth_of_id)
    author = stored.author or copy.author
    wording = copy if _replaces_wording(stored, copy, by_add) else stored
    return wording._replace(
        id=named.id,
        has_platform_id=named.has_platform_id,
        author=author,
        created_at=created_at,
        fingerprint=fingerprint(author, created_at, wording.text),
    )


def precision(moment: int) -> int:
    """The unit to which a time seems to have been cut."""
    return next(unit for unit in PRECISIONS if moment % unit == 0)


def times_agree(one: int | None, other: int | None) -> bool:
    """Whether they are equal at the coarser precision. A missing time agrees with any."""
    if one is None or other is None:
        return True
    unit = max(precision(one), precision(other))
    return one // unit == other // unit


def wording_checksum(text: str, tags: str) -> int:
    return crc32(f"{text}\n{tags}".encode())


def _worth_of_id(post: Version) -> tuple[int, int]:
    """A spreadsheet rounds a long id to zeros, and its own numbers are short."""
    return post.has_platform_id, len(post.id.rstrip("0")) if post.id else -1


def _replaces_wording(stored: Version, copy: Version, by_add: bool) -> bool:
    if copy.edited_at != stored.edited_at:
        return stored.edited_at is None or (
            copy.edited_at is not None and copy.edited_at > stored.edited_at
        )
    if copy.text == stored.text:
        # A list of hashtags that came with a post is better than what its text shows.
        return copy.tags != stored.tags and (by_add or copy.tags != "\n".join(extract(copy.text)))
    if _is_cut(copy.text, stored.text):
        return False
    is_newer = copy.has_platform_id and not stored.text.startswith(copy.text)
    return bool(by_add or is_newer or _is_cut(stored.text, copy.text))


def _is_cut(text: str, whole: str) -> bool:
    """Whether the text is the other's beginning, then an ellipsis and perhaps a link."""
    if not (mark := _CUT_MARK.search(text)):
        return False
    start = text[: mark.start()].rstrip()
    return whole.startswith(start) and len(_CUT_MARK.sub("", whole).rstrip()) > len(start)
