"""The eighth layer, with a real model."""

import os

import pytest

from kg_hashtag import Post
from kg_hashtag.errors import InputError
from kg_hashtag.methods.semantic.layers import LAYERS

pytest.importorskip("onnxruntime", reason="the embeddings extra is not installed")


@pytest.fixture
def model():
    name = os.environ.get("KG_HASHTAG_TEST_MODEL")
    if not name:
        pytest.skip("KG_HASHTAG_TEST_MODEL does not name a model, such as Xenova/all-MiniLM-L6-v2")
    return name


def test_sentence_vectors_take_the_place_of_word_vectors(recommender, model):
    settings = {"embedding_model": model}
    close, far = (
        recommender.similar("My flight was cancelled", other, settings=settings).layers
        for other in ("Stuck at the airport again", "A recipe for lemon cake")
    )
    assert list(close) == [*LAYERS, "embedding"]
    shipped = recommender.similar("My flight was cancelled", "Stuck at the airport again").layers
    assert close["embedding"] != shipped["embedding"]
    assert close["embedding"] > far["embedding"] + 0.2

    recommender.add(
        [Post("The bank raised my mortgage rate #money"), Post("Fishing from the bank #river")]
    )
    settings |= {f"layer_{layer}": 0 for layer in LAYERS} | {"cosine_power": 0}
    for draft, tag in (("a loan from the bank", "money"), ("trout near the bank", "river")):
        assert recommender.suggest(draft, method="semantic", settings=settings)[0].tag == tag


def test_a_folder_without_a_model_is_refused(recommender, tmp_path):
    with pytest.raises(InputError, match="Cannot open the model"):
        recommender.similar("a", "b", settings={"embedding_model": str(tmp_path)})
