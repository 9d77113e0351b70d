"""CSV or TSV again as it was typed, with further columns."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence

from kg_hashtag.disk.writing import FORMULA_STARTS
from kg_hashtag.readers.delimited import Dialect
from kg_hashtag.readers.tables import Row, is_filled

_NUMBER = re.compile(r"[-+]?[\d.,]*%?")
_BREAKS = re.compile(r"[\t\r\n]+")


def widened(
    lines: list[str], rows: list[Row], dialect: Dialect, added: Mapping[int, Sequence[str]]
) -> Iterator[str]:
    """Each row with its own quotes and line end, and then the cells that `added` has for it."""
    header, gap = dialect.header, dialect.separator + " " * dialect.is_padded
    width = max([len(header.names), *(len(row.cells) for row in rows if row.line in added)])
    ends = [row.line for row in rows[1:]] + [len(lines) + 1]
    for (line, cells, _), end in zip(rows, ends, strict=True):
        typed = "".join(lines[line - 1 : end - 1])
        text = typed.rstrip("\r\n")
        line_end = typed[len(text) :]
        safe = list(map(guarded, cells))
        if safe != cells or (cells and len(header.names) == 1 and line in added):
            text = gap.join(_quoted(cell, dialect) for cell in safe)
        if line > header.line and is_filled(cells[len(header.names) :]):
            # It must still have a cell too many, or it would be misread under the longer header.
            missing = width + len(added[header.line]) + 1 - len(cells)
            text += gap * max(1, missing) + "skipped: too many cells"
        elif line in added:
            new = gap.join(_quoted(guarded(cell), dialect) for cell in added[line])
            text += gap * (width + 1 - len(cells)) + new
        yield text + line_end


def guarded(cell: str) -> str:
    """An apostrophe tells a spreadsheet that a cell is not a formula."""
    return f"'{cell}" if cell.startswith(FORMULA_STARTS) and not _NUMBER.fullmatch(cell) else cell


def _quoted(cell: str, dialect: Dialect) -> str:
    if not (cell and dialect.is_quoted):
        return _BREAKS.sub(" ", cell)
    written = io.StringIO()
    # The writer quotes only the line breaks that its own line end holds, so that is both.
    csv.writer(written, delimiter=dialect.separator, lineterminator="\r\n").writerow([cell])
    return written.getvalue().removesuffix("\r\n")
