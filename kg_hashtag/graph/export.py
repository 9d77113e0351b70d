"""A snapshot of the posts and the knowledge about it, as tables for either engine."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from kg_hashtag.graph.engine import Edges, Nodes, Tables
from kg_hashtag.graph.snapshot import Snapshot, TermFacts
from kg_hashtag.knowledge.projection import ConceptNode, project
from kg_hashtag.numeric.arrays import Rows, offsets_of
from kg_hashtag.numeric.matrices import Matrix, rows_of
from kg_hashtag.store.database import Store

CONCEPT_RELATIONS = ("IS_A", "PART_OF", "SYNONYM")


def tables_of(snapshot: Snapshot, displays: Sequence[str], store: Store) -> Tables:
    """`displays` has a spelling for each of the snapshot's hashtags."""
    terms, keys = snapshot.terms, snapshot.keys
    knowledge = project(store, terms, dict(zip(keys, displays, strict=True)))
    hashtags = list(zip(keys, displays, snapshot.uses[len(terms) :].tolist(), strict=True))
    nodes = {
        "Term": Nodes("Term", TermFacts._fields, snapshot.term_facts),
        "Hashtag": Nodes("Hashtag", ("key", "display", "uses"), hashtags),
        "Concept": Nodes("Concept", ConceptNode._fields, sorted(knowledge.concepts)),
    }
    concepts = nodes["Concept"]
    edges = [
        *_weighted_edges(snapshot),
        _plain_edges("DENOTES", nodes["Term"], concepts, knowledge.term_concepts),
        _plain_edges("DENOTES", nodes["Hashtag"], concepts, knowledge.hashtag_concepts),
    ]
    for kind in CONCEPT_RELATIONS:
        pairs = [(start, end) for start, relation, end in knowledge.relations if relation == kind]
        edges.append(_plain_edges(kind, concepts, concepts, pairs))
    return Tables(nodes, edges)


def _weighted_edges(snapshot: Snapshot) -> Iterator[Edges]:
    def edges(kind: str, source: str, target: str, posts: Matrix, steps: Matrix) -> Edges:
        properties = {"count": posts.data, "weight": steps.data}
        return Edges(kind, source, target, rows_of(posts), properties)

    parts = {"Term": snapshot.term_nodes, "Hashtag": snapshot.tag_nodes}
    for source, rows in parts.items():
        posts, steps = snapshot.tagged.posts[rows], snapshot.tagged_steps[rows]
        yield edges("TAGGED", source, "Hashtag", posts, steps)
        for target, columns in parts.items():
            posts, steps = snapshot.co_occurs.posts[rows, columns], snapshot.steps[rows, columns]
            yield edges("CO_OCCURS", source, target, posts, steps)


def _plain_edges(
    kind: str, source: Nodes, target: Nodes, pairs: Iterable[tuple[str, str]]
) -> Edges:
    number_of = {name: number for number, name in enumerate(target.names())}
    ends: dict[str, set[int]] = {name: set() for name in source.names()}
    for start, end in pairs:
        ends[start].add(number_of[end])
    values = np.array([end for row in ends.values() for end in sorted(row)], dtype=np.int32)
    rows = Rows(offsets_of(map(len, ends.values())), values)
    return Edges(kind, source.label, target.label, rows, {})
