"""A sentence model's vectors for the draft and the newest posts, in place of the word vectors'.

Topics and hashtags keep their shipped vectors, and the ranker its weights. So the model's vectors
are carried into the shipped space by a linear map, fitted by ridge regression to English drafts
that have a vector in both. A multilingual model puts a text beside its translations, so the same
map serves its other languages.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib import resources
from itertools import compress

import numpy as np
from xxhash import xxh3_64_hexdigest

from kg_hashtag.disk.arrays import Contents
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.post_vectors import HALF, packed
from kg_hashtag.index.saving import cache_name
from kg_hashtag.knowledge.embeddings import text_vectors
from kg_hashtag.knowledge.reading import read_tokens
from kg_hashtag.knowledge.sentences import SentenceModel
from kg_hashtag.knowledge.sources import built_in
from kg_hashtag.numeric.arrays import Floats, Ints
from kg_hashtag.numeric.byte_vectors import DIMENSIONS, as_bytes
from kg_hashtag.store.database import Revision
from kg_hashtag.store.posts import posts_at
from kg_hashtag.text.hashtags import without_hashtags
from kg_hashtag.text.tokens import tokenise

NEWEST_POSTS = 1_000
"""Older ones keep the vectors of their words."""
SAVE_AFTER_POSTS, MOST_SAVED_POSTS = 10, 4 * NEWEST_POSTS
FITTING_DRAFTS = slice(1, None, 3)
"""A third of the labelled drafts, and none of those that training keeps for tuning."""
RIDGE = 0.1
"""As a share of the model's mean variance along an axis, so that it suits any model."""


class SentenceVectors:
    def __init__(self, corpus: Corpus, model: str) -> None:
        self._corpus, self._model = corpus, SentenceModel(model)
        self._known: dict[str, Ints] = {}
        """The vectors of posts, by the digest of their text."""
        self._unsaved_posts = 0
        self._revision, self._horizon = Revision(-1, ""), 0
        self._newest: Ints = np.empty((0, HALF), np.int8)
        """Those of the newest posts at that revision, before that horizon."""

    def of_draft(self, text: str) -> Ints:
        return self._vector(without_hashtags(text, keep_words=True))

    @contextmanager
    def in_index(self, horizon: int) -> Iterator[None]:
        """Lend the index the newest posts' vectors, which spares a copy of all the others."""
        posts = slice(max(0, horizon - NEWEST_POSTS), horizon)
        if (self._revision, self._horizon) != (self._corpus.revision, horizon):
            self._newest = packed(self._of_posts(posts))
            self._revision, self._horizon = self._corpus.revision, horizon
        rows = self._corpus.index.post_vectors.values[posts]
        shipped = rows.copy()
        try:
            rows[:] = self._newest
            yield
        finally:
            rows[:] = shipped

    def _of_posts(self, posts: slice) -> Ints:
        corpus = self._corpus
        if not corpus.store.remembers(self._revision):  # At the start, and after `forget`
            self._known = self._saved()
        rows = corpus.index.post_row.values[posts].tolist()
        vectors = np.empty((len(rows), DIMENSIONS), np.int8)
        for at, post in enumerate(posts_at(corpus.store, rows)):
            digest = xxh3_64_hexdigest(post.text.encode())
            if digest not in self._known:
                self._known[digest] = self._vector(without_hashtags(post.text))
                self._unsaved_posts += 1
            vectors[at] = self._known[digest]
        if self._unsaved_posts >= SAVE_AFTER_POSTS:
            self._save()
        return vectors

    def _vector(self, text: str) -> Ints:
        """Of zeros if there is no text. One at a time, since a batch may change the last digits."""
        if not text.strip():
            return np.zeros(DIMENSIONS, np.int8)
        return as_bytes(self._model.embed([text])[0] @ self._map["weights"] + self._map["bias"])

    def _saved(self) -> dict[str, Ints]:
        found = self._corpus.files.read(self._file)
        if not (found and self._corpus.store.remembers(found[1])):
            return {}
        return dict(zip(found[0]["digests"], found[0]["vectors"].copy(), strict=True))

    def _save(self) -> None:
        digests = list(self._known)[-MOST_SAVED_POSTS:]
        vectors = np.array([self._known[digest] for digest in digests])
        self._corpus.write(self._file, {"digests": digests, "vectors": vectors})
        self._unsaved_posts = 0

    @cached_property
    def _file(self) -> str:
        return cache_name("sentence-vectors", xxh3_64_hexdigest(self._map["weights"].tobytes()))

    @cached_property
    def _map(self) -> Contents:
        texts = _fitting_drafts()
        tokens = tokenise(texts)
        shipped = text_vectors(tokens)

        def fit() -> Contents:
            english = read_tokens(built_in().lexicon, tokens).english
            embedded = self._model.embed(list(map(without_hashtags, compress(texts, english))))
            return ridge_regression(embedded, shipped[english])

        # A model is known by a vector that it gives: the one behind a name may be replaced.
        inputs = self._model.embed(texts[:1]).tobytes(), xxh3_64_hexdigest(shipped.tobytes()), RIDGE
        return self._corpus.cached("sentence-map", inputs, fit)


def ridge_regression(inputs: Floats, targets: Ints) -> Contents:
    """The `weights` and `bias` by which `inputs @ weights + bias` comes near the targets."""
    mean = inputs.mean(axis=0, dtype=np.float64)
    centred = inputs - mean
    scatter = centred.T @ centred
    penalty = RIDGE * scatter.diagonal().mean() * np.eye(len(scatter))
    weights = np.linalg.solve(scatter + penalty, centred.T @ targets)
    return {"weights": weights, "bias": targets.mean(axis=0) - mean @ weights}


def _fitting_drafts() -> list[str]:
    file = resources.files("kg_hashtag") / "training" / "labelled" / "fitting.tsv"
    lines = [line for line in file.read_text("utf-8").splitlines() if not line.startswith("#")]
    return [line.partition("\t")[0] for line in lines[FITTING_DRAFTS]]
