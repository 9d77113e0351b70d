"""The project's own IRIs, and the words that an IRI spells in each family of ontologies."""

import re
from urllib.parse import unquote

from rdflib import Graph, Namespace

from kg_hashtag.knowledge.sources import family_of, shipped
from kg_hashtag.knowledge.words import JOINER
from kg_hashtag.text.hashtags import parts_of

KG = Namespace("https://kg-hashtag.invalid/vocabulary#")
"""Under a reserved domain: the names identify, and there is nothing to fetch."""
KINDS = "https://kg-hashtag.invalid/kinds/"
"""Where the concepts that `kg:kind` makes are named."""
MAX_NAME_CHARACTERS = 200
SYNSET_NAME = re.compile(r"synset-(.+)-(noun|verb|adjective|adjectivesatellite|adverb)-(\d+)")


def vocabulary() -> Graph:
    """The declarations of the terms in KG."""
    return Graph().parse(data=shipped("vocabulary.ttl"), format="turtle")


def is_starters(iri: str) -> bool:
    return iri.startswith("https://kg-hashtag.invalid/starter#")


def local_name(iri: str) -> str:
    if "/resource/" in iri:
        return iri.partition("/resource/")[2].removeprefix("Category:")
    return re.split("[#/:]", iri.rstrip("/#"))[-1]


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
