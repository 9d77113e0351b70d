"""Spreading activation: a mention's weight flows up to broader concepts, fading along each link.

    strength(mention, concept) = weight of the label × Π weights of the links
    activation(concept)        = Σ_mentions strength × salience of the phrase / |draft|

The topics whose vectors lie nearest the draft's spread their cosines in the same way, as
*resemblance*. A concept's *promise* is a first guess at how far the draft is about it, by which
candidates are chosen:

    promise = 0.5 √activation, and for a topic + 0.8 cosine + 0.3 resemblance
"""

import numpy as np

from kg_hashtag.knowledge.topic_graph import (
    ANY_WORDS,
    CUE,
    GRAVE,
    NO_TOPIC,
    SENSE,
    TopicGraph,
)
from kg_hashtag.methods.ranker.context import NONE, Meaning
from kg_hashtag.numeric.arrays import Floats, Ints, Record, Records, record_type
from kg_hashtag.numeric.byte_vectors import cosine
from kg_hashtag.numeric.compiling import compiled_in_place, compiled_part
from kg_hashtag.numeric.top_k import top_k

MOST_CONCEPTS = 400
LEAST_STRENGTH = 0.1
NEAREST_TOPICS, LEAST_COSINE = 4, 0.2

ACTIVATION = record_type(
    [
        ("concept", "i4"),
        ("activation", "f4"),
        ("from_cues", "f4"),  # the part of it that comes from cues
        ("from_senses", "f4"),  # ... from senses
        ("mentions", "i4"),
        ("resemblance", "f4"),  # what it inherits from the nearest topics
        ("promise", "f4"),
        # Of its strongest mention
        ("strength", "f4"),
        ("start", "i4"),
        ("end", "i4"),
        ("mentioned_concept", "i4"),
        ("steps", "i4"),
        ("label_kind", "i4"),
        ("relation", "i4"),  # PART_OF if any link on the way is
        ("visitor", "i4"),  # where the last mention that came by ends
    ]
)
VISIT = record_type([("concept", "i4"), ("strength", "f4"), ("steps", "i4"), ("relation", "i4")])


@compiled_in_place
def spread_mentions(
    graph: TopicGraph,
    mentions: Records,
    first_token: int,
    queue: Records,
    meaning: Meaning,
    summary: Record,
) -> None:
    for mention in mentions:
        words = mention.end - mention.start
        for label in graph.labels[
            graph.first_labels[mention.entry] : graph.first_labels[mention.entry + 1]
        ]:
            # Closed up, "a way" spells "away". A single word, such as a hashtag, may hold several.
            has_its_words = words == 1 or label.words in (words, ANY_WORDS)
            if has_its_words and (summary.is_english or not label.is_english):
                weight = label.weight * mention.weight
                if mention.is_noun_form and words == 1:
                    meaning.noun_shares[mention.start - first_token] += weight
                for visit in queue[: _spread(graph, label.concept, weight, queue)]:
                    place = _place_of(
                        visit.concept, meaning.concepts, meaning.concept_place, summary
                    )
                    _credit(meaning.concepts[place], visit, mention, label, summary.length)


@compiled_part
def nearest_topics(graph: TopicGraph, vector: Ints, cosines: Floats) -> Ints:
    """Fill in the cosines, but not those of names: London is like Paris, and not about it."""
    near, near_cosines = np.empty(len(cosines), np.int32), np.empty(len(cosines), np.float32)
    count = _scan_topics(graph.topics, graph.topic_vectors, vector, cosines, near, near_cosines)
    nearest = top_k(near_cosines[:count], NEAREST_TOPICS)
    for at in range(len(nearest)):
        nearest[at] = near[nearest[at]]
    return nearest


@compiled_in_place
def _scan_topics(
    topics: Records, vectors: Ints, vector: Ints, cosines: Floats, near: Ints, near_cosines: Floats
) -> int:
    count = 0
    for topic in range(len(cosines)):
        if topics[topic].is_name:
            break
        cosines[topic] = cosine(vectors[topic], vector)
        if cosines[topic] > LEAST_COSINE:
            near[count], near_cosines[count] = topic, cosines[topic]
            count += 1
    return count


