"""When two versions are one post, and what that post then says."""

import re
from zlib import crc32

from rapidfuzz import fuzz

from kg_hashtag.records.moments import DAY, SECOND
from kg_hashtag.store.versions import Version, author_key, fingerprint
from kg_hashtag.text.hashtags import extract

# An address, a long number or a UUID, as opposed to a file's own numbering.
_WORLDWIDE_ID = re.compile(r"://|[1-9]\d{8}|^[0-9a-f]{8}-[0-9a-f]{4}-", re.IGNORECASE)
_CUT_MARK = re.compile(r"(…|\.\.\.)\s*(https?://\S{1,100})?$")
_ROUNDINGS = (SECOND, 60 * SECOND, DAY)
TELLING_CHARACTERS = 20
"""Texts that share a shorter beginning may do so by chance."""
TOUCHED_UP_PERCENT = 85
"""Texts with this much in common are one text, corrected."""
COMPARED_CHARACTERS = 1_000


def is_worldwide(post_id: str) -> bool:
    return _WORLDWIDE_ID.search(post_id) is not None


def qualified(post_id: str, source: int) -> str:
    """The id under which a source's post is kept when an unrelated post has its number."""
    return f"{post_id}~{source}"


def is_same_post(stored: Version, copy: Version, *, same_path: bool, same_file: bool) -> bool:
    """For two versions with one id that is not worldwide. In doubt, both are kept.

    With `same_path`, the stored one came from an earlier load of the copy's path. Another file may
    have been saved there since, unless it is known to be the `same_file`.
    """
    both_signed = bool(stored.author and copy.author)
    other_author = both_signed and author_key(stored.author) != author_key(copy.author)
    both_dated = stored.created_at is not None and copy.created_at is not None
    apart = abs((stored.created_at or 0) - (copy.created_at or 0)) if both_dated else 0
    shorter, longer = sorted((_stem(stored.text), _stem(copy.text)), key=len)
    if shorter == longer or (len(shorter) >= TELLING_CHARACTERS and longer.startswith(shorter)):
        return same_path or not (other_author or apart >= DAY)
    if other_author or apart:
        return False
    is_edit = stored.edited_at is not None or copy.edited_at is not None
    same_instant = both_signed and both_dated and (copy.created_at or 0) % DAY != 0
    return is_edit or same_instant or (same_path and (same_file or _is_touched_up(shorter, longer)))


def has_same_content(stored: Version, copy: Version) -> bool:
    """What identifies a post that has no id."""
    same_author = author_key(stored.author) == author_key(copy.author)
    return same_author and (stored.created_at, stored.text) == (copy.created_at, copy.text)


def merged(stored: Version, copy: Version, *, corrects: bool, is_outdated: bool) -> Version:
    """The best of both.

    A copy that `corrects` comes from `add` or from the post's only file, and is believed over
    what is stored. Any other only fills gaps, or brings a wording not seen before.
    """
    preferred, other = (copy, stored) if corrects else (stored, copy)
    author = preferred.author or other.author
    times = [when for when in (preferred.created_at, other.created_at) if when is not None]
    if not corrects:
        times.sort(key=lambda when: sum(when % unit == 0 for unit in _ROUNDINGS))
    created_at = times[0] if times else None
    wording = copy if _replaces_wording(stored, copy, corrects, is_outdated) else stored
    return wording._replace(
        id=stored.id,
        author=author,
        created_at=created_at,
        fingerprint=fingerprint(author, created_at, wording.text),
    )


def wording_checksum(version: Version) -> int:
    return crc32(f"{version.text}\n{version.tags}".encode())


def _replaces_wording(stored: Version, copy: Version, corrects: bool, is_outdated: bool) -> bool:
    if copy.edited_at != stored.edited_at:
        return stored.edited_at is None or (
            copy.edited_at is not None and copy.edited_at > stored.edited_at
        )
    if is_outdated:
        return False
    if copy.text == stored.text:
        # A platform's own list of hashtags is better than what the text shows.
        return corrects or stored.tags == "\n".join(extract(stored.text))
    stem = _stem(copy.text)
    is_cut = stored.text.startswith(stem) and len(_stem(stored.text)) > len(stem)
    return not is_cut or (corrects and stem == copy.text.rstrip())


def _is_touched_up(shorter: str, longer: str) -> bool:
    likeness = fuzz.ratio(shorter[:COMPARED_CHARACTERS], longer[:COMPARED_CHARACTERS])
    return likeness >= TOUCHED_UP_PERCENT or longer.startswith(f"{shorter} ")


def _stem(text: str) -> str:
    """Without the ellipsis and link that end a text that was cut short."""
    return _CUT_MARK.sub("", text).rstrip()
