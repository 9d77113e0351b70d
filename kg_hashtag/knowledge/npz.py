"""Knowledge as it is stored and shipped: a compressed npz file, unpacked one array at a time.

This is part of the store's format. What can be rebuilt is kept by `disk/arrays.py` instead.
"""

import io
import threading
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kg_hashtag.numeric.arrays import Ints, Rows

Arrays = Mapping[str, NDArray[Any]]


def pack(arrays: Arrays) -> bytes:
    """Takes flat arrays of bytes or of 32-bit integers. Equal arrays give equal bytes."""
    # With all first bytes before all second bytes, integers compress to about two thirds.
    planes: dict[str, Any] = {
        name: values
        if values.dtype == np.uint8
        else np.ascontiguousarray(values.astype("<i4").view(np.uint8).reshape(-1, 4).T)
        for name, values in arrays.items()
    }
    file = io.BytesIO()
    np.savez_compressed(file, **planes)
    return file.getvalue()


class Npz:
    def __init__(self, content: bytes) -> None:
        self._file = np.load(io.BytesIO(content))
        self._lock = threading.Lock()

    def __contains__(self, name: str) -> bool:
        return name in self._file

    def numbers(self, name: str) -> Ints:
        with self._lock:
            planes = self._file[name]
        return planes if planes.ndim == 1 else np.stack(planes, axis=1).view("<i4").ravel()

    def lines(self, name: str) -> list[str]:
        return self.numbers(name).tobytes().decode().split("\n")[:-1]

    def rows(self, name: str) -> Rows:
        lengths = self.numbers(f"{name}_lengths")
        return Rows(np.concatenate(([0], lengths.cumsum(dtype=np.int64))), self.numbers(name))


def from_lines(lines: Sequence[str]) -> Ints:
    return np.frombuffer("\n".join([*lines, ""]).encode(errors="replace"), np.uint8)


def from_rows(name: str, rows: Rows) -> Arrays:
    return {name: rows.values, f"{name}_lengths": np.diff(rows.offsets)}
