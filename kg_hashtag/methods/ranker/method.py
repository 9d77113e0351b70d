"""The ranker behind the interface of every method."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources
from itertools import islice
from pathlib import Path
from typing import Literal

import numpy as np

from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.display import known_spellings
from kg_hashtag.methods.base import Drafts, Method, Scores
from kg_hashtag.methods.ranker.model import Model
from kg_hashtag.methods.ranker.pipeline import EFFORTS, Pipeline
from kg_hashtag.methods.ranker.reasons import reasons
from kg_hashtag.numeric.arrays import Ints
from kg_hashtag.text.tokens import Tokens


@dataclass(frozen=True)
class RankerSettings:
    effort: Literal["normal", "low"] = "normal"
    """`low` reads fewer posts and measures fewer features."""
    model: str | None = None
    """A file written by `python -m kg_hashtag.training`, in place of the shipped model."""


class Ranker(Method):
    """Scores are probabilities."""

    Settings = RankerSettings
    file_settings = ("model",)
    cut_off = 0.02

    def __init__(self, corpus: Corpus, settings: RankerSettings) -> None:
        super().__init__(corpus, settings)
        shipped = resources.files(__package__) / f"{settings.effort}.npz"
        self._model = Model.load(Path(settings.model) if settings.model else shipped)
        self._pipeline = Pipeline(EFFORTS[settings.effort].limited_to(self._model.encoder.names))

    def score(self, drafts: Drafts, depth: int) -> list[Scores]:
        usual = self._score(drafts, 0, depth)
        if depth <= self._pipeline.effort.known_tags:
            return usual
        deeper = self._score(drafts, depth, depth)
        return [_continued(*both) for both in zip(usual, deeper, strict=True)]

    def explain(self, draft: Drafts, keys: Sequence[str]) -> list[list[str]]:
        known_tags = self._pipeline.effort.known_tags + 2 * len(keys)
        return reasons(
            self.corpus, draft, self._pipeline(self.corpus.index, draft, known_tags), keys
        )

    def spell(self, drafts: Drafts, owners: Ints, keys: Sequence[str]) -> list[str]:
        index = self.corpus.index
        authors = index.author_numbers(drafts.authors)[owners]
        known = known_spellings(index, keys, authors, drafts.horizons[owners])
        return [
            spelling or _as_typed(drafts.tokens, owners[at], keys[at])
            for at, spelling in enumerate(known)
        ]

    def _score(self, drafts: Drafts, known_tags: int, depth: int) -> list[Scores]:
        index = self.corpus.index
        lists = self._pipeline(index, drafts, known_tags)
        chances = self._model.probabilities(lists)
        # A new tag may turn out to be a known one, or one that the draft already has.
        rank = min(depth + self._pipeline.effort.new_tags, chances.shape[1])
        best = (chances >= np.sort(chances)[:, [-rank]]) & (chances > 0)
        scored = zip(lists.keys(index, drafts.tokens, best), chances[best].tolist(), strict=True)
        # Reversed, so that a known tag's score stands over that of a phrase with the same key.
        return [dict(reversed(list(islice(scored, count)))) for count in best.sum(axis=1).tolist()]


def _continued(usual: Scores, deeper: Scores) -> Scores:
    """Rank a longer shortlist's further tags last, so that a larger k only lengthens a list."""
    further = {key: score for key, score in deeper.items() if key not in usual}
    if not further:
        return usual
    shrink = min(1, 0.99 * min(usual.values()) / max(further.values()))
    return usual | {key: score * shrink for key, score in further.items()}


def _as_typed(tokens: Tokens, draft: int, key: str) -> str:
    """The draft's phrase that makes this new key, closed up: "Lake District" is `LakeDistrict`."""
    row = tokens.rows.row(draft).tolist()
    for start in range(len(row)):
        rest, typed = key, ""
        for token in row[start : start + EFFORTS["normal"].longest_phrase]:
            word = tokens.folded[token].removeprefix("@")
            if not rest.startswith(word):
                break
            rest, typed = rest[len(word) :], typed + tokens.spellings[token].removeprefix("@")
        if not rest:
            return typed
    return key
