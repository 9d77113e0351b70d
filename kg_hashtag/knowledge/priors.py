"""The senses that a word or a hashtag may have, and how likely each is before any post is read.

A *score* is the log of a sense's odds against the word's meaning none of them: against its being a
name, an abbreviation or a new use that no ontology has. The weights were fitted to the
labels of the development draw in `benchmarks/labelled/hashtag-meanings.tsv`.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from kg_hashtag.knowledge.lexicon import Lexicon
from kg_hashtag.knowledge.sense_vectors import Sums, cosines, lemma_vectors
from kg_hashtag.knowledge.sources import Knowledge
from kg_hashtag.knowledge.table import (
    FROM_IMPORT,
    FROM_STARTER,
    FROM_WORDNET,
    GENERAL_RANK,
    NAME,
    OWN_RANK,
)
from kg_hashtag.knowledge.words import JOINER
from kg_hashtag.numeric.arrays import Flags, Floats, Ints, Rows, grouped, offsets_of

ANY_KIND = -1
"""Kinds of concept are asked for as bits: `1 << NOUN | 1 << NAME`."""
RANK_POWER = 1.2
OWN_WEIGHT, STARTER_WEIGHT, GENERAL_WEIGHT = 100.0, 0.6, 0.3
"""Beside 1 for a first sense that WordNet never saw in use."""
CUSTOM_WEIGHT = 0.25
"""Small, since a topic's hashtags include others' names: `#Brain` for neuroscience."""
SHARE_POWER, USES_POWER = 0.85, 0.45
OWN_SCORE, CUSTOM_SCORE, BARE_NAME_SCORE = 3.5, 1.7, -1.7
"""For the user's own word, for a customary hashtag, and for a surname, which many others bear."""
RARE_TITLE_SCORE, PLAIN_TITLE_SCORE, SHORTENED_TITLE_SCORE = 1.5, -6.0, -3.5
WORD_FIT, USUAL_WORD_COSINE = 4.2, 0.6
"""Word vectors know today's use: that of "twitter" lies far from the gloss about birds."""
BASE_SCORE, SHORTNESS = 1.2, -6.0
"""The second is divided by the number of letters: short words are often abbreviations."""


class Claims(NamedTuple):
    """Reasons to think that something means a concept, column by column. Several add up."""

    owners: Ints
    concepts: Ints
    weights: Floats
    """They share out the owner's likelihood among its senses."""
    scores: Floats

    def where(self, is_kept: Flags) -> "Claims":
        return Claims._make(column[is_kept] for column in self)

    def plus(self, others: "Claims") -> "Claims":
        return Claims._make(map(np.concatenate, zip(self, others, strict=True)))

    def pairs(self) -> Ints:
        """Each owner and concept as one number."""
        return self.owners.astype(np.int64) << 32 | self.concepts


class Choices(NamedTuple):
    senses: Rows
    scores: Floats
    """One for each of `senses.values`."""
    words: Sums
    """For each row, the vector of the word itself."""

    def take(self, rows: Ints) -> "Choices":
        places = Rows(self.senses.offsets, np.arange(len(self.scores))).take(rows)
        senses = Rows(places.offsets, self.senses.values[places.values])
        words = Sums(self.words.directions[rows], self.words.lengths[rows])
        return Choices(senses, self.scores[places.values], words)


def word_choices(
    knowledge: Knowledge, lemmas: Sequence[str], english: Flags, kinds: Ints | int = ANY_KIND
) -> Choices:
    # `#Apple` is customary for the company, so the word may be its name too.
    custom = customary_claims(knowledge, lemmas)
    names = custom.where(english[custom.owners] & (knowledge.table.kinds[custom.concepts] == NAME))
    claims = lemma_claims(knowledge, lemmas, english, kinds).plus(names)
    return choices_from(knowledge, claims, lemmas, lemma_vectors(lemmas))


