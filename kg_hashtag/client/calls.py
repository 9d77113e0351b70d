"""What a verb sends and what its answer means, whether or not the caller awaits it."""

import json
import os
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path, PurePath
from tempfile import TemporaryFile
from typing import IO, Any, cast
from zipfile import ZIP_DEFLATED, ZipFile

import httpx
import msgspec

from kg_hashtag import errors
from kg_hashtag.disk.paths import user_path
from kg_hashtag.disk.writing import new_file
from kg_hashtag.errors import InputError, ServiceError
from kg_hashtag.records.arguments import arguments_of, checked, is_listing, plain, values_of
from kg_hashtag.records.limits import MAX_DRAFTS
from kg_hashtag.records.posts import LoadReport
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.records.service import (
    API,
    JSON_LINES,
    MAX_BODY_BYTES,
    RETRY_KEY,
    Failure,
    LoadEvent,
)
from kg_hashtag.verbs.calendar_options import CalendarOptions
from kg_hashtag.verbs.collection_requests import Managing
from kg_hashtag.verbs.request import Change, Request, Result
from kg_hashtag.verbs.requests import Forget, SuggestMany

PIECE_BYTES = 2**20
PASSING_STATUSES = {502, 503, 504}

File = str | os.PathLike[str]
Progress = Callable[[int, int], object]


@dataclass
class Call:
    """One HTTP request. Any may be sent again, since a write's retry key makes it count once."""

    method: str
    path: str
    query: Mapping[str, Any] = field(default_factory=dict)
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes | Callable[[], Iterator[bytes]] = b""
    """A large body is a function, so that a retry can read it again."""
    sink: Callable[[bytes], object] | None = None
    """Takes the answer piece by piece. Without one, it is gathered in `answer`."""
    is_at_root: bool = False
    """Even if the client is of one collection."""
    answer: bytes = b""
    lines: int = 0
    """How many the sink has taken."""
    has_sunk: bool = False

    def receive(self, piece: bytes) -> None:
        assert self.sink
        self.has_sunk, self.lines = True, self.lines + piece.count(b"\n")
        self.sink(piece)

    def may_retry(self, error: BaseException) -> bool:
        if isinstance(error, httpx.HTTPStatusError):
            return error.response.status_code in PASSING_STATUSES
        # What the sink has taken cannot be taken back.
        return isinstance(error, httpx.TransportError) and not self.has_sunk


def calls_for(request: Request[Any]) -> list[Call]:
    values = _given(request)
    if isinstance(request, Forget) and request.source:
        values["source"] = PurePath(request.source).name  # The service knows it by no more.
    parts = [values]
    if isinstance(request, SuggestMany) and (drafts := values["posts"]):
        starts = range(0, len(drafts), MAX_DRAFTS)
        parts = [values | {"posts": drafts[start : start + MAX_DRAFTS]} for start in starts]
    path, is_at_root = f"{API}/{request.verb}", isinstance(request, Managing)
    if request.http_method == "GET":
        return [Call("GET", path, values, is_at_root=is_at_root)]
    headers = {"Content-Type": "application/json"}
    if isinstance(request, Change):
        headers[RETRY_KEY] = uuid.uuid4().hex
    bodies = (json.dumps(part).encode() for part in parts)
    return [Call("POST", path, {}, headers, body, is_at_root=is_at_root) for body in bodies]


def result_of(request: Request[Result], calls: list[Call]) -> Result:
    results = [decoded(call.answer, request.result) for call in calls]
    whole = results[0] if len(results) == 1 else cast(Result, [*chain.from_iterable(results)])
    return request.finished(whole)


@contextmanager
def upload(
    file: File, source: str | None, progress: Progress | None, options: ReadOptions
) -> Iterator[Call]:
    """A call whose `answer` will be the service's last event, for `report_of`."""
    unfinished = b""

    def read_events(piece: bytes) -> None:
        nonlocal unfinished
        *lines, unfinished = (unfinished + piece).split(b"\n")
        for line in lines:
            call.answer = line
            if progress and (event := decoded(line, LoadEvent)).total:
                progress(event.done, event.total)

    def pieces() -> Iterator[bytes]:
        stream.seek(0)
        while piece := stream.read(PIECE_BYTES):
            yield piece

    path = user_path(file)
    with _opened(path) as stream:
        query = _given(options) | {"name": source or path.resolve().name}
        headers = {"Accept": JSON_LINES, "Content-Length": str(stream.seek(0, os.SEEK_END))}
        call = Call("POST", f"{API}/load", query, headers, pieces, read_events)
        yield call


