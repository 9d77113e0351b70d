"""The hashtag's profile: means over the newest 20 posts that carry each candidate.

They tell how like the draft those posts are, who wrote them and when, and which other hashtags
they have.
"""

import numpy as np

from kg_hashtag.index.postings import newest_before
from kg_hashtag.methods.ranker.context import Context
from kg_hashtag.methods.ranker.features.trend import WEEK
from kg_hashtag.methods.ranker.prefetching import prefetch_candidates
from kg_hashtag.methods.ranker.steps import (
    COUNT,
    DAYS,
    FRACTION,
    SHARE,
    SIMILARITY,
    FeatureGroup,
)
from kg_hashtag.numeric.compiling import compiled_step
from kg_hashtag.records.moments import DAY, HOUR

NEWEST_USES = 20


@compiled_step
def _measure(context: Context, _column: int) -> None:
    index, query, (closeness, place, affinity, _) = context.indexed, context.query, context.scratch
    offsets, tags = index.post_tags
    prefetch_candidates(context, NEWEST_USES)
    for row in range(context.sizes.known):
        tag, features = np.int64(context.candidates[row].tag), context.features[row]
        uses = newest_before(index.tag_uses, tag, query.use_horizon, NEWEST_USES)
        part, older, last_author = 1 / len(uses), 1, -2
        previous = index.post_moment[index.use_post[uses[0]]]
        features.days_spanned = (query.clock - previous) / DAY
        for use in uses:
            post = index.use_post[use]
            author, moment = index.post_author[post], index.post_moment[post]
            similarity = closeness[post].similarity
            features.last_similarity = similarity
            features.mean_similarity += part * similarity
            features.fresh_similarity += 0.3 * (similarity - features.fresh_similarity)
            features.author_changes += part * (author != last_author)
            features.peer_affinity += part * affinity[author]
            features.co_tags += part * (offsets[post + 1] - offsets[post] - 1)
            best_prior = 0.0
            for other in range(offsets[post], offsets[post + 1]):
                if other != use and place[tags[other]]:
                    best_prior = max(best_prior, context.features[place[tags[other]] - 1].prior)
            features.co_tag_prior += part * best_prior
            features.bursts += moment - previous > DAY // 2
            previous, last_author = moment, author
            age = query.moment - moment
            if age > DAY // 2:
                older += 1
                features.same_weekday += (age + DAY // 2) % WEEK < DAY
                features.same_hour += (age + HOUR) % DAY < 2 * HOUR
        features.same_weekday /= older
        features.same_hour /= older


GROUP = FeatureGroup(
    _measure,
    {
        "last_similarity": SIMILARITY,
        "mean_similarity": SHARE,
        "fresh_similarity": SHARE,  # an exponential moving average
        "author_changes": FRACTION,
        "peer_affinity": SIMILARITY,
        "co_tags": COUNT,
        "co_tag_prior": SIMILARITY,  # the best prior among a post's other hashtags
        "same_weekday": FRACTION,
        "same_hour": FRACTION,
        "days_spanned": DAYS,
        "bursts": COUNT,  # pauses of over half a day
    },
)
