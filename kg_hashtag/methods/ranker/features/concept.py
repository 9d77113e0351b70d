"""Entity linking: the concept that each candidate names, and how the draft reaches that concept.

Of the concepts that its letters label, with or without a plural s, a candidate names the one with
the highest `promise × weight of the label`. See `understanding/` for the activation.
"""

import numpy as np

from kg_hashtag.knowledge.table import PART_OF
from kg_hashtag.knowledge.topic_graph import CUE, HASHTAG_LABEL, NO_TOPIC, TopicGraph, entry_of
from kg_hashtag.methods.ranker.context import NONE, Context, Meaning
from kg_hashtag.methods.ranker.steps import COSINE, COUNT, FLAG, FRACTION, FeatureGroup
from kg_hashtag.numeric.arrays import Record
from kg_hashtag.numeric.byte_vectors import cosine
from kg_hashtag.numeric.compiling import compiled_in_place, compiled_step
from kg_hashtag.numeric.hashing import EMPTY


@compiled_step
def _measure(context: Context, _column: int) -> None:
    graph, meaning, summary = context.graph, context.meaning, context.summary
    context.draft_features.best_promise = summary.best_promise
    for row in range(context.sizes.all):
        candidate, features = context.candidates[row], context.features[row]
        best = _best_label(graph, meaning, candidate.key, NONE)
        if candidate.singular_key != candidate.key:
            best = _best_label(graph, meaning, candidate.singular_key, best)
        if best == NONE:
            continue
        label = graph.labels[best]
        topic, features.label_weight = graph.concepts[label.concept].topic, label.weight
        candidate.concept = label.concept
        if label.kind == HASHTAG_LABEL:
            features.customary_rank = 1 / (1 + label.place)
        if topic != NO_TOPIC:
            candidate.tone, features.topic_is_name = (
                graph.topics[topic].tone,
                graph.topics[topic].is_name,
            )
            features.topic_cosine = max(0, meaning.topic_cosines[topic])
        if meaning.concept_place[label.concept]:
            entry = meaning.concepts[meaning.concept_place[label.concept] - 1]
            _describe(entry, candidate, features)
            features.share_of_best_promise = min(1, entry.promise / (summary.best_promise + 1e-6))
            features.sense_share = _sense_share(meaning, entry)
            features.context_cosine = _context_cosine(context, entry, topic, candidate)


@compiled_in_place
def _best_label(graph: TopicGraph, meaning: Meaning, key: int, best: int) -> int:
    """Of this key's labels and the best so far. A cue points to a concept without naming it."""
    entry = entry_of(graph, key)
    if entry != EMPTY:
        for at in range(graph.first_labels[entry], graph.first_labels[entry + 1]):
            label = graph.labels[at]
            if label.kind != CUE and (
                best == NONE or _fit(meaning, label) > _fit(meaning, graph.labels[best])
            ):
                best = at
    return best


@compiled_in_place
def _fit(meaning: Meaning, label: Record) -> float:
    place = meaning.concept_place[label.concept]
    return label.weight * (0.01 + (meaning.concepts[place - 1].promise if place else 0))


@compiled_in_place
def _describe(entry: Record, candidate: Record, features: Record) -> None:
    features.activation, features.resemblance = entry.activation, entry.resemblance
    features.cue_activation, features.sense_activation = entry.from_cues, entry.from_senses
    features.mentions, features.mention_strength = entry.mentions, entry.strength
    features.mention_steps, features.mention_words = entry.steps, entry.end - entry.start
    features.mention_is_part = entry.relation == PART_OF
    candidate.mention_start, candidate.mention_end = entry.start, entry.end
    candidate.mention_kind, candidate.mentioned_concept = entry.label_kind, entry.mentioned_concept


@compiled_in_place
def _sense_share(meaning: Meaning, entry: Record) -> float:
    """The promise of the sense that leads here, over that of its words' most promising sense."""
    own = best = 0.0
    for other in meaning.concepts:
        if other.concept == entry.mentioned_concept:
            own = other.promise
        if (
            other.mentions
            and not other.steps
            and other.start < entry.end
            and entry.start < other.end
        ):
            best = max(best, other.promise)
    return own / max(own, best, 1e-6)


@compiled_in_place
def _context_cosine(context: Context, entry: Record, topic: int, candidate: Record) -> float:
    """With the rest of the draft, which tells a bug on a leaf from a bug on a server."""
    meaning, summary = context.meaning, context.summary
    vector = candidate.vector[:] if topic == NO_TOPIC else context.graph.topic_vectors[topic]
    product, squares = summary.length * cosine(vector, summary.vector), summary.length**2
    for at in range(entry.start - context.query.first_token, entry.end - context.query.first_token):
        word, salience = meaning.word_vectors[at], meaning.salience[at]
        product -= salience * cosine(vector, word)
        squares -= salience * (2 * summary.length * cosine(summary.vector, word) - salience)
    return min(1, max(0, product / np.sqrt(max(squares, 0.25))))


GROUP = FeatureGroup(
    _measure,
    {
        "label_weight": FLAG,
        "customary_rank": FLAG,  # 1 / its place among the topic's hashtags
        "topic_is_name": FLAG,
        "topic_cosine": COSINE,
        "context_cosine": COSINE,
        "sense_share": FLAG,
        "activation": FRACTION,
        "cue_activation": FRACTION,
        "sense_activation": FRACTION,
        "resemblance": COSINE,
        "share_of_best_promise": FLAG,
        "mentions": COUNT,
        "mention_strength": FLAG,
        "mention_steps": COUNT,
        "mention_words": COUNT,
        "mention_is_part": FLAG,
    },
    {"best_promise": COSINE},
)
