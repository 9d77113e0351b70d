"""The `semantic` method, and the comparison of any two texts by the same layers."""

from functools import cached_property
from typing import Any

import numpy as np

from kg_hashtag.errors import InputError
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.methods.semantic.bridges import bridges
from kg_hashtag.methods.semantic.embeddings import Embedder
from kg_hashtag.methods.semantic.layers import HYBRID_PARTS, LAYERS, Comparison
from kg_hashtag.methods.semantic.matching import Matching
from kg_hashtag.methods.semantic.settings import SemanticSettings, shares
from kg_hashtag.numeric.arrays import Floats, Ints
from kg_hashtag.records.knowledge import Similarity


class Semantic(Matching):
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

    def measure(self, comparison: Comparison) -> Floats:
        if self.settings.similarity == "hybrid":
            return comparison.hybrid()
        return comparison.layers(self.settings.delta, self.settings.alpha)

    def similarity(self, first: str, second: str, horizon: int) -> Similarity:
        """With the first text as the draft, and the second as a post."""
        workshop, (query, other) = self.networks([first, second], horizon)
        snapshot = workshop.snapshot
        comparison = Comparison(snapshot.knowledge, snapshot.vectors, query.packed, [other.packed])
        parts = self.measure(comparison)[0].tolist()
        if self._embedder:
            parts += self._embedder.cosines(first, [second]).tolist()
        layers = dict(zip(self.weights, parts, strict=True))
        return Similarity(
            sum(self.weights[name] * score for name, score in layers.items()),
            layers,
            dict(self.weights),
            bridges(snapshot.knowledge, snapshot.vectors, query, other),
        )

    def _with_texts(self, parts: Floats, text: str, posts: Ints) -> Floats:
        if not self._embedder:
            return parts
        return np.column_stack((parts, self._embedder.cosines(text, self._texts(posts))))
