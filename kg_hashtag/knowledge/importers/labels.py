"""What an ontology calls its concepts, and how it defines them."""

from collections import defaultdict
from typing import NamedTuple

from rdflib import RDFS, SKOS

from kg_hashtag.knowledge.importers.iris import (
    EXACT_SYNONYM,
    SKOS_XL,
    Statement,
    is_entity,
    is_starters,
    names_in,
)
from kg_hashtag.knowledge.parsed import ParsedConcept, Sense
from kg_hashtag.knowledge.sources import family_of
from kg_hashtag.knowledge.table import FOREIGN_RANK, GENERAL_RANK, OWN_RANK
from kg_hashtag.knowledge.words import lemmas_of
from kg_hashtag.text.hashtags import parts_of, shows_words
from kg_hashtag.text.tokens import tokenise

MAX_LABEL_CHARACTERS, MAX_GLOSS_CHARACTERS = 200, 2_000

_PREFERENCES = {
    str(SKOS.prefLabel): 0,
    str(RDFS.label): 1,
    str(SKOS.altLabel): 2,
    str(SKOS.hiddenLabel): 3,
    EXACT_SYNONYM: 2,
}
_XL_PREFERENCES = {
    SKOS_XL + name: _PREFERENCES[str(SKOS[name])]
    for name in ("prefLabel", "altLabel", "hiddenLabel")
}
_LITERAL_FORM = SKOS_XL + "literalForm"
_GLOSSES = {str(RDFS.comment), str(SKOS.definition), "http://purl.obolibrary.org/obo/IAO_0000115"}


class Label(NamedTuple):
    """Of several, the one to show sorts first."""

    is_foreign: bool
    preference: int
    text: str


class Labels:
    def __init__(self, rank: int) -> None:
        """`rank` is that of the senses, unless they belong to a well-known general ontology."""
        self._rank = rank
        self._labels: defaultdict[str, list[Label]] = defaultdict(list)
        self._glosses: dict[str, str] = {}
        # SKOS-XL makes a label a node of its own, whose text may come earlier or later in the file.
        self._label_nodes: list[tuple[str, int, str]] = []
        self._literal_forms: dict[str, Label] = {}

    def keep(self, statement: Statement) -> bool:
        """Whether it gives a label or a definition."""
        subject, predicate, value, language = statement
        if language is None:
            if predicate in _XL_PREFERENCES:
                self._label_nodes.append((subject, _XL_PREFERENCES[predicate], value))
            return predicate in _XL_PREFERENCES
        is_foreign = language.lower().partition("-")[0] not in ("", "en")
        if predicate in _GLOSSES and not is_foreign:
            gloss = value[:MAX_GLOSS_CHARACTERS]
            self._glosses[subject] = max(gloss, self._glosses.get(subject, ""))
            return True
        if not (value.strip() and (predicate in _PREFERENCES or predicate == _LITERAL_FORM)):
            return False
        text = " ".join(value[:MAX_LABEL_CHARACTERS].split())
        if predicate == _LITERAL_FORM:
            self._literal_forms[subject] = Label(is_foreign, 0, text)
        else:
            self._labels[subject].append(Label(is_foreign, _PREFERENCES[predicate], text))
        return True

    def preferred(self) -> dict[str, str]:
        """The best label of all that has one. Call it once the whole file is read."""
        for subject, preference, node in self._label_nodes:
            if form := self._literal_forms.get(node):
                self._labels[subject].append(form._replace(preference=preference))
        self._label_nodes.clear()
        return {iri: min(labels).text for iri, labels in self._labels.items()}

    def concepts(self, iris: list[str]) -> list[ParsedConcept]:
        labels = [self._labels_of(iri) for iri in iris]
        lemmas = iter(lemmas_of([label.text for own in labels for label in own]))
        glosses = tokenise([self._glosses.get(iri, "") for iri in iris]).words()
        concepts = []
        for iri, own, gloss in zip(iris, labels, glosses, strict=True):
            rank = GENERAL_RANK if family_of(iri) else self._rank
            senses: dict[str, Sense] = {}
            for label in own:
                if lemma := next(lemmas):
                    sense = Sense(lemma, FOREIGN_RANK if label.is_foreign else rank)
                    senses.setdefault(lemma, sense)
            shown = own[0].text if own else ""
            concepts.append(ParsedConcept(iri, shown, senses=[*senses.values()], gloss=gloss))
        return concepts

    def _labels_of(self, iri: str) -> list[Label]:
        """The one to show comes first."""
        given, family = sorted(self._labels.get(iri, [])), family_of(iri)
        if self._rank == OWN_RANK and not is_entity(iri):
            given += [_in_words(label) for label in given if _is_camel_case(label.text)]
        # Without a label, a concept of the starter's is only being referred to.
        if (given and not family) or is_starters(iri):
            return given
        english = [label for label in given if not label.is_foreign]
        spelled = [Label(False, 0, name) for name in names_in(iri)]
        # Of several labels, an OntoWordNet name says which comes first.
        first = spelled + english if family == "ontowordnet" else english + spelled
        return first + [label for label in given if label.is_foreign]


def _is_camel_case(text: str) -> bool:
    return text.isalnum() and shows_words(text)


def _in_words(label: Label) -> Label:
    return label._replace(text=" ".join(parts_of(label.text)))
