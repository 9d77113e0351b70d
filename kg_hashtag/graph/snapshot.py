"""The graph of the posts before a horizon, as sparse matrices. Both engines are filled from it."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack, vstack
from scipy.special import entr

from kg_hashtag.graph.counting import (
    Matrix,
    co_occurrences,
    divided_by_row,
    first_distinct,
    matrix_of,
)
from kg_hashtag.graph.shape import UNLIMITED, Shape, limit_of
from kg_hashtag.index.index import Index
from kg_hashtag.numeric.arrays import Ints, Rows, offsets_of

MOST_TERMS_PER_POST = 300
"""Only a post's first distinct words count, since pairs grow with the square of its length."""
LONGEST_NAME = 1_000
"""Neo4j cannot index a key of 8 kB."""


class TermFacts(NamedTuple):
    """What the choice of pivots needs to know of a term."""

    text: str
    uses: int
    window_uses: int
    entropy: float | None
    """Of its hashtags in the window; None if it has none there."""
    degree: int
    """How many CO_OCCURS edges leave it."""


class Snapshot:
    """Nodes are numbered terms first, then hashtags, each in alphabetical order.

    That order breaks every tie, so nothing depends on how the index numbers its words.
    """

    def __init__(self, index: Index, horizon: int, shape: Shape) -> None:
        self.shape, self.horizon = shape, horizon
        self.start = shape.window_start(index.post_moment.values[:horizon])
        self.authors = index.post_author.values[:horizon].copy()
        self.terms, words = self._nodes(index.post_words.rows, index.words.names)
        self.keys, tags = self._nodes(index.post_tags.rows, index.tags.names)
        self.holds = csr_array(hstack([words, tags], format="csr"))
        """Posts by nodes, 1 where the post holds the node."""
        weights = index.tag_weights()[:horizon] if shape.damp_crowded else np.ones(horizon)
        self.weights = weights.astype(np.float64)

    @cached_property
    def term_numbers(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.terms)}

    @cached_property
    def key_numbers(self) -> dict[str, int]:
        """Counted from the first hashtag."""
        return {key: number for number, key in enumerate(self.keys)}

    @cached_property
    def window(self) -> Matrix:
        """The rows of `holds` that lie in the window."""
        return self.holds[self.start :] if self.start else self.holds

    @cached_property
    def uses(self) -> Ints:
        return np.bincount(self.holds.indices, minlength=self.holds.shape[1])

    @cached_property
    def window_uses(self) -> Ints:
        return np.bincount(self.window.indices, minlength=self.holds.shape[1])

    @cached_property
    def counts(self) -> Matrix:
        """W within the window, after the threshold and the caps."""
        shape = self.shape
        return self.count(shape.threshold, limit_of(shape.max_terms), limit_of(shape.max_tags))

    @cached_property
    def steps(self) -> Matrix:
        """P: each row of `counts` divided by its sum."""
        return divided_by_row(self.counts, self.counts.sum(axis=1))

    @cached_property
    def tagged(self) -> Matrix:
        """W from nodes to hashtags over all history: a term's heaviest, a hashtag's all."""
        terms, most = len(self.terms), limit_of(self.shape.max_tags)
        from_terms = co_occurrences(self.holds, self.weights, terms, 0, 0, most)[:terms]
        tags = self.holds[:, terms:]
        from_tags = co_occurrences(tags, self.weights, 0, 0, 0, UNLIMITED)
        return csr_array(vstack([from_terms[:, terms:], from_tags], format="csr"))

    @cached_property
    def tagged_shares(self) -> Matrix:
        """G: each count as a share of all the node's counts with hashtags, pruned or not."""
        tags_per_post = self.holds[:, len(self.terms) :].sum(axis=1)
        totals = self.holds.T @ (self.weights * tags_per_post)
        totals[len(self.terms) :] -= (self.holds.T @ self.weights)[len(self.terms) :]
        return divided_by_row(self.tagged, totals)

    @cached_property
    def term_tags(self) -> Matrix:
        """W from terms to hashtags within the window, unpruned."""
        terms = len(self.terms)
        weighted = self.window[:, terms:].multiply(self.weights[self.start :, None])
        return csr_array(self.window[:, :terms].T @ weighted)

    @cached_property
    def term_facts(self) -> list[TermFacts]:
        counts = self.term_tags.sorted_indices()
        shares = divided_by_row(counts, counts.sum(axis=1))
        shares.data = entr(shares.data)
        has_tags = (np.diff(shares.indptr) > 0).tolist()
        # Rounded, so that equal spreads tie whatever order they were summed in.
        entropies = shares.sum(axis=1).round(12).tolist()
        return list(
            map(
                TermFacts,
                self.terms,
                self.uses.tolist(),
                self.window_uses.tolist(),
                [
                    value if known else None
                    for value, known in zip(entropies, has_tags, strict=True)
                ],
                np.diff(self.counts.indptr).tolist(),
            )
        )

    def count(self, threshold: float, max_terms: int, max_tags: int) -> Matrix:
        """W within the window, nodes by nodes, pruned as asked."""
        weights = self.weights[self.start :]
        return co_occurrences(self.window, weights, len(self.terms), threshold, max_terms, max_tags)

    def indicator(self, texts: Sequence[Sequence[str]]) -> Matrix:
        """For each list of words a row over the terms, 1 at each distinct one that is known."""
        number_of = self.term_numbers.get
        numbers = np.array([number_of(word, -1) for words in texts for word in words], np.int32)
        rows = Rows(offsets_of(map(len, texts)), numbers)
        return matrix_of(first_distinct(rows, len(self.terms), UNLIMITED), len(self.terms))

    def _nodes(self, rows: Rows, names: list[str]) -> tuple[list[str], Matrix]:
        """The names that become nodes, and which posts hold them."""
        before = Rows(rows.offsets[: self.horizon + 1], rows.values)
        held = first_distinct(before, len(names), MOST_TERMS_PER_POST)
        frequent = (np.bincount(held.values) >= self.shape.min_uses).nonzero()[0].tolist()
        shortest = self.shape.min_length
        kept = [number for number in frequent if shortest <= len(names[number]) <= LONGEST_NAME]
        kept.sort(key=names.__getitem__)
        node_of = np.full(len(names), -1, np.int32)
        node_of[kept] = np.arange(len(kept))
        nodes = first_distinct(Rows(held.offsets, node_of[held.values]), len(kept), UNLIMITED)
        return [names[number] for number in kept], matrix_of(nodes, len(kept))
