"""Two logistic regressions: whether a draft is grave news, and whether a hashtag is cheery.

`python -m kg_hashtag.training.tone` fits them to the model-labelled examples in that package.
"""

from functools import cache
from importlib import resources
from typing import NamedTuple

import numpy as np

from kg_hashtag.numeric.arrays import Floats, Ints, Record
from kg_hashtag.numeric.byte_vectors import DIMENSIONS, UNIT
from kg_hashtag.numeric.compiling import compiled_in_place

FILE = "tone.npz"
DRAFT_INPUTS = (
    "grave_promise",
    "grave_activation",
    "grave_cosine",
    "grave_word",
    "grave_phrase",
    "best_promise",
)
"""Fields of a draft's summary."""


class ToneModel(NamedTuple):
    """Each has weights for a vector's dimensions and any further inputs, then a bias."""

    grave: Floats
    cheery: Floats


@cache
def tone_model() -> ToneModel:
    with (resources.files(__package__) / FILE).open("rb") as file, np.load(file) as saved:
        return ToneModel(**saved)


@compiled_in_place
def is_grave(tone: ToneModel, summary: Record) -> bool:
    logit = _logit(tone.grave, summary.vector)
    inputs = (
        summary.grave_promise,
        summary.grave_activation,
        summary.grave_cosine,
        summary.grave_word,
        summary.grave_phrase,
        summary.best_promise,
    )
    for at in range(len(inputs)):
        logit += tone.grave[DIMENSIONS + at] * inputs[at]
    return summary.is_english and logit > 0


@compiled_in_place
def is_cheery(tone: ToneModel, candidate: Record) -> bool:
    """Or promotional."""
    return _logit(tone.cheery, candidate.vector) > 0


@compiled_in_place
def _logit(weights: Floats, vector: Ints) -> float:
    product = 0.0
    for at in range(DIMENSIONS):
        product += weights[at] * vector[at]
    return product / UNIT + weights[-1]
