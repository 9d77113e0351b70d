"""The one format of derived files: named arrays, checksummed, and mapped rather than read.

    line 1   the checksum of all that follows
    line 2   JSON: the type, shape and place of each array, and the values that are no arrays
    then     each array's bytes

Compiled code trusts these arrays without checking bounds, so a file is checked whole each time
it is opened. XXH3 does that at the speed of memory, three times that of `zlib.crc32`.
"""

import io
import json
import math
import mmap
import os
import shutil
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from importlib import resources
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from numpy.lib.format import descr_to_dtype, dtype_to_descr

from kg_hashtag.errors import KgHashtagError

Contents = Mapping[str, Any]
"""Arrays, and any values that JSON can hold."""

CHECKSUM_LINE_BYTES = 17
CHUNK_BYTES = 2**18
ALIGNMENT = 64
OPEN_FILES_ARE_PINNED = os.name == "nt"
"""Windows neither deletes nor replaces a file that any process has open or mapped. There a file
is read into memory and closed, so that `forget` need only wait for those who are reading it."""
PATIENCE_SECONDS = 10


def checksum(file: io.BufferedIOBase, size: int = sys.maxsize) -> str:
    """Of an open file, from its position to its end or for `size` bytes."""
    state = xxhash.xxh3_64()
    while chunk := file.read(min(size, CHUNK_BYTES)):
        state.update(chunk)
        size -= len(chunk)
    return state.hexdigest()


def write_arrays(path: Path, contents: Contents, spare: float = 0) -> None:
    """Publish by rename, so that a reader finds the old file or the new one. Writers take turns.

    With `spare`, each array comes back longer by that share, as zeros that take no disk space.
    """
    arrays = {name: value for name, value in contents.items() if isinstance(value, np.ndarray)}
    places, size = {}, 0
    for name, array in arrays.items():
        shape = (len(array) + int(spare * len(array)), *array.shape[1:])
        places[name] = dtype_to_descr(array.dtype), shape, size
        size = _aligned(size + math.prod(shape) * array.itemsize)
    values = {name: value for name, value in contents.items() if name not in arrays}
    unfinished = path.with_suffix(".unfinished")
    try:
        unfinished.touch(mode=0o600)
        # No fsync: what a power cut spoils fails its checksum.
        with unfinished.open("w+b") as file:
            file.seek(CHECKSUM_LINE_BYTES)
            file.write(json.dumps([places, values]).encode() + b"\n")
            start = _aligned(file.tell())
            for name, (_, _, offset) in places.items():
                file.seek(start + offset)
                file.write(np.ascontiguousarray(arrays[name]).data)
            file.truncate(start + size)
            line = _checksum_line(file)
            file.seek(0)
            file.write(line)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def read_arrays(path: Path) -> Contents | None:
    """None if the file is missing or damaged. Changing an array never changes the file."""
    with suppress(OSError), path.open("rb") as file:
        if file.read(CHECKSUM_LINE_BYTES) == _checksum_line(file):
            file.seek(CHECKSUM_LINE_BYTES)
            places, contents = json.loads(file.readline())
            start, whole = _aligned(file.tell()), _in_memory(file)
            for name, (dtype, shape, offset) in places.items():
                contents[name] = np.ndarray(shape, descr_to_dtype(dtype), whole, start + offset)
            return contents
    return None


def shipped_arrays(file: str) -> Contents:
    """One of the files that come with the package."""
    path = Path(str(resources.files("kg_hashtag.ontologies") / file))
    if (contents := read_arrays(path)) is None:
        raise KgHashtagError(f"{path} is missing or damaged. Install kg-hashtag again.")
    return contents


def remove(path: Path) -> None:
    """Delete a derived file or a folder of them, if it is there."""
    deadline = time.monotonic() + PATIENCE_SECONDS * OPEN_FILES_ARE_PINNED
    while True:
        try:
            return shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(0.05)


def _checksum_line(file: io.BufferedIOBase) -> bytes:
    file.seek(CHECKSUM_LINE_BYTES)
    return f"{checksum(file)}\n".encode()


def _in_memory(file: io.BufferedReader) -> Any:
    if OPEN_FILES_ARE_PINNED:
        file.seek(0)
        return np.fromfile(file, np.uint8)
    return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)


def _aligned(offset: int) -> int:
    return offset + -offset % ALIGNMENT
