"""What the two engines have in common: the tables that they take, and what they say of a sync."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple

import msgspec

from kg_hashtag.errors import GraphError
from kg_hashtag.graph.queries import query_text
from kg_hashtag.graph.shape import Shape
from kg_hashtag.index.snapshots import Watermark
from kg_hashtag.knowledge.sources import starter_digest
from kg_hashtag.numeric.arrays import Floats, Rows
from kg_hashtag.store.blocks import Blocklist
from kg_hashtag.store.database import Revision

Row = dict[str, Any]
Parameters = Mapping[str, Any]

LAYOUT = 2
"""Raise it when nodes or edges change their meaning: a graph in another layout is stale."""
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


@dataclass(frozen=True)
class SyncState:
    """What a graph says of itself: all that a process with no data folder needs besides it."""

    owner: str
    """The id of the data folder that it was synced from."""
    revision: Revision
    posts: int
    newest_moment: int
    shape: Shape
    blocks: list[str]
    aliases: dict[str, str]
    counts: dict[str, int]
    complete: bool = True
    edition: str = ""

    @cached_property
    def blocklist(self) -> Blocklist:
        return Blocklist(self.blocks, self.aliases)

    def reflects(self, watermark: Watermark, shape: Shape) -> bool:
        """Any revision counts, since the graph also holds blocks, aliases and concepts."""
        held = Watermark(self.revision, self.posts), self.shape, self.edition
        return self.complete and held == (watermark, shape, edition())

    def encoded(self) -> str:
        return msgspec.json.encode(self).decode()


class Engine(ABC):
    """A Cypher database. Every failure is a GraphError, and threads may share one."""

    name: ClassVar[Literal["embedded", "neo4j"]]
    location: str
    """Safe to print."""
    dataset: str

    def ask(self, name: str, blanks: Parameters | None = None, **parameters: Any) -> list[Row]:
        """Run one of the packaged queries."""
        return self.read(query_text(name, self.name, **blanks or {}), parameters)

    def state(self) -> SyncState | None:
        """None if the graph has never been synced."""
        rows = self.ask("state")
        try:
            return msgspec.json.decode(rows[0]["state"], type=SyncState) if rows else None
        except (msgspec.DecodeError, TypeError) as error:
            raise GraphError(
                f"The graph at {self.location} was written by another release or changed by hand."
                " Run `kg-hashtag graph sync --replace`."
            ) from error

    @abstractmethod
    def read(self, query: str, parameters: Parameters) -> list[Row]:
        """Rows of plain values. `$dataset` is always bound, and writes are refused."""

    @abstractmethod
    def write(self, query: str, parameters: Parameters) -> list[Row]: ...

    @abstractmethod
    def replace(self, tables: Tables, state: SyncState) -> tuple[int, int]:
        """Make the dataset equal to the tables; return how many nodes were written and removed."""

    @abstractmethod
    def close(self) -> None: ...


def edition() -> str:
    """What a new release may change in a graph, with no new revision of the store."""
    return f"{LAYOUT}-{starter_digest()}"


def first_line(message: object) -> str:
    return str(message).strip().partition("\n")[0].rstrip(".")
