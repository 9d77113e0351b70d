"""The relations that make no hierarchy, and which of them are about concepts at all."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from urllib.parse import unquote

from rdflib import RDFS, SKOS

from kg_hashtag.knowledge.importers.iris import LANGUAGES, local_name, namespace_of
from kg_hashtag.knowledge.importers.labels import MAX_LABEL_CHARACTERS
from kg_hashtag.knowledge.table import Predicate

MAX_FACTS = 1_000_000
"""More are left out, not refused: a dump with twenty million is still of use for its hierarchy."""

_ASSOCIATIONS = set(map(str, (SKOS.related, SKOS.relatedMatch, SKOS.closeMatch, RDFS.seeAlso)))
"""The other properties of OWL and SKOS are about the ontology: domains, schemes, notes."""
_CODE = re.compile(r"[A-Za-z]+_?\d+")
"""`RO_0002202` or `P136`."""

Fact = tuple[str, str, str]
"""From, predicate, to."""


class FactCollector:
    def __init__(self, left_out: Counter[str]) -> None:
        """What is not kept is counted in `left_out`, by predicate."""
        self._stated: set[Fact] = set()
        self._left_out = left_out
        self.over_limit = 0

    def add(self, subject: str, predicate: str, value: str) -> None:
        if predicate.startswith(LANGUAGES) and predicate not in _ASSOCIATIONS:
            self._left_out[predicate] += 1
        elif len(self._stated) == MAX_FACTS:
            self.over_limit += 1
        else:
            self._stated.add((sys.intern(subject), sys.intern(predicate), sys.intern(value)))

    def among(self, is_known: Callable[[str], bool], apparatus: set[str]) -> list[Fact]:
        """Those between two known things, or within one namespace. A home page is neither.

        `apparatus` holds the ontology's own properties, schemes and label nodes.
        """
        kept = []
        for fact in self._stated:
            ends = subject, value = fact[::2]
            is_inside = namespace_of(subject) == namespace_of(value) or all(map(is_known, ends))
            if is_inside and apparatus.isdisjoint(ends):
                kept.append(fact)
            else:
                self._left_out[fact[1]] += 1
        return kept


def predicates_of(facts: Iterable[Fact], labels: Mapping[str, str]) -> dict[str, Predicate]:
    predicates = {}
    for iri in {predicate for _, predicate, _ in facts}:
        end = unquote(local_name(iri))[:MAX_LABEL_CHARACTERS]
        name = labels.get(iri, end) if _CODE.fullmatch(end) else end
        predicates[iri] = Predicate(iri, "".join(filter(str.isprintable, name)) or "related")
    return predicates
