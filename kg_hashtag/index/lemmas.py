"""The index's second field: the posts as lemmas, which depend on the knowledge that reads them.

Few commands need it, so it is built on first use and saved apart, in the cache.
"""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np

from kg_hashtag.index.columns import Column, Columns, RowsColumn, Vocabulary
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.index_file import SAVE_AFTER_POSTS
from kg_hashtag.index.norms import norm_sums, norms
from kg_hashtag.index.postings import Postings
from kg_hashtag.index.renumbering import removing
from kg_hashtag.index.saving import SPARE, adopt_columns, cache_name, saved_columns
from kg_hashtag.index.snapshots import Watermark
from kg_hashtag.index.terms import idf
from kg_hashtag.knowledge.reading import Reading, compacted, read
from kg_hashtag.knowledge.sense_vectors import Sums, summed
from kg_hashtag.knowledge.sources import Knowledge, knowledge_of
from kg_hashtag.numeric.arrays import Flags, Ints, Rows, ranges
from kg_hashtag.numeric.hashing import numbering
from kg_hashtag.numeric.top_k import top_k

BATCH_SIZE = 50_000
CONTEXT_POSTS = 64
MOST_POSTS_READ, FEWEST_POSTS_READ = 2_000, 100
"""A search reads the newest posts with each lemma: most for the heaviest, fewer in proportion."""


class Lemmas(Columns):
    """A part of a corpus: `corpus.part(Lemmas).refresh()`, with the corpus locked and refreshed."""

    knowledge: Knowledge

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._read_to: Watermark | None = None
        self._unsaved_posts = 0

    def __len__(self) -> int:
        return len(self._english)

    def refresh(self) -> Self:
        corpus = self._corpus
        if self._read_to and self._read_to.revision == corpus.revision:
            return self
        # Should this be interrupted, half-read posts must not pass for a revision.
        read_to, self._read_to = self._read_to, None
        knowledge = knowledge_of(corpus.store)
        file = cache_name("lemmas", knowledge.digests)
        intact = read_to.intact_posts(corpus) if read_to and knowledge is self.knowledge else 0
        self._truncate(intact or self._open(knowledge, file))
        self._unsaved_posts += len(corpus.index) - len(self)
        while len(self) < len(corpus.index):
            self._append(np.arange(len(self), min(len(corpus.index), len(self) + BATCH_SIZE)))
        if self._unsaved_posts >= SAVE_AFTER_POSTS:
            corpus.write(file, saved_columns(self), SPARE)
            self._unsaved_posts = 0
        self._read_to = Watermark(corpus.revision, len(self))
        return self

    def reading(self, posts: Ints) -> Reading:
        """These posts, with only the lemmas that they hold."""
        rows, lemmas = compacted(self._rows.rows.take(posts), self._vocabulary.names)
        return Reading(rows, lemmas, self._english.values[posts])

    @property
    def english(self) -> Flags:
        return self._english.values

    def contexts(self, lemmas: Sequence[str], horizon: int) -> Sums:
        """For each lemma, the summed vectors of the newest English posts that hold it."""
        posts = self._postings.newest(self._vocabulary.find(lemmas), horizon, CONTEXT_POSTS)
        return self.summed_vectors(posts)

    def summed_vectors(self, posts: Rows) -> Sums:
        """For each row, the sum over its English posts."""
        distinct, places = np.unique(posts.values, return_inverse=True)
        vectors = self._corpus.index.vectors_of(distinct)
        return summed(Rows(posts.offsets, places), vectors, self.english[posts.values])

    def posts_with(self, lemmas: Sequence[str], horizon: int) -> dict[str, int]:
        return dict(zip(lemmas, self.counts(lemmas, horizon).tolist(), strict=True))

    def counts(self, lemmas: Sequence[str], horizon: int) -> Ints:
        """For each lemma, how many posts before the horizon hold it."""
        starts, ends = self._postings.spans(self._vocabulary.find(lemmas), horizon)
        return ends - starts

    def search(self, weights: Mapping[str, float], horizon: int, most: int) -> Ints:
        """The posts before the horizon with the highest TF-IDF cosines, the newer on a tie."""
        asked = np.fromiter(weights.values(), np.float64, len(weights))
        starts, ends = self._postings.spans(self._vocabulary.find([*weights]), horizon)
        depths = (MOST_POSTS_READ * asked / asked.max(initial=1e-9)).clip(FEWEST_POSTS_READ)
        depths = np.minimum(depths.astype(np.int64), ends - starts)
        met = self._postings.arena.values[ranges(ends - depths, depths)]
        _, posts, numbers = numbering(met.astype(np.int64))
        products = np.bincount(numbers, (asked * idf(ends - starts, horizon)).repeat(depths))
        return posts[top_k(products / self._norms.values[posts], most, -posts)]

    def _open(self, knowledge: Knowledge, file: str) -> int:
        """Start afresh from what was saved, and return how many posts of that still hold."""
        self.knowledge, self._unsaved_posts = knowledge, 0
        self._vocabulary, self._rows, self._postings = Vocabulary(), RowsColumn(), Postings()
        self._english, self._norms = Column(np.bool_), Column(np.float32)
        found = self._corpus.files.read(file)
        if found and (intact := self._corpus.unchanged_posts(found[1])):
            adopt_columns(self, found[0])
            return intact
        return 0

    def _truncate(self, length: int) -> None:
        if length < len(self):
            dropped = np.arange(length, len(self))
            self._postings.renumber(removing(dropped, len(self)))
            self._rows.delete(dropped)
            self._english.resize(length)
            self._norms.resize(length)

    def _append(self, posts: Ints) -> None:
        index = self._corpus.index
        found = read(self.knowledge.lexicon, index.post_words.take(posts), index.words.names)
        rows = Rows(found.rows.offsets, self._vocabulary.add(found.lemmas)[found.rows.values])
        posts_with = self._postings.extend(rows.values.astype(np.int64), len(self) + rows.owners())
        self._norms.extend(norms(norm_sums(rows.offsets, posts_with), len(self)))
        self._rows.extend(rows)
        self._english.extend(found.english)
