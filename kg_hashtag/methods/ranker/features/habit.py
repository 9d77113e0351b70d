"""The user profile: sliding-window counts over the posts of the draft's author alone."""

from kg_hashtag.index.index import AUTHOR_SHIFT
from kg_hashtag.index.postings import ALL, count_from, newest_before
from kg_hashtag.methods.ranker.context import Context, age_in_days
from kg_hashtag.methods.ranker.features.trend import first_post_from
from kg_hashtag.methods.ranker.steps import (
    COUNT,
    DAYS,
    FRACTION,
    SHARE,
    SIMILARITY,
    FeatureGroup,
)
from kg_hashtag.numeric.compiling import compiled_step
from kg_hashtag.records.moments import DAY

NEWEST_USES, NEWEST_POSTS = 12, 16


@compiled_step
def _measure(context: Context, _column: int) -> None:
    index, query, of_draft = context.indexed, context.query, context.draft_features
    moments, (first_use, tags) = index.post_moment, index.post_tags
    closeness, by_author = context.scratch.closeness, query.author << AUTHOR_SHIFT
    posts = newest_before(index.author_posts, query.author, query.horizon, ALL)
    if not len(posts):
        return
    day = first_post_from(moments, query, query.clock - DAY)
    month = first_post_from(moments, query, query.clock - 30 * DAY)
    ten, hundred = posts[max(0, len(posts) - 10)], posts[max(0, len(posts) - 100)]
    of_draft.own_posts, of_draft.own_posts_day = len(posts), count_from(posts, day)
    of_draft.own_days_idle = age_in_days(query, moments[posts[-1]])
    recent = min(len(posts), NEWEST_POSTS)
    for at in range(len(posts) - recent, len(posts)):
        use = first_use[posts[at]]
        earlier = newest_before(index.author_tag_uses, by_author | tags[use], use, 1)
        of_draft.own_tags_per_post += (first_use[posts[at] + 1] - use) / recent
        if len(earlier):
            of_draft.own_repeats += (index.use_post[earlier[0]] == posts[at - 1]) / recent
        else:
            of_draft.own_novelty += 1 / recent

    for row in range(context.sizes.known):
        key = by_author | context.candidates[row].tag
        uses = newest_before(index.author_tag_uses, key, query.use_horizon, ALL)
        if not len(uses):
            continue
        features, newest = context.features[row], index.use_post[uses[-1]]
        features.own_uses = len(uses)
        features.own_uses_day = count_from(uses, first_use[day])
        features.own_uses_month = count_from(uses, first_use[month])
        features.own_uses_10_posts = count_from(uses, first_use[ten])
        features.own_uses_100_posts = count_from(uses, first_use[hundred])
        features.own_days_since_last = age_in_days(query, moments[newest])
        features.own_posts_since_last = count_from(posts, newest)
        features.own_last_similarity = closeness[newest].similarity
        recent = min(len(uses), NEWEST_USES)
        for back in range(1, recent + 1):
            post = index.use_post[uses[-back]]
            features.own_mean_similarity += closeness[post].similarity / recent
            features.own_streak += post == posts[-back]


GROUP = FeatureGroup(
    _measure,
    {
        "own_uses": COUNT,
        "own_uses_day": COUNT,
        "own_uses_month": COUNT,
        "own_uses_10_posts": COUNT,
        "own_uses_100_posts": COUNT,
        "own_days_since_last": DAYS,
        "own_posts_since_last": COUNT,
        "own_last_similarity": SIMILARITY,
        "own_mean_similarity": SHARE,
        "own_streak": COUNT,  # of the author's last posts, how many in a row have it
    },
    {
        "own_posts": COUNT,
        "own_posts_day": COUNT,
        "own_days_idle": DAYS,
        "own_tags_per_post": COUNT,
        "own_repeats": FRACTION,  # how often a post's first hashtag was on the post before
        "own_novelty": FRACTION,  # ... was new to the author
    },
)