def lemma_claims(
    knowledge: Knowledge, lemmas: Sequence[str], english: Flags, kinds: Ints | int
) -> Claims:
    """A lemma that is not English can mean only what the user's imports call so."""
    table, lexicon = knowledge.table, knowledge.lexicon
    rows = lexicon.sense_rows(lemmas)
    owners, ranks = rows.owners(), table.senses.ranks[rows.values]
    of_kinds = 1 << table.kinds[table.senses.concepts[rows.values]].astype(np.int64)
    rows = rows.where(
        (english[owners] | (ranks == OWN_RANK) | (ranks >= GENERAL_RANK))
        & (of_kinds & np.broadcast_to(kinds, len(lemmas))[owners] != 0)
    )
    concepts, _, ranks, uses, origins = (column[rows.values] for column in table.senses)
    owners, is_wordnet, is_own = rows.owners(), origins == FROM_WORDNET, ranks == OWN_RANK
    # Rows are in rank order, so WordNet's senses follow the user's own.
    places = rows.places() + 1 - np.bincount(owners, is_own, len(lemmas))[owners]
    weights = np.where(origins == FROM_STARTER, STARTER_WEIGHT, GENERAL_WEIGHT)
    weights[is_wordnet] = np.sqrt(uses[is_wordnet] + 1.0) / places[is_wordnet] ** RANK_POWER
    weights[is_own] = OWN_WEIGHT
    is_one_word = np.array([JOINER not in lemma for lemma in lemmas], np.bool_)[owners]
    is_bare_name = is_one_word & (table.kinds[concepts] == NAME) & ~lexicon.is_place[concepts]
    scores = USES_POWER * np.log(uses + 1.0) + OWN_SCORE * is_own
    scores += BARE_NAME_SCORE * (is_bare_name & is_wordnet)
    is_entity = (ranks >= GENERAL_RANK) & (origins == FROM_IMPORT) & (table.kinds[concepts] == NAME)
    if is_entity.any():
        scores[is_entity] += _title_scores(knowledge.lexicon, rows.values[is_entity])
    return Claims(owners, table.representatives[concepts], weights, scores)


def _title_scores(lexicon: Lexicon, senses: Ints) -> Floats:
    """Of entities. Any everyday phrase is the title of some song, and seldom means that.

    Nor does a title that needs its "(song)" to be told from the name's main sense. But a name
    too rare to have a vector can mean little else.
    """
    table, lemmas = lexicon.table, lexicon.lemma_rows
    words, concepts = table.senses.words[senses], table.senses.concepts[senses]
    salience = lemma_vectors([table.words[word] for word in words.tolist()]).lengths
    by_words = np.where(salience, PLAIN_TITLE_SCORE * (1 - salience).clip(0), RARE_TITLE_SCORE)
    is_shortened = lemmas.values[lemmas.offsets[table.representatives[concepts]]] != words
    return by_words + SHORTENED_TITLE_SCORE * is_shortened


def customary_claims(knowledge: Knowledge, hashtags: Sequence[str]) -> Claims:
    """By the concepts that these closed-up hashtags are customary for."""
    concepts = [knowledge.hashtag_concepts.get(letters, ()) for letters in hashtags]
    rows = Rows(offsets_of(map(len, concepts)), np.fromiter(chain(*concepts), np.int32))
    ones = np.ones(len(rows.values))
    return Claims(rows.owners(), rows.values, CUSTOM_WEIGHT * ones, CUSTOM_SCORE * ones)


def choices_from(
    knowledge: Knowledge, claims: Claims, spellings: Sequence[str], vectors: Sums
) -> Choices:
    """The owners of the claims are these spellings, which have these vectors."""
    pairs, numbers = np.unique(claims.pairs(), return_inverse=True)
    owners, concepts = pairs >> 32, pairs & 0xFFFFFFFF
    weights = np.bincount(numbers, claims.weights, len(pairs))
    shares = weights / np.bincount(owners, weights)[owners]
    senses = knowledge.sense_vectors.holding(concepts)
    fits = cosines(vectors.directions, owners, senses, concepts) - USUAL_WORD_COSINE
    letters = np.array([len(spelling.encode()) for spelling in spellings])
    scores = (
        SHARE_POWER * np.log(shares)
        + np.bincount(numbers, claims.scores, len(pairs))
        + WORD_FIT * fits * (vectors.lengths[owners] > 0)
        + BASE_SCORE
        + SHORTNESS / letters[owners]
    )
    return Choices(grouped(owners, concepts, len(spellings)), scores, vectors)
