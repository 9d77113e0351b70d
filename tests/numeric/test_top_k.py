import numpy as np
import pytest

from kg_hashtag.numeric.arrays import Rows, offsets_of
from kg_hashtag.numeric.top_k import top_k, top_k_by_row


@pytest.mark.parametrize("k", [0, 1, 2, 7, 40, 2**31 - 1])
def test_top_k_equals_a_sort(k):
    chance = np.random.default_rng(k)
    offsets = offsets_of([0, 1, 5, 0, 60, 200])
    scores = chance.integers(-2, 9, offsets[-1]).astype(np.float64)
    rows = Rows(offsets, chance.permutation(len(scores)))
    positive = np.flatnonzero(scores > 0).tolist()
    assert top_k(scores, k).tolist() == sorted(positive, key=lambda at: -scores[at])[:k]

    found, owners = top_k_by_row(rows, scores, k), rows.owners()
    ranked = sorted(positive, key=lambda at: (-scores[at], rows.values[at]))
    for row in range(len(offsets) - 1):
        assert found.row(row).tolist() == [at for at in ranked if owners[at] == row][:k]