def calendar_call(file: File, options: Mapping[str, Any]) -> Call:
    wanted, reading = CalendarOptions.apart_from_reading(options)
    path = user_path(checked("drafts", file, str))
    query = _given(wanted) | _given(reading) | {"name": path.name}
    with _opened(path) as stream:
        body = stream.read(MAX_BODY_BYTES + 1)  # Enough to be refused as too large.
    return Call("POST", f"{API}/calendar", query, {"Accept": "application/json"}, body)


def report_of(call: Call) -> LoadReport:
    last = decoded(call.answer or b"{}", LoadEvent)
    if last.failure:
        raise _error_of(last.failure)
    if not last.report:
        raise ServiceError("The service stopped before it reported. Load the file again.")
    return last.report


@contextmanager
def download(file: File | IO[bytes], overwrite: bool) -> Iterator[Call]:
    with ExitStack() as cleanup:
        if isinstance(file, str | os.PathLike):
            from xopen import xopen

            path = cleanup.enter_context(new_file(Path(file), overwrite=overwrite))
            file = cleanup.enter_context(xopen(path, "wb", threads=0))
        yield Call("GET", f"{API}/export", headers={"Accept-Encoding": "gzip"}, sink=file.write)


def decoded(body: bytes, kind: type[Result]) -> Result:
    try:
        return msgspec.json.decode(body, type=kind)
    except msgspec.DecodeError as error:
        raise ServiceError(
            f"The answer is not kg-hashtag's: {error}. Check the address and the release."
        ) from error


@contextmanager
def translated(address: httpx.URL) -> Iterator[None]:
    """A refusal becomes the error that the service's own `Recommender` raised."""
    place = f"{address.scheme}://{address.netloc.decode()}"
    try:
        yield
    except httpx.HTTPStatusError as error:
        try:
            raise _error_of(msgspec.json.decode(error.response.content, type=Failure)) from None
        except msgspec.DecodeError:
            status = f"{error.response.status_code} {error.response.reason_phrase}"
            raise ServiceError(
                f"{place} answered {status}. Check the address and any proxy."
            ) from None
    except httpx.TimeoutException as error:
        raise ServiceError(
            f"The service at {place} did not answer in time. Try a longer `timeout`."
        ) from error
    except httpx.HTTPError as error:
        raise ServiceError(
            f"No answer from {place} ({type(error).__name__})."
            " Check that `kg-hashtag serve` is running there."
        ) from error


def _error_of(failure: Failure) -> errors.KgHashtagError:
    if failure.columns:
        return errors.InputError(failure.message, failure.columns)
    kinds = {kind.__name__: kind for kind in vars(errors).values() if isinstance(kind, type)}
    return kinds.get(failure.error, ServiceError)(failure.message)


def _given(record: Any) -> dict[str, Any]:
    """In JSON's types, and without the defaults, which the service knows."""
    arguments = arguments_of(record.__class__)
    given = {name: one for name, one in values_of(record).items() if one != arguments[name].default}
    return msgspec.to_builtins(given, enc_hook=_sendable)


def _sendable(value: object) -> object:
    if (simpler := list(value) if is_listing(value) else plain(value)) is value:
        raise InputError(f"A {type(value).__name__} cannot be sent. Give text or a number.")
    return simpler


def _opened(path: Path) -> IO[bytes]:
    """A folder travels as a zip, in a file with no name, of which a kill leaves nothing."""
    try:
        if not path.is_dir():
            return path.open("rb")
        with ExitStack() as unless_zipped:
            stream = unless_zipped.enter_context(TemporaryFile())
            with ZipFile(stream, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
                for member in filter(Path.is_file, sorted(path.rglob("*"))):
                    archive.write(member, member.relative_to(path))
            unless_zipped.pop_all()
        return stream
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
