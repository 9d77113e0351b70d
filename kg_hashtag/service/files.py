"""Whole files, in and out. Neither is ever held in memory."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from functools import partial
from tempfile import TemporaryFile
from typing import IO, Annotated

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request as Http
from starlette.responses import Response, StreamingResponse

from kg_hashtag.errors import InputError, KgHashtagError, ServiceError, StoreError
from kg_hashtag.records.arguments import Option, values_of
from kg_hashtag.records.posts import LoadReport
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.records.service import JSON_LINES, Failure, LoadEvent
from kg_hashtag.service.failures import UNEXPECTED, Json, failure_of
from kg_hashtag.service.service import Service
from kg_hashtag.verbs.request import Arguments

PIECE_BYTES = 2**20
PROGRESS_SECONDS = 0.2
REMEMBERED_UPLOADS = 100


@dataclass(frozen=True, kw_only=True)
class Upload(ReadOptions):
    name: Annotated[str, Option("The file's name, without a folder.", most=255)]
    ticket: Annotated[
        str | None, Option("Any name for this upload, by which `loading` tells of it.", most=100)
    ] = None


class Ticket(Arguments):
    ticket: Annotated[str, Option("As given to `load`.", most=100)]


@asynccontextmanager
async def received(http: Http, upload: Upload) -> AsyncIterator[None]:
    """Put the body in a file, for `load` to take from the scope and to close."""
    check_name(upload.name)
    with _temporary_file() as file:
        async for piece in http.stream():
            await asyncio.to_thread(file.write, piece)
    http.scope["file"] = file
    try:
        yield
    finally:
        if "file" in http.scope:
            file.close()


async def load(service: Service, http: Http, upload: Upload) -> Response:
    """Load the body as a file called `name`, all or nothing.

    With `Accept: application/x-ndjson` the answer is lines of `{done, total}`, of which the last
    also has a `report` or a `failure`.
    """
    name, options, progress = upload.name, values_of(upload, ReadOptions), LoadEvent()
    file: IO[bytes] = http.scope.pop("file")

    def note(done: int, total: int) -> None:
        progress.done, progress.total = done, total

    def write() -> LoadReport:
        with file:
            report = service.recommender.load(file, source=name, progress=note, **options)
        service.metrics.posts_added.inc(report.added)
        service.graph.hurry()
        return report

    def note_outcome(ended: asyncio.Future[LoadReport]) -> None:
        try:
            progress.report = ended.result()
        except KgHashtagError as error:
            progress.failure = failure_of(error, service.recommender.home)
        finally:
            if not (progress.report or progress.failure):
                progress.failure = Failure(ServiceError.__name__, UNEXPECTED)

    outcome = service.writer.start(partial(service.readers.give_way, write))
    outcome.add_done_callback(note_outcome)
    if upload.ticket:
        service.uploads[upload.ticket] = progress
        if len(service.uploads) > REMEMBERED_UPLOADS:
            del service.uploads[next(iter(service.uploads))]
    if JSON_LINES not in http.headers.get("accept", ""):
        return Json(await asyncio.shield(outcome))
    return StreamingResponse(_events(outcome, progress), media_type=JSON_LINES)


async def loading(service: Service, _: Http, asked: Ticket) -> Response:
    """How far the upload with this ticket is, or how it ended. It goes on if its caller left."""
    if asked.ticket not in service.uploads:
        raise InputError("No whole upload with that ticket has reached the service of late.")
    return Json(service.uploads[asked.ticket])


def check_name(name: str) -> None:
    if not name or not name.isprintable() or "/" in name or "\\" in name:
        raise InputError("`name` is the file's name alone, without a folder.")


async def export(service: Service, *_: object) -> Response:
    """Every post, as JSON Lines that `load` reads back."""
    # By way of a file, so that a slow reader cannot hold the store open.
    with _temporary_file() as file:
        await run_in_threadpool(service.readers.give_way, partial(service.recommender.export, file))
        headers = {
            "Content-Length": str(file.tell()),
            "Content-Disposition": 'attachment; filename="posts.jsonl"',
        }
    return StreamingResponse(_pieces(file), headers=headers, media_type=JSON_LINES)


async def _events(outcome: asyncio.Future[LoadReport], progress: LoadEvent) -> AsyncIterator[bytes]:
    while not (progress.report or progress.failure):
        yield msgspec.json.encode(progress) + b"\n"
        await asyncio.wait([outcome], timeout=PROGRESS_SECONDS)
    yield msgspec.json.encode(progress) + b"\n"


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        while piece := file.read(PIECE_BYTES):
            yield piece


@contextmanager
def _temporary_file() -> Iterator[IO[bytes]]:
    """To fill, and then to read and close. It has no name, so even a kill leaves nothing."""
    try:
        with ExitStack() as unless_filled:
            yield (file := unless_filled.enter_context(TemporaryFile()))
            file.seek(0)
            unless_filled.pop_all()
    except OSError as error:
        raise StoreError(
            f"The server cannot write a temporary file: {error.strerror}. Free or set TMPDIR."
        ) from error
