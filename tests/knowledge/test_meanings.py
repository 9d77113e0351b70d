"""Meanings follow the evidence of the posts."""

import numpy as np
import pytest

from benchmarks import meanings as gold
from kg_hashtag import Post
from kg_hashtag.index.meanings import Meanings
from kg_hashtag.knowledge.reading import read_tokens, read_words
from kg_hashtag.knowledge.sources import built_in
from kg_hashtag.text.tokens import tokenise

CODE = [
    "Wrote a script to parse the server logs",
    "Type hints make refactoring this library much easier",
    "Debugging an async function in my code editor",
]
SNAKES = [
    "She shed her skin overnight in the terrarium",
    "A huge snake swallowed a rat at the reptile house",
    "Boas and other constrictors need a warm tank",
]


def add(recommender, texts, suffix=""):
    recommender.add([Post(f"{text} {suffix}") for text in texts])


def meanings_of(recommender):
    recommender.corpus.refresh()
    return recommender.corpus.part(Meanings).refresh()


def described(meanings, found):
    """Each linked concept's label and definition."""
    knowledge = meanings.knowledge
    concepts = dict.fromkeys(knowledge.table.representatives[found.concepts].tolist())
    return [" ".join([knowledge.label(c), *knowledge.lexicon.gloss(c)]) for c in concepts]


def meaning_of(recommender, key):
    meanings = meanings_of(recommender)
    return described(meanings, meanings.of_hashtags([key]))


@pytest.mark.parametrize(("posts", "meaning"), [(CODE, "Python"), (SNAKES, "python large old")])
def test_a_hashtag_follows_its_posts(recommender, posts, meaning):
    add(recommender, posts, "#Python")
    [found] = meaning_of(recommender, "python")
    assert found.startswith(meaning)


def test_other_hashtags_are_evidence_too(recommender):
    add(recommender, ["#crane #birds #wetlands #heron #stork #birdwatching"])
    [found] = meaning_of(recommender, "crane")
    assert "wading bird" in found


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("Hormone therapy eases menopause #HotFlashes", "hot flash"),
        ("Baked custard with a caramel crust #cremebrulee", "creme brulee"),
        ("A new season of my favourite Japanese cartoon #Anime", "anime"),
        ("Pushed the code to my repository #GitHub", "GitHub"),
        ("The whole litter is purring #CatLovers", "domestic cat"),
    ],
)
def test_all_of_a_hashtag_names_its_concept(recommender, text, meaning):
    add(recommender, [text])
    [found] = meaning_of(recommender, text.partition("#")[2].lower())
    assert found.startswith(meaning)


@pytest.mark.parametrize(
    "text",
    [
        "Binged the whole series last night #SquidGame",
        "Streaming a new drama tonight #AppleTV",
        "My timeline is full of spam accounts and ads #Twitter",
        "Trains are delayed at the station again #BART",
        "Tomorrow we vote on food assistance for families #SNAP",
        "Je viens de sortir la baguette du four ce matin #pain",
        "Having a lovely time #the",
    ],
)
def test_a_fragment_a_name_or_a_doubt_links_nothing(recommender, text):
    add(recommender, [text])
    assert meaning_of(recommender, text.partition("#")[2].lower()) == []


@pytest.mark.parametrize(
    ("posts", "meaning"),
    [
        (["A mouse nibbled the cheese", "The cat caught a mouse in the barn"], "rodents"),
        (["New mouse and keyboard for my laptop", "Click the mouse to move the cursor"], "device"),
    ],
)
def test_a_word_follows_the_archive(recommender, posts, meaning):
    add(recommender, posts, "#today")
    meanings = meanings_of(recommender)
    [found] = described(meanings, meanings.of_terms(["mouse", "the", "42", "zzyzx"]))
    assert meaning in found


def test_the_archive_settles_what_a_post_leaves_open(recommender):
    def meaning():
        [node] = [n for n in recommender.network("a crane").nodes if n.role == "original"]
        return next(c for c in recommender.word("crane").concepts if c.iri == node.iri).definition

    before = meaning()
    add(recommender, ["A crane wading in the marsh", "Herons, storks and a crane"], "#birds")
    assert "wading bird" in meaning() != before


@pytest.mark.parametrize(
    ("text", "word", "meaning"),
    [
        ("fixed a bug on my server", "bug", "defect in a computer"),
        ("fixed a bug on my server", "server", "computer science"),
        ("A bug crawled over a leaf", "bug", "insect"),
        ("The server brought us wine and the bill", "server", "serve at table"),
        ("Zoe Priya Kwame trombone", "trombone", "brass instrument"),
    ],
)
def test_networks_have_the_senses_of_their_texts(recommender, text, word, meaning):
    nodes = recommender.network(text).nodes
    [iri] = [node.iri for node in nodes if (node.label, node.role) == (word, "original")]
    assert meaning in next(c.definition for c in recommender.word(word).concepts if c.iri == iri)


