"""The ranker behind the interface of every method. `Ranker._rate` takes a draft to its scores."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache, partial
from importlib import resources
from itertools import pairwise, repeat
from pathlib import Path
from typing import Literal

from kg_hashtag.errors import InputError
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.index import Index
from kg_hashtag.index.topics import Topics, topics_of
from kg_hashtag.methods.base import Drafts, Method, Ranking, Rated, Scores, Tidying
from kg_hashtag.methods.ranker.context import NEW
from kg_hashtag.methods.ranker.model import Model
from kg_hashtag.methods.ranker.pipeline import (
    EFFORTS,
    NO_TOPICS,
    Batch,
    Pipeline,
    new_spelling,
)
from kg_hashtag.methods.ranker.reasons import reasons
from kg_hashtag.methods.ranker.review import KINDS, review
from kg_hashtag.methods.ranker.sentence_vectors import SentenceVectors
from kg_hashtag.methods.ranker.tone import tone_model
from kg_hashtag.numeric.arrays import Ints, Records
from kg_hashtag.numeric.jobs import Job
from kg_hashtag.numeric.threads import in_parts
from kg_hashtag.text.folding import fold
from kg_hashtag.text.variants import variants_of

SECONDS_PER_DRAFT, SECONDS_PER_CHARACTER = 0.015, 4e-4
"""In plain Python."""
CANDIDATES_IN_PART = 1_200
"""Few enough for the network's layers to stay in the processor's cache."""
SPARE = 2
"""Hashtags to give beyond those asked for, since some will be near-duplicates."""


@dataclass(frozen=True)
class RankerSettings:
    effort: Literal["normal", "low"] = "normal"
    """`low` reads fewer posts, measures fewer features and uses no knowledge."""
    model: str | None = None
    """A file written by `python -m kg_hashtag.training`, in place of the shipped model."""
    embedding_model: str | None = None
    """A folder or a Hugging Face name. It reads the draft and the newest posts as sentences."""


class Ranker(Method):
    """Scores are probabilities."""

    Settings = RankerSettings
    file_settings = ("model", "embedding_model")
    cut_off = 0.02
    tidying = Tidying(
        habit_cut_off=0.15, topic_cut_off=0.05, least_of_best=0.2, least_of_best_new=0.3
    )

    def __init__(self, corpus: Corpus, settings: RankerSettings) -> None:
        super().__init__(corpus, settings)
        own = settings.model
        self._model = Model.load(Path(own)) if own else _shipped_model(settings.effort)
        self._pipeline = Pipeline(EFFORTS[settings.effort].limited_to(self._model.encoder.names))
        self._sentences: SentenceVectors | None = None
        if settings.embedding_model:
            if not self._pipeline.effort.understands:
                raise InputError(
                    "embedding_model does nothing with effort=low, which reads no vectors."
                )
            self._sentences = SentenceVectors(corpus, settings.embedding_model)

    def job(self, drafts: Drafts) -> Job:
        if self._sentences:
            return super().job(drafts)
        characters = sum(map(len, drafts.texts))
        return Job(len(drafts) * SECONDS_PER_DRAFT + characters * SECONDS_PER_CHARACTER)

    def score(self, drafts: Drafts, depth: int) -> list[Scores]:
        return [{one.key: -one.loss for one in ranking} for ranking in self.rate(drafts, depth)]

    def rate(self, drafts: Drafts, depth: int) -> list[Ranking]:
        if self._sentences and len(drafts) != 1:  # Each has its own newest posts.
            return [self.rate(drafts.take([number]), depth)[0] for number in range(len(drafts))]
        usual = self._rate(drafts, 0, depth)
        if depth <= self._pipeline.effort.known_tags:
            return usual
        # Room for twice as many, since some turn out to be near-duplicates.
        deeper = self._rate(drafts, 2 * depth, depth)
        return [_continued(*both) for both in zip(usual, deeper, strict=True)]

    def explain(self, draft: Drafts, keys: Sequence[str]) -> list[list[str]]:
        topics, known_tags = self._topics(), self._pipeline.effort.known_tags + 2 * len(keys)
        with self._batch(topics, draft) as batch:
            lists = self._pipeline.run(batch, range(1), known_tags)
        return reasons(self.corpus, topics, draft, lists, keys)

    def _topics(self) -> Topics:
        return topics_of(self.corpus) if self._pipeline.effort.understands else NO_TOPICS

    @contextmanager
    def _batch(self, topics: Topics, drafts: Drafts) -> Iterator[Batch]:
        index, sentences = self.corpus.index, self._sentences
        with topics.correcting(index) if topics.corrected else nullcontext():
            if not sentences:
                yield Batch.of(index, topics, drafts)
                return
            [text], [horizon] = drafts.texts, drafts.horizons.tolist()
            with sentences.in_index(horizon):
                yield Batch.of(index, topics, drafts, sentences.of_draft(text))

    def _rate(self, drafts: Drafts, known_tags: int, depth: int) -> list[Ranking]:
        def judge(part: range) -> tuple[Ints, Records]:
            lists = self._pipeline.run(batch, part, known_tags)
            chances = self._model.probabilities(lists)
            return review(lists, chances, tone_model(), depth + SPARE, self.cut_off)

        topics, part_size = self._topics(), CANDIDATES_IN_PART // self._pipeline.width(known_tags)
        with self._batch(topics, drafts) as batch:
            parts = in_parts(judge, len(drafts), part_size)
        return [
            ranking
            for part, (offsets, verdicts) in parts
            for ranking in self._rankings(topics, drafts, part, offsets.tolist(), verdicts)
        ]

    def _rankings(
        self, topics: Topics, drafts: Drafts, part: range, offsets: list[int], verdicts: Records
    ) -> Iterator[Ranking]:
        index, tags = self.corpus.index, verdicts["tag"].tolist()
        names = index.tags.names
        columns = (
            verdicts["loss"].tolist(),
            ["" if tag == NEW else names[tag] for tag in tags],
            map(KINDS.__getitem__, verdicts["kind"].tolist()),
            verdicts["is_held_back"].tolist(),
            repeat(""),
        )
        rated = list(map(_rated, zip(*columns, strict=False)))
        for number, (start, end) in zip(part, pairwise(offsets), strict=True):
            ranking = rated[start:end]
            if NEW in tags[start:end]:
                ranking = _with_new_keys(index, topics, drafts, number, ranking, verdicts[start:])
            yield sorted(ranking)


@cache
def _shipped_model(effort: str) -> Model:
    """One for all data folders, since a service opens and closes thousands of collections."""
    return Model.load(resources.files(__package__) / f"{effort}.npz")


_rated = partial(tuple.__new__, Rated)
"""As `Rated._make`, in a third of the time."""


def _with_new_keys(
    index: Index, topics: Topics, drafts: Drafts, draft: int, ranking: Ranking, verdicts: Records
) -> Ranking:
    """Spell out one draft's new hashtags. Each key keeps its first place."""
    by_key: dict[str, Rated] = {}
    for place, one in enumerate(ranking):
        if one.kind == "new":
            verdict = verdicts[place]
            spelling = new_spelling(topics, drafts, draft, verdict)
            key = index.canonical(fold(spelling))
            if own := _own_variant(index, key, drafts.horizons[draft]):
                one = Rated(one.loss, own, "topic", one.is_held_back)
            elif verdict["is_phrase"] and _overlaps(key, by_key):
                continue
            else:
                shown = spelling if key == fold(spelling) else key  # An alias shows its target.
                one = Rated(one.loss, key, "new", one.is_held_back, shown)
        by_key.setdefault(one.key, one)
    return list(by_key.values())


def _own_variant(index: Index, key: str, horizon: int) -> str | None:
    """The user's hashtag that differs at most in its ending."""
    known = filter(index.tags.numbers.__contains__, (key, *variants_of(key)))
    return next((own for own in known if index.is_used(own, horizon)), None)


def _overlaps(key: str, better: Iterable[str]) -> bool:
    """Beside `#WrigleyField`, the draft's word Wrigley adds nothing."""
    return any(key in other or (other in key and len(other) > len(key) / 2) for other in better)


def _continued(usual: Ranking, deeper: Ranking) -> Ranking:
    """Rank a longer shortlist's further tags last, so that a larger k only lengthens a list."""
    listed = {one.key for one in usual}
    further = [one for one in deeper if one.key not in listed]
    if not further or not usual:
        return usual
    shrink = min(1, 0.99 * usual[-1].loss / further[0].loss)
    return usual + [one._replace(loss=one.loss * shrink) for one in further]
