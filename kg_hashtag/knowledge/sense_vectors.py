"""Concepts in the space of the shipped word vectors, so that a text can be compared with a sense.

A concept's vector sums the directions of its gloss, its lemmas and its cues. To that come the
concepts above and below it, and the words that SemCor has around it (`training/usages.py`).
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from importlib import resources
from typing import NamedTuple

import numpy as np

from kg_hashtag.knowledge.embeddings import NO_WORD, embeddings
from kg_hashtag.knowledge.lexicon import Lexicon
from kg_hashtag.knowledge.words import JOINER, keys_of
from kg_hashtag.numeric.arrays import Flags, Floats, Ints, Rows, grouped, offsets_of
from kg_hashtag.numeric.byte_vectors import (
    DIMENSIONS,
    UNIT,
    add_vector,
    as_bytes,
    cosine,
    take_direction,
)
from kg_hashtag.numeric.compiling import compiled
from kg_hashtag.numeric.hashing import positions

USAGES_FILE = "sense-usages.npz"
LEMMA_WEIGHT, NEIGHBOUR_WEIGHT = 0.5, 0.55
MOST_NEIGHBOURS = 12


class Sums(NamedTuple):
    directions: Ints
    lengths: Floats
    """0 for a sum of nothing. A lemma's is its salience."""

    def totals(self) -> Floats:
        return self.directions * (self.lengths[:, None] / UNIT)


def lemma_vectors(lemmas: Sequence[str]) -> Sums:
    return _phrase_vectors([lemma.split(JOINER) for lemma in lemmas])


def summed(rows: Rows, vectors: Ints, weights: Floats | Flags | None = None) -> Sums:
    """For each row, the sum of the vectors that it numbers. `weights` go with its values."""
    weights = np.ones(len(rows.values)) if weights is None else weights
    values = rows.values.astype(np.int32, copy=False)
    return Sums(*_summed(rows.offsets, values, vectors, weights.astype(np.float32, copy=False)))


def cosines(left: Ints, left_rows: Ints, right: Ints, right_rows: Ints) -> Floats:
    """Of pairs of vectors, which are given by their rows."""
    return _cosines(left, left_rows.astype(np.int32), right, right_rows.astype(np.int32))


class SenseVectors:
    """Each is worked out when first asked for: a text needs a few hundred of 120,000."""

    def __init__(self, lexicon: Lexicon, cues: Mapping[int, Iterable[str]]) -> None:
        self._lexicon, self._table, self._cues = lexicon, lexicon.table, cues
        size = self._table.size
        self._described = np.zeros((size, DIMENSIONS), np.int8)
        self._vectors = np.zeros((size, DIMENSIONS), np.int8)
        self._is_described, self._is_done = np.zeros(size, np.bool_), np.zeros(size, np.bool_)

    def holding(self, concepts: Ints) -> Ints:
        """A row for every concept, of which at least these are filled in."""
        if len(missing := concepts[~self._is_done[concepts]]):
            new = np.unique(missing)
            above, below = (rows.take(new) for rows in self._neighbours)
            self._describe(np.concatenate((new, above.values, below.values)))
            around = sum(_unit(summed(rows, self._described)) for rows in (above, below))
            total = as_bytes(self._described[new] / UNIT + NEIGHBOUR_WEIGHT * around) / UNIT
            rows, usages = self._usages
            self._vectors[new] = as_bytes(total + usages[rows[new]] / UNIT)
            self._is_done[new] = True
        return self._vectors

    def _describe(self, concepts: Ints) -> None:
        """From each one's own words."""
        new = np.unique(concepts[~self._is_described[concepts]])
        words = self._table.words
        glosses = self._table.glosses.take(new)
        lemmas = self._lexicon.lemma_rows.take(new).named(words)
        cues = [self._cues.get(concept, ()) for concept in new.tolist()]
        of_lemmas, of_cues = (
            _phrase_vectors([JOINER.join(own).split(JOINER) if own else [] for own in texts])
            for texts in (lemmas, cues)
        )
        of_glosses = _word_sums(Rows(glosses.offsets, self._word_numbers[glosses.values]))
        self._described[new] = as_bytes(
            _unit(of_glosses) + LEMMA_WEIGHT * _unit(of_lemmas) + _unit(of_cues)
        )
        self._is_described[new] = True

    @cached_property
    def _word_numbers(self) -> Ints:
        """For each word of the table, its number among the embeddings."""
        return positions(*embeddings().costs[:2], self._lexicon.keys)

    @cached_property
    def _neighbours(self) -> list[Rows]:
        """Those above each concept, and those below, by links of any kind."""
        table = self._table
        ends = table.representatives[[table.links.sources, table.links.targets]]
        lower, upper = ends[:, ends[0] != ends[1]]
        both = grouped(lower, upper, table.size), grouped(upper, lower, table.size)
        return [rows.first(MOST_NEIGHBOURS) for rows in both]

    @cached_property
    def _usages(self) -> tuple[Ints, Ints]:
        """For each concept its row, and the rows. The last is zero, for all that SemCor lacks."""
        with (
            (resources.files("kg_hashtag.ontologies") / USAGES_FILE).open("rb") as file,
            np.load(file) as saved,
        ):
            iris, usages = saved["iris"].tobytes().decode().split(), saved["usages"]
        rows, numbers = np.full(self._table.size + 1, -1, np.int32), self._table.iri_numbers
        rows[[numbers.get(iri, -1) for iri in iris]] = np.arange(len(iris))
        return rows, np.concatenate((usages, np.zeros((1, DIMENSIONS), np.int8)))


def _unit(sums: Sums) -> Floats:
    return sums.directions * np.float32(1 / UNIT)


def _phrase_vectors(phrases: Sequence[Sequence[str]]) -> Sums:
    keys = keys_of([word for phrase in phrases for word in phrase])
    return _word_sums(Rows(offsets_of(map(len, phrases)), positions(*embeddings().costs[:2], keys)))


def _word_sums(rows: Rows) -> Sums:
    words, rows = embeddings(), rows.where(rows.values != NO_WORD)
    return summed(rows, words.vectors, words.salience[rows.values])


@compiled
def _summed(offsets: Ints, values: Ints, vectors: Ints, weights: Floats) -> tuple[Ints, Floats]:
    directions = np.zeros((len(offsets) - 1, DIMENSIONS), np.int8)
    lengths, total = np.zeros(len(directions), np.float32), np.zeros(DIMENSIONS, np.float32)
    for row in range(len(directions)):
        for at in range(offsets[row], offsets[row + 1]):
            add_vector(total, vectors[values[at]], weights[at])
        if total.any():
            lengths[row] = take_direction(total, directions[row])
    return directions, lengths


@compiled
def _cosines(left: Ints, left_rows: Ints, right: Ints, right_rows: Ints) -> Floats:
    found = np.empty(len(left_rows), np.float32)
    for at in range(len(found)):
        found[at] = cosine(left[left_rows[at]], right[right_rows[at]])
    return found
