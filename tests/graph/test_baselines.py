import math
import random
from itertools import combinations

import numpy as np
import pytest

from kg_hashtag.errors import InputError
from kg_hashtag.research.baselines.word_by_word import PromoVote

METHODS = ["paths", "vote", "sum", "promo-vote", "promo-sum", "bayes", "rules", "rules-graph"]


@pytest.fixture
def flickr(recommender, hourly):
    recommender.add(hourly("a #M", *["a #N"] * 9, *["b #M"] * 2, *["b #P"] * 10))
    return recommender


def test_the_worked_promotion():
    promoted = PromoVote.promotion.of(np.array([2.0]), np.array([100.0]), np.array([1000.0]))
    assert promoted == pytest.approx([0.3918], abs=1e-4)


def test_the_worked_votes_and_sums(flickr, scores):
    assert scores(flickr, "a b", "vote") == {"M": 2, "N": 1, "P": 1}
    assert scores(flickr, "a b", "sum") == {"M": 3, "N": 9, "P": 10}
    assert scores(flickr, "a b", "vote", m=1) == {"N": 1, "P": 1}
    assert scores(flickr, "a", "sum", normalise=True) == {"M": 0.1, "N": 0.9}


def test_promotion_weighs_rank_and_frequency(flickr, scores):
    vote = 4 / 5 * 9 / (18 - math.log(10)) * 11 / (22 - math.log(3))
    assert scores(flickr, "a", "promo-vote")["M"] == pytest.approx(vote)
    assert scores(flickr, "b", "promo-sum")["M"] == pytest.approx(1.5 * 12 / (24 - math.log(3)))


def test_bayes_gives_each_word_a_distribution_tilted_to_the_author(recommender, hourly, scores):
    recommender.add(hourly(("rain #wet", "ann"), *[("rain cloud #grey", "bob")] * 3))
    for stranger in (None, "cy"):
        assert scores(recommender, "rain", "bayes", stranger) == {"wet": 0.25, "grey": 0.75}
    wet, grey = 1 * 1.01 / 1.02, 3 * 0.01 / 3.02
    assert scores(recommender, "rain cloud", "bayes", "ann") == pytest.approx(
        {"wet": wet / (wet + grey), "grey": grey / (wet + grey) + 1}
    )


@pytest.mark.parametrize(("support", "confidence", "length"), [(1, 0, 3), (4, 0.3, 3), (3, 0.1, 2)])
def test_rules_equal_a_count_by_hand(recommender, hourly, scores, support, confidence, length):
    chance = random.Random(support)
    posts = [{*chance.sample("abcdefg", 3), "#" + chance.choice("wxyz")} for _ in range(120)]
    recommender.add(hourly(*(" ".join(sorted(post)) for post in posts)))
    expected = {}
    for words in [words for size in range(1, length) for words in combinations("abcd", size)]:
        holding = [post for post in posts if post >= set(words)]
        for tag in "wxyz":
            both = sum(f"#{tag}" in post for post in holding)
            if both >= support and both / len(holding) >= confidence:
                expected[tag] = max(expected.get(tag, 0), both / len(holding))
    settings = {"support": support, "confidence": confidence, "length": length}
    assert scores(recommender, "a b c d", "rules", **settings) == pytest.approx(expected)
    assert expected


def test_rule_bounds_are_inclusive_and_ties_go_by_support(recommender, hourly, scores):
    recommender.add(hourly(*["a #less"] * 30, *["b #more"] * 31, *["c #few"] * 29))
    assert list(scores(recommender, "a b c", "rules", support=30, confidence=1)) == ["more", "less"]
    assert list(scores(recommender, "a b c", "rules", preset="paper", min_length=1)) == [
        "more",
        "less",
    ]
    [best] = recommender.suggest("b", method="rules", explain=True)
    assert best.reasons == ("Used in 31 of the 31 posts with “b”.",)
    [best] = recommender.suggest("b", method="rules", settings={"window": "39posts"}, explain=True)
    assert best.reasons == ("Used in 10 of the 10 posts with “b” in the window.",)


@pytest.mark.parametrize(
    ("method", "setting"),
    [("vote", "threshold"), ("sum", "max_tags"), ("bayes", "max_terms"), ("rules", "damp_crowded")],
)
def test_a_setting_that_would_do_nothing_is_refused(recommender, scores, method, setting):
    with pytest.raises(InputError, match=f"no setting '{setting}'"):
        scores(recommender, "a", method, **{setting: 1})


def test_rules_pass_their_confidence_along_the_graph(recommender, hourly, scores):
    recommender.add(hourly("a #x", "a #x", "#x #y", "c #z"))
    # From #x one step in three leads to #y, and no path may return to #x.
    assert scores(recommender, "a", "rules-graph") == pytest.approx({"x": 1, "y": 1 / 3})
    assert scores(recommender, "c", "rules-graph") == scores(recommender, "c", "paths") != {}


@pytest.mark.parametrize("method", METHODS)
def test_batches_reasons_and_empty_corpora(recommender, hourly, method):
    assert recommender.suggest("rain", method=method) == []
    posts = hourly(*[("rain cloud #wet #grey", "ann"), ("sun #dry", "bob")] * 3)
    recommender.add(posts)
    drafts = [*hourly("rain sun", "sun", "", "rain", start=3), posts[0]]
    together = recommender.suggest_many(drafts, method=method, explain=True)
    assert together == [
        recommender.suggest(one.text, one.author, one.created_at, method=method, explain=True)
        for one in drafts
    ]
    assert [one.tag for one in together[1]] == ["dry"]
    assert all(one.reasons for found in together for one in found)
