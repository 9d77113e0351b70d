"""Nearest neighbour: the highest similarity among the voting posts that carry each candidate."""

from kg_hashtag.methods.ranker.context import Context, is_own
from kg_hashtag.methods.ranker.steps import SIMILARITY, FeatureGroup
from kg_hashtag.numeric.compiling import compiled_step


@compiled_step
def _measure(context: Context, _column: int) -> None:
    (offsets, tags), scratch = context.indexed.post_tags, context.scratch
    for post in context.voters:
        similarity = scratch.closeness[post].similarity
        own = is_own(context.query, context.indexed.post_author[post])
        for tag in tags[offsets[post] : offsets[post + 1]]:
            row = scratch.place[tag] - 1
            if row >= 0:
                candidate, features = context.candidates[row], context.features[row]
                if similarity > features.nearest:
                    features.nearest, candidate.nearest_post = similarity, post
                features.nearest_own = max(features.nearest_own, similarity * own)


GROUP = FeatureGroup(_measure, {"nearest": SIMILARITY, "nearest_own": SIMILARITY})
