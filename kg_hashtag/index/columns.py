"""Containers that grow at the end, and are saved as plain arrays."""

from collections.abc import Sequence
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from kg_hashtag.numeric.arrays import Ints, Rows

GROWTH = 3
"""Generous, because room that is never touched takes no memory."""


class Column:
    """An array with spare room, so that appending takes constant time on average."""

    def __init__(self, dtype: DTypeLike, start: ArrayLike = ()) -> None:
        self.adopt(np.array(start, dtype=dtype))

    def __len__(self) -> int:
        return len(self.values)

    def adopt(self, values: NDArray[Any]) -> None:
        self._room = self.values = values

    def resize(self, length: int) -> None:
        """Shorten, or lengthen with values that the caller must fill."""
        if length > len(self._room):
            self._room = np.zeros((GROWTH * length, *self._room.shape[1:]), self._room.dtype)
            self._room[: len(self)] = self.values
        self.values = self._room[:length]

    def extend(self, values: NDArray[Any] | Sequence[float]) -> None:
        start = len(self)
        self.resize(start + len(values))
        self.values[start:] = values


class RowsColumn:
    """A column whose entries are lists of numbers."""

    def __init__(self, dtype: DTypeLike = np.int32) -> None:
        self.offsets = Column(np.int64, [0])
        self.items = Column(dtype)

    @property
    def rows(self) -> Rows:
        return Rows(self.offsets.values, self.items.values)

    def extend(self, rows: Rows) -> None:
        self.offsets.extend(rows.offsets[1:] + len(self.items))
        self.items.extend(rows.values)

    def truncate(self, length: int) -> None:
        self.offsets.resize(length + 1)
        self.items.resize(int(self.offsets.values[-1]))


class Vocabulary:
    """Names and their numbers, in order of first sight. Decoded only when first asked for."""

    _END = "\0"

    def __init__(self) -> None:
        self.encoded = Column(np.uint8)

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def names(self) -> list[str]:
        return self.encoded.values.tobytes().decode().split(self._END)[:-1]

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    def find(self, names: Sequence[str]) -> Ints:
        """Each name's number, or -1."""
        return np.fromiter(map(self.numbers.get, names, repeat(-1)), np.int32, len(names))

    def add(self, names: Sequence[str]) -> Ints:
        """Each name's number, given afresh to those not seen before."""
        found = self.find(names)
        if unknown := (found < 0).nonzero()[0].tolist():
            new = list(dict.fromkeys(names[at] for at in unknown))
            self.numbers.update(zip(new, range(len(self), len(self) + len(new)), strict=True))
            self.names.extend(new)
            self.encoded.extend(np.frombuffer(self._END.join([*new, ""]).encode(), np.uint8))
            found[unknown] = [self.numbers[names[at]] for at in unknown]
        return found
