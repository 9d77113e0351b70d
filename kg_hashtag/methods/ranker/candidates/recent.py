"""Global recency: the newest neighbours vote for their hashtags, whatever they say.

With `r = 10 / (10 + n)` for the n-th last post, its votes are `r²` and `r` times its author's
affinity to the draft's.
"""

from kg_hashtag.methods.ranker.candidates.tally import post_weight, vote_for_post
from kg_hashtag.methods.ranker.context import Context
from kg_hashtag.methods.ranker.steps import VoteSource
from kg_hashtag.numeric.compiling import compiled_step


@compiled_step
def _vote(context: Context, column: int) -> None:
    index = context.indexed
    for post in context.voters:
        weight = post_weight(index.post_tags, post)
        recency = 10 / (10 + context.query.horizon - post)
        affinity = context.scratch.affinity[index.post_author[post]]
        vote_for_post(context, post, column, (weight * recency**2, weight * recency * affinity))


SOURCE = VoteSource(_vote, {"latest": 0.2, "peers_latest": 0.1})
