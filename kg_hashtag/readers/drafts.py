"""A file of drafts, and the same spreadsheet again with a column of tags."""

import csv
import io
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from kg_hashtag.disk.opening import Content, file_at, name_of, on_disk, opened, translated
from kg_hashtag.disk.writing import FORMULA_STARTS
from kg_hashtag.errors import InputError
from kg_hashtag.readers import delimited, rows, tables, workbooks
from kg_hashtag.readers.bundles import in_archive
from kg_hashtag.readers.columns import plain_name
from kg_hashtag.readers.dates import dated
from kg_hashtag.readers.formats import reader_for
from kg_hashtag.readers.problems import Found, Item, unless_all_bad
from kg_hashtag.readers.walk import read
from kg_hashtag.records.posts import Post, Record, Skipped
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.text.hashtags import extract, key_of

HEADING = "Suggested hashtags"
_NUMBER = re.compile(r"[-+]?[\d.,]*%?")

_Column = dict[int, str]
"""The cells of a new column by their line, the heading included."""


@dataclass
class DraftFile:
    posts: list[Post]
    problems: list[Skipped]
    suffix: str | None
    """Of the spreadsheet that `with_tags` gives; None if this is no spreadsheet."""
    with_tags: Callable[[Sequence[str]], bytes]
    """The whole spreadsheet and one more column, given that column's cell for each post."""


def read_drafts(file: str | os.PathLike[str], options: ReadOptions | None = None) -> DraftFile:
    options, name = options or ReadOptions(), name_of(file)

    def refuse(_: Sequence[str]) -> bytes:
        raise InputError(f"{name} is not a spreadsheet, so it cannot be given a column of tags.")

    with on_disk(file) as place:
        if not (isinstance(place, Path) and place.is_dir()):
            with opened(file_at(place, name), options.encoding) as content:
                reader = reader_for(content, options) if in_archive(content) is None else None
                if reader is delimited:
                    return _from_delimited(content, options)
                if reader is workbooks:
                    return _from_workbook(content, options)
        records = list(read(place, options, name=name))
    # A record that was left out keeps its place, so that the nth answer is the nth record's.
    posts = [record if isinstance(record, Post) else Post("") for record in records]
    return DraftFile(posts, _problems(records), None, refuse)


def _from_delimited(content: Content, options: ReadOptions) -> DraftFile:
    name, dialect, lines = (
        content.name,
        delimited.dialect_of(content, options),
        list(content.lines()),
    )
    table = list(delimited.rows_of(lines, dialect, name))
    items = list(rows.with_listed_tags(tables.posts_under(dialect.header, table, name, options)))
    posts, problems = _drafts(items, name, options)

    def with_tags(cells: Sequence[str]) -> bytes:
        [column] = _columns([(dialect.header, items)], cells)
        try:
            return "".join(_with_column(lines, table, dialect, column)).encode(content.encoding)
        except UnicodeEncodeError as error:
            raise InputError(
                f"{content.encoding} cannot hold {error.object[error.start : error.end]!r} of a"
                f" suggested tag. Save {name} as UTF-8."
            ) from error

    return DraftFile(posts, problems, ".tsv" if dialect.separator == "\t" else ".csv", with_tags)


def _from_workbook(content: Content, options: ReadOptions) -> DraftFile:
    name, data = content.name, workbooks.data_of(content)
    sheets = [
        sheet._replace(items=list(sheet.items))
        for sheet in workbooks.sheets_in(data, name, options)
    ]
    posts, problems = _drafts([item for sheet in sheets for item in sheet.items], name, options)
    headed = {sheet.name: (sheet.header, sheet.items) for sheet in sheets if sheet.header}

    def with_tags(cells: Sequence[str]) -> bytes:
        columns = dict(zip(headed, _columns(headed.values(), cells), strict=True))
        with translated(name):
            return workbooks.with_column(data, columns)

    # Excel opens a workbook with macros, or a template, only under its own suffix.
    suffix = content.suffix if content.suffix in (".xlsm", ".xltx", ".xltm") else ".xlsx"
    return DraftFile(posts, problems, suffix, with_tags)


def _drafts(items: list[Item], name: str, options: ReadOptions) -> tuple[list[Post], list[Skipped]]:
    """Every row with a text is a draft, whoever is meant to see it: none is stored."""
    # This fills in the dates. A draft planned for "Monday" or "next week" is left without one.
    list(dated(items, name, options.day_first))
    records = [item.post if isinstance(item, Found) else item for item in items]
    posts = [record for record in unless_all_bad(records) if isinstance(record, Post)]
    for post in posts:
        typed = set(map(key_of, extract(post.text))) if post.tags else ()
        # Those in a column of hashtags will be posted too: they take room and are not repeated.
        post.text += "".join(f" #{tag}" for tag in post.tags or () if key_of(tag) not in typed)
    return posts, _problems(records)


def _problems(records: Iterable[Record]) -> list[Skipped]:
    return [record for record in records if isinstance(record, Skipped) and record.detail]


def _columns(
    sheets: Iterable[tuple[tables.Header, Iterable[Item]]], cells: Sequence[str]
) -> list[_Column]:
    """The cells, which are in the order of the drafts, shared out among their tables."""
    rest = iter(cells)
    return [
        {header.line: _free_heading(header.names)}
        | {item.place[0] or 0: next(rest) for item in items if isinstance(item, Found)}
        for header, items in sheets
    ]


def _free_heading(names: Sequence[str]) -> str:
    taken = set(map(plain_name, names))
    headings = (f"{HEADING} {number}" if number > 1 else HEADING for number in count(1))
    return next(heading for heading in headings if plain_name(heading) not in taken)


def _with_column(
    lines: list[str], table: list[tables.Row], dialect: delimited.Dialect, column: Mapping[int, str]
) -> Iterable[str]:
    """Each row as it was typed, with its quotes and its line end, and then the new cell."""
    header, gap = dialect.header, dialect.separator + " " * dialect.is_padded
    width = max(len(header.names), *(len(row.cells) for row in table if row.line in column))
    ends = [row.line for row in table[1:]] + [len(lines) + 1]
    for (line, cells, _), end in zip(table, ends, strict=True):
        typed = "".join(lines[line - 1 : end - 1])
        text = typed.rstrip("\r\n")
        line_end = typed[len(text) :]
        # An apostrophe tells a spreadsheet that a cell is not a formula.
        guarded = [
            f"'{cell}" if cell.startswith(FORMULA_STARTS) and not _NUMBER.fullmatch(cell) else cell
            for cell in cells
        ]
        if guarded != cells or (cells and len(header.names) == 1 and line in column):
            text = gap.join(_quoted(cell, dialect) for cell in guarded)
        if line > header.line and tables.is_filled(cells[len(header.names) :]):
            # It must still have a cell too many, or it would be misread under the longer header.
            text += gap * max(1, width + 2 - len(cells)) + "skipped: too many cells"
        elif line in column:
            text += gap * (width + 1 - len(cells)) + _quoted(column[line], dialect)
        yield text + line_end


def _quoted(cell: str, dialect: delimited.Dialect) -> str:
    if not (cell and dialect.is_quoted):
        return cell
    written = io.StringIO()
    # The writer quotes only the line breaks that its own line end holds, so that is both.
    csv.writer(written, delimiter=dialect.separator, lineterminator="\r\n").writerow([cell])
    return written.getvalue().removesuffix("\r\n")
