"""What lies around one hashtag in the graph."""

from collections.abc import Callable
from itertools import islice

from kg_hashtag.graph.engine import Engine, Row, SyncState
from kg_hashtag.knowledge.words import STOP_WORDS
from kg_hashtag.records.graph import GraphEdge, GraphNode, Neighbourhood, NodeKind, RelatedTag
from kg_hashtag.store.blocks import Blocklist, blocklist
from kg_hashtag.store.database import Store

SPARE_ROWS = 20
"""Rows fetched beyond those wanted, in case some are blocked or stop words."""


def blocked_in(state: SyncState, local: Blocklist) -> Callable[[str], bool]:
    """A block counts at once, whether it is in the graph, in the data folder or in both."""
    return lambda key: key in state.blocklist or key in local


class Around:
    def __init__(self, engine: Engine, state: SyncState, store: Store, key: str) -> None:
        self._engine = engine
        self._is_blocked = blocked_in(state, blocklist(store))
        self._key = state.aliases.get(key, key)

    def related(self, k: int) -> list[RelatedTag]:
        rows = self._related_rows(k)
        return [RelatedTag(row["display"], row["score"], int(row["posts"])) for row in rows]

    def neighbours(self, k: int) -> Neighbourhood:
        """Up to `k` each of hashtags, terms and concepts, and the edges between the hashtags."""
        ask, key = self._engine.ask, self._key
        centre = ask("spellings", keys=[key])
        if not centre or self._is_blocked(key):
            return Neighbourhood()
        nodes: dict[str, GraphNode] = {}
        edges: list[GraphEdge] = []

        def node(kind: NodeKind, name: str, label: str) -> str:
            identity = f"{kind}:{name}"
            return nodes.setdefault(identity, GraphNode(identity, kind, label)).id

        middle = node("hashtag", key, centre[0]["display"])
        related = self._related_rows(k)
        for row in related:
            other = node("hashtag", row["key"], row["display"])
            edges.append(GraphEdge(middle, other, "TAGGED", row["score"]))
        if related:
            for row in ask("around_hashtags", keys=[row["key"] for row in related], k=k):
                ends = f"hashtag:{row['source']}", f"hashtag:{row['target']}"
                edges.append(GraphEdge(*ends, "TAGGED", row["weight"]))
        terms = ask("around_terms", key=key, k=k + SPARE_ROWS)
        for row in [row for row in terms if row["text"] not in STOP_WORDS][:k]:
            term = node("term", row["text"], row["text"])
            edges.append(GraphEdge(term, middle, "TAGGED", row["weight"]))
        concepts = ask("around_concepts", key=key, k=k)
        for row in concepts:
            meant = node("concept", row["iri"], row["label"])
            edges.append(GraphEdge(middle, meant, "DENOTES", row["confidence"]))
        if concepts:
            relations = ask("around_relations", iris=[row["iri"] for row in concepts])
            for row in sorted(relations, key=lambda row: [*row.values()])[: k - len(concepts)]:
                ends = f"concept:{row['source']}", node("concept", row["iri"], row["label"])
                edges.append(GraphEdge(*ends, row["kind"], predicate=row["predicate"] or None))
        return Neighbourhood(list(nodes.values()), edges)

    def _related_rows(self, k: int) -> list[Row]:
        wanted = k + SPARE_ROWS
        while True:
            rows = self._engine.ask("related", key=self._key, k=wanted)
            allowed = list(islice((row for row in rows if not self._is_blocked(row["key"])), k))
            if len(allowed) == k or len(rows) < wanted:
                return allowed
            wanted *= 8
