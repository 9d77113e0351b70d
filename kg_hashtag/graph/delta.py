"""What a sync writes, in a form that both engines take: nodes by column, and their edges."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kg_hashtag.numeric.arrays import Flags, Ints, Rows, ranges

Column = NDArray[Any]

KEY_OF = {"Author": "key", "Concept": "iri", "Hashtag": "key", "Term": "text", "Post": "row"}
"""The property that names the nodes with each label."""
EDGE_KINDS = (
    *("WROTE", "USES", "MENTIONS", "TAGGED", "CO_OCCURS"),
    *("DENOTES", "IS_A", "PART_OF", "SYNONYM", "RELATED"),
)
TIMES = ("created_at", "edited_at")
"""Properties that travel as ISO text, and are times in the graph."""


class Edges(NamedTuple):
    """The edges of one type that some nodes have with the nodes of another label."""

    kind: str
    other: str
    names: Column
    """Of the nodes at the other end."""
    rows: Rows
    """For each node, positions among the `names`."""
    properties: Mapping[str, Column] = {}

    @property
    def is_incoming(self) -> bool:
        """An edge is written with the node that it leaves, except that a post has its WROTE."""
        return self.kind == "WROTE"

    @property
    def pattern(self) -> str:
        """In Cypher, from the node that has the edge."""
        return f"<-[edge:{self.kind}]-" if self.is_incoming else f"-[edge:{self.kind}]->"

    def take(self, nodes: Ints) -> "Edges":
        starts = self.rows.offsets[nodes]
        places = ranges(starts, self.rows.offsets[nodes + 1] - starts)
        properties = {name: values[places] for name, values in self.properties.items()}
        return self._replace(rows=self.rows.take(nodes), properties=properties)


class Nodes(NamedTuple):
    """Nodes with one label, whose properties are to be set."""

    label: str
    columns: Mapping[str, Column]
    is_new: Flags
    edges: Sequence[tuple[Edges, Flags]]
    """Each with the nodes for which these take the place of the edges that they have."""

    @property
    def names(self) -> Column:
        return self.columns[KEY_OF[self.label]]

    def take(self, nodes: Ints) -> "Nodes":
        columns = {name: values[nodes] for name, values in self.columns.items()}
        edges = [(edges.take(nodes), is_replaced[nodes]) for edges, is_replaced in self.edges]
        return Nodes(self.label, columns, self.is_new[nodes], edges)


@dataclass
class Delta:
    """The difference between what a graph holds and what it should."""

    written: list[Nodes] = field(default_factory=list)
    removed: dict[str, list[Any]] = field(default_factory=dict)
    """Names, by label."""
    tables: dict[str, bytes] = field(default_factory=dict)
    """Those of the store's tables for replicas that have changed. An empty one is withdrawn."""
    counts: Mapping[str, int] | None = None
    """Of the graph that it applies to, if they are known."""
    is_whole: bool = False
    """Whether it applies to nothing, and so is a whole graph."""

    def sizes(self) -> tuple[int, int]:
        """How many nodes are written, and how many removed."""
        written = sum(len(nodes.names) for nodes in self.written)
        return written, sum(map(len, self.removed.values()))


def column(values: Sequence[Any]) -> Column:
    """Python's own values, which can be picked by position."""
    return np.fromiter(values, object, len(values))
