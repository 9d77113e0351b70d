"""The `semantic` method: find candidate posts, compare their networks, and rank their hashtags."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property, lru_cache
from textwrap import shorten
from typing import Any, NamedTuple

import numpy as np

from kg_hashtag.errors import InputError
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.knowledge.embeddings import text_vectors
from kg_hashtag.knowledge.reading import read_tokens
from kg_hashtag.knowledge.sentences import SentenceModel
from kg_hashtag.methods.base import Drafts, Method, Scores
from kg_hashtag.methods.semantic.bridges import bridges
from kg_hashtag.methods.semantic.builder import Stopwatch
from kg_hashtag.methods.semantic.cache import NetworkCache, Networks
from kg_hashtag.methods.semantic.expansion import (
    Substitute,
    expanded,
    filled_up,
    search_weights,
    text_cosines,
)
from kg_hashtag.methods.semantic.layers import HYBRID_PARTS, LAYERS, Comparison
from kg_hashtag.methods.semantic.network import SemanticNetwork, Weights
from kg_hashtag.methods.semantic.settings import Retrieval, SemanticSettings, idle_settings, shares
from kg_hashtag.numeric.arrays import Floats, Ints
from kg_hashtag.records.knowledge import Network, Similarity
from kg_hashtag.store.posts import posts_at
from kg_hashtag.text.hashtags import without_hashtags
from kg_hashtag.text.tokens import tokenise

LEAST_COSINE = 0.05
"""Keeps a post that only knowledge ties to the draft from scoring nothing."""
TIE_BREAK = 1e-9
"""Too little to reorder unequal scores: it favours the hashtag with more posts that close."""
QUOTED_CHARACTERS = 100
REMEMBERED_TEXTS = 50_000


class Candidates(NamedTuple):
    """The posts that were found for a draft, to be measured."""

    draft: str
    english: bool
    words: Weights
    """The draft's, as ranking weighs them."""
    posts: Ints
    comparison: Comparison


class Match(NamedTuple):
    """A draft and its measured candidates."""

    cache: NetworkCache
    network: SemanticNetwork
    posts: Ints
    parts: Floats
    """A row for each post, and a column for each of the method's `weights`."""
    substitutes: list[Substitute]


class NearestNetworks(Method):
    """`semantic` and its baselines: they differ only in how they measure a post."""

    settings: Retrieval

    def __init__(self, corpus: Corpus, settings: Any) -> None:
        super().__init__(corpus, settings)
        for name, cause in idle_settings(settings).items():
            raise InputError(f"The setting {name} does nothing with {cause}. Leave it out.")
        self._stages = settings.stages()
        self._watch = Stopwatch()
        self.stage_seconds = self._watch.seconds

    @property
    @abstractmethod
    def weights(self) -> dict[str, float]:
        """The parts of the similarity by name, each with its share."""

    @abstractmethod
    def measure(self, candidates: Candidates) -> Floats:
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
            if self.settings.expand_query:
                wide = stages.enrich and stages.enrich_map
                words, substitutes = expanded(cache.lemmas, horizon, words, english, wide)
            wanted = search_weights(builder, words, english)
            posts = cache.lemmas.search(wanted, horizon, self.settings.candidates)
            if self.settings.expand_query and english:
                vectors = self.corpus.index.post_vectors.values[:horizon]
                posts = filled_up(posts, self.settings.candidates, text, vectors)
            if not len(posts):
                return Match(cache, network, posts, np.zeros((0, len(self.weights))), [])
            candidates = cache.of_posts(posts.tolist(), self._watch)
            comparison = Comparison(builder.knowledge, builder.vectors, network.packed, candidates)
            parts = self.measure(Candidates(text, english, words, posts, comparison))
            if power:
                cosines = comparison.cosines(builder.enricher.enriched(words, english))
                parts = parts * (LEAST_COSINE + (1 - LEAST_COSINE) * cosines[:, None]) ** power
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
        if power := self.settings.vote_power:
            votes = np.bincount(numbers, closeness.astype(np.float64) ** power)
            scores = (votes / (1 + votes)) ** (1 / power)
        else:
            scores = np.zeros(len(tags))
            np.maximum.at(scores, numbers, closeness)
            ties = np.bincount(numbers, closeness == scores[numbers], len(tags))
            scores *= 1 - TIE_BREAK * (1 - ties / self.settings.candidates)
        keys = [index.tags.names[tag] for tag in tags.tolist()]
        return dict(zip(keys, scores.tolist(), strict=True))


class Semantic(NearestNetworks):
    Settings = SemanticSettings
    file_settings = ("embedding_model",)
    settings: SemanticSettings

    def __init__(self, corpus: Corpus, settings: Any) -> None:
        super().__init__(corpus, settings)
        if not any(self.weights.values()):
            raise InputError("Every layer is switched off. Give at least one a weight above 0.")
        if settings.embedding_model:
            model = SentenceModel(settings.embedding_model)
            self._embed = lru_cache(REMEMBERED_TEXTS)(lambda text: model.embed([text])[0])

    @cached_property
    def weights(self) -> dict[str, float]:
        settings = self.settings
        if settings.similarity == "hybrid":
            return shares(settings, "hybrid", HYBRID_PARTS)
        return shares(settings, "layer", (*LAYERS, "embedding"))

    def measure(self, candidates: Candidates) -> Floats:
        draft, english, words, posts, comparison = candidates
        if self.settings.embedding_model:
            cosines = self._sentence_cosines(draft, self._texts(posts))
        else:
            cosines = text_cosines(draft, self.corpus.index.vectors_of(posts)) * english
        return self._parts(
            comparison, cosines, words if self.settings.coverage == "draft" else None
        )

    def network(self, text: str, horizon: int) -> Network:
        cache, [network] = self._networks([text], horizon)
        return network.record(cache.builder.knowledge)

    def similarity(self, first: str, second: str, horizon: int) -> Similarity:
        """With the first text as the draft, and the second as a post."""
        cache, (query, other) = self._networks([first, second], horizon)
        builder, weights = cache.builder, self.weights
        comparison = Comparison(builder.knowledge, builder.vectors, query.packed, [other.packed])
        if self.settings.embedding_model:
            cosines = self._sentence_cosines(first, [second])
        else:
            cosines = text_cosines(first, text_vectors(tokenise([second]))) * query.english
        [parts] = self._parts(comparison, cosines).tolist()
        layers = dict(zip(weights, parts, strict=True))
        total = sum(weights[name] * score for name, score in layers.items())
        return Similarity(total, layers, dict(weights), bridges(builder, query, other))

    def _parts(
        self, comparison: Comparison, cosines: Floats, words: Weights | None = None
    ) -> Floats:
        settings = self.settings
        if settings.similarity == "hybrid":
            return comparison.hybrid()
        if words:
            by_word = comparison.draft_coverage(words, settings.addition_weight)
        else:
            by_word = comparison.post_coverage()
        by_relation = comparison.relations(settings.delta, settings.alpha)
        return np.column_stack((by_word, by_relation, cosines)).clip(0, 1)

    def _sentence_cosines(self, text: str, others: Sequence[str]) -> Floats:
        vectors = np.array([self._embed(without_hashtags(each)) for each in (text, *others)])
        return vectors[1:] @ vectors[0]
