"""Word vectors: the words that occur beside each word, and the words that are used like it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kg_hashtag.disk.arrays import Contents
from kg_hashtag.knowledge.npz import Npz, from_lines, from_rows, pack
from kg_hashtag.knowledge.words import keys_of
from kg_hashtag.numeric.arrays import Floats, Ints, Rows
from kg_hashtag.numeric.hashing import numbering, positions

FIRST, SECOND = 0, 1
"""The two orders of vector."""


class Vectors(NamedTuple):
    """One order of vector for each word: its neighbours, the most telling first."""

    offsets: Ints
    neighbours: Ints
    counts: Ints
    information: Floats
    """Positive pointwise mutual information."""

    @classmethod
    def of(cls, rows: Rows, counts: Ints) -> "Vectors":
        owners, neighbours = rows.owners(), rows.values.astype(np.int32)
        expected = np.bincount(owners, counts)[owners] * np.bincount(neighbours, counts)[neighbours]
        information = np.log(counts * float(counts.sum()) / expected).clip(0)
        return cls(
            rows.offsets, neighbours, counts.astype(np.int32), information.astype(np.float32)
        )

    @property
    def rows(self) -> Rows:
        return Rows(self.offsets, self.neighbours)


@dataclass(frozen=True, eq=False)
class WordVectors:
    words: list[str]
    orders: tuple[Vectors, Vectors]

    @classmethod
    def unpacked(cls, content: bytes) -> "WordVectors":
        file = Npz(content)
        first, second = (
            Vectors.of(file.rows(name), file.numbers(f"{name}_counts"))
            for name in ("first", "second")
        )
        return cls(file.lines("words"), (first, second))

    def packed(self) -> bytes:
        arrays = {"words": from_lines(self.words)}
        for name, order in zip(("first", "second"), self.orders, strict=True):
            arrays |= {**from_rows(name, order.rows), f"{name}_counts": order.counts}
        return pack(arrays)

    @classmethod
    def of(cls, contents: Contents) -> "WordVectors":
        first, second = (
            Vectors(*(contents[f"{order}.{field}"] for field in Vectors._fields))
            for order in (FIRST, SECOND)
        )
        return cls(contents["words"], (first, second))

    def contents(self) -> Contents:
        """For the cache, where `packed` is for the store."""
        return {"words": self.words} | {
            f"{order}.{field}": values
            for order, vectors in enumerate(self.orders)
            for field, values in vectors._asdict().items()
        }

    def rows_of(self, keys: Ints) -> Ints:
        """The row of the word with each key, or -1."""
        return positions(*self._lookup, keys)

    def neighbours(self, word: str, order: int, most: int) -> list[str]:
        if (row := self._numbers.get(word)) is None:
            return []
        return [self.words[at] for at in self.orders[order].rows.row(row)[:most].tolist()]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def _lookup(self) -> tuple[Ints, Ints]:
        return numbering(keys_of(self.words))[:2]


def joined(sources: Sequence[WordVectors]) -> WordVectors:
    """Each word takes its vectors from the first source that knows it."""
    if len(sources) == 1:
        return sources[0]
    numbers: dict[str, int] = {}
    pieces: tuple[list[Vectors], list[Vectors]] = ([], [])
    for source in sources:
        known = len(numbers)
        renumbered = np.array([numbers.setdefault(w, len(numbers)) for w in source.words], np.int32)
        for order, found in zip(source.orders, pieces, strict=True):
            entries = Rows(order.offsets, np.arange(len(order.counts)))
            offsets, kept = entries.take((renumbered >= known).nonzero()[0])
            neighbours = renumbered[order.neighbours[kept]]
            found.append(
                Vectors(np.diff(offsets), neighbours, order.counts[kept], order.information[kept])
            )
    return WordVectors(list(numbers), (_end_to_end(pieces[FIRST]), _end_to_end(pieces[SECOND])))


def _end_to_end(pieces: list[Vectors]) -> Vectors:
    """Takes pieces that hold their rows' lengths in place of offsets."""
    lengths, *columns = (np.concatenate(column) for column in zip(*pieces, strict=True))
    return Vectors(np.concatenate(([0], lengths.cumsum())), *columns)
