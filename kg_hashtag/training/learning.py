"""Fitting the model: cross-entropy, by AdamW on mini-batches of drafts."""

from collections.abc import Iterable

import numpy as np

from kg_hashtag.methods.ranker.model import Encoder, Model, Network, sigmoid
from kg_hashtag.numeric.arrays import Floats
from kg_hashtag.training.examples import Examples

EPOCHS = 6
BATCH_DRAFTS = 64
LEARNING_RATE, WARM_UP_STEPS, WEIGHT_DECAY = 4e-3, 100, 0.1
LEAST_SPREAD = 0.05
WIDTHS = {"normal": 128, "low": 32}


def train(parts: Iterable[Examples], encoder: Encoder, effort: str) -> Model:
    return Model(fit(Examples.joined(parts), WIDTHS[effort], np.random.default_rng(0)), encoder)


def fit(examples: Examples, width: int, random: np.random.Generator) -> Network:
    """A model with `width` units in its first layer, and half as many in its second."""
    sample = examples.take(random.permutation(len(examples.labels))[:10_000])
    candidate_scaling = _scaling(sample.candidates[sample.filled])
    draft_scaling = _scaling(sample.drafts)
    model = _untrained(examples, width, random)
    optimiser = _AdamW(model)
    batches = max(1, len(examples.labels) // BATCH_DRAFTS)
    for epoch in range(EPOCHS):
        for at, numbers in enumerate(
            np.array_split(random.permutation(len(examples.labels)), batches)
        ):
            batch = examples.take(numbers)
            for values, (mean, spread) in [
                (batch.candidates, candidate_scaling),
                (batch.drafts, draft_scaling),
            ]:
                values -= mean
                values /= spread
            step = epoch * batches + at
            schedule = min((step + 1) / WARM_UP_STEPS, 1 - step / (EPOCHS * batches))
            optimiser.step(gradients(model, batch), LEARNING_RATE * schedule)
    # The scaling moves into the first layer, so that serving needs none.
    for weights, (mean, spread) in [
        (model.candidate_weights, candidate_scaling),
        (model.draft_weights, draft_scaling),
    ]:
        weights /= spread[:, None]
        model.first_bias -= mean @ weights
    return model


def gradients(model: Network, batch: Examples) -> Network:
    """Of the mean over drafts of their candidates' summed cross-entropy."""
    first, rivals, second, logits = model.forward(batch.inputs)
    at_logits = (sigmoid(logits) - batch.labels) * batch.filled / len(logits)
    at_second = at_logits[..., None] * model.output_weights * (second > 0)
    at_second_sum = at_second.sum(axis=1, keepdims=True)
    at_first = at_second @ model.second_weights.T.copy()
    is_strongest = (first == rivals).astype(first.dtype)
    at_rivals = at_second_sum @ model.rival_weights.T
    at_first += is_strongest * (at_rivals / is_strongest.sum(axis=1, keepdims=True))
    at_first *= first > 0
    at_first_sum = at_first.sum(axis=1)
    return Network(
        candidate_weights=_flat(batch.candidates).T @ _flat(at_first),
        draft_weights=batch.drafts.T @ at_first_sum,
        first_bias=at_first_sum.sum(axis=0),
        second_weights=_flat(first).T @ _flat(at_second),
        rival_weights=_flat(rivals).T @ _flat(at_second_sum),
        second_bias=_flat(at_second_sum).sum(axis=0),
        output_weights=at_logits.ravel() @ _flat(second),
        output_bias=at_logits.sum()[None],
    )


class _AdamW:
    def __init__(self, model: Network) -> None:
        self._parameters = list(vars(model).values())
        self._means = [np.zeros_like(values) for values in self._parameters]
        self._squares = [np.zeros_like(values) for values in self._parameters]

    def step(self, gradients: Network, rate: float) -> None:
        for values, slope, mean, square in zip(
            self._parameters, vars(gradients).values(), self._means, self._squares, strict=True
        ):
            mean += 0.1 * (slope - mean)
            # The tiny term keeps an idle unit's numbers from turning subnormal, and slow.
            square += 0.01 * (slope**2 - square) + 1e-20
            values -= rate * (
                mean / (np.sqrt(square) + 1e-8) + WEIGHT_DECAY * (values.ndim > 1) * values
            )


def _untrained(examples: Examples, width: int, random: np.random.Generator) -> Network:
    def weights(inputs: int, outputs: int, gain: float) -> Floats:
        return random.normal(0, gain / np.sqrt(inputs), (inputs, outputs)).astype(np.float32)

    return Network(
        candidate_weights=weights(examples.candidates.shape[-1], width, 0.8),
        draft_weights=weights(examples.drafts.shape[-1], width, 0.5),
        first_bias=np.zeros(width, np.float32),
        second_weights=weights(width, width // 2, 1.1),
        rival_weights=weights(width, width // 2, 0.3),
        second_bias=np.zeros(width // 2, np.float32),
        output_weights=weights(width // 2, 1, 0.4).ravel(),
        output_bias=np.full(1, -4, np.float32),  # most candidates are wrong
    )


def _scaling(rows: Floats) -> tuple[Floats, Floats]:
    return rows.mean(axis=0), rows.std(axis=0) + LEAST_SPREAD


def _flat(values: Floats) -> Floats:
    return values.reshape(-1, values.shape[-1])
