"""The two methods that `semantic` is measured against, as its paper has them."""

from kg_hashtag.methods.semantic.layers import HYBRID_PARTS
from kg_hashtag.methods.semantic.method import Candidates, NearestNetworks
from kg_hashtag.methods.semantic.settings import HybridSettings, TfIdfSettings, shares
from kg_hashtag.numeric.arrays import Floats


class TfIdf(NearestNetworks):
    """The cosine of count times ln(posts / posts with the word)."""

    Settings = TfIdfSettings

    @property
    def weights(self) -> dict[str, float]:
        return {"cosine": 1.0}

    def measure(self, candidates: Candidates) -> Floats:
        return candidates.comparison.cosines()[:, None]


class Hybrid(NearestNetworks):
    """Cosine, shared information and path length, on enriched vectors with no network."""

    Settings = HybridSettings

    @property
    def weights(self) -> dict[str, float]:
        return shares(self.settings, "hybrid", HYBRID_PARTS)

    def measure(self, candidates: Candidates) -> Floats:
        return candidates.comparison.hybrid()
