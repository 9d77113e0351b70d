"""Writing a sync into Neo4j: in batches, each node in one transaction with its edges and digest."""

import secrets
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import neo4j
import numpy as np

from kg_hashtag.errors import GraphError
from kg_hashtag.graph.delta import EDGE_KINDS, KEY_OF, TIMES, Column, Delta, Edges, Nodes
from kg_hashtag.graph.engine import SyncState
from kg_hashtag.graph.queries import assignments, properties, query_text, statements_of
from kg_hashtag.numeric.arrays import Flags

BATCH_ROWS = 10_000
REMOVAL_ROWS = 200
"""Each removed node takes its edges along."""
TABLE_PART_BYTES = 2**22


class Statement(NamedTuple):
    query: str
    parameters: dict[str, Any]
    counted: str = ""
    """The label or type of what it makes and deletes."""


class ServerSync:
    def __init__(self, session: neo4j.Session, dataset: str) -> None:
        self._session = session
        self._claim = {"dataset": dataset, "claim": secrets.token_hex(8)}
        self._counts = Counter[str]()

    def run(self, delta: Delta, state: SyncState) -> None:
        if delta.counts is None:
            for statement in statements_of(_query("schema")):
                self._session.execute_write(_values, statement, {})
        unfinished = self._claim | {"state": replace(state, complete=False).encoded()}
        self._session.execute_write(_values, _query("set_state"), unfinished)

        ends = {edges.other for nodes in delta.written for edges, _ in nodes.edges}
        for nodes in delta.written:
            if nodes.label in ends:
                self._in_batches("add_nodes", nodes.label, nodes.names[nodes.is_new].tolist())
        for nodes in delta.written:
            for batch in _batches(nodes):
                self._commit(_set_nodes(batch), *_set_edges(batch))
        # Last, when no node that is marked up to date has an edge to them.
        for label, names in delta.removed.items():
            self._in_batches("remove_nodes", label, names, REMOVAL_ROWS)
        for name, packed in delta.tables.items():
            self._write_table(name, packed)

        if delta.counts is None or any(delta.removed.values()):
            self._count_anew()
        else:
            self._counts.update(delta.counts)
        counts = {name: self._counts[name] for name in (*KEY_OF, *EDGE_KINDS)}
        finished = replace(state, counts=counts).encoded()
        self._commit(Statement(_query("set_state"), {"state": finished}))

    def _write_table(self, name: str, packed: bytes) -> None:
        self._commit(Statement(_query("remove_table"), {"name": name}))
        for start in range(0, len(packed), TABLE_PART_BYTES):
            part = {"start": start, "content": packed[start : start + TABLE_PART_BYTES]}
            self._commit(Statement(_query("add_table"), {"name": name, **part}))

    def _count_anew(self) -> None:
        read, self._counts = self._session.execute_read, Counter()
        for label in KEY_OF:
            [[self._counts[label]]] = read(_values, _query("count_nodes", label), self._claim)
            for kind, total in read(_values, _query("count_edges", label), self._claim):
                self._counts[kind] += total

    def _in_batches(self, query: str, label: str, rows: list[Any], size: int = 0) -> None:
        size = size or BATCH_ROWS
        for start in range(0, len(rows), size):
            self._commit(
                Statement(_query(query, label), {"rows": rows[start : start + size]}, label)
            )

    def _commit(self, *statements: Statement) -> None:
        """In one transaction, unless a later sync from another machine has taken over."""

        def work(transaction: neo4j.ManagedTransaction) -> Counter[str]:
            if not _values(transaction, _query("hold_claim"), self._claim):
                raise GraphError("Another sync of this dataset has started. Let it finish.")
            growth = Counter[str]()
            for query, parameters, counted in statements:
                done = transaction.run(query, self._claim | parameters).consume().counters
                growth[counted] += done.nodes_created - done.nodes_deleted
                growth[counted] += done.relationships_created - done.relationships_deleted
            return growth

        self._counts.update(self._session.execute_write(work))


def _set_nodes(nodes: Nodes) -> Statement:
    names = nodes.columns.keys() - {KEY_OF[nodes.label]}
    settings = assignments(names - set(TIMES), "${}[i]")
    if times := names & set(TIMES):
        settings += ", " + assignments(times, "datetime(${}[i] + 'Z')")
    columns = {name: values.tolist() for name, values in nodes.columns.items()}
    return Statement(_query("set_nodes", nodes.label, assignments=settings), columns, nodes.label)


def _set_edges(nodes: Nodes) -> Iterator[Statement]:
    for edges, is_replaced in nodes.edges:
        is_held = is_replaced & ~nodes.is_new
        if "count" in edges.properties:
            yield from _statement("recount_edges", nodes, edges, is_held)
            is_replaced = is_replaced & nodes.is_new
        else:
            yield from _statement("remove_edges", nodes, edges, is_held)
        yield from _statement("add_edges", nodes, edges, is_replaced & (_degrees(edges) > 0))


def _statement(name: str, nodes: Nodes, edges: Edges, is_chosen: Flags) -> Iterator[Statement]:
    """One of the three queries on edges, for the chosen nodes if there are any."""
    if not is_chosen.any():
        return
    edges, names = edges.take(is_chosen.nonzero()[0]), nodes.names[is_chosen].tolist()
    offsets, ends = edges.rows.offsets.tolist(), edges.names[edges.rows.values].tolist()
    values = {property: column.tolist() for property, column in edges.properties.items()}
    if name == "remove_edges":
        values = {"names": names}
    elif name == "add_edges":
        values |= {"names": names, "offsets": offsets, "ends": ends}
    else:
        places = [{ends[at]: at for at in range(*bounds)} for bounds in pairwise(offsets)]
        values["rows"] = list(zip(names, places, strict=True))
    blanks = {"edge": edges.pattern, "other": edges.other, "other_key": KEY_OF[edges.other]}
    blanks["properties"] = properties(edges.properties, "${}[i]")
    yield Statement(_query(name, nodes.label, **blanks), values, edges.kind)


def _query(name: str, label: str = "", **blanks: str) -> str:
    return query_text(name, "neo4j", label=label, key=KEY_OF.get(label), **blanks)


def _values(
    transaction: neo4j.ManagedTransaction, query: str, parameters: dict[str, Any]
) -> list[list[Any]]:
    return transaction.run(query, parameters).values()


def _degrees(edges: Edges) -> Column:
    return np.diff(edges.rows.offsets)


def _batches(nodes: Nodes) -> Iterator[Nodes]:
    """Runs of the nodes which, with the edges to write, make about BATCH_ROWS rows."""
    sizes = np.ones(len(nodes.names), np.int64)
    for edges, is_replaced in nodes.edges:
        sizes += _degrees(edges) * is_replaced
    breaks = np.flatnonzero(np.diff(sizes.cumsum() // BATCH_ROWS)) + 1
    return (nodes.take(run) for run in np.split(np.arange(len(sizes)), breaks) if len(run))
