"""Step four: the small network that turns features into probabilities. It needs only NumPy.

Each candidate passes through two layers. Between them it is shown the strongest activations on
its shortlist, so that it is judged against its rivals and not alone.
"""

import math
from collections.abc import Collection
from dataclasses import dataclass, fields
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from kg_hashtag.errors import InputError
from kg_hashtag.methods.ranker.pipeline import CANDIDATE_SCALES, DRAFT_SCALES, Shortlists
from kg_hashtag.numeric.arrays import Flags, Floats, Ints, Records

ONE_THREAD_PRODUCTS = 2**19 - 1
"""OpenBLAS shares out more multiplications than these. On a busy machine its threads then spin
while they wait for each other, which takes seven times as long as the work."""
_FORMER_NAMES = {
    "_turnout": "_total",
    "similar_kin": "similar_peers",
    "kin_latest": "peers_latest",
    "kinship": "peer_affinity",
    "fellow_tags": "co_tags",
    "fellow_prior": "co_tag_prior",
    "phrase_rarity": "phrase_idf",
}
"""Parts of the feature names in a model file that release 0.1 wrote."""


class Inputs(NamedTuple):
    candidates: Floats
    """[draft, candidate, feature]"""
    drafts: Floats
    """[draft, feature]"""
    filled: Flags
    """[draft, candidate]"""


class Encoder:
    """Picks the features with these names, in this order, as `log(1 + value * scale)`."""

    def __init__(self, names: Collection[str]) -> None:
        self.names = [
            name for scales in (CANDIDATE_SCALES, DRAFT_SCALES) for name in names if name in scales
        ]
        self._of_candidate, self._of_draft = (
            (
                _columns([name for name in names if name in scales], list(scales)),
                np.array([scales[name] for name in names if name in scales], np.float32),
            )
            for scales in (CANDIDATE_SCALES, DRAFT_SCALES)
        )

    def __call__(self, lists: Shortlists) -> Inputs:
        return Inputs(
            _squashed(lists.features, *self._of_candidate),
            _squashed(lists.draft_features, *self._of_draft),
            lists.filled(),
        )


def _columns(wanted: list[str], names: list[str]) -> Ints | None:
    """None for all of them, as they stand."""
    return None if wanted == names else np.array(list(map(names.index, wanted)))


def _squashed(features: Records, columns: Ints | None, scales: Floats) -> Floats:
    values: Floats = features[..., None].view(np.float32)
    if columns is not None:
        values = values.take(columns, axis=-1, mode="clip")
    values = values * scales
    values += 1
    return np.log(values, out=values)


class Activations(NamedTuple):
    first: Floats
    rivals: Floats
    second: Floats
    logits: Floats


@dataclass
class Network:
    candidate_weights: Floats
    draft_weights: Floats
    first_bias: Floats
    second_weights: Floats
    rival_weights: Floats
    second_bias: Floats
    output_weights: Floats
    output_bias: Floats

    def forward(self, inputs: Inputs) -> Activations:
        # One small product for each draft, so a score never depends on the rest of the batch.
        first = _product(inputs.candidates, self.candidate_weights)
        first += inputs.drafts[:, None] @ self.draft_weights + self.first_bias
        np.maximum(first, 0, out=first)
        first[~inputs.filled] = 0
        rivals = first.max(axis=1, keepdims=True)
        second = _product(first, self.second_weights)
        second += rivals @ self.rival_weights + self.second_bias
        np.maximum(second, 0, out=second)
        return Activations(first, rivals, second, second @ self.output_weights + self.output_bias)


def _product(values: Floats, weights: Floats) -> Floats:
    """`values @ weights`, a few columns at a time if need be, so that BLAS starts no threads."""
    width = max(16, ONE_THREAD_PRODUCTS // math.prod(values.shape[1:]) // 16 * 16)
    product = np.empty((*values.shape[:-1], weights.shape[1]), weights.dtype)
    for start in range(0, weights.shape[1], width):
        columns = slice(start, start + width)
        np.matmul(values, weights[:, columns], out=product[..., columns])
    return product


@dataclass
class Model:
    """A network, and the features that it was trained on."""

    network: Network
    encoder: Encoder

    def probabilities(self, lists: Shortlists) -> Floats:
        """[draft, candidate], and zero where there is no candidate."""
        inputs = self.encoder(lists)
        return sigmoid(self.network.forward(inputs).logits) * inputs.filled

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez(file, names=self.encoder.names, **vars(self.network))

    @classmethod
    def load(cls, path: Traversable) -> "Model":
        try:
            with path.open("rb") as file, np.load(file) as saved:
                names = saved["names"].tolist()
                network = Network(*(saved[field.name] for field in fields(Network)))
        except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
            raise InputError(f"{path} is not a readable ranker model.") from error
        for former, present in _FORMER_NAMES.items():
            names = [name.replace(former, present) for name in names]
        encoder = Encoder(names)
        if encoder.names != names:
            raise InputError(f"{path} was trained on other features. Train it again.")
        return cls(network, encoder)


def sigmoid(logits: Floats) -> Floats:
    return 1 / (1 + np.exp(np.minimum(-logits, 60)))
