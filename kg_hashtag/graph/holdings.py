"""Which posts hold which terms, or which hashtags.

A sync after a few posts must pass over all of them, so nothing here copies them unless asked to.
"""

import numpy as np

from kg_hashtag.graph.shape import Shape
from kg_hashtag.numeric.arrays import Flags, Floats, Ints, Rows
from kg_hashtag.numeric.compiling import compiled
from kg_hashtag.numeric.matrices import Matrix, first_distinct, matrix_of
from kg_hashtag.records.limits import UNLIMITED

MOST_TERMS_PER_POST = 300
"""Only a post's first distinct words count, since pairs grow with the square of its length."""
LONGEST_NAME = 1_000
"""Neo4j cannot index a key of 8 kB."""


class Holdings:
    """The names that become nodes, in alphabetical order, and the posts before a horizon."""

    def __init__(self, rows: Rows, names: list[str], horizon: int, shape: Shape) -> None:
        """`rows` has each post's positions among the `names`."""
        before = Rows(rows.offsets[: horizon + 1], rows.values)
        self._rows = first_distinct(before, len(names), MOST_TERMS_PER_POST)
        uses = _sums(self._rows, np.ones(horizon), len(names)).astype(np.int64)
        lengths = np.fromiter(map(len, names), np.int64, len(names))
        fits = (shape.min_length <= lengths) & (lengths <= LONGEST_NAME)
        kept = sorted(
            (fits & (uses >= shape.min_uses)).nonzero()[0].tolist(), key=names.__getitem__
        )
        self.names = [names[number] for number in kept]
        self._numbers = np.array(kept, np.int64)
        self.uses = uses[self._numbers]
        self._node_of = np.full(len(names), -1, np.int32)
        self._node_of[self._numbers] = np.arange(len(kept))

    def matrix(self, posts: Ints | None = None) -> Matrix:
        """All posts, or these, by nodes: 1 where the post holds the node."""
        offsets, values = self._rows if posts is None else self._rows.take(posts)
        nodes = first_distinct(Rows(offsets, self._node_of[values]), len(self.names), UNLIMITED)
        return matrix_of(nodes, len(self.names))

    def sums(self, of_posts: Floats) -> Floats:
        """For each node, over the posts that hold it."""
        return _sums(self._rows, of_posts, len(self._node_of))[self._numbers]

    def posts_of(self, is_wanted: Flags) -> Rows:
        """For each node, its posts if it is wanted, and otherwise none."""
        offsets = np.append(0, (self.uses * is_wanted).cumsum())
        places = np.full(len(self._node_of), -1, np.int64)
        places[self._numbers[is_wanted]] = offsets[:-1][is_wanted]
        return Rows(offsets, _owners_by_value(self._rows, places, offsets[-1]))


@compiled
def _sums(rows: Rows, of_rows: Floats, width: int) -> Floats:
    sums = np.zeros(width)
    for row in range(len(of_rows)):
        for at in range(rows.offsets[row], rows.offsets[row + 1]):
            sums[rows.values[at]] += of_rows[row]
    return sums


@compiled
def _owners_by_value(rows: Rows, places: Ints, size: int) -> Ints:
    """The rows that hold each value, from its place on. A value with no place is left out."""
    owners = np.empty(size, np.int32)
    for row in range(len(rows.offsets) - 1):
        for at in range(rows.offsets[row], rows.offsets[row + 1]):
            value = rows.values[at]
            if places[value] >= 0:
                owners[places[value]] = row
                places[value] += 1
    return owners
