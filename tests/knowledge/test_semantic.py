"""The three methods, `network` and `similar`, as a user meets them."""

import io
import json
import random
from dataclasses import fields, replace
from datetime import UTC, datetime, timedelta
from xml.etree import ElementTree

import owlready2
import pytest
import rdflib

from kg_hashtag import Post, Recommender
from kg_hashtag.errors import InputError
from kg_hashtag.index import lemmas
from kg_hashtag.methods.prepared import Methods
from kg_hashtag.methods.semantic.builder import Builder
from kg_hashtag.methods.semantic.layers import LAYERS
from kg_hashtag.methods.semantic.settings import Stages

METHODS = ["semantic", "hybrid", "tfidf"]
EVERY_LAYER = [*LAYERS, "embedding"]
START = datetime(2024, 1, 1, tzinfo=UTC)
TOPICS = {
    "jazz": "trumpet solo band concert club night",
    "baking": "bread oven flour dough crust butter",
    "pets": "dog puppy cat walk leash bark",
    "cars": "car wheel engine road garage tire",
}
DRAFT = "A puppy and a cat beside the car wheel"
GOLDEN_DRAFT = "Rehearsed with my trombone, then baked bread for the band"
GOLDEN_SETTINGS = {
    "coverage": "post",
    "expand_query": False,
    "cosine_power": 0,
    "vote_power": 0,
    "layer_embedding": 0,
} | {f"layer_{name}": 1 for name in LAYERS}
GOLDEN = {
    "semantic": {"FarmersMarket": 0.3092, "ShopLocal": 0.3092, "Baking": 0.2651},
    "hybrid": {"FarmersMarket": 0.2012, "ShopLocal": 0.2012, "RealBread": 0.1933},
    "tfidf": {"FarmersMarket": 0.1518, "ShopLocal": 0.1518, "Baking": 0.1066},
}


def invented(count):
    chance = random.Random(0)
    return [
        Post(
            f"{' '.join(chance.sample(TOPICS[tag].split(), 4))} #{tag} #day{number % 7}",
            created_at=START + timedelta(hours=number),
            id=f"post-{number}",
        )
        for number, tag in enumerate(chance.choices(list(TOPICS), k=count))
    ]


def answers(recommender, method="semantic", **arguments):
    drafts = ("trumpet at night", DRAFT, "fresh rolls with butter")
    return [recommender.suggest(draft, method=method, k=8, **arguments) for draft in drafts]


def clean_answers(posts, method="semantic"):
    with Recommender.temporary() as clean:
        clean.add(posts)
        return answers(clean, method)


@pytest.fixture
def loaded(recommender):
    recommender.add(invented(45))
    return recommender


def test_knowledge_alone_finds_the_hashtag(recommender):
    recommender.add(
        [
            Post("Practising trumpet #jazz"),
            Post("Fresh bread #baking"),
            Post("Tuning a violin #strings"),
        ]
    )
    assert recommender.suggest("Bought a trombone today", method="tfidf") == []
    best = recommender.suggest("Bought a trombone today", method="semantic", explain=True)[0]
    assert best.tag == "jazz"
    assert "“trombone” and “trumpet” are both kinds of “brass”." in best.reasons


KIN = "trumpet/trombone poodle/beagle beagle/poodle oak/maple maple/oak cello/violin trout/salmon"
CHATTER = [
    "A new bus timetable starts today #transit",
    "Good news on the rent this morning #housing",
    "We love the town hall #heritage",
    "First look at the budget #council",
    "Bought more paint #diy",
]


@pytest.mark.parametrize("pair", KIN.split())
def test_a_kindred_noun_outweighs_shared_everyday_words(recommender, pair):
    posted, drafted = pair.split("/")
    recommender.add(map(Post, [*CHATTER, f"Spent the afternoon with the {posted} at home #right"]))
    for frame in ("{}", "my new {}", "Look at this lovely {} today", "Just bought a {}"):
        best = recommender.suggest(frame.format(drafted), method="semantic", explain=True)[0]
        assert best.tag == "right"
        assert best.reasons[1].startswith(f"“{drafted}” and “{posted}” are both kinds of")


def test_knowledge_alone_among_the_example_posts(recommender, example_posts):
    recommender.load(example_posts)
    assert recommender.suggest("my new trombone", method="semantic")[0].tag == "BrassBand"
    # Bread is kin too, but farther, and WordNet's first Cheddar is the village.
    recommender.add([Post("Spent the afternoon with the brie at home #cheese")])
    assert recommender.suggest("cheddar", method="semantic")[0].tag == "cheese"


