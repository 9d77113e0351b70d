"""The two methods that `semantic` is measured against. They find and rank as it does."""

from kg_hashtag.methods.semantic.layers import HYBRID_PARTS, Comparison
from kg_hashtag.methods.semantic.method import ClosestPost
from kg_hashtag.methods.semantic.settings import HybridSettings, TfIdfSettings, shares
from kg_hashtag.numeric.arrays import Floats, Ints


class TfIdf(ClosestPost):
    """The cosine of count times ln(posts / posts with the word)."""

    Settings = TfIdfSettings

    @property
    def weights(self) -> dict[str, float]:
        return {"cosine": 1.0}

    def measure(self, comparison: Comparison, text: str, posts: Ints) -> Floats:
        return comparison.cosines()[:, None]


class Hybrid(ClosestPost):
    """Cosine, shared information and path length, on enriched vectors with no network."""

    Settings = HybridSettings

    @property
    def weights(self) -> dict[str, float]:
        return shares(self.settings, "hybrid", HYBRID_PARTS)

    def measure(self, comparison: Comparison, text: str, posts: Ints) -> Floats:
        return comparison.hybrid()
