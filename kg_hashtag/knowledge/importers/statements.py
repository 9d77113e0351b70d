"""An ontology's file as one stream of statements. No parser here opens anything else."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from operator import itemgetter
from xml.sax.expatreader import ExpatParser

from owlready2 import owlxml_2_ntriples
from rdflib import RDFS, BNode, Graph, Literal
from rdflib.compat import decodeUnicodeEscape
from rdflib.parser import InputSource
from rdflib.plugins.parsers.notation3 import BadSyntax
from rdflib.plugins.parsers.rdfxml import RDFXMLHandler

from kg_hashtag.disk.opening import HEAD_BYTES, MEGABYTE, Content
from kg_hashtag.errors import InputError
from kg_hashtag.knowledge.importers.iris import Statement
from kg_hashtag.knowledge.importers.json_ld import json_graph
from kg_hashtag.knowledge.importers.obo import obo_statements

MAX_WHOLE_BYTES = 256 * MEGABYTE
"""Of XML, JSON or Turtle, which are parsed in memory. N-Triples, OBO and tables are streamed."""
DBPEDIA_RESOURCE, DBPEDIA_ONTOLOGY = "http://dbpedia.org/resource/", "http://dbpedia.org/ontology/"
_BASE = "https://kg-hashtag.invalid/imported"
"""Not the file's own address, which would put its path into the graph and into exports."""
SNIFFED_LINES = 200
_HEADINGS = {"head": 0, "subject": 0, "tail": 1, "object": 1, "relation": 2, "predicate": 2}

_NODE = r"(?:<([^<>]*)>|(_:\S+))"
_TEXT = r'"((?:[^"\\]|\\.)*+)"(?:@([\w-]+)|\^\^<[^<>]*>)?'
_TRIPLE = re.compile(
    rf"\s*{_NODE}\s*<([^<>]*)>\s*(?:{_NODE}|{_TEXT})\s*(?:<[^<>]*>\s*)?\.\s*(?:#.*\s*)?"
)
_XML = re.compile(r"\s*<(\?xml|!|[\w:]+\s+[\w:]+\s*=)")
_OWL_XML = re.compile(r"<(\w+:)?Ontology\s[^>]*ontologyIRI\s*=")
_JSON = re.compile(r"\s*(\[\s*)?\{")
_OBO = re.compile(r"\s*(format-version:|\[Term\])")
_NOT_READ = {
    re.compile(r"\s*(<[?!][^>]*>\s*)*<LexicalResource\b"): (
        "a wordnet in WN-LMF, which is not read. Load its database files, as a folder like nltk's"
        " corpora/wordnet"
    ),
    re.compile(r"\s*(Prefix|Ontology)\s*\("): (
        "OWL in functional syntax, which is not read. Save it as RDF/XML, OWL/XML or Turtle"
    ),
    re.compile(r"\s*(Prefix|Ontology):\s"): (
        "OWL in Manchester syntax, which is not read. Save it as RDF/XML, OWL/XML or Turtle"
    ),
}


def statements_in(source: Content) -> Iterator[Statement]:
    opening = source.head_text
    if source.suffix == ".tsv":
        return _table(source)
    for start, advice in _NOT_READ.items():
        if start.match(opening):
            raise InputError(f"{source.name} is {advice}.")
    if source.suffix == ".obo" or _OBO.match(opening):
        return obo_statements(source.lines())
    if _JSON.match(opening):
        return _statements(json_graph(_content(source), source.name, _BASE))
    if _XML.match(opening):
        content = _content(source)
        if _OWL_XML.search(opening):
            return _owl_xml(content, source.name)
        return _statements(_rdf_xml(content))
    lines = islice(filter(_is_statement, opening.split("\n")[:-1]), SNIFFED_LINES)
    if len(source.head) == HEAD_BYTES and all(map(_TRIPLE.fullmatch, lines)):
        return _n_triples(source)
    return _statements(_turtle(_content(source), source.name))


class _BufferingParser(ExpatParser):
    """Hands on a text whole. rdflib joins its pieces in time that grows as their square."""

    def reset(self) -> None:
        super().reset()
        self._parser.buffer_text, self._parser.buffer_size = True, 16 * MEGABYTE  # type: ignore[attr-defined]


