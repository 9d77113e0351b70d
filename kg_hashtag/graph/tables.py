"""The whole graph as tables of nodes and edges, ready for either engine."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from kg_hashtag.numeric.arrays import Floats, Rows

KEY_OF = {"Term": "text", "Hashtag": "key", "Concept": "iri"}
"""The property that names the nodes with each label."""


class Nodes(NamedTuple):
    label: str
    columns: Sequence[str]
    """In the order of the embedded schema, with the key first."""
    rows: Sequence[Sequence[Any]]

    def names(self) -> list[str]:
        return [row[0] for row in self.rows]


class Edges(NamedTuple):
    """The edges of one type from the nodes with one label to those with another."""

    kind: str
    source: str
    target: str
    targets: Rows
    """For each source node, positions in the target's table."""
    properties: dict[str, Floats]


class Tables(NamedTuple):
    nodes: dict[str, Nodes]
    edges: list[Edges]

    def counts(self) -> dict[str, int]:
        counts = {label: len(nodes.rows) for label, nodes in self.nodes.items()}
        for edges in self.edges:
            counts[edges.kind] = counts.get(edges.kind, 0) + len(edges.targets.values)
        return counts
