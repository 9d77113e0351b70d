"""How many posts hold each two nodes, pruned row by row so that the full table never exists."""

import numpy as np
from scipy.sparse import csr_array

from kg_hashtag.numeric.arrays import Floats, Ints, Rows
from kg_hashtag.numeric.compiling import compiled

Matrix = csr_array


def matrix_of(rows: Rows, width: int, values: Floats | None = None) -> Matrix:
    """The rows as a sparse matrix, by default of ones."""
    data = np.ones(len(rows.values)) if values is None else values
    return csr_array((data, rows.values, rows.offsets), shape=(len(rows.offsets) - 1, width))


def rows_of(matrix: Matrix) -> Rows:
    return Rows(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False))


def divided_by_row(matrix: Matrix, divisors: Floats) -> Matrix:
    rows = rows_of(matrix)
    return matrix_of(rows, matrix.shape[1], matrix.data / divisors[rows.owners()])


def first_distinct(rows: Rows, width: int, most: int) -> Rows:
    """Each row without its negative values and repeats, cut to `most` values."""
    return Rows(*_first_distinct(rows.offsets, rows.values, width, most))


def co_occurrences(
    holds: Matrix, weights: Floats, terms: int, threshold: float, max_terms: int, max_tags: int
) -> Matrix:
    """For each node, its heaviest counts above the threshold; of equals, the lowest numbered.

    `holds` is posts by nodes, with the `terms` terms before the hashtags in each row. A pair of
    terms counts 1 for each post, and a pair with a hashtag counts the post's weight.
    """
    nodes_of, posts_of = rows_of(holds), rows_of(holds.T.tocsr())
    offsets, targets, counts = _count(
        nodes_of, posts_of, weights, terms, float(threshold), max_terms, max_tags
    )
    return matrix_of(Rows(offsets, targets), holds.shape[1], counts)


@compiled
def _first_distinct(offsets: Ints, values: Ints, width: int, most: int) -> tuple[Ints, Ints]:
    last_row = np.full(width, -1, np.int64)
    ends, kept, size = np.zeros(len(offsets), np.int64), np.empty(len(values), np.int32), 0
    for row in range(len(offsets) - 1):
        for at in range(offsets[row], offsets[row + 1]):
            value = values[at]
            if value >= 0 and last_row[value] != row and size - ends[row] < most:
                last_row[value], kept[size] = row, value
                size += 1
        ends[row + 1] = size
    return ends, kept[:size]


@compiled
def _count(
    nodes_of: Rows,
    posts_of: Rows,
    weights: Floats,
    terms: int,
    threshold: float,
    max_terms: int,
    max_tags: int,
) -> tuple[Ints, Ints, Floats]:
    nodes = len(posts_of.offsets) - 1
    sums, met = np.zeros(nodes), np.empty(nodes, np.int32)
    offsets = np.zeros(nodes + 1, np.int64)
    targets, counts, size = np.empty(nodes, np.int32), np.empty(nodes), 0
    for source in range(nodes):
        distinct = 0
        for place in range(posts_of.offsets[source], posts_of.offsets[source + 1]):
            post = posts_of.values[place]
            for at in range(nodes_of.offsets[post + 1] - 1, nodes_of.offsets[post] - 1, -1):
                target = nodes_of.values[at]
                if target < terms and max_terms == 0:
                    break
                if target != source:
                    if sums[target] == 0:
                        met[distinct] = target
                        distinct += 1
                    sums[target] += 1 if source < terms and target < terms else weights[post]
        if size + distinct > len(targets):
            targets, counts = np.concatenate((targets, targets)), np.concatenate((counts, counts))
        found = met[:distinct]
        for is_tag, most in ((False, max_terms), (True, max_tags)):
            for target in _heaviest(found, sums, terms, is_tag, threshold, most):
                targets[size], counts[size] = target, sums[target]
                size += 1
        for target in found:
            sums[target] = 0
        offsets[source + 1] = size
    return offsets, targets[:size].copy(), counts[:size].copy()


@compiled
def _heaviest(
    found: Ints, sums: Floats, terms: int, is_tag: bool, threshold: float, most: int
) -> Ints:
    """At most so many of the found terms or hashtags, in rising order."""
    chosen, size = np.empty(len(found), np.int32), 0
    for node in found:
        if (node >= terms) == is_tag and sums[node] > threshold:
            chosen[size] = node
            size += 1
    chosen = np.sort(chosen[:size])
    if size <= most:
        return chosen
    lightest = np.sort(sums[chosen])[size - most]
    ties, size = most, 0
    for node in chosen:
        ties -= sums[node] > lightest
    for node in chosen:
        if sums[node] > lightest or (sums[node] == lightest and ties > 0):
            ties -= sums[node] == lightest
            chosen[size] = node
            size += 1
    return chosen[:size]
