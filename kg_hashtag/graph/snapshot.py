"""The graph of the posts before a horizon, as sparse matrices. Both engines are filled from it."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack, vstack

from kg_hashtag.graph.holdings import Holdings
from kg_hashtag.graph.shape import Shape, limit_of
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.floods import in_floods
from kg_hashtag.index.index import Index
from kg_hashtag.index.pairs import (
    Pairs,
    Pruning,
    count_pairs,
    count_tag_pairs,
    count_tags_of,
    tag_entropies,
)
from kg_hashtag.index.snapshots import Snapshots
from kg_hashtag.numeric.arrays import Flags, Floats, Ints, Rows, offsets_of
from kg_hashtag.numeric.matrices import Matrix, divided_by_row, first_distinct, matrix_of, rows_of
from kg_hashtag.records.limits import UNLIMITED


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
        self.words = Holdings(index.post_words.rows, index.words.names, horizon, shape)
        self.tags = Holdings(index.post_tags.rows, index.tags.names, horizon, shape)
        self.terms, self.keys = self.words.names, self.tags.names
        self.term_nodes, self.tag_nodes = slice(len(self.terms)), slice(len(self.terms), None)
        self.nodes = len(self.terms) + len(self.keys)
        self.weights = is_counted * (index.tag_weights()[:horizon] if shape.damp_crowded else 1.0)

    @cached_property
    def term_numbers(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.terms)}

    @cached_property
    def key_numbers(self) -> dict[str, int]:
        """Counted from the first hashtag."""
        return {key: number for number, key in enumerate(self.keys)}

    @cached_property
    def holds(self) -> Matrix:
        """Posts by nodes, 1 where the post holds the node."""
        return _side_by_side(self.words.matrix(), self.tag_holds)

    @cached_property
    def tag_holds(self) -> Matrix:
        """Posts by hashtags."""
        return self.tags.matrix()

    @cached_property
    def window(self) -> Matrix:
        """The rows of `holds` that lie in the window."""
        posts = self.window_posts
        if len(posts) == self.horizon:
            return self.holds
        return _side_by_side(self.words.matrix(posts), self.tag_holds[posts])

    @cached_property
    def uses(self) -> Ints:
        return np.append(self.words.uses, self.tags.uses)

    @cached_property
    def window_uses(self) -> Ints:
        return np.bincount(self.window.indices, minlength=self.nodes)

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
    def tagged_steps(self) -> Matrix:
        """G: the steps of `tagged_from` every node."""
        return self.tagged_from(np.ones(self.nodes, np.bool_))[1]

    def tagged_from(self, is_source: Flags) -> tuple[Matrix, Matrix]:
        """Nodes by hashtags, over all history: the posts and the step of each heaviest pair.

        A step is the pair's weight over all of its node's with hashtags, pruned or not. Only the
        rows of the sources are sure to be right.
        """
        tags, weights, most = self.tag_holds, self.weights, limit_of(self.shape.max_tags)
        posts_of = self.words.posts_of(is_source[self.term_nodes])
        posts = (tags @ is_source[self.tag_nodes]).nonzero()[0]
        both = zip(
            count_tags_of(posts_of, tags, weights, most),
            count_tag_pairs(tags[posts], weights[posts], most),
            strict=True,
        )
        pairs = Pairs(*(csr_array(vstack(matrices, format="csr")) for matrices in both))
        of_posts = weights * np.diff(tags.indptr)
        totals = np.append(self.words.sums(of_posts), self.tags.sums(of_posts - weights))
        return pairs.posts, divided_by_row(pairs.weights, totals)

    @cached_property
    def entropies(self) -> Floats:
        """Of each term's hashtags in the window, or NaN."""
        spreads = tag_entropies(self.window, self.weights[self.window_posts], len(self.terms))
        # Rounded, so that equal spreads tie whatever order they were summed in.
        return spreads.round(12)

    @cached_property
    def term_columns(self) -> dict[str, NDArray[Any]]:
        """The TermFacts but the text, column by column."""
        entropies = self.entropies.astype(object)
        entropies[np.isnan(self.entropies)] = None
        columns = self.uses, self.window_uses, entropies, np.diff(self.steps.indptr)
        named = zip(TermFacts._fields[1:], columns, strict=True)
        return {name: values[self.term_nodes] for name, values in named}

    @cached_property
    def term_facts(self) -> list[TermFacts]:
        columns = (values.tolist() for values in self.term_columns.values())
        return list(map(TermFacts, self.terms, *columns))

    def window_pairs(self, pruning: Pruning) -> Pairs:
        return count_pairs(self.window, self.weights[self.window_posts], len(self.terms), pruning)

    def term_tags(self, most: int = UNLIMITED) -> Pairs:
        """Terms by hashtags, within the window: each term's heaviest pairs."""
        window, weights = self.window, self.weights[self.window_posts]
        posts_of = rows_of(window[:, self.term_nodes].T.tocsr())
        return count_tags_of(posts_of, window[:, self.tag_nodes], weights, most)

    def indicator(self, texts: Sequence[Sequence[str]]) -> Matrix:
        """For each list of words a row over the terms, 1 at each distinct one that is known."""
        number_of = self.term_numbers.get
        numbers = np.array([number_of(word, -1) for words in texts for word in words], np.int32)
        rows = Rows(offsets_of(map(len, texts)), numbers)
        return matrix_of(first_distinct(rows, len(self.terms), UNLIMITED), len(self.terms))


def _side_by_side(words: Matrix, tags: Matrix) -> Matrix:
    return csr_array(hstack([words, tags], format="csr"))


def graph_snapshots(corpus: Corpus) -> Snapshots[Snapshot]:
    """A part of a corpus, which the methods share: `.at(horizon, shape)`."""
    return Snapshots(corpus, lambda horizon, shape: Snapshot(corpus.index, horizon, shape))
