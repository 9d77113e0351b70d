"""What the two engines have in common: the changes that they take, and what they say of a sync."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple

import msgspec

from kg_hashtag.errors import GraphError
from kg_hashtag.graph.delta import Delta
from kg_hashtag.graph.folder import FolderRecord
from kg_hashtag.graph.queries import query_text
from kg_hashtag.graph.shape import Shape
from kg_hashtag.knowledge.sources import starter_digest
from kg_hashtag.store.blocks import Blocklist
from kg_hashtag.store.database import Revision

Row = dict[str, Any]
Parameters = Mapping[str, Any]

LAYOUT = 3
"""Raise it when nodes or edges change their meaning: a graph in another layout is stale."""


class Reading(NamedTuple):
    """When the meanings of all terms, hashtags and posts were last worked out."""

    knowledge: str = ""
    basis: str = ""
    posts_since: int = 0
    """How many have been added, edited or removed since."""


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
    post_text: bool = True
    reading: Reading = field(default_factory=Reading)
    tables: dict[str, str] = field(default_factory=dict)
    """The digest of each of the store's tables that is there for replicas."""
    sources: list[int] = field(default_factory=list)
    lineage: str = ""
    """The same from one sync to the next, until the dataset is replaced."""
    token: str = ""
    """New with each sync that may have changed a node."""

    @property
    def layout(self) -> int:
        """The first release named none."""
        return int(self.edition.partition("-")[0] or 1)

    @cached_property
    def blocklist(self) -> Blocklist:
        return Blocklist(self.blocks, self.aliases)

    def reflects(self, revision: Revision, posts: int, record: FolderRecord) -> bool:
        """Posts are compared too, since one dated in the future counts once it is due."""
        held = self.revision, self.posts, self.shape, self.post_text, self.edition
        wanted = revision, posts, record.shape, record.post_text, edition()
        return self.complete and held == wanted

    def encoded(self) -> str:
        return msgspec.json.encode(self).decode()


class Engine(ABC):
    """A Cypher database. Every failure is a GraphError, and threads may share one."""

    name: ClassVar[Literal["embedded", "neo4j"]]
    location: str
    """Safe to print."""
    dataset: str

    def ask(self, name: str, blanks: Parameters | None = None, /, **parameters: Any) -> list[Row]:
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
    def apply(self, delta: Delta, state: SyncState) -> None:
        """Write the changes, and then the state with the counts of what the graph now holds."""

    @abstractmethod
    def close(self) -> None: ...


def edition() -> str:
    """What a new release may change in a graph, with no new revision of the store."""
    return f"{LAYOUT}-{starter_digest()}"


def time_text(time: datetime) -> str:
    """As either engine's rows show a time. Ladybug's have no zone, and are in UTC."""
    return time.replace(tzinfo=time.tzinfo or UTC).isoformat()


def first_line(message: object) -> str:
    return str(message).strip().partition("\n")[0].rstrip(".")
