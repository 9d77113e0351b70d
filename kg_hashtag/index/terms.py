"""The terms by which posts and drafts are matched, each as a 64-bit key."""

from typing import Any, NamedTuple

import numpy as np

from kg_hashtag.numeric.arrays import Ints, Rows
from kg_hashtag.numeric.compiling import compiled, compiled_in_place
from kg_hashtag.numeric.hashing import FIRST_STATE, hash_on, joined_key, letter_keys
from kg_hashtag.text.scanner import HASHTAG, HOST, WORD
from kg_hashtag.text.tokens import Tokens

PAIR, STEM = 6, 7
"""Kinds of term beyond the kinds of token: two neighbours, and the start of a long word."""
STEM_LETTERS = 5


class Terms(NamedTuple):
    """Text `i` has the terms from `offsets[i]` to `offsets[i + 1]`, with repeats."""

    offsets: Ints
    keys: Ints
    kinds: Ints
    tokens: Ints
    """Where in the batch's tokens the term ends."""


def terms_of(tokens: Tokens) -> Terms:
    return terms_of_letters(tokens.rows, tokens.kinds, tokens.letters)


def terms_of_letters(rows: Rows, kinds: Ints, letters: Rows) -> Terms:
    return Terms(*_terms(rows, kinds, letters))


@compiled_in_place
def idf(posts_with_term: Any, posts: int) -> Any:
    """Inverse document frequency, which stays above zero even for a term in every post."""
    return np.log(np.float32((posts + 1.5) / (posts_with_term + 0.5)))


@compiled
def _terms(rows: Rows, token_kinds: Ints, letters: Rows) -> tuple[Ints, Ints, Ints, Ints]:
    whole = letter_keys(letters)
    offsets = np.zeros_like(rows.offsets)
    keys = np.empty(3 * len(rows.values), np.int64)
    kinds = np.empty(len(keys), np.int8)
    tokens = np.empty(len(keys), np.int32)
    count = 0
    for text in range(len(offsets) - 1):
        previous = 0
        for at in range(rows.offsets[text], rows.offsets[text + 1]):
            token = rows.values[at]
            kind, start = token_kinds[token], letters.offsets[token]
            key = joined_key(whole[token], kind)
            keys[count], kinds[count], tokens[count] = key, kind, at
            count += 1
            # A pair reaches across hashtags and links, which the draft may not have yet.
            if kind in (HASHTAG, HOST):
                continue
            if previous:
                keys[count], kinds[count], tokens[count] = joined_key(previous, key), PAIR, at
                count += 1
            previous = key
            if kind == WORD and letters.offsets[token + 1] - start >= STEM_LETTERS:
                stem = hash_on(FIRST_STATE, letters.values, start, start + STEM_LETTERS)
                keys[count], kinds[count], tokens[count] = joined_key(stem, STEM), STEM, at
                count += 1
        offsets[text + 1] = count
    return offsets, keys[:count], kinds[:count], tokens[:count]
