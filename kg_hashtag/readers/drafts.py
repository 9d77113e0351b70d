"""A file of drafts, and the same spreadsheet again with a column of tags."""

import csv
import io
import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from kg_hashtag.disk.writing import FORMULA_STARTS
from kg_hashtag.errors import InputError
from kg_hashtag.readers import delimited, tables
from kg_hashtag.readers.bundles import in_archive
from kg_hashtag.readers.files import Content, file_at, name_of, on_disk, opened, translated
from kg_hashtag.readers.formats import reader_for
from kg_hashtag.readers.problems import unless_all_bad
from kg_hashtag.readers.rows import Undated, dated
from kg_hashtag.readers.walk import read
from kg_hashtag.records.posts import Post, Record, Skipped
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.text.hashtags import extract, key_of

_NUMBER = re.compile(r"[-+]?[\d.,]*%?")
_LINE_END = re.compile(r"\r\n|\n|\r")


@dataclass
class DraftFile:
    posts: list[Post]
    problems: list[Skipped]
    suffix: str | None
    """One of ".csv", ".tsv" and ".xlsx"; None if this is no spreadsheet."""
    with_tags: Callable[[Sequence[str]], bytes]
    """The whole spreadsheet and one more column, given that column's cell for each post."""


def read_drafts(file: str | os.PathLike[str], options: ReadOptions | None = None) -> DraftFile:
    options, name = options or ReadOptions(), name_of(file)

    def refuse(_: Sequence[str]) -> bytes:
        raise InputError(f"{name} is not a spreadsheet, so it cannot be given a column of tags.")

    with on_disk(file) as path:
        if path.is_file():
            with opened(file_at(path, name), options) as content:
                if in_archive(content) is None:
                    if (reader := reader_for(content)) == "delimited":
                        return _from_delimited(content)
                    if reader == "workbooks":
                        return _from_workbook(content)
        records = list(read(path, options, name=name))
    # A record that was left out keeps its place, so that the nth answer is the nth record's.
    posts = [record if isinstance(record, Post) else Post("") for record in records]
    return DraftFile(posts, _problems(records), None, refuse)


def _from_delimited(content: Content) -> DraftFile:
    layout = delimited.layout_of(content)
    rows = list(delimited.rows_of(content, layout))
    header = layout.header
    items = _items(header, rows, content)
    posts, problems = _sorted_out(items, content)

    def with_tags(cells: Sequence[str]) -> bytes:
        added = _by_line(items, _by_post(posts, cells), header)
        width = max(len(row.cells) for row in rows if row.line >= header.line)
        line_end = _LINE_END.search(content.head_text)
        text = io.StringIO()
        for line, old, _ in rows:
            new = [*old, *[""] * (width - len(old)), added.get(line, "")]
            kept = old if line < header.line or not old else new
            text.write(_written(kept, layout.separator) + (line_end[0] if line_end else "\r\n"))
        try:
            return text.getvalue().encode(content.encoding)
        except UnicodeEncodeError as error:
            raise InputError(
                f"{content.encoding} cannot hold {error.object[error.start : error.end]!r} of a"
                f" suggested tag. Save {content.name} as UTF-8."
            ) from error

    return DraftFile(posts, problems, ".tsv" if layout.separator == "\t" else ".csv", with_tags)


def _from_workbook(content: Content) -> DraftFile:
    from kg_hashtag.readers import workbooks

    data = content.whole()
    sheets = [
        (sheet, _items(sheet.header, sheet.rows, content, sheet.name))
        for sheet in workbooks.sheets_in(data, content)
    ]
    posts, problems = _sorted_out([item for _, items in sheets for item in items], content)

    def with_tags(cells: Sequence[str]) -> bytes:
        import openpyxl

        with translated(content.name):
            workbook = openpyxl.load_workbook(io.BytesIO(data), rich_text=True)
        cell_of = _by_post(posts, cells)
        for sheet, items in sheets:
            page = workbook[sheet.name]
            column = page.max_column + 1
            for line, tags in _by_line(items, cell_of, sheet.header).items():
                page.cell(line, column, tags).data_type = "s"
        saved = io.BytesIO()
        workbook.save(saved)
        return saved.getvalue()

    return DraftFile(posts, problems, ".xlsx", with_tags)


def _items(
    header: tables.Header, rows: Iterable[tables.Row], content: Content, sheet: str = ""
) -> list[Undated | Skipped]:
    """Every row with a text is a draft, whoever is meant to see it."""
    columns = header.columns._replace(visibility=None, repost=None, recipient=None)
    return list(tables.posts_under(header._replace(columns=columns), rows, content, sheet))


def _sorted_out(
    items: list[Undated | Skipped], content: Content
) -> tuple[list[Post], list[Skipped]]:
    # This fills in the dates. A draft planned for "Monday" or "next week" is left without one.
    list(dated(items, content))
    drafts = [item.post if isinstance(item, Undated) else item for item in items]
    posts = [draft for draft in unless_all_bad(drafts) if isinstance(draft, Post)]
    for post in posts:
        typed = set(map(key_of, extract(post.text))) if post.tags else ()
        # Those in a column of hashtags will be posted too: they take room and are not repeated.
        post.text += "".join(f" #{tag}" for tag in post.tags or () if key_of(tag) not in typed)
    return posts, _problems(drafts)


def _problems(records: Iterable[Record]) -> list[Skipped]:
    return [record for record in records if isinstance(record, Skipped) and record.detail]


def _by_post(posts: list[Post], cells: Sequence[str]) -> dict[int, str]:
    # By identity, since two rows may hold equal drafts.
    return dict(zip(map(id, posts), cells, strict=True))


def _by_line(
    items: Iterable[Undated | Skipped], cell_of: dict[int, str], header: tables.Header
) -> dict[int, str]:
    """The new column, heading included."""
    return {header.line: tables.free_name(header.names)} | {
        item.place[0] or 0: cell_of.get(id(item.post), "")
        for item in items
        if isinstance(item, Undated)
    }


def _written(cells: list[str], separator: str) -> str:
    """A row with no line end. An apostrophe tells a spreadsheet that a cell is not a formula."""
    guarded = [
        f"'{cell}" if cell.startswith(FORMULA_STARTS) and not _NUMBER.fullmatch(cell) else cell
        for cell in cells
    ]
    row = io.StringIO()
    # The writer quotes only the line breaks that its own line end holds, so that is both.
    csv.writer(row, delimiter=separator, lineterminator="\r\n").writerow(guarded)
    return row.getvalue().removesuffix("\r\n")
