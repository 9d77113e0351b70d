"""CSV and TSV, with whichever separator the header shows."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from kg_hashtag.disk.opening import MAX_RECORD_BYTES, Content, too_long
from kg_hashtag.errors import InputError
from kg_hashtag.readers import privacy, rows, tables
from kg_hashtag.readers.problems import Item
from kg_hashtag.readers.tables import Header, Row
from kg_hashtag.records.reading import ReadOptions

_SEPARATORS = ",;\t|"
_DECLARED_SEPARATOR = re.compile(r"sep=(.)[\r\n]")
_HEADING = re.compile(r" ?([^\s#]+( [^\s#]+){0,2})?")
"""Up to three words, and no hashtag."""
_TEXT_AFTER_QUOTES = re.compile(r'(?m)(^|\t)"[^"\t\n]+"[^"\t\r\n]')


class Dialect(NamedTuple):
    separator: str
    is_padded: bool
    """Whether a space follows each separator, as when a file is typed by hand."""
    is_quoted: bool
    """Many programs write tab-separated text with no quoting at all."""
    header: Header

    @property
    def settings(self) -> dict[str, Any]:
        quotes = {} if self.is_quoted else {"quoting": csv.QUOTE_NONE, "quotechar": None}
        return {"delimiter": self.separator, "skipinitialspace": self.is_padded, **quotes}


def read(content: Content, options: ReadOptions) -> Iterator[Item]:
    dialect = dialect_of(content, options)
    content.layouts.append(dialect.header.fields.report(content.name, "CSV"))
    table = rows_of(content.lines(), dialect, content.name)
    return rows.with_listed_tags(tables.posts_under(dialect.header, table, content.name, options))


def is_table(content: Content, options: ReadOptions) -> bool:
    """As opposed to plain text, in which a line may happen to read "text,user".

    Where neither its name nor its first line tells, a table's rows split as its headings do.
    """
    if content.suffix in (".csv", ".tsv") or options.named_columns():
        return True
    _, header, top = _split(content, options)
    filled = [row for row in top if tables.is_filled(row.cells)]
    if header is None and has_marked_headings(content, options):
        return True
    if header is None and (content.suffix == ".txt" or len(filled) < 3):
        return False
    line, names = (header.line, header.names) if header else filled[0][:2]
    below = [row.cells for row in filled if row.line > line]
    is_on_top = header is not None and line == filled[0].line
    if is_on_top and (content.suffix != ".txt" or len(names) == 1 or not below):
        return True
    # The commas of a sentence have a space after them.
    may_be_padded = is_on_top and _is_padded(names)
    regular = [cells for cells in below if may_be_padded or not _is_padded(cells)]
    return 2 * sum(len(cells) >= len(names) > 1 for cells in regular) > len(below)


def has_table_on_top(content: Content, options: ReadOptions) -> bool:
    """Of a file that is named as a note."""
    _, header, _ = _split(content, options)
    return bool(
        header and header.line == 1 and len(header.names) > 1 and is_table(content, options)
    )


def has_marked_headings(content: Content, options: ReadOptions) -> bool:
    """Whether it is a table that says who may see its rows, even with no known column of text."""
    filled = [row.cells for row in _split(content, options)[2] if tables.is_filled(row.cells)]
    for at, names in enumerate(filled[: tables.HEADER_WITHIN_ROWS]):
        if _may_be_headings(names):
            below = filled[at + 1 :]
            fits = 2 * sum(len(cells) >= len(names) for cells in below) > len(below)
            return fits and bool(privacy.marks_among(tuple(names)))
    return False


def dialect_of(content: Content, options: ReadOptions) -> Dialect:
    separator, header, top = _split(content, options)
    if header is None:
        raise tables.no_header(content.name, top, options)
    is_quoted = separator != "\t" or not _TEXT_AFTER_QUOTES.search(content.head_text)
    first = header.names if header.line else max((row.cells for row in top), key=len)
    return Dialect(separator, _is_padded(first), is_quoted, header)


def rows_of(lines: Iterable[str], dialect: Dialect, name: str) -> Iterator[Row]:
    """Every row, the header and any title included."""

    start = size = 0

    def measured() -> Iterator[str]:
        nonlocal size
        for line in lines:
            if (size := size + len(line)) > MAX_RECORD_BYTES:
                raise too_long(f"{name}, the row at line {start}")
            yield line

    # Leniently read, one stray quote would silently swallow the rows after it.
    reader = csv.reader(measured(), strict=True, **dialect.settings)
    # With one column, a separator can only be part of the text.
    is_one_column = len(dialect.header.names) == 1
    while True:
        start, size = reader.line_num + 1, 0
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if reader.line_num > start:
                raise InputError(
                    f"{name}, line {start}: a quote opens here and is not properly closed."
                    ' Close it, and write each quote inside a text twice ("").'
                ) from error
            too_large = f"a cell is longer than {csv.field_size_limit():,} characters"
            misquoted = 'a quote is out of place; inside a quoted text, write it twice ("")'
            yield Row(start, [], too_large if "field limit" in str(error) else misquoted)
        else:
            yield Row(start, [dialect.separator.join(cells)] if is_one_column and cells else cells)


def _split(content: Content, options: ReadOptions) -> tuple[str, Header | None, list[Row]]:
    """The separator that gives the best header, that header, and the first rows.

    `csv.Sniffer` goes by how often characters occur, and finds none in a short table with a title.
    """
    text = content.head_text[: csv.field_size_limit()]
    declared = _DECLARED_SEPARATOR.match(text)
    splits = []
    for separator in declared[1] if declared else "\t" if options.format == "tsv" else _SEPARATORS:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
        top, start = [], 1
        for cells in islice(reader, 2 * tables.HEADER_WITHIN_ROWS):
            top.append(Row(start, cells))
            start = reader.line_num + 1
        header = tables.find_header(top[: tables.HEADER_WITHIN_ROWS], options, content.name)
        if header:
            merit = header.known_names, len(header.names)
        else:
            likeliest = top[:1] + [row for row in top if _may_be_headings(row.cells)]
            merit = 0, max((len(row.cells) for row in likeliest), default=0)
        splits.append((merit, (separator, header, top)))
    return max(splits, key=lambda split: split[0])[1]


def _may_be_headings(cells: list[str]) -> bool:
    return len(cells) > 1 and all(map(_HEADING.fullmatch, cells))


def _is_padded(cells: Iterable[str]) -> bool:
    rest = list(cells)[1:]
    return bool(rest) and all(cell.startswith(" ") for cell in rest)
