"""What a data folder's hashtags, terms and posts mean."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.lemmas import Lemmas
from kg_hashtag.knowledge.sources import Knowledge
from kg_hashtag.knowledge.table import NAME, NO_CONCEPT, NOUN
from kg_hashtag.knowledge.words import STOP_WORDS, is_noise
from kg_hashtag.numeric.arrays import Floats, Ints, grouped

MOST_MENTIONS = 4


class Denoted(NamedTuple):
    """Links to concepts, column by column and sorted by owner."""

    owners: Ints
    """Positions among the things that were asked about."""
    concepts: Ints
    weights: Floats


class Meanings:
    """A part of a corpus: `corpus.part(Meanings).refresh()`, with the corpus locked."""

    knowledge: Knowledge
    basis: str
    """While it is the same, so are the meanings of terms and of unchanged posts."""

    def __init__(self, corpus: Corpus) -> None:
        self._lemmas = corpus.part(Lemmas)

    def refresh(self) -> Self:
        self.knowledge = self._lemmas.refresh().knowledge
        self.basis = repr(self.knowledge.digests)
        return self

    def of_hashtags(self, keys: Sequence[str]) -> Denoted:
        """Each one's meaning and its equivalents, weighted by confidence."""
        return self.of_terms(keys)

    def of_terms(self, words: Sequence[str]) -> Denoted:
        """Each one's meaning and its equivalents, weighted by confidence."""
        lexicon, table = self.knowledge.lexicon, self.knowledge.table
        lemmas = ["" if w in STOP_WORDS or is_noise(w) else lexicon.lemma(w) for w in words]
        concepts, shares = self._first_senses(lemmas)
        owners = (concepts != NO_CONCEPT).nonzero()[0]
        equivalents = grouped(table.representatives, np.arange(table.size), table.size)
        found = equivalents.take(concepts[owners])
        owners = owners[found.owners()]
        return Denoted(owners, found.values, shares[owners])

    def of_posts(self, posts: Ints) -> Denoted:
        """The things that each one's words name."""
        reading = self._lemmas.reading(posts)
        concepts, shares = self._first_senses(reading.lemmas)
        is_thing = np.isin(self.knowledge.table.kinds[concepts], (NOUN, NAME))
        is_thing &= concepts != NO_CONCEPT
        rows = reading.rows
        rows = rows.where(is_thing[rows.values] & reading.english[rows.owners()])
        pairs = rows.owners().astype(np.int64) << 32 | concepts[rows.values]
        first = np.unique(pairs, return_index=True)[1]
        owners, lemmas = rows.owners()[first], rows.values[first]
        kept = np.arange(len(owners)) - owners.searchsorted(owners) < MOST_MENTIONS
        return Denoted(owners[kept], concepts[lemmas[kept]], shares[lemmas[kept]])

    def _first_senses(self, lemmas: Sequence[str]) -> tuple[Ints, Floats]:
        """Each with its share of the lemma's tagged uses."""
        concepts, shares = np.full(len(lemmas), NO_CONCEPT, np.int32), np.ones(len(lemmas))
        for at, lemma in enumerate(lemmas):
            if senses := self.knowledge.lexicon.senses(lemma):
                concepts[at], uses = next(iter(senses.items()))
                shares[at] = (uses + 1) / (sum(senses.values()) + len(senses))
        return concepts, np.ceil(shares * 20) / 20
