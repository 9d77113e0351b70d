from collections import defaultdict

import numpy as np
import pytest

from kg_hashtag.errors import StoreError
from kg_hashtag.index.columns import Column
from kg_hashtag.index.places import END, LARGEST_ARENA
from kg_hashtag.index.postings import ALL, Postings
from kg_hashtag.index.renumbering import inserting, removing
from kg_hashtag.index.varints import decoded, encoded
from kg_hashtag.numeric.arrays import Rows


def test_postings_behave_like_a_dict_of_lists_as_values_come_and_go():
    random = np.random.default_rng(0)
    postings, holders = Postings(), []
    keys = random.integers(-(2**63), 2**63 - 1, 300)
    for _ in range(200):
        if random.random() < 0.3 and holders:
            gone = np.unique(random.integers(len(holders), size=random.integers(20)))
            emptied = postings.renumber(removing(gone, len(holders)))
            before = set().union(*holders)
            holders = [held for at, held in enumerate(holders) if at not in gone]
            assert set(emptied.tolist()) == before.difference(*holders)
        count = int(random.integers(1, 9))
        new = len(holders) + np.arange(count)
        if random.random() < 0.5:
            new = np.sort(random.choice(len(holders) + count, count, replace=False))
        chosen = keys[random.zipf(1.3, (count, 5)) % len(keys)]
        postings.insert(
            chosen.ravel(), new.repeat(5).astype(np.int32), inserting(new, len(holders))
        )
        for at, held in zip(new, chosen.tolist(), strict=True):
            holders.insert(at, set(held))
        limit, expected = int(random.integers(len(holders) + 1)), defaultdict(list)
        for at, held in enumerate(holders[:limit]):
            for key in held:
                expected[key].append(at)
        for key in keys[:40].tolist():
            assert postings.before(key, limit).tolist() == expected[key]


def test_a_column_is_changed_in_place_like_a_list():
    random = np.random.default_rng(0)
    column = Column(np.int16, np.empty((0, 3)))
    expected = column.values.copy()
    for _ in range(100):
        new = random.integers(1_000, size=(random.integers(6), 3))
        positions = np.sort(random.choice(len(column) + len(new), len(new), replace=False))
        column.insert(positions, new)
        expected = np.insert(expected, positions - np.arange(len(new)), new, axis=0)
        gone = (random.random(len(column)) < 0.05).nonzero()[0]
        column.delete(gone)
        np.testing.assert_array_equal(column.values, expected := np.delete(expected, gone, axis=0))


def test_varints_come_back_at_every_length():
    numbers = np.array(
        [0, *(2**bits + step for bits in (7, 14, 21, 28) for step in (-1, 0)), ALL - 1]
    )
    coded = encoded(Rows(np.array([0, 0, 4, 10, 10]), numbers.astype(np.int32)))
    assert coded.offsets.tolist() == [0, 0, 6, 30, 30]
    assert [part.tolist() for part in decoded(coded)] == [[0, 0, 4, 10, 10], numbers.tolist()]


def test_lists_reach_the_end_of_the_largest_arena_and_are_refused_past_it(largest_arena):
    postings = Postings()
    postings.arena.adopt(largest_arena)
    postings.vacant.values[END] = LARGEST_ARENA - 8
    postings.extend(np.array([5] * 8), np.arange(8, dtype=np.int32))
    assert postings.before(5, 7).tolist() == list(range(7))
    with pytest.raises(StoreError, match="index is full"):
        postings.extend(np.array([6]), np.array([8], np.int32))
