"""Reading the posts that hold a term. These lists are most of the index, so they are kept small.

A list names a post by its *id*, which stays the same when older posts come and go. It holds the
gap from each id to the next as a varint, and is read from its newest id back. So that an earlier
horizon is found without reading all that follows, each full *page* of gaps ends with a trailer:
the id that it has reached, and the number of posts up to there.

Most terms occur in one post only. The hash table then holds that post in place of a list.
"""

from typing import NamedTuple

from kg_hashtag.index.varints import with_byte
from kg_hashtag.numeric.arrays import Ints, Key
from kg_hashtag.numeric.compiling import compiled_in_place
from kg_hashtag.numeric.hashing import spread
from kg_hashtag.records.limits import UNLIMITED

START, BYTES, POSTS, NEWEST = range(4)
CELL, PAGE, TRAILER = 4, 128, 8
"""In bytes."""
ID_MASK = 2**31 - 1
"""The id of a post that came late is higher than the next one's. That gap wraps around."""
NO_KEY = NO_POSTS = 0


class TermLists(NamedTuple):
    """What compiled code reads."""

    keys: Ints
    entries: Ints
    """These two are an open-addressed hash table. An entry is a list's number, or `~id`."""
    heads: Ints
    """For each list: its START in cells, its BYTES and POSTS, and its NEWEST id."""
    cells: Ints
    gaps: Ints
    """These two are the arena, and the same as bytes."""
    post_of_id: Ints


class Cursor(NamedTuple):
    """The part of a list that lies before a horizon."""

    posts: int
    id: int
    """Of its newest post. If it has none, of the list's oldest."""
    start: int
    end: int
    """Of its gaps."""


@compiled_in_place
def stored_key(key: Key) -> Key:
    return key + (key == NO_KEY)


@compiled_in_place
def first_slot(keys: Ints, key: Key) -> int:
    return spread(stored_key(key)) * len(keys) >> 32


@compiled_in_place
def term_slot(keys: Ints, key: Key) -> int:
    """The slot that holds the key, or the empty one that would. A table may be of any size."""
    slot, key = first_slot(keys, key), stored_key(key)
    while keys[slot] != key and keys[slot] != NO_KEY:
        slot = slot + 1 if slot + 1 < len(keys) else 0
    return slot


@compiled_in_place
def seek(lists: TermLists, key: Key, horizon: int) -> Cursor:
    return seek_in(lists, lists.entries[term_slot(lists.keys, key)], horizon)


@compiled_in_place
def seek_in(lists: TermLists, entry: int, horizon: int) -> Cursor:
    posts, post_id, start, end = int(entry < 0), ~int(entry), 0, 0
    if entry > 0:
        posts, post_id = int(lists.heads[entry, POSTS]), int(lists.heads[entry, NEWEST])
        start = int(lists.heads[entry, START]) * CELL
        end = start + int(lists.heads[entry, BYTES])
    if posts and lists.post_of_id[post_id] >= horizon:
        pages = (end - start) // PAGE
        page = _first_page_reaching(lists, start, pages, horizon)
        if page < pages:
            end = start + (page + 1) * PAGE
            post_id, posts = _trailer(lists, start, page)
        while posts and lists.post_of_id[post_id] >= horizon:
            posts -= 1
            if posts:
                end, gap = _gap_before(lists.gaps, start, end)
                post_id = (post_id - gap) & ID_MASK
    return Cursor(posts, post_id, start, end)


@compiled_in_place
def read_newest(lists: TermLists, cursor: Cursor, posts: Ints) -> None:
    """Fill `posts` with the newest before the cursor, oldest first. There must be that many."""
    left, post_id, at, gap = len(posts) - 1, cursor.id, cursor.end, 0
    while left > 0:
        at -= TRAILER * ((at - cursor.start) % PAGE == 0)
        page = at - (at - cursor.start) % PAGE
        while left and at > page:
            # Written at every byte, since a branch here would be mispredicted too often.
            at -= 1
            gap, is_whole = with_byte(gap, lists.gaps[at]), int(lists.gaps[at]) >> 7
            post_id -= gap & is_whole
            posts[left - 1] = post_id & ID_MASK
            left, gap = left + is_whole, gap & ~is_whole
    if len(posts):
        posts[len(posts) - 1] = cursor.id
    for at in range(len(posts)):
        posts[at] = lists.post_of_id[posts[at]]


@compiled_in_place
def rank_of(lists: TermLists, key: Key, post: int, limit: int) -> int:
    """How many posts up to this one hold the term. For `limit` or more, it may be UNLIMITED."""
    entry = lists.entries[term_slot(lists.keys, key)]
    if entry > 0 and lists.heads[entry, BYTES] >= PAGE:
        post_id, posts = _trailer(lists, int(lists.heads[entry, START]) * CELL, 0)
        if posts >= limit and lists.post_of_id[post_id] <= post:
            return UNLIMITED
    return seek_in(lists, entry, post + 1).posts


@compiled_in_place
def fetch(lists: TermLists, slots: Ints, sink: Ints) -> None:
    """Bring these lists' ends into the cache. A loop this short waits for many at once."""
    for at in range(len(slots)):
        number = max(int(lists.entries[slots[at]]), 0)
        end = int(lists.heads[number, START]) * CELL + int(lists.heads[number, BYTES])
        sink[at] = lists.gaps[max(end - 1, 0)]


@compiled_in_place
def _trailer(lists: TermLists, start: int, page: int) -> tuple[int, int]:
    cell = (start + (page + 1) * PAGE - TRAILER) // CELL
    return int(lists.cells[cell]), int(lists.cells[cell + 1])


@compiled_in_place
def _first_page_reaching(lists: TermLists, start: int, pages: int, horizon: int) -> int:
    """Search backwards in growing steps, since what is sought is usually recent."""
    low, high, step = 0, pages, 1
    while low < high:
        page = max(high - step, (low + high) // 2)
        if lists.post_of_id[_trailer(lists, start, page)[0]] < horizon:
            low = page + 1
        else:
            high, step = page, 2 * step
    return high


@compiled_in_place
def _gap_before(gaps: Ints, start: int, end: int) -> tuple[int, int]:
    """Where it begins, and its value."""
    at, gap = end - TRAILER * ((end - start) % PAGE == 0), 0
    while True:
        at -= 1
        gap = with_byte(gap, gaps[at])
        if gaps[at] < 0:
            return at, gap
