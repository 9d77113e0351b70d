"""A spreadsheet's rows: which is the header, and the posts under it."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from pathlib import PurePath
from typing import Any, NamedTuple

from kg_hashtag.disk.writing import FORMULA_STARTS
from kg_hashtag.readers import accounts, privacy, problems
from kg_hashtag.readers.columns import find_columns, is_description, plain_name
from kg_hashtag.readers.dates import is_date
from kg_hashtag.readers.fields import Fields, with_checked_date
from kg_hashtag.readers.layouts import HOOTSUITE, IN_TABLES, USUAL
from kg_hashtag.readers.problems import Found, Item, NoPostsError, bad
from kg_hashtag.readers.rows import from_row
from kg_hashtag.records.posts import Skipped
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.text.hashtags import extract

HEADER_WITHIN_ROWS = 30

_GUARDED_STARTS = tuple("'" + start for start in FORMULA_STARTS)
_NOT_POSTS = {"Total", "TOTAL", "total", "Totals", "Grand Total", "Grand total", "```"}
_HASH = re.compile("[#＃]")
_LIKE_A_POST = re.compile(r"\s[#＃]\w|^\d+[-/.]\d+[-/.]\d")
_DAY_AND_TIME = re.compile(r"\s*\d+[-/.]\d+[-/.]\d+[ T]+\d+:\d")
_LINK = re.compile(r"\s*(https?://|www\.)\S+\s*$")
_LINK_OR_TAGS = re.compile(rf"{_LINK.pattern}|\s*([#＃]|$)")


class Row(NamedTuple):
    line: int
    cells: list[Any]
    fault: str | None = None


class Header(NamedTuple):
    known_names: int
    line: int
    """0 if the table has none, and its names are only "column 1" and so on."""
    names: tuple[str, ...]
    fields: Fields


def find_header(top_rows: Sequence[Row], options: ReadOptions, name: str) -> Header | None:
    """The row that names the text's column and most others, so that a title is passed over.

    `name` is the file's or the sheet's.
    """
    named = options.named_columns()
    of_accounts = accounts.is_list_of(PurePath(name).name.partition(".")[0])
    possible = []
    for row in top_rows:
        names = tuple(map(str, row.cells))
        columns = find_columns(names, tuple(named.items()))
        if columns.text is None:
            continue
        known = len(columns) - columns.count(None)
        # A calendar's row may say "Post" or "Draft" too, but headings hold no hashtag or date.
        is_data = known == 1 and any(map(_LIKE_A_POST.search, names))
        is_biography = of_accounts and is_description(names[columns.text])
        if "text" in named or not (is_data or is_biography):
            possible.append((known, row.line, names))
    if not possible:
        return _without_header(top_rows, named)
    known, line, names = max(possible, key=lambda it: (it[0], len(it[2]) > 1))
    below = [row.cells for row in top_rows if row.line > line]
    return Header(known, line, names, fields_under(names, below, named))


def fields_under(names: tuple[str, ...], top: Sequence[list[Any]], named: dict[str, str]) -> Fields:
    layout = next((one for one in IN_TABLES if one.fits_header(names)), USUAL)
    return Fields(names, with_checked_date(layout, names, top), named)


def labels_among(names: tuple[str, ...], fields: Fields, options: ReadOptions) -> int | None:
    """A plain "Tags" column is often a scheduler's own labels, so there only "#tag" is a tag."""
    at = fields.columns.tags
    if at is None or at >= len(names) or options.tags_column:
        return None
    return at if plain_name(names[at]) == "tags" else None


def are_labels(cell: object) -> bool:
    return not (isinstance(cell, list) or _HASH.search(str(cell)))


def no_header(name: str, top_rows: Iterable[Row], options: ReadOptions) -> NoPostsError:
    widest = max((row.cells for row in top_rows), key=lambda it: len(it) - it.count(""), default=[])
    fields = Fields(tuple(map(str, widest)), USUAL, options.named_columns())
    complaint = fields.complaint() or "seems to hold no posts. Give --text-column."
    message = f"{name} {complaint} If those are no headings, add a row of them."
    return NoPostsError(message, fields.offered())


def has_hashtag(row: Row) -> bool:
    text = " ".join(map(str, row.cells))
    return bool(_HASH.search(text) and extract(text))


def posts_under(
    header: Header,
    rows: Iterable[Row],
    name: str,
    options: ReadOptions,
    sheet: str = "",
    protected: Set[str] = frozenset(),
) -> Iterator[Item]:
    """`protected` has the ids and names of accounts that another sheet marks as such."""
    fields = header.fields
    if complaint := fields.complaint():
        raise NoPostsError(f"{name} {complaint}", fields.offered())
    columns, width = fields.columns, len(header.names)
    not_posts = _NOT_POSTS | {fields.parts(header.names)[0]}  # A header may be repeated.
    part, whole = sheet and f"sheet {sheet!r}", privacy.of_part(sheet)
    # A text that is taken from one of several columns may stand in any.
    guardable = [at for at in (columns.text, columns.author, columns.id) if at is not None]
    guardable = guardable if max(guardable) < width else list(range(width))
    labels = labels_among(header.names, fields, options)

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
        if labels is not None and are_labels(cells[labels]):
            cells[labels] = None
        for at in guardable:  # As spreadsheets, and `suggest --batch`, keep text from computing.
            if type(cells[at]) is str and cells[at].startswith(_GUARDED_STARTS):
                cells[at] = cells[at][1:]
        audience = max(whole, privacy.of_cells(cells, fields.marks)) if fields.marks else whole
        record = dict(zip(header.names, cells, strict=False)) if protected else None
        if record and protected & accounts.names_of_author(record):
            audience = max(audience, privacy.FOLLOWERS)
        try:
            item = from_row(cells, fields, audience)
        except ValueError as error:
            item = bad(name, (line, part), str(error))
        if type(item) is Found:
            item.place = line, part
            if item.post.text in not_posts:
                item = Skipped(problems.NOT_A_POST)
        yield item


def is_filled(cells: Sequence[Any]) -> bool:
    return any(cell and not str(cell).isspace() for cell in cells)


def _without_header(top_rows: Sequence[Row], named: dict[str, str]) -> Header | None:
    """Hootsuite's rows are a time, a text and a link. Any other cell might mark one as private."""
    rows = [row.cells for row in top_rows if is_filled(row.cells)]
    timed = [
        it for it in rows if len(it) > 1 and _DAY_AND_TIME.match(str(it[0])) and is_date(it[0])
    ]
    further = [str(cell) for cells in timed for cell in cells[2:]]
    if "text" in named or not timed or not all(map(_LINK_OR_TAGS.match, further)):
        return None
    texts = [str(cells[1]) for cells in timed]
    above = [tuple(map(str, cells)) for cells in rows[: rows.index(timed[0])]]
    if 2 * len(timed) < len(rows) - len(above) or all(map(_LINK.match, texts)):
        return None
    # Rows above them are a title, unless they are headings that mean something else.
    if above and (any(map(privacy.marks_among, above)) or not any(map(_HASH.search, texts))):
        return None
    names = tuple(f"column {at + 1}" for at in range(max(3, *map(len, timed))))
    return Header(2, 0, names, Fields(names, HOOTSUITE, named))
