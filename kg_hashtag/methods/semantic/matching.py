"""What the three semantic methods share: find candidate posts, measure them, rank their tags."""

from abc import abstractmethod
from collections.abc import Sequence
from textwrap import shorten
from typing import Any, NamedTuple

import numpy as np

from kg_hashtag.index.corpus import Corpus
from kg_hashtag.knowledge.reading import Reading, read_tokens
from kg_hashtag.methods.base import Drafts, Method, Scores
from kg_hashtag.methods.semantic.bridges import bridges
from kg_hashtag.methods.semantic.builder import Stopwatch
from kg_hashtag.methods.semantic.layers import Comparison
from kg_hashtag.methods.semantic.network import Network
from kg_hashtag.methods.semantic.settings import Retrieval
from kg_hashtag.methods.semantic.snapshots import Snapshots, Workshop
from kg_hashtag.methods.semantic.widening import StandIn, Widened, search_weights
from kg_hashtag.numeric.arrays import Floats, Ints
from kg_hashtag.store.posts import posts_at
from kg_hashtag.text.tokens import tokenise

LEAST_COSINE = 0.05
"""Keeps a post that only knowledge ties to the draft from scoring nothing."""
TIE_BREAK = 1e-9
"""Too little to reorder unequal scores: it favours the hashtag with more posts that close."""
QUOTED_CHARACTERS = 100


class Match(NamedTuple):
    """A draft against its candidate posts."""

    workshop: Workshop
    network: Network
    posts: Ints
    parts: Floats
    """A row for each post, and a column for each of the method's `weights`."""
    stand_ins: list[StandIn]


class Matching(Method):
    """A hashtag scores the similarity of the closest post that carries it."""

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
    def measure(self, comparison: Comparison) -> Floats:
        """The parts that networks give."""

    def score(self, drafts: Drafts, depth: int) -> list[Scores]:
        found: list[Scores] = [{}] * len(drafts)
        shares = np.array([*self.weights.values()])
        # In time order, so that each snapshot is opened once.
        for at in drafts.horizons.argsort(kind="stable").tolist():
            match = self.match(drafts.texts[at], int(drafts.horizons[at]))
            with self._watch.stage("similarity"):
                found[at] = self._tag_scores(match.posts, (match.parts * shares).sum(axis=1))
        return found

    def explain(self, draft: Drafts, keys: Sequence[str]) -> list[list[str]]:
        index = self.corpus.index
        match = self.match(draft.texts[0], int(draft.horizons[0]))
        workshop, network, posts, parts, stand_ins = match
        scores, snapshot = parts @ np.array([*self.weights.values()]), workshop.snapshot
        tags = index.post_tags.rows.take(posts)
        reasons = []
        for tag in index.tags.find(keys):
            carriers = tags.owners()[tags.values == tag]
            closest = posts[carriers[[scores[carriers].argmax()]]]
            [other] = workshop.build(snapshot.posts.reading(closest), self._watch)
            quoted = shorten(self._texts(closest)[0], QUOTED_CHARACTERS, placeholder=" …")
            ties = bridges(snapshot.knowledge, snapshot.vectors, network, other, stand_ins)
            reasons.append([f"The closest post with it is “{quoted}”.", *ties])
        return reasons

    def networks(self, texts: Sequence[str], horizon: int) -> tuple[Workshop, list[Network]]:
        """The networks of any texts, as drafts with this horizon."""
        workshop, reading = self._read(texts, horizon)
        return workshop, workshop.build(reading, self._watch)

    def match(self, text: str, horizon: int) -> Match:
        workshop, reading = self._read([text], horizon)
        [network] = workshop.build(reading, self._watch)
        builder, snapshot, english = workshop.builder, workshop.snapshot, bool(reading.english[0])
        with self._watch.stage("similarity"):
            words, stand_ins, power = network.originals, [], self.settings.cosine_power
            if power:
                widened = Widened(builder, snapshot.posts, horizon, words, english)
                words, stand_ins = widened.weights, widened.stand_ins
            wanted = search_weights(builder, words, english)
            posts = snapshot.posts.search(wanted, horizon, self.settings.candidates)
            if not len(posts):
                return Match(workshop, network, posts, np.zeros((0, len(self.weights))), [])
            candidates = workshop.of_posts(posts.tolist(), self._watch)
            comparison = Comparison(
                snapshot.knowledge, snapshot.vectors, network.packed, candidates
            )
            parts = self._with_texts(self.measure(comparison), text, posts)
            if power:
                asked = Network(builder.enricher.enriched(words, english), [], words)
                cosines = LEAST_COSINE + (1 - LEAST_COSINE) * comparison.cosines(asked.packed)
                parts = parts * cosines[:, None] ** power
            return Match(workshop, network, posts, parts, stand_ins)

    def _with_texts(self, parts: Floats, text: str, posts: Ints) -> Floats:
        """The parts, followed by any that need the posts' own words."""
        return parts

    def _texts(self, posts: Ints) -> list[str]:
        rows = self.corpus.index.post_row.values[posts].tolist()
        return [post.text for post in posts_at(self.corpus.store, rows)]

    def _read(self, texts: Sequence[str], horizon: int) -> tuple[Workshop, Reading]:
        workshop = self.corpus.part(Snapshots).at(horizon).workshop(self._stages)
        with self._watch.stage("preprocessing"):
            return workshop, read_tokens(workshop.snapshot.knowledge.lexicon, tokenise(texts))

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
