"""The one interface of every method: drafts in, a score for each hashtag out."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.display import display
from kg_hashtag.index.index import Index
from kg_hashtag.numeric.arrays import Ints
from kg_hashtag.numeric.jobs import Job
from kg_hashtag.records.moments import end_of_present, now, to_moment
from kg_hashtag.records.posts import Post
from kg_hashtag.records.suggestions import Kind
from kg_hashtag.text.tokens import Tokens, tokenise

Scores = dict[str, float]
"""By hashtag key, in any order. Filtering, tie-breaking and top-k happen outside the methods."""


class Rated(NamedTuple):
    """A hashtag for one draft, with what the method knows of it."""

    loss: float
    """The negated score, so that the best sort first, and ties alphabetically."""
    key: str
    kind: Kind = "topic"
    is_held_back: bool = False
    """Hidden whatever its score, unless the cut-off is off."""
    spelling: str = ""
    """Of a new hashtag. The posts show how to spell the others."""


Ranking = list[Rated]
"""Sorted."""


class Tidying(NamedTuple):
    """What a list that is meant for posting leaves out, beside near-duplicates.

    These are part of the default cut-off, and so do not apply once the caller sets one.
    """

    habit_cut_off: float
    topic_cut_off: float
    """For the user's own hashtags, by their kind. A new one scores lower for the same fit."""
    least_of_best: float
    least_of_best_new: float
    """As shares of the best score that is no habit's, and of the best new hashtag's."""


@dataclass(frozen=True)
class Drafts:
    """A batch of questions."""

    texts: Sequence[str]
    authors: Sequence[str | None]
    moments: Ints
    horizons: Ints
    """Draft `i` may be told only of the index's first `horizons[i]` posts."""

    @classmethod
    def of(cls, posts: Sequence[Post], index: Index) -> "Drafts":
        """A dated draft sees strictly earlier posts; one with no date is written now."""
        present, end = now(), end_of_present()
        dates = [None if post.created_at is None else to_moment(post.created_at) for post in posts]
        return cls(
            [post.text for post in posts],
            [post.author for post in posts],
            np.array([present if date is None else date for date in dates], dtype=np.int64),
            index.post_moment.values.searchsorted(
                [end if date is None else date for date in dates]
            ),
        )

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def tokens(self) -> Tokens:
        return tokenise(self.texts)

    def in_batches(self, size: int) -> list["Drafts"]:
        if 0 < len(self) <= size:
            return [self]
        numbers = range(len(self))
        return [self.take(numbers[start : start + size]) for start in numbers[::size]]

    def take(self, numbers: Sequence[int]) -> "Drafts":
        chosen = list(numbers)
        return Drafts(
            [self.texts[number] for number in chosen],
            [self.authors[number] for number in chosen],
            self.moments[chosen],
            self.horizons[chosen],
        )


@dataclass(frozen=True)
class NoSettings:
    pass


class Method(ABC):
    """Lives as long as its corpus. It is called with the corpus locked and freshly refreshed."""

    Settings: ClassVar[type[Any]] = NoSettings
    cut_off: ClassVar[float] = 0.0
    """Scores below this are not worth showing, unless the caller says otherwise."""
    tidying: ClassVar[Tidying | None] = None
    """The published methods have none: their lists are as their papers define them."""
    from_snapshot: ClassVar[bool] = False
    """Whether it learns anew for each horizon, so that evaluation should ask it in blocks."""
    file_settings: ClassVar[tuple[str, ...]] = ()
    """The settings that open or download a file. The service refuses them."""

    def __init__(self, corpus: Corpus, settings: Any) -> None:
        self.corpus = corpus
        self.settings = settings
        self.stage_seconds: dict[str, float] = {}
        """The time spent so far in each stage, if the method times its stages."""

    def job(self, drafts: Drafts) -> Job:
        """The work of answering. Few methods can do it in plain Python."""
        return Job(math.inf)

    @abstractmethod
    def score(self, drafts: Drafts, depth: int) -> list[Scores]:
        """For each draft, at least its `depth` best hashtags, if there are so many."""

    def rate(self, drafts: Drafts, depth: int) -> list[Ranking]:
        """The same scores, best first. A method that tells kinds apart overrides this."""
        return [
            sorted(Rated(-score, key) for key, score in scores.items())
            for scores in self.score(drafts, depth)
        ]

    @abstractmethod
    def explain(self, draft: Drafts, keys: Sequence[str]) -> list[list[str]]:
        """For a batch of one draft: why each of these hashtags, in plain sentences."""

    def spell(self, drafts: Drafts, owners: Ints, keys: Sequence[str]) -> list[str]:
        """How to show each key to the draft that `owners` names."""
        index = self.corpus.index
        authors = index.author_numbers(drafts.authors)
        return display(index, keys, authors[owners], drafts.horizons[owners])
