"""Terms and hashtags as nodes. The parts of their digests are history, window and meaning."""

from collections.abc import Callable, Sequence

import numpy as np

from kg_hashtag.graph.concept_nodes import ConceptNodes
from kg_hashtag.graph.delta import Column, Edges, Nodes, column
from kg_hashtag.graph.digests import UNKNOWN, Digests, Hashes, Part, hashes_of, mixed, part_of
from kg_hashtag.graph.engine import LAYOUT
from kg_hashtag.graph.snapshot import Snapshot
from kg_hashtag.knowledge.mentions import Denoted
from kg_hashtag.numeric.arrays import Flags
from kg_hashtag.numeric.matrices import Matrix, rows_of

HISTORY, WINDOW, MEANING = range(3)


class WordNodes:
    """Only the nodes whose posts have changed are counted again, and asked for their meaning."""

    def __init__(self, snapshot: Snapshot, displays: list[str], held: dict[str, Digests]) -> None:
        """`displays` has a spelling for each of the snapshot's hashtags."""
        self._snapshot, self._displays = snapshot, displays
        self._places = {"Term": snapshot.term_nodes, "Hashtag": snapshot.tag_nodes}
        self._names = {"Term": column(snapshot.terms), "Hashtag": column(snapshot.keys)}
        self.terms = held["Term"].compared_with(snapshot.terms)
        self.hashtags = held["Hashtag"].compared_with(snapshot.keys)
        self._histories = _histories(snapshot)
        held_histories = np.append(self.terms.held[:, HISTORY], self.hashtags.held[:, HISTORY])
        self._is_touched = self._histories != held_histories
        self._tagged = snapshot.tagged_from(self._is_touched)

    def touched_keys(self) -> list[str]:
        """The hashtags whose posts have changed."""
        return self._names["Hashtag"][self._is_touched[self._snapshot.tag_nodes]].tolist()

    def term_nodes(self, concepts: ConceptNodes, reads_all: bool) -> tuple[Nodes, Digests]:
        snapshot, held = self._snapshot, self.terms.held
        columns, entropies = snapshot.term_columns, np.nan_to_num(snapshot.entropies, nan=-1)
        is_read = (held[:, MEANING] == UNKNOWN) | reads_all
        parts = [
            self._history("Term"),
            self._window("Term", columns["window_uses"], entropies),
            self._meaning("Term", held, is_read, concepts, concepts.meanings.of_terms),
        ]
        return self.terms.differing("Term", columns, parts)

    def hashtag_nodes(self, concepts: ConceptNodes, reads_all: bool) -> tuple[Nodes, Digests]:
        places, held = self._snapshot.tag_nodes, self.hashtags.held
        columns = {"display": column(self._displays), "uses": self._snapshot.uses[places]}
        is_read = self._is_touched[places] | reads_all
        parts = [
            self._history("Hashtag"),
            self._window("Hashtag", hashes_of(self._displays)),
            self._meaning("Hashtag", held, is_read, concepts, concepts.meanings.of_hashtags),
        ]
        return self.hashtags.differing("Hashtag", columns, parts)

    def _history(self, label: str) -> Part:
        places, (posts, steps) = self._places[label], self._tagged
        edges = self._counted("TAGGED", "Hashtag", posts[places], steps[places])
        return Part(self._histories[places], [edges])

    def _window(self, label: str, *columns: Column) -> Part:
        places = self._places[label]
        posts, steps = self._snapshot.co_occurs.posts[places], self._snapshot.steps[places]
        edges = [
            self._counted("CO_OCCURS", other, posts[:, ends], steps[:, ends])
            for other, ends in self._places.items()
        ]
        return part_of(edges, *columns)

    def _counted(self, kind: str, other: str, posts: Matrix, steps: Matrix) -> Edges:
        properties = {"count": posts.data, "weight": steps.data}
        return Edges(kind, other, self._names[other], rows_of(posts), properties)

    def _meaning(
        self,
        label: str,
        held: Hashes,
        is_read: Flags,
        concepts: ConceptNodes,
        denote: Callable[[Sequence[str]], Denoted],
    ) -> Part:
        read = is_read.nonzero()[0]
        found = denote(self._names[label][read].tolist())
        found = found._replace(owners=read[found.owners])
        hashes, edges = part_of([concepts.link("DENOTES", "confidence", found, len(is_read))])
        return Part(np.where(is_read, hashes, held[:, MEANING]), edges)


def _histories(snapshot: Snapshot) -> Hashes:
    """For each node, a hash of all that its `uses` and TAGGED edges are counted from.

    That is the weight and the hashtags of each of its posts. The sums are of 32-bit hashes, which
    floats add exactly.
    """
    half = np.uint64(32)
    of_tags = (hashes_of(snapshot.keys) >> half).astype(np.float64)
    of_posts = (mixed(snapshot.tag_holds @ of_tags, snapshot.weights) >> half).astype(np.float64)
    sums = np.append(snapshot.words.sums(of_posts), snapshot.tags.sums(of_posts))
    return mixed(sums, hashes_of([(LAYOUT, snapshot.shape.max_tags)]).repeat(len(sums)))
