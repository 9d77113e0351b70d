"""The `semantic` method: find candidate posts, compare their networks, and rank their hashtags."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from textwrap import shorten
from typing import Any, NamedTuple

import numpy as np

from kg_hashtag.errors import InputError
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.knowledge.reading import read_tokens
from kg_hashtag.methods.base import Drafts, Method, Scores
from kg_hashtag.methods.semantic.bridges import bridges
from kg_hashtag.methods.semantic.builder import Stopwatch
from kg_hashtag.methods.semantic.cache import NetworkCache, Networks
from kg_hashtag.methods.semantic.embeddings import Embedder
from kg_hashtag.methods.semantic.expansion import Substitute, expanded, search_weights
from kg_hashtag.methods.semantic.layers import HYBRID_PARTS, LAYERS, Comparison
from kg_hashtag.methods.semantic.network import SemanticNetwork
from kg_hashtag.methods.semantic.settings import Retrieval, SemanticSettings, shares
from kg_hashtag.numeric.arrays import Floats, Ints
from kg_hashtag.records.knowledge import Network, Similarity
from kg_hashtag.store.posts import posts_at
from kg_hashtag.text.tokens import tokenise

LEAST_COSINE = 0.05
"""Keeps a post that only knowledge ties to the draft from scoring nothing."""
TIE_BREAK = 1e-9
"""Too little to reorder unequal scores: it favours the hashtag with more posts that close."""
QUOTED_CHARACTERS = 100


class Match(NamedTuple):
    """A draft against its candidate posts."""

    cache: NetworkCache
    network: SemanticNetwork
    posts: Ints
    parts: Floats
    """A row for each post, and a column for each of the method's `weights`."""
    substitutes: list[Substitute]


class ClosestPost(Method):
    """`semantic` and its baselines: a hashtag scores the closest post that carries it."""

    settings: Retrieval

    def __init__(self, corpus: Corpus, settings: Any) -> None:
        super().__init__(corpus, settings)
        self._stages = settings.stages()
        self._watch = Stopwatch()
        self.stage_seconds = self._watch.seconds

    @property
    @abstractmethod
    def weights(self) -> dict[str, float]:
        """The parts of the similarity by name, each with its share."""

    @abstractmethod
    def measure(self, comparison: Comparison, text: str, posts: Ints) -> Floats:
        """A column for each part."""

    def score(self, drafts: Drafts, depth: int) -> list[Scores]:
        found: list[Scores] = [{}] * len(drafts)
        # In time order, so that each snapshot is opened once.
        for at in drafts.horizons.argsort(kind="stable").tolist():
            match = self.match(drafts.texts[at], int(drafts.horizons[at]))
            with self._watch.stage("similarity"):
                found[at] = self._tag_scores(match.posts, self._similarities(match))
        return found

    def explain(self, draft: Drafts, keys: Sequence[str]) -> list[list[str]]:
        index, match = self.corpus.index, self.match(draft.texts[0], int(draft.horizons[0]))
        similarities, cache = self._similarities(match), match.cache
        tags = index.post_tags.rows.take(match.posts)
        reasons = []
        for tag in index.tags.find(keys):
            carriers = tags.owners()[tags.values == tag]
            closest = match.posts[carriers[[similarities[carriers].argmax()]]]
            [other] = cache.build(cache.lemmas.reading(closest), self._watch)
            quoted = shorten(self._texts(closest)[0], QUOTED_CHARACTERS, placeholder=" …")
            ties = bridges(cache.builder, match.network, other, match.substitutes)
            reasons.append([f"The closest post with it is “{quoted}”.", *ties])
        return reasons

    def match(self, text: str, horizon: int) -> Match:
        cache, [network] = self._networks([text], horizon)
        builder, stages, english = cache.builder, self._stages, network.english
        with self._watch.stage("similarity"):
            words, power = network.originals, self.settings.cosine_power
            substitutes: list[Substitute] = []
            if power:
                wide = stages.enrich and stages.enrich_map
                words, substitutes = expanded(cache.lemmas, horizon, words, english, wide)
            wanted = search_weights(builder, words, english)
            posts = cache.lemmas.search(wanted, horizon, self.settings.candidates)
            if not len(posts):
                return Match(cache, network, posts, np.zeros((0, len(self.weights))), [])
            candidates = cache.of_posts(posts.tolist(), self._watch)
            comparison = Comparison(builder.knowledge, builder.vectors, network.packed, candidates)
            parts = self.measure(comparison, text, posts)
            if power:
                asked = SemanticNetwork(builder.enricher.enriched(words, english), [], words)
                cosines = LEAST_COSINE + (1 - LEAST_COSINE) * comparison.cosines(asked.packed)
                parts = parts * cosines[:, None] ** power
            return Match(cache, network, posts, parts, substitutes)

    def _networks(
        self, texts: Sequence[str], horizon: int
    ) -> tuple[NetworkCache, list[SemanticNetwork]]:
        """The networks of any texts, as drafts with this horizon."""
        cache = self.corpus.part(Networks).cache(horizon, self._stages)
        with self._watch.stage("preprocessing"):
            reading = read_tokens(cache.builder.knowledge.lexicon, tokenise(texts))
        return cache, cache.build(reading, self._watch)

    def _texts(self, posts: Ints) -> list[str]:
        rows = self.corpus.index.post_row.values[posts].tolist()
        return [post.text for post in posts_at(self.corpus.store, rows)]

    def _similarities(self, match: Match) -> Floats:
        return (match.parts * np.array([*self.weights.values()])).sum(axis=1)

    def _tag_scores(self, posts: Ints, similarities: Floats) -> Scores:
        index = self.corpus.index
        uses = index.post_tags.rows.take(posts)
        tags, numbers = np.unique(uses.values, return_inverse=True)
        closeness = similarities[uses.owners()].astype(np.float32)
        best = np.zeros(len(tags))
        np.maximum.at(best, numbers, closeness)
        ties = np.bincount(numbers, closeness == best[numbers], len(tags))
        best *= 1 - TIE_BREAK * (self.settings.candidates - ties) / self.settings.candidates
        keys = index.tags.names
        return {keys[tag]: score for tag, score in zip(tags.tolist(), best.tolist(), strict=True)}


