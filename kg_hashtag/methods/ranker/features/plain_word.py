"""Distant supervision: posts that say "sleep" show what `#sleep` is about, though none has it.

The features are the mean and the highest similarity of the newest 32 posts with that word.
"""

from kg_hashtag.index.postings import ALL, newest_before
from kg_hashtag.methods.ranker.context import Context
from kg_hashtag.methods.ranker.steps import COUNT, SHARE, SIMILARITY, FeatureGroup
from kg_hashtag.numeric.compiling import compiled_step
from kg_hashtag.numeric.hashing import joined_key
from kg_hashtag.text.scanner import WORD

NEWEST_POSTS = 32


@compiled_step
def _measure(context: Context, _column: int) -> None:
    horizon = context.query.horizon
    for row in range(context.sizes.known):
        term, features = joined_key(context.candidates[row].key, WORD), context.features[row]
        posts = newest_before(context.indexed.term_posts, term, horizon, ALL)
        features.plain_posts, newest = len(posts), posts[-NEWEST_POSTS:]
        for post in newest:
            similarity = context.scratch.closeness[post].similarity
            features.plain_similarity += similarity / len(newest)
            features.plain_nearest = max(features.plain_nearest, similarity)
            features.posts_since_plain = horizon - post


GROUP = FeatureGroup(
    _measure,
    {
        "plain_posts": COUNT,
        "plain_similarity": SHARE,
        "plain_nearest": SIMILARITY,
        "posts_since_plain": COUNT,
    },
)
