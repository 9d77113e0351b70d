"""Ontologies, concepts, semantic networks and the similarity of two texts."""

from dataclasses import dataclass, field
from typing import Literal

OntologyKind = Literal["wordnet", "ontology", "vectors"]
RelationKind = Literal["IS_A", "PART_OF", "SYNONYM", "RELATED"]
Role = Literal["original", "added", "liaison"]


@dataclass(slots=True)
class Ontology:
    """A source of knowledge, and what became of it on the way in."""

    name: str
    kind: OntologyKind
    file: str | None = None
    """None for the built-in WordNet and starter vocabulary."""
    concepts: int = 0
    words: int = 0
    relations: dict[str, int] = field(default_factory=dict)
    aligned: int = 0
    """How many of the concepts were matched to a WordNet synset. The rest stand on their own."""
    unaligned_examples: list[str] = field(default_factory=list)
    left_out: dict[str, int] = field(default_factory=dict)
    """The commonest properties that were of no use, with their numbers of statements."""
    imports_not_followed: list[str] = field(default_factory=list)
    hashtags: int = 0
    """How many different hashtags it ties to concepts."""
    relations_over_limit: int = 0
    """How many RELATED relations were left out because the file has too many."""


@dataclass(slots=True)
class Concept:
    """One meaning of a word, with the labels of the concepts one step away."""

    iri: str
    label: str
    source: str
    definition: str
    synonyms: list[str]
    parents: list[str]
    children: list[str]
    wholes: list[str]
    parts: list[str]
    hashtags: list[str]
    """The customary ones, without `#`, the most customary first."""
    related: dict[str, list[str]] = field(default_factory=dict)
    """Imported relations of other kinds, by predicate: `{"genre": ["Jazz"]}`."""
    related_from: dict[str, list[str]] = field(default_factory=dict)
    """Those that point to this concept."""
    confidence: float | None = None
    """That the hashtag which was asked about denotes it; None if it does not."""


@dataclass(slots=True)
class Word:
    """What is known of a word."""

    lemma: str
    concepts: list[Concept]
    """The likeliest first."""
    occurs_with: list[str]
    used_like: list[str]


@dataclass(slots=True)
class Node:
    """A word in one sense."""

    id: int
    """Its position among the network's nodes."""
    label: str
    weight: float
    role: Role
    """From the text, added by enrichment, or brought in to join two others."""
    iri: str | None = None
    """None for a word that no ontology knows."""


@dataclass(slots=True)
class Edge:
    """From child to parent, from part to whole, or from subject to value; by node id."""

    source: int
    relation: RelationKind
    target: int
    predicate: str | None = None
    """What a RELATED edge is called in the ontology that states it."""


@dataclass(slots=True)
class Network:
    """The concepts of a text and the relations among them."""

    nodes: list[Node]
    edges: list[Edge]


@dataclass(slots=True)
class Similarity:
    """How well the first text covers the second. Every score lies between 0 and 1."""

    score: float
    layers: dict[str, float]
    weights: dict[str, float]
    """Each layer's share of the score."""
    bridges: list[str]
    """Plain sentences that name the concepts which the texts meet in."""
