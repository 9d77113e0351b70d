"""Personalised Bayes: each word gives a distribution over hashtags, tilted to the author's."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta
from scipy.sparse import csr_array

from kg_hashtag.graph.counting import Matrix, divided_by_row
from kg_hashtag.graph.shape import ShapeSettings
from kg_hashtag.graph.snapshot import Snapshot
from kg_hashtag.index.index import NOBODY
from kg_hashtag.numeric.arrays import Floats
from kg_hashtag.research.baselines.word_by_word import WordByWord


@dataclass(frozen=True)
class BayesSettings(ShapeSettings):
    epsilon: Annotated[float, Meta(gt=0, le=1000)] = 0.01
    """Added to each author's count of each hashtag."""


class PersonalisedBayes(WordByWord):
    """The sum over words t of p(u|h) p(t|h) p(h) / p(u, t), for the author u."""

    Settings = BayesSettings

    def learn(self, snapshot: Snapshot) -> Matrix:
        # p(t|h) p(h) = W(t, h) / |h| * |h|, up to a constant that the division removes.
        return snapshot.term_tags

    def for_author(self, parts: Matrix, snapshot: Snapshot, author: str | None) -> Matrix:
        joint = csr_array(parts.multiply(self._author_given_tag(snapshot, author)))
        return divided_by_row(joint, joint.sum(axis=1).astype(np.float64))

    def _author_given_tag(self, snapshot: Snapshot, author: str | None) -> Floats:
        [number] = self.corpus.index.author_numbers([author]).tolist()
        terms, authors = len(snapshot.terms), snapshot.authors[snapshot.start :]
        own_posts = np.flatnonzero(authors == number)
        if number == NOBODY or not len(own_posts):
            return np.ones(len(snapshot.keys))
        epsilon, users = self.settings.epsilon, np.count_nonzero(np.bincount(authors + 1)[1:])
        own_uses = snapshot.window[own_posts].sum(axis=0)[terms:]
        return (own_uses + epsilon) / (snapshot.window_uses[terms:] + epsilon * users)
