"""Graph paths: one more hop, from the best supported hashtags to those that they are used with.

This is the last edge of the graph's path term → hashtag → hashtag, read from the same index:

    vote(other) = Σ_seed support(seed) × P(other | seed)

The seeds are the three hashtags with the most votes so far, and P is over their newest 12 uses.
"""

import numpy as np

from kg_hashtag.index.postings import newest_before
from kg_hashtag.methods.ranker.candidates.tally import post_weight, set_priors, vote_for_tag
from kg_hashtag.methods.ranker.context import Context
from kg_hashtag.methods.ranker.steps import VoteSource
from kg_hashtag.numeric.compiling import compiled_step
from kg_hashtag.numeric.top_k import pop_best

SEEDS, NEWEST_USES = 3, 12


@compiled_step
def _vote(context: Context, column: int) -> None:
    index, tally, voted = context.indexed, context.tally, context.sizes.voted
    offsets, tags = index.post_tags
    set_priors(tally, voted)
    for _ in range(SEEDS):
        row, support = pop_best(tally.priors[:voted])
        if not support:
            break
        seed = np.int64(tally.tags[row])
        uses = newest_before(index.tag_uses, seed, context.query.use_horizon, NEWEST_USES)
        for use in uses:
            post = index.use_post[use]
            vote = support * post_weight(index.post_tags, post) / (len(uses) + 1)
            for other in range(offsets[post], offsets[post + 1]):
                if other != use:
                    vote_for_tag(context, tags[other], column, (vote,))


SOURCE = VoteSource(_vote, {"paths": 0.2})