def test_posts_are_read_once_and_kept_on_disk(loaded, monkeypatch):
    expected = clean_answers(invented(45))
    monkeypatch.setattr(lemmas, "BATCH_SIZE", 20)
    monkeypatch.setattr(lemmas, "SAVE_AFTER_POSTS", 20)
    assert answers(loaded) == expected
    sizes, read = [], lemmas.read
    monkeypatch.setattr(
        lemmas, "read", lambda *given: sizes.append(len(given[1].offsets) - 1) or read(*given)
    )
    posts = invented(45) + invented(50)[45:]
    loaded.add(posts[45:])
    with Recommender() as reopened:
        found = answers(reopened)
    assert sizes == [5]
    assert found == clean_answers(posts)
    older = Post("A dog at the concert #pets", created_at=START - timedelta(days=1))
    loaded.add([older])
    with Recommender() as reopened:
        assert answers(reopened) == clean_answers([older, *posts])


@pytest.mark.parametrize("method", METHODS)
def test_a_draft_learns_nothing_from_later_posts(recommender, method):
    posts = invented(90)
    recommender.add(posts)
    for known in (1, 37, 64):
        found = answers(recommender, method, at=posts[known].created_at)
        assert found == clean_answers(posts[:known], method)
    assert all(found[:2])


def test_new_older_and_forgotten_posts_give_a_clean_builds_answers(recommender):
    posts = invented(70)
    held = []
    for batch in (posts[10:50], posts[50:51], posts[52:], posts[51:52], posts[:10]):
        recommender.add(batch)
        held += batch
        assert answers(recommender) == clean_answers(held)
    recommender.forget(post="post-3")
    assert not list((recommender.corpus.folder / "cache").glob("*"))
    assert answers(recommender) == clean_answers(posts[:3] + posts[4:])


def test_networks_are_built_once_and_kept_on_disk(loaded, monkeypatch):
    assert not (loaded.corpus.folder / "cache").exists()
    with Recommender() as first:
        expected = answers(first)
    built, build = [], Builder.build
    monkeypatch.setattr(Builder, "build", lambda *given: built.append(given[1]) or build(*given))
    with Recommender() as reopened:
        assert answers(reopened) == expected
        assert len(built) == len(expected)
        reopened.add([Post("A kazoo concert #toys")])
        assert reopened.suggest("kazoo", method="semantic")[0].tag == "toys"
        assert built[len(expected) :] == [["kazoo"], ["kazoo", "concert"]]


def test_the_saved_network_of_an_edited_post_is_not_used(loaded):
    """The last post lies past the snapshot, so the other networks stay."""
    with Recommender() as first:
        first.suggest(invented(45)[-1].text, method="semantic")
    posts = [*invented(45)[:-1], replace(invented(45)[-1], text="trumpet at night #late")]
    loaded.add(posts[-1:])
    assert answers(loaded) == clean_answers(posts)


def test_with_first_senses_scores_are_those_of_the_first_release(recommender, example_posts):
    recommender.remove_ontology("starter")
    recommender.load(example_posts)
    for method, expected in GOLDEN.items():
        settings = {"disambiguate": False} | (GOLDEN_SETTINGS if method == "semantic" else {})
        found = recommender.suggest(GOLDEN_DRAFT, method=method, k=3, settings=settings)
        assert {one.tag: one.score for one in found} == pytest.approx(expected, rel=1e-3)


def test_a_tie_goes_to_the_hashtag_with_more_posts(recommender):
    texts = ["trumpet #a", "trumpet #b", "trumpet! #b", "bread #c"]
    recommender.add(map(Post, texts))
    assert [found.tag for found in recommender.suggest("trumpet", method="tfidf")] == ["b", "a"]


def test_several_close_posts_outvote_a_slightly_closer_one(recommender):
    texts = ["trumpet solo #one", *(f"trumpet solo {n} #many" for n in ("here", "live", "today"))]
    recommender.add(map(Post, [*texts, *CHATTER]))
    by_votes, by_closest = (
        recommender.suggest("trumpet solo", method="semantic", settings=settings)
        for settings in ({}, {"vote_power": 0})
    )
    assert (by_votes[0].tag, by_closest[0].tag) == ("many", "one")
    assert by_votes[0].score < 1


def test_a_post_that_covers_the_draft_beats_one_that_the_draft_covers(recommender):
    texts = ["Garden #vague", "Slugs ate the lettuce in the garden despite beer traps #slugs"]
    recommender.add(map(Post, [*texts, *CHATTER]))
    for coverage, tag in (("draft", "slugs"), ("post", "vague")):
        draft, settings = "Slugs in my garden", {"coverage": coverage, "disambiguate": False}
        assert recommender.suggest(draft, method="semantic", settings=settings)[0].tag == tag


