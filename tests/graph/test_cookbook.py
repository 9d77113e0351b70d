"""The cookbook's questions about posts, people and time, each with its whole answer."""

from datetime import UTC, datetime, timedelta

import pytest

from kg_hashtag import Post
from kg_hashtag.graph.queries import cookbook

TODAY = datetime(2024, 12, 31, tzinfo=UTC)
POSTS = [
    ("Ann", 500, "the trumpet again #Jazz #Fad"),
    ("Ann", 450, "the trumpet again and again #Jazz #Fad"),
    ("Ann", 40, "a sparrow on the fence"),
    ("Ann", 35, "the sparrow is in its nest #Jazz"),
    ("Ann", 20, "and a trumpet for you #Trumpet"),
    ("Bob", 45, "here we are #Jazz"),
    ("Bob", 10, "here we go #Jazz #Trumpet"),
    ("Cy", 5, "look at its wings and feathers #Sparrow"),
    ("Cy", 3, "an owl is in the tree #Trumpet"),
    ("Cy", 0, "the bicycle is mine"),
]


def days_ago(days):
    return (TODAY - timedelta(days=days)).isoformat()


@pytest.fixture
def ask(engine, recommender):
    posts = [
        Post(text, author, TODAY - timedelta(days=days), str(days)) for author, days, text in POSTS
    ]
    scheduled = Post("later on #Fad", "Cy", datetime(2999, 1, 1, tzinfo=UTC))
    recommender.add([*posts, scheduled, Post("at no time #Undated")])
    return lambda name, **given: [
        tuple(row.values()) for row in recommender.cypher(cookbook()[name], given)
    ]


def test_people_and_time(ask):
    assert ask("who-uses", tag="Jazz") == [
        ("Ann", 3, days_ago(500), days_ago(35)),
        ("Bob", 2, days_ago(45), days_ago(10)),
    ]
    assert ask("rising") == [("Trumpet", 3, 0), ("Sparrow", 1, 0)]
    assert ask("died-out") == [("Fad", 2, days_ago(450))]
    # Ann has 6 uses. Bob's 3 are all among them, and so is 1 of Cy's 2.
    assert ask("tag-alike", author="ann") == [("Bob", 2, 0.667), ("Cy", 1, 0.25)]


def test_topics(ask):
    topics = [row[:3] for row in ask("author-topics", author="Ann")]
    assert set(topics) == {("cornet", 3, 3), ("sparrow", 2, 2)}
    assert [row[:3] for row in ask("never-tagged", author="ann")] == [("sparrow", 2, "Sparrow")]
    about = {row[0]: row[2] for row in ask("posts-about", concept="bird")}
    assert about == {"40": "sparrow", "35": "sparrow", "5": "sparrow", "3": "owl"}


def test_the_command_takes_an_author_as_people_write_it(recommender, cli):
    recommender.add([Post("here #Jazz", "Ännie"), Post("there #Jazz", "bob")])
    found = cli("cypher", "--cookbook", "tag-alike", "-p", "author=@ÄNNIE", "--csv")
    assert found.stdout == "author,shared_hashtags,overlap\nbob,1,1.0\n"
