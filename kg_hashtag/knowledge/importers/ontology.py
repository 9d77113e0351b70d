"""From RDF statements to concepts: OWL, SKOS, OntoWordNet, DOLCE and DBpedia's facts alike."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import quote

from rdflib import OWL, RDF, RDFS, SKOS

from kg_hashtag.errors import InputError
from kg_hashtag.knowledge.importers.iris import (
    KG,
    KINDS,
    is_starters,
    local_name,
    names_in,
    vocabulary,
)
from kg_hashtag.knowledge.importers.statements import Statement
from kg_hashtag.knowledge.parsed import Parsed, ParsedConcept, Sense
from kg_hashtag.knowledge.sources import WORDNET, family_of
from kg_hashtag.knowledge.table import (
    FOREIGN_RANK,
    GENERAL_RANK,
    IS_A,
    NAME,
    NOUN,
    OWN_RANK,
    PART_OF,
    SYNONYM,
    Annotation,
    Table,
)
from kg_hashtag.knowledge.words import lemmas_of
from kg_hashtag.records.limits import MAX_TAG_CHARACTERS
from kg_hashtag.text.hashtags import extract_many
from kg_hashtag.text.tokens import tokenise

MAX_KEPT_STATEMENTS = 10_000_000
MAX_IRI_CHARACTERS, MAX_LABEL_CHARACTERS, MAX_GLOSS_CHARACTERS = 2_000, 200, 2_000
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
_LABELS = {
    str(SKOS.prefLabel): 0,
    str(RDFS.label): 1,
    str(SKOS.altLabel): 2,
    str(SKOS.hiddenLabel): 3,
    "http://www.geneontology.org/formats/oboInOwl#hasExactSynonym": 2,
}
"""Each with its place in the order of preference."""
_GLOSSES = {str(RDFS.comment), str(SKOS.definition), "http://purl.obolibrary.org/obo/IAO_0000115"}
_HASHTAGS, _KIND, _CUE, _NAME = map(str, (KG.hashtags, KG.kind, KG.cue, KG.Name))
_TONES = {str(KG.Grave): "grave", str(KG.Cheery): "cheery"}
_CONCEPT_TYPES = {str(OWL.Class), str(RDFS.Class), str(SKOS.Concept), _NAME, *_TONES}
_TYPE, _IMPORTS, _SUBPROPERTY = str(RDF.type), str(OWL.imports), str(RDFS.subPropertyOf)
_ON_PROPERTY, _SOME_VALUES = str(OWL.onProperty), str(OWL.someValuesFrom)
_NOT_CONCEPTS = ("_:", str(OWL), str(RDF), str(RDFS), str(SKOS))
_PART_NAMES = {"partof": FORWARD, "ispartof": FORWARD, "haspart": BACKWARD}
_NOT_IN_IRI = re.compile(r"[\x00-\x20\x7f]")


class Collector:
    """Keeps only the statements that say what a concept is called or how it is related."""

    def __init__(self, known: Table, rank: int = OWN_RANK) -> None:
        """`rank` is that of the senses, unless they belong to a well-known general ontology."""
        self._rank, own = rank, vocabulary()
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
        self._labels: defaultdict[str, list[tuple[bool, int, str]]] = defaultdict(list)
        self._glosses: dict[str, str] = {}
        self._restrictions: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._restricted: list[tuple[str, str]] = []
        self.left_out: Counter[str] = Counter()
        self.imports: list[str] = []

    def take(self, statements: Iterable[Statement], name: str) -> None:
        kept = 0
        for statement in statements:
            if not self._keep(*statement):
                self.left_out[statement.predicate] += 1
                continue
            kept += 1
            if kept > MAX_KEPT_STATEMENTS:
                raise InputError(
                    f"{name} has over {MAX_KEPT_STATEMENTS:,} labels and relations, the limit."
                    " Load the part of it that your posts are about."
                )

    def parsed(self) -> Parsed:
        for concept, blank in self._restricted:
            restriction = self._restrictions[blank]
            direction = self._direction(restriction.get(_ON_PROPERTY, ""))
            if direction and _SOME_VALUES in restriction:
                self._link(concept, PART_OF, restriction[_SOME_VALUES], direction)
        self._concepts.update(filter(is_starters, self._labels))
        iris = sorted(self._concepts.union(end for link in self._links for end in link[::2]))
        numbers = {iri: number for number, iri in enumerate(iris)}
        concepts = [
            concept
            for start in range(0, len(iris), BATCH_SIZE)
            for concept in self._described(iris[start : start + BATCH_SIZE])
        ]
        declared = sorted(self._subproperties)
        links = []
        for source, relation, target in self._links:
            if relation == _BROADER:
                relation = PART_OF if source in self._names else IS_A
            links.append((numbers[source], relation, numbers[target]))
        return Parsed(
            concepts,
            links,
            part_properties=[iri for iri in declared if self._direction(iri) == FORWARD],
            whole_properties=[iri for iri in declared if self._direction(iri) == BACKWARD],
            annotations={
                name: [(numbers[iri], item) for iri, text in sorted(pairs) for item in text.split()]
                for name, pairs in sorted(self._annotations.items())
            },
        )

    def _keep(self, subject: str, predicate: str, value: str, language: str | None) -> bool:
        if predicate in (_HASHTAGS, _KIND, _CUE):
            return self._keep_tagging(subject, predicate, value, language)
        if language is not None:
            return self._keep_text(subject, predicate, value, language)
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

    def _keep_text(self, subject: str, predicate: str, text: str, language: str) -> bool:
        is_foreign = language.lower().partition("-")[0] not in ("", "en")
        if predicate in _LABELS and text.strip():
            label = " ".join(text[:MAX_LABEL_CHARACTERS].split())
            self._labels[subject].append((is_foreign, _LABELS[predicate], label))
        elif predicate in _GLOSSES and not is_foreign:
            gloss = text[:MAX_GLOSS_CHARACTERS]
            self._glosses[subject] = max(gloss, self._glosses.get(subject, ""))
        else:
            return False
        return True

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
            self._keep_text(kind, str(SKOS.prefLabel), text, language)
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

    def _described(self, iris: list[str]) -> list[ParsedConcept]:
        labels = [self._labels_of(iri) for iri in iris]
        lemmas = iter(lemmas_of([label for own in labels for _, label in own]))
        glosses = tokenise([self._glosses.get(iri, "") for iri in iris]).words()
        concepts = []
        for iri, own, gloss in zip(iris, labels, glosses, strict=True):
            rank = GENERAL_RANK if family_of(iri) else self._rank
            senses: dict[str, Sense] = {}
            for is_foreign, _ in own:
                if lemma := next(lemmas):
                    senses.setdefault(lemma, Sense(lemma, FOREIGN_RANK if is_foreign else rank))
            kind = NAME if iri in self._names or "dbpedia.org/resource/" in iri else NOUN
            concepts.append(
                ParsedConcept(iri, own[0][1] if own else "", kind, [*senses.values()], gloss)
            )
        return concepts

    def _labels_of(self, iri: str) -> list[tuple[bool, str]]:
        """Whether each is foreign, and its text; the one to show comes first."""
        if iri not in self._concepts or family_of(iri) == WORDNET:
            return []
        given = [(is_foreign, text) for is_foreign, _, text in sorted(self._labels.get(iri, []))]
        # Without a label, a concept of the starter's is only being referred to.
        if (given and not family_of(iri)) or is_starters(iri):
            return given
        english = [label for label in given if not label[0]]
        spelled = [(False, name) for name in names_in(iri)]
        # Of several labels, an OntoWordNet name says which comes first.
        first = spelled + english if family_of(iri) == "ontowordnet" else english + spelled
        return first + [label for label in given if label[0]]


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


def _is_concept(iri: str) -> bool:
    fits = 0 < len(iri) <= MAX_IRI_CHARACTERS and not _NOT_IN_IRI.search(iri)
    return fits and not iri.startswith(_NOT_CONCEPTS)
