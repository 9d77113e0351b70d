"""Training examples by replay: drafts are put to an index, through the code that serves."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kg_hashtag.index.changing import build_index
from kg_hashtag.index.index import Index
from kg_hashtag.index.topics import Topics
from kg_hashtag.methods.base import Drafts
from kg_hashtag.methods.ranker.model import Encoder, Inputs
from kg_hashtag.methods.ranker.pipeline import Effort, Pipeline
from kg_hashtag.numeric.arrays import Flags, Floats, Ints
from kg_hashtag.store.posts import BATCH_SIZE, TaggedPosts
from kg_hashtag.training.archives import TaggedPost
from kg_hashtag.training.questions import Question

FIXED_POINT = 2048
"""Candidates are kept as 16-bit multiples of one over this, which halves the memory."""


class Examples(NamedTuple):
    """The fields of `Inputs`, and each candidate's chance of being right."""

    candidates: NDArray[Any]
    drafts: Floats
    filled: Flags
    labels: Floats

    @classmethod
    def joined(cls, parts: Iterable["Examples"]) -> "Examples":
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))

    def take(self, numbers: Ints) -> "Examples":
        """With the candidates as floats again."""
        taken = Examples._make(column[numbers] for column in self)
        return taken._replace(candidates=taken.candidates * np.float32(1 / FIXED_POINT))

    @property
    def inputs(self) -> Inputs:
        return Inputs(self.candidates, self.drafts, self.filled)


def index_of(posts: Sequence[TaggedPost]) -> Index:
    batches = (posts[start : start + BATCH_SIZE] for start in range(0, len(posts), BATCH_SIZE))
    return build_index((TaggedPosts(*zip(*batch, strict=True)) for batch in batches), {})


class Replay:
    def __init__(self, effort: Effort, topics: Topics) -> None:
        self.encoder = Encoder(effort.features())
        self._pipeline, self._topics = Pipeline(effort), topics

    def __call__(self, index: Index, questions: Iterable[Question]) -> Iterator[Examples]:
        waiting = iter(questions)
        while batch := list(islice(waiting, 1_000)):
            asked, authors, moments, horizons = zip(*batch, strict=True)
            drafts = Drafts(
                [one.text for one in asked], authors, np.array(moments), np.array(horizons)
            )
            lists = self._pipeline(index, self._topics, drafts)
            inputs = self.encoder(lists)
            labels = np.zeros(inputs.filled.shape, np.float32)
            for number, draft in enumerate(asked):
                keys = lists.keys(index, self._topics, drafts, number)
                labels[number, : len(keys)] = [draft.truth.get(key, 0) for key in keys]
            examples = Examples(
                (inputs.candidates * FIXED_POINT).round().astype(np.uint16), *inputs[1:], labels
            )
            yield Examples._make(column[lists.sizes["all"] > 0] for column in examples)
