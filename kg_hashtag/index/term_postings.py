"""Writing the lists that `term_lists.py` describes.

A term's *rank* in a post is the number of posts up to that one which hold the term.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from kg_hashtag.index.columns import Column, Columns
from kg_hashtag.index.places import (
    END,
    LARGEST_ARENA,
    SIZES,
    leave_place,
    no_vacancies,
    order_for,
    require_room,
    take_place,
)
from kg_hashtag.index.postings import SECONDS_PER_KEY
from kg_hashtag.index.term_lists import (
    BYTES,
    CELL,
    ID_MASK,
    NEWEST,
    NO_KEY,
    NO_POSTS,
    PAGE,
    POSTS,
    START,
    TRAILER,
    Cursor,
    TermLists,
    read_newest,
    seek,
    stored_key,
    term_slot,
)
from kg_hashtag.index.varints import size_of, write_number
from kg_hashtag.numeric.arrays import Ints, Key
from kg_hashtag.numeric.compiling import compiled, compiled_in_place
from kg_hashtag.numeric.jobs import Job

FULLEST_TABLE, TABLE_GROWTH = 0.8, 1.25
KEYS, LISTS = range(2)


class Space(NamedTuple):
    """What only a writer needs."""

    orders: Ints
    """Of each list's place."""
    vacant: Ints
    counts: Ints
    """Of KEYS and of LISTS."""


class TermPostings(Columns):
    def __init__(self) -> None:
        self.keys = Column(np.int64, [NO_KEY])
        self.entries = Column(np.int32, [NO_POSTS])
        self.heads = Column(np.int32, np.zeros((1, 4)))  # List 0 stays empty.
        self.orders = Column(np.int8, [0])
        self.arena = Column(np.int32, [0])
        self.vacant = no_vacancies()
        self.vacant.values[END] = len(self.arena)  # So that there is a cell to `fetch` for list 0.
        self.counts = Column(np.int64, [0, 1])
        self.ids = Column(np.int32)
        self.post_of_id = Column(np.int32)

    @property
    def lists(self) -> TermLists:
        cells = self.arena.room[:LARGEST_ARENA]
        table = self.keys.values, self.entries.values
        return TermLists(
            *table, self.heads.room, cells, cells.view(np.int8), self.post_of_id.values
        )

    def before(self, key: Key, horizon: int) -> Ints:
        """The posts before the horizon that hold the term, oldest first."""
        return _before(self.lists, key, horizon)

    def give_ids(self, posts: Ints) -> None:
        """To new posts, which the later ones make way for."""
        count = len(self.post_of_id)
        self.post_of_id.resize(count + len(posts))
        self.ids.insert(posts, np.arange(count, count + len(posts)))
        self._note_numbers(int(posts[0]))

    def drop_ids(self, posts: Ints) -> None:
        """Of posts that no list holds any more."""
        self.ids.delete(posts)
        self._note_numbers(int(posts[0]))

    def slots_for(self, keys: Ints) -> Ints:
        """Those that are not in the table get a slot with no posts."""
        slots = np.empty(len(keys), np.int64)
        while not _claim_slots(self.keys.values, self.counts.values, keys, slots):
            size = int(TABLE_GROWTH * len(self.keys)) + 1_000
            table = np.zeros(size, np.int64), np.zeros(size, np.int32)
            with Job(len(self.keys) * SECONDS_PER_KEY):
                _copy_table(self.keys.values, self.entries.values, *table)
            self.keys.adopt(table[0])
            self.entries.adopt(table[1])
        return slots

    def write(self, loop: Callable[..., tuple[int, int]], slots: Ints, *given: Any) -> None:
        """Run `loop(lists, space, slots, first, *given)` over all the slots.

        It returns how far it came, and if the arena was too small, how many more cells it needs.
        """
        counts, vacant, done = self.counts.values, self.vacant.values, 0
        for column in (self.heads, self.orders):
            column.reserve(len(column) + len(slots))
        while done < len(slots):
            done, cells = loop(
                self.lists, Space(self.orders.room, vacant, counts), slots, done, *given
            )
            self.arena.resize(int(vacant[END]))
            require_room(len(self.arena) + cells)
            self.arena.reserve(len(self.arena) + cells)
        for column in (self.heads, self.orders):
            column.resize(int(counts[LISTS]))

    def drop_unused(self, keys: Ints) -> None:
        """Those of these keys that have lost their last post, since a key tells its word."""
        space = Space(self.orders.room, self.vacant.values, self.counts.values)
        _drop_unused(self.lists, space, keys)

    def _note_numbers(self, first: int) -> None:
        self.post_of_id.values[self.ids.values[first:]] = np.arange(first, len(self.ids))


