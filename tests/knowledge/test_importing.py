"""`ontology load`, `list`, `show` and `remove`, and what the graph is given."""

import bz2
import gzip
import json

import pytest

from kg_hashtag import Post
from kg_hashtag.knowledge.importers.prose import plain_text

pytestmark = pytest.mark.usefixtures("_without_the_starter")

PREFIXES = """
@prefix : <http://example.org/tools#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""
SKOS = f"""{PREFIXES}
:c1 a skos:Concept ; skos:prefLabel "Container tools"@en ; skos:narrower :c3 .
:c2 a skos:Concept ; skos:prefLabel "Kubernetes"@en ; skos:altLabel "k8s" ; skos:broader :c1 .
:c3 a skos:Concept ; skos:prefLabel "Docker"@en, "boîte à outils"@fr .
"""
OWL_XML = """<?xml version="1.0"?>
<Ontology xmlns="http://www.w3.org/2002/07/owl#" ontologyIRI="http://example.org/tools">
  <Declaration><Class IRI="#Kubernetes"/></Declaration>
  <SubClassOf><Class IRI="#Kubernetes"/><Class IRI="#ContainerTools"/></SubClassOf>
</Ontology>"""
DBPEDIA = "http://dbpedia.org/resource/"


def fact(head, relation, tail):
    return f"<{DBPEDIA}{head}> <http://dbpedia.org/ontology/{relation}> <{DBPEDIA}{tail}> .\n"


def relations(recommender, terms=(), hashtags=()):
    """What the graph says of concepts, once a post has these words and hashtags."""
    if terms or hashtags:
        recommender.add([Post(" ".join([*terms, *(f"#{tag}" for tag in hashtags or ["zyx"])]))])
    rows = recommender.cypher(
        "MATCH (a:Term:Hashtag:Concept)-[edge]->(b:Concept) RETURN"
        " CASE label(a) WHEN 'Term' THEN a.text WHEN 'Hashtag' THEN '#' + a.key"
        " ELSE a.label + ' (' + a.source + ')' END AS start,"
        " label(edge) AS kind, b.label + ' (' + b.source + ')' AS other"
    )
    return {" ".join(row.values()) for row in rows}


def test_terms_and_hashtags_denote_concepts(recommender):
    found = relations(recommender, ["trumpets", "the", "zyxgrob"], ["zyxclimate", "NewYorkCity"])
    assert {link for link in found if "DENOTES" in link} == {
        "trumpets DENOTES cornet (wordnet)",
        "#newyorkcity DENOTES New York (wordnet)",
    }
    assert "physical entity (wordnet) IS_A entity (wordnet)" in found


def test_a_skos_vocabulary_bridges_words_that_wordnet_lacks(recommender, write):
    recommender.add(
        [Post("Our docker images are smaller now #devops"), Post("Fresh bread #baking")]
    )
    assert recommender.suggest("k8s", method="semantic") == []
    report = recommender.load_ontology(write("tools.ttl", SKOS))
    assert (report.name, report.concepts, report.aligned) == ("tools", 3, 0)
    [found] = recommender.suggest("k8s", method="semantic", explain=True)
    assert found.tag == "devops"
    assert "“k8s” and “docker” are both kinds of “Container tools”." in found.reasons
    french = recommender.network("une boîte à outils pour les enfants").nodes
    assert "http://example.org/tools#c3" in {node.iri for node in french if node.role == "original"}


@pytest.mark.parametrize("syntax", ["xml", "nt", "turtle", "json-ld", "owlxml"])
def test_each_syntax(recommender, write, syntax):
    from rdflib import Graph

    text = OWL_XML if syntax == "owlxml" else Graph().parse(data=SKOS).serialize(format=syntax)
    saved = "\ufeff" + text.replace("\n", "\r\n")
    recommender.load_ontology(write("outils é.owl.gz", gzip.compress(saved.encode())))
    [concept] = recommender.word("Kubernetes").concepts
    assert [parent.lower() for parent in concept.parents] == ["container tools"]


def test_labels_that_differ_only_in_symbols_are_not_merged(recommender, write):
    lines = (
        f"<http://example.org/{name}> a <http://www.w3.org/2002/07/owl#Class> ;"
        f' <http://www.w3.org/2000/01/rdf-schema#label> "{label}" ;'
        ' <http://www.w3.org/2000/01/rdf-schema#comment> "A programming language" .'
        for name, label in (("cpp", "C++"), ("csharp", "C#"))
    )
    report = recommender.load_ontology(write("languages.ttl", "\n".join(lines)))
    assert (report.concepts, report.aligned) == (2, 0)


def test_owl_parts_equivalents_and_cycles(recommender, write):
    ontology = f"""{PREFIXES}
    :fitsIn rdfs:subPropertyOf :mountedIn . :mountedIn rdfs:subPropertyOf :partOf .
    :Flanger rdfs:subClassOf [ owl:onProperty :fitsIn ; owl:someValuesFrom :Pedalboard ] .
    :Flanger rdfs:subClassOf :Stompbox . :Stompbox rdfs:subClassOf :Flanger .
    :Jetter a owl:Class ; owl:equivalentClass :Swoosher .
    :Swoosher a owl:Class ; owl:equivalentClass :Flanger .
    """
    recommender.load_ontology(write("pedals.ttl", ontology))
    [concept] = recommender.word("jetter").concepts
    assert (concept.synonyms, concept.wholes) == (["flanger", "swoosher"], ["Pedalboard"])
    assert recommender.similar("jetter", "stompbox").layers["wordnet"] > 0.5


def test_a_fact_changes_a_network_and_its_score_until_it_is_removed(recommender, write):
    texts = "Huesca and Sobrarbe Comarca", "walking in Sobrarbe Comarca"

    def state():
        return recommender.network(texts[0]), recommender.similar("Huesca", texts[1])

    before = state()
    facts = fact("Huesca", "isPartOf", "Sobrarbe_Comarca") + fact("Huesca", "mayor", "Ann_Zyx")
    report = recommender.load_ontology(write("facts.ttl.bz2", bz2.compress(facts.encode())))
    assert report.relations == {"PART_OF": 1, "RELATED": 1}
    network, similarity = state()
    [edge] = [edge for edge in network.edges if edge.relation == "PART_OF"]
    assert [network.nodes[at].label for at in (edge.source, edge.target)] == [
        "huesca",
        "sobrarbe comarca",
    ]
    assert similarity.score > before[1].score
    assert {
        "#huesca DENOTES Huesca (dbpedia)",
        "Huesca (dbpedia) PART_OF Sobrarbe Comarca (dbpedia)",
    } <= relations(recommender, ["in", "the", "town"], ["Huesca"])
    recommender.forget(post="in the town #Huesca")
    recommender.remove_ontology("facts")
    assert state() == before


def test_a_large_dump_is_streamed_and_aligned(recommender, write):
    filler = [fact(f"Person_{number}", "team", "Zyx_FC") for number in range(12_000)]
    facts = [
        fact("Paris,_Texas", "isPartOf", "Lamar_County,_Texas"),
        fact("Yes_(band)", "isPartOf", "Prog_Scene"),
        fact("Hauts-de-Caux", "part", r"F\u00E9camp"),
    ]
    content = "".join(["# started\n", *filler, *facts]).encode()
    report = recommender.load_ontology(write("objects.ttl.gz", gzip.compress(content)))
    assert report.relations == {"PART_OF": 3, "SYNONYM": 1, "RELATED": 12_000}
    french, texan = (
        c
        for c in recommender.word("Paris").concepts
        if "city" in c.definition or c.wholes[:1] == ["Texas"]
    )
    assert (french.wholes, texan.wholes) == (["France"], ["Texas", "Lamar County, Texas"])
    assert recommender.word("Fécamp").concepts[0].wholes == ["Hauts-de-Caux"]


def test_an_ontology_tells_later_facts_which_properties_mean_part_of(recommender, write):
    facts = write("facts.tsv", "Ainsa\tSobrarbe\tcomarca\r\n\r\n")
    declaration = "<http://dbpedia.org/ontology/comarca> rdfs:subPropertyOf :isPartOf ."
    recommender.load_ontology(write("schema.ttl", PREFIXES + declaration))
    assert recommender.load_ontology(facts).relations == {"PART_OF": 1}


def test_ontowordnet_names(recommender, write):
    ontology = f"""{PREFIXES}
    <https://w3id.org/framester/wn/wn30/instances/synset-act-noun-2> rdfs:subClassOf :Zyx .
    <http://www.ontologydesignpatterns.org/ont/own/own16.owl#BANK_7> rdfs:subClassOf :Grob ;
        rdfs:comment "a financial institution that accepts deposits" .
    """
    recommender.load_ontology(write("own.ttl", ontology))
    [act], [bank] = (
        [c for c in recommender.word(word).concepts if parent in c.parents]
        for word, parent in (("act", "Zyx"), ("bank", "Grob"))
    )
    assert (act.iri[-10:], bank.iri[-10:]) == ("00030358-n", "08420278-n")


def test_real_ontowordnet_classes_align(recommender, shared):
    recommender.load_ontology(shared / "knowledge/ontowordnet/lt4el-with-own-fragment.owl")
    own = "MATCH (own:Concept {source: 'ontowordnet'})"
    aligned = "-[:SYNONYM]->(:Concept {source: 'wordnet'}) RETURN DISTINCT own.iri"
    assert len(recommender.cypher(f"{own} RETURN own.iri")) == 169
    assert len(recommender.cypher(own + aligned)) >= 150


def test_real_dbpedia(recommender, shared):
    assert recommender.load_ontology(shared / "knowledge/dbpedia/ontology.owl").concepts >= 790
    recommender.load_ontology(shared / "knowledge/dbpedia/dbpedia50.tsv")
    assert {
        "#aarhus DENOTES Aarhus (dbpedia)",
        "Aarhus (dbpedia) SYNONYM Arhus (wordnet)",
        "Aarhus (dbpedia) PART_OF Central Denmark Region (dbpedia)",
    } <= relations(recommender, ["in", "the", "town"], ["Aarhus"])


SENTENCES = [
    f"The {subject} {rest}."
    for subjects, rest in (("trumpet tuba", "plays loud music"), ("loaf bun", "needs a hot oven"))
    for subject in subjects.split()
] * 3
DUMP = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/">
<page><ns>0</ns><revision><text>{}</text></revision></page>
<page><ns>1</ns><revision><text>trumpet gossip. trumpet gossip.</text></revision></page>
</mediawiki>"""


