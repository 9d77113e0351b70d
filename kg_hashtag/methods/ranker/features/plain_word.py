"""Distant supervision: posts that say "sleep" show what `#sleep` is about, though none has it.

The features are the mean and the highest similarity of the newest 32 posts with that word.
"""

from kg_hashtag.index.term_lists import read_newest, seek
from kg_hashtag.methods.ranker.context import Context
from kg_hashtag.methods.ranker.steps import COUNT, SHARE, SIMILARITY, FeatureGroup
from kg_hashtag.numeric.compiling import compiled_step
from kg_hashtag.numeric.hashing import joined_key
from kg_hashtag.text.scanner import WORD

NEWEST_POSTS = 32


@compiled_step
def _measure(context: Context, _column: int) -> None:
    lists, horizon = context.indexed.term_posts, context.query.horizon
    for row in range(context.sizes.known):
        term, features = joined_key(context.candidates[row].key, WORD), context.features[row]
        earlier = seek(lists, term, horizon)
        features.plain_posts = earlier.posts
        newest = context.word_posts[: min(earlier.posts, NEWEST_POSTS)]
        read_newest(lists, earlier, newest)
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