class Semantic(ClosestPost):
    Settings = SemanticSettings
    file_settings = ("embedding_model",)
    settings: SemanticSettings

    def __init__(self, corpus: Corpus, settings: Any) -> None:
        super().__init__(corpus, settings)
        if not any(self.weights.values()):
            raise InputError("Every layer is switched off. Give at least one a weight above 0.")
        wanted = "embedding" in self.weights
        self._embedder = Embedder(settings.embedding_model) if wanted else None

    @cached_property
    def weights(self) -> dict[str, float]:
        settings = self.settings
        if settings.similarity == "hybrid":
            return shares(settings, "hybrid", HYBRID_PARTS)
        embeds = bool(settings.embedding_model and settings.layer_embedding)
        return shares(settings, "layer", LAYERS + ("embedding",) * embeds)

    def measure(self, comparison: Comparison, text: str, posts: Ints) -> Floats:
        return self._layers(comparison, text, self._texts(posts) if self._embedder else [])

    def network(self, text: str, horizon: int) -> Network:
        cache, [network] = self._networks([text], horizon)
        return network.record(cache.builder.knowledge)

    def similarity(self, first: str, second: str, horizon: int) -> Similarity:
        """With the first text as the draft, and the second as a post."""
        cache, (query, other) = self._networks([first, second], horizon)
        builder, weights = cache.builder, self.weights
        comparison = Comparison(builder.knowledge, builder.vectors, query.packed, [other.packed])
        [parts] = self._layers(comparison, first, [second]).tolist()
        layers = dict(zip(weights, parts, strict=True))
        total = sum(weights[name] * score for name, score in layers.items())
        return Similarity(total, layers, dict(weights), bridges(builder, query, other))

    def _layers(self, comparison: Comparison, text: str, others: Sequence[str]) -> Floats:
        if self.settings.similarity == "hybrid":
            return comparison.hybrid()
        layers = comparison.layers(self.settings.delta, self.settings.alpha)
        if not self._embedder:
            return layers
        return np.column_stack((layers, self._embedder.cosines(text, others)))
