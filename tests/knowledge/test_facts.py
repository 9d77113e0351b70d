"""Imported relations that make no hierarchy, and DBpedia's entities."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from rdflib import Graph

from kg_hashtag import Recommender
from kg_hashtag.knowledge import drawing, export
from kg_hashtag.knowledge.importers import facts
from tests.knowledge.test_importing import DBPEDIA, PREFIXES, fact

pytestmark = pytest.mark.usefixtures("_without_the_starter")

PEDALS = f"""{PREFIXES}
:scheme a skos:ConceptScheme ; skos:prefLabel "Pedals" ; :author :Ann .
:feeds a owl:ObjectProperty ; rdfs:domain :Flanger ; owl:inverseOf :fedBy .
:Flanger a skos:Concept ; skos:inScheme :scheme ; skos:related :Phaser ; :feeds :Loopbox ;
    :soundsLike <http://wordnet-rdf.princeton.edu/wn30/03595860-n> ;
    :homepage <https://example.com/flanger> ; :price 99 .
:Phaser skos:related :Flanger .
:Fuzzbox rdfs:subClassOf [ owl:onProperty :feeds ; owl:someValuesFrom :Flanger ] .
"""


def imported(recommender, word):
    [concept] = [c for c in recommender.word(word).concepts if c.source != "wordnet"]
    return concept


def test_relations_between_concepts_are_kept_with_their_predicates(recommender, write):
    report = recommender.load_ontology(write("pedals.ttl", PEDALS))
    assert (report.concepts, report.relations) == (4, {"RELATED": 5})
    assert {"homepage", "price", "inScheme", "domain", "author"} <= report.left_out.keys()
    flanger = imported(recommender, "flanger")
    assert flanger.related == {"feeds": ["Loopbox"], "related": ["Phaser"], "soundsLike": ["jet"]}
    assert flanger.related_from == {"feeds": ["Fuzzbox"], "related": ["Phaser"]}
    assert (flanger.parents, flanger.wholes) == ([], [])


def test_show_lists_them_and_a_mutual_one_once(cli, write):
    assert "5 RELATED" in cli("ontology", "load", write("pedals.ttl", PEDALS)).stdout
    lines = [line.strip() for line in cli("ontology", "show", "flanger").stdout.splitlines()]
    assert lines[1:] == [
        "feeds: Loopbox",
        "related: Phaser",
        "soundsLike: jet",
        "feeds of: Fuzzbox",
    ]


def test_a_network_and_its_exports_hold_them(recommender, write):
    recommender.load_ontology(write("pedals.ttl", PEDALS))
    network = recommender.network("flanger and loopbox")
    [edge] = network.edges
    assert (edge.relation, edge.predicate) == ("RELATED", "feeds")
    assert [network.nodes[at].label for at in (edge.source, edge.target)] == ["flanger", "loopbox"]
    assert "─ feeds: loopbox" in drawing.as_tree(network)

    network.edges = [replace(edge, predicate="feeds <b> & more")]
    assert "feeds &lt;b&gt; &amp; more" in drawing.as_svg(network)
    assert len(Graph().parse(data=export.as_turtle(network))) == len(export.as_graph(network))
    for written in (export.as_turtle, export.as_rdf_xml, export.as_owl_xml):
        recommender.load_ontology(write("exported.owl", written(network)))
        predicates = {name for c in recommender.word("flanger").concepts for name in c.related}
        assert "feeds <b> & more" in predicates


def test_an_import_of_release_0_1_opens_beside_new_ones(tmp_path, write):
    """That release made the store from the file beside it, and left `skos:related` out."""
    folder = shutil.copytree(Path(__file__).parent / "format-1", tmp_path / "old")
    with Recommender(folder) as recommender:
        before = imported(recommender, "grobber")
        assert (before.parents, before.related) == (["widget tools"], {})
        assert recommender.ontologies()[1].left_out == {"related": 1}
        recommender.load_ontology(write("pedals.ttl", PEDALS))
        assert imported(recommender, "grobber") == before
        recommender.load_ontology(folder / "tools.ttl", "tools")
        assert imported(recommender, "grobber").related == {"related": ["zyxer"]}


def test_past_the_limit_the_hierarchy_still_loads(recommender, write, monkeypatch):
    monkeypatch.setattr(facts, "MAX_FACTS", 2)
    lines = [fact(f"Zq_{number}", "team", "Zyx") for number in range(5)]
    report = recommender.load_ontology(write("a.nt", "".join(lines) + fact("Zq", "part", "Zyx")))
    assert (report.relations, report.relations_over_limit) == ({"PART_OF": 1, "RELATED": 2}, 3)


def test_categories(recommender, write):
    lines = f"""{PREFIXES}
    <{DBPEDIA}Zyxaphone> <http://purl.org/dc/terms/subject> <{DBPEDIA}Category:Reed_horns> .
    <{DBPEDIA}Category:Reed_horns> skos:broader <{DBPEDIA}Category:Odd_horns> .
    """
    recommender.load_ontology(write("categories.ttl", lines))
    assert imported(recommender, "zyxaphone").related == {"subject": ["Reed horns"]}
    assert imported(recommender, "reed horns").parents == ["Odd horns"]


@pytest.mark.parametrize(
    "table",
    [
        "Zyx_Trio\tGrobcore\tgenre\n",
        "Zyx Trio\tgenre\tGrobcore\n",
        "genre\tZyx Trio\tGrobcore\n",
        "Object\tPredicate\tSubject\nGrobcore\tgenre\tZyx_Trio\n",
    ],
)
def test_a_table_may_have_its_relation_in_any_column(recommender, write, table):
    assert recommender.load_ontology(write("facts.tsv", table)).concepts == 2
    assert imported(recommender, "Zyx Trio").related == {"genre": ["Grobcore"]}


def test_an_entity_is_described_by_its_neighbours_and_claims_no_everyday_word(recommender, write):
    lines = fact("Love_(album)", "artist", "Zyxgrob_(band)") + fact("Zyxgrob_(band)", "at", "Ainsa")
    recommender.load_ontology(write("facts.nt", lines))
    assert imported(recommender, "#Zyxgrob").definition == "zyxgrob band ainsa love album"
    assert imported(recommender, "#LoveAlbum").label == "Love (album)"
    assert {concept.source for concept in recommender.word("love").concepts} == {"wordnet"}


@pytest.mark.parametrize(
    ("title", "neighbour", "synset"),
    [
        ("Aarhus", "Zyx", "Arhus"),
        ("Crane_(bird)", "Bird", "crane"),
        ("Camel", "Mammal", "camel"),
        ("Jazz", "Music", "jazz"),
        ("Supergrass", "Parlophone", None),
        ("Iron_Maiden", "Zyx", None),
        ("Homer,_Georgia", "United_States", None),
        ("Chicago_(band)", "Illinois", None),
        ("Hitchcock_(film)", "Zyx", None),
    ],
)
def test_a_title_is_aligned_as_wikipedia_means_it(recommender, write, title, neighbour, synset):
    recommender.load_ontology(write("facts.nt", fact(title, "near", neighbour)))
    name = title.replace("_", " ")
    [concept] = [c for c in recommender.word(name).concepts if "near" in c.related]
    assert (concept.label if concept.source == "wordnet" else None) == synset


def test_real_facts_survive(recommender, shared):
    file = shared / "knowledge/dbpedia/dbpedia50.tsv"
    rows = {tuple(line.split("\t")) for line in file.read_text(encoding="utf-8").splitlines()}
    relations = recommender.load_ontology(file).relations
    assert relations["PART_OF"] + relations["RELATED"] >= 0.999 * sum(a != b for a, b, _ in rows)
    assert "Devil's Knot (film)" in imported(recommender, "#AtomEgoyan").related_from["director"]
