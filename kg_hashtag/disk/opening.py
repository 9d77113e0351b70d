"""Opening a user's file, wherever it lies and however it is compressed, within limits.

Each limit is well above real use.
"""

import io
import json
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from pathlib import Path, PurePath
from tempfile import TemporaryFile
from typing import IO, Any, AnyStr

from xopen import xopen

from kg_hashtag.disk.paths import user_path
from kg_hashtag.errors import InputError, KgHashtagError
from kg_hashtag.records.posts import LayoutReport

MEGABYTE = 2**20
HEAD_BYTES = MEGABYTE
MAX_RECORD_BYTES = 16 * MEGABYTE
"""Of a line, a spreadsheet's row, or one item of a JSON list."""
MAX_EXPANSION = 500
"""Text compresses 3 to 30 times; a run of one byte compresses 1,000 times or more."""
FREE_EXPANSION_BYTES = 16 * MEGABYTE

ENCODING_ADVICE = (
    "Save it as UTF-8 or, for posts, give --encoding (Excel on Windows often means cp1252)."
)

Given = str | os.PathLike[str] | IO[bytes]
"""A path, "-" for standard input, or a file that is open and seekable."""


@dataclass
class File:
    """On disk or in an archive."""

    name: str
    """As the user would know it: "archive.zip/data/tweets.js"."""
    size: int
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    beside: Callable[[str], "File | None"]
    """The file at a given path from this one's folder."""

    @property
    def suffix(self) -> str:
        """In lower case, and ".csv" for "posts.csv.gz" too."""
        return PurePath(re.sub(r"\.(gz|bz2|xz|zst)$", "", self.name.lower())).suffix


class Content:
    """An open file, decompressed. Look at `head` freely; then read it once, in one way."""

    def __init__(self, file: File, stored: "_Watched", data: IO[bytes], encoding: str | None):
        self.file, self.name, self.suffix, self._stored = file, file.name, file.suffix, stored
        expanded = _Watched(data)
        expanded.watch = lambda size: check_expansion(file.name, stored.read_to, size)
        self.stream = io.BufferedReader(expanded, HEAD_BYTES)
        self.head = self.stream.peek()
        marked = json.detect_encoding(self.head)
        self.encoding = encoding if encoding and marked == "utf-8" else marked
        self.layouts: list[LayoutReport] = []
        """Its reader adds how it took the file, or each sheet of it."""

    @cached_property
    def head_text(self) -> str:
        return self.head.decode(self.encoding, "replace")

    def lines(self) -> Iterator[str]:
        """Each with its line end."""
        return lines_of(self.name, io.TextIOWrapper(self.stream, self.encoding, newline=""))

    def whole(self, most_bytes: int, remedy: str) -> bytes:
        """For a format that cannot be read a piece at a time."""
        data = io.BytesIO()
        while data.write(self.stream.read(MEGABYTE)):
            check_size(self.name, data.tell(), most_bytes, remedy)
        return data.getvalue()

    def on_progress(self, tell: Callable[[float], None]) -> None:
        """From now on, tell what share of the file has been read."""
        self._stored.watch = lambda position: tell(min(position / self.file.size, 1))


@contextmanager
def opened(file: File, encoding: str | None = None) -> Iterator[Content]:
    """`encoding` is for text that is not Unicode."""
    with translated(file.name), file.open() as source:
        stored = _Watched(source)
        with xopen(io.BufferedReader(stored), "rb", threads=0) as data:
            yield Content(file, stored, data, encoding)


def file_at(place: Path | IO[bytes], name: str) -> File:
    if not isinstance(place, Path):
        return File(name, size_on_disk(place), partial(_from_start, place), lambda _: None)

    def beside(other: str) -> File | None:
        # A copy under another name has no neighbours of its own.
        if PurePath(name).name == place.name and (place.parent / other).is_file():
            return file_at(place.parent / other, str(PurePath(name).parent / other))
        return None

    return File(name, size_on_disk(place, name), lambda: place.open("rb"), beside)


def _from_start(stream: IO[bytes]) -> AbstractContextManager[IO[bytes]]:
    stream.seek(0)
    return nullcontext(stream)


