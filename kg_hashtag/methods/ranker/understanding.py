"""Step one, continued: what the draft means. Its vector, and the concepts that its words reach.

This is spreading activation. Each phrase that labels a concept is a *mention*, and its weight flows
up to broader concepts, fading along each link:

    strength(mention, concept) = weight of the label × Π weights of the links
    activation(concept)        = Σ_mentions strength × salience of the phrase / |draft|

The topics whose vectors lie nearest the draft's spread their cosines in the same way.
"""

import numpy as np

from kg_hashtag.knowledge.embeddings import (
    DIMENSIONS,
    NO_WORD,
    PLURAL_S,
    Embeddings,
    add_hashtag,
    add_vector,
    cosine,
    take_direction,
)
from kg_hashtag.knowledge.language import CONTENT_WORD, english_evidence
from kg_hashtag.knowledge.topic_graph import (
    ANY_WORDS,
    CUE,
    GRAVE,
    NO_TOPIC,
    SENSE,
    TopicGraph,
)
from kg_hashtag.methods.ranker.context import CAPITAL, NONE, DraftArrays, Meaning, Query
from kg_hashtag.numeric.arrays import Floats, Ints, Record, Records
from kg_hashtag.numeric.compiling import compiled_in_place, compiled_part
from kg_hashtag.numeric.hashing import EMPTY, FIRST_STATE, hash_on, slot_of
from kg_hashtag.numeric.top_k import top_k
from kg_hashtag.text.scanner import HASHTAG, WORD

MOST_TOKENS = 160
"""A longer draft is understood by its start."""
LONGEST_LABEL = 4
MOST_CONCEPTS = 400
LEAST_STRENGTH = 0.1
INNER_WEIGHT = 0.25
"""Of a label inside a longer one: a hot dog is hardly a dog."""
NEAREST_TOPICS, LEAST_COSINE = 4, 0.2
UNKNOWN_SALIENCE = 1.0
ZERO, NINE = map(ord, "09")

