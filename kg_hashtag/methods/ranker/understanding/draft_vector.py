"""The draft's vector, which is the sum of its words' and its hashtags', and its language."""

import numpy as np

from kg_hashtag.knowledge.embeddings import NO_WORD, Embeddings, add_hashtag
from kg_hashtag.knowledge.language import CONTENT_WORD, english_evidence
from kg_hashtag.knowledge.topic_graph import (
    TopicGraph,
    entry_of,
)
from kg_hashtag.methods.ranker.context import CAPITAL, DraftArrays
from kg_hashtag.numeric.arrays import Floats, Ints, Record
from kg_hashtag.numeric.byte_vectors import (
    DIMENSIONS,
    add_vector,
    copy_vector,
    cosine,
    take_direction,
)
from kg_hashtag.numeric.compiling import compiled_in_place, compiled_part
from kg_hashtag.numeric.hashing import EMPTY, FIRST_STATE, hash_on
from kg_hashtag.text.scanner import HASHTAG, WORD

UNKNOWN_SALIENCE = 1.0
CONCEPT_STEPS = 3
PARTICLE_LETTERS = 2
ZERO, NINE = map(ord, "09")


@compiled_part
def set_draft_vector(
    words: Embeddings,
    graph: TopicGraph,
    drafts: DraftArrays,
    first: int,
    vectors: Ints,
    salience: Floats,
    summary: Record,
) -> None:
    """Fill in each token's vector and salience too. A rare word takes the vector of its concept."""
    total, (bounds, letters) = np.zeros(DIMENSIONS, np.float32), drafts.letters
    evidence, known, content = 0.0, 0, 0
    for at, token in enumerate(drafts.tokens.values[first : first + len(salience)]):
        word, spelled = drafts.words[token], letters[bounds[token] : bounds[token + 1]]
        is_word = drafts.kinds[token] == WORD and len(spelled) and not ZERO <= spelled[0] <= NINE
        if word == NO_WORD and (is_word or drafts.kinds[token] == HASHTAG):
            word = _concept_word(graph, hash_on(FIRST_STATE, spelled, 0, len(spelled)))
        if word != NO_WORD:
            copy_vector(words.vectors[word], vectors[at])
            salience[at] = words.salience[word]
        elif drafts.kinds[token] == HASHTAG:
            add_hashtag(total, words, spelled)
            salience[at] = min(1, take_direction(total, vectors[at]))
        elif is_word:
            salience[at] = UNKNOWN_SALIENCE
        if is_word:
            stop_word, is_name = drafts.stop_words[token], drafts.cases[token] == CAPITAL
            is_name &= drafts.continues[first + at] or word != NO_WORD
            if not _is_inside_name(drafts, first + at, first + len(salience)):
                evidence += english_evidence(stop_word, len(spelled), word != NO_WORD, is_name)
            content += stop_word == CONTENT_WORD
            known += stop_word == CONTENT_WORD and word != NO_WORD
    for at in range(len(salience)):
        add_vector(total, vectors[at], salience[at])
    if cosine(summary.vector, summary.vector):  # A sentence model has given it.
        summary.length = take_direction(total, np.empty(DIMENSIONS, np.int8))
    else:
        summary.length = take_direction(total, summary.vector)
    summary.is_english, summary.known_words = evidence >= 0, known / max(1, content)


@compiled_in_place
def _is_inside_name(drafts: DraftArrays, at: int, end: int) -> bool:
    """As "de" is in "Rio de Janeiro". The capital before it must not be a sentence's first."""
    if not (drafts.continues[at] and drafts.continues[at - 1] and at + 1 < end):
        return False
    before, token, after = (
        drafts.tokens.values[at - 1],
        drafts.tokens.values[at],
        drafts.tokens.values[at + 1],
    )
    letters = drafts.letters.offsets[token + 1] - drafts.letters.offsets[token]
    return letters == PARTICLE_LETTERS and drafts.cases[before] == drafts.cases[after] == CAPITAL


@compiled_in_place
def _concept_word(graph: TopicGraph, key: int) -> int:
    """The first word with a vector on the way up from these letters' likeliest concept."""
    entry = entry_of(graph, key)
    if entry == EMPTY:
        return NO_WORD
    concept = graph.labels[graph.first_labels[entry]].concept
    for _ in range(CONCEPT_STEPS):
        own = graph.concepts[concept]
        if own.word != NO_WORD or own.first_link == graph.concepts[concept + 1].first_link:
            break
        concept = graph.links[own.first_link].parent
    return graph.concepts[concept].word
