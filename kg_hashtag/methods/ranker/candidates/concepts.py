"""Query expansion through concepts: each concept that the draft reaches votes twice.

First for the hashtags that hold one of its names, singular or plural: `promise²`, shared among
their newest uses. Then, if the draft does not
name it itself, for the newest posts that do: `activation`, shared among them.
"""

from kg_hashtag.index.postings import newest_before
from kg_hashtag.index.term_lists import read_newest, seek
from kg_hashtag.knowledge.embeddings import PLURAL_S
from kg_hashtag.methods.ranker.candidates.tally import post_weight, vote_for_post, vote_for_tag
from kg_hashtag.methods.ranker.context import NONE, Context
from kg_hashtag.methods.ranker.prefetching import prefetch_each
from kg_hashtag.methods.ranker.steps import VoteSource
from kg_hashtag.numeric.compiling import compiled_step
from kg_hashtag.numeric.hashing import FIRST_STATE, hash_on, joined_key, with_letter
from kg_hashtag.text.scanner import WORD

LEAST_PROMISE, LEAST_ACTIVATION = 0.2, 0.12
SURE_STRENGTH = 0.7
"""A concept that one word surely reaches votes, however long the draft."""
NEWEST_USES, NEWEST_POSTS = 8, 12
PART_WEIGHT = 0.3
"""Of a hashtag that only holds the name, as `#CatPhotos` does."""


@compiled_step
def _vote(context: Context, column: int) -> None:
    graph, index, query = context.graph, context.indexed, context.query
    bounds, letters = index.tag_letters
    for entry in context.meaning.concepts:
        if entry.promise < LEAST_PROMISE and entry.strength < SURE_STRENGTH:
            continue
        first, end = (
            graph.concepts[entry.concept].first_name,
            graph.concepts[entry.concept + 1].first_name,
        )
        for name in graph.names[first:end]:
            for key in (name, with_letter(name, PLURAL_S)):
                uses = newest_before(index.part_uses, key, query.use_horizon, NEWEST_USES)
                prefetch_each(index.post_tags.values, uses)
                last_tag, is_whole = NONE, False
                for use in uses:
                    tag = index.post_tags.values[use]
                    if tag != last_tag:
                        whole = hash_on(FIRST_STATE, letters, bounds[tag], bounds[tag + 1])
                        last_tag, is_whole = tag, whole == key
                    vote = entry.promise**2 * (1 if is_whole else PART_WEIGHT) / (len(uses) + 1)
                    vote_for_tag(context, tag, column, (vote,))
            if entry.steps and entry.activation >= LEAST_ACTIVATION:
                earlier = seek(index.term_posts, joined_key(name, WORD), query.horizon)
                posts = context.word_posts[: min(earlier.posts, NEWEST_POSTS)]
                read_newest(index.term_posts, earlier, posts)
                prefetch_each(index.post_tags.offsets, posts)
                for post in posts:
                    vote = post_weight(index.post_tags, post) * entry.activation / (len(posts) + 1)
                    vote_for_post(context, post, column + 1, (vote,))


SOURCE = VoteSource(_vote, {"concept_names": 0.8, "concept_posts": 0.3})