MENTION = np.dtype(
    [("start", "i4"), ("end", "i4"), ("entry", "i4"), ("salience", "f4"), ("is_noun_form", "?")]
)
ACTIVATION = np.dtype(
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
_VISIT = np.dtype([("concept", "i4"), ("strength", "f4"), ("steps", "i4"), ("relation", "i4")])


@compiled_part
def understand(
    words: Embeddings,
    graph: TopicGraph,
    drafts: DraftArrays,
    query: Query,
    concept_place: Ints,
    summary: Record,
) -> Meaning:
    first, end = query.first_token, min(query.end_token, query.first_token + MOST_TOKENS)
    vectors, salience = _word_vectors(words, graph, drafts, first, end, summary)
    concepts, queue = np.empty(MOST_CONCEPTS, ACTIVATION), np.empty(MOST_CONCEPTS, _VISIT)
    mentions = _find_mentions(words, graph, drafts, first, salience)
    noun_shares = np.zeros(len(salience), np.float32)
    for mention in mentions:
        outer_weight = _outer_weight(mentions, mention)
        for at in range(graph.first_labels[mention.entry], graph.first_labels[mention.entry + 1]):
            label = graph.labels[at]
            if _applies(label, mention, drafts.kinds[drafts.tokens.values[mention.start]], summary):
                weight = label.weight * outer_weight
                if mention.is_noun_form and mention.end - mention.start == 1:
                    noun_shares[mention.start - first] += weight
                reached = _spread(graph, label.concept, weight, queue)
                for visit in queue[:reached]:
                    place = _place_of(visit.concept, concepts, concept_place, summary)
                    _credit(concepts[place], visit, mention, label, summary.length)

    topic_cosines, nearest = _topic_cosines(graph, summary.vector)
    if summary.is_english:
        for topic in nearest:
            reached = _spread(graph, graph.topics[topic].concept, topic_cosines[topic], queue)
            for visit in queue[:reached]:
                entry = concepts[_place_of(visit.concept, concepts, concept_place, summary)]
                entry.resemblance = max(entry.resemblance, visit.strength)
    for entry in concepts[: summary.concepts]:
        _appraise(graph, entry, topic_cosines, summary)
    _measure_gravity(graph, topic_cosines, vectors, salience, summary)
    return Meaning(
        vectors, salience, noun_shares, concepts[: summary.concepts], concept_place, topic_cosines
    )


@compiled_part
def no_meaning(concept_place: Ints) -> Meaning:
    nothing = np.empty(0, np.float32)
    return Meaning(
        np.empty((0, DIMENSIONS), np.int8),
        nothing,
        nothing,
        np.empty(0, ACTIVATION),
        concept_place,
        nothing,
    )


@compiled_part
def _word_vectors(
    words: Embeddings, graph: TopicGraph, drafts: DraftArrays, first: int, end: int, summary: Record
) -> tuple[Ints, Floats]:
    """Also sets the summary's vector and language. A rare word takes the vector of its concept."""
    vectors, salience = (
        np.zeros((end - first, DIMENSIONS), np.int8),
        np.zeros(end - first, np.float32),
    )
    total, (bounds, letters) = np.zeros(DIMENSIONS, np.float32), drafts.letters
    evidence, known, content = 0.0, 0, 0
    for at, token in enumerate(drafts.tokens.values[first:end]):
        word, spelled = drafts.words[token], letters[bounds[token] : bounds[token + 1]]
        is_word = drafts.kinds[token] == WORD and len(spelled) and not ZERO <= spelled[0] <= NINE
        if word == NO_WORD and (is_word or drafts.kinds[token] == HASHTAG):
            word = _concept_word(graph, hash_on(FIRST_STATE, spelled, 0, len(spelled)))
        if word != NO_WORD:
            vectors[at], salience[at] = words.vectors[word], words.salience[word]
        elif drafts.kinds[token] == HASHTAG:
            add_hashtag(total, words, spelled)
            salience[at] = min(1, take_direction(total, vectors[at]))
        elif is_word:
            salience[at] = UNKNOWN_SALIENCE
        if is_word:
            stop_word, is_name = drafts.stop_words[token], drafts.cases[token] == CAPITAL
            is_name &= drafts.continues[first + at] or word != NO_WORD
            evidence += english_evidence(stop_word, len(spelled), word != NO_WORD, is_name)
            content += stop_word == CONTENT_WORD
            known += stop_word == CONTENT_WORD and word != NO_WORD
    for at in range(len(salience)):
        add_vector(total, vectors[at], salience[at])
    summary.length = take_direction(total, summary.vector)
    summary.is_english, summary.known_words = evidence >= 0, known / max(1, content)
    return vectors, salience


@compiled_in_place
def entry_of(graph: TopicGraph, key: int) -> int:
    """Its labels begin at `graph.first_labels[entry]`. EMPTY if it has none."""
    return graph.slots[slot_of(graph.slots, graph.keys, key)]


@compiled_in_place
def _concept_word(graph: TopicGraph, key: int) -> int:
    """The first word with a vector on the way up from these letters' likeliest concept."""
    entry = entry_of(graph, key)
    if entry == EMPTY:
        return NO_WORD
    concept = graph.labels[graph.first_labels[entry]].concept
    for _ in range(3):
        own = graph.concepts[concept]
        if own.word != NO_WORD or own.first_link == graph.concepts[concept + 1].first_link:
            break
        concept = graph.links[own.first_link].parent
    return graph.concepts[concept].word


@compiled_part
def _find_mentions(
    words: Embeddings, graph: TopicGraph, drafts: DraftArrays, first: int, salience: Floats
) -> Records:
    """A phrase counts as written, and with its last word in its dictionary form."""
    (bounds, letters), tokens, last = drafts.letters, drafts.tokens.values, first + len(salience)
    mentions, count = np.empty(2 * LONGEST_LABEL * len(salience), MENTION), 0
    for start in range(first, last):
        state, all_salience = FIRST_STATE, 0.0
        for at in range(start, min(last, start + LONGEST_LABEL)):
            token, word = tokens[at], drafts.words[tokens[at]]
            is_hashtag = drafts.kinds[token] == HASHTAG
            if not (drafts.kinds[token] == WORD or (is_hashtag and at == start)):
                break
            if at > start and not drafts.continues[at] and bounds[token + 1] - bounds[token] > 2:
                break  # Punctuation ends a phrase, but not the apostrophe of "'s" or "'re".
            ends_in_s = (
                bounds[token + 1] > bounds[token] and letters[bounds[token + 1] - 1] == PLURAL_S
            )
            written = base = hash_on(state, letters, bounds[token], bounds[token + 1])
            if word != NO_WORD:
                lemma, (starts, all_letters) = words.bases[word], words.letters
                base = hash_on(state, all_letters, starts[lemma], starts[lemma + 1])
            elif ends_in_s:
                base = hash_on(state, letters, bounds[token], bounds[token + 1] - 1)
            state, all_salience = written, all_salience + salience[at - first]
            for form, key in enumerate((written, base)):
                entry = EMPTY if form and base == written else entry_of(graph, key)
                if entry != EMPTY and not _is_repeat(mentions[:count], entry):
                    mention = mentions[count]
                    mention.start, mention.end, mention.entry = start, at + 1, entry
                    mention.salience = all_salience
                    mention.is_noun_form = key == written or ends_in_s
                    count += 1
            if is_hashtag:
                break
    return mentions[:count]


@compiled_in_place
def _is_repeat(earlier: Records, entry: int) -> bool:
    found = False
    for mention in earlier:
        found |= mention.entry == entry
    return found


@compiled_in_place
def _applies(label: Record, mention: Record, token_kind: int, summary: Record) -> bool:
    words = mention.end - mention.start
    has_its_words = label.words in (words, ANY_WORDS) or words == 1 or token_kind == HASHTAG
    return has_its_words and (summary.is_english or not label.is_english)


@compiled_in_place
def _outer_weight(mentions: Records, mention: Record) -> float:
    is_inner = False
    for other in mentions:
        is_longer = other.end - other.start > mention.end - mention.start
        is_inner |= is_longer & (other.start <= mention.start) & (mention.end <= other.end)
    return INNER_WEIGHT if is_inner else 1.0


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


@compiled_part
def _topic_cosines(graph: TopicGraph, vector: Ints) -> tuple[Floats, Ints]:
    """And the nearest topics. Names are left at zero: London is like Paris, but not about it."""
    topic_cosines, count = np.zeros(len(graph.topic_vectors), np.float32), 0
    near, near_cosines = np.empty(len(topic_cosines), np.int32), np.empty_like(topic_cosines)
    for topic in range(len(topic_cosines)):
        if graph.topics[topic].is_name:
            break
        closeness = topic_cosines[topic] = cosine(graph.topic_vectors[topic], vector)
        near[count], near_cosines[count] = topic, closeness
        count += int(closeness > LEAST_COSINE)
    nearest = top_k(near_cosines[:count], NEAREST_TOPICS)
    for at in range(len(nearest)):
        nearest[at] = near[nearest[at]]
    return topic_cosines, nearest


@compiled_in_place
def _measure_gravity(
    graph: TopicGraph, topic_cosines: Floats, vectors: Ints, salience: Floats, summary: Record
) -> None:
    for topic in graph.grave_topics:
        summary.grave_cosine = max(summary.grave_cosine, topic_cosines[topic])
        if topic_cosines[topic] > LEAST_COSINE:
            for at in range(len(salience)):
                closeness = cosine(graph.topic_vectors[topic], vectors[at]) * min(1, salience[at])
                summary.grave_word = max(summary.grave_word, closeness)


@compiled_in_place
def _appraise(graph: TopicGraph, entry: Record, topic_cosines: Floats, summary: Record) -> None:
    """A first guess at how far the draft is about the concept, by which candidates are chosen."""
    topic = graph.concepts[entry.concept].topic
    entry.promise = np.sqrt(entry.activation) * 0.5
    if topic != NO_TOPIC:
        topic_cosines[topic] = cosine(graph.topic_vectors[topic], summary.vector)
        entry.promise += max(0, topic_cosines[topic]) * 0.8 + entry.resemblance * 0.3
        summary.best_promise = max(summary.best_promise, entry.promise)
        if graph.topics[topic].tone == GRAVE:
            summary.grave_promise = max(summary.grave_promise, entry.promise)
            summary.grave_activation = max(summary.grave_activation, entry.activation)
            phrase_strength = entry.strength * (entry.end - entry.start > 1)
            summary.grave_phrase = max(summary.grave_phrase, phrase_strength)
