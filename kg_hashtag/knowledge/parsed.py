"""The form that every ontology takes once it is parsed, and the arrays that it is kept as."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import numpy as np

from kg_hashtag.knowledge.npz import Arrays, from_lines, from_rows, pack
from kg_hashtag.knowledge.table import NOUN, RELATION_NAMES, Annotation, Predicate, Table
from kg_hashtag.numeric.arrays import Ints, Rows, offsets_of
from kg_hashtag.records.knowledge import Ontology, OntologyKind
from kg_hashtag.text.folding import fold


class Sense(NamedTuple):
    lemma: str
    rank: int
    uses: int = 0
    """How often the word has this sense in WordNet's tagged texts."""


@dataclass(slots=True)
class ParsedConcept:
    """A concept while it is being imported. Without a label it only refers to one elsewhere."""

    iri: str
    label: str = ""
    kind: int = NOUN
    senses: Sequence[Sense] = ()
    gloss: Sequence[str] = ()


@dataclass
class Parsed:
    concepts: list[ParsedConcept]
    links: list[tuple[int, int, int]]
    """From, relation, to; by position among the concepts."""
    irregular: list[tuple[str, str]] = field(default_factory=list)
    """Inflected forms that no suffix rule explains, each with its lemma."""
    part_properties: Sequence[str] = ()
    whole_properties: Sequence[str] = ()
    """Properties that this ontology declares to mean "is part of" and "has as a part"."""
    annotations: dict[Annotation, list[tuple[int, str]]] = field(default_factory=dict)
    """Texts, each with the position of its concept."""
    facts: Sequence[tuple[int, Predicate, int]] = ()
    """Relations of any other kind, written as the links are."""

    def packed(self) -> bytes:
        numbers: dict[str, int] = {}

        def numbered(words: Iterable[str]) -> Ints:
            return np.array([numbers.setdefault(word, len(numbers)) for word in words], np.int32)

        concepts = self.concepts
        senses = [sense for concept in concepts for sense in concept.senses]
        lemmas = numbered(sense.lemma for sense in senses)
        glosses = numbered(word for concept in concepts for word in concept.gloss)
        return pack(
            {
                "iris": from_lines([concept.iri for concept in concepts]),
                "labels": from_lines([concept.label for concept in concepts]),
                "kinds": np.array([concept.kind for concept in concepts], np.uint8),
                **from_rows("lemmas", Rows(offsets_of(len(c.senses) for c in concepts), lemmas)),
                "ranks": np.array([sense.rank for sense in senses], np.uint8),
                "uses": np.array([sense.uses for sense in senses], np.int32),
                **from_rows("glosses", Rows(offsets_of(len(c.gloss) for c in concepts), glosses)),
                "links": np.array(sorted(set(self.links)), np.int32).T.ravel(),
                "irregular": numbered(chain.from_iterable(self.irregular)),
                "words": from_lines(list(numbers)),
                "part_properties": from_lines(self.part_properties),
                "whole_properties": from_lines(self.whole_properties),
                **self._annotation_arrays(),
                **self._fact_arrays(),
            }
        )

    def _annotation_arrays(self) -> Arrays:
        arrays: dict[str, Ints] = {}
        for name, pairs in self.annotations.items():
            arrays[f"{name}_concepts"] = np.array([concept for concept, _ in pairs], np.int32)
            arrays[name] = from_lines([text for _, text in pairs])
        return arrays

    def _fact_arrays(self) -> Arrays:
        if not self.facts:
            return {}
        predicates = sorted({predicate for _, predicate, _ in self.facts})
        numbers = {predicate: number for number, predicate in enumerate(predicates)}
        facts = {(source, numbers[predicate], target) for source, predicate, target in self.facts}
        return {
            "facts": np.array(sorted(facts), np.int32).T.ravel(),
            "predicate_iris": from_lines([predicate.iri for predicate in predicates]),
            "predicate_names": from_lines([predicate.name for predicate in predicates]),
        }


def report_on(content: bytes, name: str, kind: OntologyKind, file: str | None = None) -> Ontology:
    """What one packed ontology holds."""
    table = Table(content)
    counts = dict(zip(RELATION_NAMES, np.bincount(table.links.relations).tolist(), strict=False))
    counts["RELATED"] = len(table.facts.sources)
    return Ontology(
        name,
        kind,
        file,
        concepts=table.size - table.labels.count(""),
        words=int(np.count_nonzero(np.bincount(table.senses.words))),
        relations={relation: count for relation, count in counts.items() if count},
        hashtags=len({fold(tag) for _, tag, _ in table.annotations("hashtags")}),
    )
