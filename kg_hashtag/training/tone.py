"""Fit the tone model: `python -m kg_hashtag.training.tone --output FILE`."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from scipy.optimize import minimize

from kg_hashtag.index.index import Index
from kg_hashtag.index.topics import built_in_topics
from kg_hashtag.knowledge.embeddings import text_vectors
from kg_hashtag.methods.base import Drafts
from kg_hashtag.methods.ranker.model import sigmoid
from kg_hashtag.methods.ranker.pipeline import EFFORTS, Pipeline
from kg_hashtag.methods.ranker.tone import DRAFT_INPUTS, ToneModel
from kg_hashtag.numeric.arrays import Flags, Floats
from kg_hashtag.numeric.byte_vectors import DIMENSIONS, UNIT
from kg_hashtag.records.posts import Post
from kg_hashtag.text.tokens import tokenise
from kg_hashtag.training.strangers import labelled_drafts, labelled_rows

RIDGE = 0.5
FOLDS = 5
GRAVE_ODDS = 2.5
"""How much more a missed grave draft costs than a false alarm."""


def main(output: Annotated[Path, typer.Option(help="Where to write the model.")]) -> None:
    """Fit both regressions, and print how they do on examples that were kept out."""
    tones, texts = map(list, zip(*labelled_rows("tone.tsv"), strict=True))
    grave = draft_inputs(texts), np.array(tones) == "grave"
    # Most drafts are plain. Those with a full list of hashtags are, and they vary more.
    plain = draft_inputs([one.text for one in labelled_drafts()[0] if len(one.tags) >= 7])
    grave = np.concatenate((grave[0], plain)), np.pad(grave[1], (0, len(plain)))
    tones, words = map(list, zip(*labelled_rows("tag-tone.tsv"), strict=True))
    cheery = text_vectors(tokenise(words)) / UNIT, np.array(tones) != "sober"
    tasks = {"grave": (*grave, GRAVE_ODDS), "cheery": (*cheery, 1.0)}
    np.savez(output, **ToneModel(*(_fitted(*task) for task in tasks.values()))._asdict())
    for name, (inputs, labels, odds) in tasks.items():
        found, folds = np.zeros_like(labels), np.arange(len(labels)) % FOLDS
        for fold in range(FOLDS):
            weights = _fitted(inputs[folds != fold], labels[folds != fold], odds)
            found[folds == fold] = inputs[folds == fold] @ weights[:-1] + weights[-1] > 0
        typer.echo(
            f"{name}: {found[labels].mean():.1%} found, {found[~labels].mean():.1%} false alarms"
        )


def draft_inputs(texts: list[str]) -> Floats:
    index = Index({})
    drafts = Drafts.of(list(map(Post, texts)), index)
    summaries = Pipeline(EFFORTS["normal"])(index, built_in_topics(), drafts).summaries
    return np.column_stack(
        (summaries["vector"] / UNIT, *(summaries[name] for name in DRAFT_INPUTS))
    )


def _fitted(inputs: Floats, labels: Flags, odds: float) -> Floats:
    """Logistic regression. Only the vector's weights are shrunk."""
    inputs, costs = np.column_stack((inputs, np.ones(len(inputs)))), np.where(labels, odds, 1)
    ridge = RIDGE * (np.arange(inputs.shape[1]) < DIMENSIONS)

    def loss(weights: Floats) -> tuple[float, Floats]:
        logits = inputs @ weights
        losses = costs @ (np.logaddexp(0, logits) - labels * logits) + ridge @ weights**2 / 2
        return float(losses), inputs.T @ (costs * (sigmoid(logits) - labels)) + ridge * weights

    return minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x.astype(
        np.float32
    )


if __name__ == "__main__":
    typer.run(main)
