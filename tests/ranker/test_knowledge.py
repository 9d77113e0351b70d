"""What a user wants of the default method, whatever its weights."""

import random
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from kg_hashtag import Post
from kg_hashtag.index.topics import Topics, built_in_topics
from kg_hashtag.knowledge.sources import built_in, knowledge_of
from kg_hashtag.knowledge.topic_building import _namesakes, build_topic_graph
from tests.streams import draft_of, stream

START = datetime(2024, 1, 1, 9, tzinfo=UTC)
SUBJECTS = {
    "cat": ["Our cat sat on the sofa", "The cat wants feeding", "A cat at the window"],
    "ramen": ["Ramen for lunch", "Slurping ramen downtown", "Homemade ramen broth"],
    "TourDeFrance": ["The peloton climbs", "A sprint finish", "The yellow jersey attacks"],
}
PLACES = ["today", "again", "already", "yesterday"]
PREFIXES = """@prefix : <https://example.org/mine#> .
@prefix kg: <https://kg-hashtag.invalid/vocabulary#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""
LOAF = "Baked my first sourdough loaf"


def dated(texts, start=START, days=3):
    return [Post(text, "me", start + timedelta(days=days * at)) for at, text in enumerate(texts)]


def tags(suggestions):
    return [one.tag.lower() for one in suggestions]


@pytest.fixture
def account(recommender):
    """Twelve posts on each subject."""
    texts = (
        f"{own[at]} {place} #{tag}"
        for place in PLACES
        for at in range(3)
        for tag, own in SUBJECTS.items()
    )
    recommender.add(dated(texts))
    return recommender


@pytest.fixture
def vocabulary(recommender, tmp_path):
    def load(statements):
        (tmp_path / "mine.ttl").write_text(PREFIXES + statements)
        recommender.load_ontology(tmp_path / "mine.ttl", "mine")

    return load


def test_an_empty_folder_gets_fitting_new_hashtags(recommender):
    found = recommender.suggest(LOAF)
    assert tags(found)[0].startswith(("sourdough", "baking", "bread"))
    assert {one.kind for one in found} == {"new"}


def test_a_draft_with_no_word_of_any_post_finds_the_own_hashtag_and_says_how(account):
    best, *others = account.suggest("My kitten fell asleep", "me", explain=True)
    assert (best.tag, best.kind) == ("cat", "topic")
    assert "is a kind of cat, and you tagged 12 posts #cat" in best.reasons[0]
    assert not {"cats", "tourdefrance"} & set(tags(others))


def test_a_vocabulary_counts_at_once_and_its_removal_restores_the_answers(account, vocabulary):
    def answer():
        return account.suggest("Zorvatsu tonight", "me", START + timedelta(days=120), explain=True)

    before = answer()
    vocabulary(':ramen skos:prefLabel "ramen" ; kg:kind "zorvatsu" .')
    assert tags(answer())[0] == "ramen"
    assert answer() != before
    account.remove_ontology("mine")
    assert answer() == before


def test_a_vocabulary_brings_its_own_hashtags(recommender, vocabulary):
    vocabulary(':it skos:prefLabel "quillwick" ; kg:hashtags "#WickClub" ; kg:kind "brindlet" .')
    assert "WickClub" in [one.tag for one in recommender.suggest("I finished my first brindlet")]


def test_the_starter_can_be_removed(recommender):
    before = recommender.suggest(LOAF)
    assert "baking" in tags(before)
    recommender.remove_ontology("starter")
    assert "baking" not in tags(recommender.suggest(LOAF, k=40, min_score=0))
    recommender.load_ontology("starter")
    assert recommender.suggest(LOAF) == before


def test_a_draft_that_is_not_english_gets_only_its_own_words(recommender):
    draft = "Wir waren gestern mit der Katze in Heidelberg und haben Pizza gegessen"
    found = tags(recommender.suggest(draft, k=40, min_score=0))
    assert "heidelberg" in found
    assert all(tag in draft.lower().replace(" ", "") for tag in found)


def test_the_three_kinds_and_keeping_to_own_hashtags(recommender):
    texts = (f"{text} #{tag} #Zeddle" for tag, own in SUBJECTS.items() for text in own)
    recommender.add(dated(texts))
    draft = "Ramen for lunch in Tokyo"
    kinds = {one.tag: one.kind for one in recommender.suggest(draft, "me", k=40, min_score=0)}
    assert (kinds["ramen"], kinds["Zeddle"], kinds["Tokyo"]) == ("topic", "habit", "new")
    own = recommender.suggest(draft, "me", k=40, min_score=0, new=False)
    assert {one.tag for one in own} == {tag for tag, kind in kinds.items() if kind != "new"}


@pytest.mark.parametrize(("one", "other"), [("tegning", "tegninger"), ("boat", "boats")])
def test_near_duplicates_take_one_place(recommender, one, other):
    recommender.add(dated(f"Skisse av havna {n} #{one} #{other}" for n in range(12)))
    assert len({one, other} & set(tags(recommender.suggest("Skisse av havna", "me")))) == 1
    assert other not in tags(recommender.suggest(f"Skisse av havna #{one}", "me"))


@pytest.mark.parametrize(
    "pair", [("day1", "day12"), ("car", "care"), ("plant", "planet"), ("india", "indiana")]
)
def test_distinct_hashtags_both_stay(recommender, pair):
    recommender.add(dated(f"Notes from the workshop {n} #{' #'.join(pair)}" for n in range(20)))
    assert set(pair) <= set(tags(recommender.suggest("Notes from the workshop", "me")))


@pytest.mark.parametrize(
    "draft",
    [
        "My grandmother passed away last night",
        "We are recalling our almond cookies because they may contain glass. Do not eat them.",
    ],
)
def test_grave_news_gets_nothing_cheery_or_promotional(recommender, draft):
    texts = (f"Fresh almond cookies, batch {n} #Yummy #ShopNow #HappyFriday" for n in range(30))
    recommender.add(dated(texts))
    assert "yummy" in tags(recommender.suggest("Fresh almond cookies", "me"))
    assert not {"yummy", "shopnow", "happyfriday"} & set(tags(recommender.suggest(draft, "me")))


def test_last_year_s_hashtag_retires(recommender):
    recommender.add(dated((f"Day {n} in Kyoto #Japan2024 #Travel" for n in range(20)), days=1))
    soon, later = (START + timedelta(days=days) for days in (20, 500))
    assert "japan2024" in tags(recommender.suggest("Day 21 in Kyoto", "me", soon))
    assert "japan2024" not in tags(recommender.suggest("Day 1 in Seoul", "me", later))


def test_a_finished_event_s_hashtag_retires(account):
    event = START + timedelta(days=110)
    account.add(dated((f"Great talk in hall {n} #ZedConf" for n in range(12)), event, days=0.2))
    during, later = (event + timedelta(days=days) for days in (2.5, 90))
    assert "zedconf" in tags(account.suggest("Great talk this morning", "me", during))
    assert "zedconf" not in tags(account.suggest("Great weather this morning", "me", later))


def test_shared_words_do_not_bring_another_subject_s_hashtag(account):
    stops = ["Tokyo", "Kyoto", "Osaka", "Nara"]
    trip = [f"Day {day} in {stop} #Japan" for day, stop in enumerate(stops, 1)]
    account.add(
        dated(
            ["Fell asleep on the flat stage #TourDeFrance", *trip], START + timedelta(days=200), 9
        )
    )
    assert "japan" in tags(account.suggest("Day 1 in Seoul", "me", min_score=0))
    assert "japan" not in tags(account.suggest("Day 1 in Seoul", "me"))
    assert "japan" in tags(account.suggest("Day 1 in Hiroshima", "me"))
    assert tags(account.suggest("My kitten fell asleep", "me"))[0] == "cat"


def test_a_user_s_concept_joins_its_namesake_unless_it_is_another_thing(recommender, vocabulary):
    vocabulary(
        """:ramen skos:prefLabel "ramen" ; kg:kind "zorvatsu" .
        :router skos:prefLabel "network router" .
        :pho skos:prefLabel "pho" ; skos:broader :router ."""
    )
    [best] = recommender.suggest("Zorvatsu", k=1, exclude=["zorvatsu"], explain=True)
    assert best.reasons[0].startswith("“Zorvatsu” is a kind of ramen")
    knowledge = knowledge_of(recommender.corpus.store)
    assert "pho" in built_in().lexicon
    assert list(map(knowledge.label, _namesakes(knowledge))) == ["ramen"]


def test_a_word_of_a_better_name_takes_no_place(recommender):
    found = tags(recommender.suggest("Opening day at Zorvath Field", k=20, min_score=0))
    assert len({"zorvathfield", "zorvath"} & set(found)) == 1


def test_a_flood_shows_for_few_drafts(recommender):
    posts, chance = stream(1_300), random.Random(0)
    past, end = posts[:1_200], posts[1_199].created_at
    copies = (f"{draft_of(chance.choice(past)).text} #Zeddle" for _ in range(500))
    flood = [Post(text, "bot", end + timedelta(seconds=1 + at)) for at, text in enumerate(copies)]
    recommender.add(past + flood)
    drafts = [Post(draft_of(post).text, None, end + timedelta(hours=1)) for post in posts[1_200:]]
    found = recommender.suggest_many(drafts)
    assert sum(map(bool, found)) > 90
    assert sum("zeddle" in tags(one) for one in found) < 10


@pytest.mark.parametrize(
    ("text", "term", "nonsense"),
    [
        ("Flowers for the Mother's Day", "“Flowers”", ["“s Day”", "“the”", "“for”", "“for the”"]),
        ("新しいラーメンを食べた", "“ラーメン”", ["“ラー”", "“ーメ”", "“メン”"]),
    ],
)
def test_reasons_quote_whole_telling_words(account, text, term, nonsense):
    account.add(dated(f"{text} {n} #Zeddle" for n in range(5)))
    [found] = [one for one in account.suggest(text, "me", explain=True) if one.tag == "Zeddle"]
    [terms] = [reason for reason in found.reasons if reason.startswith("It has come with")]
    assert term in terms
    assert not any(one in terms for one in nonsense)


def test_undated_posts_make_no_trend(account):
    account.add(Post(f"An otter by weir {n} #Otters", "me") for n in range(5))
    best = account.suggest("Another otter", "me", explain=True)[0]
    assert best.tag == "Otters"
    assert not any("Trending" in reason for reason in best.reasons)


def test_filters_apply_to_new_hashtags(recommender):
    first = recommender.suggest(LOAF)[0].tag.lower()
    assert first not in tags(recommender.suggest(LOAF, exclude=[first]))
    assert recommender.suggest(f"{LOAF} {'.' * 249}", platform="x") == []
    recommender.block(first)
    assert first not in tags(recommender.suggest(LOAF))


def test_an_alias_applies_to_a_new_hashtag(recommender):
    first = recommender.suggest(LOAF)[0].tag.lower()
    recommender.alias(first, "Crumb")
    assert {first, "crumb"} & set(tags(recommender.suggest(LOAF))) == {"crumb"}


ODD_DRAFTS = {
    "long": ("My kitten ate ramen in New York " * 4_000)[:100_000],
    "one word": "a" * 100_000,
    "emoji": "🐈🍜🚲" * 50,
    "surrogate": "cat \ud83d ramen",
    "marks": "\u0301\u0301 \u0308 #\u0301",
    "hashtags": " ".join(f"#tag{n}" for n in range(5_000)),
    "unspaced": "、".join(f"{chr(0x4E00 + n)}京" for n in range(2_000)),
}


@pytest.mark.parametrize("kind", ODD_DRAFTS)
def test_an_odd_draft_is_answered_and_leaves_no_trace(account, kind):
    plain = Post("The cat again", "me", START + timedelta(days=120))
    odd = Post(ODD_DRAFTS[kind], "me", plain.created_at)
    before, found, after = account.suggest_many([plain, odd, plain], min_score=0, explain=True)
    assert before == after != []
    assert found
    assert all(one.tag and 0 < one.score <= 1 for one in found)


def test_a_cyclic_vocabulary_with_many_hashtags_is_answered(recommender, vocabulary):
    vocabulary(
        "\n".join(
            f':c{n} skos:prefLabel "quill{n}" ; skos:broader :c{(n + 1) % 600}, :c{n * 7 % 600} ;'
            f' kg:hashtags "#Wick{n}a #Wick{n}b #Wick{n}c" .'
            for n in range(600)
        )
    )
    draft = " ".join(f"quill{n}" for n in range(0, 600, 4))
    found = recommender.suggest(draft, k=40, min_score=0, explain=True)
    assert any(one.tag.startswith("Wick") for one in found)


def test_knowledge_with_no_topic_leaves_the_own_hashtags(account, vocabulary):
    account.remove_ontology("starter")
    vocabulary(':it a skos:Concept ; skos:prefLabel "quillwick" .')
    assert tags(account.suggest("The cat again", "me", explain=True))[0] == "cat"


def test_the_shipped_topic_graph_is_up_to_date():
    """If not: python -m kg_hashtag.training.topics --output ontologies/topics.bin"""
    built, shipped = Topics.of(build_topic_graph(built_in())), built_in_topics()
    assert built.spellings == shipped.spellings
    for ours, theirs in zip(built.graph, shipped.graph, strict=True):
        for field in ours.dtype.names or [...]:
            one, other = ours[field], theirs[field]
            # Another processor may round a vector's byte, or a weight, the other way.
            leeway = 1 if one.ndim == 2 else 1e-6 if one.dtype.kind == "f" else 0
            assert one.shape == other.shape
            assert np.allclose(one, other, rtol=0, atol=leeway), field
