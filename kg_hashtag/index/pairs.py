"""The count of co-occurrences among terms and hashtags.

Rows are pruned one by one as they are counted, so the full table never exists: on a large corpus
SciPy's product of the same matrices would hold every pair of words.
"""

from typing import NamedTuple

import numpy as np

from kg_hashtag.numeric.arrays import Floats, Ints, Rows
from kg_hashtag.numeric.compiling import compiled
from kg_hashtag.numeric.matrices import Matrix, matrix_of, rows_of
from kg_hashtag.numeric.top_k import top_k
from kg_hashtag.records.limits import UNLIMITED


class Pruning(NamedTuple):
    """A node keeps its heaviest pairs above the threshold; of equals, the lowest numbered."""

    threshold: float = 0.0
    max_terms: int = UNLIMITED
    max_tags: int = UNLIMITED


class Pairs(NamedTuple):
    """Two matrices with their entries in the same places."""

    posts: Matrix
    """How many posts hold both. Only this may be shown as a count."""
    weights: Matrix
    """A pair of terms has 1 from each of those posts, and one with a hashtag the post's weight."""

    def part(self, rows: slice, columns: slice) -> "Pairs":
        return Pairs(self.posts[rows, columns], self.weights[rows, columns])


def count_pairs(holds: Matrix, post_weights: Floats, terms: int, pruning: Pruning) -> Pairs:
    """`holds` is posts by nodes, with the `terms` terms before the hashtags in each row."""
    nodes_of, posts_of = rows_of(holds), rows_of(holds.T.tocsr())
    offsets, targets, *values = _count(nodes_of, posts_of, post_weights, terms, pruning)
    return Pairs(*(matrix_of(Rows(offsets, targets), holds.shape[1], data) for data in values))


@compiled
def _count(
    nodes_of: Rows, posts_of: Rows, post_weights: Floats, terms: int, pruning: Pruning
) -> tuple[Ints, Ints, Floats, Floats]:
    nodes = len(posts_of.offsets) - 1
    counts, sums, met = np.zeros(nodes), np.zeros(nodes), np.empty(nodes, np.int32)
    offsets = np.zeros(nodes + 1, np.int64)
    targets, posts, weights, size = np.empty(nodes, np.int32), np.empty(nodes), np.empty(nodes), 0
    for source in range(nodes):
        distinct = 0
        for place in range(posts_of.offsets[source], posts_of.offsets[source + 1]):
            post = posts_of.values[place]
            # Backwards, so that a count of hashtags alone can stop at the first term.
            for at in range(nodes_of.offsets[post + 1] - 1, nodes_of.offsets[post] - 1, -1):
                target = nodes_of.values[at]
                if target < terms and pruning.max_terms == 0:
                    break
                if target != source:
                    if counts[target] == 0:
                        met[distinct] = target
                        distinct += 1
                    counts[target] += 1
                    sums[target] += 1 if source < terms and target < terms else post_weights[post]
        if size + distinct > len(targets):
            targets, posts = np.concatenate((targets, targets)), np.concatenate((posts, posts))
            weights = np.concatenate((weights, weights))
        for is_tag, most in ((False, pruning.max_terms), (True, pruning.max_tags)):
            for target in _heaviest(met[:distinct], sums, terms, is_tag, pruning.threshold, most):
                targets[size], posts[size], weights[size] = target, counts[target], sums[target]
                size += 1
        for target in met[:distinct]:
            counts[target] = sums[target] = 0
        offsets[source + 1] = size
    return offsets, targets[:size].copy(), posts[:size].copy(), weights[:size].copy()


@compiled
def _heaviest(
    met: Ints, sums: Floats, terms: int, is_tag: bool, threshold: float, most: int
) -> Ints:
    """At most so many of the terms or of the hashtags that were met, in rising order."""
    nodes, size = np.empty(len(met), np.int32), 0
    for node in met:
        if (node >= terms) == is_tag and sums[node] > threshold:
            nodes[size] = node
            size += 1
    nodes = nodes[:size]
    return np.sort(nodes if size <= most else nodes[top_k(sums[nodes], most, nodes)])
