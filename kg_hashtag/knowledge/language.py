"""Whether a text is English: each word gives evidence for or against, and the sum decides."""

import numpy as np

from kg_hashtag.knowledge.words import ENGLISH_STOP_WORDS, OTHER_STOP_WORDS
from kg_hashtag.numeric.arrays import Ints
from kg_hashtag.numeric.compiling import compiled_in_place

CONTENT_WORD, ENGLISH_STOP_WORD, OTHER_STOP_WORD, FALSE_FRIEND = range(4)
FALSE_FRIENDS = ("con", "den", "die", "hay", "im", "non", "plus", "pour", "sin", "son", "van")
"""Stop words of other languages that English posts use too."""
_STOP_WORDS = (
    dict.fromkeys(OTHER_STOP_WORDS, OTHER_STOP_WORD)
    | dict.fromkeys(FALSE_FRIENDS, FALSE_FRIEND)
    | dict.fromkeys([*ENGLISH_STOP_WORDS, "a", "i"], ENGLISH_STOP_WORD)
)
SHORT_WORD = 3


def stop_word_kinds(words: list[str]) -> Ints:
    return np.array([_STOP_WORDS.get(word, CONTENT_WORD) for word in words], np.int8)


@compiled_in_place
def english_evidence(stop_word_kind: int, letters: int, is_known: bool, is_name: bool) -> float:
    """Short words are shared by many languages, and names belong to none.

    An unknown word counts little, since it may be a name. Sums of these are exact in any order.
    """
    if stop_word_kind == ENGLISH_STOP_WORD:
        return 1.0 if letters >= SHORT_WORD else 0.25 * letters
    if stop_word_kind != CONTENT_WORD:
        return -0.25 if is_name or stop_word_kind == FALSE_FRIEND else -1.0
    if is_name or letters == 1:
        return 0.0
    if is_known:
        return 0.5 if letters > SHORT_WORD else 0.125
    return -0.25
