"""The graph of the posts before a horizon, as sparse matrices. Both engines are filled from it."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from kg_hashtag.graph.shape import Shape, limit_of
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.floods import in_floods
from kg_hashtag.index.index import Index
from kg_hashtag.index.pairs import Pairs, Pruning, count_pairs, count_tag_pairs, tag_entropies
from kg_hashtag.index.snapshots import Snapshots
from kg_hashtag.numeric.arrays import Ints, Rows, offsets_of
from kg_hashtag.numeric.matrices import Matrix, divided_by_row, first_distinct, matrix_of
from kg_hashtag.records.limits import UNLIMITED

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
        is_counted = np.ones(horizon, np.bool_)
        if shape.skip_floods:
            # The originals stay, so a hashtag of announcements that are repeated is not lost.
            is_counted = ~(in_floods(index, horizon) & index.post_is_copy.values[:horizon])
        posts = is_counted.nonzero()[0]
        self.window_posts = posts[shape.window_start(index.post_moment.values[posts]) :]
        self.window_authors = index.post_author.values[self.window_posts]
        self.terms, words = self._nodes(index.post_words.rows, index.words.names)
        self.keys, tags = self._nodes(index.post_tags.rows, index.tags.names)
        self.term_nodes, self.tag_nodes = slice(len(self.terms)), slice(len(self.terms), None)
        self.holds = csr_array(hstack([words, tags], format="csr"))
        """Posts by nodes, 1 where the post holds the node."""
        self.weights = is_counted * (index.tag_weights()[:horizon] if shape.damp_crowded else 1.0)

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
        return (
            self.holds if len(self.window_posts) == self.horizon else self.holds[self.window_posts]
        )

    @cached_property
    def uses(self) -> Ints:
        return np.bincount(self.holds.indices, minlength=self.holds.shape[1])

    @cached_property
    def window_uses(self) -> Ints:
        return np.bincount(self.window.indices, minlength=self.holds.shape[1])

    @cached_property
    def co_occurs(self) -> Pairs:
        """W, nodes by nodes: the pairs within the window, after the threshold and the caps."""
        shape = self.shape
        caps = limit_of(shape.max_terms), limit_of(shape.max_tags)
        return self.window_pairs(Pruning(float(shape.threshold), *caps))

    @cached_property
    def steps(self) -> Matrix:
        """P: each row of W divided by its sum."""
        return divided_by_row(self.co_occurs.weights, self.co_occurs.weights.sum(axis=1))

    @cached_property
    def tagged(self) -> Pairs:
        """Nodes by hashtags, over all history: each node's heaviest pairs."""
        heaviest = Pruning(max_terms=0, max_tags=limit_of(self.shape.max_tags))
        of_terms = count_pairs(self.holds, self.weights, len(self.terms), heaviest)
        of_tags = count_tag_pairs(self.holds[:, self.tag_nodes], self.weights, heaviest.max_tags)
        both = zip(of_terms.part(self.term_nodes, self.tag_nodes), of_tags, strict=True)
        return Pairs(*(csr_array(vstack(matrices, format="csr")) for matrices in both))

    @cached_property
    def tagged_steps(self) -> Matrix:
        """G: each weight in `tagged` over all of its node's with hashtags, pruned or not."""
        tags_per_post = self.holds[:, self.tag_nodes].sum(axis=1)
        totals = self.holds.T @ (self.weights * tags_per_post)
        totals[self.tag_nodes] -= (self.holds.T @ self.weights)[self.tag_nodes]
        return divided_by_row(self.tagged.weights, totals)

    @cached_property
    def term_facts(self) -> list[TermFacts]:
        spreads = tag_entropies(self.window, self.weights[self.window_posts], len(self.terms))
        # Rounded, so that equal spreads tie whatever order they were summed in.
        entropies = spreads.round(12).astype(object)
        entropies[np.isnan(spreads)] = None
        columns = self.uses, self.window_uses, entropies, np.diff(self.steps.indptr)
        return list(map(TermFacts, self.terms, *(column.tolist() for column in columns)))

    def window_pairs(self, pruning: Pruning) -> Pairs:
        return count_pairs(self.window, self.weights[self.window_posts], len(self.terms), pruning)

    def term_tags(self, most: int = UNLIMITED) -> Pairs:
        """Terms by hashtags, within the window: each term's heaviest pairs."""
        pairs = self.window_pairs(Pruning(max_terms=0, max_tags=most))
        return pairs.part(self.term_nodes, self.tag_nodes)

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


def graph_snapshots(corpus: Corpus) -> Snapshots[Snapshot]:
    """A part of a corpus, which the methods share: `.at(horizon, shape)`."""
    return Snapshots(corpus, lambda horizon, shape: Snapshot(corpus.index, horizon, shape))
