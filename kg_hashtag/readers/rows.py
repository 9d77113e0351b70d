"""A record's cells become a post, whether it is a table's row or a JSON object."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from functools import partial
from itertools import islice
from typing import Any

from kg_hashtag.readers import problems
from kg_hashtag.readers.columns import is_blank, is_set, usual_field
from kg_hashtag.readers.counts import count_of
from kg_hashtag.readers.dates import Dates, is_undated
from kg_hashtag.readers.fields import Fields
from kg_hashtag.readers.problems import Audience, Found, Item, shown
from kg_hashtag.records.posts import Post, Skipped
from kg_hashtag.text.hashtags import extract, extract_many, key_of

_BATCH = 1000

_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?[eE]\+\d+")
_LISTED_TAG = re.compile(r"""[^\s,;|#＃\[\]{}'"]+""")
_SERIAL_DAY = re.compile(r"[3-6]\d{4}(\.0)?")
_MIDNIGHT = re.compile(r"[ T]0?0:00(:00)?$")


def from_row(cells: Sequence[Any], fields: Fields, audience: Audience) -> Found | Skipped:
    """Raises ValueError for a cell that cannot be what its column says."""
    text, author, day, clock, id, tags, edited_at, repost, likes, reposts = fields.parts(cells)
    if repost and is_set(repost):
        return Skipped(problems.REPOST)
    if (text := text_in(text)) is None:
        raise ValueError("a list or an object stands where text should")
    post = Post(plain_text(text) if "<" in text else text, _author(author), None, _id(id))
    found = problems.found_or_skipped(post, audience)
    if isinstance(found, Skipped):
        return found
    if tags:
        found.more_tags = _listed_tags(tags)
    if edited_at and not is_blank(edited_at):
        post.edited_at = _edit_time(edited_at)
    if likes is not None or reposts is not None:
        post.likes, post.reposts = count_of(likes), count_of(reposts)
    if not is_undated(day):
        found.date = day if clock is None else _with_clock(day, clock)
    if mend := fields.layout.mend:
        mend(found, partial(fields.get, cells))
    return found


def text_in(cell: object) -> str | None:
    """Also of `{"text": …}`, and of Telegram's list of styled pieces. None for other nesting."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, dict):
        inner = next((cell[key] for key in ("text", "rendered") if key in cell), None)
        return None if inner is None else text_in(inner)
    if isinstance(cell, list):
        styled = [piece for piece in cell if not isinstance(piece, str)]
        if styled and all(type(one) is dict and {"type", "text"} <= one.keys() for one in styled):
            return "".join(str(text_in(piece)) for piece in cell)
        return None
    return _written(cell)


def plain_text(text: str) -> str:
    """Without its markup, if it is HTML."""
    from kg_hashtag.readers.markup import as_plain_text

    return as_plain_text(text)


def with_listed_tags(items: Iterator[Item]) -> Iterator[Item]:
    """A list may add tags to a text. It hides none, for it may be labels of another kind."""
    while batch := list(islice(items, _BATCH)):
        listing = [item for item in batch if type(item) is Found and item.more_tags]
        texts = [found.post.text for found in listing]
        for found, typed in zip(listing, extract_many(texts) if texts else (), strict=True):
            keys = set(map(str.lower, typed))
            others = [tag for tag in found.more_tags or () if tag.lower() not in keys]
            found.post.tags = tuple(_added(others, typed, found.post.text) if others else typed)
        yield from batch


def _added(listed: list[str], typed: list[str], text: str) -> list[str]:
    keys = set(map(key_of, typed))
    for tag in listed:
        if key_of(tag) in keys:
            continue
        # The text may have all of "#clean-up", of which a hashtag elsewhere is only the start.
        if (start := text.lower().find(f"#{tag.lower()}")) >= 0:
            written = text[start : start + 1 + len(tag)]
            tag = written[1:] if key_of(written) == key_of(tag) else tag
            for cut_short in set(extract(written)) & set(typed):
                typed.remove(cut_short)
        typed.append(tag)
    return typed


def _listed_tags(listed: object) -> list[str]:
    if isinstance(listed, str):
        return [] if is_blank(listed) else _LISTED_TAG.findall(listed)
    if not isinstance(listed, list):
        return []
    names = [tag.lstrip("#＃") for tag in listed if isinstance(tag, str)]
    return list(filter(_LISTED_TAG.fullmatch, names))


def _written(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, list | dict):
        raise ValueError("a list or an object stands where text should")
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return str(int(cell))
    return "" if cell is None else str(cell)


def _author(cell: object) -> str | None:
    if isinstance(cell, dict):
        cell = usual_field(cell, "author") or cell.get("name", cell.get("id"))
    return _written(cell).strip() or None  # "Nat" and "null" may well be names.


def _id(cell: object) -> str | None:
    """None for a long number that a spreadsheet has rounded, as several posts may now share it."""
    if is_blank(cell) or (isinstance(cell, float) and abs(cell) >= 1e15):
        return None
    id = _written(cell).strip()
    if id.endswith(".0") and id[:-2].isdigit():  # As a column of numbers with a gap is written.
        return id[:-2]
    return None if "+" in id and _ROUNDED_NUMBER.fullmatch(id) else id


def _edit_time(cell: object) -> datetime:
    try:
        return Dates().parse(cell)
    except ValueError:
        raise ValueError(f"{shown(cell)} is not a time of editing such as 2024-01-31") from None


def _with_clock(day: object, clock: object) -> object:
    if isinstance(clock, float) and 0 <= clock < 1:  # A spreadsheet's share of a day.
        clock = time(*divmod(min(round(clock * 1440), 1439), 60))
    if isinstance(day, str | int | float) and _SERIAL_DAY.fullmatch(str(day)):
        day = Dates().parse(day).date()
    if not isinstance(day, str | date) or ":" not in str(clock)[1:3]:
        return day
    written = _MIDNIGHT.sub("", str(day).strip())
    return day if ":" in written else f"{written} {clock}"
