"""Weighted voting: the sources cast votes of several kinds, and the best supported tags go on.

share(tag, kind) = votes(tag, kind) / (all votes of that kind + SMOOTHING)
prior(tag)       = Σ_kind weight(kind) share(tag, kind)
"""

from typing import Any

import numpy as np

from kg_hashtag.index.index import FULL_WEIGHT_TAGS
from kg_hashtag.knowledge.embeddings import PLURAL_S
from kg_hashtag.methods.ranker.context import NEW, NONE, Context, Tally
from kg_hashtag.numeric.arrays import Floats, Ints, Record, Records, Rows
from kg_hashtag.numeric.byte_vectors import copy_vector
from kg_hashtag.numeric.compiling import compiled_in_place
from kg_hashtag.numeric.hashing import FIRST_STATE, hash_on

SMOOTHING = 0.01
"""So that all the votes of a kind count for little when there are hardly any."""

Votes = tuple[Any, ...]
"""One for each of a source's columns."""


@compiled_in_place
def post_weight(post_tags: Rows, post: int) -> float:
    return min(1.0, FULL_WEIGHT_TAGS / (post_tags.offsets[post + 1] - post_tags.offsets[post]))


@compiled_in_place
def vote_for_post(context: Context, post: int, column: int, votes: Votes) -> None:
    """Each of the post's hashtags gets the whole vote."""
    tally, (offsets, tags) = context.tally, context.indexed.post_tags
    _add(tally.totals, column, votes)
    for use in range(offsets[post], offsets[post + 1]):
        row = _row_of(tally, context.scratch.place, context.sizes, tags[use])
        _add(tally.votes[row], column, votes)


@compiled_in_place
def vote_for_tag(context: Context, tag: int, column: int, votes: Votes) -> None:
    tally = context.tally
    _add(tally.totals, column, votes)
    _add(tally.votes[_row_of(tally, context.scratch.place, context.sizes, tag)], column, votes)


@compiled_in_place
def _add(sums: Floats, column: int, votes: Votes) -> None:
    for at in range(len(votes)):
        sums[column + at] += np.float32(votes[at])


@compiled_in_place
def _row_of(tally: Tally, place: Ints, sizes: Record, tag: int) -> int:
    if not place[tag]:
        tally.tags[sizes.voted] = tag
        for column in range(len(tally.totals)):
            tally.votes[sizes.voted, column] = 0
        sizes.voted += 1
        place[tag] = sizes.voted
    return place[tag] - 1


@compiled_in_place
def set_priors(tally: Tally, rows: int) -> None:
    for column in range(len(tally.totals)):
        tally.worths[column] = tally.weights[column] / (tally.totals[column] + SMOOTHING)
    for row in range(rows):
        prior = np.float32(0)
        for column in range(len(tally.totals)):
            prior += tally.votes[row, column] * tally.worths[column]
        tally.priors[row] = prior


@compiled_in_place
def strike_typed_tags(context: Context) -> None:
    drafts, query, place = context.drafts, context.query, context.scratch.place
    for token in drafts.tokens.values[query.first_token : query.end_token]:
        tag = drafts.typed_tags[token]
        if tag != NONE and place[tag]:
            context.draft_features.typed_tags += 1
            context.tally.priors[place[tag] - 1] = 0


@compiled_in_place
def shortlist(context: Context, best: Ints) -> None:
    """Make these rows the candidates, and point `scratch.place` at them instead."""
    tally, place, index = context.tally, context.scratch.place, context.indexed
    bounds, letters = index.tag_letters
    for tag in tally.tags[: context.sizes.voted]:
        place[tag] = 0
    for row in best:
        tag, features = tally.tags[row], context.features[context.sizes.all]
        key = hash_on(FIRST_STATE, letters, bounds[tag], bounds[tag + 1])
        candidate = add_candidate(context.candidates, context.sizes, key)
        candidate.tag, place[tag], features.prior = tag, context.sizes.all, tally.priors[row]
        candidate.singular_key = without_plural(FIRST_STATE, index.tag_letters, tag)
        copy_vector(index.tag_vectors[tag], candidate.vector)
        for column in range(len(tally.totals)):
            features.shares[column] = tally.votes[row, column] / (tally.totals[column] + SMOOTHING)
    context.sizes.known = len(best)


@compiled_in_place
def add_candidate(candidates: Records, sizes: Record, key: int) -> Record:
    candidate = candidates[sizes.all]
    candidate.key, candidate.singular_key, candidate.tag = key, key, NEW
    candidate.hashtag = candidate.phrase = candidate.unspaced_word = NONE
    candidate.nearest_post = candidate.closest_post = NONE
    candidate.concept = candidate.mentioned_concept = NONE
    sizes.all += 1
    return candidate


@compiled_in_place
def without_plural(state: int, letters: Rows, row: int) -> int:
    """Continue a key over a row's letters, but for a final s."""
    start, end = letters.offsets[row], letters.offsets[row + 1]
    return hash_on(
        state, letters.values, start, end - (end > start and letters.values[end - 1] == PLURAL_S)
    )


@compiled_in_place
def is_listed(candidates: Records, key: int) -> bool:
    listed = False
    for candidate in candidates:
        listed |= candidate.key == key
    return listed
