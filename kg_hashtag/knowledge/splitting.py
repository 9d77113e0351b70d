"""The words in a hashtag: `ClimateAction` and `climateaction` are both "climate action"."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

import numpy as np

from kg_hashtag.knowledge.table import Table
from kg_hashtag.knowledge.words import JOINER, STOP_WORDS, keys_of
from kg_hashtag.numeric.arrays import code_points
from kg_hashtag.numeric.hashing import numbering
from kg_hashtag.text.folding import fold
from kg_hashtag.text.hashtags import parts_of, shows_words
from kg_hashtag.text.segmentation import WordCosts, word_bounds

EXTRA_WORD_COST = 17.0
SHORTEST_RARE_WORD = 4


class Splitter:
    def __init__(self, table: Table, extra_words: Iterable[str] = ()) -> None:
        """Knows the lexicon's words, and as rare ones the extra words, such as those of posts."""
        extra = (word for word in extra_words if len(word) >= SHORTEST_RARE_WORD)
        costs = dict.fromkeys(extra, EXTRA_WORD_COST) | _word_costs(table)
        slots, keys, _ = numbering(keys_of(list(costs)))
        self._costs = WordCosts(slots, keys, np.fromiter(costs.values(), np.float32))

    def split(self, tag: str) -> list[str]:
        """Folded words. Where capitals mark the words, they are trusted."""
        parts = parts_of(tag)
        if shows_words(tag):
            return [fold(part) for part in parts]
        return [word for part in parts for word in self._split_run(fold(part))]

    def _split_run(self, letters: str) -> list[str]:
        if letters.isdigit():
            return [letters]
        bounds = word_bounds(self._costs, code_points([letters]).values).tolist()
        return [letters[start:end] for start, end in pairwise(bounds)]


@lru_cache(1)
def _word_costs(table: Table) -> dict[str, float]:
    """From how often each word is used in the glosses and in WordNet's tagged texts."""
    size, senses = len(table.words), table.senses
    uses = np.bincount(table.glosses.values, minlength=size) + np.bincount(
        senses.words, senses.uses + 0.5, size
    )
    costs = np.log(uses.sum() / uses.clip(0.5)).tolist()
    return {
        word: cost
        for word, cost, count in zip(table.words, costs, uses.tolist(), strict=True)
        if JOINER not in word
        and (
            len(word) >= SHORTEST_RARE_WORD or word in STOP_WORDS or (len(word) > 1 and count >= 10)
        )
    }
