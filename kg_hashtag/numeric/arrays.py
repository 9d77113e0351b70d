"""Array types, and rows of unequal length."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Records = NDArray[Any]
"""A structured array. Compiled code reads its fields as attributes."""
Record = Any
"""One entry of a structured array."""
Key = int | np.int64


def record_type(fields: Sequence[tuple[Any, ...]], align: bool = False) -> np.dtype[np.void]:
    """A dtype whose entries have their fields as attributes in plain Python too.

    Those of `np.record` do as well, but take ten times as long.
    """
    getters = {name: property(itemgetter(name)) for name, *_ in fields}
    entry = type("Record", (np.void,), getters | {"__setattr__": np.void.__setitem__})
    return np.dtype((entry, np.dtype(list(fields), align)))


class Rows(NamedTuple):
    """Rows of unequal length: row `i` is `values[offsets[i]:offsets[i + 1]]`."""

    offsets: Ints
    values: Ints

    def row(self, number: int) -> Ints:
        return self.values[self.offsets[number] : self.offsets[number + 1]]

    def owners(self) -> Ints:
        """The row of each value."""
        lengths = self.offsets[1:] - self.offsets[:-1]
        return np.arange(len(lengths), dtype=np.int32).repeat(lengths)

    def places(self) -> Ints:
        """The position of each value in its row."""
        return np.arange(len(self.values)) - self.offsets[self.owners()]

    def first(self, most: int) -> "Rows":
        """The same rows, cut after so many values."""
        return self.where(self.places() < most)

    def where(self, keep: Flags) -> "Rows":
        """The same rows, with only the values that `keep` marks."""
        kept = keep.nonzero()[0]
        return Rows(kept.searchsorted(self.offsets), self.values[kept])

    def take(self, numbers: Ints) -> "Rows":
        """The rows with these numbers, in this order."""
        starts = self.offsets[numbers]
        lengths = self.offsets[numbers + 1] - starts
        return Rows(np.concatenate(([0], lengths.cumsum())), self.values[ranges(starts, lengths)])

    def named(self, names: Sequence[str]) -> list[list[str]]:
        """Each row as the names that its values number."""
        flat = [names[value] for value in self.values.tolist()]
        return [flat[start:end] for start, end in pairwise(self.offsets.tolist())]


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The numbers of several ranges, end to end."""
    shifts = (starts + lengths - lengths.cumsum()).repeat(lengths)
    return shifts + np.arange(len(shifts))


def offsets_of(lengths: Iterable[int]) -> Ints:
    return np.fromiter(accumulate(lengths, initial=0), np.int64)


def code_points(texts: Sequence[str]) -> Rows:
    """One row of code points for each text."""
    encoded = "".join(texts).encode("utf-32-le", "surrogatepass")
    return Rows(offsets_of(map(len, texts)), np.frombuffer(encoded, dtype=np.int32))


def grouped(owners: Ints, values: Ints, length: int) -> Rows:
    """Row `i` holds the values whose owner is `i`, in their given order."""
    offsets = np.concatenate(([0], np.bincount(owners, minlength=length).cumsum()))
    return Rows(offsets, values[owners.argsort(kind="stable")].astype(np.int32))
