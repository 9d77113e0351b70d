"""Each formula against numbers worked out on the toy knowledge."""

from collections import Counter

import numpy as np
import pytest

from kg_hashtag.knowledge.overlaps import jaro_winkler
from kg_hashtag.knowledge.table import RELATION_NAMES
from kg_hashtag.methods.semantic.concepts import (
    Enricher,
    cf_idf,
    cohesions,
    contributions,
    selected,
)
from kg_hashtag.methods.semantic.layers import Comparison
from kg_hashtag.methods.semantic.network import SemanticNetwork, liaisons, triples_among
from kg_hashtag.methods.semantic.senses import Bag, GlossOverlap
from kg_hashtag.methods.semantic.settings import Stages

QUERY = {"puppy": 1, "cat": 0.5, "wheel": 0.4}
CANDIDATE = {"dog": 2, "hound": 1.2, "cat": 1, "car": 0.5}


def near(expected):
    return pytest.approx(expected, abs=1e-4)


def linked(toy, **by_word):
    weights = toy.weights(**by_word)
    weights |= liaisons(toy.knowledge, weights, 3, 0.6)
    return SemanticNetwork(weights, triples_among(toy.knowledge.taxonomy, list(weights)), {})


def unlinked(toy, **by_word):
    return SemanticNetwork(toy.weights(**by_word), [], {})


def compared(toy, query, *candidates):
    packed = [candidate.packed for candidate in candidates]
    return Comparison(toy.knowledge, toy.vectors, query.packed, packed)


def layers_of(comparison):
    return np.hstack((comparison.post_coverage(), comparison.relations(0.9, 0.8)))


def told(network):
    words = [word for word, _ in network.weights]
    triples = {f"{words[a]} {RELATION_NAMES[kind]} {words[b]}" for a, kind, b in network.triples}
    return dict(zip(words, network.weights.values(), strict=True)), triples


def test_information_content(toy):
    expected = [0, 0.3333, 0.4717, 0.6667, 1, 1, 1, 1]
    assert toy.knowledge.taxonomy.ancestry.information.tolist() == near(expected)
    assert toy.knowledge.taxonomy.intrinsic_ancestry.information.tolist() == near(expected)


def test_cf_idf():
    weights = cf_idf(
        ["ice_cream", "ice", "dog", "dog"], {"ice_cream": 5, "ice": 10, "dog": 20}, 100
    )
    assert weights == near({"ice_cream": 4.4936, "ice": 2.3026, "dog": 3.2189})
    assert cf_idf(["unseen"], {}, 100) == near({"unseen": 4.6052})


@pytest.mark.parametrize(
    ("enrichment", "added"),
    [("vectors", "bark pet cat wolf fox"), ("similar", "hound"), ("map", "hound animal")],
)
def test_each_enrichment(toy, enrichment, added):
    switches = {f"enrich_{name}": name == enrichment for name in ("vectors", "similar", "map")}
    enricher = Enricher(toy.knowledge, toy.vectors, Stages(**switches))
    expected = toy.weights(dog=3.2189, **dict.fromkeys(added.split(), 1.9313))
    assert enricher.enriched(toy.weights(dog=3.2189), True) == near(expected)


def test_a_word_added_twice_keeps_its_largest_weight(toy):
    weights = Enricher(toy.knowledge, toy.vectors, Stages()).enriched(
        toy.weights(dog=5, cat=1), True
    )
    assert [weights[toy.node(word)] for word in ("pet", "cat", "purr")] == near([3, 3, 0.6])


def test_a_sense_scores_the_mean_of_cosine_and_spelling(toy):
    chooser = GlossOverlap(toy.knowledge.lexicon, toy.vectors, Stages(sense_spelling=0.5))
    sense, context = Bag(Counter(dog=1, cat=1), 2**0.5), Bag(Counter(dog=1, car=1), 2**0.5)
    assert chooser.fit(sense, context) == near((0.5 + (1 + 0.8222) / 2) / 2)


def test_jaro_winkler():
    assert jaro_winkler(["martha"], ["marhta"])[0, 0] == near(0.9611)


