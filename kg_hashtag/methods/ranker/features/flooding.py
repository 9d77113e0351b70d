"""Spam signals: whether each candidate's newest 20 uses are copies, and one stranger's.

A copy is a post whose words are mostly those of one earlier post: see `index/floods.py`.
"""

import numpy as np

from kg_hashtag.index.index import NOBODY
from kg_hashtag.index.postings import newest_before
from kg_hashtag.methods.ranker.context import Context
from kg_hashtag.methods.ranker.steps import COUNT, FLAG, FeatureGroup
from kg_hashtag.numeric.compiling import compiled_step

NEWEST_USES = 20


@compiled_step
def _measure(context: Context, _column: int) -> None:
    index, query = context.indexed, context.query
    for row in range(context.sizes.known):
        tag, features = np.int64(context.candidates[row].tag), context.features[row]
        uses = newest_before(index.tag_uses, tag, query.use_horizon, NEWEST_USES)
        last_author = index.post_author[index.use_post[uses[-1]]]
        is_stranger = last_author != NOBODY and last_author != query.author
        for use in uses:
            post = index.use_post[use]
            features.copies += index.post_is_copy[post] / len(uses)
            is_theirs = is_stranger and index.post_author[post] == last_author
            features.stranger_copies += is_theirs and index.post_is_copy[post]


GROUP = FeatureGroup(_measure, {"copies": FLAG, "stranger_copies": COUNT})
