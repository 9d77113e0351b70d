"""Cutting JSON into the items that hold posts, whether it is one to a line or one document.

A file is only split, never decoded whole. Each item is decoded by its reader, which passes over
the fields that it has no use for.
"""

import codecs
import io
import json
import mmap
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, repeat
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple, TypeVar

import msgspec
from msgspec import Raw

from kg_hashtag.disk import opening
from kg_hashtag.errors import InputError
from kg_hashtag.readers import accounts, privacy, problems
from kg_hashtag.readers.paths import ANY
from kg_hashtag.readers.problems import Audience, Found, Item, NoPostsError, Place, located, shown
from kg_hashtag.records.posts import Skipped

ITEM = "[]"
Path = tuple[str, ...]
"""The way from a value to its items: keys, `ANY` key, and `ITEM` for each element of a list."""
Json = bytes | Raw
Reader = Callable[[Json], list[Item]]
T = TypeVar("T")

SAMPLES = 100
MAX_PATH = 8
_SMALL_BYTES = 2**16
_MAX_BYTES_IN_MEMORY = 128 * opening.MEGABYTE
_AFTER_VALUE = b",; \t\r\n"
_UNREADABLE = (ValueError, OverflowError, RecursionError)

# Two levels at a time, so that the usual {"posts": [...]} is scanned once.
_Scalar = str | int | float | bool | None
_split = msgspec.json.Decoder(list[Raw] | dict[str, list[Raw] | dict[str, Raw] | _Scalar] | _Scalar)


class _Around(NamedTuple):
    """What the objects on the way to an item say of it."""

    audience: Audience = privacy.PUBLIC
    judge: privacy.ListJudge = privacy.of_list
    author: str | None = None
    protected: frozenset[str] = frozenset()

    def into(self, key: str, envelope: dict[str, Any]) -> "_Around":
        return _Around(
            max(self.audience, self.judge(key, envelope)),
            self.judge,
            accounts.author_around(envelope) or self.author,
            self.protected | accounts.protected_authors(envelope),
        )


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

    def read(
        self,
        paths: Sequence[Path],
        reader: Reader,
        others: Sequence[Path] = (),
        audience: Audience = privacy.PUBLIC,
        judge: privacy.ListJudge = privacy.of_list,
    ) -> Iterator[Item]:
        """What `reader` makes of each item at `paths`. Those at `others` are only counted.

        `audience` is that of the whole file, and `judge` adds that of each step on a path.
        """
        top = _Around(audience, judge)
        are_lines_items = list(paths) == [()] and not audience
        for line, value in self._values:
            if value == b"":
                continue
            if are_lines_items and line:
                try:  # Nearly every line reads at once, so the calls that mend or report one wait.
                    items = reader(value)
                except _UNREADABLE:
                    items = self._read(reader, value, (line, ""), top)
                for found in items:
                    if type(found) is Found:
                        found.place = line, ""
                    yield found
                continue
            with suppress(*_UNREADABLE):  # Then its reader will say what is wrong with it.
                value = _parsed(_parts, value)
            present = [path for path in paths if path and _has(value, path[0])] or [()]
            inside = chain.from_iterable([_inside(value, path, top) for path in present])
            for number, (item, around) in enumerate(inside, 1):
                yield from self._read(reader, item, (line, f"record {number}"), around)
            for other in others:
                yield from (Skipped("in another list") for _ in _inside(value, other, top))

    def items(self, path: Path) -> Iterator[Json]:
        return (item for _, value in self._values for item, _ in _inside(value, path, _Around()))

    def _read(self, reader: Reader, item: Json, place: Place, around: _Around) -> list[Item]:
        if len(item) > opening.MAX_RECORD_BYTES:
            raise opening.too_long(located(self.name, place))
        try:
            items = _parsed(reader, item)
        except _UNREADABLE as error:
            return [problems.bad(self.name, place, _explained(error))]
        for found in items:
            if type(found) is Found:
                found.place = place
                if around.audience > found.audience:
                    found.audience = around.audience
                if around.author and not found.post.author:
                    found.post.author = around.author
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


def _has(value: Any, step: str) -> bool:
    if step == ITEM:
        return isinstance(value, list)
    return isinstance(value, dict) and (step == ANY or step in value)


def _inside(value: Any, path: Path, around: _Around) -> Iterable[tuple[Json, _Around]]:
    """Each item, and what the objects around it say of it."""
    if not path:
        item = value if isinstance(value, bytes | Raw) else msgspec.json.encode(value)
        fields: Any = msgspec.json.decode(item) if around.protected else None
        if type(fields) is dict and around.protected & accounts.names_of_author(fields):
            around = around._replace(audience=max(around.audience, privacy.FOLLOWERS))
        return [(item, around)]
    parts, step, rest = _parts(value), path[0], path[1:]
    if not _has(parts, step):
        return ()
    if step == ITEM:
        if not (rest or around.protected):
            return zip(parts, repeat(around))
        return chain.from_iterable(_inside(part, rest, around) for part in parts)
    kind = list if rest[:1] == (ITEM,) else dict
    keys = [key for key in parts if type(_parts(parts[key])) is kind] if step == ANY else [step]
    envelope = _whole_value(parts | dict.fromkeys(keys))
    if step == ANY:  # One of the lists may be that of the accounts.
        envelope = {key: one for key, one in envelope.items() if one is not None}
        envelope |= {key: _whole_value(parts[key]) for key in keys if accounts.is_list_of(key)}
        keys = [key for key in keys if key not in envelope]
    return chain.from_iterable(
        _inside(parts[key], rest, around.into(key, envelope)) for key in keys
    )


def _whole_value(parts: Any) -> Any:
    return msgspec.json.decode(msgspec.json.encode(parts))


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
