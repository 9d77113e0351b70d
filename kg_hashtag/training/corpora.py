"""From files of posts to a trained model."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kg_hashtag.errors import InputError
from kg_hashtag.methods.ranker.model import Encoder, Model
from kg_hashtag.methods.ranker.pipeline import EFFORTS
from kg_hashtag.training.archives import archives_of, trainable_posts
from kg_hashtag.training.examples import Examples, invented, replayed
from kg_hashtag.training.learning import fit

SEED = 0
LEAST_POSTS = 50
EXAMPLES_PER_ROOT_POST = 220
"""Examples grow with the square root of a corpus's size, so that no large one drowns the others."""
MOST_EXAMPLES = 70_000
INVENTED_SHARE = 0.07
WIDTHS = {"normal": 96, "low": 32}


def corpus_examples(file: Path, effort: str, *, keep_validation_out: bool = False) -> Examples:
    entries = trainable_posts(file, keep_validation_out=keep_validation_out)
    if len(entries) < LEAST_POSTS:
        raise InputError(f"{file} has too few tagged posts to train on: {LEAST_POSTS} are needed.")
    random = np.random.default_rng(SEED)
    budget = min(MOST_EXAMPLES, EXAMPLES_PER_ROOT_POST * math.sqrt(len(entries)), 2 * len(entries))
    return Examples.joined(
        [
            examples
            for archive in archives_of(entries, random)
            for examples in replayed(
                archive, math.ceil(budget * archive.share), EFFORTS[effort], random
            )
        ]
    )


def train(corpora: Sequence[Examples], effort: str) -> Model:
    count = int(INVENTED_SHARE * sum(len(corpus.labels) for corpus in corpora))
    examples = Examples.joined([*corpora, *invented(count, EFFORTS[effort], SEED)])
    network = fit(examples, WIDTHS[effort], np.random.default_rng(SEED))
    return Model(network, Encoder(EFFORTS[effort].features()))
