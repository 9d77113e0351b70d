"""Containers that grow at the end, can be changed in the middle, and are saved as plain arrays.

Wherever positions are given, they rise. Those of an insertion are where the new entries end up.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from kg_hashtag.numeric.arrays import Ints, Rows, ranges

GROWTH = 2
"""Room that is never touched takes no memory."""


class Column:
    """An array with spare room, so that appending takes constant time on average."""

    def __init__(self, dtype: DTypeLike, start: ArrayLike = ()) -> None:
        self.adopt(np.array(start, dtype=dtype))

    def __len__(self) -> int:
        return len(self.values)

    def adopt(self, values: NDArray[Any]) -> None:
        self.room = self.values = values

    def reserve(self, length: int) -> None:
        if length > len(self.room):
            self.room = np.zeros((GROWTH * length, *self.room.shape[1:]), self.room.dtype)
            self.room[: len(self)] = self.values
            self.values = self.room[: len(self)]

    def resize(self, length: int) -> None:
        """Shorten, or lengthen with values that the caller must fill."""
        self.reserve(length)
        self.values = self.room[:length]

    def extend(self, values: NDArray[Any] | Sequence[float]) -> None:
        start = len(self)
        self.resize(start + len(values))
        self.values[start:] = values

    def insert(self, positions: Ints, values: ArrayLike) -> None:
        length = len(self)
        self.resize(length + len(positions))
        if len(positions) and positions[0] < length:
            shifts = np.arange(1, len(positions) + 1)
            starts = positions + 1 - shifts
            self._shift(starts[::-1], np.append(starts[1:], length)[::-1], shifts[::-1])
            self.values[positions] = values
        else:
            self.values[length:] = values

    def delete(self, positions: Ints) -> None:
        if len(positions):
            ends = np.append(positions[1:], len(self))
            self._shift(positions + 1, ends, -np.arange(1, len(positions) + 1))
            self.resize(len(self) - len(positions))

    def _shift(self, starts: Ints, ends: Ints, shifts: Ints) -> None:
        """Move stretches in turn. As bytes, since NumPy would copy one that overlaps itself."""
        memory, width = self.room.view(np.uint8).reshape(-1).data, self.room.strides[0]
        stretches = np.stack((starts, ends, shifts), axis=1)[starts < ends] * width
        for start, end, shift in stretches.tolist():
            memory[start + shift : end + shift] = memory[start:end]


class Columns:
    """A container whose whole state is in its columns, and in those of its members."""

    def columns(self, prefix: str = "") -> Iterator[tuple[str, Column]]:
        for name, member in vars(self).items():
            if isinstance(member, Column):
                yield prefix + name, member
            elif isinstance(member, Columns):
                yield from member.columns(f"{prefix}{name}.")


class RowsColumn(Columns):
    """A column whose entries are lists of numbers."""

    def __init__(self, dtype: DTypeLike = np.int32, offset_type: DTypeLike = np.int64) -> None:
        self.offsets = Column(offset_type, [0])
        self.items = Column(dtype)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def rows(self) -> Rows:
        return Rows(self.offsets.values, self.items.values)

    def places(self, positions: Ints) -> Ints:
        """Where these rows' items are."""
        starts = self.offsets.values[positions]
        return ranges(starts, self.offsets.values[positions + 1] - starts)

    def extend(self, rows: Rows) -> None:
        self.offsets.extend(rows.offsets[1:] + len(self.items))
        self.items.extend(rows.values)

    def insert(self, positions: Ints, rows: Rows) -> None:
        first = int(positions[0])
        if first == len(self):
            return self.extend(rows)
        before = positions - first - np.arange(len(positions))
        self._set_lengths(first, np.insert(self._lengths(first), before, np.diff(rows.offsets)))
        return self.items.insert(self.places(positions), rows.values)

    def delete(self, positions: Ints) -> None:
        if len(positions):
            first = int(positions[0])
            self.items.delete(self.places(positions))
            self._set_lengths(first, np.delete(self._lengths(first), positions - first))

    def clear(self, positions: Ints) -> None:
        """Empty these rows, and leave the others their numbers."""
        if len(positions):
            self.delete(positions)
            self.insert(positions, Rows(np.zeros(len(positions) + 1, int), self.items.values[:0]))

    def _lengths(self, first: int) -> Ints:
        return np.diff(self.offsets.values[first:])

    def _set_lengths(self, first: int, lengths: Ints) -> None:
        self.offsets.resize(first + 1)
        self.offsets.extend(lengths.cumsum() + self.offsets.values[first])


class Vocabulary(Columns):
    """Names and their numbers, in order of first sight. Decoded only when first asked for."""

    _END = "\0"

    def __init__(self) -> None:
        self.encoded = Column(np.uint8)

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def names(self) -> list[str]:
        """One that was erased is empty."""
        return self.encoded.values.tobytes().decode().split(self._END)[:-1]

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names) if name}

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

    def erase(self, numbers: Ints) -> None:
        """These rising numbers are never given again."""
        if len(numbers):
            for number in numbers.tolist():
                self.numbers.pop(self.names[number], None)
                self.names[number] = ""
            ends = (self.encoded.values == ord(self._END)).nonzero()[0]
            starts = np.where(numbers > 0, ends[numbers - 1] + 1, 0)
            self.encoded.delete(ranges(starts, ends[numbers] - starts))
