"""Scores on a seeded stream, pinned so that a change to them is never an accident."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from tests.streams import draft_of, stream

CASES = [
    "paths",
    "paths preset=paper window=all",
    "paths hops=3 pivots=entropy pivot_count=3 window=100posts max_tags=3",
    "paths threshold=1 smoothing=0 damp_crowded=false",
    "popular",
    "vote m=3",
    "sum normalise=true",
    "promo-vote",
    "promo-sum",
    "bayes window=200posts",
    "rules",
    "rules length=2 support=5",
    "rules-graph",
]
CROWD = "".join(f" #crowd{number}" for number in range(7))


def corpus():
    posts = enumerate(stream(400))
    return [replace(post, text=post.text + CROWD * (at % 25 == 0)) for at, post in posts]


def answers(recommender, case):
    method, *settings = case.split()
    drafts = [draft_of(post) for post in corpus()[249::75]]
    settings = dict(setting.split("=") for setting in settings)
    found = recommender.suggest_many(drafts, k=3, method=method, settings=settings)
    return [{one.tag.lower(): round(one.score, 9) for one in best} for best in found]


def test_the_scores_of_paths_and_the_baselines(recommender):
    golden = json.loads(Path(__file__).with_name("golden.json").read_text())
    recommender.add(corpus())
    for case in CASES:
        assert answers(recommender, case) == [pytest.approx(best) for best in golden[case]], case
