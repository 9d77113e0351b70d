"""Rising lists of numbers, found by a 64-bit key: the posts that hold a term, the uses of a tag.

All lists share one arena, each in a place of 2 ** order entries. One that outgrows its place
moves to a larger one and leaves the old for another, so a list is always one contiguous slice.
"""

from typing import NamedTuple

import numpy as np

from kg_hashtag.errors import StoreError
from kg_hashtag.index.columns import Column
from kg_hashtag.numeric.arrays import Ints, Key, Records, Rows, ranges, record_type
from kg_hashtag.numeric.compiling import compiled, compiled_in_place, inlined
from kg_hashtag.numeric.hashing import EMPTY, empty_slots, number_keys, slot_of

START, LENGTH, ORDER, NEWEST = range(4)
LARGEST_ARENA = 2**31 - 1
"""Places are 32-bit numbers. That is room for about 20 million short posts."""
ALL = 2**31
"""More values than any list has."""
MOVE = record_type([("number", "i4"), ("start", "i4"), ("order", "i4")])
"""A list, and the place that it leaves."""


class Lists(NamedTuple):
    """What compiled code reads."""

    slots: Ints
    """An open-addressed hash table of list numbers."""
    keys: Ints
    heads: Ints
    """For each list: START, LENGTH, ORDER and NEWEST."""
    arena: Ints


class Postings:
    def __init__(self) -> None:
        self.slots = Column(np.int32, [EMPTY])
        self.keys = Column(np.int64)
        self.heads = Column(np.int32, np.empty((0, 4)))
        self.arena = Column(np.int32)
        self.vacant = Column(np.int32, [EMPTY] * 32)
        """For each order, the first vacant place. Each one's first entry leads to the next."""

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
        moves, arena_size = _make_room(heads, numbers, self.arena.values, vacant)
        if arena_size > LARGEST_ARENA:
            raise StoreError("The index is full. Forget some posts, or use several data folders.")
        self.arena.resize(arena_size)
        _move(heads, moves, self.arena.values, vacant)
        return _append(heads, self.arena.values, numbers, values)

    def truncate(self, limit: int) -> None:
        """Drop every value from `limit` up."""
        _truncate(self.heads.values, self.arena.values, limit)

    def _numbers_for(self, keys: Ints) -> Ints:
        known = len(self.keys)
        most = known + len(keys)
        if 3 * most > 2 * len(self.slots):
            self.slots.adopt(empty_slots(most))
            number_keys(self.slots.values, self.keys.values, 0, self.keys.values)
        self.keys.resize(most)
        numbers, count = number_keys(self.slots.values, self.keys.values, known, keys)
        self.keys.resize(count)
        self.heads.resize(count)
        self.heads.values[known:] = (0, 0, EMPTY, EMPTY)
        return numbers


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
def _make_room(heads: Ints, numbers: Ints, arena: Ints, vacant: Ints) -> tuple[Records, int]:
    """Find a place for each list that would overflow. Return the moves and the arena's size."""
    for number in numbers:
        heads[number, LENGTH] += 1
    moves, count, size = np.empty(len(numbers), MOVE), 0, len(arena)
    for number in numbers:
        order = heads[number, ORDER]
        if order == EMPTY or heads[number, LENGTH] > 1 << order:
            move = moves[count]
            move.number, move.start, move.order = number, heads[number, START], order
            count += 1
            order = max(order, 0)
            while heads[number, LENGTH] > 1 << order:
                order += 1
            heads[number, ORDER] = order
            if vacant[order] == EMPTY:
                heads[number, START] = size
                size += 1 << order
            else:
                heads[number, START] = vacant[order]
                vacant[order] = arena[vacant[order]]
        heads[number, LENGTH] -= 1
    return moves[:count], size


@compiled
def _move(heads: Ints, moves: Records, arena: Ints, vacant: Ints) -> None:
    for move in moves:
        if move.order != EMPTY:
            start = heads[move.number, START]
            for step in range(heads[move.number, LENGTH]):
                arena[start + step] = arena[move.start + step]
            arena[move.start], vacant[move.order] = vacant[move.order], move.start


@compiled
def _append(heads: Ints, arena: Ints, numbers: Ints, values: Ints) -> Ints:
    lengths = np.zeros(len(numbers), np.int32)
    for at, number in enumerate(numbers):
        if heads[number, NEWEST] != values[at]:
            arena[heads[number, START] + heads[number, LENGTH]] = values[at]
            heads[number, NEWEST] = values[at]
            heads[number, LENGTH] += 1
            lengths[at] = heads[number, LENGTH]
    return lengths


@compiled
def _truncate(heads: Ints, arena: Ints, limit: int) -> None:
    for number in range(len(heads)):
        if heads[number, NEWEST] >= limit:
            start = int(heads[number, START])
            end = first_at_least(arena, start, start + heads[number, LENGTH], limit)
            heads[number, LENGTH] = end - start
            heads[number, NEWEST] = arena[end - 1] if end > start else EMPTY
