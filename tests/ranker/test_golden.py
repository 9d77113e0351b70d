"""Scores that must not change by accident."""

from datetime import datetime
from pathlib import Path

import pytest

from tests.streams import draft_of, stream

RELEASED_MODEL = Path(__file__).with_name("release-0.1.npz")
RELEASED_SCORES = {
    150: {"topic2": 0.8369, "topic3": 0.1262, "topic4": 0.1219},
    400: {"topic6": 0.8847, "club3": 0.1949, "topic5": 0.0837},
    599: {"topic7": 0.9374, "club1": 0.1915, "topic5": 0.1876},
}
SHIPPED_SCORES = {
    "Spotted a cormorant by the river": {
        "RiverLife": 0.5414,
        "Birding": 0.3615,
        "Seabirds": 0.0402,
    },
    "My first ciabatta": {"Baking": 0.4074, "ShopLocal": 0.1161, "Ciabatta": 0.1081},
    "More solar panels for the hall roof": {
        "SolarPower": 0.7468,
        "CommunityEnergy": 0.1982,
        "ClimateAction": 0.1088,
    },
}
"""They change with the weights, the word vectors and the starter vocabulary."""


@pytest.mark.parametrize("draft", SHIPPED_SCORES)
def test_the_shipped_model_s_scores(recommender, example_posts, draft):
    recommender.load(example_posts)
    found = recommender.suggest(draft, at=datetime(2027, 1, 1), k=3, min_score=0)
    assert {one.tag: one.score for one in found} == pytest.approx(SHIPPED_SCORES[draft], abs=1e-3)


def test_a_model_file_of_the_first_release_gives_that_release_s_scores(recommender):
    posts = stream(600)
    recommender.add(posts)
    drafts = [draft_of(posts[number]) for number in RELEASED_SCORES]
    found = recommender.suggest_many(
        drafts, 3, min_score=0, settings={"model": str(RELEASED_MODEL)}
    )
    for suggestions, expected in zip(found, RELEASED_SCORES.values(), strict=True):
        # The network sees a hashtag's rivals, and the new ones among those are not that release's.
        assert {one.tag.lower(): one.score for one in suggestions} == pytest.approx(
            expected, abs=5e-4
        )