@pytest.mark.parametrize(
    ("pair", "expected", "mean"),
    [("dog cat", [0, 0.4, 0.6667, 0.1429], 0.3024), ("cat car", [0.8222, 0, 0.3333, 0], 0.2889)],
)
def test_four_cohesions(toy, pair, expected, mean):
    nodes = [toy.node(word) for word in pair.split()]
    assert cohesions(toy.knowledge, toy.vectors, nodes, 0.5)[:, 0, 1].tolist() == near(expected)
    assert contributions(toy.knowledge, toy.vectors, nodes, Stages())[0] == near(mean)


def test_contribution_and_selection(toy):
    weights = toy.weights(cat=1, dog=1, puppy=1, car=1, wheel=9)
    scores = contributions(toy.knowledge, toy.vectors, list(weights), Stages())
    assert scores.tolist() == near([0.2252, 0.2208, 0.1958, 0.1821, 0.1307])

    def kept(**settings):
        nodes = selected(toy.knowledge, toy.vectors, weights, weights, Stages(**settings))
        return {word for word, _ in nodes}

    assert kept(keep_originals=False) == {"cat", "dog", "puppy", "car"}
    assert "wheel" in kept(keep_originals=False, selection="cfidf")
    assert len(kept()) == 5


def test_networks_gain_liaisons(toy):
    weights, triples = told(linked(toy, **QUERY))
    assert weights == near(QUERY | {"dog": 0.3, "animal": 0.3})
    assert triples == {"puppy IS_A dog", "dog IS_A animal", "cat IS_A animal"}
    weights, triples = told(linked(toy, **CANDIDATE))
    assert weights == near(CANDIDATE | {"animal": 0.6})
    assert triples == {
        "dog IS_A animal",
        "hound IS_A animal",
        "cat IS_A animal",
        "dog SYNONYM hound",
    }


def test_a_part_joins_its_whole_directly_and_nothing_joins_through_the_root(toy):
    assert told(linked(toy, car=2, wheel=1)) == ({"car": 2, "wheel": 1}, {"wheel PART_OF car"})
    assert told(linked(toy, animal=2, car=1)) == ({"animal": 2, "car": 1}, set())


@pytest.mark.parametrize(
    ("query", "candidate", "expected"),
    [
        ("dog", "cat", [0.5, 0.1785, 0.1778, 0.4]),
        ("puppy", "dog", [0.8333, 0.7647, 0.3889, 0.8235]),
        ("dog", "puppy", [0.8333, 0.7647, 0.3889, 0.7778]),
        ("dog", "hound", [1, 0, 0.3333, 1]),
        ("quux", "quux", [1, 1, 1, 1]),
        ("dog", "quux", [0, 0, 0, 0]),
    ],
)
def test_layers_on_pairs(toy, query, candidate, expected):
    comparison = compared(toy, unlinked(toy, **{query: 1}), unlinked(toy, **{candidate: 1}))
    assert comparison.post_coverage()[0].tolist() == near(expected)


def test_seven_layers_and_their_total(toy):
    candidates = linked(toy, car=1, wheel=1), unlinked(toy), linked(toy, **CANDIDATE)
    _, empty, layers = layers_of(compared(toy, linked(toy, **QUERY), *candidates))
    assert layers.tolist() == near([0.9502, 0.6792, 0.7547, 0.9502, 0.9, 0.5, 0.29])
    assert layers.mean() == near(0.7178)
    assert not empty.any()
    assert not layers_of(compared(toy, unlinked(toy), *candidates)).any()


def test_coverage_of_the_draft(toy):
    """From the pairs above: `puppy` meets `dog`, and `quux` itself, but only as an added word."""
    weights = toy.weights(dog=1, quux=1)
    post = SemanticNetwork(weights, originals=toy.weights(dog=1))
    draft = toy.weights(puppy=3, quux=1)
    [found] = compared(toy, SemanticNetwork(draft), post).draft_coverage(draft, 0.6)
    puppy_and_dog = np.array([0.83333, 0.76471, 0.38889, 0.82353])
    assert found.tolist() == near((3 * puppy_and_dog**3 + 0.6**3) / 4)


def test_hybrid(toy):
    [parts] = compared(toy, unlinked(toy, **QUERY), unlinked(toy, **CANDIDATE)).hybrid()
    assert parts.tolist() == near([0.1628, 0.7168, 0.5887])
    assert np.mean(parts) == near(0.4894)
