"""Vocabularies as they are published: JSON-LD, IPTC's JSON, OBO, SKOS-XL and CamelCase labels."""

import json

import pytest

from tests.knowledge.test_importing import PREFIXES

pytestmark = pytest.mark.usefixtures("_without_the_starter")


def only(recommender, word):
    [concept] = recommender.word(word).concepts
    return concept


def test_json_ld_with_its_own_context_and_a_named_graph(recommender, write):
    context = {
        "@base": "http://example.org/",
        "@vocab": "http://www.w3.org/2004/02/skos/core#",
        "name": {"@id": "prefLabel", "@container": "@language"},
        "broader": {"@type": "@id"},
    }
    concepts = [
        {"@id": "a", "name": {"en": "pond plant"}},
        {"@id": "b", "name": {"de": "Glitzerkraut", "en": "shimmerwort"}, "broader": "a"},
    ]
    document = {"@context": context, "@id": "ponds", "@graph": concepts}
    recommender.load_ontology(write("ponds.json", json.dumps(document).encode("utf-16")))
    concept = only(recommender, "Glitzerkraut")
    assert (concept.iri, concept.label) == ("http://example.org/b", "shimmerwort")
    assert concept.parents == ["pond plant"]


def test_iptc_newscodes(recommender, write):
    scheme = "http://cv.iptc.org/newscodes/mediatopic/"

    def topic(code, label, **more):
        kinds = ["http://www.w3.org/2004/02/skos/core#Concept"]
        return {"uri": scheme + code, "type": kinds, "prefLabel": {"en-GB": label}, **more}

    document = {
        "@context": "IKOS.jsonld",
        "uri": scheme,
        "prefSchemeAlias": "medtop",
        "conceptSet": [
            topic("1", "pond life", narrower=["medtop:2", "medtop:3"]),
            topic("2", "shimmerwort", broader=["medtop:1"], definition={"en-GB": "It floats"}),
            topic("3", "dullwort", broader=["medtop:1"], retired="2020-01-01T12:00:00+00:00"),
        ],
    }
    assert recommender.load_ontology(write("cptall.json", json.dumps(document))).concepts == 2
    concept = only(recommender, "shimmerwort")
    assert (concept.iri, concept.definition) == (scheme + "2", "it floats")
    assert concept.parents == ["pond life"]


OBO = r"""format-version: 1.2
import: other.obo

[Term]
id: PO:1
name: pond plant

[Term]
id: PO:2 ! a comment
name: shimmerwort {source="x"} ! another
def: "The \"bright\" one." [PMID:1]
synonym: "glintweed" EXACT []
synonym: "scumweed" RELATED []
is_a: PO:1 ! pond plant
relationship: part_of PO:3
relationship: RO:0002202 PO:4 {source="x"}

[Term]
id: PO:3
name: reed belt

[Term]
id: PO:4
name: shimmer spore

[Term]
id: PO:5
name: dullwort
is_obsolete: true

[Typedef]
id: RO:0002202
name: develops from
"""


@pytest.mark.parametrize("name", ["ponds.obo", "download"])
def test_obo(recommender, write, name):
    report = recommender.load_ontology(write(name, "\ufeff" + OBO.replace("\n", "\r\n")))
    assert (report.concepts, report.imports_not_followed) == (4, ["other.obo"])
    concept = only(recommender, "glintweed")
    assert concept.iri == "http://purl.obolibrary.org/obo/PO_2"
    assert (concept.synonyms, concept.definition) == (["shimmerwort"], "the bright one")
    assert (concept.parents, concept.wholes) == (["pond plant"], ["reed belt"])
    assert concept.related == {"develops from": ["shimmer spore"]}


def test_skos_xl_labels_name_their_concepts_and_are_none_themselves(recommender, write):
    vocabulary = f"""{PREFIXES} @prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
    :l1 a xl:Label ; xl:literalForm "glintweed"@en ; :isShortFor :l2 .
    :c1 a skos:Concept ; xl:altLabel :l1 ; xl:prefLabel :l2, [ xl:literalForm "Glitzerkraut"@de ] .
    :l2 a xl:Label ; xl:literalForm "shimmerwort"@en .
    """
    assert recommender.load_ontology(write("ponds.ttl", vocabulary)).concepts == 1
    concept = only(recommender, "glintweed")
    assert (concept.label, concept.synonyms) == ("shimmerwort", ["shimmerwort", "glitzerkraut"])


@pytest.mark.parametrize("word", ["#KilnBarCafe", "#kilnbarcafe", "kiln bar cafe", "KilnBarCafe"])
def test_a_camel_case_label_is_found_whole_and_in_words(recommender, write, word):
    vocabulary = f'{PREFIXES} :c1 a rdfs:Class ; rdfs:label "KilnBarCafe" .'
    recommender.load_ontology(write("venues.ttl", vocabulary))
    assert only(recommender, word).label == "KilnBarCafe"


def test_the_shared_cases(recommender, shared):
    cases = json.loads((shared / "cases/expected.json").read_text(encoding="utf-8"))
    vocabularies = [case for case in cases if case["kind"] == "vocabulary"]
    assert vocabularies
    for case in vocabularies:
        name = recommender.load_ontology(shared / "cases" / case["ontology"]).name
        assert only(recommender, case["knows"]).source == name
        recommender.remove_ontology(name)
