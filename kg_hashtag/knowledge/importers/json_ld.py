"""JSON-LD, and IPTC's NewsCodes in JSON, as RDF. A context is never fetched."""

import json
from functools import partial
from typing import Any

from rdflib import SKOS, Graph
from rdflib.plugins.parsers.jsonld import to_rdf

from kg_hashtag.errors import InputError

_IPTC_CONTEXT = {
    "uri": "@id",
    "type": "@type",
    **{
        name: {"@id": str(SKOS[name]), "@container": "@language"}
        for name in ("prefLabel", "definition")
    },
    **{
        name: {"@id": str(SKOS[name]), "@type": "@id"}
        for name in ("broader", "related", "exactMatch", "closeMatch")
    },
}
"""In place of the one on IPTC's site. `narrower` only repeats `broader`, retired concepts too."""


def json_graph(content: bytes, name: str, base: str) -> Graph:
    document = json.loads(content)
    if isinstance(document, dict) and "conceptSet" in document:
        document = _from_iptc(document)
    # Read once more, so that the hook sees every object that rdflib will.
    document = json.loads(json.dumps(document), object_hook=partial(_self_contained, name))
    graph = Graph()
    to_rdf(document, graph, base, version=1.1)
    if not graph:
        raise InputError(
            f"{name} is JSON, but neither JSON-LD nor IPTC's NewsCodes. Load the vocabulary as"
            " OWL, SKOS or OBO. If it holds posts, use `kg-hashtag load`."
        )
    return graph


def _from_iptc(scheme: dict[str, Any]) -> dict[str, Any]:
    prefix = {scheme["prefSchemeAlias"]: scheme["uri"]} if "prefSchemeAlias" in scheme else {}
    current = [concept for concept in scheme["conceptSet"] if not concept.get("retired")]
    return {"@context": _IPTC_CONTEXT | prefix, "@graph": current}


def _self_contained(name: str, node: dict[str, Any]) -> dict[str, Any]:
    """rdflib would open any address that stands for a context, a local file's too."""
    contexts = [node.get("@context"), node.get("@import")]
    for context in contexts:
        if isinstance(context, list):
            contexts += context
        elif isinstance(context, str):
            raise InputError(
                f"{name} is JSON-LD that takes its context from {context[:200]!r}, and nothing is"
                " fetched. Put that context in place of its address, or save the file as Turtle."
            )
    return node
