"""From any method's scores to suggestions: filter, break ties, cut to k, spell and explain."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kg_hashtag.methods.base import Drafts, Method, Rating, Scores, Tidying
from kg_hashtag.records.suggestions import Kind, Suggestion
from kg_hashtag.store.blocks import Blocklist
from kg_hashtag.text.platforms import Platform
from kg_hashtag.text.variants import variants_of

BATCH_SIZE = 500
DEEPER = 4
"""How many times more hashtags to ask for when filters leave a list short."""
SHORTEST_TAG = " #a"

Ranking = list[tuple[float, str]]
"""Negated scores with their keys, so that ties go alphabetically."""


@dataclass(frozen=True)
class Criteria:
    """What the caller wants of each draft."""

    k: int = 5
    min_score: float | None = None
    explain: bool = False
    unwanted: Sequence[Blocklist] = ()
    platform: Platform | None = None
    new: bool = True
    """Whether hashtags that none of the posts has may be offered."""


def answer(method: Method, drafts: Drafts, criteria: Criteria) -> list[list[Suggestion]]:
    """The one way from drafts to suggestions, for serving and evaluation alike."""
    with method.job(drafts):
        return [
            suggestions
            for batch in drafts.in_batches(BATCH_SIZE)
            for suggestions in _answer_batch(method, batch, criteria)
        ]


def _answer_batch(method: Method, drafts: Drafts, criteria: Criteria) -> list[list[Suggestion]]:
    ratings, ranked = zip(*_choose(method, drafts, criteria, criteria.k), strict=True)
    owners = np.arange(len(drafts)).repeat([len(best) for best in ranked])
    spellings = iter(method.spell(drafts, owners, [key for best in ranked for _, key in best]))
    answers = [
        [
            Suggestion(rating.new.get(key, spelling), -loss, (), _kind(rating, key))
            for (loss, key), spelling in zip(best, spellings, strict=False)
        ]
        for rating, best in zip(ratings, ranked, strict=True)
    ]
    if criteria.explain:
        for number, best in enumerate(ranked):
            reasons = (
                method.explain(drafts.take([number]), [key for _, key in best]) if best else []
            )
            for suggestion, sentences in zip(answers[number], reasons, strict=True):
                suggestion.reasons = tuple(sentences)
    return answers


def _choose(
    method: Method, drafts: Drafts, criteria: Criteria, depth: int
) -> list[tuple[Rating, Ranking]]:
    """Each draft's best k that pass every filter, looking deeper for those left short."""
    canonical = method.corpus.index.canonical
    floor = method.cut_off if criteria.min_score is None else criteria.min_score
    typed = drafts.tokens.tag_keys()
    depth += max(map(len, typed))
    chosen, short = [], []
    for number, rating in enumerate(method.rate(drafts, depth)):
        best = _ranking(rating.scores, floor)
        may_be_more, has_room = depth <= len(best) == len(rating.scores), True
        if rating.held_back and criteria.min_score != 0:
            best = [entry for entry in best if entry[1] not in rating.held_back]
        if not criteria.new:
            best = [entry for entry in best if entry[1] not in rating.new]
        if typed[number]:
            present = set(map(canonical, typed[number]))
            best = [entry for entry in best if entry[1] not in present]
        for unwanted in criteria.unwanted:
            best = [entry for entry in best if entry[1] not in unwanted]
        if method.tidying:
            best = _without_variants(best, typed[number])
            if criteria.min_score is None:
                best = _without_weak(best, rating, method.tidying)
        if criteria.platform:
            draft = drafts.take([number])
            best, has_room = _fitting(
                method, draft, rating, best, criteria.platform, len(typed[number])
            )
        chosen.append((rating, best[: criteria.k]))
        if len(best) < criteria.k and may_be_more and has_room:
            short.append(number)
    if short:
        refilled = _choose(method, drafts.take(short), criteria, depth * DEEPER)
        for number, choice in zip(short, refilled, strict=True):
            chosen[number] = choice
    return chosen


def _ranking(scores: Scores, floor: float) -> Ranking:
    return sorted([(-score, key) for key, score in scores.items() if score >= floor and score > 0])


def _without_variants(ranking: Ranking, typed: list[str]) -> Ranking:
    kept, taken = [], set(typed)
    for entry in ranking:
        if taken.isdisjoint(variants_of(entry[1])):
            kept.append(entry)
            taken.add(entry[1])
    return kept


def _without_weak(ranking: Ranking, rating: Rating, tidying: Tidying) -> Ranking:
    """Fewer hashtags are better than poor ones."""
    cut_offs = {"topic": tidying.topic_cut_off, "habit": tidying.habit_cut_off, "new": 0.0}
    kept: Ranking = []
    least = 0.0
    for loss, key in ranking:
        kind = _kind(rating, key)
        if -loss >= max(least, cut_offs[kind]):
            kept.append((loss, key))
            if kind != "habit":
                least = least or -loss * tidying.least_of_best
            if kind == "new":
                cut_offs[kind] = cut_offs[kind] or -loss * tidying.least_of_best_new
    return kept


def _kind(rating: Rating, key: str) -> Kind:
    return "new" if key in rating.new else "habit" if key in rating.habits else "topic"


def _fitting(
    method: Method, draft: Drafts, rating: Rating, ranking: Ranking, platform: Platform, typed: int
) -> tuple[Ranking, bool]:
    """The valid hashtags that can all be appended, best first, and whether another might fit."""
    room = platform.limit - platform.length(draft.texts[0].rstrip())
    places = len(ranking) + 1 if platform.most_tags is None else platform.most_tags - typed
    keys = [key for _, key in ranking]
    spellings = method.spell(draft, np.zeros(len(keys), dtype=np.int64), keys)
    fitting: Ranking = []
    for entry, spelling in zip(ranking, spellings, strict=True):
        tag = rating.new.get(entry[1], spelling)
        if room < len(SHORTEST_TAG) or len(fitting) >= places:
            break
        if platform.allows(tag) and (length := platform.length(f" #{tag}")) <= room:
            fitting.append(entry)
            room -= length
    return fitting, room >= len(SHORTEST_TAG) and len(fitting) < places
