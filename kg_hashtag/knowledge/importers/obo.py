"""The OBO flat file format, as the statements that the same ontology makes in OWL."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from rdflib import OWL, RDF, RDFS

from kg_hashtag.knowledge.importers.iris import EXACT_SYNONYM, Statement

OBO = "http://purl.obolibrary.org/obo/"
_STANZA_TYPES = {"[Term]": OWL.Class, "[Typedef]": OWL.ObjectProperty}
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"\s*(EXACT)?')
_TRAILER = re.compile(r"\s(!|\{\w+=).*")
"""A comment, or modifiers in braces."""
_ESCAPE = re.compile(r"\\(.)")

Stanza = defaultdict[str, list[str]]


def obo_statements(lines: Iterable[str]) -> Iterator[Statement]:
    for heading, stanza in _stanzas(lines):
        for address in _words(stanza["import"]):
            yield Statement(OBO, str(OWL.imports), address[0])
        is_current = stanza["id"] and ["true"] not in _words(stanza["is_obsolete"])
        if heading in _STANZA_TYPES and is_current:
            yield from _statements(heading, stanza)


def _stanzas(lines: Iterable[str]) -> Iterator[tuple[str, Stanza]]:
    """Each with its heading, which is empty for the file's header."""
    heading, stanza = "", Stanza(list)
    for line in map(str.strip, lines):
        tag, _, value = line.partition(":")
        if line.startswith("["):
            yield heading, stanza
            heading, stanza = line.split()[0], Stanza(list)
        elif value:
            stanza[tag].append(value.strip())
    yield heading, stanza


def _statements(heading: str, stanza: Stanza) -> Iterator[Statement]:
    subject = _iri(stanza["id"][0].split()[0])
    yield Statement(subject, str(RDF.type), str(_STANZA_TYPES[heading]))
    for name in stanza["name"]:
        yield Statement(subject, str(RDFS.label), _unescaped(_TRAILER.sub("", name)), "")
    if heading != "[Term]":
        return
    for tag, predicate in (("def", str(RDFS.comment)), ("synonym", EXACT_SYNONYM)):
        for quoted in filter(None, map(_QUOTED.match, stanza[tag])):
            if tag == "def" or quoted[2]:
                yield Statement(subject, predicate, _unescaped(quoted[1]), "")
    for parent, *_ in _words(stanza["is_a"]):
        yield Statement(subject, str(RDFS.subClassOf), _iri(parent))
    for relation, target, *_ in _words(stanza["relationship"]):
        yield Statement(subject, _iri(relation), _iri(target))


def _words(values: list[str]) -> list[list[str]]:
    return [value.split() for value in values]


def _iri(identifier: str) -> str:
    return identifier if "://" in identifier else OBO + identifier.replace(":", "_")


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: " " if found[1] in "ntW" else found[1], text)
