"""Exclusions, platforms, argument checks and the reasons for an empty answer."""

from datetime import datetime

import pytest

from kg_hashtag import Post
from kg_hashtag.errors import InputError
from kg_hashtag.records import limits
from kg_hashtag.research.baselines.popular import Popular
from kg_hashtag.text.platforms import PLATFORMS

RANKED = ["clean-up", "🌍", "2024", "AVeryLongHashtagIndeed", "東京", "sea", "sun", "a", "b", "c"]


@pytest.fixture
def suggest(recommender):
    """`popular` over posts that rank the hashtags as listed."""
    recommender.add(
        Post(f"beach {number}", created_at=datetime(2024, 1, 1), tags=RANKED[:number])
        for number in range(1, len(RANKED) + 1)
    )

    def tags(text="beach", **wishes):
        return [each.tag for each in recommender.suggest(text, method="popular", **wishes)]

    return tags


def test_exclusions_last_one_request_and_the_list_is_refilled(suggest):
    assert suggest(k=3, exclude=["#CLEAN-UP", "?", "2*", "a*"]) == ["東京", "sea", "sun"]
    assert suggest(k=1, exclude="clean-up") == ["🌍"]
    assert suggest(exclude=["*"]) == []
    assert suggest() == RANKED[:5]


def test_the_method_is_asked_again_only_for_a_short_list(suggest, monkeypatch):
    depths, score = [], Popular.score
    monkeypatch.setattr(Popular, "score", lambda *given: depths.append(given[2]) or score(*given))
    suggest(k=2, exclude=["c"])
    assert depths == [2]
    suggest(k=2, exclude=["clean-up"])
    assert depths == [2, 2, 8]


@pytest.mark.parametrize(
    ("platform", "expected"),
    [
        ("x", ["AVeryLongHashtagIndeed", "東京", "sea"]),
        ("mastodon", ["AVeryLongHashtagIndeed", "東京", "sea"]),
        ("Bluesky", ["clean-up", "🌍", "AVeryLongHashtagIndeed"]),
        ("instagram", ["🌍", "2024", "AVeryLongHashtagIndeed"]),
    ],
)
def test_only_tags_that_work_on_the_platform(suggest, platform, expected):
    assert suggest(k=3, platform=platform) == expected


@pytest.mark.parametrize(
    ("room", "expected"),
    [(2, []), (3, ["a"]), (5, ["sea"]), (6, ["東京"]), (14, ["東京", "sea", "a"])],
)
def test_the_tags_fit_together(suggest, room, expected):
    assert suggest("x" * (280 - room), platform="x") == expected


def test_instagram_counts_the_tags_already_typed(suggest):
    assert suggest("#one #two #three #four", platform="instagram") == ["🌍"]


@pytest.mark.parametrize(
    ("text", "x", "mastodon", "bluesky"),
    [
        ("cafe\u0301", 4, 4, 4),
        ("東京", 4, 2, 2),
        ("👨‍👩‍👧 🇫🇷 ❤️", 8, 5, 5),
        ("see https://example.org/a/very/long/path/indeed.", 28, 28, 32),
        ("see https://example.org/fifteen-letter", 27, 27, 30),
        ("看https://example.org/a", 25, 24, 14),
        ("example.org.", 24, 12, 12),
        ("hi @ann@example.org", 19, 7, 19),
    ],
)
def test_length_as_each_platform_counts_it(text, x, mastodon, bluesky):
    lengths = [PLATFORMS[name].length(text) for name in ("x", "mastodon", "bluesky")]
    assert lengths == [x, mastodon, bluesky]


@pytest.mark.parametrize(
    ("platform", "room", "most"),
    [("linkedin", 2993, None), ("threads", 491, 1), ("tiktok", 2193, 5), ("facebook", 63199, None)],
)
def test_the_room_and_the_hashtags_of_the_other_platforms(platform, room, most):
    rules = PLATFORMS[platform]
    assert (rules.limit - rules.length("東京 é 🌍"), rules.most_tags) == (room, most)
    assert list(filter(rules.allows, ["東京", "a_1", "2026", "clean-up", "🌍"])) == ["東京", "a_1"]


def test_a_post_for_several_platforms_keeps_the_rules_of_each(suggest):
    assert suggest(k=2, platform="bluesky, Instagram") == ["🌍", "AVeryLongHashtagIndeed"]
    # X takes the link for 23 characters, so here it is Threads that has little room.
    draft = "https://example.org/" + "a" * 475
    assert suggest(draft, k=1, platform="x") == ["AVeryLongHashtagIndeed"]
    assert suggest(draft, platform="twitter,threads") == ["東京"]


def test_threads_takes_one_hashtag(suggest):
    assert suggest(platform="threads") == ["AVeryLongHashtagIndeed"]
    assert suggest("#one", platform="threads") == []


@pytest.mark.parametrize("link", ["https://example.com", "https://example.com/a", "example.com/a"])
def test_a_link_on_x_ends_before_chinese_text(link):
    assert PLATFORMS["x"].length(f"see {link}，今天天气很好我们去公园散步") == 55


@pytest.mark.parametrize(
    "arguments",
    [
        {"k": 0},
        {"k": limits.MAX_SUGGESTIONS + 1},
        {"k": 2.5},
        {"text": None},
        {"text": "x" * (limits.MAX_POST_CHARACTERS + 1)},
        {"author": 7},
        {"at": "yesterday"},
        {"min_score": float("nan")},
        {"min_score": "0"},
        {"exclude": [7]},
        {"platform": "myspace"},
        {"method": "magic"},
    ],
)
def test_bad_arguments_are_named(recommender, arguments):
    with pytest.raises(InputError):
        recommender.suggest(**{"text": "draft"} | arguments)


def test_an_empty_folder_says_what_to_do(recommender):
    assert recommender.suggest("which of those") == recommender.suggest_many([]) == []
    assert "load" in recommender.why_no_suggestions("which of those")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"at": datetime(2020, 1, 1)}, "older than the draft"),
        ({"text": "x" * 279, "platform": "x"}, "counts 279 characters"),
        ({"exclude": ["*"]}, "blocked or excluded"),
        ({"min_score": 0.9}, "the best scores 0.2"),
    ],
)
def test_the_reason_names_what_stood_in_the_way(recommender, suggest, arguments, words):
    arguments = {"text": "beach"} | arguments
    assert suggest(**arguments) == []
    assert words in recommender.why_no_suggestions(method="popular", **arguments)
