"""Whole files to and from the service, a piece at a time."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from xopen import xopen

from kg_hashtag.client.exchange import Exchange, Named, Request, decoded, error_of, plain
from kg_hashtag.disk.writing import new_file
from kg_hashtag.errors import InputError, ServiceError
from kg_hashtag.records.posts import LoadReport
from kg_hashtag.records.service import API, JSON_LINES, LoadEvent

PIECE_BYTES = 2**20


def upload(
    file: str | os.PathLike[str],
    source: str | None,
    progress: Callable[[int, int], object] | None,
    options: Named,
) -> Exchange[LoadReport]:
    last, unfinished = LoadEvent(), b""

    def read_events(piece: bytes) -> None:
        nonlocal last, unfinished
        *lines, unfinished = (unfinished + piece).split(b"\n")
        for line in lines:
            last = decoded(line, LoadEvent)
            if progress and last.total:
                progress(last.done, last.total)

    with ExitStack() as cleanup:
        path = Path(file).expanduser()
        query = plain({**options, "name": source or path.resolve().name})
        stream = _opened(path, cleanup)
        headers = {"Accept": JSON_LINES, "Content-Length": str(stream.seek(0, os.SEEK_END))}
        yield Request("POST", f"{API}/load", query, headers, lambda: _pieces(stream), read_events)
    if last.failure:
        raise error_of(last.failure)
    if not last.report:
        raise ServiceError("The service stopped before it reported. Load the file again.")
    return last.report


def download(file: str | os.PathLike[str] | IO[bytes], overwrite: bool) -> Exchange[int]:
    if isinstance(file, str | os.PathLike):
        with new_file(Path(file), overwrite=overwrite) as path, xopen(path, "wb", threads=0) as to:
            return (yield from download(to, overwrite))
    posts = 0

    def write(piece: bytes) -> None:
        nonlocal posts
        posts += piece.count(b"\n")
        file.write(piece)

    yield Request("GET", f"{API}/export", sink=write)
    return posts


def _opened(path: Path, cleanup: ExitStack) -> IO[bytes]:
    """A folder travels as a zip."""
    try:
        if path.is_dir():
            folder = cleanup.enter_context(TemporaryDirectory(prefix="kg-hashtag-"))
            path = Path(shutil.make_archive(f"{folder}/upload", "zip", path))
        return cleanup.enter_context(path.open("rb"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def _pieces(stream: IO[bytes]) -> Iterator[bytes]:
    stream.seek(0)
    while piece := stream.read(PIECE_BYTES):
        yield piece
