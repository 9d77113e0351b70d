"""Learning word vectors from running text, in bounded memory.

First order: the words within WINDOW of a word, by pointwise mutual information (PMI).
Second order: the words whose rows of positive PMI have the highest cosine with its own.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from kg_hashtag.knowledge.vectors import Vectors, WordVectors
from kg_hashtag.numeric.arrays import Floats, Rows
from kg_hashtag.numeric.top_k import top_k_by_row

WINDOW = 3
FEWEST_MEETINGS = 2
FIRST_ORDER_WORDS, SECOND_ORDER_WORDS = 12, 6
CONTEXTS = 40
"""Words are compared by this many of their most telling neighbours."""
LEAST_COSINE = 0.1
COSINE_SCALE = 1_000
"""Cosines are kept as whole numbers, like counts."""
MOST_WORDS = 100_000
MOST_COUNTED_WORDS, MOST_COUNTED_PAIRS = 2_000_000, 40_000_000
ROWS_AT_ONCE = 1_000


class Cooccurrences:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._counts: Any = sparse.csr_array((MOST_COUNTED_WORDS,) * 2, dtype=np.int32)

    def add(self, texts: Rows, lemmas: Sequence[str]) -> None:
        """Count texts that are given as positions among the lemmas."""
        numbers = self._numbers
        if len(numbers) + len(lemmas) <= MOST_COUNTED_WORDS:
            known = [numbers.setdefault(lemma, len(numbers)) for lemma in lemmas]
        else:
            known = [numbers.get(lemma, -1) for lemma in lemmas]
        words, owners = np.array(known, np.int32)[texts.values], texts.owners()
        ends = []
        for gap in range(1, WINDOW + 1):
            left, right = words[:-gap], words[gap:]
            pairs = np.stack((np.minimum(left, right), np.maximum(left, right)))
            ends.append(
                pairs[:, (owners[:-gap] == owners[gap:]) & (left != right) & (pairs[0] >= 0)]
            )
        low, high = np.concatenate(ends, axis=1)
        counts = self._counts
        counts += sparse.csr_array((np.ones(len(low), np.int32), (low, high)), counts.shape)
        # Past the limit the rarest pairs go, which is the price of reading a whole Wikipedia.
        floor = 1
        while counts.nnz > MOST_COUNTED_PAIRS:
            counts.data[counts.data <= floor] = 0
            counts.eliminate_zeros()
            floor += 1
        self._counts = counts

    def vectors(self) -> WordVectors:
        """The same for the same texts, however they were batched and numbered."""
        names = list(self._numbers)
        counts = self._counts[: len(names), : len(names)]
        counts = sparse.csr_array(counts + counts.T)
        totals = counts.sum(axis=1, dtype=np.float64)
        counts.data[counts.data < FEWEST_MEETINGS] = 0
        counts.eliminate_zeros()
        met = sorted(np.diff(counts.indptr).nonzero()[0].tolist(), key=names.__getitem__)
        commonest = np.sort((-totals[met]).argsort(kind="stable")[:MOST_WORDS])
        kept = np.array(met, np.int64)[commonest]
        counts = counts[kept][:, kept]

        rows, total, totals = Rows(counts.indptr, counts.indices), totals.sum(), totals[kept]
        pmi = np.log(counts.data * total / (totals[rows.owners()] * totals[rows.values]))
        # PMI alone would put chance meetings of rare words first.
        strength = pmi * np.log1p(counts.data)
        first, contexts = (
            top_k_by_row(rows, strength, most) for most in (FIRST_ORDER_WORDS, CONTEXTS)
        )
        return WordVectors(
            [names[word] for word in kept.tolist()],
            (
                Vectors.of(
                    Rows(first.offsets, rows.values[first.values]), counts.data[first.values]
                ),
                _second_order(
                    Rows(contexts.offsets, rows.values[contexts.values]), pmi[contexts.values]
                ),
            ),
        )


def _second_order(contexts: Rows, pmi: Floats) -> Vectors:
    size, owners = len(contexts.offsets) - 1, contexts.owners()
    weights = pmi / np.sqrt(np.bincount(owners, pmi**2))[owners]
    unit = sparse.csr_array((weights, contexts.values, contexts.offsets), (size, size))
    columns = sparse.csr_array(unit.T)
    lengths, neighbours, cosines = [np.zeros(1, np.int64)], [contexts.values[:0]], [weights[:0]]
    for start in range(0, size, ROWS_AT_ONCE):
        block = unit[start : start + ROWS_AT_ONCE] @ columns
        rows = Rows(block.indptr, block.indices)
        block.data[(block.data < LEAST_COSINE) | (rows.owners() + start == rows.values)] = 0
        best = top_k_by_row(rows, block.data, SECOND_ORDER_WORDS)
        lengths.append(np.diff(best.offsets))
        neighbours.append(rows.values[best.values])
        cosines.append(block.data[best.values])
    rows = Rows(np.concatenate(lengths).cumsum(), np.concatenate(neighbours))
    return Vectors.of(rows, (np.concatenate(cosines) * COSINE_SCALE).astype(np.int32))
