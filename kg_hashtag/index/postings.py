"""Rising lists of numbers, found by a 64-bit key: the posts of an author, the uses of a tag."""

from typing import NamedTuple

import numpy as np

from kg_hashtag.index.columns import Column, Columns
from kg_hashtag.index.places import (
    END,
    SIZES,
    leave_place,
    no_vacancies,
    order_for,
    require_room,
    take_place,
)
from kg_hashtag.index.renumbering import REMOVED, Renumbering
from kg_hashtag.numeric.arrays import Ints, Key, Rows, ranges
from kg_hashtag.numeric.compiling import compiled, compiled_in_place, inlined
from kg_hashtag.numeric.hashing import EMPTY, empty_slots, number_keys, slot_of
from kg_hashtag.numeric.jobs import Job

START, LENGTH, ORDER, NEWEST = range(4)
ALL = 2**31
"""More values than any list has."""
SECONDS_PER_KEY = 2e-6
"""To pass over all of them in plain Python."""


class Lists(NamedTuple):
    """What compiled code reads."""

    slots: Ints
    """An open-addressed hash table of list numbers."""
    keys: Ints
    heads: Ints
    """For each list: START, LENGTH, ORDER and NEWEST."""
    arena: Ints


class Postings(Columns):
    def __init__(self) -> None:
        self.slots = Column(np.int32, [EMPTY])
        self.keys = Column(np.int64)
        self.heads = Column(np.int32, np.empty((0, 4)))
        self.arena = Column(np.int32)
        self.vacant = no_vacancies()

    @property
    def lists(self) -> Lists:
        return Lists(self.slots.values, self.keys.values, self.heads.values, self.arena.values)

    def before(self, key: Key, limit: int) -> Ints:
        """The key's values below `limit`, oldest first."""
        start, end = span_before(self.lists, key, limit)
        return self.arena.values[start:end]

    def spans(self, keys: Ints, limit: int) -> tuple[Ints, Ints]:
        """Where in the arena each key's values below `limit` start, and where they end."""
        return _spans(self.lists, keys, limit)

    def newest(self, keys: Ints, limit: int, most: int) -> Rows:
        """For each key, at most so many of its last values below `limit`."""
        starts, ends = self.spans(keys.astype(np.int64), limit)
        lengths = np.minimum(ends - starts, most)
        offsets = np.concatenate(([0], lengths.cumsum()))
        return Rows(offsets, self.arena.values[ranges(ends - lengths, lengths)])

    def extend(self, keys: Ints, values: Ints) -> Ints:
        """Append each value to its key's list, and return the lists' lengths at that point.

        Values must rise. One that its list already ends with is left out, and gets length 0.
        """
        numbers = self._numbers_for(keys)
        heads, vacant = self.heads.values, self.vacant.values
        moves = _make_room(heads, numbers, self.arena.values, vacant)
        require_room(vacant[END])
        self.arena.resize(int(vacant[END]))
        return _append(heads, self.arena.values, vacant, moves, numbers, values)

    def insert(self, keys: Ints, values: Ints, moved: Renumbering) -> None:
        """Like `extend`, for values that the others make way for."""
        if not len(moved.numbers):
            self.extend(keys, values)
            return
        self.renumber(moved)
        self.extend(keys, values)
        heads, arena = self.heads.values, self.arena.values
        for number in np.unique(self._numbers_for(keys)).tolist():
            held = arena[heads[number, START] :][: heads[number, LENGTH]]
            held.sort(kind="stable")  # This sort merges the two rising runs in one pass.
            heads[number, NEWEST] = held[-1]

    def renumber(self, moved: Renumbering) -> Ints:
        """Return the keys that lost their last value. They go too, since a key tells its word."""
        with Job((len(self.keys) + len(moved.numbers)) * SECONDS_PER_KEY):
            _renumber(self.heads.values, self.arena.values, self.vacant.values, moved)
        emptied = (self.heads.values[:, LENGTH] == 0).nonzero()[0]
        keys = self.keys.values[emptied]
        if len(emptied):
            self.keys.delete(emptied)
            self.heads.delete(emptied)
            self._hash_keys(len(self.keys))
        return keys

    def _numbers_for(self, keys: Ints) -> Ints:
        known = len(self.keys)
        most = known + len(keys)
        if 3 * most > 2 * len(self.slots):
            self._hash_keys(most)
        self.keys.resize(most)
        numbers, count = number_keys(self.slots.values, self.keys.values, known, keys)
        self.keys.resize(count)
        self.heads.resize(count)
        self.heads.values[known:] = (0, 0, 0, EMPTY)
        return numbers

    def _hash_keys(self, most: int) -> None:
        with Job(len(self.keys) * SECONDS_PER_KEY):
            self.slots.adopt(empty_slots(most))
            number_keys(self.slots.values, self.keys.values, 0, self.keys.values)


