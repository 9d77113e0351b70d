"""The draft's understanding, every candidate source and every feature group against its oracle."""

import random
from datetime import timedelta
from typing import NamedTuple

import numpy as np
import pytest

from kg_hashtag import Post, Recommender
from kg_hashtag.index.topics import topics_of
from kg_hashtag.knowledge.sources import knowledge_of
from kg_hashtag.knowledge.topic_graph import LEMMA, SENSE
from kg_hashtag.methods.base import Drafts
from kg_hashtag.methods.ranker.candidates import NEW_TAG_SOURCES, VOTE_SOURCES
from kg_hashtag.methods.ranker.context import NONE
from kg_hashtag.methods.ranker.features import GROUPS
from kg_hashtag.methods.ranker.pipeline import (
    CANDIDATE_SCALES,
    DRAFT_SCALES,
    EFFORTS,
    VOTES,
    Pipeline,
)
from kg_hashtag.numeric.arrays import offsets_of
from kg_hashtag.numeric.byte_vectors import UNIT
from kg_hashtag.numeric.hashing import numbering
from tests.ranker import oracles
from tests.ranker.oracles import candidates, understanding
from tests.ranker.oracles.case import YEAR, Case
from tests.streams import START

WORDS = "river heron bread oven garden tomato cat sleep vote rain the a my morning @parks @library"
TAGS = (
    "Birds bread Baking Garden GardenDay cat sleep Vote2020 Vote21 VoteNow parks NBC rain OpenRiver"
)
DRAFTS = [
    "Bread in my oven and the garden day @parks",
    "a heron by the Open River in the rain #Birds",
    "sleep well National Bird Count vote now",
    "a river loaf and the wadlings of Ostrel by my plotling with feathers",
]
WITH_VECTORS = {"meaning", "concept", "concepts"}
"""Vectors are kept as bytes, so one is only nearly of length 1."""


class Measured(NamedTuple):
    case: Case
    listed: dict
    new: dict
    """Both give each candidate's features by its key."""
    new_by_source: dict
    of_draft: dict
    summary: np.void


def archive():
    chance, when, posts = random.Random(1), START, []
    for number in range(220):
        when += timedelta(
            minutes=chance.choice([7, 45, 300, 1440, 2_000, 15_000]) if number < 214 else 9
        )
        words = chance.sample(WORDS.split(), 4)
        tags = [f"#{tag}" for tag in chance.sample(TAGS.split(), chance.choice([1, 1, 2, 3, 7]))]
        if number % 4 == 0:
            words.insert(0, tags.pop(0))
        posts.append(Post(" ".join(words + tags), f"by{chance.randrange(3)}", when))
    return [*posts, Post("one more #Novel", "by1", when + timedelta(minutes=1))]


def tiny_topics(recommender, folder):
    """The oracle's vocabulary as the product reads it, with no word leading to WordNet."""
    (file := folder / "tiny.ttl").write_text(understanding.turtle())
    recommender.remove_ontology("starter")
    recommender.load_ontology(file)
    recommender.corpus.refresh()
    topics, knowledge = topics_of(recommender.corpus), knowledge_of(recommender.corpus.store)
    is_own = topics.graph.labels["concept"] >= knowledge.table.synsets
    labels = topics.graph.labels[is_own]
    names = np.array([knowledge.label(concept) for concept in labels["concept"].tolist()])
    assert set(names) == set(understanding.VOCABULARY)
    is_unsure = (names == understanding.UNSURE) & (labels["kind"] == LEMMA)
    labels["kind"][is_unsure], labels["weight"][is_unsure] = SENSE, understanding.SENSE_WEIGHT
    slots, keys, places = numbering(
        topics.graph.keys.repeat(np.diff(topics.graph.first_labels))[is_own]
    )
    firsts = offsets_of(np.bincount(places)).astype(topics.graph.first_labels.dtype)
    graph = topics.graph._replace(slots=slots, keys=keys, first_labels=firsts, labels=labels)
    return topics._replace(graph=graph)


def as_dict(record, names):
    return dict(zip(names, np.frombuffer(record.tobytes(), np.float32).tolist(), strict=True))


