"""Baselines in which each word of a draft adds a row of scores, whatever the other words are.

Voting and summing, with and without promotion, follow Sigurbjörnsson and van Zwol (2008).
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

import numpy as np
from msgspec import Meta
from scipy.sparse import csr_array

from kg_hashtag.graph.shape import WeightSettings, overridden
from kg_hashtag.graph.snapshot import Snapshot
from kg_hashtag.index.index import NOBODY
from kg_hashtag.methods.base import Drafts, Scores
from kg_hashtag.methods.paths.snapshot_method import SnapshotMethod, best_of
from kg_hashtag.numeric.arrays import Floats
from kg_hashtag.numeric.matrices import Matrix, divided_by_row, matrix_of, rows_of
from kg_hashtag.numeric.top_k import top_k, top_k_by_row
from kg_hashtag.records.limits import UNLIMITED

WORDS_SHOWN = 3

Constant = Annotated[float, Meta(ge=0, le=1000)]


class WordByWord(SnapshotMethod[Matrix]):
    """The model is a matrix of terms by hashtags."""

    def for_author(self, parts: Matrix, snapshot: Snapshot, author: str | None) -> Matrix:
        """Some rows of the model, as they count for this author."""
        return parts

    def score_together(self, drafts: Drafts, depth: int) -> list[Scores]:
        snapshot, parts = self.model(drafts)
        held = snapshot.indicator(drafts.tokens.words())
        by_author = defaultdict(list)
        for number, author in enumerate(drafts.authors):
            by_author[author].append(number)
        found: dict[int, Scores] = {}
        for author, numbers in by_author.items():
            own = held[numbers]
            terms = np.unique(own.indices)
            scores = own[:, terms] @ self.for_author(parts[terms], snapshot, author)
            found.update(zip(numbers, best_of(scores, snapshot.keys, depth), strict=True))
        return [found[number] for number in range(len(drafts))]

    def explain(self, draft: Drafts, keys: Sequence[str]) -> list[list[str]]:
        snapshot, parts = self.model(draft)
        terms = snapshot.indicator(draft.tokens.words()).indices
        added = self.for_author(parts[terms], snapshot, draft.authors[0])
        return [
            [
                f"“{snapshot.terms[terms[at]]}” adds {column[at]:.3g}."
                for at in top_k(column.copy(), WORDS_SHOWN)
            ]
            for column in added[:, [snapshot.key_numbers[key] for key in keys]].toarray().T
        ]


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
class FlickrSettings(WeightSettings):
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
        counts = snapshot.term_tags(self.settings.m).weights
        rows = rows_of(counts)
        owners, ranks = rows.owners(), np.empty(counts.nnz)
        in_rank_order = top_k_by_row(rows, counts.data, UNLIMITED).values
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


@dataclass(frozen=True)
class BayesSettings(WeightSettings):
    epsilon: Annotated[float, Meta(gt=0, le=1000)] = 0.01
    """Added to each author's count of each hashtag."""


class PersonalisedBayes(WordByWord):
    """The sum over words t of p(u|h) p(t|h) p(h) / p(u, t), for the author u."""

    Settings = BayesSettings

    def learn(self, snapshot: Snapshot) -> Matrix:
        # p(t|h) p(h) = W(t, h) / |h| * |h|, up to a constant that the division removes.
        return snapshot.term_tags().weights

    def for_author(self, parts: Matrix, snapshot: Snapshot, author: str | None) -> Matrix:
        joint = csr_array(parts.multiply(self._author_given_tag(snapshot, author)))
        return divided_by_row(joint, joint.sum(axis=1).astype(np.float64))

    def _author_given_tag(self, snapshot: Snapshot, author: str | None) -> Floats:
        [number] = self.corpus.index.author_numbers([author]).tolist()
        terms, authors = len(snapshot.terms), snapshot.window_authors
        own_posts = np.flatnonzero(authors == number)
        if number == NOBODY or not len(own_posts):
            return np.ones(len(snapshot.keys))
        epsilon, users = self.settings.epsilon, np.count_nonzero(np.bincount(authors + 1)[1:])
        own_uses = snapshot.window[own_posts].sum(axis=0)[terms:]
        return (own_uses + epsilon) / (snapshot.window_uses[terms:] + epsilon * users)
