"""Cutting JSON into the items that hold posts, whether it is one to a line or one document.

A file is only split, never decoded whole. Each item is decoded by its reader, which passes over
the fields that it has no use for.
"""

import codecs
import io
import json
import mmap
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextlib import suppress
from itertools import chain, repeat
from tempfile import TemporaryFile
from typing import IO, Any, TypeVar

import msgspec
from msgspec import Raw

from kg_hashtag.disk import opening
from kg_hashtag.errors import InputError
from kg_hashtag.readers import accounts, privacy, problems
from kg_hashtag.readers.problems import Audience, Found, Item, NoPostsError, Place, located, shown
from kg_hashtag.records.posts import Skipped

ITEM = "[]"
Path = tuple[str, ...]
"""The way from a value to its items: keys, and `ITEM` for each element of a list."""
Json = bytes | Raw
Reader = Callable[[Json], list[Item]]
T = TypeVar("T")

SAMPLES = 100
MAX_PATH = 6
_SMALL_BYTES = 2**16
_MAX_BYTES_IN_MEMORY = 128 * opening.MEGABYTE
_AFTER_VALUE = b",; \t\r\n"
_UNREADABLE = (ValueError, OverflowError, RecursionError)

# Two levels at a time, so that the usual {"posts": [...]} is scanned once.
_Scalar = str | int | float | bool | None
_split = msgspec.json.Decoder(list[Raw] | dict[str, list[Raw] | dict[str, Raw] | _Scalar] | _Scalar)


class JsonText:
    """Unless `is_lines` says, the first lines show whether each holds a value of its own."""

    def __init__(self, content: opening.Content, *, is_lines: bool | None, start: int = 0) -> None:
        self.name = content.name
        stream: IO[bytes] = content.stream
        if not codecs.lookup(content.encoding).name.startswith("utf-8"):  # All that msgspec reads.
            stream = io.BytesIO(stream.read().decode(content.encoding).encode())
        top = stream.read(4 * _SMALL_BYTES) + stream.readline(opening.MAX_RECORD_BYTES)
        top = top.removeprefix(codecs.BOM_UTF8)[start:]
        lines = [] if is_lines is False else top.lstrip().split(b"\n", SAMPLES)[:SAMPLES]
        samples = list(map(_sample_of_line, lines))
        # After a bad first line, a whole object at the very start of a line still tells.
        if is_lines is None:
            is_lines = samples[0] is not None or (
                not lines[0].startswith(b"[") and any(isinstance(one, dict) for one in samples)
            )
        self._values: Iterable[tuple[int | None, Any]]
        if is_lines:
            lines_read = opening.lines_of(self.name, io.BytesIO(top), stream)
            self._values = enumerate(map(bytes.rstrip, lines_read, repeat(_AFTER_VALUE)), 1)
        else:
            values = self._split_document(top, stream) if top.lstrip()[:1] in b"[{" else []
            self._values, samples = zip(repeat(None), values), list(map(_sample, values[:SAMPLES]))
        self.samples = [sample for sample in samples if sample is not None]
        """The first values, decoded, with long lists cut short."""
        if not self.samples:
            first = content.head_text.lstrip().partition("\n")[0]
            raise NoPostsError(f"{self.name} is not valid JSON: it begins with {shown(first)}.")

    def read(self, path: Path, reader: Reader, others: Sequence[Path] = ()) -> Iterator[Item]:
        """What `reader` makes of each item at `path`. Those at `others` are only counted."""
        for line, value in self._values:
            if value == b"":
                continue
            if not path and line:
                try:  # Nearly every line reads at once, so the calls that mend or report one wait.
                    items = reader(value)
                except _UNREADABLE:
                    items = self._read(reader, value, (line, ""), privacy.PUBLIC)
                for found in items:
                    if type(found) is Found:
                        found.place = line, ""
                    yield found
                continue
            with suppress(*_UNREADABLE):  # Then its reader will say what is wrong with it.
                value = _parsed(_parts, value)
            is_on_path = path and (type(value) is list if path[0] == ITEM else _has(value, path[0]))
            for number, (item, around) in enumerate(_inside(value, path if is_on_path else ()), 1):
                yield from self._read(reader, item, (line, f"record {number}"), around)
            for other in others:
                yield from (Skipped("in another list") for _ in _inside(value, other))

    def items(self, path: Path) -> Iterator[Json]:
        return (item for _, value in self._values for item, _ in _inside(value, path))

    def _read(self, reader: Reader, item: Json, place: Place, around: Audience) -> list[Item]:
        if len(item) > opening.MAX_RECORD_BYTES:
            raise opening.too_long(located(self.name, place))
        try:
            items = _parsed(reader, item)
        except _UNREADABLE as error:
            return [problems.bad(self.name, place, _explained(error))]
        for found in items:
            if type(found) is Found:
                found.place = place
                if around > found.audience:
                    found.audience = around
        return items

    def _split_document(self, top: bytes, rest: IO[bytes]) -> list[Any]:
        document = _whole(top, rest)
        try:
            return _parsed(_split.decode_lines, document)  # jq writes several in a row.
        except UnicodeDecodeError:
            raise
        except _UNREADABLE as error:
            raise InputError(
                f"{located(self.name, (getattr(error, 'lineno', None), ''))}: {_explained(error)}."
                " Correct it or, if it is cut short, get a new copy."
            ) from error