def test_word_vectors_tell_apart_posts_that_share_the_same_words(recommender):
    texts = ["Booked airport parking #travel", "Booked dental surgery #health"]
    recommender.add(map(Post, [*texts, *CHATTER]))
    for draft, tag in (("Booked my flight", "travel"), ("Booked for toothache", "health")):
        assert recommender.suggest(draft, method="semantic")[0].tag == tag


def test_word_vectors_find_a_post_that_wordnet_does_not(recommender):
    recommender.add(map(Post, ["The cat sleeps #pets", *CHATTER]))
    assert [one.tag for one in recommender.suggest("kitten", method="semantic")] == ["pets"]


@pytest.mark.parametrize(
    ("method", "settings", "cause"),
    [
        ("tfidf", {"sense_window": 3}, "disambiguate=false"),
        ("tfidf", {"additions": 1}, "enrich=false"),
        ("tfidf", {"addition_weight": 0.1}, "enrich=false network=false"),
        ("hybrid", {"keep": 0.5}, "selection=none"),
        ("hybrid", {"path_length": 2}, "network=false"),
        ("semantic", {"hybrid_path": 2}, "similarity=layers"),
        ("semantic", {"similarity": "hybrid", "layer_maps": 1}, "similarity=hybrid"),
        ("semantic", {"layer_maps": "0", "alpha": 0.5}, "layer_maps=0"),
        ("semantic", {"selection": "cfidf", "mu": 1}, "selection=cfidf"),
    ],
)
def test_a_setting_that_would_do_nothing_is_refused(loaded, method, settings, cause):
    with pytest.raises(InputError, match=f"{[*settings][-1]} does nothing with {cause}"):
        loaded.suggest(DRAFT, method=method, settings=settings)


def test_a_baseline_takes_the_settings_of_a_stage_that_is_switched_on(loaded):
    found = answers(loaded, "tfidf", settings={"enrich": True, "additions": 1})
    assert found != answers(loaded, "tfidf", settings={"enrich": True})


def test_other_languages_keep_the_layers_that_need_no_english(recommender):
    texts = [
        f"le {food} sort du four chaud {n} #cuisine" for food in ("pain", "gâteau") for n in "123"
    ]
    texts += [
        f"la {car} roule sur la route {n} #auto" for car in ("voiture", "moto") for n in "123"
    ]
    recommender.add(map(Post, texts))
    assert recommender.suggest("du pain pour tous", method="semantic")[0].tag == "cuisine"
    assert {node.iri for node in recommender.network("du pain pour tous").nodes} == {None}
    layers = recommender.similar("le pain", "le gâteau", settings={"enrich": False}).layers
    assert layers["wikipedia"] > 0 and layers["semantics"] > 0
    assert layers["wordnet"] == layers["structural"] == 0
    assert recommender.suggest("du pain", method="semantic", settings={"english_only": True}) == []


def test_context_chooses_the_sense(recommender):
    def sense(text, **settings):
        [bass] = [n for n in recommender.network(text, settings=settings).nodes if n.id == 0]
        assert bass.label == "bass"
        return next(c for c in recommender.word("bass").concepts if c.iri == bass.iri).definition

    text = "bass, lean flesh of saltwater fish"
    assert "saltwater fish" in sense(text, sense_prior=0, sense_spelling=0.5)
    assert "musical range" in sense(text, disambiguate=False)


OTHER_STAGES = {
    "concepts": 2,
    "enrich": False,
    "enrich_vectors": False,
    "enrich_similar": False,
    "enrich_map": False,
    "enrich_wholes": False,
    "additions": 1,
    "addition_weight": 0.3,
    "selection": "cfidf",
    "keep": 0.5,
    "network": False,
    "sense_prior": 0,
    "cohesion_lexical": 9,
    "cohesion_semantic": 9,
    "cohesion_hierarchical": 0,
    "cohesion_cooccurrence": 9,
}


@pytest.mark.parametrize("name", OTHER_STAGES)
def test_each_stage_can_be_changed(loaded, name):
    assert name in {field.name for field in fields(Stages)}
    text = (
        f"{DRAFT}, a happy horse on the road, a loud band, a doctor, a dentist, an oak and a poodle"
    )
    assert loaded.network(text, settings={name: OTHER_STAGES[name]}) != loaded.network(text)


