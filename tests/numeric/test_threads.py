import threading

import pytest

from kg_hashtag.numeric import threads
from kg_hashtag.numeric.threads import in_parts


@pytest.mark.parametrize(
    ("items", "most", "sizes"), [(0, 5, [0]), (5, 5, [5]), (11, 5, [3, 4, 4]), (2, 0, [1, 1])]
)
def test_parts_are_even_and_in_order(items, most, sizes):
    parts = in_parts(list, items, most)
    assert [len(part) for part, _ in parts] == sizes
    assert [item for _, result in parts for item in result] == list(range(items))


def test_parts_run_side_by_side(monkeypatch):
    monkeypatch.setattr(threads, "_cores", lambda: 2)
    both = threading.Barrier(2, timeout=60)
    assert sorted(place for _, place in in_parts(lambda _: both.wait(), 2, 1)) == [0, 1]
