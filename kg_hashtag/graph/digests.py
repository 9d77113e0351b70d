"""How a sync knows which nodes differ, and in what.

Each node carries a digest, written in the same transaction as its edges, so the graph itself says
what is left to do after an interruption. A digest has three *parts*, each for some of the node's
properties and edges, so that a change to one part does not rewrite the others.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from kg_hashtag.disk.arrays import read_arrays, write_arrays
from kg_hashtag.graph.delta import KEY_OF, Column, Edges, Nodes, column
from kg_hashtag.graph.engine import Engine
from kg_hashtag.numeric.arrays import Flags, Ints

Hashes = NDArray[np.uint64]

PARTS = 3
LETTERS = 16 * PARTS
UNKNOWN = 0
"""A part of a node that is missing, unfinished or from another release."""
LEDGER_LABELS = ("Author", "Concept", "Hashtag", "Term")


class Part(NamedTuple):
    """Of every node in a table."""

    hashes: Hashes
    edges: Sequence[Edges] = ()


class Digests(NamedTuple):
    """Of the nodes with one label."""

    names: list[Any]
    parts: Hashes
    """A row for each node."""

    @classmethod
    def none(cls) -> "Digests":
        return cls([], np.empty((0, PARTS), np.uint64))

    @classmethod
    def read(cls, engine: Engine, label: str, names: list[Any] | None = None) -> "Digests":
        """From the graph: of all its nodes with the label, or of those among the names."""
        query, blanks = "digests" if names is None else "digests_of", {"key": KEY_OF[label]}
        [row] = engine.ask(query, {"label": label, **blanks}, names=names)
        texts = [text if len(text) == LETTERS else "0" * LETTERS for text in row["digests"] or []]
        parts = np.frombuffer(bytes.fromhex("".join(texts)), "<u8")
        return cls(row["names"] or [], parts.reshape(-1, PARTS))

    def compared_with(self, names: list[Any]) -> "Comparison":
        number_of = dict(zip(self.names, range(len(self.names)), strict=True))
        numbers = np.fromiter(map(number_of.pop, names, repeat(-1)), np.int64, len(names))
        parts = np.vstack([self.parts, np.full((1, PARTS), UNKNOWN, np.uint64)])[numbers]
        return Comparison(names, parts, numbers < 0, list(number_of))


class Comparison(NamedTuple):
    """The nodes that the graph should have, beside what it holds of them."""

    names: list[Any]
    held: Hashes
    is_new: Flags
    others: list[Any]
    """Which it holds besides."""

    def differing(
        self, label: str, columns: Mapping[str, Column], parts: Sequence[Part]
    ) -> tuple[Nodes, Digests]:
        """The nodes to write, and the digests of all once that is done."""
        wanted = np.full_like(self.held, UNKNOWN)
        for number, part in enumerate(parts):
            wanted[:, number] = part.hashes
        differs = wanted != self.held
        edges = [(edges, differs[:, at]) for at, part in enumerate(parts) for edges in part.edges]
        changed = differs.any(axis=1).nonzero()[0]
        named = {KEY_OF[label]: column(self.names), **columns}
        nodes = Nodes(label, named, self.is_new, edges).take(changed)
        text = wanted[changed].astype("<u8").tobytes().hex()
        digests = column([text[at : at + LETTERS] for at in range(0, len(text), LETTERS)])
        nodes = nodes._replace(columns={**nodes.columns, "digest": digests})
        return nodes, Digests(self.names, wanted)


class Ledger(NamedTuple):
    """The data folder's copy of the digests, which would take longer to fetch than a small sync.

    Posts are not in it, since the store tells which of them have changed.
    """

    digests: dict[str, Digests]
    linked: Ints
    """The concepts that a term, a hashtag or a post leads to."""

    @classmethod
    def read(cls, path: Path, token: str) -> "Ledger | None":
        """None unless it was written with the sync that has this token."""
        saved = read_arrays(path)
        if not saved or saved["token"] != token:
            return None
        digests = {label: Digests(saved[f"{label}.names"], saved[label]) for label in LEDGER_LABELS}
        return cls(digests, saved["linked"])

    def write(self, path: Path, token: str) -> None:
        contents: dict[str, Any] = {"token": token, "linked": self.linked}
        for label, (names, parts) in self.digests.items():
            contents |= {label: parts, f"{label}.names": names}
        with suppress(OSError):
            write_arrays(path, contents)


def hashes_of(values: Iterable[object]) -> Hashes:
    """Of texts, numbers, and tuples of them."""
    return np.fromiter(map(xxh3_64_intdigest, map(msgspec.msgpack.encode, values)), np.uint64)


def mixed(*columns: Column) -> Hashes:
    """One hash for each row of some columns of numbers, by SplitMix64."""
    state = np.zeros(len(columns[0]), np.uint64)
    for values in columns:
        state += values if values.dtype == np.uint64 else values.astype(np.float64).view(np.uint64)
        state += np.uint64(0x9E3779B97F4A7C15)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            state = (state ^ state >> np.uint64(shift)) * np.uint64(factor)
    return state


def part_of(edges: Sequence[Edges], *columns: Column) -> Part:
    """The part that is these edges, in any order, and these columns of numbers."""
    return Part(mixed(*map(_summed, edges), *columns), edges)


def _summed(edges: Edges) -> Hashes:
    """For each node, the sum of the hashes of its edges."""
    is_end = np.zeros(len(edges.names), np.bool_)
    is_end[edges.rows.values] = True
    ends = np.zeros(len(edges.names), np.uint64)
    ends[is_end] = hashes_of(edges.names[is_end])
    properties = [
        hashes_of(values) if values.dtype == object else values
        for values in edges.properties.values()
    ]
    sums = np.append(np.uint64(0), mixed(ends[edges.rows.values], *properties).cumsum())
    return np.diff(sums[edges.rows.offsets])
