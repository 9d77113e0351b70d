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

PROBES = 4
"""The original is sought from this many parts of a post, since changed words mislead in some."""


@compiled
def find_copies(
    terms: Terms, posts_with_term: Ints, first_post: int, term_posts: Lists, words: Rows, size: int
) -> Flags:
    """Whether each new post is a copy. There are `size` distinct words."""
    is_copy = np.zeros(len(terms.offsets) - 1, np.bool_)
    last_holder = np.full(size, -1, np.int32)
    for new in range(len(is_copy)):
        post, start = first_post + new, terms.offsets[new]
        length, own = terms.offsets[new + 1] - start, words.offsets[post + 1] - words.offsets[post]
        is_copy[new] = own == 0
        for probe in range(PROBES):
            part = start + length * probe // PROBES, start + length * (probe + 1) // PROBES
            other = _likeliest_original(terms, posts_with_term, term_posts, *part)
            if other >= 0 and 3 * _shared_words(words, post, other, last_holder) >= 2 * own:
                is_copy[new] = True
                break
    return is_copy


@compiled_in_place
def _likeliest_original(
    terms: Terms, posts_with_term: Ints, term_posts: Lists, start: int, end: int
) -> int:
    """The last earlier post with the rarest of these words and pairs that is not new, or -1."""
    rarest, fewest = -1, UNLIMITED
    for at in range(start, end):
        if terms.kinds[at] in (WORD, PAIR) and 1 < posts_with_term[at] < fewest:
            rarest, fewest = at, posts_with_term[at]
    if rarest < 0:
        return -1
    first, _ = span_before(term_posts, terms.keys[rarest], UNLIMITED)
    return term_posts.arena[first + fewest - 2]  # `fewest` counts the new post too


@compiled_in_place
def _shared_words(words: Rows, post: int, other: int, last_holder: Ints) -> int:
    for at in range(words.offsets[other], words.offsets[other + 1]):
        last_holder[words.values[at]] = other
    shared = 0
    for at in range(words.offsets[post], words.offsets[post + 1]):
        shared += last_holder[words.values[at]] == other
    return shared
