"""Top-k selection with a bounded heap, in O(n log k). Compiled code may call it too."""

import numpy as np

from kg_hashtag.numeric.arrays import Floats, Ints, Rows
from kg_hashtag.numeric.compiling import compiled, compiled_in_place


@compiled
def top_k(scores: Floats, k: int, ties: Ints | None = None) -> Ints:
    """The positions of the k highest scores above zero, best first.

    Of equal scores, the one with the lower entry in `ties` wins or, without that, the earlier.
    """
    heap, size = np.empty(min(k, len(scores)), np.int64), 0  # the worst kept is at its root
    for at in range(len(scores)):
        if scores[at] > 0 and size < len(heap):
            _sift_up(heap, size, at, scores, ties)
            size += 1
        elif size and _beats(at, heap[0], scores, ties):
            _sift_down(heap, size, at, scores, ties)
    for end in range(size - 1, 0, -1):
        last, heap[end] = heap[end], heap[0]
        _sift_down(heap, end, last, scores, ties)
    return heap[:size]


@compiled_in_place
def pop_best(scores: Floats) -> tuple[int, float]:
    """The position and value of the highest score above zero, which is set to zero; else -1.

    For a caller that may pass some over, and so does not know k.
    """
    best, highest = -1, 0.0
    for at in range(len(scores)):
        if scores[at] > highest:
            best, highest = at, scores[at]
    if best >= 0:
        scores[best] = 0
    return best, highest


def top_k_by_row(rows: Rows, scores: Floats, k: int) -> Rows:
    """For each row, the positions in `rows.values` of its top k. The lower value wins a tie."""
    offsets = rows.offsets.astype(np.int64, copy=False)
    return Rows(*_by_row(offsets, rows.values.astype(np.int32, copy=False), scores, k))


@compiled
def _by_row(bounds: Ints, values: Ints, scores: Floats, k: int) -> tuple[Ints, Ints]:
    offsets, chosen = np.zeros_like(bounds), np.empty(min(len(values), k * len(bounds)), np.int64)
    for row in range(len(bounds) - 1):
        start, end, size = bounds[row], bounds[row + 1], offsets[row]
        for at in top_k(scores[start:end], k, values[start:end]):
            chosen[size] = start + at
            size += 1
        offsets[row + 1] = size
    return offsets, chosen[: offsets[-1]]


@compiled_in_place
def _beats(one: int, other: int, scores: Floats, ties: Ints | None) -> bool:
    if scores[one] != scores[other]:
        return scores[one] > scores[other]
    if ties is None:
        return one < other
    return ties[one] < ties[other]


@compiled_in_place
def _sift_up(heap: Ints, place: int, new: int, scores: Floats, ties: Ints | None) -> None:
    while place and _beats(heap[(place - 1) // 2], new, scores, ties):
        heap[place] = heap[(place - 1) // 2]
        place = (place - 1) // 2
    heap[place] = new


@compiled_in_place
def _sift_down(heap: Ints, size: int, new: int, scores: Floats, ties: Ints | None) -> None:
    """Put `new` in the root's stead."""
    place, child = 0, 1
    while child < size:
        child += child + 1 < size and _beats(heap[child], heap[child + 1], scores, ties)
        if not _beats(new, heap[child], scores, ties):
            break
        heap[place] = heap[child]
        place, child = child, 2 * child + 1
    heap[place] = new
