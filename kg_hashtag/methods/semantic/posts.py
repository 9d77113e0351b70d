"""The stored posts as lemmas, kept in step with the index, and the search for candidates."""

from collections.abc import Mapping

import numpy as np

from kg_hashtag.index.columns import Column, RowsColumn, Vocabulary
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.index import Index
from kg_hashtag.index.postings import Lists, Postings, span_before
from kg_hashtag.index.terms import rarity
from kg_hashtag.knowledge.reading import Reading, compacted, read
from kg_hashtag.knowledge.sources import Knowledge
from kg_hashtag.methods.semantic.cache import DiskCache, digest
from kg_hashtag.numeric.arrays import Floats, Ints, Rows
from kg_hashtag.numeric.compiling import compiled

BATCH_SIZE = 25_000
POSTS_READ = 2_000
"""A search reads this many of the newest posts with its heaviest lemma, and fewer for the rest."""
FEWEST_POSTS_READ = 100


class PostLemmas:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._lemmas = Vocabulary()
        self._rows = RowsColumn()
        self._english = Column(np.bool_)
        self._norms = Column(np.float32)
        self._postings = Postings()

    def __len__(self) -> int:
        return len(self._english)

    def extend(self, corpus: Corpus) -> None:
        """Read the index's posts that are not here yet."""
        index = corpus.index
        if not len(self) and len(index) >= BATCH_SIZE:
            self._start_from_disk(corpus)
        while len(self) < len(index):
            self._append(self._next_batch(index))

    def truncate(self, length: int) -> None:
        self._postings.truncate(length)
        self._rows.truncate(length)
        for column in (self._english, self._norms):
            column.resize(length)

    def reading(self, posts: Ints) -> Reading:
        """These posts, with only the lemmas that they hold."""
        rows, lemmas = compacted(self._rows.rows.take(posts), self._lemmas.names)
        return Reading(rows, lemmas, self._english.values[posts])

    def posts_with(self, lemmas: list[str], horizon: int) -> dict[str, int]:
        return dict(zip(lemmas, self.counts(lemmas, horizon).tolist(), strict=True))

    def counts(self, lemmas: list[str], horizon: int) -> Ints:
        """For each lemma, how many posts before the horizon hold it."""
        spans = _spans(self._postings.lists, self._lemmas.find(lemmas), horizon)
        return spans[:, 1] - spans[:, 0]

    def search(self, weights: Mapping[str, float], horizon: int, most: int) -> Ints:
        """The posts before the horizon with the highest TF-IDF cosines, the newer on a tie."""
        lists = self._postings.lists
        spans = _spans(lists, self._lemmas.find([*weights]), horizon)
        asked = np.fromiter(weights.values(), np.float64, len(weights))
        depths = (POSTS_READ * asked / asked.max(initial=1e-9)).clip(FEWEST_POSTS_READ)
        posts, scores = _accumulate(lists.arena, spans, depths.astype(np.int64), asked, horizon)
        scores /= self._norms.values[posts]
        if len(posts) > most:
            good = scores >= np.partition(scores, -most)[-most]
            posts, scores = posts[good], scores[good]
        return posts[np.lexsort((-posts, -scores))[:most]]

    def _start_from_disk(self, corpus: Corpus) -> None:
        """Every process needs all posts read, so the whole batches are read once and cached."""
        index, batches = corpus.index, len(corpus.index) // BATCH_SIZE
        offsets = index.post_words.rows.offsets[: batches * BATCH_SIZE + 1]
        words = index.post_words.rows.values[: offsets[-1]]
        spellings = " ".join(index.words.names[: words.max(initial=0) + 1])
        name = digest(repr(self._knowledge.digests), offsets.data, words.data, spellings)
        disk = DiskCache(corpus, name)
        for batch in range(batches):
            key = f"{batch} of {BATCH_SIZE}".encode()
            if content := disk.get([key]).get(key):
                reading = Reading.unpacked(content)
            else:
                reading = self._next_batch(index)
                disk.put({key: reading.packed()})
            self._append(reading)

    def _next_batch(self, index: Index) -> Reading:
        posts = np.arange(len(self), min(len(index), len(self) + BATCH_SIZE))
        return read(self._knowledge.lexicon, index.post_words.rows.take(posts), index.words.names)

    def _append(self, reading: Reading) -> None:
        rows = Rows(reading.rows.offsets, self._lemmas.add(reading.lemmas)[reading.rows.values])
        posts_with = self._postings.extend(rows.values.astype(np.int64), len(self) + rows.owners())
        self._norms.extend(_norms(rows.offsets, posts_with, len(self)))
        self._rows.extend(rows)
        self._english.extend(reading.english)


@compiled
def _norms(offsets: Ints, posts_with: Ints, first_post: int) -> Floats:
    """By each lemma's rarity when the post came, so that later posts never change them."""
    squares = np.ones(len(offsets) - 1)
    for post in range(len(squares)):
        for count in posts_with[offsets[post] : offsets[post + 1]]:
            if count:
                squares[post] += rarity(count, first_post + post) ** 2
    return np.sqrt(squares)


@compiled
def _spans(lists: Lists, lemmas: Ints, horizon: int) -> Ints:
    spans = np.empty((len(lemmas), 2), np.int64)
    for at, lemma in enumerate(lemmas):
        spans[at, 0], spans[at, 1] = span_before(lists, int(lemma), horizon)
    return spans


@compiled
def _accumulate(
    arena: Ints, spans: Ints, depths: Ints, weights: Floats, horizon: int
) -> tuple[Ints, Floats]:
    places = np.zeros(horizon, np.int32)
    posts, scores = np.empty(depths.sum(), np.int32), np.empty(depths.sum())
    count = 0
    for lemma in range(len(spans)):
        gain = weights[lemma] * rarity(spans[lemma, 1] - spans[lemma, 0], horizon)
        for at in range(max(spans[lemma, 0], spans[lemma, 1] - depths[lemma]), spans[lemma, 1]):
            post = arena[at]
            if not places[post]:
                posts[count], scores[count] = post, 0
                count += 1
                places[post] = count
            scores[places[post] - 1] += gain
    return posts[:count], scores[:count]
