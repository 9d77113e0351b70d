"""Near-duplicate detection: a post is a *copy* if two thirds of its words are one earlier post's.

The postings lead to the original, so no signatures are kept: it holds the copy's rarest terms.
Terms are compared by the *level* of their rank, which few changes to earlier posts move.
"""

import numpy as np

from kg_hashtag.index.norms import LOG_UNIT, rank_log
from kg_hashtag.index.term_lists import TermLists, fetch, rank_of, seek_in, term_slot
from kg_hashtag.index.terms import PAIR, Terms
from kg_hashtag.index.varints import with_byte
from kg_hashtag.numeric.arrays import Flags, Ints, Rows
from kg_hashtag.numeric.compiling import compiled, compiled_in_place
from kg_hashtag.records.limits import UNLIMITED
from kg_hashtag.text.scanner import WORD

PROBES = 3
"""The original is sought from this many parts of a post, since changed words mislead in some."""


@compiled_in_place
def level_of(log: int) -> int:
    """From a `rank_log`: 0 if no earlier post holds the term, and one more for 65% more posts."""
    return log // (LOG_UNIT // 2)


COMMON_RANK = next(rank for rank in range(UNLIMITED) if level_of(rank_log(rank)) == 6)
"""Lower ranks are tried first, since they are quick to look up and are usually enough."""


@compiled
def find_copies(
    posts: Ints, words: Rows, terms: Terms, ranks: Ints, lists: TermLists, coded: Rows, size: int
) -> tuple[Flags, Ints]:
    """Whether each of these posts is a copy, and the highest level of a term that led there.

    A term's rank is looked up where it is given as 0. `coded` holds the tokens of all posts, of
    which `size` are distinct.
    """
    # Many passes, since the look-ups of a short loop wait for memory side by side.
    rarest, probe_levels = np.empty(len(posts) * PROBES, np.int64), np.zeros(len(posts), np.int8)
    for at in range(len(rarest)):
        new, place = at // PROBES, at % PROBES
        start, end = terms.offsets[new], terms.offsets[new + 1]
        step = (end - start + PROBES - 1) // PROBES
        part = start + step * place, min(end, start + step * (place + 1))
        for limit in (COMMON_RANK, UNLIMITED):
            rarest[at], level = _rarest_known(lists, terms, ranks, int(posts[new]), limit, *part)
            if rarest[at] >= 0:
                probe_levels[new] = max(int(probe_levels[new]), level)
                break
    (probes,) = np.nonzero(rarest >= 0)
    slots, lasts = np.empty(len(probes), np.int64), np.empty(len(probes), np.int32)
    for at, probe in enumerate(probes):
        slots[at] = term_slot(lists.keys, terms.keys[rarest[probe]])
    fetch(lists, slots, lasts)
    for at, probe in enumerate(probes):
        earlier = seek_in(lists, lists.entries[slots[at]], posts[probe // PROBES])
        lasts[at] = lists.post_of_id[earlier.id]
    fetched = np.empty(len(probes), np.int8)
    for at, last in enumerate(lasts):
        fetched[at] = coded.values[coded.offsets[last]] | coded.values[coded.offsets[last + 1] - 1]

    lengths = words.offsets[1:] - words.offsets[:-1]
    is_copy, last_holder = lengths == 0, np.full(size + 1, -1, np.int32)
    for at, probe in enumerate(probes):
        new = int(probe) // PROBES
        if is_copy[new]:
            continue
        shared = _shared_words(words, new, coded, lasts[at], last_holder)
        if lengths[new] <= 3 * shared < 2 * lengths[new]:
            # That may be another copy, with changes of its own. The first has none.
            first = lists.post_of_id[seek_in(lists, lists.entries[slots[at]], 0).id]
            shared = _shared_words(words, new, coded, first, last_holder)
        is_copy[new] = 3 * shared >= 2 * lengths[new]
    return is_copy, probe_levels


@compiled_in_place
def may_change(
    kind: int, old_level: int, level: int, has_new_holders: bool, probe_level: int
) -> bool:
    """Whether a post must be judged again after a change earlier in one of its terms' lists.

    Only if the term's level moved, or its first or previous holder is another post, and even then
    not if it was and is too common to lead anywhere.
    """
    is_changed = has_new_holders or old_level != level
    return is_changed and kind in (WORD, PAIR) and min(old_level, level) <= probe_level


@compiled_in_place
def _rarest_known(
    lists: TermLists, terms: Terms, ranks: Ints, post: int, limit: int, start: int, end: int
) -> tuple[int, int]:
    """The first of the rarest words and pairs that an earlier post holds, or -1, and its level."""
    rarest, lowest = -1, UNLIMITED
    for at in range(start, end):
        if terms.kinds[at] in (WORD, PAIR):
            rank = int(ranks[at]) or rank_of(lists, terms.keys[at], post, limit)
            if 1 < rank < limit and level_of(rank_log(rank)) < lowest:
                rarest, lowest, limit = at, level_of(rank_log(rank)), rank
                if lowest == 1:
                    break
    return rarest, lowest


@compiled_in_place
def _shared_words(words: Rows, row: int, coded: Rows, other: int, last_holder: Ints) -> int:
    token = 0
    for at in range(coded.offsets[other + 1] - 1, coded.offsets[other] - 1, -1):
        # With no branch: until a token is whole, the last entry is written.
        token, is_whole = with_byte(token, coded.values[at]), int(coded.values[at]) >> 7
        last_holder[token | ~is_whole] = other
        token &= ~is_whole
    shared = 0
    for at in range(words.offsets[row], words.offsets[row + 1]):
        shared += last_holder[words.values[at]] == other
    return shared
