"""A row becomes a post: a spreadsheet's under its header, or a JSON object of no known platform."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time
from itertools import islice
from typing import Any, NamedTuple

from kg_hashtag.disk.writing import FORMULA_STARTS
from kg_hashtag.readers import privacy, problems
from kg_hashtag.readers.columns import (
    Columns,
    find_columns,
    is_blank,
    is_set,
    missing_column,
    plain_name,
)
from kg_hashtag.readers.dates import Dates
from kg_hashtag.readers.platforms import spreadsheets
from kg_hashtag.readers.problems import Audience, Found, Item, NoPostsError, bad, shown
from kg_hashtag.records.posts import Post, Skipped
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.text.hashtags import extract, extract_many, key_of

HEADER_WITHIN_ROWS = 30
_BATCH = 1000

_GUARDED_STARTS = tuple("'" + start for start in FORMULA_STARTS)
_NOT_POSTS = {"Total", "TOTAL", "total", "Totals", "Grand Total", "Grand total", "```"}
_NO_DATE_YET = {"tbd", "tba", "?", "none"}
_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?[eE]\+\d+")
_LISTED_TAG = re.compile(r"""[^\s,;|#＃\[\]{}'"]+""")
_MIDNIGHT = re.compile(r"[ T]0?0:00(:00)?$")
_HASH = re.compile("[#＃]")
_LIKE_A_POST = re.compile(r"\s[#＃]\w|^\d+[-/.]\d+[-/.]\d")


class Row(NamedTuple):
    line: int
    cells: list[Any]
    fault: str | None = None


class Header(NamedTuple):
    known_names: int
    line: int
    names: tuple[str, ...]
    columns: Columns


def find_header(top_rows: Iterable[Row], options: ReadOptions) -> Header | None:
    """The row that names the text's column and most others, so that a title is passed over."""
    headers = []
    for row in top_rows:
        names = tuple(map(str, row.cells))
        columns = find_columns(names, options)
        known = len(columns) - columns.count(None)
        # A calendar's row may say "Post" or "Draft" too, but headings hold no hashtag or date.
        is_data = known == 1 and not options.text_column and any(map(_LIKE_A_POST.search, names))
        if columns.text is not None and not is_data:
            headers.append(Header(known, row.line, names, columns))
    return max(headers, key=lambda it: (it.known_names, len(it.names) > 1), default=None)


def no_header(name: str, top_rows: Iterable[Row], options: ReadOptions) -> NoPostsError:
    widest = max((row.cells for row in top_rows), key=lambda it: len(it) - it.count(""), default=[])
    complaint = missing_column(list(map(str, widest)), options)
    return NoPostsError(f"{name} {complaint} If those are no headings, add a row of them.")


def has_hashtag(row: Row) -> bool:
    text = " ".join(map(str, row.cells))
    return bool(_HASH.search(text) and extract(text))


def posts_under(
    header: Header, rows: Iterable[Row], name: str, options: ReadOptions, sheet: str = ""
) -> Iterator[Item]:
    if complaint := missing_column(header.names, options):
        raise NoPostsError(f"{name} {complaint}")
    columns, width = header.columns, len(header.names)
    not_posts = _NOT_POSTS | {header.names[columns.text or 0]}  # A header may be repeated.
    part, whole = sheet and f"sheet {sheet!r}", privacy.of_part(sheet)
    marks = privacy.marks_among(header.names)
    adjust = spreadsheets.adjustment_for(header.names, columns)
    guardable = [at for at in (columns.text, columns.author, columns.id) if at is not None]
    # A plain "Tags" column is often a scheduler's own labels, so there only "#tag" is a tag.
    labels = columns.tags
    if labels is None or options.tags_column or plain_name(header.names[labels]) != "tags":
        labels = None

    for row in rows:
        line, cells, fault = row
        if line < header.line and has_hashtag(row):
            fault = f"it stands above the headings, which are on line {header.line}"
        elif line <= header.line or not (fault or is_filled(cells)):
            continue
        elif len(cells) > width and is_filled(cells[width:]):
            fault = f"{len(cells)} cells under {width} headings; a separator in a text needs quotes"
        if fault:
            yield bad(name, (line, part), fault)
            continue
        cells = cells + [""] * (width - len(cells))
        if labels is not None and not _HASH.search(str(cells[labels])):
            cells[labels] = None
        for at in guardable:  # As spreadsheets, and `suggest --batch`, keep text from computing.
            if type(cells[at]) is str and cells[at].startswith(_GUARDED_STARTS):
                cells[at] = cells[at][1:]
        try:
            item = from_row(cells, columns, max(whole, privacy.of_cells(cells, marks)))
        except ValueError as error:
            item = bad(name, (line, part), str(error))
        if type(item) is Found:
            item.place = line, part
            if item.post.text in not_posts:
                item = Skipped(problems.NOT_A_POST)
            elif adjust:
                adjust(item.post, cells)
        yield item


def from_row(cells: Sequence[Any], columns: Columns, audience: Audience) -> Found | Skipped:
    """Raises ValueError for a cell that cannot be what its column says."""
    text, author, day, clock, id, _, tags, edited_at, repost = [
        None if at is None else cells[at] for at in columns
    ]
    if repost and is_set(repost):
        return Skipped(problems.REPOST)
    found = problems.found_or_skipped(Post(_text(text), _author(author), None, _id(id)), audience)
    if isinstance(found, Skipped):
        return found
    if tags:
        found.more_tags = _listed_tags(tags)
    if edited_at and not is_blank(edited_at):
        found.post.edited_at = _edit_time(edited_at)
    if not (is_blank(day) or (isinstance(day, str) and day.strip().lower() in _NO_DATE_YET)):
        found.date = day if clock is None else _with_clock(day, clock)
    return found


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


def is_filled(cells: Sequence[Any]) -> bool:
    return any(cell and not str(cell).isspace() for cell in cells)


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


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, list | dict):
        raise ValueError("a list or an object stands where text should")
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return str(int(cell))
    return "" if cell is None else str(cell)


def _author(cell: object) -> str | None:
    if isinstance(cell, dict):
        at = find_columns(tuple(cell), ReadOptions()).author
        cell = cell.get("name", cell.get("id")) if at is None else list(cell.values())[at]
    return _text(cell).strip() or None  # "Nat" and "null" may well be names.


def _id(cell: object) -> str | None:
    """None for a long number that a spreadsheet has rounded, as several posts may now share it."""
    if is_blank(cell) or (isinstance(cell, float) and abs(cell) >= 1e15):
        return None
    id = _text(cell).strip()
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
    if not isinstance(day, str | date) or ":" not in str(clock)[1:3]:
        return day
    written = _MIDNIGHT.sub("", str(day).strip())
    return day if ":" in written else f"{written} {clock}"
