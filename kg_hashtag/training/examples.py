"""Training examples by replay: a post is asked as a draft, and answered from earlier posts only."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

import numpy as np

from kg_hashtag.index.index import Index
from kg_hashtag.methods.base import Drafts
from kg_hashtag.methods.ranker.model import Encoder, Inputs
from kg_hashtag.methods.ranker.pipeline import Effort, Pipeline
from kg_hashtag.numeric.arrays import Flags, Floats, Ints
from kg_hashtag.store.posts import BATCH_SIZE, TaggedPosts
from kg_hashtag.training.archives import Archive, Entry
from kg_hashtag.training.invented import World
from kg_hashtag.training.questions import Question, question_of

QUESTIONS_PER_WORLD = 5


class Examples(NamedTuple):
    """The fields of `Inputs`, and which candidates were right."""

    candidates: Floats
    drafts: Floats
    filled: Flags
    labels: Flags

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))

    def take(self, numbers: Ints) -> "Examples":
        return Examples._make(column[numbers] for column in self)

    @property
    def inputs(self) -> Inputs:
        return Inputs(self.candidates, self.drafts, self.filled)


def replayed(
    archive: Archive, count: int, effort: Effort, random: np.random.Generator
) -> Iterator[Examples]:
    """From at most `count` of the archive's posts, each asked once."""
    entries, index = archive.entries, _index_of(archive.entries)
    asked = np.sort(random.permutation(len(entries))[:count]).tolist()
    return _examples(
        index, (question_of(entries[post], post, index, random) for post in asked), effort
    )


def invented(count: int, effort: Effort, seed: int) -> Iterator[Examples]:
    chance = Random(seed)
    for _ in range(count // QUESTIONS_PER_WORLD):
        world = World(chance)
        index = _index_of(world.archive())
        yield from _examples(
            index, (world.question(len(index)) for _ in range(QUESTIONS_PER_WORLD)), effort
        )


def _index_of(entries: list[Entry]) -> Index:
    index = Index({})
    for start in range(0, len(entries), BATCH_SIZE):
        index.extend(TaggedPosts(*zip(*entries[start : start + BATCH_SIZE], strict=True)))
    return index


def _examples(index: Index, questions: Iterator[Question], effort: Effort) -> Iterator[Examples]:
    pipeline, encoder = Pipeline(effort), Encoder(effort.features())
    while batch := list(islice(questions, 1_000)):
        texts, authors, moments, horizons, truths = zip(*batch, strict=True)
        drafts = Drafts(texts, authors, np.array(moments), np.array(horizons))
        lists = pipeline(index, drafts)
        inputs = encoder(lists)
        owners = inputs.filled.nonzero()[0].tolist()
        keys = lists.keys(index, drafts.tokens, inputs.filled)
        labels = np.zeros_like(inputs.filled)
        labels[inputs.filled] = [
            key in truths[owner] for owner, key in zip(owners, keys, strict=True)
        ]
        yield Examples(*inputs, labels).take(lists.sizes["all"].nonzero()[0])
