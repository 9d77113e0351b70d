"""Association rules from one or two words to a hashtag, alone and widened by the graph."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Annotated

import numpy as np
from msgspec import Meta
from scipy.sparse import csr_array

from kg_hashtag.graph.counting import Matrix, matrix_of
from kg_hashtag.graph.shape import UNLIMITED, ShapeSettings
from kg_hashtag.graph.snapshot import Snapshot
from kg_hashtag.methods.base import Drafts, Scores
from kg_hashtag.methods.paths.matrices import MatrixScorer
from kg_hashtag.methods.paths.reasons import describe_routes
from kg_hashtag.methods.paths.settings import ScoringSettings, Share
from kg_hashtag.methods.paths.snapshots import SnapshotMethod, best_of
from kg_hashtag.methods.paths.source import DECIMALS
from kg_hashtag.numeric.arrays import Rows, offsets_of
from kg_hashtag.research.baselines.rule_mining import Rule, RuleBook
from kg_hashtag.store.blocks import blocklist

DEFAULT_SUPPORT = 2
PAPER_SUPPORT = 30
TIE_BREAK = 1e-9
"""At most this share of a score goes to rank equally confident rules by their support."""


@dataclass(frozen=True)
class RuleSettings(ShapeSettings):
    support: Annotated[int, Meta(ge=1, le=UNLIMITED)] | None = None
    confidence: Share = 0.1
    length: Annotated[int, Meta(ge=2, le=3)] = 3
    """Of a rule, its hashtag included."""

    def mine(self, snapshot: Snapshot) -> RuleBook:
        support = self.support or (PAPER_SUPPORT if self.preset == "paper" else DEFAULT_SUPPORT)
        return RuleBook(snapshot, support, self.confidence, with_pairs=self.length == 3)


@dataclass(frozen=True)
class RuleGraphSettings(RuleSettings, ScoringSettings):
    pass


class Rules(SnapshotMethod[RuleBook]):
    """A hashtag scores the confidence of its best rule."""

    Settings = RuleSettings

    def learn(self, snapshot: Snapshot) -> RuleBook:
        return self.settings.mine(snapshot)

    def score_together(self, drafts: Drafts, depth: int) -> list[Scores]:
        snapshot, book = self.model(drafts)
        return [
            {
                key: rule.confidence * (1 - TIE_BREAK * (1 - rule.support / snapshot.horizon))
                for key, rule in book.best_rules(words).items()
            }
            for words in drafts.tokens.words()
        ]

    def explain(self, draft: Drafts, keys: Sequence[str]) -> list[list[str]]:
        rules = self.model(draft)[1].best_rules(draft.tokens.words()[0])
        return [[_sentence(rules[key])] for key in keys]


class RulesGraph(SnapshotMethod[tuple[RuleBook, MatrixScorer]]):
    """Each rule's hashtag passes its confidence along the graph. With no rule, this is `paths`."""

    Settings = RuleGraphSettings

    def learn(self, snapshot: Snapshot) -> tuple[RuleBook, MatrixScorer]:
        return self.settings.mine(snapshot), MatrixScorer(snapshot, self.settings.scoring())

    def score_together(self, drafts: Drafts, depth: int) -> list[Scores]:
        snapshot, (book, scorer) = self.model(drafts)
        texts = drafts.tokens.words()
        fired = [book.best_rules(words) for words in texts]
        sources = sorted(set(chain.from_iterable(fired)))
        place = {key: number for number, key in enumerate(sources)}
        confidences = csr_array(
            (
                [rule.confidence for rules in fired for rule in rules.values()],
                np.array([place[key] for rules in fired for key in rules], dtype=np.int64),
                offsets_of(map(len, fired)),
            ),
            shape=(len(texts), len(sources)),
        )
        scores = confidences @ _passed_on(scorer, sources)
        scores.data = scores.data.round(DECIMALS)
        unruled = [[] if rules else words for rules, words in zip(fired, texts, strict=True)]
        widened, plain = best_of(scores, snapshot.keys, depth), scorer.scores(unruled, depth)
        return [first or second for first, second in zip(widened, plain, strict=True)]

    def explain(self, draft: Drafts, keys: Sequence[str]) -> list[list[str]]:
        snapshot, (book, scorer) = self.model(draft)
        [words] = draft.tokens.words()
        if not (rules := book.best_rules(words)):
            blocked = blocklist(self.corpus.store)
            return describe_routes(
                self, draft, scorer.routes(words, keys), keys, blocked.__contains__
            )
        confidences = np.array([rule.confidence for rule in rules.values()])
        totals = confidences @ _passed_on(scorer, list(rules))
        reasons = []
        for key in keys:
            own = rules.get(key)
            sentences = [_sentence(own)] if own else []
            gain = totals[snapshot.key_numbers[key]] - (own.confidence if own else 0)
            if round(gain, DECIMALS) > 0:
                sentences.append(f"Paths from the hashtags of other rules add {gain:.3g}.")
            reasons.append(sentences)
        return reasons


def _passed_on(scorer: MatrixScorer, sources: Sequence[str]) -> Matrix:
    """For each source a row over the hashtags: 1 for itself, and its path sums to the others."""
    snapshot = scorer.snapshot
    terms = len(snapshot.terms)
    nodes = np.array([terms + snapshot.key_numbers[key] for key in sources], dtype=np.int32)
    starts = matrix_of(Rows(np.arange(len(nodes) + 1), nodes), snapshot.holds.shape[1])
    sums, itself = scorer.path_sums(starts), starts[:, terms:]
    return csr_array(sums - sums.multiply(itself) + itself)


def _sentence(rule: Rule) -> str:
    words = " and ".join(f"“{word}”" for word in rule.words)
    posts = round(rule.support / rule.confidence)
    return f"Used in {rule.support:,} of the {posts:,} posts with {words}."