@compiled_in_place
def span_before(lists: Lists, key: Key, limit: int) -> tuple[int, int]:
    """Where in the arena the key's values below `limit` start and end."""
    number = lists.slots[slot_of(lists.slots, lists.keys, key)]
    if number == EMPTY:
        return 0, 0
    start = int(lists.heads[number, START])
    end = start + int(lists.heads[number, LENGTH])
    if lists.heads[number, NEWEST] >= limit:
        end = first_at_least(lists.arena, start, end, limit)
    return start, end


@compiled
def _spans(lists: Lists, keys: Ints, limit: int) -> tuple[Ints, Ints]:
    starts, ends = np.empty(len(keys), np.int64), np.empty(len(keys), np.int64)
    for at, key in enumerate(keys):
        starts[at], ends[at] = span_before(lists, np.int64(key), limit)
    return starts, ends


@inlined
def newest_before(lists: Lists, key: Key, limit: int, most: int) -> Ints:
    """The key's last values below `limit`, oldest first."""
    start, end = span_before(lists, key, limit)
    return lists.arena[max(start, end - most) : end]


@compiled_in_place
def count_from(rising: Ints, value: int) -> int:
    return len(rising) - first_at_least(rising, 0, len(rising), value)


@compiled_in_place
def first_at_least(rising: Ints, start: int, end: int, value: int) -> int:
    """Search backwards from `end` in growing steps, since what is sought is usually recent."""
    step = 1
    while end - step >= start and rising[end - step] >= value:
        end -= step
        step *= 2
    start = max(start, end - step)
    while start < end:
        middle = (start + end) // 2
        if rising[middle] < value:
            start = middle + 1
        else:
            end = middle
    return end


@compiled
def _make_room(heads: Ints, numbers: Ints, arena: Ints, vacant: Ints) -> Ints:
    """Find a place for each list that would overflow. Return each with its old start and order."""
    for number in numbers:
        heads[number, LENGTH] += 1
    moves, count = np.empty((len(numbers), 3), np.int32), 0
    for number in numbers:
        order = heads[number, ORDER]
        if heads[number, LENGTH] > SIZES[order]:
            moves[count, 0], moves[count, 1], moves[count, 2] = number, heads[number, START], order
            count += 1
            heads[number, ORDER] = order_for(heads[number, LENGTH], order)
            # Past the largest arena this is no place, and the caller stops.
            heads[number, START] = take_place(arena, vacant, heads[number, ORDER])
        heads[number, LENGTH] -= 1
    return moves[:count]


@compiled
def _append(
    heads: Ints, arena: Ints, vacant: Ints, moves: Ints, numbers: Ints, values: Ints
) -> Ints:
    for at in range(len(moves)):
        number, start, order = moves[at, 0], moves[at, 1], moves[at, 2]
        leave_place(arena, vacant, order, start, heads[number, START], heads[number, LENGTH])
    lengths = np.zeros(len(numbers), np.int32)
    for at, number in enumerate(numbers):
        if heads[number, NEWEST] != values[at]:
            arena[heads[number, START] + heads[number, LENGTH]] = values[at]
            heads[number, NEWEST] = values[at]
            heads[number, LENGTH] += 1
            lengths[at] = heads[number, LENGTH]
    return lengths


@compiled
def _renumber(heads: Ints, arena: Ints, vacant: Ints, moved: Renumbering) -> None:
    first, numbers = moved
    for number in range(len(heads)):
        if heads[number, NEWEST] >= first:
            start = int(heads[number, START])
            end = start + int(heads[number, LENGTH])
            kept = first_at_least(arena, start, end, first)
            for at in range(kept, end):
                value = numbers[arena[at] - first]
                if value != REMOVED:
                    arena[kept], kept = value, kept + 1
            heads[number, LENGTH] = kept - start
            if kept > start:
                heads[number, NEWEST] = arena[kept - 1]
            else:
                leave_place(arena, vacant, heads[number, ORDER], start, start, 0)
