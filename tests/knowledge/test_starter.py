"""Vocabularies of hashtags: the built-in starter, and users' own."""

import io
import subprocess
import sys

import numpy as np
import pytest

from kg_hashtag import Recommender
from kg_hashtag.errors import InputError
from kg_hashtag.evaluation.corpora import imports_in, temporary_corpus
from kg_hashtag.knowledge.importers.starter import parse_starter, undefined
from kg_hashtag.knowledge.sources import (
    STARTER_FILE,
    WORDNET_FILE,
    Knowledge,
    built_in,
    knowledge_of,
    shipped,
    wordnet_alone,
)
from kg_hashtag.knowledge.table import (
    FROM_IMPORT,
    FROM_STARTER,
    FROM_WORDNET,
    IS_A,
    NAME,
    PART_OF,
)

PREFIXES = """
@prefix : <https://kg-hashtag.invalid/starter#> .
@prefix kg: <https://kg-hashtag.invalid/vocabulary#> .
@prefix my: <https://example.org/mine#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix wn: <http://wordnet-rdf.princeton.edu/wn30/> .
"""
SMALL = """
:cat skos:prefLabel "cat" ; skos:altLabel "floof" ; skos:exactMatch wn:02121620-n ;
    skos:broader :homelife ; kg:hashtags "#Cats #Cat #CatLovers" ; kg:kind "tabby", "ragamuffin" ;
    kg:cue "Purr", "litter-box" .
:homelife skos:prefLabel "home life" ; kg:hashtags "#Home" .
:trombone skos:prefLabel "trombone" ; kg:hashtags "#Trombone" .
:car skos:prefLabel "car" ; skos:exactMatch wn:02958343-n, wn:04490091-n ; kg:hashtags "#Cars" .
:alfama a kg:Name ; skos:prefLabel "Alfama" ; skos:broader :homelife .
:loss a kg:Grave ; skos:prefLabel "loss" .
:party a kg:Cheery ; skos:prefLabel "party" .
"""


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """WordNet with a starter that stays as it is, whatever is added to the shipped one."""
    folder = tmp_path_factory.mktemp("starter")
    (folder / "small.ttl").write_text(PREFIXES + SMALL)
    return Knowledge(shipped(WORDNET_FILE), starter=parse_starter(folder).packed())


def concept(knowledge, name):
    number = knowledge.table.iri_numbers[f"https://kg-hashtag.invalid/starter#{name}"]
    return int(knowledge.table.representatives[number])


def hashtags_above(knowledge, sense):
    lineage = knowledge.topics.lineage(sense, 4)
    return [tag for above, _ in lineage for tag in knowledge.hashtags.get(above, ())]


def names(recommender):
    return [report.name for report in recommender.ontologies()]


def test_the_shipped_archive_is_in_step_with_the_turtle_files():
    parsed = parse_starter()
    made, kept = (dict(np.load(io.BytesIO(c))) for c in (parsed.packed(), shipped(STARTER_FILE)))
    np.testing.assert_equal(made, kept, "Run python -m kg_hashtag.knowledge.importers.starter")
    assert undefined(parsed) == []


def test_a_mistyped_concept_or_synset_is_named(write, tmp_path):
    write("a.ttl", PREFIXES + ':a skos:prefLabel "a" ; skos:broader :b ; skos:exactMatch wn:1-n .')
    assert [iri[-2:] for iri in undefined(parse_starter(tmp_path))] == ["-n", "#b"]


def test_hashtags_cues_and_tones(small):
    cat = small.lexicon.first_sense("cat")
    assert cat == concept(small, "cat")
    assert list(small.hashtags[cat]) == ["Cats", "Cat", "CatLovers"]
    assert small.cues == {cat: {"litter_box": FROM_STARTER, "purr": FROM_STARTER}}
    assert small.tones == {concept(small, "loss"): "grave", concept(small, "party"): "cheery"}
    assert small.table.origins[[cat, concept(small, "loss")]].tolist() == [
        FROM_WORDNET,
        FROM_STARTER,
    ]


@pytest.mark.parametrize(
    ("lemma", "hashtags"),
    [
        ("persian_cat", "Cats Cat CatLovers Home"),
        ("floof", "Cats Cat CatLovers Home"),
        ("limousine", "Cars"),
        ("fire_engine", "Cars"),
        ("trombone", ""),
    ],
)
def test_only_a_stated_match_leads_from_wordnet_to_a_concept(small, lemma, hashtags):
    assert hashtags_above(small, small.lexicon.first_sense(lemma)) == hashtags.split()


def test_a_kind_is_a_narrower_concept_and_a_name_lies_in_its_broader_one(small):
    *_, kind = small.lexicon.senses("ragamuffin")
    assert small.topics.related(kind, IS_A) == [concept(small, "cat")]
    alfama = small.lexicon.first_sense("alfama")
    assert small.table.kinds[alfama] == NAME
    assert small.topics.related(alfama, PART_OF) == [concept(small, "homelife")]
    assert small.topics.related(alfama, IS_A) == []


def test_the_starter_changes_no_measure_between_synsets():
    ours, plain = built_in().taxonomy, wordnet_alone().taxonomy
    for name in ("ancestry", "intrinsic_ancestry"):
        (ancestors, *columns), (plain_ancestors, *plain_columns) = (
            getattr(taxonomy, name) for taxonomy in (ours, plain)
        )
        pairs = zip([*ancestors, *columns], [*plain_ancestors, *plain_columns], strict=True)
        for column, plain_column in pairs:
            np.testing.assert_array_equal(column[: len(plain_column)], plain_column)


