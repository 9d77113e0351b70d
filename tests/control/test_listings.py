"""`hashtags`, `authors` and `room`."""

from datetime import UTC, datetime, timedelta

import pytest

from kg_hashtag import Post
from kg_hashtag.errors import InputError
from tests.engagement.test_performance import account

START = datetime(2024, 1, 1, tzinfo=UTC)


def on(day):
    return START + timedelta(days=day)


def tags(found):
    return [one.tag for one in found]


@pytest.fixture
def diary(recommender):
    days_of = {"Daily": range(120), "Was": range(0, 80, 2), "Now": range(110, 120), "Once": [3]}
    used = [tuple(tag for tag in days_of if day in days_of[tag]) for day in range(120)]
    recommender.add(Post(f"Day {day}", "a", on(day), tags=used[day]) for day in range(120))
    return recommender


def test_each_hashtag_has_its_uses_and_its_trend(diary):
    found = [(it.tag, it.uses, it.last_used, it.recent_uses, it.trend) for it in diary.hashtags()]
    assert found == [
        ("Daily", 120, on(119), 30, "steady"),
        ("Was", 40, on(78), 0, "falling"),
        ("Now", 10, on(119), 10, "rising"),
        ("Once", 1, on(3), 0, "quiet"),
    ]
    assert {one.trend for one in diary.hashtags(days=500)} == {None}


def test_hashtags_are_ordered_searched_blocked_and_joined(diary):
    assert tags(diary.hashtags(order="name")) == ["Daily", "Now", "Once", "Was"]
    assert tags(diary.hashtags(3, order="newest")) == ["Daily", "Now", "Was"]
    assert tags(diary.hashtags(containing="#W")) == ["Was", "Now"]
    diary.block("d*")
    diary.alias("once", "now")
    assert [(one.tag, one.uses) for one in diary.hashtags()] == [("Was", 40), ("Now", 11)]


def test_a_hashtag_has_the_performance_that_the_verb_gives(recommender):
    recommender.add([*account(), Post("Seldom #Owls", "ann", START)])
    expected = {one.tag: one for one in recommender.performance().hashtags} | {"Owls": None}
    assert {one.tag: one.performance for one in recommender.hashtags()} == expected


def test_empty_undated_future_and_forgotten_posts(recommender):
    assert recommender.hashtags() == recommender.authors() == []
    recommender.add([Post("One #Rain", "ann"), Post("Two #Snow", "bob")])
    recommender.add([Post("Later #Rain #Hail", "ann", datetime(2999, 1, 1, tzinfo=UTC))])
    recommender.forget(author="bob")
    assert [(it.tag, it.uses, it.last_used) for it in recommender.hashtags()] == [("Rain", 1, None)]
    assert [one.name for one in recommender.authors()] == ["ann"]
    assert [recommender.history(tag).uses for tag in ("rain", "snow")] == [1, 0]


def test_authors_are_spelled_as_in_their_newest_post(recommender):
    names = ["ann", "bob", "@Bob", None, "Joanna"]
    recommender.add(Post(f"Day {day} #Diary", name, on(day)) for day, name in enumerate(names))
    recommender.add([Post("No hashtag", "cat")])
    found = [(one.name, one.tagged_posts) for one in recommender.authors()]
    assert found == [("@Bob", 2), ("ann", 1), ("Joanna", 1)]
    assert [one.name for one in recommender.authors(1, containing="@AN")] == ["ann"]


def test_room_is_counted_as_the_platform_does(recommender):
    room = recommender.room("猫 https://example.org/a\n\n", "x", tags=["#猫", "Cat", "2024"])
    assert (room.platform, room.left, room.hashtags_left) == ("X", 280 - 2 - 1 - 23 - 2, None)
    assert room.lengths == {"猫": 3, "Cat": 4, "2024": None}
    assert recommender.room("a" * 281, "x").left == -1
    assert recommender.room("#a #b #c #d", "instagram").hashtags_left == 1
    with pytest.raises(InputError, match="no platform"):
        recommender.room("A draft", "fax")


def test_the_commands(diary, cli):
    row = cli("hashtags", "--containing", "now").stdout.splitlines()[1]
    assert row.split() == ["#Now", "10", "2024-04-29", "10", "rising"]
    assert cli("authors").stdout.splitlines()[1].split() == ["a", "120"]
    assert cli("room", "Hi #a", "instagram", "--tags", "#b c-d").stdout.splitlines() == [
        "Characters left on Instagram: 2,195 of 2,200.",
        "Hashtags left: 4.",
        "#b    2",
        "#c-d  not valid there",
    ]
