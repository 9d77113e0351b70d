"""A semantic network: words in their senses, the liaisons that join them, and their relations."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple, TypeVar, cast

import numpy as np

from kg_hashtag.knowledge.facts import facts_among
from kg_hashtag.knowledge.sources import Knowledge
from kg_hashtag.knowledge.table import IS_A, NO_CONCEPT, PART_OF, RELATION_NAMES, SYNONYM
from kg_hashtag.knowledge.taxonomy import Taxonomy
from kg_hashtag.knowledge.words import keys_of, spaced
from kg_hashtag.numeric.arrays import Ints
from kg_hashtag.records import knowledge as records

Node = tuple[str, int]
"""A lemma and its concept, which may be NO_CONCEPT."""
Weights = dict[Node, float]
Weighed = TypeVar("Weighed", str, Node)
Triple = tuple[int, int, int]
"""From, relation, to; by position among the nodes."""

NODE = np.dtype([("word", "<i8"), ("concept", "<i4"), ("weight", "<f4"), ("is_original", "?")])
TRIPLE_END = np.dtype(np.uint16)


class Packed(NamedTuple):
    """A network as it is cached and compared: bytes, since hundreds join in one quick call."""

    nodes: bytes | memoryview
    triples: bytes | memoryview


@dataclass(frozen=True)
class SemanticNetwork:
    weights: Weights
    triples: Sequence[Triple] = ()
    originals: Weights = field(default_factory=dict)
    """The text's own concepts, including any that selection dropped."""
    liaisons: frozenset[Node] = frozenset()
    english: bool = True

    @cached_property
    def packed(self) -> Packed:
        nodes = np.empty(len(self.weights), NODE)
        nodes["word"] = keys_of([lemma for lemma, _ in self.weights])
        nodes["concept"], nodes["weight"] = concepts_of(self.weights), list(self.weights.values())
        nodes["is_original"] = [node in self.originals for node in self.weights]
        ends = [end for source, _, target in self.triples for end in (source, target)]
        return Packed(nodes.tobytes(), np.array(ends, TRIPLE_END).tobytes())

    def record(self, knowledge: Knowledge) -> records.Network:
        nodes = [
            records.Node(
                place,
                spaced(node[0]),
                weight,
                self._role(node),
                None if node[1] == NO_CONCEPT else knowledge.table.iris[node[1]],
            )
            for place, (node, weight) in enumerate(self.weights.items())
        ]
        edges = [
            records.Edge(source, cast(records.RelationKind, RELATION_NAMES[relation]), target)
            for source, relation, target in self.triples
        ]
        facts = facts_among(knowledge.table, [concept for _, concept in self.weights])
        edges += [records.Edge(source, "RELATED", target, name) for source, name, target in facts]
        return records.Network(nodes, edges)

    def _role(self, node: Node) -> records.Role:
        if node in self.originals:
            return "original"
        return "liaison" if node in self.liaisons else "added"


def concepts_of(nodes: Iterable[Node]) -> Ints:
    return np.array([concept for _, concept in nodes], np.int32)


def heaviest_first(weights: dict[Weighed, float]) -> list[Weighed]:
    """A tie goes by spelling, so the order in which they came does not matter."""
    return sorted(sorted(weights), key=weights.__getitem__, reverse=True)


def liaisons(knowledge: Knowledge, weights: Weights, longest: int, share: float) -> Weights:
    """Join each node, the heaviest first, to the nearest one before it, by the concepts between."""
    taxonomy = knowledge.taxonomy
    taken = {concept for _, concept in weights}
    present: dict[int, float] = {}
    wholes: set[int] = set()
    nearest_below: dict[int, tuple[int, int, int]] = {}
    found: Weights = {}

    def place(concept: int, weight: float) -> None:
        order, present[concept] = len(present), weight
        wholes.update(taxonomy.related(concept, PART_OF))
        for ancestor, steps in taxonomy.lineage(concept, longest):
            if ancestor not in nearest_below or steps < nearest_below[ancestor][0]:
                nearest_below[ancestor] = steps, order, concept

    for node in heaviest_first(weights):
        concept = node[1]
        if concept == NO_CONCEPT or concept in present:
            continue
        routes = [
            (steps + below[0], below[1], below[2], ancestor, steps)
            for ancestor, steps in taxonomy.lineage(concept, longest)
            if (below := nearest_below.get(ancestor)) and steps + below[0] <= longest
        ]
        by_part = concept in wholes or any(w in present for w in taxonomy.related(concept, PART_OF))
        place(concept, weights[node])
        if by_part or not routes:
            continue
        length, _, other, ancestor, steps = min(routes)
        weight = share * min(weights[node], present[other])
        for between in (
            *_way_up(taxonomy, other, ancestor, length - steps),
            *_way_up(taxonomy, concept, ancestor, steps),
        ):
            if between not in taken and (lemmas := knowledge.lexicon.lemmas(between)):
                taken.add(between)
                found[lemmas[0], between] = weight
                place(between, weight)
    return found


def triples_among(taxonomy: Taxonomy, nodes: list[Node]) -> list[Triple]:
    """Every direct relation, once."""
    places: dict[int, list[int]] = {}
    for place, (_, concept) in enumerate(nodes):
        if concept != NO_CONCEPT:
            places.setdefault(concept, []).append(place)
    triples: list[Triple] = []
    for concept, own in places.items():
        if len(own) > 1:
            pairs = combinations(sorted(own, key=nodes.__getitem__), 2)
            triples += [(first, SYNONYM, second) for first, second in pairs]
        for relation in (IS_A, PART_OF):
            for above in taxonomy.related(concept, relation):
                if above in places:
                    triples += product(own, (relation,), places[above])
    return triples


def _way_up(taxonomy: Taxonomy, concept: int, ancestor: int, steps: int) -> list[int]:
    """The concepts above this one on a shortest way to the ancestor, which comes last."""
    way = []
    for left in range(steps - 1, -1, -1):
        parents = taxonomy.related(concept, IS_A)
        concept = next(
            (p for p in parents if (ancestor, left) in taxonomy.lineage(p, left)), ancestor
        )
        way.append(concept)
    return way
