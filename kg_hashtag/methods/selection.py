"""From any method's scores to suggestions: filter, break ties, cut to k, spell and explain."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kg_hashtag.methods.base import Drafts, Method, Scores
from kg_hashtag.records.suggestions import Suggestion
from kg_hashtag.store.blocks import Blocklist
from kg_hashtag.text.platforms import Platform

BATCH_SIZE = 500
DEEPER = 4
"""How many times more hashtags to ask for when filters leave a list short."""
SHORTEST_TAG = " #a"

Ranking = list[tuple[float, str]]
"""Negated scores with their keys, so that ties go alphabetically."""


@dataclass(frozen=True)
class Request:
    """What the caller wants of each draft."""

    k: int = 5
    min_score: float | None = None
    explain: bool = False
    unwanted: Sequence[Blocklist] = ()
    platform: Platform | None = None
    new: bool = True
    """Whether hashtags that none of the posts has may be offered."""


def answer(method: Method, drafts: Drafts, request: Request) -> list[list[Suggestion]]:
    """The one way from drafts to suggestions, for serving and evaluation alike."""
    if len(drafts) > BATCH_SIZE:
        starts = range(0, len(drafts), BATCH_SIZE)
        batches = (drafts.take(range(len(drafts))[at : at + BATCH_SIZE]) for at in starts)
        return [found for batch in batches for found in answer(method, batch, request)]
    if not len(drafts):
        return []

    ranked = _choose(method, drafts, request, request.k)
    owners = np.arange(len(drafts)).repeat([len(best) for best in ranked])
    spellings = iter(method.spell(drafts, owners, [key for best in ranked for _, key in best]))
    answers = [[Suggestion(next(spellings), -loss) for loss, _ in best] for best in ranked]
    if request.explain:
        for number, best in enumerate(ranked):
            reasons = (
                method.explain(drafts.take([number]), [key for _, key in best]) if best else []
            )
            for suggestion, sentences in zip(answers[number], reasons, strict=True):
                suggestion.reasons = tuple(sentences)
    return answers


def _choose(method: Method, drafts: Drafts, request: Request, depth: int) -> list[Ranking]:
    """Each draft's best k that pass every filter, looking deeper for those left short."""
    canonical = method.corpus.index.canonical
    floor = method.cut_off if request.min_score is None else request.min_score
    typed = drafts.tokens.tag_keys()
    depth += max(map(len, typed))
    chosen, short = [], []
    for number, scores in enumerate(method.score(drafts, depth)):
        best = _ranking(scores, floor)
        may_be_more, has_room = len(best) >= depth, True
        if typed[number]:
            present = set(map(canonical, typed[number]))
            best = [entry for entry in best if entry[1] not in present]
        for unwanted in request.unwanted:
            best = [entry for entry in best if entry[1] not in unwanted]
        if request.platform:
            draft = drafts.take([number])
            best, has_room = _fitting(method, draft, best, request.platform, len(typed[number]))
        chosen.append(best[: request.k])
        if len(best) < request.k and may_be_more and has_room:
            short.append(number)
    if short:
        refilled = _choose(method, drafts.take(short), request, depth * DEEPER)
        for number, best in zip(short, refilled, strict=True):
            chosen[number] = best
    return chosen


def _ranking(scores: Scores, floor: float) -> Ranking:
    return sorted([(-score, key) for key, score in scores.items() if score >= floor and score > 0])


def _fitting(
    method: Method, draft: Drafts, ranking: Ranking, platform: Platform, typed: int
) -> tuple[Ranking, bool]:
    """The valid hashtags that can all be appended, best first, and whether another might fit."""
    room = platform.limit - platform.length(draft.texts[0].rstrip())
    places = len(ranking) + 1 if platform.most_tags is None else platform.most_tags - typed
    keys = [key for _, key in ranking]
    spellings = method.spell(draft, np.zeros(len(keys), dtype=np.int64), keys)
    fitting: Ranking = []
    for entry, tag in zip(ranking, spellings, strict=True):
        if room < len(SHORTEST_TAG) or len(fitting) >= places:
            break
        if platform.allows(tag) and (length := platform.length(f" #{tag}")) <= room:
            fitting.append(entry)
            room -= length
    return fitting, room >= len(SHORTEST_TAG) and len(fitting) < places