def _rdf_xml(content: bytes) -> Graph:
    graph, given, parser = Graph(), InputSource(), _BufferingParser(namespaceHandling=True)
    given.setByteStream(io.BytesIO(content))
    given.setPublicId(_BASE)
    parser.setContentHandler(RDFXMLHandler(graph))  # type: ignore[arg-type]
    parser.parse(given)
    return graph


def _turtle(content: bytes, name: str) -> Graph:
    try:
        return Graph().parse(io.BytesIO(content), format="turtle", publicID=_BASE)
    except BadSyntax as error:
        raise InputError(
            f"Line {error.lines + 1} of {name} is not valid Turtle. Correct it, or save the file"
            " as RDF/XML, OWL/XML, JSON-LD or N-Triples. Plain text needs a name that ends in .txt."
        ) from error


def _statements(graph: Graph) -> Iterator[Statement]:
    # Declarations of properties come first, since they say what the other statements mean.
    for triple in chain(graph.triples((None, RDFS.subPropertyOf, None)), graph):
        subject, predicate, value = (n.n3() if isinstance(n, BNode) else str(n) for n in triple)
        text = triple[2]
        language = (text.language or "") if isinstance(text, Literal) else None
        yield Statement(subject, predicate, value, language)


def _owl_xml(content: bytes, name: str) -> Iterator[Statement]:
    found: list[Statement] = []

    def text(subject: str, predicate: str, value: object, kind: str) -> None:
        language = kind[1:] if str(kind).startswith("@") else ""
        found.append(Statement(subject, predicate, str(value), language))

    file = io.BytesIO(content)
    file.name = name
    owlxml_2_ntriples.parse(file, lambda *triple: found.append(Statement(*triple)), text)
    yield from sorted(found, key=lambda statement: statement.predicate != str(RDFS.subPropertyOf))


def _content(source: Content) -> bytes:
    content = source.whole(MAX_WHOLE_BYTES, "Convert it to N-Triples, which may be of any size.")
    return content.removeprefix(b"\xef\xbb\xbf")


def _n_triples(source: Content) -> Iterator[Statement]:
    """rdflib's own parser would check and wrap each term, where most are thrown away unseen."""
    for number, line in enumerate(source.lines(), start=1):
        if match := _TRIPLE.fullmatch(line):
            subject, blank, predicate, value, blank_value, text, language = match.groups()
            if "\\" in line:
                subject, value, text = (
                    p and decodeUnicodeEscape(p) for p in (subject, value, text)
                )
            if text is None:
                yield Statement(blank or subject, predicate, blank_value or value)
            else:
                yield Statement(blank or subject, predicate, text, language or "")
        elif _is_statement(line):
            raise InputError(
                f"Line {number} of {source.name} is not N-Triples, though the first lines are."
                " Check that the file is whole."
            )


def _is_statement(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "#")


def _table(source: Content) -> Iterator[Statement]:
    """DBpedia's names in three columns: head, tail and relation."""
    rows = _rows(source)
    first = list(islice(rows, SNIFFED_LINES))
    if any(cell.startswith("#") or "_#" in cell for row in first for cell in row):
        raise InputError(
            f"{source.name} holds hashtags, not facts as head, tail and relation."
            " For posts, use `kg-hashtag load`."
        )
    roles = [_HEADINGS.get(cell.lower(), -1) for row in first[:1] for cell in row]
    if sorted(roles) == [0, 1, 2]:
        del first[0]
    else:
        roles = [0, 1]
        roles.insert(max((2, 1, 0), key=lambda at: _as_relations([row[at] for row in first])), 2)
    for head, tail, relation in map(itemgetter(*map(roles.index, range(3))), chain(first, rows)):
        yield Statement(
            DBPEDIA_RESOURCE + head, DBPEDIA_ONTOLOGY + relation, DBPEDIA_RESOURCE + tail
        )


def _as_relations(cells: list[str]) -> tuple[int, bool]:
    """How much a column looks like relations: they begin in lower case, and they repeat."""
    return sum(cell[0].islower() for cell in cells), 4 * len(set(cells)) < len(cells)


def _rows(source: Content) -> Iterator[list[str]]:
    rows = csv.reader(source.lines(), delimiter="\t")
    for row in rows:
        cells = [cell.strip().replace(" ", "_") for cell in row if cell.strip()]
        if len(cells) == 3:
            yield cells
        elif cells:
            raise InputError(
                f"Line {rows.line_num} of {source.name} has {len(cells)} values."
                " Give three, with tabs between them: head, tail and relation."
            )
