"""Association rules from one or two words to a hashtag, alone and widened by the graph."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta
from scipy.sparse import csr_array, triu

from kg_hashtag.graph.holdings import MOST_TERMS_PER_POST
from kg_hashtag.graph.shape import NodeSettings
from kg_hashtag.graph.snapshot import Snapshot
from kg_hashtag.index.pairs import Pruning
from kg_hashtag.index.postings import Postings
from kg_hashtag.methods.base import Drafts, Scores
from kg_hashtag.methods.paths.routes import DECIMALS, describe_routes
from kg_hashtag.methods.paths.scorers import MatrixScorer
from kg_hashtag.methods.paths.settings import ScoringSettings, Share
from kg_hashtag.methods.paths.snapshot_method import SnapshotMethod, best_of
from kg_hashtag.numeric.arrays import Ints, Rows, offsets_of
from kg_hashtag.numeric.matrices import Matrix, matrix_of, rows_of
from kg_hashtag.records.bounds import check_pairs
from kg_hashtag.records.limits import UNLIMITED
from kg_hashtag.store.blocks import blocklist

DEFAULT_SUPPORT = 2
PAPER_SUPPORT = 30
TIE_BREAK = 1e-9
"""At most this share of a score goes to rank equally confident rules by their support."""


class Rule(NamedTuple):
    words: list[str]
    confidence: float
    support: int
    """The number of posts with the words and the hashtag."""


class RuleBook:
    """Rules are numbered best first: by confidence, then by support, then the shorter."""

    def __init__(self, snapshot: Snapshot, support: int, confidence: float, with_pairs: bool):
        self._snapshot = snapshot
        found = np.hstack([np.empty((4, 0), np.int64), *self._frequent(support, with_pairs)])
        firsts, seconds, _, supports = found
        posts = snapshot.window_uses[firsts].astype(np.float64)
        if (is_pair := firsts != seconds).any():
            pair_counts = snapshot.window_pairs(Pruning(support - 1.0, max_tags=0)).posts
            posts[is_pair] = pair_counts[firsts[is_pair], seconds[is_pair]]
        confidences, words = supports / posts, firsts << 32 | seconds
        order = np.lexsort((words, is_pair, -supports, -confidences))
        kept = order[confidences[order] >= confidence]
        self._rules, self._confidences, self._by_words = (
            found.T[kept],
            confidences[kept],
            Postings(),
        )
        self._by_words.extend(words[kept], np.arange(len(kept), dtype=np.int32))

    def best_rules(self, words: Sequence[str]) -> dict[str, Rule]:
        """For each hashtag the best of its rules that these words fire."""
        names, keys = self._snapshot.terms, self._snapshot.keys
        held = self._snapshot.indicator([words]).indices[:MOST_TERMS_PER_POST]
        firsts, seconds = np.sort(held).astype(np.int64)[np.array(np.triu_indices(len(held)))]
        spans = zip(*self._by_words.spans(firsts << 32 | seconds, UNLIMITED), strict=True)
        lists = [self._by_words.arena.values[start:end] for start, end in spans if end > start]
        fired = np.sort(np.concatenate([held[:0], *lists]))
        best = fired[np.unique(self._rules[fired, 2], return_index=True)[1]]
        rules = zip(self._rules[best].tolist(), self._confidences[best].tolist(), strict=True)
        return {
            keys[tag]: Rule(sorted({names[first], names[second]}), confidence, support)
            for (first, second, tag, support), confidence in rules
        }

    def _frequent(self, support: int, with_pairs: bool) -> Iterator[Ints]:
        """Apriori, hashtag by hashtag: rows of term, term (or the same), hashtag and support."""
        snapshot = self._snapshot
        words = snapshot.window[:, snapshot.term_nodes]
        posts_of = rows_of(snapshot.window[:, snapshot.tag_nodes].T.tocsr())
        together = snapshot.term_tags().posts.T.tocsr()
        frequent = rows_of(together).where(together.data >= support)
        supports = Rows(frequent.offsets, together.data[together.data >= support])
        rules = 0
        for tag in np.flatnonzero(np.diff(frequent.offsets)).tolist():
            # A pair is frequent with the hashtag only if each of its words is.
            firsts, seconds, counts = frequent.row(tag), frequent.row(tag), supports.row(tag)
            if with_pairs and len(firsts) > 1:
                held = words[posts_of.row(tag)][:, firsts]
                pairs = triu(held.T @ held, format="coo")
                kept = pairs.data >= support
                firsts, seconds = firsts[pairs.row[kept]], firsts[pairs.col[kept]]
                counts = pairs.data[kept]
            check_pairs(rules := rules + len(counts), snapshot.holds.shape[1])
            yield np.array([firsts, seconds, np.full(len(counts), tag), counts], dtype=np.int64)


@dataclass(frozen=True)
class RuleSettings(NodeSettings):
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
        snapshot, book = self.model(draft)
        rules = book.best_rules(draft.tokens.words()[0])
        return [[_sentence(rules[key], snapshot)] for key in keys]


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
            sentences = [_sentence(own, snapshot)] if own else []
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


def _sentence(rule: Rule, snapshot: Snapshot) -> str:
    words = " and ".join(f"“{word}”" for word in rule.words)
    posts = round(rule.support / rule.confidence)
    where = "" if len(snapshot.window_posts) == snapshot.horizon else " in the window"
    return f"Used in {rule.support:,} of the {posts:,} posts with {words}{where}."
