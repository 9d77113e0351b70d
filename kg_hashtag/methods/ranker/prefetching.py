"""Hints that change no result. In a large archive, most of a draft's time is waiting for memory.

A loop full of branches waits for one address after another. These ask for many beforehand.
"""

import numpy as np

from kg_hashtag.index.postings import newest_before
from kg_hashtag.index.term_lists import BYTES, CELL, START, TermLists, first_slot, term_slot
from kg_hashtag.methods.ranker.context import Context, IndexArrays
from kg_hashtag.numeric.arrays import Ints, Records
from kg_hashtag.numeric.compiling import compiled_hint, prefetch

AHEAD = 8
"""Turns of a loop: about as long as memory takes to answer."""
LINE_BYTES = 64


@compiled_hint
def prefetch_terms(lists: TermLists, keys: Ints) -> None:
    """Each pass reads what the one before has asked for."""
    for key in keys:
        slot = first_slot(lists.keys, key)
        prefetch(lists.keys, slot)
        prefetch(lists.entries, slot)
    for key in keys:
        prefetch(lists.heads, max(0, lists.entries[term_slot(lists.keys, key)]))
    for key in keys:
        number = max(0, lists.entries[term_slot(lists.keys, key)])
        end = int(lists.heads[number, START]) * CELL + lists.heads[number, BYTES]
        prefetch(lists.gaps, end - 1)
        prefetch(lists.gaps, end - 1 - LINE_BYTES)


@compiled_hint
def prefetch_later_posts(index: IndexArrays, posts: Ints, at: int) -> None:
    """For a loop that reads each post's time, author and hashtags, and is now `at` this one."""
    near, far = posts[min(at + AHEAD, len(posts) - 1)], posts[min(at + 2 * AHEAD, len(posts) - 1)]
    prefetch(index.post_moment, far)
    prefetch(index.post_author, far)
    prefetch(index.post_tags.offsets, far)
    prefetch(index.post_tags.values, index.post_tags.offsets[near])


@compiled_hint
def prefetch_later_row(array: Records, rows: Ints, at: int) -> None:
    prefetch(array, rows[min(at + 4 * AHEAD, len(rows) - 1)])


@compiled_hint
def prefetch_each(array: Ints, places: Ints) -> None:
    for place in places:
        prefetch(array, place)


@compiled_hint
def prefetch_candidates(context: Context, most: int) -> None:
    """The newest posts of each."""
    index, limit = context.indexed, context.query.use_horizon
    for candidate in context.candidates[: context.sizes.known]:
        for use in newest_before(index.tag_uses, np.int64(candidate.tag), limit, most):
            prefetch(index.use_post, use)
            prefetch(index.post_tags.values, use)
    for candidate in context.candidates[: context.sizes.known]:
        for use in newest_before(index.tag_uses, np.int64(candidate.tag), limit, most):
            post = index.use_post[use]
            prefetch(index.post_moment, post)
            prefetch(index.post_author, post)
            prefetch(index.post_tags.offsets, post)
            prefetch(context.scratch.closeness, post)


@compiled_hint
def prefetch_vectors(index: IndexArrays, uses: Ints) -> None:
    for use in uses:
        vector = index.post_vectors[index.use_post[use]]
        for byte in range(0, len(vector), LINE_BYTES):
            prefetch(vector, byte)
