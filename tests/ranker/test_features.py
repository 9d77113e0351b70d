"""Every candidate source and feature group against its oracle."""

import random
from datetime import timedelta

import numpy as np
import pytest

from kg_hashtag import Post, Recommender
from kg_hashtag.methods.base import Drafts
from kg_hashtag.methods.ranker.candidates import VOTE_SOURCES
from kg_hashtag.methods.ranker.features import GROUPS
from kg_hashtag.methods.ranker.pipeline import (
    CANDIDATE_SCALES,
    DRAFT_SCALES,
    EFFORTS,
    VOTES,
    Pipeline,
)
from tests.ranker import oracles
from tests.streams import START

WORDS = "river heron bread oven garden tomato cat sleep vote rain the a my morning @parks @library"
TAGS = (
    "Birds bread Baking Garden GardenDay cat sleep Vote2020 Vote21 VoteNow parks NBC rain OpenRiver"
)
DRAFTS = [
    "Bread in my oven and the garden day @parks",
    "a heron by the Open River in the rain #Birds",
    "sleep well National Bird Count vote now",
]


def archive():
    chance, when, posts = random.Random(1), START, []
    for number in range(220):
        when += timedelta(
            minutes=chance.choice([7, 45, 300, 1440, 2_000, 15_000]) if number < 214 else 9
        )
        words = chance.sample(WORDS.split(), 4)
        tags = chance.sample(TAGS.split(), chance.choice([1, 1, 2, 3, 7]))
        posts.append(Post(" #".join([" ".join(words), *tags]), f"by{chance.randrange(3)}", when))
    return [*posts, Post("one more #Novel", "by1", when + timedelta(minutes=1))]


def as_dict(record, names):
    return dict(zip(names, np.frombuffer(record.tobytes(), np.float32).tolist(), strict=True))


@pytest.fixture(scope="module")
def measured():
    """For each draft: its case, its known candidates' features by key, and its own features."""
    posts = archive()
    pipeline = Pipeline(EFFORTS["normal"]._replace(reach=10_000, voters=10_000))
    found = []
    with Recommender.temporary() as recommender:
        recommender.add(posts)
        index = recommender.corpus.refresh()
        soon, later = (posts[-1].created_at + timedelta(days=days) for days in (0.01, 3))
        anniversary = posts[-50].created_at + oracles.YEAR
        for text, when in zip(DRAFTS, [soon, later, anniversary], strict=True):
            draft = Post(text, "by1", when)
            lists = pipeline(index, Drafts.of([draft], index))
            known = range(lists.sizes["known"][0])
            keys = [index.tags.names[lists.candidates["tag"][0, at]] for at in known]
            listed = {keys[at]: as_dict(lists.features[0, at], CANDIDATE_SCALES) for at in known}
            of_draft = as_dict(lists.draft_features[0], DRAFT_SCALES)
            found.append((oracles.Case(posts, draft), listed, of_draft))
    return found


def check(measured, oracle, names):
    above_zero = set()
    for case, listed, of_draft in measured:
        for tag, features in listed.items():
            found = {name: (features | of_draft)[name] for name in names}
            expected = {name: float(value) for name, value in oracle(case, tag, listed).items()}
            assert found == pytest.approx(expected, rel=1e-3, abs=1e-5), tag
            above_zero |= {name for name, value in found.items() if value > 1e-4}
    assert above_zero == set(names)


@pytest.mark.parametrize("name", VOTE_SOURCES)
def test_a_source_votes_as_its_oracle(measured, name):
    names = [f"{kind}_{end}" for kind in VOTE_SOURCES[name].votes for end in ("share", "total")]
    check(measured, oracles.VOTE_SOURCES[name], names)


@pytest.mark.parametrize("name", GROUPS)
def test_a_group_measures_as_its_oracle(measured, name):
    check(measured, oracles.GROUPS[name], [*GROUPS[name].of_candidate, *GROUPS[name].of_draft])


def test_the_prior_and_the_features_of_retrieval(measured):
    def oracle(case, tag, listed):
        prior = sum(weight * listed[tag][f"{kind}_share"] for kind, weight in VOTES.items())
        return {
            "prior": prior / sum(VOTES.values()),
            "terms": len(case.holders),
            "known_terms": len(case.known) / len(case.holders),
            "norm": case.norm,
            "typed_tags": case.draft.text.count("#"),
            "best_similarity": max(case.similarity),
        }

    names = ["prior", "terms", "known_terms", "norm", "typed_tags", "best_similarity"]
    check(measured, oracle, names)
