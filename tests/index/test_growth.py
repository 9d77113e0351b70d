"""However an index came to hold its posts, it answers like one built in bulk."""

import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from kg_hashtag import Post, Recommender
from kg_hashtag.index import index_file
from tests.streams import draft_of, stream

POSTS = stream(400)
DRAFTS = [draft_of(post) for post in POSTS[::7] + stream(460, seed=1)[400:]]


def answers(recommender):
    found = recommender.suggest_many(DRAFTS, k=10, min_score=0)
    assert sum(map(len, found)) > 5 * len(DRAFTS)
    return found


def clean_answers(posts):
    with Recommender.temporary() as recommender:
        recommender.add(posts)
        return answers(recommender)


def add_one_by_one(recommender, posts):
    for post in posts:
        recommender.add([post])
        recommender.corpus.refresh()


def test_grown_post_by_post(recommender):
    add_one_by_one(recommender, POSTS)
    assert answers(recommender) == clean_answers(POSTS)


def test_grown_out_of_order(recommender):
    shuffled = random.Random(0).sample(POSTS, len(POSTS))
    add_one_by_one(recommender, shuffled)
    assert answers(recommender) == clean_answers(shuffled)


def test_edited(recommender):
    add_one_by_one(recommender, POSTS)
    edited = [
        replace(post, text=f"{post.text} more #Edited") if number % 50 == 7 else post
        for number, post in enumerate(POSTS)
    ]
    add_one_by_one(recommender, edited[7::50])
    assert answers(recommender) == clean_answers(edited) != clean_answers(POSTS)


def test_saved_reopened_and_grown(monkeypatch):
    monkeypatch.setattr(index_file, "SAVE_AFTER_POSTS", 1)
    with Recommender() as recommender:
        add_one_by_one(recommender, POSTS[:300])
    with Recommender() as recommender:
        assert not recommender.corpus.refresh().post_row.values.flags.owndata, "it is mapped"
        assert answers(recommender) == clean_answers(POSTS[:300])
        add_one_by_one(recommender, POSTS[300:])
    with Recommender() as recommender:
        assert answers(recommender) == clean_answers(POSTS)


def test_a_post_from_the_far_future_does_not_move_the_clock(recommender):
    now = datetime.now(UTC)
    shift = now - POSTS[-1].created_at - timedelta(hours=1)
    recommender.add([replace(post, created_at=post.created_at + shift) for post in POSTS])
    before = recommender.suggest(DRAFTS[3].text, "author1")
    recommender.add([Post(f"{DRAFTS[3].text} #Future", "author1", now.replace(year=2099, day=1))])
    after = recommender.suggest(DRAFTS[3].text, "author1")
    assert [found.tag for found in after] == [found.tag for found in before] != []
    assert after[0].score == pytest.approx(before[0].score, abs=1e-3)
