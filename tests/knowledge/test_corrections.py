"""`ontology link` and `unlink`, in meanings and in default suggestions."""

import json

import pytest

from kg_hashtag import Post, Recommender
from kg_hashtag.errors import InputError

TROMBONE = "http://wordnet-rdf.princeton.edu/wn30/04487394-n"
OTHERS = [Post("Fresh bread this morning #baking"), Post("Ten miles before work #running")]


def labels(concepts):
    return [(concept.label, concept.confidence) for concept in concepts if concept.confidence]


def test_a_link_is_certain_and_lasts(tmp_path):
    with Recommender(tmp_path) as recommender:
        recommender.add([Post("Practising my trumpet scales #Trumpet")])
        assert labels(recommender.word("#trumpet").concepts)[0][0] == "cornet"
        assert labels(recommender.link("#Trumpet", TROMBONE)) == [("trombone", 1)]
    with Recommender(tmp_path) as recommender:
        recommender.add([Post("A trumpet solo in a jazz band #trumpet")])
        assert labels(recommender.word("#TRUMPET").concepts) == [("trombone", 1)]


def test_links_add_up_and_are_taken_off_one_by_one_or_all(recommender):
    recommender.link("Brass", "trombone")
    assert {one.label for one in recommender.link("Brass", "oboe")} == {"trombone", "oboe"}
    assert labels(recommender.unlink("Brass", "oboe")) == [("trombone", 1)]
    assert recommender.unlink("Brass") == []
    assert labels(recommender.link("Brass", "oboe")) == [("oboe", 1)]


def test_unlinking_one_concept_leaves_another(recommender):
    recommender.add([Post("Slide positions on my trombone #trombone")])
    assert [one.label for one in recommender.unlink("trombone", "oboe")] == ["trombone"]
    assert recommender.unlink("trombone", "trombone") == []


def test_a_linked_hashtag_is_suggested_for_its_concept(recommender):
    recommender.add([*OTHERS, Post("What a day #Biscuit")])
    draft = "Our beagle chewed the sofa"
    assert "Biscuit" not in [one.tag for one in recommender.suggest(draft)]
    recommender.link("Biscuit", "beagle")
    assert "Biscuit" in [one.tag for one in recommender.suggest(draft)]


@pytest.mark.parametrize("tag", ["Dogs", "dog"])
def test_an_unlinked_hashtag_is_not(recommender, tag):
    recommender.add([*OTHERS, Post(f"Mustard and onions at the ballpark #{tag}")])
    draft = "Our beagle chewed the sofa"
    assert tag in [one.tag for one in recommender.suggest(draft)]
    recommender.unlink(tag)
    assert tag not in [one.tag for one in recommender.suggest(draft)]


def test_an_alias_stands_for_its_target(recommender):
    recommender.add([Post("Rehearsal tonight #bone")])
    recommender.alias("bone", "slide")
    recommender.link("bone", "trombone")
    assert labels(recommender.word("#slide").concepts) == [("trombone", 1)]


def test_a_link_rests_while_its_ontology_is_removed(recommender):
    recommender.link("hub", "GitHub")
    recommender.remove_ontology("starter")
    assert "GitHub" not in dict(labels(recommender.word("#hub").concepts))
    recommender.load_ontology("starter")
    assert labels(recommender.word("#hub").concepts) == [("GitHub", 1)]


@pytest.mark.parametrize(
    ("tag", "concept", "message"),
    [
        ("bugs", "bug", "bug:2 "),
        ("bugs", "bug:99", "Say which sense"),
        ("bugs", "https://example.org/nothing", "No ontology knows"),
        ("bugs", "", "No ontology knows"),
        ("two words", "trombone", "not a hashtag"),
        ("bug*", "trombone", "not a hashtag"),
        ("", "trombone", "not a hashtag"),
        (7, "trombone", "tag"),
    ],
)
def test_bad_links_change_nothing(recommender, tag, concept, message):
    before = recommender.corpus.store.revision()
    with pytest.raises(InputError, match=message):
        recommender.link(tag, concept)
    assert recommender.corpus.store.revision() == before


def test_the_commands_number_senses_as_show_does(cli):
    for word in ("python", "#python"):
        shown = json.loads(cli("ontology", "show", word, "--json").stdout)["concepts"]
        linked = json.loads(cli("ontology", "link", "Monty", f"{word}:2", "--json").stdout)
        assert [concept["iri"] for concept in linked] == [shown[1]["iri"]]
        assert "#Monty means here, with confidence 1.00" in cli("ontology", "show", "#Monty").stdout
        assert cli("ontology", "unlink", "#Monty").stdout == "#Monty means no concept.\n"
