"""Statements, well-known IRIs, and the words that an IRI spells in each family of ontologies."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from rdflib import OWL, RDF, RDFS, SKOS, Graph, Namespace

from kg_hashtag.knowledge.sources import family_of, shipped
from kg_hashtag.knowledge.words import JOINER
from kg_hashtag.text.hashtags import parts_of

KG = Namespace("https://kg-hashtag.invalid/vocabulary#")
"""Under a reserved domain: the names identify, and there is nothing to fetch."""
KINDS = "https://kg-hashtag.invalid/kinds/"
"""Where the concepts that `kg:kind` makes are named."""
PREDICATES = "https://kg-hashtag.invalid/predicates/"
"""Where an exported network names the kinds of `kg:related`."""
SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
LANGUAGES = (str(OWL), str(RDF), str(RDFS), str(SKOS), SKOS_XL)
"""The namespaces in which ontologies are written."""
EXACT_SYNONYM = "http://www.geneontology.org/formats/oboInOwl#hasExactSynonym"
MAX_NAME_CHARACTERS = 200
SYNSET_NAME = re.compile(r"synset-(.+)-(noun|verb|adjective|adjectivesatellite|adverb)-(\d+)")


class Statement(NamedTuple):
    """A blank node is written `_:name`."""

    subject: str
    predicate: str
    value: str
    language: str | None = None
    """None if the value is an IRI; empty for a text in no stated language."""


def vocabulary() -> Graph:
    """The declarations of the terms in KG."""
    return Graph().parse(data=shipped("vocabulary.ttl"), format="turtle")


def is_starters(iri: str) -> bool:
    return iri.startswith("https://kg-hashtag.invalid/starter#")


def is_entity(iri: str) -> bool:
    """Whether it is the subject of a Wikipedia article, in DBpedia."""
    return "dbpedia.org/resource/" in iri and "/resource/Category:" not in iri


def local_name(iri: str) -> str:
    if "/resource/" in iri:
        return iri.partition("/resource/")[2].removeprefix("Category:")
    return re.split("[#/:]", iri.rstrip("/#"))[-1]


def namespace_of(iri: str) -> str:
    return iri.rstrip("/#").removesuffix(local_name(iri)).removesuffix("Category:")


def names_in(iri: str) -> list[str]:
    """What an IRI itself spells: `LaserPrinter`, `ACT__HUMAN_ACTION_2`, `Olympia,_Washington`."""
    name = " ".join(unquote(local_name(iri))[:MAX_NAME_CHARACTERS].split())
    if synset := SYNSET_NAME.fullmatch(name):
        names = [synset[1]]
    elif family_of(iri) == "ontowordnet":
        names = re.sub(r"_\d+$", "", name).lower().split("__")
    elif "/resource/" in iri:
        names = [name, re.split(r",_|_\(", name)[0]]
    else:
        names = [" ".join(parts_of(name)) or name]
    return [text for name in names if (text := name.replace(JOINER, " ").strip())] or [iri]
