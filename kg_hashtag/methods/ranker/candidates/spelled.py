"""String matching: a phrase of the draft votes for the hashtags that it is part of.

Each of the newest n uses of such a hashtag gives it `idf × share of its letters spelled / (n + 1)`.
"""

from kg_hashtag.index.postings import newest_before
from kg_hashtag.methods.ranker.candidates.tally import vote_for_tag
from kg_hashtag.methods.ranker.context import Context
from kg_hashtag.methods.ranker.prefetching import prefetch_each
from kg_hashtag.methods.ranker.steps import VoteSource
from kg_hashtag.numeric.compiling import compiled_step

NEWEST_USES = 24


@compiled_step
def _vote(context: Context, column: int) -> None:
    index, bounds = context.indexed, context.indexed.tag_letters.offsets
    for phrase in context.phrases:
        if not phrase.in_tags:
            continue
        uses = newest_before(index.part_uses, phrase.key, context.query.use_horizon, NEWEST_USES)
        prefetch_each(index.post_tags.values, uses)
        for use in uses:
            tag = index.post_tags.values[use]
            spelled = min(1, phrase.letters / max(1, bounds[tag + 1] - bounds[tag]))
            vote_for_tag(context, tag, column, (phrase.idf * spelled / (len(uses) + 1),))


SOURCE = VoteSource(_vote, {"spelled": 0.7})
