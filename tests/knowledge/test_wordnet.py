"""The built-in WordNet: against nltk, against people's judgements, and in use."""

import random
import shutil
import subprocess
import sys
from collections import defaultdict

import numpy as np
import pytest

from benchmarks import knowledge as gold
from kg_hashtag.errors import InputError
from kg_hashtag.knowledge.measures import closeness
from kg_hashtag.knowledge.reading import read_tokens
from kg_hashtag.knowledge.sources import built_in, knowledge_of
from kg_hashtag.knowledge.splitting import Splitter
from kg_hashtag.text.tokens import tokenise


@pytest.mark.parametrize(
    ("text", "lemmas", "english"),
    [
        (
            "RT @ann: Ice cream, ice, DOGS and a dog! #x https://x.org/y",
            "ice_cream ice dog dog",
            True,
        ),
        ("The children played in New York City", "child play new_york_city", True),
        ("two ice creams", "two ice_cream", True),
        ("Le pain et les chats de la ville", "pain chats ville", False),
        ("bees beside a vitamin C", "bee vitamin_c", True),
        ("They won, but we won't stop", "win stop", True),
        ("the of 42", "", True),
    ],
)
def test_preprocessing(text, lemmas, english):
    reading = read_tokens(built_in().lexicon, tokenise(["ice", text, "cream"]))
    assert (reading.texts()[1], reading.english[1]) == (lemmas.split(), english)


@pytest.mark.parametrize(
    ("tag", "words"),
    [
        ("ClimateAction", "climate action"),
        ("climateaction", "climate action"),
        ("CLIMATEACTION", "climate action"),
        ("UNClimate2030", "un climate 2030"),
        ("voice_of_poland", "voice of poland"),
        ("therapist", "therapist"),
        ("zyxgrobmusic", "zyxgrob music"),
    ],
)
def test_hashtags_split_into_words(tag, words):
    assert Splitter(built_in().table).split(tag) == words.split()


def test_only_true_inflections_are_undone():
    lemma = built_in().lexicon.lemma
    forms = "bees wines staring hoping hopping boxes goes agreed seed james boss"
    lemmas = "bee wine stare hope hop box go agree seed james boss"
    assert [*map(lemma, forms.split())] == lemmas.split()


@pytest.mark.parametrize(
    "label", ["heron", "wren", "polo", "piston", "scorpion", "wasp", "Chile", "Geneva", "Lincoln"]
)
def test_a_common_noun_comes_before_a_rare_name_but_not_before_a_place(label):
    knowledge = built_in()
    assert knowledge.label(knowledge.lexicon.first_sense(label.lower())) == label


def test_measures_of_information_follow_their_formulas():
    ancestry = built_in().taxonomy.ancestry
    left, right = np.random.default_rng(0).integers(0, 96_000, (2, 300), dtype=np.int32)
    pairs, information = closeness(ancestry, left, right), ancestry.information
    mine, theirs = information[left], information[right, None]
    depths = ancestry.depths[left], ancestry.depths[right, None]
    share = np.minimum(*depths) / np.add(*depths)
    jiang_conrath = (1 - (mine + theirs) / 2 + pairs.shared) * (pairs.path > 0)
    structural = pairs.shared / (share * mine + (1 - share) * theirs)
    np.testing.assert_allclose(pairs.jiang_conrath, jiang_conrath, atol=1e-5)
    np.testing.assert_allclose(pairs.structural, structural.clip(0, 1), atol=1e-5)


@pytest.fixture
def nltk_wordnet(wordnet_folder, tmp_path, monkeypatch):
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    # nltk reads only from its data path, and refuses the hard links that conda installs.
    for file in wordnet_folder.iterdir():
        shutil.copyfile(file, tmp_path / file.name)
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    monkeypatch.setattr(WordNetCorpusReader, "map_wn", lambda *_: None)
    with pytest.warns(UserWarning, match="multilingual"):
        return WordNetCorpusReader(str(tmp_path), None)


def iri_of(synset):
    return f"http://wordnet-rdf.princeton.edu/wn30/{synset.offset():08}-{synset.pos()}"


def test_wu_palmer_and_lin_agree_with_nltk(nltk_wordnet):
    knowledge = built_in()
    table = knowledge.table
    uses = np.bincount(table.senses.concepts, table.senses.uses) + 1
    nouns, counts = list(nltk_wordnet.all_synsets("n")), defaultdict(float)
    for noun in nouns:
        for above in {above for path in noun.hypernym_paths() for above in path}:
            counts[above.offset()] += uses[table.iri_numbers[iri_of(noun)]]
    counts[0] = counts[nltk_wordnet.synset("entity.n.01").offset()]
    single = [noun for noun in nouns if len(noun.hypernym_paths()) == 1]
    # Neighbours in the file are mostly close relatives, and random ones distant.
    chosen = random.Random(0).sample(single, 30) + single[5_000:5_020]
    wu_palmer = [[a.wup_similarity(b) for a in chosen] for b in chosen]
    lin = [[a.lin_similarity(b, {"n": counts}) for a in chosen] for b in chosen]
    concepts = np.array([table.iri_numbers[iri_of(noun)] for noun in chosen], np.int32)
    ours = closeness(knowledge.taxonomy.ancestry, concepts, concepts)
    np.testing.assert_allclose(ours.wu_palmer, wu_palmer, atol=1e-5)
    np.testing.assert_allclose(ours.lin, lin, atol=1e-5)


def test_a_cut_off_wordnet_is_refused(recommender, wordnet_folder, tmp_path):
    copy = shutil.copytree(wordnet_folder, tmp_path / "wordnet")
    (copy / "data.noun").write_bytes((copy / "data.noun").read_bytes()[:100_000])
    with pytest.raises(InputError, match="is damaged"):
        recommender.load_ontology(copy)


def test_the_built_in_table_is_what_the_importer_makes(recommender, wordnet_folder):
    shipped, starter = recommender.ontologies()
    report = recommender.load_ontology(wordnet_folder)
    assert (report.concepts, report.relations["PART_OF"]) == (117_659, 9_097)
    assert recommender.ontologies() == [report, starter]
    made, table = knowledge_of(recommender.corpus.store).table, built_in().table
    assert made is not table
    for name in ("words", "iris", "labels", "irregular"):
        assert getattr(made, name) == getattr(table, name)
    for name in ("senses", "links"):
        np.testing.assert_array_equal(getattr(made, name), getattr(table, name))
    np.testing.assert_array_equal(made.glosses.values, table.glosses.values)
    recommender.remove_ontology("wordnet")
    assert recommender.ontologies() == [shipped, starter]


@pytest.mark.parametrize(
    ("pairs", "published"),
    [("noun_rg.txt", (0.758, 0.807, 0.794)), ("noun_simlex.txt", (0.550, 0.590, 0.593))],
)
def test_correlations_with_people(shared, pairs, published):
    found = gold.correlations(shared / "knowledge" / "gold" / pairs)
    assert found == pytest.approx(published, abs=0.01)


def test_splitting_hashset(shared):
    found = gold.splitting(shared / "knowledge" / "gold" / "hashset_manual.csv")
    assert found["Shipped"] > found["At digits"] + 0.15


def test_suggesting_imports_no_ontology_library():
    program = (
        "import sys; from kg_hashtag import Post, Recommender; r = Recommender();"
        " r.add([Post('a trumpet #jazz')]); assert r.suggest('trombone', method='semantic');"
        " print({'nltk', 'rdflib', 'owlready2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
