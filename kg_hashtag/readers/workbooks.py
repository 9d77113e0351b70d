"""Excel workbooks: every visible sheet that has a column of text, and further columns for it."""

import io
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from typing import NamedTuple
from xml.etree import ElementTree
from xml.parsers import expat
from xml.sax.saxutils import escape
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from kg_hashtag.disk.opening import MEGABYTE, Content, check_expansion, check_size
from kg_hashtag.errors import InputError
from kg_hashtag.readers import accounts, rows, tables
from kg_hashtag.readers.problems import Item
from kg_hashtag.readers.tables import Header, Row
from kg_hashtag.records.posts import Skipped
from kg_hashtag.records.reading import ReadOptions

MAX_BYTES = 512 * MEGABYTE
MAX_CELLS = 20_000_000
"""Of the rectangle that a sheet says it spans. calamine itself stops at 100 million."""
_LAST_COLUMN = 16_384
_LONGEST_CELL = 32_767
_REMEDY = "Load the same posts as CSV or JSON Lines."

_DIMENSION = re.compile(rb'(dimension ref="\w+:)([A-Z]{1,3})(\d+)')
_SHARED_TEXT_END = re.compile(rb"</(?:\w+:)?si>")
_SHARED_TEXT_USE = re.compile(rb"""t=["']s["'][^<]{1,64}<(?:\w+:)?v>(\d{1,12})""")
_NOT_IN_XML = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[\dA-Fa-f]{4}_)"
)
"""A workbook writes these as `_x000B_`, and so too the `_` of a text that looks like that."""


class Sheet(NamedTuple):
    name: str
    header: Header | None
    items: Iterable[Item]
    rows: Callable[[], Iterable[Row]] = tuple


def read(content: Content, options: ReadOptions) -> Iterator[Item]:
    def items_of(sheet: Sheet) -> Iterable[Item]:
        if sheet.header:
            content.layouts.append(sheet.header.fields.report(content.name, "workbook"))
        return sheet.items

    return chain.from_iterable(map(items_of, sheets_in(data_of(content), content.name, options)))


def data_of(content: Content, most_bytes: int = MAX_BYTES) -> bytes:
    """The file, if it is within the limits.

    calamine holds a sheet as a full rectangle, with a copy of a shared text for each cell that uses
    it, and ends the process if memory runs out. A file of 46 kB can ask for 1.5 GB.
    """
    content.stream.seek(0)
    most_bytes = min(most_bytes, MAX_BYTES)
    name, data = content.name, content.whole(most_bytes, _REMEDY)
    archive = ZipFile(io.BytesIO(data))
    size = sum(part.file_size for part in archive.infolist())
    check_expansion(name, len(data), size)
    check_size(name, size, most_bytes, _REMEDY)
    shared = [archive.read(part) for part in archive.namelist() if "sharedstrings" in part.lower()]
    text_sizes = dict(enumerate(map(len, _SHARED_TEXT_END.split(b"".join(shared)))))
    for xml in map(archive.read, set(_parts_of_sheets(archive).values())):
        size += sum(text_sizes.get(int(at), 0) for at in _SHARED_TEXT_USE.findall(xml))
        check_size(name, size, most_bytes, _REMEDY)
        spans = _DIMENSION.search(xml)
        if spans and _column_number(spans[2].decode()) * int(spans[3]) > MAX_CELLS:
            raise InputError(
                f"{name} has a sheet that spans over {MAX_CELLS:,} cells."
                " Delete any stray cell far from the posts, or save it as CSV."
            )
    return data


def sheets_in(data: bytes, name: str, options: ReadOptions) -> Iterator[Sheet]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    other_rows: list[Row] = []
    has_posts = False
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    listings = (_rows(workbook, sheet.name) for sheet in sheets if accounts.is_list_of(sheet.name))
    protected = set().union(
        *(accounts.protected_in_table(row.cells for row in it) for it in listings)
    )
    for sheet in sheets:
        if sheet.visible != SheetVisibleEnum.Visible:
            yield Sheet(sheet.name, None, [Skipped("hidden sheet")])
            continue
        table = _rows(workbook, sheet.name)
        top = list(islice(table, tables.HEADER_WITHIN_ROWS))
        if header := tables.find_header(top, options, sheet.name):
            has_posts = True
            items = tables.posts_under(
                header, chain(top, table), name, options, sheet.name, protected
            )
            again = partial(_rows, workbook, sheet.name)
            yield Sheet(sheet.name, header, rows.with_listed_tags(items), again)
        elif top:
            other_rows += top
            complaint = tables.no_header(f"{name}, sheet {sheet.name!r},", top, options)
            may_hold_posts = options.text_column or any(map(tables.has_hashtag, top))
            detail = str(complaint) if may_hold_posts else None
            yield Sheet(sheet.name, None, [Skipped("sheet without posts", detail=detail)])
    if not has_posts:
        raise tables.no_header(name, other_rows, options)


