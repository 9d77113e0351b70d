"""One account cannot take over with copies, and an account that repeats itself loses nothing."""

import random
from dataclasses import replace
from datetime import timedelta

import pytest

from kg_hashtag import Post
from tests.streams import draft_of, stream

POSTS = stream(1_300)
PAST, NEXT = POSTS[:1_200], POSTS[1_200:]
TEXTS = [draft_of(post).text for post in PAST]


def reworded(text, chance):
    words = text.split()
    words[chance.randrange(len(words))] = f"filler{chance.randrange(60)}"
    return f"{' '.join(words)} {chance.randrange(1000)}"


FLOODS = {
    "one text": lambda chance: f"{TEXTS[-1]} {chance.randrange(1000)}",
    "other people's posts": lambda chance: chance.choice(TEXTS),
    "reworded posts": lambda chance: reworded(chance.choice(TEXTS), chance),
    "no words": lambda chance: "",
}


def flood(kind, author="bot"):
    chance, end = random.Random(0), PAST[-1].created_at
    return [
        Post(f"{FLOODS[kind](chance)} #BuyNow #Club1", author, end + timedelta(seconds=at + 0.123))
        for at in range(500)
    ]


def precision(recommender, **settings):
    drafts = [draft_of(post).text for post in NEXT]
    found = recommender.suggest_many(drafts, k=1, method="paths", settings=settings)
    hits = [
        f"#{one.tag}".lower() in post.text.lower().split()
        for [one], post in zip(found, NEXT, strict=True)
    ]
    return sum(hits) / len(hits)


@pytest.mark.parametrize("kind", FLOODS)
def test_a_flood_moves_neither_paths_nor_trending(recommender, kind):
    recommender.add(PAST)
    before, trends = precision(recommender), [one.tag for one in recommender.trending()]
    recommender.add(flood(kind))
    assert precision(recommender) >= before > 0.8
    assert [one.tag for one in recommender.trending()] == trends != []
    if kind == "other people's posts":
        assert precision(recommender, skip_floods=False) < before - 0.1


def test_nor_trending_where_no_post_has_a_date(recommender):
    recommender.add(replace(post, created_at=None) for post in PAST)
    trends = [one.tag for one in recommender.trending()]
    copies = enumerate(flood("other people's posts"))
    recommender.add(Post(post.text, post.author, id=f"copy-{at}") for at, post in copies)
    assert {one.tag for one in recommender.trending()} == set(trends) != set()


def test_a_floods_posts_are_still_counted(engine, recommender, scores):
    recommender.add(PAST + flood("other people's posts"))
    assert [(one.tag, one.posts, one.score) for one in recommender.related("buynow")] == [
        ("Club1", 500, 1)
    ]
    found = scores(recommender, TEXTS[-1], engine="cypher")
    assert found == pytest.approx(scores(recommender, TEXTS[-1], engine="matrix"))
    assert "BuyNow" not in found


@pytest.mark.parametrize("guests", [0, 3])
def test_the_main_account_may_repeat_itself(recommender, scores, guests):
    recommender.add(replace(post, author="ann") for post in PAST[guests:])
    recommender.add(PAST[:guests] + flood("one text", "ann"))
    assert recommender.trending()[0].tag == "BuyNow"
    assert scores(recommender, TEXTS[-1]) == scores(recommender, TEXTS[-1], skip_floods=False)


def test_many_original_posts_with_one_hashtag_are_no_flood(recommender):
    chance, words = random.Random(0), [f"word{number}" for number in range(300)]
    texts = [f"{' '.join(chance.sample(words, 8))} #Live" for _ in range(500)]
    recommender.add(PAST + [Post(text, "reporter", PAST[-1].created_at) for text in texts])
    assert recommender.trending()[0].tag == "Live"
