"""Voting and summing, with and without promotion (Sigurbjörnsson and van Zwol, 2008)."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

import numpy as np
from msgspec import Meta

from kg_hashtag.graph.counting import Matrix, matrix_of, rows_of
from kg_hashtag.graph.shape import UNLIMITED, ShapeSettings, overridden
from kg_hashtag.graph.snapshot import Snapshot
from kg_hashtag.numeric.arrays import Floats
from kg_hashtag.research.baselines.word_by_word import WordByWord

Constant = Annotated[float, Meta(ge=0, le=1000)]


@dataclass(frozen=True)
class Promotion:
    """A constant of 0 sets its factor to 1."""

    ks: float = 0
    kd: float = 0
    kr: float = 0

    def of(self, ranks: Floats, term_uses: Floats, tag_uses: Floats) -> Floats:
        """Rank, times the term's stability, times the hashtag's descriptiveness."""
        return (
            _damped(self.kr, ranks - 1)
            * _damped(self.ks, np.abs(self.ks - np.log(term_uses)))
            * _damped(self.kd, np.abs(self.kd - np.log(tag_uses)))
        )


@dataclass(frozen=True)
class FlickrSettings(ShapeSettings):
    m: Annotated[int, Meta(ge=1, le=UNLIMITED)] = 25
    """How many hashtags each term proposes."""
    ks: Constant | None = None
    kd: Constant | None = None
    kr: Constant | None = None


@dataclass(frozen=True)
class SumSettings(FlickrSettings):
    normalise: bool = False
    """Divide each count by the term's uses, as the 2008 paper does."""


class Vote(WordByWord):
    Settings: ClassVar[type[Any]] = FlickrSettings
    promotion: ClassVar[Promotion] = Promotion()

    def learn(self, snapshot: Snapshot) -> Matrix:
        terms, uses = len(snapshot.terms), snapshot.window_uses.astype(np.float64)
        counts = snapshot.count(0, 0, self.settings.m)[:terms, terms:]
        rows = rows_of(counts)
        owners = rows.owners()
        ranks = np.empty(counts.nnz)
        in_rank_order = np.lexsort((rows.values, -counts.data, owners))
        ranks[in_rank_order] = np.arange(counts.nnz) - rows.offsets[owners] + 1
        promotion = overridden(self.promotion, self.settings)
        promoted = promotion.of(ranks, uses[owners], uses[terms + rows.values])
        return matrix_of(rows, len(snapshot.keys), promoted * self.worth(counts.data, uses[owners]))

    def worth(self, counts: Floats, term_uses: Floats) -> Floats:
        """Of each proposal, before promotion."""
        return np.ones_like(counts)


class Sum(Vote):
    Settings = SumSettings

    def worth(self, counts: Floats, term_uses: Floats) -> Floats:
        return counts / term_uses if self.settings.normalise else counts


class PromoVote(Vote):
    promotion = Promotion(ks=9, kd=11, kr=4)


class PromoSum(Sum):
    promotion = Promotion(ks=0, kd=12, kr=3)


def _damped(constant: float, distances: Floats) -> Floats:
    return constant / (constant + distances) if constant else np.ones_like(distances)
