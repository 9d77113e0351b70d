"""Everything the command prints goes through here, so that a post cannot drive the terminal."""

import json
import re
from collections.abc import Iterable, Sequence

import msgspec
import typer

# Control characters other than tab and line feed, and the ones that reorder text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """With unsafe characters written as JSON escapes, so that JSON keeps its meaning."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def say(text: str = "") -> None:
    typer.echo(harmless(text))


def say_lines(lines: bytes) -> None:
    """Many whole lines of UTF-8. Few need an escape, and `isprintable` is quick to say so."""
    texts = lines.decode().split("\n")
    safe = "\n".join([text if text.isprintable() else harmless(text) for text in texts])
    typer.echo(safe.encode(), nl=False)


def warn(text: str) -> None:
    typer.echo(harmless(text), err=True)


def say_json(value: object) -> None:
    """Records, times and plain values alike."""
    say(json.dumps(msgspec.to_builtins(value), ensure_ascii=False))


def say_table(rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns, one line to a row."""
    cells = [[harmless(re.sub("[\t\n]", " ", str(cell))) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        )
        say("  ".join(padded).rstrip())


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
