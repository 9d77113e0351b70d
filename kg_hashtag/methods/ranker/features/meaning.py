"""Embedding similarity: cosines of the draft's vector with each candidate's words and posts.

A candidate's posts are the newest 12 that carry it. Cosines below zero count as zero.
"""

import numpy as np

from kg_hashtag.index.post_vectors import unpack
from kg_hashtag.index.postings import newest_before
from kg_hashtag.methods.ranker.context import Context
from kg_hashtag.methods.ranker.prefetching import prefetch_vectors
from kg_hashtag.methods.ranker.steps import COSINE, COUNT, FLAG, FeatureGroup
from kg_hashtag.numeric.arrays import Ints
from kg_hashtag.numeric.byte_vectors import cosine
from kg_hashtag.numeric.compiling import compiled_in_place, compiled_step

NEWEST_USES, NEWEST_POSTS = 12, 60
LEAST_SALIENCE = 0.45


@compiled_step
def _measure(context: Context, _column: int) -> None:
    index, query, meaning = context.indexed, context.query, context.meaning
    vector = context.summary.vector
    for row in range(context.sizes.all):
        name, features = context.candidates[row].vector, context.features[row]
        features.name_cosine, features.has_vector = _cosine(name, vector), cosine(name, name) > 0
        candidate = context.candidates[row]
        if candidate.end - candidate.start == 1:
            word = context.drafts.words[context.drafts.tokens.values[candidate.start]]
            features.word_rank = (word + 1) / 1_000
        for at, salience in enumerate(meaning.salience):
            if salience >= LEAST_SALIENCE:
                closeness = _cosine(name, meaning.word_vectors[at])
                features.second_word_cosine = max(
                    features.second_word_cosine, min(closeness, features.word_cosine)
                )
                if closeness > features.word_cosine:
                    features.word_cosine, features.word_salience = closeness, salience

    for row in range(context.sizes.known):
        candidate, features = context.candidates[row], context.features[row]
        uses = newest_before(
            index.tag_uses, np.int64(candidate.tag), query.use_horizon, NEWEST_USES
        )
        prefetch_vectors(index, uses)
        for at, use in enumerate(uses):
            post, previous = context.post_vectors[at % 2], context.post_vectors[1 - at % 2]
            unpack(index.post_vectors[index.use_post[use]], post)
            closeness = features.last_cosine = _cosine(post, vector)
            if closeness > features.best_cosine:
                features.best_cosine, candidate.closest_post = closeness, index.use_post[use]
            features.mean_cosine += closeness / len(uses)
            features.name_fits_posts += _cosine(post, candidate.vector) / len(uses)
            if at:
                features.coherence += _cosine(post, previous) / (len(uses) - 1)
    _measure_draft(context)


@compiled_in_place
def _measure_draft(context: Context) -> None:
    """Beside the author's newest posts or, for an unknown author, everyone's."""
    index, query, summary, of_draft = (
        context.indexed,
        context.query,
        context.summary,
        context.draft_features,
    )
    of_draft.is_english, of_draft.known_words = summary.is_english, summary.known_words
    of_draft.vector_length = summary.length
    own = newest_before(index.author_posts, query.author, query.horizon, NEWEST_POSTS)
    count = len(own) or min(query.horizon, NEWEST_POSTS)
    for at in range(count):
        post, previous = context.post_vectors[at % 2], context.post_vectors[1 - at % 2]
        unpack(index.post_vectors[own[at] if len(own) else query.horizon - count + at], post)
        closeness = of_draft.last_post_cosine = _cosine(post, summary.vector)
        of_draft.best_post_cosine = max(of_draft.best_post_cosine, closeness)
        of_draft.mean_post_cosine += closeness / count
        if at:
            of_draft.posts_coherence += _cosine(post, previous) / (count - 1)


@compiled_in_place
def _cosine(first: Ints, second: Ints) -> np.float32:
    return max(np.float32(0), cosine(first, second))


GROUP = FeatureGroup(
    _measure,
    {
        "name_cosine": COSINE,
        "has_vector": FLAG,
        "word_rank": COUNT,  # in thousands from the commonest, if it is made of one word
        "word_cosine": COSINE,  # with the draft's closest word
        "word_salience": COUNT,  # of that word
        "second_word_cosine": COSINE,
        "best_cosine": COSINE,
        "mean_cosine": COSINE,
        "last_cosine": COSINE,
        "name_fits_posts": COSINE,  # whether it says what its posts are about
        "coherence": COSINE,  # of each of its posts with the one before: low for a habit
    },
    {
        "is_english": FLAG,
        "known_words": FLAG,
        "vector_length": COUNT,
        "best_post_cosine": COSINE,
        "mean_post_cosine": COSINE,
        "last_post_cosine": COSINE,
        "posts_coherence": COSINE,
    },
)
