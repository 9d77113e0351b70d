"""How spellings, aliases, blocks and prefixes behave, seen through the library."""

from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from kg_hashtag import Post
from kg_hashtag.errors import InputError
from kg_hashtag.methods.table import METHODS

TODAY = datetime(2024, 5, 20, tzinfo=UTC)
_minutes = count()


def posts(text, times=1, author=None, days_ago=1):
    """Each by another author, unless one is named."""
    start = TODAY - timedelta(days=days_ago)
    return [
        Post(text, author or f"writer{number}", start + timedelta(seconds=next(_minutes)))
        for number in range(times)
    ]


def tags(found):
    return [each.tag for each in found]


def test_capitals_are_shown_even_when_rarer(recommender):
    recommender.add(posts("open data #OpenDataDay", 2) + posts("open data #opendataday", 5))
    assert recommender.stats().distinct_tags == 1
    assert tags(recommender.suggest("open data"))[0] == "OpenDataDay"
    assert [(each.tag, each.uses) for each in recommender.complete("OPEN")] == [("OpenDataDay", 7)]


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("#Straße #STRASSE", 1),
        ("#İzmir #İZMİR #izmir", 1),
        ("#schön #schon", 2),
        ("#ไม่ #ไม้", 2),
    ],
)
def test_which_spellings_share_a_key(recommender, text, keys):
    report = recommender.add(map(Post, text.split()))
    assert report.distinct_tags == recommender.stats().distinct_tags == keys
    assert len(recommender.complete("")) == keys


def test_accents_differ_until_aliased_and_again_after(recommender):
    recommender.add(posts("pluie demain #météo", 9) + posts("pluie demain #meteo"))
    before = recommender.suggest("pluie demain", at=TODAY, min_score=0)
    assert {"météo", "meteo"} <= set(tags(before))
    assert recommender.alias("#Meteo", "météo") == {"meteo": "météo"}
    assert [(each.tag, each.uses) for each in recommender.complete("met")] == [("météo", 10)]
    assert "meteo" not in tags(recommender.suggest("pluie demain", min_score=0))
    assert "météo" not in tags(recommender.suggest("pluie demain #meteo", min_score=0))
    assert recommender.unalias("meteo") == {}
    assert recommender.suggest("pluie demain", at=TODAY, min_score=0) == before


def test_aliases_chain_and_never_loop(recommender):
    recommender.add(map(Post, ["#ant", "#bee", "#cow"]))
    recommender.alias("ant", "bee")
    recommender.alias("bee", "cow")
    assert [(each.tag, each.uses) for each in recommender.complete("an")] == [("cow", 3)]
    for tag, target in [("cow", "ant"), ("cow", "#COW"), ("", "cow")]:
        with pytest.raises(InputError):
            recommender.alias(tag, target)
    recommender.unalias("bee")
    assert {each.tag: each.uses for each in recommender.complete("")} == {"bee": 2, "cow": 1}
    with pytest.raises(InputError, match="not an alias"):
        recommender.unalias("bee")


def test_completion_prefers_many_recent_authors(recommender):
    recommender.add(
        posts("bins #recycling2016", 300, days_ago=3000)
        + posts("bins #recycling", 40, days_ago=20)
        + posts("bins #recyclebot", 100, "bot", days_ago=20)
        + posts("bins #recyling")
    )
    assert tags(recommender.complete("recy"))[0] == "recycling"
    # With a draft the ranker leads, and it may well back the latest hundred posts, but no slip.
    recommender.block("recyclebot")
    assert tags(recommender.complete("#Recy", "bins #Recy", k=1)) == ["recycling"]
    assert tags(recommender.complete("recy", at=TODAY - timedelta(days=100))) == ["recycling2016"]


def test_an_authors_tag_ranks_higher_for_them_in_their_spelling(recommender):
    recommender.add(
        posts("out counting #BirdCount", 3, "ann", days_ago=9)
        + posts("out counting #birdcount", 40, days_ago=5)
        + posts("out counting #birding", 60)
    )
    assert tags(recommender.complete("bird")) == ["birding", "birdcount"]
    assert tags(recommender.complete("bird", author="@Ann")) == ["BirdCount", "birding"]
    assert tags(recommender.suggest("out counting", "ann", TODAY))[0] == "BirdCount"
    assert tags(recommender.suggest("out counting", None, TODAY))[0] == "birding"


def test_completion_follows_the_draft(recommender):
    recommender.add(posts("tomato soup #cooking", 30) + posts("python bugs #coding", 10))
    assert tags(recommender.complete("co")) == ["cooking", "coding"]
    assert tags(recommender.complete("co", "python bugs #co"))[0] == "coding"
    assert "coding" not in tags(recommender.complete("co", "python bugs #coding"))
    assert tags(recommender.complete("coding", "python bugs #coding")) == ["coding"]


@pytest.fixture
def garden(recommender):
    """`Spam` is in every post of the last week, beside one of twelve other hashtags."""
    recommender.add(posts("old news #archive", 20, days_ago=30))
    for number in range(12):
        recommender.add(posts(f"garden flowers #Spam #plant{number}", 15 - number))
    return recommender


@pytest.mark.parametrize("entry", ["spam", "#SPAM", "ＳＰＡＭ", "sp?m*"])
def test_no_verb_returns_a_blocked_tag(garden, entry):
    verbs = [
        lambda: garden.suggest("garden flowers", min_score=0),
        lambda: garden.suggest_many(["garden flowers"], min_score=0)[0],
        lambda: garden.complete(""),
        lambda: garden.trending(5),
        lambda: garden.related("plant0"),
    ]
    assert [tags(verb())[0] for verb in verbs] == ["Spam"] * 5
    garden.block(entry)
    answers = [[tag.lower() for tag in tags(verb())] for verb in verbs]
    assert not any("spam" in found for found in answers)
    assert [len(found) for found in answers[:4]] == [5] * 4
    assert "spam" not in tags(garden.suggest("spam spam spam", min_score=0))
    with pytest.raises(InputError, match="blocked"):
        garden.history("Spam")
    assert garden.unblock(entry) == []
    assert tags(verbs[0]())[0] == "Spam"


@pytest.mark.parametrize("method", METHODS)
def test_every_method_honours_blocks(garden, method):
    draft = {"text": "garden flowers", "k": 13, "method": method, "min_score": 0}
    before = tags(garden.suggest(**draft))
    garden.block(before[0])
    after = tags(garden.suggest(**draft))
    assert before[0] not in after
    assert after[: len(before) - 1] == before[1:]


def test_blocks_follow_aliases(garden):
    garden.alias("junk", "spam")
    garden.block("junk")
    assert garden.complete("spam") == []
    assert garden.unblock("spam") == []
    garden.block("j*")
    assert tags(garden.complete("spam")) == ["Spam"]
    with pytest.raises(InputError, match=r"pattern 'j\*'"):
        garden.unblock("jam")


@pytest.mark.parametrize(("draft", "reason"), [("", "is empty"), ("which of those", "No word")])
def test_nothing_to_go_by_gives_no_suggestions_and_the_reason(garden, draft, reason):
    assert garden.suggest(draft) == []
    assert reason in garden.why_no_suggestions(draft)
