"""Sliding-window counts: each candidate's uses, and all posts, in stretches before the draft.

Most windows end at the query's clock. Those of a year ago lie 2 and 15 days either side of the
draft's own date.
"""

import numpy as np

from kg_hashtag.index.postings import ALL, count_from, first_at_least, newest_before
from kg_hashtag.methods.ranker.context import Context, Query, age_in_days
from kg_hashtag.methods.ranker.steps import COUNT, DAYS, FeatureGroup
from kg_hashtag.numeric.arrays import Ints
from kg_hashtag.numeric.compiling import compiled_in_place, compiled_step
from kg_hashtag.records.moments import DAY, HOUR

WEEK, YEAR = 7 * DAY, 365 * DAY + 6 * HOUR


@compiled_in_place
def first_post_from(moments: Ints, query: Query, moment: int) -> int:
    return first_at_least(moments, 0, query.horizon, moment)


@compiled_step
def _measure(context: Context, _column: int) -> None:
    index, query, of_draft = context.indexed, context.query, context.draft_features
    moments, first_use, horizon = index.post_moment, index.post_tags.offsets, query.horizon
    if not horizon:
        return
    hour = first_post_from(moments, query, query.clock - HOUR)
    day = first_post_from(moments, query, query.clock - DAY)
    week = first_post_from(moments, query, query.clock - WEEK)
    months = first_post_from(moments, query, query.clock - 60 * DAY)
    eve = first_post_from(moments, query, query.moment - YEAR - 2 * DAY)
    morrow = first_post_from(moments, query, query.moment - YEAR + 2 * DAY)
    early = first_post_from(moments, query, query.moment - YEAR - 15 * DAY)
    late = first_post_from(moments, query, query.moment - YEAR + 15 * DAY)
    hundred, thousands = max(0, horizon - 100), max(0, horizon - 2000)
    of_draft.posts, of_draft.posts_hour, of_draft.posts_day = horizon, horizon - hour, horizon - day
    of_draft.posts_week, of_draft.posts_60_days = horizon - week, horizon - months
    of_draft.tags_per_post = (query.use_horizon - first_use[hundred]) / (horizon - hundred)
    of_draft.days_since_archive = min(max(0, query.moment - moments[horizon - 1]), YEAR) / DAY
    for row in range(context.sizes.known):
        tag, features = np.int64(context.candidates[row].tag), context.features[row]
        uses = newest_before(index.tag_uses, tag, query.use_horizon, ALL)
        features.uses = len(uses)
        features.uses_hour = count_from(uses, first_use[hour])
        features.uses_day = count_from(uses, first_use[day])
        features.uses_week = count_from(uses, first_use[week])
        features.uses_60_days = count_from(uses, first_use[months])
        features.uses_100_posts = count_from(uses, first_use[hundred])
        features.uses_2000_posts = count_from(uses, first_use[thousands])
        older = uses[: len(uses) - count_from(uses, first_use[late])]
        features.uses_season_year_ago = count_from(older, first_use[early])
        since_eve = count_from(older, first_use[eve])
        features.uses_year_ago = since_eve - count_from(older, first_use[morrow])
        features.days_since_first = age_in_days(query, moments[index.use_post[uses[0]]])
        features.days_since_last = age_in_days(query, moments[index.use_post[uses[-1]]])
        features.posts_since_last = horizon - index.use_post[uses[-1]]


GROUP = FeatureGroup(
    _measure,
    {
        "uses": COUNT,
        "uses_hour": COUNT,
        "uses_day": COUNT,
        "uses_week": COUNT,
        "uses_60_days": COUNT,
        "uses_100_posts": COUNT,
        "uses_2000_posts": COUNT,
        "uses_year_ago": COUNT,
        "uses_season_year_ago": COUNT,
        "days_since_last": DAYS,
        "days_since_first": DAYS,
        "posts_since_last": COUNT,
    },
    {
        "posts": COUNT,
        "posts_hour": COUNT,
        "posts_day": COUNT,
        "posts_week": COUNT,
        "posts_60_days": COUNT,
        "days_since_archive": DAYS,
        "tags_per_post": COUNT,
    },
)
