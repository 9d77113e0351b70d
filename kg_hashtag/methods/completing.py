"""Ranking the completions of a prefix: by the draft, then by its author's habit, then by all."""

from collections.abc import Iterator
from heapq import heapify, heappop
from itertools import islice

import numpy as np

from kg_hashtag.index.completion import begins_with, general_use, own_use, tags_beginning_with
from kg_hashtag.index.index import Index
from kg_hashtag.methods.base import Drafts, Method, Scores
from kg_hashtag.numeric.arrays import Floats, Ints
from kg_hashtag.numeric.jobs import Job
from kg_hashtag.records.tags import Completion
from kg_hashtag.store.blocks import Blocklist

SECONDS_PER_USE = 5e-6
"""In plain Python, if every hashtag has the prefix."""
DEPTH = 50
DRAFT_DOUBT = 0.02
"""Scores for the draft that add up to this decide half of the ranking."""
ESTABLISHED_USES, SHORTEST_SLIP = 10, 7
HABIT_DOUBT = 2.0
"""This many recent uses by the author decide half of the rest."""


def complete(
    method: Method, draft: Drafts, prefix: str, k: int, blocked: Blocklist
) -> list[Completion]:
    index = method.corpus.index
    with method.job(draft), Job(len(index.use_post) * SECONDS_PER_USE):
        return _complete(method, draft, prefix, k, blocked)


def _complete(
    method: Method, draft: Drafts, prefix: str, k: int, blocked: Blocklist
) -> list[Completion]:
    index, horizon = method.corpus.index, int(draft.horizons[0])
    ranking = method.rate(draft, DEPTH)[0] if draft.texts[0].strip() else []
    for_draft = {one.key: -one.loss for one in ranking}
    new_spellings = {one.key: one.spelling for one in ranking}
    tags = tags_beginning_with(index, prefix)
    general, uses = general_use(index, tags, horizon)
    tags, general, uses = tags[uses > 0], general[uses > 0], uses[uses > 0]
    own = own_use(index, tags, int(index.author_numbers(draft.authors)[0]), horizon)
    own, general = own * _trust(uses), general * _trust(uses)
    shares = (own + HABIT_DOUBT * _shares(general)) / (own.sum() + HABIT_DOUBT)

    keys = [index.tags.names[tag] for tag in tags.tolist()]
    scores = dict(zip(keys, (shares * DRAFT_DOUBT).tolist(), strict=True))
    offered = [key for key in for_draft if key in scores or begins_with(key, prefix)]
    trusts = _trust(np.maximum(1, _uses(index, offered, horizon))).tolist()
    for key, trust in zip(offered, trusts, strict=True):
        if for_draft[key] > 0:
            scores[key] = scores.get(key, 0) + for_draft[key] * trust
    total = sum(scores.values())

    typed = set(map(index.canonical, draft.tokens.tag_keys()[0]))
    used_once = {key for key, count in zip(keys, uses.tolist(), strict=True) if count == 1}
    established = [
        key for key, count in zip(keys, uses.tolist(), strict=True) if count >= ESTABLISHED_USES
    ]
    allowed = (
        key
        for key in _best_first(scores)
        if not (key in typed or key in blocked or (key in used_once and _is_slip(key, established)))
    )
    best = list(islice(allowed, k))
    spellings = method.spell(draft, np.zeros(len(best), dtype=np.int64), best)
    counts = _uses(index, best, horizon)
    return [
        Completion(new_spellings.get(key) or spelling, scores[key] / total, count)
        for key, spelling, count in zip(best, spellings, counts, strict=True)
    ]


def _is_slip(key: str, established: list[str]) -> bool:
    """One letter off a well-used hashtag. A digit tells two apart, as in `#Day11` and `#Day12`."""
    from rapidfuzz import distance, process  # Late, since most commands never need it.

    is_long_word = key.isalpha() and len(key) >= SHORTEST_SLIP
    return is_long_word and bool(
        process.extractOne(key, established, scorer=distance.OSA.distance, score_cutoff=1)
    )


def _trust(uses: Ints) -> Floats:
    """A hashtag that was used only once may be a slip of the finger."""
    return uses**2 / (uses**2 + 3)


def _uses(index: Index, keys: list[str], horizon: int) -> list[int]:
    return general_use(index, index.tags.find(keys).astype(np.int64), horizon)[1].tolist()


def _shares(weights: Floats) -> Floats:
    return weights / (weights.sum() or 1)


def _best_first(scores: Scores) -> Iterator[str]:
    heap = [(-score, key) for key, score in scores.items()]
    heapify(heap)
    while heap:
        yield heappop(heap)[1]
