"""Apriori mining of the rules that lead from one or two words to a hashtag."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, triu

from kg_hashtag.graph.shape import UNLIMITED
from kg_hashtag.graph.snapshot import MOST_TERMS_PER_POST, Snapshot
from kg_hashtag.numeric.arrays import Ints, Rows


class Rule(NamedTuple):
    words: tuple[str, ...]
    confidence: float
    support: int
    """The number of posts with the words and the hashtag."""


class RuleBook:
    """Rules sorted by their words: terms i ≤ j are `i * terms + j`, and one term is i = j."""

    def __init__(self, snapshot: Snapshot, support: int, confidence: float, with_pairs: bool):
        self._snapshot, self._terms = snapshot, len(snapshot.terms)
        found = [np.empty((4, 0), np.int64), *self._frequent(support, with_pairs)]
        firsts, seconds, tags, supports = np.concatenate(found, axis=1)
        posts = snapshot.window_uses[firsts].astype(np.float64)
        if (is_pair := firsts != seconds).any():
            pair_counts = snapshot.count(support - 1, UNLIMITED, 0)
            posts[is_pair] = pair_counts[firsts[is_pair], seconds[is_pair]]
        confidences, codes = supports / posts, firsts * self._terms + seconds
        kept = np.flatnonzero(confidences >= confidence)
        kept = kept[np.argsort(codes[kept], kind="stable")]
        self._codes, starts = np.unique(codes[kept], return_index=True)
        self._rules = Rows(np.append(starts, len(kept)), np.arange(len(kept)))
        self._tags, self._supports = tags[kept], supports[kept]
        self._confidences = confidences[kept]

    def best_rules(self, words: Sequence[str]) -> dict[str, Rule]:
        """For each hashtag its most confident rule; of equals, the best supported."""
        snapshot = self._snapshot
        terms = np.sort(snapshot.indicator([words]).indices[:MOST_TERMS_PER_POST]).astype(np.int64)
        firsts, seconds = np.triu_indices(len(terms))
        codes = terms[firsts] * self._terms + terms[seconds]
        places = self._codes.searchsorted(codes)
        places = places[self._codes.searchsorted(codes, "right") > places]
        fired = self._rules.take(places)
        rules, codes = fired.values, self._codes[places][fired.owners()]
        is_pair = codes // max(self._terms, 1) != codes % max(self._terms, 1)
        order = np.lexsort((is_pair, -self._supports[rules], -self._confidences[rules]))
        best = order[np.unique(self._tags[rules[order]], return_index=True)[1]]
        return {
            snapshot.keys[self._tags[rule]]: Rule(
                tuple(snapshot.terms[term] for term in sorted({*divmod(code, self._terms)})),
                float(self._confidences[rule]),
                int(self._supports[rule]),
            )
            for rule, code in zip(rules[best].tolist(), codes[best].tolist(), strict=True)
        }

    def _frequent(self, support: int, with_pairs: bool) -> Iterator[Ints]:
        """Hashtag by hashtag: rows of first term, second term, hashtag and support."""
        window, terms = self._snapshot.window, self._terms
        words, posts_of = window[:, :terms], csr_array(window[:, terms:].T)
        for tag in np.flatnonzero(np.diff(posts_of.indptr) >= support).tolist():
            posts = words[posts_of.indices[posts_of.indptr[tag] : posts_of.indptr[tag + 1]]]
            seen, counts = np.unique(posts.indices, return_counts=True)
            # A pair is frequent with the hashtag only if each of its words is.
            firsts = seconds = seen[counts >= support]
            counts = counts[counts >= support]
            if with_pairs and len(firsts) > 1:
                held = posts[:, firsts]
                pairs = triu(held.T @ held, format="coo")
                kept = pairs.data >= support
                firsts, seconds, counts = (
                    firsts[pairs.row[kept]],
                    firsts[pairs.col[kept]],
                    pairs.data[kept],
                )
            yield np.array([firsts, seconds, np.full(len(counts), tag), counts], dtype=np.int64)