def test_a_post_mentions_its_most_telling_nouns(recommender):
    meanings = meanings_of(recommender)
    texts = ["", "People say a thing today", "A heron and a heron by the lake", "Le pain du jour"]
    found = meanings.of_texts(texts)
    assert found.owners.tolist() == [2, 2]
    assert [meanings.knowledge.label(concept) for concept in found.concepts] == ["heron", "lake"]
    assert 1 >= found.weights[0] > found.weights[1] > 0


def test_a_word_after_an_article_is_no_verb(recommender):
    meanings = meanings_of(recommender)
    found = meanings.of_texts(
        ["She sings and we dance", "She sings at the dance", "my cooked dinner"]
    )
    labels = list(map(meanings.knowledge.label, found.concepts))
    assert list(zip(found.owners.tolist(), labels, strict=True)) == [(1, "dance"), (2, "dinner")]


def test_a_text_means_the_same_in_any_batch(recommender, example_posts):
    recommender.load(example_posts)
    meanings, texts = meanings_of(recommender), [*CODE, *SNAKES, "Je mange du pain", "", "pain"]
    together = meanings.of_texts(texts)
    assert len(together.owners) > len(texts)
    for at, text in enumerate(texts):
        alone, own = meanings.of_texts([text]), together.owners == at
        assert alone.concepts.tolist() == together.concepts[own].tolist()
        assert alone.weights.tolist() == together.weights[own].tolist()


def test_a_new_post_changes_only_its_own_hashtags(recommender):
    add(recommender, [f"{text} {number}" for text in CODE for number in range(11)], "#Python")
    meanings = meanings_of(recommender)

    def answers():
        found = meanings.of_hashtags(["python"]), meanings.of_texts(["my python"])
        return meanings.basis, np.concatenate([*found[0], *found[1]]).tolist()

    before = answers()
    add(recommender, ["A python swallowed a rat at the zoo"], "#snakes")
    meanings_of(recommender)
    assert answers() == before


def test_an_entity_is_linked_only_among_posts_that_suit_it(recommender, write):
    page, fact = "<http://dbpedia.org/resource/{}>", "<http://dbpedia.org/ontology/{}>"
    facts = [
        ("Squid_Game", "genre", "Survival_drama_television_series"),
        ("Squid_Game", "network", "Netflix"),
        ("Huesca", "isPartOf", "Aragon"),
        ("Good_Morning_(song)", "genre", "Hip_hop_music"),
        ("Good_Morning_(song)", "album", "Graduation_(album)"),
    ]
    lines = (f"{page.format(a)} {fact.format(b)} {page.format(c)} .\n" for a, b, c in facts)
    recommender.load_ontology(write("facts.nt", "".join(lines)))
    add(recommender, ["Binged the whole series last night #SquidGame"])
    add(recommender, ["Coffee on the porch at sunrise #GoodMorning", "in the town #Huesca"])
    meanings = meanings_of(recommender)
    iris, entity = meanings.knowledge.table.iris, "http://dbpedia.org/resource/Squid_Game"
    assert [iris[c] for c in meanings.of_hashtags(["squidgame"]).concepts] == [entity]
    assert entity in [iris[c] for c in meanings.of_texts(["Watching Squid Game again"]).concepts]
    assert described(meanings, meanings.of_hashtags(["huesca"]))[0].startswith("Huesca")
    assert not any("dbpedia" in iris[c] for c in meanings.of_hashtags(["goodmorning"]).concepts)


@pytest.mark.parametrize(
    ("text", "is_english"),
    [
        ("Zoe Priya Kwame trombone", True),
        ("die cast toy", True),
        ("Repotting my chillies", True),
        ("Van Morrison concert", True),
        ("@jo@mastodon.nrw @el@social.tchncs.de sunset", True),
        ("Die Katze schläft auf dem Sofa", False),
        ("Son chat dort sur la table", False),
        ("Dzisiaj piękny zachód słońca nad jeziorem", False),
    ],
)
def test_english_is_told_with_or_without_capitals(text, is_english):
    lexicon, tokens = built_in().lexicon, tokenise([text])
    readings = read_tokens(lexicon, tokens), read_words(lexicon, tokens.words())
    assert [reading.english[0] for reading in readings] == [is_english, is_english]


def test_the_senses_of_words_beat_the_first_by_two_points(shared, wordnet_folder):
    cases = list(gold.documents(shared / "knowledge" / "gold", wordnet_folder))
    first = gold.share_right(cases, gold.first_senses)
    assert first == pytest.approx(0.652, abs=0.001)
    assert gold.share_right(cases, gold.shipped_senses) >= first + 0.02
