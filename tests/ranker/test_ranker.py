from datetime import UTC, datetime, timedelta

import pytest

from kg_hashtag import Post
from kg_hashtag.records.limits import MAX_POST_CHARACTERS
from tests.streams import START, draft_of, stream


@pytest.fixture
def loaded(recommender, example_posts):
    recommender.load(example_posts)
    return recommender


def tags(suggestions):
    return [suggestion.tag for suggestion in suggestions]


@pytest.mark.parametrize("effort", ["normal", "low"])
@pytest.mark.parametrize(
    ("draft", "tag"),
    [
        ("my sourdough starter is bubbling", "Sourdough"),
        ("More solar panels for the hall roof", "SolarPower"),
        ("Potting on the tomato seedlings", "Tomatoes"),
    ],
)
def test_the_first_suggestion(loaded, draft, tag, effort):
    best = loaded.suggest(draft, settings={"effort": effort})[0]
    assert best.tag == tag
    assert 0.1 < best.score < 1


@pytest.mark.parametrize(
    ("posts", "draft", "tag"),
    [
        (["The puppy chewed my shoe #Dogs", "Rain all weekend #Weather"], "A new puppy", "Dogs"),
        (
            ["今日は桜が満開です #花見", "新しいラーメン屋に行った #グルメ"],
            "公園の桜が満開",
            "花見",
        ),
        (["วันนี้กินข้าวผัดอร่อย #อาหาร", "ฝนตกหนักมาก #อากาศ"], "ข้าวผัดร้านนี้", "อาหาร"),
    ],
)
def test_two_posts_without_author_or_time_are_enough(recommender, posts, draft, tag):
    recommender.add([Post(text) for text in posts])
    assert recommender.suggest(draft)[0].tag == tag


@pytest.mark.parametrize("count", [3, 40, 1500])
@pytest.mark.parametrize("draft", ["cats", "cats 3", "my cats sleep"])
def test_the_plainest_archive_gives_the_plain_answer(recommender, count, draft):
    recommender.add(Post(f"cats {n} #cats", f"by{n % 9}") for n in range(count))
    recommender.add(Post(f"walkies {n} #dogs", f"by{n % 9}") for n in range(count))
    best, *others = recommender.suggest(draft, new=False)
    assert best.tag == "cats"
    assert best.score > max([0.1, *(2 * other.score for other in others)])


def test_a_post_counts_at_once(loaded):
    draft = "The quince jelly has set"
    assert "Preserves" not in tags(loaded.suggest(draft, min_score=0))
    loaded.add([Post("Quince jelly in six jars #Preserves", created_at=datetime.now(UTC))])
    assert loaded.suggest(draft)[0].tag == "Preserves"


def test_a_typed_hashtag_is_evidence_and_is_not_repeated(loaded):
    found = tags(loaded.suggest("#repaircafe", min_score=0))
    assert "RepairCafe" not in found
    assert {"BikeRepair", "Volunteering"} & set(found[:2])


def test_the_author_tips_the_balance(recommender):
    recommender.add(stream(600))
    for author in (2, 5):
        found = tags(recommender.suggest("t1word1 t1word2", f"author{author}", min_score=0))
        assert [tag for tag in found if tag.startswith("Club")][:1] == [f"Club{author}"]


def test_a_burst_overtakes_an_old_favourite(recommender):
    old = [Post(f"match report {n} #OldCup", None, START + timedelta(days=n)) for n in range(60)]
    burst = START + timedelta(days=200)
    new = [Post(f"match report {n} #NewCup", None, burst + timedelta(minutes=n)) for n in range(6)]
    recommender.add(old + new)
    assert recommender.suggest("match report", at=burst + timedelta(minutes=9))[0].tag == "NewCup"
    assert recommender.suggest("match report", at=burst)[0].tag == "OldCup"


def test_a_name_in_the_draft_can_become_a_new_hashtag(loaded):
    found = loaded.suggest("A ride through the Ostrel Marshes", k=40, min_score=0, explain=True)
    [new] = [suggestion for suggestion in found if suggestion.tag == "OstrelMarshes"]
    assert new.reasons == ("A new hashtag, made from the draft's own words.",)


def test_a_larger_k_only_lengthens_the_list(recommender):
    posts = stream(1500, topics=200)
    recommender.add(posts)
    draft = draft_of(posts[-1])
    lists = [recommender.suggest_many([draft], k, min_score=0)[0] for k in (3, 30, 45)]
    assert [len(found) for found in lists] == [3, 30, 45]
    assert lists[2][:30] == lists[1]
    assert lists[1][:3] == lists[0]


def test_a_draft_scores_the_same_alone_as_in_a_batch(recommender):
    posts = stream(700)
    recommender.add(posts)
    drafts = [draft_of(post) for post in posts]
    alone = [recommender.suggest(draft.text, draft.author, draft.created_at) for draft in drafts]
    assert recommender.suggest_many(drafts) == alone


def test_the_longest_draft_is_answered(loaded):
    draft = " ".join(f"Word{number} sourdough" for number in range(9000))[:MAX_POST_CHARACTERS]
    assert "Sourdough" in tags(loaded.suggest(draft, min_score=0, explain=True))


def test_reasons_name_terms_posts_habit_and_trend(recommender):
    posts = stream(200)
    now = posts[-1].created_at + timedelta(days=3)
    texts = ["An otter by the weir #Otters", "Two otter cubs #Otters", "The otter is back #Otters"]
    recommender.add(posts + [Post(text, "warden", now) for text in texts])
    recommender.add([Post(f"Quiet {n} #Other", None, now - timedelta(hours=n)) for n in (2, 3)])
    at = now + timedelta(minutes=5)
    best = recommender.suggest("Another otter at the weir", "warden", at, explain=True)[0]
    assert best.tag == "Otters"
    assert any(one.startswith("It has come with “otter” (3 of 3 posts)") for one in best.reasons)
    assert f"A similar post of {now:%Y-%m-%d} has it: “{texts[0]}”" in best.reasons
    assert "You used it in 3 of your last 3 tagged posts." in best.reasons
    assert "Trending: in 3 of the 3 tagged posts of the last hour." in best.reasons
