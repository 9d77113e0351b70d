"""Dense retrieval: posts vote for their hashtags by the cosine of their vectors with the draft's.

The author's last 200 posts and everyone's last 100 take part; for an unknown author, the last 300.
The votes are `cosine⁴`, and that times `10 / (10 + n)` for the n-th last of those posts.
"""

from kg_hashtag.index.post_vectors import unpack
from kg_hashtag.index.postings import newest_before
from kg_hashtag.methods.ranker.candidates.tally import post_weight, vote_for_post
from kg_hashtag.methods.ranker.context import Context, is_own
from kg_hashtag.methods.ranker.steps import VoteSource
from kg_hashtag.numeric.byte_vectors import cosine
from kg_hashtag.numeric.compiling import compiled_step

OWN_POSTS, LATEST_POSTS = 200, 100
LEAST_COSINE = 0.25


@compiled_step
def _vote(context: Context, column: int) -> None:
    index, query = context.indexed, context.query
    own = newest_before(index.author_posts, query.author, query.horizon, OWN_POSTS)
    latest = min(query.horizon, LATEST_POSTS if len(own) else LATEST_POSTS + OWN_POSTS)
    for at in range(len(own) + latest):
        back = at + 1 if at < len(own) else at + 1 - len(own)
        post = own[-back] if at < len(own) else query.horizon - back
        if at >= len(own) and is_own(query, index.post_author[post]):
            continue
        unpack(index.post_vectors[post], context.post_vectors[0])
        closeness = cosine(context.post_vectors[0], context.summary.vector)
        if closeness > LEAST_COSINE:
            vote = post_weight(index.post_tags, post) * closeness**4
            vote_for_post(context, post, column, (vote, vote * 10 / (10 + back)))


SOURCE = VoteSource(_vote, {"meaning": 0.7, "meaning_latest": 0.3})