@contextmanager
def on_disk(file: Given) -> Iterator[Path | IO[bytes]]:
    """The file or folder itself, or a copy of a pipe that has no name and so leaves no trace."""
    if not isinstance(file, str | os.PathLike):
        yield file
    elif not os.fspath(file):  # As an unset shell variable gives. It would mean the current folder.
        raise InputError("A file's name is empty. Name a file, a folder, or - for standard input.")
    else:
        place: Path | IO[bytes]
        path = place = user_path(file)
        with ExitStack() as stack:
            with translated(name_of(file)):
                is_piped = is_standard_input(file)
                if is_piped or not (path.is_file() or path.is_dir()):
                    pipe = sys.stdin.buffer if is_piped else stack.enter_context(path.open("rb"))
                    place = stack.enter_context(TemporaryFile())
                    shutil.copyfileobj(pipe, place)
            yield place


def size_on_disk(place: Path | IO[bytes], name: str = "") -> int:
    if not isinstance(place, Path):
        return place.seek(0, io.SEEK_END)
    with translated(name or str(place)):
        files = filter(Path.is_file, place.rglob("*")) if place.is_dir() else [place]
        return sum(file.stat().st_size for file in files)


def is_standard_input(file: Given) -> bool:
    return isinstance(file, str | os.PathLike) and os.fspath(file) == "-"


def name_of(file: Given) -> str:
    if not isinstance(file, str | os.PathLike):
        return "the file"
    return "standard input" if is_standard_input(file) else os.fspath(file)


def lines_of(name: str, *parts: IO[AnyStr]) -> Iterator[AnyStr]:
    lines = (iter(partial(part.readline, MAX_RECORD_BYTES), part.read(0)) for part in parts)
    for number, line in enumerate(chain.from_iterable(lines), 1):
        if len(line) == MAX_RECORD_BYTES:
            raise too_long(f"{name}, line {number}")
        yield line


def too_long(where: str) -> InputError:
    return InputError(
        f"{where} is longer than {MAX_RECORD_BYTES // MEGABYTE} MB, the limit. Break it up, or"
        " check that this is the right file."
    )


def check_expansion(name: str, stored: int, expanded: int) -> None:
    if expanded > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * stored):
        raise InputError(
            f"{name} expands to over {MAX_EXPANSION} times its size, which real text does not."
            " If you trust it, unpack it and load that."
        )


def check_size(name: str, size: int, most_bytes: int, remedy: str) -> None:
    if size > most_bytes:
        raise InputError(
            f"{name} holds over {most_bytes // MEGABYTE} MB, the limit for a file that is read"
            f" whole. {remedy}"
        )


@contextmanager
def translated(name: str) -> Iterator[None]:
    """Whatever goes wrong in reading this file becomes one line about it."""
    try:
        yield
    except KgHashtagError:
        raise
    except UnicodeDecodeError as error:
        near = error.object[max(error.start - 20, 0) : error.end + 20].decode("utf-8", "replace")
        raise InputError(
            f"{name} is not {error.encoding.upper()} text, near {near!r}. {ENCODING_ADVICE}"
        ) from error
    except Exception as error:
        # Each decompressor and parser has errors of its own, with no common root.
        if isinstance(error, OSError) and error.filename:
            raise InputError(f"Cannot read {name}: {error.strerror}.") from error
        cause = " ".join(str(error).split())[:200].rstrip(".") or type(error).__name__
        raise InputError(
            f"Cannot read {name}: {cause}. If it is damaged or cut short, get a new copy."
        ) from error


class _Watched(io.RawIOBase):
    """A stream that tells `watch` how far into it the reader has come."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.watch: Callable[[int], None] = lambda position: None
        self._position = self.read_to = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._stream.seekable()

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(min(len(buffer), HEAD_BYTES))
        buffer[: len(data)] = data
        self._move_to(self._position + len(data))
        return len(data)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_SET:
            self._move_to(offset)  # Seeking in a compressed stream expands all that it passes.
        self._move_to(self._stream.seek(offset, whence))
        return self._position

    def tell(self) -> int:
        return self._position

    def _move_to(self, position: int) -> None:
        self._position = position
        if position > self.read_to:
            self.read_to = position
            self.watch(position)
