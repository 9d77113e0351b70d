"""The networks of stored posts, built when first needed and kept for as long as they hold.

A network depends on word vectors and on how the archive uses its words, and every new post changes
both a little. So both come from a *snapshot*: the first so many posts, a round number that lies at
or before the draft's horizon. Networks stay valid until the corpus grows to the next round number.
"""

from collections.abc import Sequence
from functools import partial
from itertools import islice, pairwise

import numpy as np

from kg_hashtag.disk.arrays import Contents
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.lemmas import Lemmas
from kg_hashtag.index.saving import cache_name
from kg_hashtag.index.snapshots import Snapshots, round_size
from kg_hashtag.knowledge.reading import Reading
from kg_hashtag.knowledge.sources import Knowledge
from kg_hashtag.knowledge.vectors import WordVectors, joined
from kg_hashtag.methods.semantic.builder import Builder, Stopwatch
from kg_hashtag.methods.semantic.network import Packed, SemanticNetwork
from kg_hashtag.methods.semantic.settings import Stages
from kg_hashtag.numeric.arrays import offsets_of

VECTOR_POSTS = 100_000
"""Vectors are learned from this many of a snapshot's newest posts."""
NETWORKS_IN_MEMORY, NETWORKS_ON_DISK = 100_000, 10_000
CACHES_KEPT = 4


class NetworkCache:
    """Networks under one snapshot and one choice of stages."""

    def __init__(self, corpus: Corpus, size: int, builder: Builder) -> None:
        self.builder, self.lemmas = builder, corpus.part(Lemmas)
        self._corpus, self._size = corpus, size
        self._file = cache_name("networks", (builder.knowledge.digests, size, builder.stages))
        self._built: dict[int, Packed] = {}
        self._built_at, self._is_saved = corpus.revision, True
        if (found := corpus.files.read(self._file)) and corpus.unchanged_posts(found[1]) >= size:
            self._built, self._built_at = _unpacked(found[0]), found[1]

    def build(self, reading: Reading, watch: Stopwatch) -> list[SemanticNetwork]:
        posts_with = self.lemmas.posts_with(reading.lemmas, self._size)
        return self.builder.networks(reading, posts_with, watch)

    def of_posts(self, posts: Sequence[int], watch: Stopwatch) -> list[Packed]:
        self._drop_stale()
        if missing := [post for post in posts if post not in self._built]:
            with watch.stage("representation"):
                networks = self.build(self.lemmas.reading(np.array(missing)), watch)
                self._built.update(zip(missing, (new.packed for new in networks), strict=True))
            self._is_saved = False
        return [self._built[post] for post in posts]

    def save(self) -> None:
        if not self._is_saved and self._corpus.unchanged_posts(self._built_at) >= self._size:
            self._drop_stale()
            newest = dict([*self._built.items()][-NETWORKS_ON_DISK:])
            self._corpus.write(self._file, _packed(newest))

    def _drop_stale(self) -> None:
        """The networks of posts that have changed since, and the oldest if there are too many."""
        if self._built_at != self._corpus.revision:
            intact = self._corpus.unchanged_posts(self._built_at)
            self._built = {post: built for post, built in self._built.items() if post < intact}
            self._built_at = self._corpus.revision
        if len(self._built) > NETWORKS_IN_MEMORY:
            self._built = dict(islice(self._built.items(), NETWORKS_IN_MEMORY // 4, None))


class Networks:
    """A part of a corpus. Call it with the corpus locked and refreshed."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._lemmas = corpus, corpus.part(Lemmas)
        self._vectors: Snapshots[WordVectors] = Snapshots(corpus, self._new_vectors)
        self._caches: Snapshots[NetworkCache] = Snapshots(corpus, self._new_cache, CACHES_KEPT)
        self._last_used: NetworkCache | None = None
        corpus.on_close.callback(self.close)

    def cache(self, horizon: int, stages: Stages) -> NetworkCache:
        knowledge = self._lemmas.refresh().knowledge
        self._last_used = self._caches.at(round_size(horizon), knowledge, stages)
        return self._last_used

    def vectors(self, horizon: int) -> WordVectors:
        """Imported vectors, and for the words that they lack, vectors from the posts."""
        return self._vectors.at(round_size(horizon), self._lemmas.refresh().knowledge)

    def close(self) -> None:
        if self._last_used:
            self._last_used.save()

    def _new_cache(self, size: int, knowledge: Knowledge, stages: Stages) -> NetworkCache:
        archive = partial(self._lemmas.contexts, horizon=size)
        # With the two texts that are being compared, a word in every post still has some weight.
        builder = Builder(knowledge, self.vectors(size), archive, size + 2, stages)
        return NetworkCache(self._corpus, size, builder)

    def _new_vectors(self, size: int, knowledge: Knowledge) -> WordVectors:
        def learn() -> Contents:
            # SciPy takes longer to import than cached vectors take to open.
            from kg_hashtag.knowledge.cooccurrence import Cooccurrences

            counts = Cooccurrences()
            reading = self._lemmas.reading(np.arange(max(0, size - VECTOR_POSTS), size))
            counts.add(reading.rows, reading.lemmas)
            return counts.vectors().contents()

        own = self._corpus.cached("vectors", knowledge.digests, learn, posts=size)
        return joined([*knowledge.vectors, WordVectors.of(own)])


def _packed(networks: dict[int, Packed]) -> Contents:
    pieces = [piece for network in networks.values() for piece in network]
    content = np.frombuffer(b"".join(pieces), np.uint8)
    return {"posts": [*networks], "offsets": offsets_of(map(len, pieces)), "content": content}


def _unpacked(saved: Contents) -> dict[int, Packed]:
    content = saved["content"].data
    pieces = [content[start:end] for start, end in pairwise(saved["offsets"].tolist())]
    return dict(zip(saved["posts"], map(Packed, pieces[::2], pieces[1::2]), strict=True))
