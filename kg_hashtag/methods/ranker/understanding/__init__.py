"""Step one, continued: what the draft means. Its vector, and the concepts that its words reach."""

import numpy as np

from kg_hashtag.knowledge.embeddings import Embeddings
from kg_hashtag.knowledge.topic_graph import (
    TopicGraph,
)
from kg_hashtag.methods.ranker.context import DraftArrays, Meaning, Query
from kg_hashtag.methods.ranker.understanding.activation import (
    ACTIVATION,
    MOST_CONCEPTS,
    VISIT,
    appraise,
    nearest_topics,
    spread_mentions,
    spread_resemblance,
)
from kg_hashtag.methods.ranker.understanding.draft_vector import set_draft_vector
from kg_hashtag.methods.ranker.understanding.mentions import MENTION, MOST_MENTIONS, find_mentions
from kg_hashtag.numeric.arrays import Ints, Record
from kg_hashtag.numeric.byte_vectors import DIMENSIONS
from kg_hashtag.numeric.compiling import compiled_part

MOST_TOKENS = 160
"""A longer draft is understood by its start."""


@compiled_part
def understand(
    words: Embeddings,
    graph: TopicGraph,
    drafts: DraftArrays,
    query: Query,
    concept_place: Ints,
    summary: Record,
) -> Meaning:
    first, tokens = query.first_token, min(query.end_token - query.first_token, MOST_TOKENS)
    vectors, salience = np.zeros((tokens, DIMENSIONS), np.int8), np.zeros(tokens, np.float32)
    set_draft_vector(words, graph, drafts, first, vectors, salience, summary)

    mentions = np.empty(MOST_MENTIONS * tokens, MENTION)
    mentions = mentions[: find_mentions(words, graph, drafts, first, salience, mentions)]

    concepts, queue = np.empty(MOST_CONCEPTS, ACTIVATION), np.empty(MOST_CONCEPTS, VISIT)
    noun_shares, cosines = (
        np.zeros(tokens, np.float32),
        np.zeros(len(graph.topic_vectors), np.float32),
    )
    meaning = Meaning(vectors, salience, noun_shares, concepts, concept_place, cosines)
    spread_mentions(graph, mentions, first, queue, meaning, summary)
    spread_resemblance(
        graph, nearest_topics(graph, summary.vector, cosines), queue, meaning, summary
    )
    appraise(graph, meaning, summary)
    return Meaning(
        vectors, salience, noun_shares, concepts[: summary.concepts], concept_place, cosines
    )


@compiled_part
def no_meaning(concept_place: Ints) -> Meaning:
    vectors, nothing = np.zeros((0, DIMENSIONS), np.int8), np.zeros(0, np.float32)
    return Meaning(vectors, nothing, nothing, np.empty(0, ACTIVATION), concept_place, nothing)
