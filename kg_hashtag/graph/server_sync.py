"""Bringing a Neo4j up to date by writing only the nodes that differ.

Each node carries a digest of its properties and of the edges that leave it, written in the same
transaction as they are. So the database itself says what is left to do after an interruption.
"""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import blake2b
from itertools import pairwise
from typing import Any

import neo4j
import numpy as np

from kg_hashtag.errors import GraphError
from kg_hashtag.graph.engine import KEY_OF, Edges, SyncState, Tables
from kg_hashtag.graph.queries import query_text, statements_of
from kg_hashtag.numeric.arrays import Ints

BATCH_ROWS = 10_000
REMOVAL_ROWS = 200
"""Each removed node takes its edges along."""

Statement = tuple[str, dict[str, Any]]


class ServerSync:
    def __init__(self, session: neo4j.Session, dataset: str, tables: Tables) -> None:
        self._session, self._tables = session, tables
        self._claim = {"dataset": dataset, "claim": secrets.token_hex(8)}
        self._names = {
            label: np.array(nodes.names(), dtype=object) for label, nodes in tables.nodes.items()
        }

    def run(self, state: SyncState) -> tuple[int, int]:
        """Return how many nodes were written, and how many removed."""
        for statement in statements_of(_query("schema")):
            self._session.execute_write(_consume, statement, {})
        unfinished = self._claim | {"state": replace(state, complete=False).encoded()}
        self._session.execute_write(_consume, _query("set_state"), unfinished)

        held = {label: self._held_digests(label) for label in KEY_OF}
        for label, names in self._names.items():
            new = [name for name in names if name not in held[label]]
            self._in_batches(_query("add_nodes", label), new, BATCH_ROWS)
        written = sum(self._write_changed(label, held[label]) for label in KEY_OF)
        # Last, when no node that is marked up to date has an edge to them.
        gone = {label: [*held[label].keys() - set(self._names[label])] for label in KEY_OF}
        for label, unwanted in gone.items():
            self._in_batches(_query("remove_nodes", label), unwanted, REMOVAL_ROWS)

        self._commit((_query("set_state"), {"state": state.encoded()}))
        return written, sum(map(len, gone.values()))

    def _held_digests(self, label: str) -> dict[str, str]:
        [(names, digests)] = self._session.execute_read(
            _consume, _query("digests", label), self._claim
        )
        return dict(zip(names, digests, strict=True))

    def _write_changed(self, label: str, held: dict[str, str]) -> int:
        nodes = self._tables.nodes[label]
        leaving = [edges for edges in self._tables.edges if edges.source == label]
        digests = self._digests(label, leaving)
        changed = np.flatnonzero(
            [held.get(row[0]) != digest for row, digest in zip(nodes.rows, digests, strict=True)]
        )
        sizes = 1 + sum(np.diff(edges.targets.offsets)[changed] for edges in leaving)
        for batch in _batches(changed, np.asarray(sizes)):
            rows = [
                dict(zip(nodes.columns, nodes.rows[number], strict=True), digest=digests[number])
                for number in batch
            ]
            self._commit(
                (_query("reset_nodes", label), {"rows": rows}),
                *(self._edge_statement(edges, batch) for edges in leaving),
            )
        return len(changed)

    def _edge_statement(self, edges: Edges, sources: Sequence[int]) -> Statement:
        offsets, rows = edges.targets.offsets, []
        for source in sources:
            part = slice(offsets[source], offsets[source + 1])
            if part.stop > part.start:
                targets = self._names[edges.target][edges.targets.values[part]].tolist()
                row = {name: values[part].tolist() for name, values in edges.properties.items()}
                rows.append(row | {"source": self._names[edges.source][source], "targets": targets})
        blanks = {"kind": edges.kind, "target": edges.target, "target_key": KEY_OF[edges.target]}
        return _query("add_edges", edges.source, **blanks), {"rows": rows}

    def _digests(self, label: str, leaving: list[Edges]) -> list[str]:
        rows = self._tables.nodes[label].rows
        digests = [blake2b(repr(tuple(row)).encode(), digest_size=12) for row in rows]
        for edges in leaving:
            targets = self._names[edges.target][edges.targets.values].tolist()
            values = np.column_stack([np.empty((len(targets), 0)), *edges.properties.values()])
            bounds = pairwise(edges.targets.offsets.tolist())
            for digest, (start, end) in zip(digests, bounds, strict=True):
                digest.update(repr(targets[start:end]).encode() + values[start:end].tobytes())
        return [digest.hexdigest() for digest in digests]

    def _in_batches(self, query: str, rows: list[str], size: int) -> None:
        for start in range(0, len(rows), size):
            self._commit((query, {"rows": rows[start : start + size]}))

    def _commit(self, *statements: Statement) -> None:
        """In one transaction, unless a later sync from another machine has taken over."""

        def work(transaction: neo4j.ManagedTransaction) -> None:
            if not _consume(transaction, _query("hold_claim"), self._claim):
                raise GraphError("Another sync of this dataset has started. Let it finish.")
            for query, parameters in statements:
                _consume(transaction, query, self._claim | parameters)

        self._session.execute_write(work)


def _query(name: str, label: str = "", **blanks: str) -> str:
    return query_text(name, "neo4j", label=label, key=KEY_OF.get(label), **blanks)


def _consume(
    transaction: neo4j.ManagedTransaction, query: str, parameters: dict[str, Any]
) -> list[list[Any]]:
    return transaction.run(query, parameters).values()


def _batches(numbers: Ints, sizes: Ints) -> Iterator[list[int]]:
    """Runs of the numbers whose sizes add up to about BATCH_ROWS."""
    breaks = np.flatnonzero(np.diff(sizes.cumsum() // BATCH_ROWS)) + 1
    return (batch.tolist() for batch in np.split(numbers, breaks) if len(batch))
