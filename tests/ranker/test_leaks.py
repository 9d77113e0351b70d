import random
import re
from dataclasses import replace

import pytest

from kg_hashtag import Recommender
from kg_hashtag.evaluation.testbed import System, Testbed
from kg_hashtag.index import index_file
from tests.streams import draft_of, stream


@pytest.mark.parametrize("method", ["ranker", "nearest", "popular"])
def test_an_answer_does_not_change_when_later_posts_change(method):
    posts = stream(500)
    moment = posts[300].created_at
    past = [post for post in posts if post.created_at < moment]
    drafts = [replace(draft_of(post), created_at=moment) for post in posts[280:340]]
    # These would give everything away: the same words, at the same moment, with new spellings.
    giveaways = [replace(draft, text=f"{draft.text} #Answer #TOPIC1 #Filler3") for draft in drafts]
    found = []
    for later in ([], posts[len(past) :], giveaways):
        with Recommender.temporary() as recommender:
            recommender.add(past + later)
            found.append(recommender.suggest_many(drafts, 10, method, 0, explain=True))
    assert all(found[0])
    assert found[0] == found[1] == found[2]


def in_english(posts):
    """Only real words have vectors and concepts."""
    words = [
        "kitten",
        "bread",
        "guitar",
        "river",
        "tomato",
        "bicycle",
        "coffee",
        "football",
        "piano",
        "heron",
    ]
    return [
        replace(post, text=re.sub(r"t(\d+)word", lambda m: f"{words[int(m[1]) % 10]} ", post.text))
        for post in posts
    ]


def test_meaning_depends_on_no_later_post_no_batch_and_no_history_of_the_index(monkeypatch):
    monkeypatch.setattr(index_file, "SAVE_AFTER_POSTS", 1)
    posts = in_english(stream(160))
    drafts = [draft_of(post) for post in posts[60:100]]
    with Recommender.temporary() as bulk:
        bulk.add(posts[:100])
        expected = bulk.suggest_many(drafts, 30, min_score=0, explain=True)
    assert any(one.kind == "new" for found in expected for one in found)
    with Recommender() as grown:
        for post in posts:
            grown.add([post])
            grown.corpus.refresh()
        assert grown.suggest_many(drafts, 30, min_score=0, explain=True) == expected
    with Recommender() as reopened:
        alone = [reopened.suggest_many([one], 30, min_score=0, explain=True)[0] for one in drafts]
    assert alone == expected


def test_shuffled_hashtags_score_no_better_than_popular():
    posts = stream(15_000)
    # One hashtag a post: otherwise the most used ones are not those that recall rewards most.
    texts, tags = zip(*(post.text.split(" #")[:2] for post in posts), strict=True)
    tags = random.Random(0).sample(tags, len(tags))
    shuffled = [
        replace(post, text=f"{text} #{tag}")
        for post, text, tag in zip(posts, texts, tags, strict=True)
    ]

    def lead_over_popular(archive):
        with Testbed.open(archive) as testbed:
            popular, ranker = testbed.evaluate([System("popular"), System("ranker")])
        return ranker.p_at_1 - popular.p_at_1, ranker.r_at_5 - popular.r_at_5

    # The margin is two standard errors of 3,000 queries.
    assert max(lead_over_popular(shuffled)) < 0.015
    assert min(lead_over_popular(posts)) > 0.3
