"""Learning word vectors from running text, in bounded memory."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from kg_hashtag.knowledge.vectors import Vectors, WordVectors
from kg_hashtag.numeric.arrays import Floats, Ints, Rows
from kg_hashtag.numeric.compiling import compiled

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
        surprise = np.log(counts.data * total / (totals[rows.owners()] * totals[rows.values]))
        # Surprise alone would put chance meetings of rare words first.
        strength = surprise * np.log1p(counts.data)
        first, contexts = (_best(rows, strength, most) for most in (FIRST_ORDER_WORDS, CONTEXTS))
        return WordVectors(
            [names[word] for word in kept.tolist()],
            (
                Vectors.of(
                    Rows(first.offsets, rows.values[first.values]), counts.data[first.values]
                ),
                _second_order(
                    Rows(contexts.offsets, rows.values[contexts.values]), surprise[contexts.values]
                ),
            ),
        )


def _second_order(contexts: Rows, surprise: Floats) -> Vectors:
    size, owners = len(contexts.offsets) - 1, contexts.owners()
    weights = surprise / np.sqrt(np.bincount(owners, surprise**2))[owners]
    unit = sparse.csr_array((weights, contexts.values, contexts.offsets), (size, size))
    columns = sparse.csr_array(unit.T)
    lengths, neighbours, cosines = [np.zeros(1, np.int64)], [contexts.values[:0]], [weights[:0]]
    for start in range(0, size, ROWS_AT_ONCE):
        block = unit[start : start + ROWS_AT_ONCE] @ columns
        rows = Rows(block.indptr, block.indices)
        block.data[(block.data < LEAST_COSINE) | (rows.owners() + start == rows.values)] = 0
        best = _best(rows, block.data, SECOND_ORDER_WORDS)
        lengths.append(np.diff(best.offsets))
        neighbours.append(rows.values[best.values])
        cosines.append(block.data[best.values])
    rows = Rows(np.concatenate(lengths).cumsum(), np.concatenate(neighbours))
    return Vectors.of(rows, (np.concatenate(cosines) * COSINE_SCALE).astype(np.int32))


def _best(rows: Rows, scores: Floats, most: int) -> Rows:
    """For each row, the positions of its highest positive scores. The lower value wins a tie."""
    offsets, values = rows.offsets.astype(np.int64), rows.values.astype(np.int32, copy=False)
    return Rows(*_select(offsets, values, scores, most))


@compiled
def _select(bounds: Ints, values: Ints, scores: Floats, most: int) -> tuple[Ints, Ints]:
    offsets = np.zeros_like(bounds)
    chosen = np.empty(min(len(values), most * len(bounds)) + 1, np.int64)
    for row in range(len(bounds) - 1):
        start = end = offsets[row]
        for at in range(bounds[row], bounds[row + 1]):
            if scores[at] <= 0:
                continue
            place = end
            while place > start:
                rival = chosen[place - 1]
                if (scores[rival], -values[rival]) > (scores[at], -values[at]):
                    break
                chosen[place] = rival
                place -= 1
            chosen[place] = at
            end = min(end + 1, start + most)
        offsets[row + 1] = end
    return offsets, chosen[: offsets[-1]]
