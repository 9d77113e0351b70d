"""Personal recency: the author's last posts vote for their hashtags, whatever they say.

The n-th last post's votes are `1 / (1 + n)` and `1 / (1 + its age in hours)`.
"""

from kg_hashtag.index.postings import newest_before
from kg_hashtag.methods.ranker.candidates.tally import post_weight, vote_for_post
from kg_hashtag.methods.ranker.context import Context, age_in_days
from kg_hashtag.methods.ranker.retrieval import OWN_POSTS
from kg_hashtag.methods.ranker.steps import VoteSource
from kg_hashtag.numeric.compiling import compiled_step


@compiled_step
def _vote(context: Context, column: int) -> None:
    index, query = context.indexed, context.query
    posts = newest_before(index.author_posts, query.author, query.horizon, OWN_POSTS)
    for at, post in enumerate(posts):
        weight = post_weight(index.post_tags, post)
        hours = 24 * age_in_days(query, index.post_moment[post])
        vote_for_post(context, post, column, (weight / (1 + len(posts) - at), weight / (1 + hours)))


SOURCE = VoteSource(_vote, {"own_latest": 0.5, "own_hour": 0.1})
