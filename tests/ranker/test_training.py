import subprocess
import sys
from dataclasses import replace

import msgspec
import numpy as np
import pytest

from kg_hashtag.errors import InputError
from kg_hashtag.evaluation.testbed import System, Testbed
from kg_hashtag.methods.ranker import model
from kg_hashtag.training import archives, learning, mixture
from kg_hashtag.training.examples import Examples
from tests.streams import stream


def written(path, posts):
    path.write_bytes(msgspec.json.Encoder().encode_lines(posts))
    return path


def examples_in(path):
    parts = mixture.mixture_for("normal", []).of_corpus(archives.trainable_posts(path))
    return Examples.joined(parts)


def test_the_command_trains_a_model_that_serves(tmp_path):
    corpus, output = written(tmp_path / "posts.jsonl", stream(3000)), tmp_path / "model.npz"
    command = [sys.executable, "-m", "kg_hashtag.training", corpus, "--output", output]
    subprocess.run(command, check=True)
    with Testbed.open(stream(1000, seed=1)) as testbed:
        [result] = testbed.evaluate([System("ranker", {"model": str(output)})])
    assert result.p_at_1 > 0.9


def test_the_test_tail_has_no_part_in_training(tmp_path):
    posts = stream(500)
    changed = posts[:400] + [replace(post, text=f"other {post.id} #Other") for post in posts[400:]]
    one, other = (
        examples_in(written(tmp_path / "posts.jsonl", corpus)) for corpus in (posts, changed)
    )
    assert one.labels.any()
    assert all(map(np.array_equal, one, other))


def test_gradients_match_finite_differences(tmp_path):
    examples = examples_in(written(tmp_path / "posts.jsonl", stream(100)))
    examples = examples.take(np.arange(len(examples.labels)))
    random = np.random.default_rng(0)
    fitted = learning.fit(examples, 8, random)
    network = model.Network(*(values.astype(float) for values in vars(fitted).values()))

    def loss():
        logits = network.forward(examples.inputs).logits
        losses = np.logaddexp(0, logits) - examples.labels * logits
        return losses[examples.filled].sum() / len(logits)

    for name, slopes in vars(learning.gradients(network, examples)).items():
        direction, before = random.normal(size=slopes.shape), loss()
        getattr(network, name)[...] += 1e-8 * direction
        assert (loss() - before) / 1e-8 == pytest.approx((slopes * direction).sum(), rel=1e-2), name


def test_a_model_of_other_features_is_refused(recommender, tmp_path):
    path = tmp_path / "old.npz"
    with np.load(model.__file__.replace("model.py", "normal.npz")) as shipped:
        np.savez(path, **{**shipped, "names": shipped["names"][::-1]})
    with pytest.raises(InputError, match="other features"):
        recommender.suggest("draft", settings={"model": str(path)})
