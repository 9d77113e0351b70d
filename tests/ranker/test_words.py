"""Word segmentation, words without spaces, the test for English, and the vectors' distillation."""

from itertools import pairwise

import numpy as np
import pytest

from kg_hashtag import Post
from kg_hashtag.index.index import Index
from kg_hashtag.index.topics import built_in_topics
from kg_hashtag.knowledge.embeddings import embeddings
from kg_hashtag.methods.base import Drafts
from kg_hashtag.methods.ranker.pipeline import EFFORTS, Pipeline
from kg_hashtag.numeric.arrays import code_points
from kg_hashtag.text.segmentation import word_bounds
from kg_hashtag.text.unspaced import unspaced_words
from kg_hashtag.training import vectors
from tests.ranker.oracles.vectors import hashtag_vector, text_vector


@pytest.mark.parametrize("words", ["garden", "open river", "tomato garden party", "xqzvk garden"])
def test_letters_are_cut_into_words(words):
    letters = words.replace(" ", "")
    bounds = word_bounds(embeddings().costs, code_points([letters]).values)
    assert [letters[start:end] for start, end in pairwise(bounds)] == words.split()
    assert hashtag_vector(letters) == pytest.approx(text_vector(words), abs=0.005)


def test_only_whole_unspaced_words_are_found():
    assert unspaced_words("東京でラーメンを食べた。東京は雨") == ["東京", "ラーメン"]
    assert unspaced_words("plain words") == []


@pytest.mark.parametrize(
    ("text", "is_english"),
    [
        ("My kitten fell asleep", True),
        ("Dinner in Rio de Janeiro", True),
        ("Wir haben heute Pizza gegessen", False),
        ("Le chat dort sur la table", False),
        ("Hoy hemos comido pan con tomate", False),
    ],
)
def test_english_is_told_from_other_languages(text, is_english):
    index = Index({})
    lists = Pipeline(EFFORTS["normal"])(index, built_in_topics(), Drafts.of([Post(text)], index))
    assert lists.summaries["is_english"][0] == is_english


def test_distillation_turns_words_to_their_texts_and_shortens_the_idle_one():
    words = ["cat", "bread", "the"]
    holds = vectors._incidence([["the", "cat"], ["the", "bread"]] * 20, words)
    targets = np.array([[1, 0, 0], [-1, 0, 0]] * 20, np.float32)
    start = np.array([[0.6, 0.8, 0], [-0.6, 0, 0.8], [0, 0.6, 0.8]], np.float32)
    cat, bread, the = vectors._fitted(holds, targets, start)
    for total, target in ((the + cat, 1), (the + bread, -1)):
        assert total[0] / np.linalg.norm(total) == pytest.approx(target, abs=0.02)
    assert np.linalg.norm(the) < min(np.linalg.norm(cat), np.linalg.norm(bread))
