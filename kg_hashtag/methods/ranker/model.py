"""The small network that turns signals into probabilities. It needs only NumPy.

Each candidate passes through two layers. Between them it is shown the strongest activations on
its shortlist, so that it is judged against its rivals and not alone.
"""

from dataclasses import dataclass, fields
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from kg_hashtag.errors import InputError
from kg_hashtag.methods.ranker.shortlist import Shortlists
from kg_hashtag.methods.ranker.signals import CANDIDATE_INPUTS, DRAFT_INPUTS
from kg_hashtag.numeric.arrays import Flags, Floats

CANDIDATES_AT_ONCE = 640
"""Few enough for the layers to stay in the processor's cache."""
INPUT_NAMES = [*CANDIDATE_INPUTS, *DRAFT_INPUTS]
_CANDIDATE_SCALES = np.array(list(CANDIDATE_INPUTS.values()), dtype=np.float32)
_DRAFT_SCALES = np.array(list(DRAFT_INPUTS.values()), dtype=np.float32)


class Inputs(NamedTuple):
    candidates: Floats
    """[draft, candidate, signal]"""
    drafts: Floats
    """[draft, signal]"""
    filled: Flags
    """[draft, candidate]"""

    @classmethod
    def of(cls, lists: Shortlists) -> "Inputs":
        candidates = lists.signals[..., None].view(np.float32)
        drafts = lists.about[..., None].view(np.float32)
        return cls(
            _squashed(candidates, _CANDIDATE_SCALES),
            _squashed(drafts, _DRAFT_SCALES),
            lists.filled(),
        )


def _squashed(signals: Floats, scales: Floats) -> Floats:
    values = signals * scales
    values += 1
    return np.log(values, out=values)


class Activations(NamedTuple):
    first: Floats
    rivals: Floats
    second: Floats
    logits: Floats


@dataclass
class Model:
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
        first = inputs.candidates @ self.candidate_weights
        first += inputs.drafts[:, None] @ self.draft_weights + self.first_bias
        np.maximum(first, 0, out=first)
        first[~inputs.filled] = 0
        rivals = first.max(axis=1, keepdims=True)
        second = first @ self.second_weights
        second += rivals @ self.rival_weights + self.second_bias
        np.maximum(second, 0, out=second)
        return Activations(first, rivals, second, second @ self.output_weights + self.output_bias)

    def probabilities(self, lists: Shortlists) -> Floats:
        """[draft, candidate], and zero where there is no candidate."""
        logits = np.empty(lists.tags.shape, np.float32)
        step = max(1, CANDIDATES_AT_ONCE // lists.tags.shape[1])
        for start in range(0, len(logits), step):
            part = Shortlists._make(column[start : start + step] for column in lists)
            logits[start : start + step] = self.forward(Inputs.of(part)).logits
        return sigmoid(logits) * lists.filled()

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez(file, names=INPUT_NAMES, **vars(self))

    @classmethod
    def load(cls, path: Traversable) -> "Model":
        try:
            with path.open("rb") as file, np.load(file) as saved:
                names = saved["names"].tolist()
                model = cls(*(saved[field.name] for field in fields(cls)))
        except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
            raise InputError(f"{path} is not a readable ranker model.") from error
        if names != INPUT_NAMES:
            raise InputError(f"{path} was trained on other signals. Train it again.")
        return model


def sigmoid(logits: Floats) -> Floats:
    return 1 / (1 + np.exp(np.minimum(-logits, 60)))
