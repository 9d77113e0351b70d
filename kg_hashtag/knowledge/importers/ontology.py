"""From RDF statements to concepts: OWL, SKOS, OntoWordNet, DOLCE and DBpedia's facts alike."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import quote

from rdflib import OWL, RDF, RDFS, SKOS

from kg_hashtag.errors import InputError
from kg_hashtag.knowledge.importers.facts import Fact, FactCollector, predicates_of
from kg_hashtag.knowledge.importers.iris import (
    KG,
    KINDS,
    LANGUAGES,
    Statement,
    is_entity,
    is_starters,
    local_name,
    vocabulary,
)
from kg_hashtag.knowledge.importers.labels import MAX_LABEL_CHARACTERS, Labels
from kg_hashtag.knowledge.parsed import Parsed, ParsedConcept
from kg_hashtag.knowledge.sources import WORDNET, family_of
from kg_hashtag.knowledge.table import IS_A, NAME, OWN_RANK, PART_OF, SYNONYM, Annotation, Table
from kg_hashtag.knowledge.words import lemmas_of
from kg_hashtag.records.limits import MAX_TAG_CHARACTERS
from kg_hashtag.text.hashtags import extract_many

MAX_KEPT_STATEMENTS = 10_000_000
MAX_IRI_CHARACTERS = 2_000
BATCH_SIZE = 50_000

FORWARD, BACKWARD = 1, -1
_BROADER = -1
"""PART_OF from a name and else IS_A, which is known only when the whole file is read."""
_LINKS = {
    str(RDFS.subClassOf): (IS_A, FORWARD),
    str(SKOS.broader): (_BROADER, FORWARD),
    str(SKOS.broadMatch): (_BROADER, FORWARD),
    str(SKOS.narrower): (_BROADER, BACKWARD),
    str(SKOS.narrowMatch): (_BROADER, BACKWARD),
    str(OWL.equivalentClass): (SYNONYM, FORWARD),
    str(OWL.sameAs): (SYNONYM, FORWARD),
    str(SKOS.exactMatch): (SYNONYM, FORWARD),
}
_HASHTAGS, _KIND, _CUE, _NAME = map(str, (KG.hashtags, KG.kind, KG.cue, KG.Name))
_TONES = {str(KG.Grave): "grave", str(KG.Cheery): "cheery"}
_CONCEPT_TYPES = {str(OWL.Class), str(RDFS.Class), str(SKOS.Concept), _NAME, *_TONES}
_INDIVIDUAL_TYPES = {str(OWL.NamedIndividual), str(OWL.Thing), str(RDFS.Resource)}
_TYPE, _IMPORTS, _SUBPROPERTY = str(RDF.type), str(OWL.imports), str(RDFS.subPropertyOf)
_ON_PROPERTY, _SOME_VALUES = str(OWL.onProperty), str(OWL.someValuesFrom)
_NOT_CONCEPTS = ("_:", *LANGUAGES)
_PART_NAMES = {"partof": FORWARD, "ispartof": FORWARD, "haspart": BACKWARD}
_NOT_IN_IRI = re.compile(r"[\x00-\x20\x7f]")


class Collector:
    """Keeps only the statements that say what a concept is called or how it is related."""

    def __init__(self, known: Table, rank: int = OWN_RANK) -> None:
        """`rank` is that of the senses, unless they belong to a well-known general ontology."""
        self._known, own = known, vocabulary()
        self._inherited: dict[str, int] = {}
        for declared, top, direction in (
            (known.declared("part_properties"), KG.partOf, FORWARD),
            (known.declared("whole_properties"), KG.hasPart, BACKWARD),
        ):
            iris = declared | set(map(str, own.subjects(RDFS.subPropertyOf, top)))
            self._inherited |= dict.fromkeys(iris, direction)
        self._subproperties: defaultdict[str, set[str]] = defaultdict(set)
        self._direction = lru_cache(None)(self._part_direction)
        self._concepts: set[str] = set()
        self._names: set[str] = set()
        self._links: set[tuple[str, int, str]] = set()
        self._annotations: defaultdict[Annotation, set[tuple[str, str]]] = defaultdict(set)
        self._labels = Labels(rank)
        self._apparatus: set[str] = set()
        self._restrictions: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._restricted: list[tuple[str, str]] = []
        self.left_out: Counter[str] = Counter()
        self.facts = FactCollector(self.left_out)
        self.imports: list[str] = []

    def take(self, statements: Iterable[Statement], name: str) -> None:
        kept = 0
        for statement in statements:
            subject, predicate, value, language = statement
            if self._keep(statement):
                kept += 1
            elif language is None:
                self._keep_fact(subject, predicate, value)
            else:
                self.left_out[predicate] += 1
            if kept > MAX_KEPT_STATEMENTS:
                raise InputError(
                    f"{name} has over {MAX_KEPT_STATEMENTS:,} labels and relations, the limit."
                    " Load the part of it that your posts are about."
                )

    def parsed(self) -> Parsed:
        for concept, blank in self._restricted:
            restriction = self._restrictions[blank]
            if len(restriction) == 2:
                self._relate(concept, restriction[_ON_PROPERTY], restriction[_SOME_VALUES])
        labels = self._labels.preferred()
        self._concepts.update(filter(is_starters, labels))
        facts = self._kept_facts(labels)
        ends = (end for relation in (*self._links, *facts) for end in relation[::2])
        iris = sorted(self._concepts.union(ends))
        numbers = {iri: number for number, iri in enumerate(iris)}
        predicates = predicates_of(facts, labels)
        declared = sorted(self._subproperties)
        links = []
        for source, relation, target in self._links:
            if relation == _BROADER:
                relation = PART_OF if source in self._names else IS_A
            links.append((numbers[source], relation, numbers[target]))
        return Parsed(
            self._described(iris),
            links,
            part_properties=[iri for iri in declared if self._direction(iri) == FORWARD],
            whole_properties=[iri for iri in declared if self._direction(iri) == BACKWARD],
            annotations={
                name: [(numbers[iri], item) for iri, text in sorted(pairs) for item in text.split()]
                for name, pairs in sorted(self._annotations.items())
            },
            facts=[(numbers[start], predicates[iri], numbers[end]) for start, iri, end in facts],
        )

    def _keep(self, statement: Statement) -> bool:
        subject, predicate, value, language = statement
        if predicate in (_HASHTAGS, _KIND, _CUE):
            return self._keep_tagging(*statement)
        if self._labels.keep(statement):
            return True
        if language is not None:
            return False
        if predicate in _LINKS:
            if value.startswith("_:") and _LINKS[predicate] == (IS_A, FORWARD):
                self._restricted.append((subject, value))
                return True
            relation, direction = _LINKS[predicate]
            return self._link(subject, relation, value, direction)
        if direction := self._direction(predicate):
            return self._link(subject, PART_OF, value, direction)
        if predicate == _TYPE and value in _CONCEPT_TYPES and _is_concept(subject):
            self._concepts.add(subject)
            if value == _NAME:
                self._names.add(subject)
            elif value in _TONES:
                self._annotations["tones"].add((subject, _TONES[value]))
        elif predicate == _TYPE:
            if value.startswith(LANGUAGES) and value not in _INDIVIDUAL_TYPES:
                self._apparatus.add(subject)
            return self._link(subject, IS_A, value, FORWARD)
        elif predicate in (_ON_PROPERTY, _SOME_VALUES):
            self._restrictions[subject][predicate] = value
        elif predicate == _SUBPROPERTY and _is_concept(subject):
            self._subproperties[subject].add(value)
            self._direction.cache_clear()
        elif predicate == _IMPORTS:
            self.imports.append(value)
        else:
            return False
        return True

    def _keep_fact(self, subject: str, predicate: str, value: str) -> None:
        if subject != value and _is_iri(predicate) and _is_concept(subject) and _is_concept(value):
            self.facts.add(subject, predicate, value)
        else:
            self.left_out[predicate] += 1

    def _relate(self, subject: str, predicate: str, value: str) -> None:
        if direction := self._direction(predicate):
            self._link(subject, PART_OF, value, direction)
        else:
            self._keep_fact(subject, predicate, value)

    def _keep_tagging(self, subject: str, predicate: str, text: str, language: str | None) -> bool:
        """How people tag a concept, and by which words they let on that they mean it."""
        if language is None:
            raise InputError(
                f"The kg:{local_name(predicate)} of {subject} must be a text in quotes."
            )
        if not (_is_concept(subject) and text.strip()):
            return False
        self._concepts.add(subject)
        if predicate == _HASHTAGS:
            self._annotations["hashtags"].add((subject, _checked_hashtags(subject, text)))
        elif predicate == _CUE:
            self._annotations["cues"].add((subject, lemmas_of([text[:MAX_LABEL_CHARACTERS]])[0]))
        else:
            kind = KINDS + quote(f"{local_name(subject)}/{text}"[: 2 * MAX_LABEL_CHARACTERS])
            self._labels.keep(Statement(kind, str(SKOS.prefLabel), text, language))
            return self._link(kind, IS_A, subject, FORWARD)
        return True

    def _link(self, subject: str, relation: int, value: str, direction: int) -> bool:
        if subject == value or not (_is_concept(subject) and _is_concept(value)):
            return False
        source, target = (subject, value)[::direction]
        self._links.add((source, relation, target))
        # An equivalent is mostly a pointer into some other ontology, which may never be loaded.
        if relation != SYNONYM or family_of(target) == WORDNET or is_starters(target):
            self._concepts.update((source, target))
        return True

    def _part_direction(self, iri: str) -> int:
        """FORWARD if the property means "is part of", BACKWARD for "has as a part", else 0."""
        seen = [iri]
        for current in seen:
            name = local_name(current).replace("_", "").lower()
            if direction := self._inherited.get(current) or _PART_NAMES.get(name):
                return direction
            above = self._subproperties.get(current, set()).difference(seen)
            seen += sorted(above)[: 100 - len(seen)]
        return 0

    def _kept_facts(self, labels: dict[str, str]) -> list[Fact]:
        """Their ends become concepts, unless another ontology describes them."""

        def is_described(iri: str) -> bool:
            return iri in self._concepts or iri in labels or is_entity(iri)

        def is_elsewhere(iri: str) -> bool:
            return is_starters(iri) or iri in self._known.iri_numbers

        facts = self.facts.among(
            lambda iri: is_described(iri) or is_elsewhere(iri), self._apparatus - self._concepts
        )
        ends = {end for fact in facts for end in fact[::2]}
        self._concepts.update(iri for iri in ends if is_described(iri) or not is_elsewhere(iri))
        return facts

    def _described(self, iris: list[str]) -> list[ParsedConcept]:
        """Those that are only referred to get no label."""
        own = [iri for iri in iris if iri in self._concepts and family_of(iri) != WORDNET]
        described = {
            concept.iri: concept
            for start in range(0, len(own), BATCH_SIZE)
            for concept in self._labels.concepts(own[start : start + BATCH_SIZE])
        }
        concepts = [described.get(iri) or ParsedConcept(iri) for iri in iris]
        for concept in concepts:
            if concept.iri in self._names or is_entity(concept.iri):
                concept.kind = NAME
        return concepts


def _checked_hashtags(subject: str, text: str) -> str:
    """The same hashtags without their `#`."""
    words = text.split()
    for word, found in zip(words, extract_many(words), strict=True):
        if found != [word[1:]] or len(found[0]) > MAX_TAG_CHARACTERS:
            raise InputError(
                f"{word[:MAX_LABEL_CHARACTERS]!r} in the kg:hashtags of {subject} is not a hashtag."
                ' Write each with its #, and only spaces between them: "#Cats #CatLovers".'
            )
    return " ".join(word[1:] for word in words)


def _is_iri(text: str) -> bool:
    return 0 < len(text) <= MAX_IRI_CHARACTERS and not _NOT_IN_IRI.search(text)


def _is_concept(iri: str) -> bool:
    return _is_iri(iri) and not iri.startswith(_NOT_CONCEPTS)
