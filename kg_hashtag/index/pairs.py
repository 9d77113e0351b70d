"""The count of co-occurrences among terms and hashtags.

Rows are pruned one by one as they are counted, so the full table never exists: on a large corpus
SciPy's product of the same matrices would hold every pair of words.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from kg_hashtag.numeric.arrays import Floats, Ints, Rows
from kg_hashtag.numeric.compiling import compiled
from kg_hashtag.numeric.matrices import Matrix, divided_by_row, matrix_of, rows_of
from kg_hashtag.numeric.top_k import top_k
from kg_hashtag.records.bounds import check_pairs, most_pairs
from kg_hashtag.records.limits import UNLIMITED

PARTNERS_PER_USE = 4
"""So posts of up to five hashtags lose no pair, and fuller ones cost no more for each hashtag."""
PAIRS_AT_ONCE = 500_000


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
    return _counted(
        *_both_ways(holds), post_weights, terms, pruning, False, most_pairs(holds.shape[1])
    )


def count_tag_pairs(holds: Matrix, post_weights: Floats, max_tags: int) -> Pairs:
    """`holds` is posts by hashtags. Each keeps those that share most posts with it.

    That is `max_tags` of them, and PARTNERS_PER_USE more for each of its own posts.
    """
    return _counted(
        *_both_ways(holds), post_weights, 0, Pruning(max_tags=max_tags), True, UNLIMITED
    )


def count_tags_of(posts_of: Rows, holds: Matrix, post_weights: Floats, max_tags: int) -> Pairs:
    """Terms by hashtags. `posts_of` has a row for each term, and `holds` is posts by hashtags."""
    terms, tags = len(posts_of.offsets) - 1, holds.shape[1]
    nodes_of = Rows(holds.indptr.astype(np.int64), (holds.indices + terms).astype(np.int32))
    posts_of = Rows(np.pad(posts_of.offsets, (0, tags), "edge"), posts_of.values)
    pruning = Pruning(max_terms=0, max_tags=max_tags)
    pairs = _counted(
        nodes_of, posts_of, post_weights, terms, pruning, False, most_pairs(terms + tags)
    )
    return pairs.part(slice(terms), slice(terms, None))


def tag_entropies(holds: Matrix, post_weights: Floats, terms: int) -> Floats:
    """Of each term's hashtags, or NaN if it has none. It takes every pair, some terms at a time."""
    posts_of, tags = holds[:, :terms].T.tocsr(), holds[:, terms:]
    weighted = csr_array(tags.multiply(post_weights[:, None]))
    groups = (posts_of @ np.diff(tags.indptr)).cumsum() // PAIRS_AT_ONCE
    entropies = np.empty(terms)
    for start, end in pairwise([*np.unique(groups, return_index=True)[1], terms]):
        weights = posts_of[start:end] @ weighted
        totals = weights.sum(axis=1)
        parts = divided_by_row(weights, totals)
        parts.data *= -np.log(parts.data)
        entropies[start:end] = np.where(totals > 0, parts.sum(axis=1), np.nan)
    return entropies


def _both_ways(holds: Matrix) -> tuple[Rows, Rows]:
    return rows_of(holds), rows_of(holds.T.tocsr())


def _counted(
    nodes_of: Rows,
    posts_of: Rows,
    post_weights: Floats,
    terms: int,
    pruning: Pruning,
    by_posts: bool,
    room: int,
) -> Pairs:
    nodes = len(posts_of.offsets) - 1
    offsets, targets, *values = _count(
        nodes_of, posts_of, post_weights, terms, pruning, by_posts, room
    )
    if len(targets) > room:
        check_pairs(len(targets), nodes)
    return Pairs(*(matrix_of(Rows(offsets, targets), nodes, data) for data in values))


@compiled
def _count(
    nodes_of: Rows,
    posts_of: Rows,
    post_weights: Floats,
    terms: int,
    pruning: Pruning,
    by_posts: bool,
    room: int,
) -> tuple[Ints, Ints, Floats, Floats]:
    """It stops as soon as it has more pairs than there is room for."""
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
        if distinct == 0:
            offsets[source + 1] = size
            continue
        if size + distinct > len(targets):
            targets, posts = np.concatenate((targets, targets)), np.concatenate((posts, posts))
            weights = np.concatenate((weights, weights))
        uses = int(posts_of.offsets[source + 1] - posts_of.offsets[source])
        worth, more = (counts, PARTNERS_PER_USE * uses) if by_posts else (sums, 0)
        for is_tag, most in ((False, pruning.max_terms), (True, pruning.max_tags + more)):
            for target in _heaviest(met[:distinct], worth, terms, is_tag, pruning.threshold, most):
                targets[size], posts[size], weights[size] = target, counts[target], sums[target]
                size += 1
        for target in met[:distinct]:
            counts[target] = sums[target] = 0
        offsets[source + 1] = size
        if size > room:
            break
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