def _whole(top: bytes, rest: IO[bytes]) -> bytes | mmap.mmap:
    """A large document is mapped from a file, so that it need not fit in memory."""
    data = io.BytesIO()
    data.write(top)
    while data.tell() <= _MAX_BYTES_IN_MEMORY:
        if not data.write(rest.read(opening.MEGABYTE)):
            return data.getvalue()
    with TemporaryFile() as copy:
        copy.write(data.getbuffer())
        shutil.copyfileobj(rest, copy)
        copy.flush()
        return mmap.mmap(copy.fileno(), 0, access=mmap.ACCESS_READ)


def _parsed(parse: Callable[[Any], T], text: Any) -> T:
    """msgspec reads a tweet 8 times as fast as `json`, but refuses what common programs write:
    Python's NaN, and the half of an emoji that JavaScript leaves where it cuts a text. `json`
    reads those, and names the line and column of a real fault."""
    try:
        return parse(text)
    except msgspec.DecodeError:
        if len(text) > _MAX_BYTES_IN_MEMORY:
            raise
    decoded = bytes(text).rstrip(_AFTER_VALUE).decode("utf-8-sig")
    value = json.loads(decoded, strict=False, parse_constant=lambda _: None)
    return parse(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


def _explained(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "nested too deeply"
    if isinstance(error, UnicodeDecodeError):
        return f"not UTF-8 text. {opening.ENCODING_ADVICE}"
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
    return str(error)[:200]


def _parts(value: Any) -> Any:
    """A list or a dict of JSON texts, unless the value is split already or is a scalar."""
    return _split.decode(value) if isinstance(value, bytes | Raw) else value


def _has(value: Any, key: str) -> bool:
    return isinstance(value, dict) and key in value


def _inside(
    value: Any, path: Path, audience: Audience = privacy.PUBLIC, protected: Set[str] = frozenset()
) -> Iterable[tuple[Json, Audience]]:
    """Each item, and who may see it by what the objects around it say."""
    if not path:
        item = value if isinstance(value, bytes | Raw) else msgspec.json.encode(value)
        fields: Any = msgspec.json.decode(item) if protected else None
        is_protected = type(fields) is dict and protected & accounts.names_of_author(fields)
        return [(item, max(audience, privacy.FOLLOWERS) if is_protected else audience)]
    parts, step, rest = _parts(value), path[0], path[1:]
    if step == ITEM and isinstance(parts, list):
        if not (rest or protected):
            return zip(parts, repeat(audience))
        return chain.from_iterable(_inside(part, rest, audience, protected) for part in parts)
    if not _has(parts, step):
        return ()
    envelope = msgspec.json.decode(msgspec.json.encode({**parts, step: None}))
    audience = max(audience, privacy.of_list(step, envelope))
    return _inside(parts[step], rest, audience, protected | accounts.protected_authors(envelope))


def _sample_of_line(line: bytes) -> Any:
    if line[:1] in (b"{", b"[", b'"'):
        with suppress(*_UNREADABLE):
            return _parsed(_sample, line.rstrip(_AFTER_VALUE))
    return None


def _sample(value: Any, depth: int = 0) -> Any:
    if isinstance(value, bytes | Raw) and len(value) < _SMALL_BYTES:
        # A letter in an older encoding is reported when its item is read.
        return msgspec.json.decode(str(value, "utf-8", "replace"))
    parts = _parts(value) if depth < 2 * MAX_PATH else None
    if isinstance(parts, dict):
        return {key: _sample(part, depth + 1) for key, part in parts.items()}
    return [_sample(part, depth + 1) for part in parts[:SAMPLES]] if type(parts) is list else parts
