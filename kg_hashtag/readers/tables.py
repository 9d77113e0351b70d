"""What CSV files and workbooks share: a header somewhere near the top, then a post to a row."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from kg_hashtag.disk.writing import FORMULA_STARTS
from kg_hashtag.readers.columns import Columns, find_columns, missing_column, plain_name
from kg_hashtag.readers.files import Content
from kg_hashtag.readers.platforms import spreadsheets
from kg_hashtag.readers.problems import NOT_A_POST, NoPostsError, Place, bad
from kg_hashtag.readers.rows import Undated, from_row
from kg_hashtag.records.posts import Skipped
from kg_hashtag.records.reading import ReadOptions

HEADER_WITHIN_ROWS = 30

_GUARDED_STARTS = tuple("'" + start for start in FORMULA_STARTS)
_NOT_POSTS = {"Total", "TOTAL", "total", "Totals", "Grand Total", "Grand total", "```"}
_HASH = re.compile("[#＃]")
_HASHTAG_OR_DATE = re.compile(r"\s[#＃]\w|^\d+[-/.]\d+[-/.]\d")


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
        if columns.text is not None and (known > 1 or options.text_column or not _is_data(names)):
            headers.append(Header(known, row.line, names, columns))
    return max(headers, key=lambda it: (it.known_names, len(it.names) > 1), default=None)


def no_header(content: Content, top_rows: Iterable[Row]) -> NoPostsError:
    widest = max((row.cells for row in top_rows), key=_filled, default=[])
    complaint = missing_column(list(map(str, widest)), content.options)
    return NoPostsError(f"{content.name} {complaint} If those are no headings, add a row of them.")


def posts_under(
    header: Header, rows: Iterable[Row], content: Content, sheet: str = ""
) -> Iterator[Undated | Skipped]:
    if complaint := missing_column(header.names, content.options):
        raise NoPostsError(f"{content.name} {complaint}")
    columns, width, repeated_header = header.columns, len(header.names), list(header.names)
    part = f"sheet {sheet!r}" if sheet else ""
    adjust = spreadsheets.adjustment_for(header.names, columns)
    # A plain "Tags" column is often a scheduler's own labels, so there only "#tag" is a tag.
    labels = columns.tags
    if labels is None or content.options.tags_column or plain_name(header.names[labels]) != "tags":
        labels = None

    for line, cells, fault in rows:
        if line <= header.line or cells == repeated_header or not (fault or _is_filled(cells)):
            continue
        place: Place = (line, part)
        if len(cells) > width and _is_filled(cells[width:]):
            fault = f"{len(cells)} cells under {width} headings; a separator in a text needs quotes"
        if fault:
            yield bad(content.name, place, fault)
            continue
        cells = cells + [""] * (width - len(cells))
        if labels is not None and not _HASH.search(str(cells[labels])):
            cells[labels] = None
        try:
            item = from_row(cells, columns, place)
        except ValueError as error:
            yield bad(content.name, place, str(error))
            continue
        if isinstance(item, Undated):
            post = item.post
            if post.text.startswith(_GUARDED_STARTS):  # As spreadsheets keep text from computing.
                post.text = post.text[1:]
            if post.text in _NOT_POSTS:
                item = Skipped(NOT_A_POST)
            elif adjust and (reason := adjust(post, cells)):
                item = Skipped(reason)
        yield item


def free_name(names: Sequence[str]) -> str:
    """A heading for suggested tags that is not taken, and is not read back as a post's own."""
    taken = set(map(plain_name, names))
    candidates = (f"Suggested hashtags {number}" for number in range(2, len(names) + 3))
    return next(
        name for name in ("Suggested hashtags", *candidates) if plain_name(name) not in taken
    )


def _is_data(cells: Sequence[str]) -> bool:
    """A calendar's row may say "Post" or "Draft" too, but headings hold no hashtag or date."""
    return any(map(_HASHTAG_OR_DATE.search, cells))


def _is_filled(cells: Sequence[Any]) -> bool:
    return any(cell and not str(cell).isspace() for cell in cells)


def _filled(cells: Sequence[Any]) -> int:
    return sum(cell != "" for cell in cells)