def with_columns(data: bytes, cells_by_sheet: Mapping[str, Mapping[int, Sequence[str]]]) -> bytes:
    """The workbook with further columns in some sheets, given their texts by the row's number.

    Every other byte of every part stays. openpyxl writes a workbook anew from what it understands,
    which leaves out formulas' values, charts, shapes and more.
    """
    old, written = ZipFile(io.BytesIO(data)), io.BytesIO()
    part_of = _parts_of_sheets(old)
    cells_of = {part_of[sheet]: cells for sheet, cells in cells_by_sheet.items()}
    with ZipFile(written, "w") as new:
        new.comment = old.comment
        for part in old.infolist():
            xml, cells = old.read(part), cells_of.get(part.filename)
            new.writestr(part, _with_cells(xml, cells) if cells else xml)
    return written.getvalue()


def _rows(workbook: CalamineWorkbook, sheet: str) -> Iterator[Row]:
    cells = workbook.get_sheet_by_name(sheet, load_merged_cells=False)
    return (Row(*row) for row in enumerate(cells.iter_rows() if cells.height else [], 1))


def _with_cells(xml: bytes, cells: Mapping[int, Sequence[str]]) -> bytes:
    parser = expat.ParserCreate()
    row = column = width = 0
    is_past_cells = False
    row_ends: list[tuple[int, int, str]] = []

    def start(element: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, width
        # A row or a cell that gives no address follows the one before.
        match element.rpartition(":")[2]:
            case "row" if not is_past_cells:
                row, column = int(attributes.get("r", row + 1)), 0
            case "c" if not is_past_cells:
                column = _column_number(attributes.get("r", "")) or column + 1
            case "mergeCell":
                column = _column_number(attributes["ref"].rpartition(":")[2])
        width = max(width, column)

    def end(element: str) -> None:
        nonlocal is_past_cells
        is_past_cells = is_past_cells or element.endswith("sheetData")  # Anchors have rows too.
        if element.endswith("row") and not is_past_cells and cells.get(row):
            row_ends.append((parser.CurrentByteIndex, row, element.removesuffix("row")))

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.Parse(xml, True)
    last = width + max(map(len, cells.values()))
    if last > _LAST_COLUMN:
        raise InputError("A sheet has no column left for the tags. Delete its empty columns.")
    pieces, resume = [], 0
    for at, row, ns in row_ends:
        texts = enumerate(cells[row], width + 1)
        new = (_text_cell(f"{_column_letters(to)}{row}", text, ns) for to, text in texts if text)
        pieces += [xml[resume:at], *new]
        resume = at
    # Some programs read no further than a sheet says it spans.
    span = rb"\g<1>%b\3" % _column_letters(last).encode()
    return _DIMENSION.sub(span, b"".join([*pieces, xml[resume:]]), 1)


def _text_cell(address: str, text: str, ns: str) -> bytes:
    """An inline string, which no spreadsheet takes for a formula, a number or a date."""
    if len(text.encode("utf-16-le", "surrogatepass")) > 2 * _LONGEST_CELL:
        raise InputError(
            f"Cell {address} would pass a workbook's limit of {_LONGEST_CELL:,} characters."
            " Save the file as CSV."
        )
    written = escape(
        _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text), {"\r": "&#13;"}
    )
    string = f'<{ns}is><{ns}t xml:space="preserve">{written}</{ns}t></{ns}is>'
    cell = f'<{ns}c r="{address}" t="inlineStr">{string}</{ns}c>'
    return cell.encode("ascii", "xmlcharrefreplace")


def _parts_of_sheets(archive: ZipFile) -> dict[str, str]:
    """By the sheet's name, its path in the zip file."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    paths = {link.get("Id"): posixpath.join("/xl", link.get("Target", "")) for link in links}
    members = {f"/{member}".lower(): member for member in archive.namelist()}
    return {
        sheet.get("name", ""): members[path]
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for attribute, id in sheet.items()
        if attribute.endswith("}id")
        and (path := posixpath.normpath(paths.get(id, "")).lower()) in members
    }


def _column_number(address: str) -> int:
    letters = address.rstrip("0123456789")[::-1]
    return sum(26**power * (ord(letter) % 32) for power, letter in enumerate(letters))


def _column_letters(number: int) -> str:
    higher, last = divmod(number - 1, 26)
    return (_column_letters(higher) if higher else "") + chr(ord("A") + last)
