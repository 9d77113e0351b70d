"""Concepts as nodes: those that the other nodes lead to, and what lies above them."""

from collections.abc import Mapping

import numpy as np

from kg_hashtag.graph.delta import Column, Edges, Nodes, column
from kg_hashtag.graph.digests import UNKNOWN, Digests, Part, hashes_of, part_of
from kg_hashtag.index.meanings import Meanings
from kg_hashtag.knowledge.mentions import Denoted
from kg_hashtag.knowledge.projection import projection_of
from kg_hashtag.knowledge.table import IS_A, PART_OF, RELATION_NAMES, SYNONYM
from kg_hashtag.numeric.arrays import Ints, grouped


class ConceptNodes:
    def __init__(self, meanings: Meanings) -> None:
        self.meanings, self._knowledge = meanings, meanings.knowledge
        self._iris = column(self._knowledge.table.iris)
        self.is_linked = np.zeros(len(self._iris), np.bool_)

    def link(self, kind: str, weight: str, found: Denoted, nodes: int) -> Edges:
        """The edges from so many nodes to their concepts, which the graph will then hold."""
        self.is_linked[found.concepts] = True
        rows = grouped(found.owners, found.concepts, nodes)
        return Edges(kind, "Concept", self._iris, rows, {weight: found.weights})

    def nodes(self, held: Digests, reads_all: bool) -> tuple[Nodes, Digests, list[str]]:
        """Those to write, the digests of all, and those to remove."""
        knowledge, projection = self._knowledge, projection_of(self._knowledge)
        concepts, links, facts = projection.around(self.is_linked.nonzero()[0])
        compared = held.compared_with(self._iris[concepts].tolist())

        def edges(kind: str, sources: Ints, targets: Ints, given: Mapping[str, Column]) -> Edges:
            rows = grouped(concepts.searchsorted(sources), targets, len(concepts))
            return Edges(kind, "Concept", self._iris, rows, given)

        hierarchy = []
        for relation in (IS_A, PART_OF, SYNONYM):
            sources, _, targets, _ = links.where(links.relations == relation)
            hierarchy.append(edges(RELATION_NAMES[relation], sources, targets, {}))
        predicates = column([one.name for one in knowledge.table.predicates])[facts.predicates]
        related = part_of(
            [edges("RELATED", facts.sources, facts.targets, {"predicate": predicates})]
        )

        # While the knowledge is the same, a concept can only gain or lose RELATED edges.
        own, is_read = compared.held[:, 0].copy(), related.hashes != compared.held[:, 2]
        is_read |= (own == UNKNOWN) | reads_all
        described = [
            (knowledge.label(concept), knowledge.source(concept), projection.hashtags.get(concept))
            for concept in concepts[is_read].tolist()
        ]
        own[is_read] = hashes_of(described)
        values = np.empty((len(concepts), 3), object)
        values[is_read] = np.array(described, object).reshape(-1, 3)
        columns = dict(zip(("label", "source", "hashtags"), values.T, strict=True))
        parts = [Part(own), part_of(hierarchy), related]
        return *compared.differing("Concept", columns, parts), compared.others
