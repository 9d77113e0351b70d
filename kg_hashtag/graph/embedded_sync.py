"""Writing a sync into a Ladybug file. Rows go through CSV files, which it reads fastest."""

import csv
import glob
import re
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from kg_hashtag.graph.delta import EDGE_KINDS, KEY_OF, Column, Delta, Edges, Nodes, column
from kg_hashtag.graph.engine import Parameters, Row
from kg_hashtag.graph.queries import assignments, properties, query_text, statements_of
from kg_hashtag.numeric.arrays import Flags

Run = Callable[[str, Parameters], list[Row]]

FEW_ROWS = 2_000
"""So few are added one by one, since a bulk load rewrites the end of the table."""


class EmbeddedSync:
    def __init__(self, run: Run, dataset: str, scratch: Path) -> None:
        self._run, self._dataset, self._file = run, dataset, scratch / "rows.csv"
        self._is_whole = False

    def write(self, delta: Delta) -> None:
        self._is_whole = delta.is_whole
        if delta.is_whole:
            for statement in statements_of(query_text("schema", "embedded")):
                self._run(statement, {})
        for nodes in delta.written:
            self._add_nodes(nodes)
        for nodes in delta.written:
            for edges, is_replaced in nodes.edges:
                self._remove_edges(nodes, edges, is_replaced)
                self._add_edges(nodes, edges, is_replaced)
            held = {name: values[~nodes.is_new] for name, values in nodes.columns.items()}
            self._set_nodes(nodes.label, held)
        for label, names in delta.removed.items():
            self._with_rows("remove_nodes", label, {KEY_OF[label]: column(names)})

    def counts(self) -> dict[str, int]:
        patterns = {label: f"(:{label})" for label in KEY_OF}
        patterns |= {kind: f"()-[:{kind}]->()" for kind in EDGE_KINDS}
        return {
            name: self._run(query_text("count", "embedded", pattern=pattern), {})[0]["total"]
            for name, pattern in patterns.items()
        }

    def _add_nodes(self, nodes: Nodes) -> None:
        label, key = nodes.label, KEY_OF[nodes.label]
        columns = {**nodes.columns, "dataset": np.full(len(nodes.names), self._dataset, object)}
        new = {name: values[nodes.is_new] for name, values in columns.items()}
        if self._are_few(new[key]):
            self._with_rows("add_nodes", label, new, properties=properties(new, "given_{}"))
        else:
            self._with_rows("copy", label, new, table=f"{label} ({', '.join(new)})", ends="")

    def _set_nodes(self, label: str, columns: Mapping[str, Column]) -> None:
        settings = assignments(columns.keys() - {KEY_OF[label]}, "given_{}")
        self._with_rows("set_nodes", label, columns, assignments=settings)

    def _remove_edges(self, nodes: Nodes, edges: Edges, is_replaced: Flags) -> None:
        """The nodes are marked in their digests, which are about to be set anyway.

        To join the table with a list of them, Ladybug would read every edge.
        """
        if len(names := nodes.names[is_replaced & ~nodes.is_new]):
            label, mark = nodes.label, f"{edges.kind} {edges.other}"
            self._set_nodes(label, {KEY_OF[label]: names, "digest": np.full(len(names), mark)})
            blanks = {"label": label, "edge": edges.pattern, "other": edges.other}
            self._run(query_text("remove_edges", "embedded", **blanks), {"mark": mark})

    def _add_edges(self, nodes: Nodes, edges: Edges, is_replaced: Flags) -> None:
        edges = edges.take(is_replaced.nonzero()[0])
        ends = [
            (nodes.label, nodes.names[is_replaced][edges.rows.owners()]),
            (edges.other, edges.names[edges.rows.values]),
        ]
        (source, sources), (target, targets) = ends[::-1] if edges.is_incoming else ends
        rows = {"start": sources, "end": targets, **edges.properties}
        if self._are_few(sources):
            blanks = {"kind": edges.kind, "other": target, "other_key": KEY_OF[target]}
            blanks["properties"] = properties(edges.properties, "given_{}")
            self._with_rows("add_edges", source, rows, **blanks)
        else:
            options = f", from = '{source}', to = '{target}'"
            self._with_rows("copy", source, rows, table=edges.kind, ends=options)

    def _are_few(self, rows: Column) -> bool:
        return not self._is_whole and len(rows) <= FEW_ROWS

    def _with_rows(self, query: str, label: str, rows: Mapping[str, Column], **blanks: str) -> None:
        """Run a query that reads these rows from a file, unless there are none."""
        with self._file.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows(zip(*(one.tolist() for one in rows.values()), strict=True))
        if not self._file.stat().st_size:
            return
        types = self._types(label)
        if "kind" in blanks:
            ends = types[KEY_OF[label]], self._types(blanks["other"])[blanks["other_key"]]
            types = self._types(blanks["kind"]) | dict(zip(("start", "end"), ends, strict=True))
        blanks |= {
            "label": label,
            "key": KEY_OF[label],
            "file": re.sub(r"['\\]", r"\\\g<0>", glob.escape(str(self._file))),
            "dialect": query_text("dialect", "embedded"),
            "columns": ", ".join(f"given_{name} {types.get(name)}" for name in rows),
        }
        self._run(query_text(query, "embedded", **blanks), {})

    def _types(self, table: str) -> dict[str, str]:
        described = self._run(query_text("columns", "embedded", table=table), {})
        return {row["name"]: row["type"] for row in described}
