"""A network as OWL, in three syntaxes that hold the same triples."""

import hashlib
import re
import zlib
from xml.etree import ElementTree

from rdflib import OWL, RDF, RDFS, XSD, Graph, Literal, URIRef
from rdflib.term import Node as Term

from kg_hashtag.knowledge.importers.iris import KG, PREDICATES, vocabulary
from kg_hashtag.records.knowledge import Network

_PROPERTIES = {"IS_A": KG.isA, "PART_OF": KG.partOf, "SYNONYM": KG.synonym}
_DECLARATIONS = {
    OWL.Class: "Class",
    OWL.ObjectProperty: "ObjectProperty",
    OWL.DatatypeProperty: "DataProperty",
    OWL.AnnotationProperty: "AnnotationProperty",
    OWL.NamedIndividual: "NamedIndividual",
}
_NOT_IN_IRI = re.compile(r'[<>"{}|\\^`]')


def as_graph(network: Network) -> Graph:
    """It declares the terms that it uses, so it stands on its own and imports nothing."""
    digest = hashlib.blake2b(repr(network).encode(), digest_size=8).hexdigest()
    name = f"{KG.removesuffix('vocabulary#')}network/{digest}"
    graph = Graph()
    graph.bind("kg", KG)
    graph.bind("node", f"{name}#")
    graph.add((URIRef(name), RDF.type, OWL.Ontology))
    graph += (triple for triple in vocabulary() if _is_structure(*triple))
    terms = [URIRef(f"{name}#n{node.id}") for node in network.nodes]
    for term, node in zip(terms, network.nodes, strict=True):
        graph.add((term, RDF.type, OWL.NamedIndividual))
        graph.add((term, RDF.type, KG[node.role.title()]))
        graph.add((term, RDFS.label, Literal(node.label, datatype=XSD.string)))
        # rdflib's Turtle keeps only seven digits, and its XML all of them.
        graph.add((term, KG.weight, Literal(float(f"{node.weight:.5g}"))))
        if node.iri:
            iri = _NOT_IN_IRI.sub(lambda found: f"%{ord(found[0]):02X}", node.iri)
            graph.add((term, KG.denotes, URIRef(iri)))
    for edge in network.edges:
        predicate = (
            _declared(graph, edge.predicate) if edge.predicate else _PROPERTIES[edge.relation]
        )
        graph.add((terms[edge.source], predicate, terms[edge.target]))
    return graph


def as_turtle(network: Network) -> str:
    return as_graph(network).serialize(format="turtle")


def as_rdf_xml(network: Network) -> str:
    return as_graph(network).serialize(format="xml")


def as_owl_xml(network: Network) -> str:
    """The XML syntax of OWL 2's axioms, which neither rdflib nor owlready2 writes."""
    graph = as_graph(network)
    name = str(graph.value(None, RDF.type, OWL.Ontology))
    root = ElementTree.Element("Ontology", xmlns=str(OWL), ontologyIRI=name)
    axioms = [_axiom(*triple) for triple in sorted(graph) if triple[2] != OWL.Ontology]
    for kind, parts in sorted(axioms, key=lambda axiom: axiom[0] != "Declaration"):
        axiom = ElementTree.SubElement(root, kind)
        for tag, term in parts:
            element = ElementTree.SubElement(axiom, tag)
            if isinstance(term, Literal):
                element.set("datatypeIRI", str(term.datatype))
            if tag in ("IRI", "Literal"):
                element.text = str(term)
            else:
                element.set("IRI", str(term))
    ElementTree.indent(root)
    return f'<?xml version="1.0"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _declared(graph: Graph, name: str) -> URIRef:
    """The property for an imported predicate. RDF/XML needs it to end in a name that XML allows."""
    is_allowed = name.isascii() and name.isidentifier()
    predicate = URIRef(PREDICATES + (name if is_allowed else f"P{zlib.crc32(name.encode())}"))
    graph.add((predicate, RDF.type, OWL.ObjectProperty))
    graph.add((predicate, RDFS.subPropertyOf, KG.related))
    graph.add((predicate, RDFS.label, Literal(name, datatype=XSD.string)))
    return predicate


def _is_structure(_: Term, predicate: Term, value: Term) -> bool:
    return predicate == RDFS.subClassOf or value in _DECLARATIONS


def _axiom(subject: Term, predicate: Term, value: Term) -> tuple[str, list[tuple[str, Term]]]:
    individual = ("NamedIndividual", subject)
    if value in _DECLARATIONS:
        return "Declaration", [(_DECLARATIONS[URIRef(str(value))], subject)]
    if predicate == RDFS.subClassOf:
        return "SubClassOf", [("Class", subject), ("Class", value)]
    if predicate == RDFS.subPropertyOf:
        return "SubObjectPropertyOf", [("ObjectProperty", subject), ("ObjectProperty", value)]
    if predicate == RDF.type:
        return "ClassAssertion", [("Class", value), individual]
    if predicate == KG.weight:
        return "DataPropertyAssertion", [
            ("DataProperty", predicate),
            individual,
            ("Literal", value),
        ]
    if predicate in _PROPERTIES.values() or str(predicate).startswith(PREDICATES):
        parts = [("ObjectProperty", predicate), individual, ("NamedIndividual", value)]
        return "ObjectPropertyAssertion", parts
    target = ("Literal" if isinstance(value, Literal) else "IRI", value)
    return "AnnotationAssertion", [("AnnotationProperty", predicate), ("IRI", subject), target]