@compiled_in_place
def lacking_cells(lists: TermLists, space: Space, slot: int, changes: int) -> int:
    """All that the list could take by its moves if so many posts change, or 0 if that is free."""
    cells = int(lists.heads[max(lists.entries[slot], 0), BYTES]) // 2 + 32 * changes
    return cells if space.vacant[END] + cells > len(lists.cells) else 0


@compiled_in_place
def write_after(lists: TermLists, space: Space, slot: int, kept: Cursor, ids: Ints) -> None:
    """Replace what follows the cursor."""
    heads, number = lists.heads, int(lists.entries[slot])
    posts, size = kept.posts, kept.end - kept.start
    newest = kept.id if posts or not len(ids) else int(ids[0])
    if number <= 0:
        if posts + len(ids) < 2:
            lists.entries[slot] = ~newest if posts + len(ids) else NO_POSTS
            return
        number = lists.entries[slot] = int(space.counts[LISTS])
        space.counts[LISTS] += 1
    start, room = int(heads[number, START]) * CELL, CELL * SIZES[space.orders[number]]
    for at in range(0 if posts else 1, len(ids)):
        gap = (int(ids[at]) - newest) & ID_MASK
        is_page_full = size % PAGE + size_of(gap) > PAGE - TRAILER
        place = size - size % PAGE + PAGE if is_page_full else size
        if place + size_of(gap) > room:
            # Each id that is still to come takes a byte at least.
            _move(lists, space, number, place + size_of(gap) + len(ids) - 1 - at)
            start, room = int(heads[number, START]) * CELL, CELL * SIZES[space.orders[number]]
        if is_page_full:
            _close_page(lists, start + size, start + place, newest, posts + at)
        size, newest = write_number(lists.gaps, start + place, gap) - start, int(ids[at])
    heads[number, BYTES], heads[number, POSTS] = size, posts + len(ids)
    heads[number, NEWEST] = newest


@compiled_in_place
def _move(lists: TermLists, space: Space, number: int, size: int) -> None:
    """To a place for so many bytes."""
    order, start = space.orders[number], lists.heads[number, START]
    space.orders[number] = order_for((size + CELL - 1) // CELL, order)
    lists.heads[number, START] = take_place(lists.cells, space.vacant, space.orders[number])
    leave_place(lists.cells, space.vacant, order, start, lists.heads[number, START], SIZES[order])


@compiled_in_place
def _close_page(lists: TermLists, gaps_end: int, end: int, newest: int, posts: int) -> None:
    for spare in range(gaps_end, end - TRAILER):
        lists.gaps[spare] = 0
    trailer = (end - TRAILER) // CELL
    lists.cells[trailer], lists.cells[trailer + 1] = newest, posts


@compiled
def _before(lists: TermLists, key: Key, horizon: int) -> Ints:
    cursor = seek(lists, key, horizon)
    posts = np.empty(cursor.posts, np.int32)
    read_newest(lists, cursor, posts)
    return posts


@compiled
def _claim_slots(table: Ints, counts: Ints, keys: Ints, slots: Ints) -> bool:
    """False if the table must grow first."""
    for at, key in enumerate(keys):
        slots[at] = slot = term_slot(table, key)
        if table[slot] == NO_KEY:
            if counts[KEYS] + 1 > FULLEST_TABLE * len(table):
                return False
            table[slot] = stored_key(key)
            counts[KEYS] += 1
    return True


@compiled
def _copy_table(keys: Ints, entries: Ints, new_keys: Ints, new_entries: Ints) -> None:
    for at, key in enumerate(keys):
        if key != NO_KEY:
            slot = term_slot(new_keys, key)
            new_keys[slot], new_entries[slot] = key, entries[at]


@compiled
def _drop_unused(lists: TermLists, space: Space, unused: Ints) -> None:
    keys, entries = lists.keys, lists.entries
    for key in unused:
        slot = term_slot(keys, key)
        if keys[slot] == NO_KEY or entries[slot] < 0 or lists.heads[entries[slot], POSTS]:
            continue
        start = lists.heads[entries[slot], START]
        leave_place(lists.cells, space.vacant, space.orders[entries[slot]], start, start, 0)
        keys[slot], entries[slot] = NO_KEY, NO_POSTS
        space.counts[KEYS] -= 1
        # The keys that follow may have stepped over this one, so each looks for its slot again.
        slot = (slot + 1) % len(keys)
        while keys[slot] != NO_KEY:
            other, entry = keys[slot], entries[slot]
            keys[slot], entries[slot] = NO_KEY, NO_POSTS
            new_slot = term_slot(keys, other)
            keys[new_slot], entries[new_slot] = other, entry
            slot = (slot + 1) % len(keys)
