"""Controlled vocabulary: the customary hashtags of the topics that the draft reaches.

    rank(hashtag) = promise(topic) × 0.8 ^ its place in the topic's list + 0.3 cosine(it, draft)

The starter vocabulary's are English, and are not offered for a draft that is not.
"""

from kg_hashtag.knowledge.topic_graph import NO_TOPIC
from kg_hashtag.methods.ranker.candidates.tally import add_candidate, is_listed
from kg_hashtag.methods.ranker.context import Context
from kg_hashtag.methods.ranker.steps import NewTagSource
from kg_hashtag.numeric.byte_vectors import copy_vector, cosine
from kg_hashtag.numeric.compiling import compiled_step
from kg_hashtag.numeric.top_k import pop_best

MOST = 9
LEAST_PROMISE = 0.3
PLACE_DECAY = 0.8


@compiled_step
def _propose(context: Context, _column: int) -> None:
    graph, summary, sizes = context.graph, context.summary, context.sizes
    hashtags, offer_scores, count = context.offers, context.offer_scores, 0
    for entry in context.meaning.concepts:
        topic = graph.concepts[entry.concept].topic
        if topic == NO_TOPIC or entry.promise < LEAST_PROMISE:
            continue
        promise = entry.promise
        for number in range(
            graph.topics[topic].first_hashtag, graph.topics[topic + 1].first_hashtag
        ):
            hashtag = graph.hashtags[number]
            if count < len(hashtags) and (summary.is_english or not hashtag.is_english):
                hashtags[count] = number
                offer_scores[count] = promise + 0.3 * cosine(hashtag.vector, summary.vector)
                count += 1
            promise *= PLACE_DECAY
    end = sizes.all + MOST
    while sizes.all < end:
        best, _ = pop_best(offer_scores[:count])
        if best < 0:
            return
        hashtag = graph.hashtags[hashtags[best]]
        if not is_listed(context.candidates[: sizes.all], hashtag.key):
            candidate = add_candidate(context.candidates, sizes, hashtag.key)
            candidate.hashtag = hashtags[best]
            copy_vector(hashtag.vector, candidate.vector)


SOURCE = NewTagSource(_propose, MOST, shown_by="topic_cosine")
