"""Near-duplicate detection: a post is a *copy* if two thirds of its words are one earlier post's.

The postings lead to the original, so no signatures are kept: it holds the copy's rarest terms.
"""

import numpy as np

from kg_hashtag.index.postings import Lists, span_before
from kg_hashtag.index.terms import PAIR, Terms
from kg_hashtag.numeric.arrays import Flags, Ints, Rows
from kg_hashtag.numeric.compiling import compiled, compiled_in_place
from kg_hashtag.records.limits import UNLIMITED
from kg_hashtag.text.scanner import WORD

PROBES = 3
"""The original is sought from this many parts of a post, since changed words mislead in some."""


@compiled
def find_copies(
    terms: Terms, posts_with_term: Ints, first_post: int, term_posts: Lists, words: Rows, size: int
) -> Flags:
    """Whether each new post is a copy. There are `size` distinct words."""
    posts = len(terms.offsets) - 1
    # Three passes, since the look-ups of a short loop wait for memory side by side.
    rarest = np.empty(posts * PROBES, np.int64)
    for at in range(len(rarest)):
        start, end, probe = (
            terms.offsets[at // PROBES],
            terms.offsets[at // PROBES + 1],
            at % PROBES,
        )
        step = (end - start + PROBES - 1) // PROBES
        part = start + step * probe, min(end, start + step * (probe + 1))
        rarest[at] = _rarest_known(terms.kinds, posts_with_term, *part)
    (probes,) = np.nonzero(rarest >= 0)
    firsts, lasts = np.empty(len(probes), np.int32), np.empty(len(probes), np.int32)
    for at, term in enumerate(rarest[probes]):
        start, _ = span_before(term_posts, terms.keys[term], UNLIMITED)
        firsts[at] = term_posts.arena[start]
        lasts[at] = term_posts.arena[start + posts_with_term[term] - 2]  # the new post is counted

    lengths = words.offsets[first_post + 1 :] - words.offsets[first_post:-1]
    is_copy, last_holder = lengths == 0, np.full(size, -1, np.int32)
    for at, new in enumerate(probes // PROBES):
        post = first_post + int(new)
        shared = _shared_words(words, post, lasts[at], last_holder)
        if lengths[new] <= 3 * shared < 2 * lengths[new]:
            # That may be another copy, with changes of its own. The first has none.
            shared = _shared_words(words, post, firsts[at], last_holder)
        is_copy[new] |= 3 * shared >= 2 * lengths[new]
    return is_copy


@compiled_in_place
def _rarest_known(kinds: Ints, posts_with_term: Ints, start: int, end: int) -> int:
    """The rarest of these words and pairs that an earlier post holds, or -1."""
    rarest, fewest = -1, UNLIMITED
    for at in range(start, end):
        if kinds[at] in (WORD, PAIR) and 1 < posts_with_term[at] < fewest:
            rarest, fewest = at, posts_with_term[at]
    return rarest


@compiled_in_place
def _shared_words(words: Rows, post: int, other: int, last_holder: Ints) -> int:
    for at in range(words.offsets[other], words.offsets[other + 1]):
        last_holder[words.values[at]] = other
    shared = 0
    for at in range(words.offsets[post], words.offsets[post + 1]):
        shared += last_holder[words.values[at]] == other
    return shared
