"""Word segmentation by the Viterbi algorithm: the cheapest way to read a run of letters as words.

Costs are negative log probabilities. Letters that no known word covers make one unknown word.
"""

from typing import NamedTuple

import numpy as np

from kg_hashtag.numeric.arrays import Floats, Ints
from kg_hashtag.numeric.compiling import compiled
from kg_hashtag.numeric.hashing import EMPTY, FIRST_STATE, hash_on, slot_of

UNKNOWN_COST, UNKNOWN_LETTER_COST = 10.0, 3.0
WORD_COST = 2.0
"""Added for every word, since a name is likelier than the short words that happen to spell it."""
LONGEST_WORD = 20


class WordCosts(NamedTuple):
    """A hash table of words, by the key of their letters."""

    slots: Ints
    keys: Ints
    costs: Floats


@compiled
def word_bounds(words: WordCosts, letters: Ints) -> Ints:
    """Where each word starts, and where the last one ends. A known word stays whole."""
    size = len(letters)
    if (
        words.slots[slot_of(words.slots, words.keys, hash_on(FIRST_STATE, letters, 0, size))]
        != EMPTY
    ):
        return np.arange(2) * size
    totals, starts = np.full(size + 1, np.inf), np.zeros(size + 1, np.int64)
    totals[0] = 0
    unknown_total, unknown_start = UNKNOWN_COST, 0
    for start in range(size):
        key = FIRST_STATE
        for end in range(start + 1, min(size, start + LONGEST_WORD) + 1):
            key = hash_on(key, letters, end - 1, end)
            word = words.slots[slot_of(words.slots, words.keys, key)]
            if word != EMPTY and totals[start] + words.costs[word] + WORD_COST < totals[end]:
                totals[end], starts[end] = totals[start] + words.costs[word] + WORD_COST, start
        end, unknown_total = start + 1, unknown_total + UNKNOWN_LETTER_COST
        if unknown_total + WORD_COST <= totals[end]:
            totals[end], starts[end] = unknown_total + WORD_COST, unknown_start
        if totals[end] + UNKNOWN_COST < unknown_total:
            unknown_total, unknown_start = totals[end] + UNKNOWN_COST, end
    bounds, first = np.empty(size + 1, np.int64), size
    bounds[first] = size
    while bounds[first]:
        bounds[first - 1] = starts[bounds[first]]
        first -= 1
    return bounds[first:]
