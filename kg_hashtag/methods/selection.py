"""From any method's scores to suggestions: filter, break ties, cut to k, spell and explain."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, islice, pairwise
from typing import TYPE_CHECKING

import numpy as np

from kg_hashtag.methods.base import Drafts, Method, Ranking, Rated, Tidying
from kg_hashtag.records.suggestions import Suggestion
from kg_hashtag.store.blocks import Blocklist
from kg_hashtag.text.variants import variants_of

if TYPE_CHECKING:
    from kg_hashtag.text.platforms import Platform

BATCH_SIZE = 500
DEEPER = 4
"""How many times more hashtags to ask for when filters leave a list short."""
SHORTEST_TAG = " #a"


@dataclass(frozen=True)
class Criteria:
    """What the caller wants of each draft."""

    k: int = 5
    min_score: float | None = None
    explain: bool = False
    unwanted: Sequence[Blocklist] = ()
    platforms: Sequence["Platform"] = ()
    """The post must suit them all."""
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
    rankings = _choose(method, drafts, criteria, criteria.k)
    counts, chosen = list(map(len, rankings)), list(chain.from_iterable(rankings))
    owners = np.arange(len(drafts)).repeat(counts)
    spellings = method.spell(drafts, owners, [one.key for one in chosen])
    suggestions = [
        Suggestion(new_spelling or spelling, -loss, (), kind)
        for (loss, _, kind, _, new_spelling), spelling in zip(chosen, spellings, strict=True)
    ]
    answers = [suggestions[start:end] for start, end in pairwise(accumulate(counts, initial=0))]
    if criteria.explain:
        for number, best in enumerate(rankings):
            keys = [one.key for one in best]
            reasons = method.explain(drafts.take([number]), keys) if best else []
            for suggestion, sentences in zip(answers[number], reasons, strict=True):
                suggestion.reasons = tuple(sentences)
    return answers


def _choose(method: Method, drafts: Drafts, criteria: Criteria, depth: int) -> list[Ranking]:
    """Each draft's best k that pass every filter, looking deeper for those left short."""
    canonical = method.corpus.index.canonical
    floor = method.cut_off if criteria.min_score is None else criteria.min_score
    most_loss = -max(floor, math.ulp(0))
    typed = drafts.tokens.tag_keys()
    depth += max(map(len, typed))
    chosen, short = [], []
    for number, ranking in enumerate(method.rate(drafts, depth)):
        may_be_more, has_room = depth <= len(ranking) and ranking[-1].loss <= most_loss, True
        best: Iterable[Rated] = ranking
        if not may_be_more:
            best = [one for one in best if one.loss <= most_loss]
        if criteria.min_score != 0:
            best = [one for one in best if not one.is_held_back]
        if not criteria.new:
            best = [one for one in best if one.kind != "new"]
        if typed[number]:
            present = set(map(canonical, typed[number]))
            best = [one for one in best if one.key not in present]
        for unwanted in criteria.unwanted:
            best = [one for one in best if one.key not in unwanted]
        if method.tidying:
            best = _without_variants(best, typed[number])
            if criteria.min_score is None:
                best = _without_weak(best, method.tidying)
        if criteria.platforms:
            draft = drafts.take([number])
            best, has_room = _fitting(
                method, draft, list(best), criteria.platforms, len(typed[number])
            )
        chosen.append(list(islice(best, criteria.k)))
        if len(chosen[-1]) < criteria.k and may_be_more and has_room:
            short.append(number)
    if short:
        refilled = _choose(method, drafts.take(short), criteria, depth * DEEPER)
        for number, choice in zip(short, refilled, strict=True):
            chosen[number] = choice
    return chosen


def _without_variants(ranking: Iterable[Rated], typed: list[str]) -> Iterator[Rated]:
    taken = set(typed)
    for one in ranking:
        if taken.isdisjoint(variants_of(one.key)):
            taken.add(one.key)
            yield one


def _without_weak(ranking: Iterable[Rated], tidying: Tidying) -> Iterator[Rated]:
    """Fewer hashtags are better than poor ones."""
    cut_offs = {"topic": tidying.topic_cut_off, "habit": tidying.habit_cut_off, "new": 0.0}
    least = 0.0
    for one in ranking:
        if -one.loss >= max(least, cut_offs[one.kind]):
            yield one
            if one.kind != "habit":
                least = least or -one.loss * tidying.least_of_best
            if one.kind == "new":
                cut_offs["new"] = cut_offs["new"] or -one.loss * tidying.least_of_best_new


def _fitting(
    method: Method, draft: Drafts, ranking: Ranking, platforms: Sequence["Platform"], typed: int
) -> tuple[Ranking, bool]:
    """The valid hashtags that can all be appended, best first, and whether another might fit."""
    rooms = [one.limit - one.length(draft.texts[0].rstrip()) for one in platforms]
    places = min([len(ranking) + 1, *(one.most_tags - typed for one in platforms if one.most_tags)])
    keys = [one.key for one in ranking]
    spellings = method.spell(draft, np.zeros(len(keys), dtype=np.int64), keys)
    fitting: Ranking = []
    for one, spelling in zip(ranking, spellings, strict=True):
        tag = one.spelling or spelling
        if min(rooms) < len(SHORTEST_TAG) or len(fitting) >= places:
            break
        left = [room - it.length(f" #{tag}") for room, it in zip(rooms, platforms, strict=True)]
        if min(left) >= 0 and all(platform.allows(tag) for platform in platforms):
            fitting.append(one)
            rooms = left
    return fitting, min(rooms) >= len(SHORTEST_TAG) and len(fitting) < places
