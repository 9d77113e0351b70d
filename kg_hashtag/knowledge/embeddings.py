"""The shipped English word vectors. A text's vector is the sum of its words', of length 1.

They are distilled from a sentence model by `training/vectors.py`. The longer a word's vector, the
more the word tells of a text's subject: that length is its *salience*.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kg_hashtag.disk.arrays import shipped_arrays, write_arrays
from kg_hashtag.numeric.arrays import Floats, Ints, Rows, code_points
from kg_hashtag.numeric.byte_vectors import DIMENSIONS, add_vector, as_bytes, take_direction
from kg_hashtag.numeric.compiling import compiled, compiled_in_place, compiled_part
from kg_hashtag.numeric.hashing import (
    EMPTY,
    FIRST_STATE,
    hash_on,
    letter_keys,
    numbering,
    slot_of,
)
from kg_hashtag.text.scanner import EMOJI, WORD
from kg_hashtag.text.segmentation import WordCosts, word_bounds
from kg_hashtag.text.tokens import Tokens

FILE = "word-vectors.bin"
NO_WORD = EMPTY
PLURAL_S = ord("s")
SHORTEST_SINGULAR = SHORTEST_PIECE = 3


class Embeddings(NamedTuple):
    """Words are numbered from the commonest down, and found by the key of their bare letters."""

    costs: WordCosts
    """By Zipf's law, from that order."""
    letters: Rows
    bases: Ints
    """For each word, its dictionary form."""
    vectors: Ints
    salience: Floats


@cache
def embeddings() -> Embeddings:
    saved = shipped_arrays(FILE)
    costs = WordCosts(saved["slots"], saved["keys"], saved["costs"])
    letters = Rows(saved["offsets"], saved["letters"])
    return Embeddings(costs, letters, saved["bases"], saved["vectors"], saved["salience"])


def save_embeddings(
    path: Path, words: Sequence[str], bases: Sequence[str], vectors: Floats
) -> None:
    """Laid out as they are read, and not compressed: every start would pay for either."""
    number_of, letters = {word: number for number, word in enumerate(words)}, code_points(words)
    slots, keys, _ = numbering(letter_keys(letters))
    contents = {
        "slots": slots,
        "keys": keys,
        "costs": np.log(np.arange(len(keys), dtype=np.float32) * 10 + 100),
        "offsets": letters.offsets.astype(np.int32),
        "letters": letters.values,
        "bases": np.array([number_of.get(base, at) for at, base in enumerate(bases)], np.int32),
        "vectors": as_bytes(vectors),
        "salience": np.linalg.norm(vectors, axis=1).astype(np.float32),
    }
    write_arrays(path, contents)


def text_vectors(tokens: Tokens) -> Ints:
    """A row for each text, of zeros if it has no known word. Hashtags do not count."""
    return _text_vectors(embeddings(), tokens.rows, word_numbers(tokens))


def hashtag_vectors(letters: Rows) -> Ints:
    """A row for each hashtag, from the words that its bare letters spell."""
    return _hashtag_vectors(embeddings(), letters)


def word_numbers(tokens: Tokens) -> Ints:
    """For each distinct token, its number among the embeddings, or NO_WORD."""
    return _word_numbers(embeddings(), tokens.kinds, tokens.letters)


@compiled_in_place
def word_with_key(words: Embeddings, key: int) -> int:
    return words.costs.slots[slot_of(words.costs.slots, words.costs.keys, key)]


@compiled_part
def add_hashtag(total: Floats, words: Embeddings, letters: Ints) -> None:
    """Short pieces are left out: they are what a name or an acronym falls into."""
    bounds = word_bounds(words.costs, letters)
    for at in range(len(bounds) - 1):
        word = word_with_key(words, hash_on(FIRST_STATE, letters, bounds[at], bounds[at + 1]))
        if word != NO_WORD and (bounds[at + 1] - bounds[at] >= SHORTEST_PIECE or len(bounds) == 2):
            add_vector(total, words.vectors[word], words.salience[word])


@compiled
def _hashtag_vectors(words: Embeddings, letters: Rows) -> Ints:
    directions = np.empty((len(letters.offsets) - 1, DIMENSIONS), np.int8)
    total = np.zeros(DIMENSIONS, np.float32)
    for tag in range(len(directions)):
        add_hashtag(total, words, letters.values[letters.offsets[tag] : letters.offsets[tag + 1]])
        take_direction(total, directions[tag])
    return directions


@compiled
def _text_vectors(words: Embeddings, texts: Rows, numbers: Ints) -> Ints:
    """Text `i` has the words `numbers[texts.row(i)]`."""
    directions = np.empty((len(texts.offsets) - 1, DIMENSIONS), np.int8)
    total = np.zeros(DIMENSIONS, np.float32)
    for text in range(len(directions)):
        for at in range(texts.offsets[text], texts.offsets[text + 1]):
            word = numbers[texts.values[at]]
            if word != NO_WORD:
                add_vector(total, words.vectors[word], words.salience[word])
        take_direction(total, directions[text])
    return directions


@compiled
def _word_numbers(words: Embeddings, kinds: Ints, letters: Rows) -> Ints:
    numbers = np.full(len(kinds), NO_WORD, np.int32)
    for token in range(len(kinds)):
        start, end = letters.offsets[token], letters.offsets[token + 1]
        if kinds[token] not in (WORD, EMOJI):
            continue
        word = word_with_key(words, hash_on(FIRST_STATE, letters.values, start, end))
        if (
            word == NO_WORD
            and end - start > SHORTEST_SINGULAR
            and letters.values[end - 1] == PLURAL_S
        ):
            word = word_with_key(words, hash_on(FIRST_STATE, letters.values, start, end - 1))
        numbers[token] = word
    return numbers
