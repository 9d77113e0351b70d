"""What a data folder's hashtags, terms and posts mean, by the evidence of its posts."""

from collections.abc import Sequence
from functools import partial
from typing import Self

import numpy as np

from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.lemmas import Lemmas
from kg_hashtag.index.snapshots import Snapshots, round_size
from kg_hashtag.knowledge.disambiguation import Archive, Chosen, senses_in_archive
from kg_hashtag.knowledge.hashtag_senses import has_senses, hashtag_senses
from kg_hashtag.knowledge.mentions import LEAST_CONFIDENCE, Denoted, mentions
from kg_hashtag.knowledge.reading import read_tokens
from kg_hashtag.knowledge.sense_vectors import summed
from kg_hashtag.knowledge.sources import Knowledge
from kg_hashtag.knowledge.words import OTHER_STOP_WORDS, closed_up, is_content
from kg_hashtag.numeric.arrays import Floats, Rows
from kg_hashtag.numeric.byte_vectors import as_bytes
from kg_hashtag.text.tokens import tokenise

LEAST_HASHTAG_CONFIDENCE = 0.75
NEWEST_USES = 256
COMPANION_WEIGHT = 0.7
"""Of a post's other hashtags together, beside 1 for its words."""
WEIGHT_STEPS = 20
"""Weights are rounded up to twentieths, so that a few new posts change few of them."""


class Meanings:
    """A part of a corpus: `corpus.part(Meanings).refresh()`, with the corpus locked.

    Terms and texts are read against the archive as it was at its last round size.
    """

    knowledge: Knowledge
    basis: str
    """While it is the same, so are the meanings of terms and of texts."""
    _archive: Archive

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._lemmas = corpus, corpus.part(Lemmas)
        self._first_seen = Snapshots(corpus, lambda _: corpus.revision, 1)

    def refresh(self) -> Self:
        self.knowledge = self._lemmas.refresh().knowledge
        size = round_size(len(self._corpus.index))
        self._archive = partial(self._lemmas.contexts, horizon=size)
        self.basis = repr((self.knowledge.digests, size, self._first_seen.at(size)))
        return self

    def of_hashtags(self, keys: Sequence[str]) -> Denoted:
        """Each one's meaning and its equivalents, weighted by confidence.

        What the user has linked, or their own vocabulary ties to it, is certain.
        """
        knowledge = self.knowledge
        found: list[dict[int, float]] = [
            dict.fromkeys(knowledge.stated_concepts(closed_up(key)), 1) for key in keys
        ]
        asked = [at for at, key in enumerate(keys) if not found[at] and has_senses(knowledge, key)]
        concepts, confidences = self._senses_of_hashtags([keys[at] for at in asked])
        for at, concept, confidence in zip(asked, concepts.tolist(), confidences, strict=True):
            is_denied = knowledge.corrections.denies(keys[at], concept)
            if confidence >= LEAST_HASHTAG_CONFIDENCE and not is_denied:
                found[at][concept] = confidence
        owners = np.arange(len(keys)).repeat([len(own) for own in found])
        concepts = np.array([concept for own in found for concept in own], np.int32)
        weights = np.array([weight for own in found for weight in own.values()])
        return self._with_equivalents(Denoted(owners, concepts, weights))

    def of_hashtag(self, key: str) -> dict[int, float]:
        """Its meanings with their confidences. Of equivalents, only the representative."""
        _, concepts, weights = self.of_hashtags([key])
        representatives = self.knowledge.table.representatives[concepts]
        return dict(zip(representatives.tolist(), weights.tolist(), strict=True))

    def of_terms(self, words: Sequence[str]) -> Denoted:
        """Each one's usual meaning and its equivalents, weighted by confidence."""
        lemma = self.knowledge.lexicon.lemma
        lemmas = [lemma(w) if is_content(w) and w not in OTHER_STOP_WORDS else "" for w in words]
        concepts, confidences = senses_in_archive(self.knowledge, lemmas, self._archive)
        sure = (confidences >= LEAST_CONFIDENCE).nonzero()[0]
        return self._with_equivalents(Denoted(sure, concepts[sure], confidences[sure]))

    def of_texts(self, texts: Sequence[str]) -> Denoted:
        """The things that each one's words name. Of equivalents, only the representative."""
        reading = read_tokens(self.knowledge.lexicon, tokenise(texts))
        found = mentions(self.knowledge, reading, self._archive)
        return found._replace(weights=_rounded(found.weights))

    def _senses_of_hashtags(self, keys: Sequence[str]) -> Chosen:
        index = self._corpus.index
        tags = index.tags.find(keys)
        uses = index.tag_uses.newest(tags, len(index.use_post), NEWEST_USES)
        posts, owners = Rows(uses.offsets, index.use_post.values[uses.values]), uses.owners()
        english = self._lemmas.english[posts.values]
        words = self._lemmas.summed_vectors(posts)

        beside = index.post_tags.rows.take(posts.values)
        beside = beside.where(beside.values != tags[owners[beside.owners()]])
        weights = COMPANION_WEIGHT / np.sqrt(np.diff(beside.offsets)[beside.owners()])
        by_tag = Rows(beside.offsets[posts.offsets], beside.values)
        others = summed(by_tag, index.tag_vectors.values, weights)

        contexts = as_bytes(words.totals() + others.totals())
        foreign = np.bincount(owners, ~english, len(keys)) / np.diff(posts.offsets).clip(1)
        return hashtag_senses(self.knowledge, keys, contexts, foreign)

    def _with_equivalents(self, found: Denoted) -> Denoted:
        rows = self.knowledge.equivalents.take(found.concepts)
        owners = rows.owners()
        return Denoted(found.owners[owners], rows.values, _rounded(found.weights)[owners])


def _rounded(weights: Floats) -> Floats:
    return np.rint(weights * WEIGHT_STEPS).clip(1) / WEIGHT_STEPS
