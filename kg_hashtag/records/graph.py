"""What the graph verbs return."""

from dataclasses import dataclass, field
from typing import Literal

NodeKind = Literal["hashtag", "term", "concept"]


@dataclass(slots=True)
class RelatedTag:
    """A hashtag that is used together with another."""

    tag: str
    """The display spelling, without `#`."""
    score: float
    """The share of the other hashtag's posts that carry this one too."""
    posts: int
    """How many posts carry both."""


@dataclass(slots=True)
class GraphNode:
    id: str
    """Unique in a neighbourhood: `hashtag:KEY`, `term:TEXT` or `concept:IRI`."""
    kind: NodeKind
    label: str


@dataclass(slots=True)
class GraphEdge:
    source: str
    target: str
    kind: str
    """`TAGGED`, `DENOTES`, `IS_A`, `PART_OF`, `SYNONYM` or `RELATED`."""
    weight: float = 1.0
    """For `TAGGED`, the share of the source's posts that carry the target.

    For `DENOTES`, the confidence.
    """
    predicate: str | None = None
    """For `RELATED`, what the imported ontology calls it."""


@dataclass(slots=True)
class Neighbourhood:
    """The graph around one hashtag, which is the first node. Empty for an unknown hashtag."""

    nodes: list[GraphNode] = field(default_factory=list)
    edges: list[GraphEdge] = field(default_factory=list)


@dataclass(slots=True)
class GraphStatus:
    """What the last sync left in the graph."""

    engine: Literal["embedded", "neo4j"]
    location: str
    dataset: str
    state: Literal["missing", "incomplete", "stale", "current", "shared"]
    """`shared`: synced from another data folder, so only that folder can tell if it is stale."""
    revision: int | None = None
    """The revision of the store that was synced."""
    posts: int = 0
    counts: dict[str, int] = field(default_factory=dict)
    """The number of nodes with each label and of edges of each type."""
    settings: dict[str, str | int | float | bool] = field(default_factory=dict)


@dataclass(slots=True)
class SyncReport:
    """What one sync did."""

    status: GraphStatus
    written: int
    """Nodes written, each with those of its edges that changed."""
    removed: int