@compiled_in_place
def spread_resemblance(
    graph: TopicGraph, nearest: Ints, queue: Records, meaning: Meaning, summary: Record
) -> None:
    for topic in nearest[: len(nearest) * summary.is_english]:
        reached = _spread(graph, graph.topics[topic].concept, meaning.topic_cosines[topic], queue)
        for visit in queue[:reached]:
            place = _place_of(visit.concept, meaning.concepts, meaning.concept_place, summary)
            entry = meaning.concepts[place]
            entry.resemblance = max(entry.resemblance, visit.strength)


@compiled_in_place
def appraise(graph: TopicGraph, meaning: Meaning, summary: Record) -> None:
    """Set each concept's promise, and what the summary says of grave topics."""
    for entry in meaning.concepts[: summary.concepts]:
        _appraise(graph, entry, meaning.topic_cosines, summary)
    for topic in graph.grave_topics:
        summary.grave_cosine = max(summary.grave_cosine, meaning.topic_cosines[topic])
        if meaning.topic_cosines[topic] > LEAST_COSINE:
            for at, salience in enumerate(meaning.salience):
                closeness = cosine(graph.topic_vectors[topic], meaning.word_vectors[at])
                summary.grave_word = max(summary.grave_word, closeness * min(1, salience))


@compiled_in_place
def _appraise(graph: TopicGraph, entry: Record, topic_cosines: Floats, summary: Record) -> None:
    topic = graph.concepts[entry.concept].topic
    entry.promise = np.sqrt(entry.activation) * 0.5
    if topic != NO_TOPIC:
        topic_cosines[topic] = cosine(graph.topic_vectors[topic], summary.vector)
        entry.promise += max(0, topic_cosines[topic]) * 0.8 + entry.resemblance * 0.3
        summary.best_promise = max(summary.best_promise, entry.promise)
        if entry.strength == 1:
            summary.subject_promise = max(summary.subject_promise, entry.promise)
            summary.name_promise = max(
                summary.name_promise, entry.promise * graph.topics[topic].is_name
            )
        if graph.topics[topic].tone == GRAVE:
            summary.grave_promise = max(summary.grave_promise, entry.promise)
            summary.grave_activation = max(summary.grave_activation, entry.activation)
            phrase_strength = entry.strength * (entry.end - entry.start > 1)
            summary.grave_phrase = max(summary.grave_phrase, phrase_strength)


@compiled_in_place
def _spread(graph: TopicGraph, concept: int, strength: float, queue: Records) -> int:
    """Breadth first, until the strength fades. Return how many visits fill the queue."""
    visit = queue[0]
    visit.concept, visit.strength, visit.steps, visit.relation = concept, strength, 0, 0
    at, count = 0, int(strength >= LEAST_STRENGTH)
    while at < count:
        last = queue[at]
        for link in graph.links[
            graph.concepts[last.concept].first_link : graph.concepts[last.concept + 1].first_link
        ]:
            if last.strength * link.weight >= LEAST_STRENGTH and count < len(queue):
                visit = queue[count]
                visit.concept, visit.strength = link.parent, last.strength * link.weight
                visit.steps, visit.relation = last.steps + 1, max(last.relation, link.relation)
                count += 1
        at += 1
    return count


@compiled_in_place
def _place_of(concept: int, concepts: Records, concept_place: Ints, summary: Record) -> int:
    """Once the list is full, its last record takes all further concepts, and is never read."""
    if concept_place[concept]:
        return concept_place[concept] - 1
    place = summary.concepts
    entry = concepts[place]
    entry.concept, entry.mentions, entry.visitor, entry.start, entry.end = concept, 0, NONE, 0, 0
    entry.activation = entry.from_cues = entry.from_senses = entry.resemblance = entry.strength = 0
    entry.steps = entry.label_kind = entry.relation = 0
    entry.mentioned_concept = NONE
    if place + 1 < len(concepts):
        summary.concepts = concept_place[concept] = place + 1
    return place


@compiled_in_place
def _credit(entry: Record, visit: Record, mention: Record, label: Record, length: float) -> None:
    """A word counts once for a concept, by the first of its ways there. Labels come best first."""
    if visit.strength > entry.strength:
        entry.strength, entry.steps, entry.relation = visit.strength, visit.steps, visit.relation
        entry.start, entry.end, entry.label_kind = mention.start, mention.end, label.kind
        entry.mentioned_concept = label.concept
    if entry.visitor != mention.end:
        entry.visitor = mention.end
        part = visit.strength * min(1, mention.salience / length)
        entry.mentions += 1
        entry.activation += part
        entry.from_cues += part * (label.kind == CUE)
        entry.from_senses += part * (label.kind == SENSE)