def measure(pipeline, index, topics, case):
    drafts = Drafts.of([case.draft], index)
    lists = pipeline(index, topics, drafts)
    listed, new, by_source = {}, {}, {name: [] for name in NEW_TAG_SOURCES}
    for at, key in enumerate(lists.keys(index, topics, drafts, 0)):
        features = as_dict(lists.features[0, at], CANDIDATE_SCALES)
        if at < lists.sizes["known"][0]:
            listed[key] = features
        else:
            new[key] = features
            is_customary = lists.candidates["hashtag"][0, at] != NONE
            by_source["vocabulary" if is_customary else "phrases"].append(key)
    of_draft = as_dict(lists.draft_features[0], DRAFT_SCALES)
    return Measured(case, listed, new, by_source, of_draft, lists.summaries[0])


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    posts = archive()
    pipeline = Pipeline(EFFORTS["normal"]._replace(reach=10_000, voters=10_000))
    with Recommender.temporary() as recommender:
        recommender.add(posts)
        topics = tiny_topics(recommender, tmp_path_factory.mktemp("vocabulary"))
        index = recommender.corpus.refresh()
        copies = set(index.post_is_copy.values.nonzero()[0].tolist())
        soon, later = (posts[-1].created_at + timedelta(days=days) for days in (0.01, 3))
        times = [soon, later, posts[-50].created_at + YEAR, later]
        return [
            measure(pipeline, index, topics, Case(posts, Post(text, "by1", when), copies))
            for text, when in zip(DRAFTS, times, strict=True)
        ]


def check(measured, oracle, names, *, with_vectors=False, with_new=False):
    """What an oracle leaves out is zero. Each feature must be above zero for some candidate."""
    above_zero = set()
    for one in measured:
        for tag, features in (one.listed | one.new if with_new else one.listed).items():
            found = {name: (features | one.of_draft)[name] for name in names}
            expected = dict.fromkeys(names, 0) | oracle(one.case, tag, one.listed)
            assert found == pytest.approx(
                {name: float(value) for name, value in expected.items()},
                rel=1e-3,
                abs=2e-3 if with_vectors else 1e-5,
            ), (one.case.draft.text, tag)
            above_zero |= {
                name for name, value in found.items() if value > (1e-2 if with_vectors else 1e-4)
            }
    assert above_zero == set(names)


def test_a_draft_is_understood_as_by_its_oracle(measured):
    for one in measured:
        meaning, summary = one.case.meaning, one.summary
        grave = meaning.concepts.get("gloomtide", understanding.Reached())
        assert summary["vector"] / UNIT == pytest.approx(meaning.vector, abs=1.1 / UNIT)
        expected = {
            "length": meaning.length,
            "concepts": len(meaning.concepts),
            "best_promise": meaning.best_promise,
            "grave_promise": grave.promise,
            "grave_activation": grave.activation,
            "grave_cosine": max(0, meaning.topic_cosines["gloomtide"]),
        }
        assert {name: summary[name] for name in expected} == pytest.approx(expected, abs=2e-3)
    assert any(one.summary["grave_activation"] for one in measured)


@pytest.mark.parametrize("name", VOTE_SOURCES)
def test_a_source_votes_as_its_oracle(measured, name):
    names = [f"{kind}_{end}" for kind in VOTE_SOURCES[name].votes for end in ("share", "total")]
    check(measured, candidates.VOTE_SOURCES[name], names, with_vectors=name in WITH_VECTORS)


@pytest.mark.parametrize("name", NEW_TAG_SOURCES)
def test_a_source_offers_the_new_hashtags_of_its_oracle(measured, name):
    earlier = list(NEW_TAG_SOURCES)[: list(NEW_TAG_SOURCES).index(name)]
    for one in measured:
        taken = [*one.listed, *(key for source in earlier for key in one.new_by_source[source])]
        assert one.new_by_source[name] == candidates.NEW_TAG_SOURCES[name](one.case, taken)
    assert sum(len(one.new_by_source[name]) for one in measured) > len(measured)


@pytest.mark.parametrize("name", GROUPS)
def test_a_group_measures_as_its_oracle(measured, name):
    names, knows = [*GROUPS[name].of_candidate, *GROUPS[name].of_draft], name in WITH_VECTORS
    check(
        measured,
        oracles.GROUPS[name],
        names,
        with_vectors=knows,
        with_new=knows or name == "custom",
    )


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