def test_the_starters_senses_come_after_wordnets():
    ours, plain, senses = built_in().lexicon, wordnet_alone().lexicon, built_in().table.senses
    words = {ours.table.words[word] for word in senses.words[senses.origins == FROM_STARTER]}
    shared = [word for word in words if word in plain]
    assert len(shared) > 100
    for word in shared:
        assert [*ours.senses(word)][: len(plain.senses(word))] == [*plain.senses(word)]
        assert ours.contenders(word) == plain.senses(word)
        assert ours.senses(word, english=False) == {}


def test_a_users_vocabulary_comes_before_the_starter(recommender, write):
    cat = concept(built_in(), "cat")
    best, *others = built_in().hashtags[cat]
    text = f"""
        :cat kg:hashtags "#Büsi #{best.upper()}" .
        my:noodles skos:prefLabel "zhajiang" ; kg:hashtags "#Zhajiang" ; kg:kind "Beijing bowl" .
    """
    report = recommender.load_ontology(write("mine.ttl", PREFIXES + text))
    assert (report.concepts, report.hashtags, report.left_out) == (2, 3, {})
    known = knowledge_of(recommender.corpus.store)
    assert [*known.hashtags[cat].items()] == [
        ("Büsi", FROM_IMPORT),
        (best.upper(), FROM_IMPORT),
        *((tag, FROM_STARTER) for tag in others),
    ]
    assert hashtags_above(known, known.lexicon.first_sense("beijing_bowl")) == ["Zhajiang"]


def test_a_label_and_a_match_give_a_built_in_concept_another_name(recommender, write):
    text = 'my:a skos:prefLabel "Stubentiger" ; skos:exactMatch :cat .'
    recommender.load_ontology(write("mine.ttl", PREFIXES + text))
    [cat] = recommender.word("stubentiger").concepts
    assert "Cats" in cat.hashtags
    with pytest.raises(InputError, match="starter#catt, which the starter vocabulary does not"):
        recommender.load_ontology(write("typo.ttl", PREFIXES + ':catt kg:hashtags "#Mine" .'))


@pytest.mark.parametrize(
    ("value", "said"),
    [
        ('"#Cats Cat"', "'Cat' in the kg:hashtags of https://example.org/mine#a is not a hashtag"),
        ('"#Cats, #Cat"', "'#Cats,' in"),
        ('"#cat-lovers"', "'#cat-lovers' in"),
        ('"#a#b"', "'#a#b' in"),
        ('"#2027"', "'#2027' in"),
        ('"#"', "'#' in"),
        (f'"#{"a" * 300}"', "is not a hashtag"),
        ('("#Cats" "#Cat")', "must be a text in quotes"),
    ],
)
def test_a_bad_hashtag_is_named_and_nothing_is_stored(recommender, write, value, said):
    with pytest.raises(InputError, match=said):
        recommender.load_ontology(write("mine.ttl", f"{PREFIXES} my:a kg:hashtags {value} ."))
    assert names(recommender) == ["wordnet", "starter"]


def test_it_stays_removed_until_it_is_loaded_again(cli):
    assert "hashtags: #Cat" in cli("ontology", "show", "cat").stdout
    assert cli("ontology", "remove", "starter").returncode == 0
    assert "starter" not in cli("ontology", "list").stdout
    assert "hashtags" not in cli("ontology", "show", "cat").stdout
    assert "no import named 'starter'" in cli("ontology", "remove", "starter").stderr
    assert "Loaded starter" in cli("ontology", "load", "starter").stdout
    assert "starter" in cli("ontology", "list").stdout
    with Recommender() as reopened:
        assert knowledge_of(reopened.corpus.store) is built_in()


def test_a_hashtag_means_first_what_it_is_customary_for(recommender, write):
    recommender.load_ontology(write("mine.ttl", PREFIXES + 'my:pug kg:hashtags "#Gazebo" .'))
    labels = [one.label for one in recommender.word("#gazebo").concepts]
    assert "pug" in labels and labels[-1] == "gazebo"


def test_an_evaluation_goes_without_a_removed_starter(recommender):
    recommender.remove_ontology("starter")
    with temporary_corpus([], imports_in(recommender.corpus.folder)) as (corpus, _):
        assert knowledge_of(corpus.store).hashtags == {}


def test_an_import_takes_the_starters_place_only_when_told_to(recommender, write):
    file = write("starter.ttl", PREFIXES + 'my:a kg:hashtags "#Mine" .')
    with pytest.raises(InputError, match="taken by the built-in"):
        recommender.load_ontology(file)
    recommender.load_ontology(file, "starter")
    assert [*knowledge_of(recommender.corpus.store).hashtags.values()] == [{"Mine": FROM_IMPORT}]
    with pytest.raises(InputError, match=r"taken by .*starter\.ttl"):
        recommender.load_ontology("starter")
    recommender.remove_ontology("starter")
    assert knowledge_of(recommender.corpus.store) is built_in()


def test_a_known_revision_spares_the_store_but_a_new_one_is_noticed(recommender):
    store = recommender.corpus.store
    before, revision = knowledge_of(store), store.revision()
    recommender.remove_ontology("starter")
    assert knowledge_of(store, revision) is before
    after = knowledge_of(store, store.revision())
    assert after.hashtags == {} and after.digests != before.digests


def test_using_it_imports_no_parser():
    program = (
        "import sys; from kg_hashtag.knowledge.sources import built_in;"
        " assert built_in().hashtags and built_in().topics.relation(0);"
        " print({'rdflib', 'owlready2', 'scipy.sparse'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
