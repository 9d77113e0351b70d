"""When two versions are one post, and what that post then says.

The rule is in docs/guide.md. Text gives way to other text only on proof; in doubt both are kept.
"""

import re
from zlib import crc32

from kg_hashtag.records.moments import DAY, SECOND
from kg_hashtag.store.versions import Version, author_key, fingerprint
from kg_hashtag.text.hashtags import extract

PRECISIONS = (DAY, 60 * SECOND, SECOND, SECOND // 1000, 1)
_CUT_MARK = re.compile(r"(?<=.)(…|\.\.\.)\s*(https?://\S{1,100})?$")


def is_proven(stored: Version, copy: Version, *, both_by_add: bool) -> bool:
    """Whether their common id is enough to make them one post."""
    if stored.has_platform_id and copy.has_platform_id:
        return True
    return both_by_add and same_author(stored, copy)


def is_copy(stored: Version, copy: Version) -> bool:
    """Of two with a common id, whether they have one text, which one of them may cut short."""
    texts = stored.text, copy.text
    if not (texts[0] == texts[1] or _is_cut(*texts) or _is_cut(*texts[::-1])):
        return False
    agree = _authors_agree(stored, copy) and times_agree(stored.created_at, copy.created_at)
    return agree or bool(stored.has_platform_id or copy.has_platform_id)


def may_be_edited(stored: Version, copy: Version) -> bool:
    """Of two with a common id, whether an edit could explain that their texts differ."""
    has_one_author = bool(copy.author) and same_author(stored, copy)
    return has_one_author and times_agree(stored.created_at, copy.created_at)


def shows_edits(post: Version) -> bool:
    """Whether it is marked as an edit, or is the platform's word on what the post says now."""
    return post.edited_at is not None or bool(post.has_platform_id)


def was_one_post(stored: Version, copy: Version) -> bool:
    """For a post that once had the copy's wording, and is within a day of it."""
    if copy.id and copy.id == stored.id:
        return _authors_agree(stored, copy)
    one, other = stored.created_at, copy.created_at
    if one is None or other is None:
        return one == other and not (stored.id and copy.id) and same_author(stored, copy)
    return times_agree(one, other) and same_author(stored, copy)


def is_later_edit(stored: Version, copy: Version) -> bool:
    return copy.edited_at is not None and (
        stored.edited_at is None or copy.edited_at > stored.edited_at
    )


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


def same_author(one: Version, other: Version) -> bool:
    return author_key(one.author) == author_key(other.author)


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


def _authors_agree(one: Version, other: Version) -> bool:
    """A missing author agrees with any."""
    return not (one.author and other.author) or same_author(one, other)


def _worth_of_id(post: Version) -> tuple[int, int]:
    """A spreadsheet rounds a long id to zeros, and its own numbers are short."""
    return post.has_platform_id, len(post.id.rstrip("0")) if post.id else -1


def _replaces_wording(stored: Version, copy: Version, by_add: bool) -> bool:
    if copy.edited_at != stored.edited_at:
        return is_later_edit(stored, copy)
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
