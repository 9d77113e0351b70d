"""Time-decayed k nearest neighbours: each similar post votes for its hashtags.

A vote is a power of the post's similarity, times a hyperbolic decay `h / (h + age)` or a condition
on its author. The factors of ten only bring the totals to one scale.
"""

import numpy as np

from kg_hashtag.methods.ranker.candidates.tally import post_weight, vote_for_post
from kg_hashtag.methods.ranker.context import Context, age_in_days, is_own
from kg_hashtag.methods.ranker.prefetching import prefetch_later_posts
from kg_hashtag.methods.ranker.steps import VoteSource
from kg_hashtag.numeric.compiling import compiled_step
from kg_hashtag.records.moments import DAY

YEAR = 365.25 * DAY


@compiled_step
def _vote(context: Context, column: int) -> None:
    index, query, scratch = context.indexed, context.query, context.scratch
    for at, post in enumerate(context.voters):
        prefetch_later_posts(index, context.voters, at)
        author, moment = index.post_author[post], index.post_moment[post]
        weight, close = post_weight(index.post_tags, post), scratch.closeness[post]
        days, own = age_in_days(query, moment), is_own(query, author)
        square, by_day = weight * close.similarity**2, 1 / (1 + days)
        years = (query.moment - moment) * (1 / YEAR)
        is_anniversary = (years > 0.5) & (abs(years - np.rint(years)) < 0.01)
        votes = (
            weight * close.term_weight,
            weight * close.term_weight * by_day,
            10 * square * close.similarity,
            square * 30 / (30 + days),
            10 * square * by_day,
            weight * close.similarity / (1 + 24 * days),
            10 * square * 10 / (10 + query.horizon - post),
            10 * square * own,
            10 * square * own * 3 / (3 + days),
            10 * square * scratch.affinity[author] * 7 / (7 + days),
            10 * square * is_anniversary,
        )
        vote_for_post(context, post, column, votes)


SOURCE = VoteSource(
    _vote,
    {
        "terms": 1.0,  # how rare the shared terms are
        "terms_day": 0.5,  # ... fading within days
        "similar": 1.0,  # similarity to the draft
        "similar_month": 1.0,  # ... fading within months
        "similar_day": 1.0,  # ... within days
        "similar_hour": 0.3,  # ... within hours
        "similar_latest": 0.5,  # ... with each later post, which needs no times
        "similar_own": 0.7,  # ... if by the same author
        "similar_own_day": 0.5,  # ... ... fading within days
        "similar_peers": 0.5,  # ... if by an author who tags alike
        "similar_anniversary": 0.2,  # ... if whole years ago
    },
)