@pytest.mark.parametrize(
    ("name", "frame"),
    [("notes.txt", "{}"), ("wiki_00", '<doc id="1" title="x">\n{}\n</doc>'), ("pages.xml", DUMP)],
)
def test_vectors_from_text(recommender, write, name, frame):
    recommender.add([Post(f"kazoo buzz {number} #toys") for number in range(4)])
    assert (
        recommender.load_ontology(write(name, frame.format("\n".join(SENTENCES)))).kind == "vectors"
    )
    trumpet = recommender.word("trumpets")
    assert "play" in trumpet.occurs_with and "gossip" not in trumpet.occurs_with
    assert trumpet.used_like[0] == "tuba"
    assert recommender.word("kazoo").occurs_with == ["buzz"]


def test_wiki_markup_is_left_out():
    text = "{{Box|a={{b|}}}}A [[Brass|horn]]<ref>Smith</ref> {|\n|cell\n|} sounds<ref name=x/>"
    assert plain_text(text).replace("]", " ").split() == ["A", "horn", "sounds"]


@pytest.mark.parametrize("stray", ["{{", "{|", "<ref>", "<!--", "}}", "</ref>"])
def test_a_stray_wiki_bracket_loses_no_text(stray):
    text = f'One {stray} two {{{{Box}}}} three<ref name="a/b">Smith</ref> four'
    assert " ".join(filter(str.isalpha, plain_text(text).split())) == "One two three four"


def test_the_braces_of_two_formulas_lose_no_text_between_them():
    text = "One <math>{{a} + b}</math> two <nowiki>{{</nowiki> three <math>x^{y^{2}}</math> four"
    assert plain_text(text).split() == ["One", "two", "three", "four"]


def test_the_commands(cli, write):
    file = write("tools.ttl", SKOS.replace("Docker", r"Docker\u001b[2J"))
    loaded = cli("ontology", "load", file).stdout
    assert "Loaded tools: 3 concepts, 2 IS_A." in loaded and "Aligned to WordNet: 0." in loaded
    assert cli("ontology", "load", file).stdout == loaded
    listed = json.loads(cli("ontology", "list", "--json").stdout)
    assert [report["name"] for report in listed] == ["wordnet", "tools"]
    shown = cli("ontology", "show", "#ContainerTools").stdout
    assert "includes: Kubernetes, Docker" in shown and "\x1b" not in shown + loaded
    assert "is taken by" in cli("ontology", "load", write("tools.rdf", OWL_XML)).stderr
    assert cli("ontology", "remove", "tools").returncode == 0
    assert "no import named 'tools'" in cli("ontology", "remove", "tools").stderr
    assert "No ontology knows" in cli("ontology", "show", "kubernetes").stderr
