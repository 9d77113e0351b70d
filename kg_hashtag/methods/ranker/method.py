"""The ranker behind the interface of every method. `Ranker._rate` takes a draft to its scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources
from itertools import islice
from pathlib import Path
from typing import Literal

from kg_hashtag.errors import InputError
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.index import Index
from kg_hashtag.index.topics import Topics, topics_of
from kg_hashtag.methods.base import Drafts, Method, Rating, Scores, Tidying
from kg_hashtag.methods.ranker.context import NEW
from kg_hashtag.methods.ranker.model import Model
from kg_hashtag.methods.ranker.pipeline import (
    EFFORTS,
    NO_TOPICS,
    Pipeline,
    Shortlists,
    new_spelling,
)
from kg_hashtag.methods.ranker.reasons import reasons
from kg_hashtag.methods.ranker.review import review
from kg_hashtag.methods.ranker.sentence_vectors import SentenceVectors
from kg_hashtag.methods.ranker.tone import tone_model
from kg_hashtag.numeric.jobs import Job
from kg_hashtag.text.folding import fold
from kg_hashtag.text.variants import variants_of

SECONDS_PER_DRAFT, SECONDS_PER_CHARACTER = 0.015, 4e-4
"""In plain Python."""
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
        shipped = resources.files(__package__) / f"{settings.effort}.npz"
        self._model = Model.load(Path(settings.model) if settings.model else shipped)
        self._pipeline = Pipeline(EFFORTS[settings.effort].limited_to(self._model.encoder.names))
        self._sentences: SentenceVectors | None = None
        if settings.embedding_model:
            if not self._pipeline.effort.understands:
                raise InputError(
                    "embedding_model does nothing with effort=low, which reads no vectors."
                )
            self._sentences = SentenceVectors(corpus, settings.embedding_model)

    def job(self, drafts: Drafts) -> Job:
        characters = sum(map(len, drafts.texts))
        return Job(len(drafts) * SECONDS_PER_DRAFT + characters * SECONDS_PER_CHARACTER)

    def score(self, drafts: Drafts, depth: int) -> list[Scores]:
        return [rating.scores for rating in self.rate(drafts, depth)]

    def rate(self, drafts: Drafts, depth: int) -> list[Rating]:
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
        lists = self._shortlists(topics, draft, known_tags)
        return reasons(self.corpus, topics, draft, lists, keys)

    def _topics(self) -> Topics:
        return topics_of(self.corpus) if self._pipeline.effort.understands else NO_TOPICS

    def _shortlists(self, topics: Topics, drafts: Drafts, known_tags: int) -> Shortlists:
        index, sentences = self.corpus.index, self._sentences
        if not sentences:
            return self._pipeline(index, topics, drafts, known_tags)
        [text], [horizon] = drafts.texts, drafts.horizons.tolist()
        with sentences.in_index(horizon):
            return self._pipeline(index, topics, drafts, known_tags, sentences.of_draft(text))

    def _rate(self, drafts: Drafts, known_tags: int, depth: int) -> list[Rating]:
        index, topics = self.corpus.index, self._topics()
        lists = self._shortlists(topics, drafts, known_tags)
        chances = self._model.probabilities(lists)
        counts, verdicts = review(lists, chances, tone_model(), depth + SPARE, self.cut_off)

        ratings, names, each_verdict = [], index.tags.names, iter(verdicts.tolist())
        for number, count in enumerate(counts.tolist()):
            scores, habits, new, held_back = rating = Rating.of({})
            for column, tag, chance, is_phrase, is_habit, is_held_back in islice(
                each_verdict, count
            ):
                if tag == NEW:
                    candidate = lists.candidates[number, column]
                    spelling = new_spelling(topics, drafts, number, candidate)
                    key = _own_or_new_key(index, drafts.horizons[number], spelling, new)
                    if is_phrase and key in new and _overlaps(key, scores):
                        continue
                else:
                    key = names[tag]
                if key not in scores:
                    scores[key] = chance
                    if is_habit:
                        habits.add(key)
                    if is_held_back:
                        held_back.add(key)
            ratings.append(rating)
        return ratings


def _own_or_new_key(index: Index, horizon: int, spelling: str, new: dict[str, str]) -> str:
    """The user's hashtag that differs at most in its ending. If there is none, note the new one."""
    key = index.canonical(fold(spelling))
    for own in filter(index.tags.numbers.__contains__, (key, *variants_of(key))):
        if index.is_used(own, horizon):
            return own
    new.setdefault(key, spelling if key == fold(spelling) else key)  # An alias shows its target.
    return key


def _overlaps(key: str, better: Scores) -> bool:
    """Beside `#WrigleyField`, the draft's word Wrigley adds nothing."""
    return any(key in other or (other in key and len(other) > len(key) / 2) for other in better)


def _continued(usual: Rating, deeper: Rating) -> Rating:
    """Rank a longer shortlist's further tags last, so that a larger k only lengthens a list."""
    further = {key: score for key, score in deeper.scores.items() if key not in usual.scores}
    if not further or not usual.scores:
        return usual
    shrink = min(1, 0.99 * min(usual.scores.values()) / max(further.values()))
    return Rating(
        usual.scores | {key: score * shrink for key, score in further.items()},
        usual.habits | (deeper.habits & further.keys()),
        deeper.new | usual.new,
        usual.held_back | (deeper.held_back & further.keys()),
    )
