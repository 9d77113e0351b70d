"""The few things that a post is about: its most telling nouns, in the senses that they have."""

from typing import NamedTuple

import numpy as np

from kg_hashtag.knowledge.disambiguation import Archive, Disambiguator
from kg_hashtag.knowledge.reading import Reading
from kg_hashtag.knowledge.sources import Knowledge
from kg_hashtag.knowledge.words import keys_of
from kg_hashtag.numeric.arrays import Floats, Ints, Rows, grouped

MOST_TRIED, MOST_MENTIONS = 5, 4
LEAST_SALIENCE, UNKNOWN_SALIENCE = 0.3, 0.9
"""A word that has no vector is rare, or the user's own, and so tells much."""
LEAST_SUBJECT_SHARE = 0.2
LEAST_CONFIDENCE = 0.6


class Denoted(NamedTuple):
    """Links to concepts, column by column and sorted by owner."""

    owners: Ints
    """Positions among the things that were asked about."""
    concepts: Ints
    weights: Floats


def mentions(knowledge: Knowledge, reading: Reading, archive: Archive) -> Denoted:
    """A weight is the confidence, times the word's salience beside that of the text's best."""
    chooser = Disambiguator(knowledge, reading, archive)
    lengths = chooser.priors.words.lengths
    salience = np.where(lengths, lengths, UNKNOWN_SALIENCE)
    senses, odds = chooser.priors.senses, np.exp(chooser.priors.scores)
    of_subjects, of_all = (
        np.bincount(senses.owners(), some, len(salience))
        for some in (odds * knowledge.is_subject[senses.values], odds)
    )
    is_tried = (salience >= LEAST_SALIENCE) & (of_subjects > LEAST_SUBJECT_SHARE * of_all)

    places = is_tried[chooser.entries].nonzero()[0]
    owners, size = reading.rows.owners()[places], len(reading.english)
    # By salience and then by lemma, so that a text comes out the same in any batch.
    entries = chooser.entries[places]
    ranks = np.empty(len(salience), np.int64)
    ranks[np.lexsort((keys_of(chooser.lemmas), -salience))] = np.arange(len(salience))
    distinct = np.unique(owners.astype(np.int64) << 32 | ranks[entries], return_index=True)[1]
    tried = grouped(owners[distinct], places[distinct], size).first(MOST_TRIED)

    concepts, confidences = chooser.senses_at(tried.values, is_no_verb=reading.is_no_verb)
    owners, telling = tried.owners(), salience[chooser.entries[tried.values]]
    is_kept = knowledge.is_subject[concepts] & (confidences >= LEAST_CONFIDENCE)
    pairs = np.where(is_kept, owners.astype(np.int64) << 32 | concepts, -1)
    is_first = np.zeros(len(pairs), np.bool_)
    is_first[np.unique(pairs, return_index=True)[1]] = True
    kept = Rows(tried.offsets, np.arange(len(pairs))).where(is_kept & is_first)
    kept = kept.first(MOST_MENTIONS)
    at, best = kept.values, kept.values[kept.offsets[kept.owners()]]
    return Denoted(owners[at], concepts[at], confidences[at] * telling[at] / telling[best])
