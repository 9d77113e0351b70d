"""Where each candidate stands in its newest 12 posts: among the words, or in the closing hashtags.

One that its authors write into their sentences is seldom added at the end.
"""

import numpy as np

from kg_hashtag.index.postings import newest_before
from kg_hashtag.methods.ranker.context import Context
from kg_hashtag.methods.ranker.steps import COUNT, FLAG, FeatureGroup
from kg_hashtag.numeric.compiling import compiled_step
from kg_hashtag.text.scanner import HASHTAG

NEWEST_USES = 12


@compiled_step
def _measure(context: Context, _column: int) -> None:
    index, drafts, query = context.indexed, context.drafts, context.query
    for token in drafts.tokens.values[query.first_token : query.end_token]:
        context.draft_features.hashtags += drafts.kinds[token] == HASHTAG
    for row in range(context.sizes.known):
        tag, features = np.int64(context.candidates[row].tag), context.features[row]
        uses = newest_before(index.tag_uses, tag, query.use_horizon, NEWEST_USES)
        for use in uses:
            post = index.use_post[use]
            place = use - index.post_tags.offsets[post] - index.post_inline_tags[post]
            features.last_was_closing = place >= 0
            features.closing += features.last_was_closing / len(uses)
            features.closing_rank += features.last_was_closing / (1 + abs(place)) / len(uses)


GROUP = FeatureGroup(
    _measure,
    {
        "closing": FLAG,
        "last_was_closing": FLAG,
        "closing_rank": FLAG,  # 1 / its place among the closing hashtags
    },
    {"hashtags": COUNT},
)
