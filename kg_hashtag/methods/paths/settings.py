"""The settings of `paths`. Those of the graph's shape come on top of the last sync's."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from kg_hashtag.graph.shape import Limit, ShapeSettings, limit_of, overridden

Share = Annotated[float, Meta(ge=0, le=1)]
Hops = Annotated[int, Meta(ge=1, le=3)]
PivotRule = Literal["idf", "entropy"]


@dataclass(frozen=True)
class Scoring:
    """How a graph turns words into scores. The defaults are measured by `benchmarks/paths.py`."""

    hops: int = 2
    beta: float = 0.4
    pivots: PivotRule = "idf"
    pivot_count: Limit = 8
    smoothing: float = 0.3

    def __post_init__(self) -> None:
        limit_of(self.pivot_count, "pivot_count")

    def decay(self, hops: int) -> float:
        """Step n carries beta^n, so paths of 1, 2 and 3 hops carry 1, beta and beta^3."""
        return self.beta ** (hops * (hops - 1) // 2)


PAPER_SCORING = Scoring(hops=2, beta=0.8, pivots="idf", pivot_count=5, smoothing=0)


@dataclass(frozen=True)
class ScoringSettings(ShapeSettings):
    """None stands for the preset's value."""

    hops: Hops | None = None
    beta: Share | None = None
    pivots: PivotRule | None = None
    pivot_count: Limit | None = None
    smoothing: Share | None = None

    def scoring(self) -> Scoring:
        return overridden(PAPER_SCORING if self.preset == "paper" else Scoring(), self)


@dataclass(frozen=True)
class PathSettings(ScoringSettings):
    engine: Literal["auto", "cypher", "matrix"] = "auto"
