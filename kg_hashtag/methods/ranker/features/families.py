"""Smoothing by spelling: `#Vote2022` and `#VoteNow` lend each other their prior and their habit.

A trigram holds the sum of the other candidates that have it. One shared trigram is chance, so a
candidate borrows the mean, over each two of its trigrams in a row, of the lesser sum.
"""

from kg_hashtag.methods.ranker.context import Context
from kg_hashtag.methods.ranker.features.spelling import trigram
from kg_hashtag.methods.ranker.steps import SIMILARITY, FeatureGroup
from kg_hashtag.numeric.arrays import Ints, Record, Records
from kg_hashtag.numeric.compiling import compiled_in_place, compiled_step


@compiled_step
def _measure(context: Context, _column: int) -> None:
    trigrams, (bounds, letters) = context.trigrams, context.indexed.tag_letters
    known = context.candidates[: context.sizes.known]
    for candidate in known:
        for at in range(bounds[candidate.tag], bounds[candidate.tag + 1] - 2):
            sums = _sums_at(trigrams, letters, at)
            sums.prior = sums.habit = 0
    for row, candidate in enumerate(known):
        for at in range(bounds[candidate.tag], bounds[candidate.tag + 1] - 2):
            sums = _sums_at(trigrams, letters, at)
            sums.prior += context.features[row].prior
            sums.habit += context.features[row].own_uses_10_posts
    for row, candidate in enumerate(known):
        features = context.features[row]
        part, last_prior, last_habit = 1 / max(1, features.letters - 3), 0.0, 0.0
        for at in range(bounds[candidate.tag], bounds[candidate.tag + 1] - 2):
            sums = _sums_at(trigrams, letters, at)
            prior, habit = sums.prior - features.prior, sums.habit - features.own_uses_10_posts
            features.family_prior += part * max(0, min(prior, last_prior))
            features.family_habit += part * max(0, min(habit, last_habit)) / 10
            last_prior, last_habit = prior, habit


@compiled_in_place
def _sums_at(trigrams: Records, letters: Ints, at: int) -> Record:
    return trigrams[trigram(letters[at], letters[at + 1], letters[at + 2])]


GROUP = FeatureGroup(_measure, {"family_prior": SIMILARITY, "family_habit": SIMILARITY})
