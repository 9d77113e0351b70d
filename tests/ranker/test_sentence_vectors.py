"""The default method with a real sentence model."""

import os
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from kg_hashtag import Post, Recommender
from kg_hashtag.errors import InputError
from kg_hashtag.index.post_vectors import packed
from kg_hashtag.knowledge.sentences import SentenceModel
from kg_hashtag.methods.ranker import sentence_vectors

pytest.importorskip("onnxruntime", reason="the embeddings extra is not installed")

START = datetime(2024, 3, 1, 9, 30, tzinfo=UTC)
TEXTS = [
    "The bank raised my mortgage rate #money",
    "Fishing from the bank at dawn #river",
    "Paid off the credit card at last #money",
    "A heron waded through the shallows #river",
    "Opened a savings account #money",
    "Paddled downstream past the weir #river",
]
POSTS = [Post(text, "ann", START + timedelta(days=30 * at)) for at, text in enumerate(TEXTS)]
DRAFT = "Trout were rising near the bank"


@pytest.fixture
def settings(monkeypatch):
    name = os.environ.get("KG_HASHTAG_TEST_MODEL")
    if not name:
        pytest.skip("KG_HASHTAG_TEST_MODEL does not name a model, such as Xenova/all-MiniLM-L6-v2")
    monkeypatch.setattr(sentence_vectors, "FITTING_DRAFTS", slice(1, None, 30))
    monkeypatch.setattr(sentence_vectors, "SAVE_AFTER_POSTS", 1)
    return {"embedding_model": name}


@pytest.fixture
def embedded(monkeypatch):
    """Every text that a model is given."""
    texts, embed = [], SentenceModel.embed
    monkeypatch.setattr(
        SentenceModel, "embed", lambda model, batch: texts.extend(batch) or embed(model, batch)
    )
    return texts


def scores(recommender, settings=None, **options):
    found = recommender.suggest(DRAFT, "ann", min_score=0, settings=settings, **options)
    return {one.tag: one.score for one in found}


def saved_digests(recommender):
    corpus = recommender.corpus
    files = corpus.folder.glob("cache/sentence-vectors.*")
    return [digest for file in files for digest in corpus.files.read(file)[0]["digests"]]


def test_the_model_changes_only_the_answers_that_ask_for_it(recommender, settings):
    recommender.add(POSTS)
    at = START + timedelta(days=200)
    shipped, by_model = scores(recommender, at=at), scores(recommender, settings, at=at)
    assert by_model["river"] > by_model.get("money", 0)
    assert by_model != shipped
    assert scores(recommender, at=at) == shipped


def test_the_newest_posts_take_the_models_vectors(recommender, settings, monkeypatch):
    monkeypatch.setattr(sentence_vectors, "NEWEST_POSTS", 2)
    recommender.add(POSTS)
    index = recommender.corpus.refresh()
    shipped = index.post_vectors.values.copy()
    vectors = sentence_vectors.SentenceVectors(recommender.corpus, settings["embedding_model"])
    with vectors.in_index(5):
        assert (index.post_vectors.values != shipped).any(axis=1).nonzero()[0].tolist() == [3, 4]
        assert (index.post_vectors.values[4] == packed(vectors.of_draft(TEXTS[4])[None])).all()
    assert (index.post_vectors.values == shipped).all()


def test_a_past_draft_does_not_depend_on_later_posts(recommender, settings, monkeypatch):
    monkeypatch.setattr(sentence_vectors, "NEWEST_POSTS", 2)
    at = POSTS[4].created_at
    recommender.add(POSTS[:4])
    before = scores(recommender, settings, at=at)
    recommender.add(POSTS[4:])
    drafts = [Post(DRAFT, "ann"), Post(DRAFT, "ann", at)]
    _, after = recommender.suggest_many(drafts, min_score=0, settings=settings)
    assert {one.tag: one.score for one in after} == before


def test_a_post_is_embedded_once_across_starts(recommender, settings, embedded):
    at = START + timedelta(days=200)
    for posts in (POSTS[:3], POSTS[3:]):
        recommender.add(posts)
        first = scores(recommender, settings, at=at)
    assert sum("mortgage rate" in text for text in embedded) == 1
    embedded.clear()
    with Recommender() as again:
        assert scores(again, settings, at=at) == first
    assert len(embedded) == 2  # The text by which the model is known, and the draft


def test_forget_leaves_no_vector(recommender, settings):
    recommender.add([*POSTS, Post("My secret allotment #garden", "bob", START)])
    scores(recommender, settings)
    assert len(saved_digests(recommender)) == len(POSTS) + 1
    recommender.forget(author="bob")
    assert not saved_digests(recommender)
    scores(recommender, settings)
    assert len(saved_digests(recommender)) == len(POSTS)


def test_low_effort_refuses_a_model(recommender):
    with pytest.raises(InputError, match="effort=low"):
        recommender.suggest(DRAFT, settings={"effort": "low", "embedding_model": "any"})


def test_ridge_regression_finds_a_linear_map_at_any_scale_and_offset():
    random = np.random.default_rng(0)
    inputs, weights = random.normal(size=(2_000, 8)), random.normal(size=(8, 3))
    for moved in (inputs, inputs / 100 + 5):
        found = sentence_vectors.ridge_regression(moved, inputs @ weights + 7)
        shrunk = inputs @ weights / (1 + sentence_vectors.RIDGE) + 7
        assert moved @ found["weights"] + found["bias"] == pytest.approx(shrunk, abs=0.2)