@pytest.mark.parametrize("layer", EVERY_LAYER)
def test_each_layer_can_stand_alone(loaded, layer):
    settings = {f"layer_{other}": 0 for other in EVERY_LAYER if other != layer}
    found = loaded.similar(DRAFT, "a dog in the garage", settings=settings)
    assert found.score == pytest.approx(found.layers[layer])
    assert 0 < found.score < 1


def test_some_layer_must_be_on(loaded):
    with pytest.raises(InputError, match="Every layer"):
        loaded.similar("a", "b", settings={f"layer_{layer}": 0 for layer in EVERY_LAYER})


def test_stage_times_add_up(loaded):
    answers(loaded)
    seconds = loaded.corpus.part(Methods).get("semantic").stage_seconds
    assert list(seconds) == ["preprocessing", "representation", "enrichment", "similarity"]
    assert min(seconds.values()) > 0


@pytest.mark.parametrize("text", ["", "the of", "🎺", "\x1b[2J dog\0", "\ud800 dog", "東京の犬"])
def test_odd_texts(loaded, text):
    assert 0 <= loaded.similar(text, text).score <= 1
    assert all(node.label.isprintable() for node in loaded.network(text).nodes)
    assert loaded.word(text).lemma.isprintable()


def test_a_long_text_gives_a_network_of_bounded_size(recommender):
    words = [f"word{number}" for number in range(10_000)]
    assert len(recommender.network(" ".join(words)).nodes) == Stages().concepts


def test_similar_command(cli):
    found = json.loads(cli("similar", "trombone", "a trumpet", "--json").stdout)
    assert list(found["layers"]) == EVERY_LAYER
    assert (
        found["score"] > json.loads(cli("similar", "trombone", "bread", "--json").stdout)["score"]
    )
    printed = cli("similar", "trombone", "a trumpet").stdout
    assert f"{found['score']:.3f}" in printed and "“brass”" in printed


@pytest.mark.parametrize(
    ("text", "related", "unrelated"),
    [
        ("My dog chased a cat", "The puppy ran after a kitten", "Interest rates fell again"),
        ("Senate passes the budget bill", "Congress approves spending law", "I baked a cake"),
        ("happy", "glad", "square"),
    ],
)
def test_a_text_is_closest_to_itself_then_to_a_related_one(recommender, text, related, unrelated):
    same, near, far = (recommender.similar(text, other) for other in (text, related, unrelated))
    assert same.score > near.score > far.score
    assert [same.layers[layer] for layer in LAYERS[:4]] == pytest.approx([1] * 4)
    assert near.bridges


def test_network_as_a_tree(cli):
    assert cli("network", "trombone trumpet", "--set", "enrich=false").stdout == (
        "trombone 0.69\n└─ is a brass 0.42 (liaison)\n   └─ includes trumpet 0.69\n"
    )


def test_liaisons_reach_only_so_far(recommender):
    settings = {"enrich": False, "path_length": 1}
    assert recommender.network("trombone trumpet", settings=settings).edges == []


def test_network_as_svg(cli, recommender):
    drawing = ElementTree.fromstring(cli("network", DRAFT, "--format", "svg").stdout)
    network = recommender.network(DRAFT)
    labels = [text.text for text in drawing.iterfind("{*}text[@font-weight]")]
    assert labels == [node.label for node in network.nodes]
    assert len(drawing.findall("{*}path")) == len(network.edges)


def through_owlready2(document):
    world, triples = owlready2.World(), io.BytesIO()
    ontology = world.get_ontology("https://kg-hashtag.invalid/test")
    ontology.load(fileobj=io.BytesIO(document.encode())).save(triples, format="ntriples")
    return set(rdflib.Graph().parse(data=triples.getvalue(), format="nt"))


def test_exports_hold_the_same_triples_in_rdflib_and_owlready2(cli, recommender):
    text = f"{DRAFT} of a café zyxgrob {'dog ' * 2_000}"
    turtle, owl, owl_xml = (
        cli("network", text, "--format", name).stdout for name in ("turtle", "owl", "owlxml")
    )
    graph = rdflib.Graph().parse(data=turtle, format="turtle")
    assert set(graph) == set(rdflib.Graph().parse(data=owl, format="xml"))
    assert set(graph) == through_owlready2(owl) == through_owlready2(owl_xml)
    network = recommender.network(text)
    relations = [p for p in graph.predicates() if p.fragment in ("isA", "partOf", "synonym")]
    assert len(relations) == len(network.edges) > 0
    labels = sorted(map(str, graph.objects(None, rdflib.RDFS.label)))
    assert labels == sorted(node.label for node in network.nodes)
