"""Sums and cosines of the shipped word vectors, in floating point."""

import re
from functools import cache
from itertools import pairwise

import numpy as np

from kg_hashtag.knowledge.embeddings import embeddings, hashtag_vectors
from kg_hashtag.numeric.arrays import code_points
from kg_hashtag.numeric.byte_vectors import DIMENSIONS, UNIT

_LETTERS = "".join(map(chr, embeddings().letters.values.tolist()))
SPELLINGS = [_LETTERS[start:end] for start, end in pairwise(embeddings().letters.offsets.tolist())]
WORDS = {word: number for number, word in enumerate(SPELLINGS)}
NOTHING = np.zeros(DIMENSIONS)


def word_vector(word):
    return embeddings().vectors[WORDS[word]] / UNIT if word in WORDS else NOTHING


def salience_of(word):
    return float(embeddings().salience[WORDS[word]]) if word in WORDS else 0


def base_of(word):
    return SPELLINGS[embeddings().bases[WORDS[word]]] if word in WORDS else word.removesuffix("s")


def direction(vector):
    """Of length 1, and rounded as a stored vector is."""
    return np.rint(vector * UNIT / max(1e-9, np.linalg.norm(vector))).clip(-127, 127) / UNIT


def text_vector(text):
    words = re.findall(r"[#@]?\w+", text.lower())
    return direction(sum((salience_of(word) * word_vector(word) for word in words), NOTHING))


def post_vector(text):
    """Rounded again, to the 16 steps that the index keeps."""
    steps = np.repeat([16, 8], DIMENSIONS // 2)
    return np.rint(np.rint(text_vector(text) * UNIT) / steps).clip(-8, 7) * steps / UNIT


@cache
def hashtag_vector(key):
    """The product's own, which `test_words.py` checks."""
    return hashtag_vectors(code_points([key]))[0] / UNIT


def cosine(one, other):
    return float(one @ other)
