"""The feature groups that read word vectors, concepts and customs, for new hashtags too."""

from itertools import pairwise
from statistics import mean

import numpy as np

from kg_hashtag.knowledge.customs import customs
from kg_hashtag.methods.ranker.features.meaning import LEAST_SALIENCE
from kg_hashtag.numeric.arrays import code_points
from kg_hashtag.numeric.hashing import letter_keys
from tests.ranker.oracles.candidates import STOP_WORDS, vocabulary
from tests.ranker.oracles.understanding import VOCABULARY, Reached, labels_of, topic_vector
from tests.ranker.oracles.vectors import WORDS, cosine, direction, hashtag_vector


def closeness(one, other):
    return max(0, cosine(one, other))


def phrase_behind(case, tag, listed):
    """Where the words stand that a new hashtag is made of, if it is."""
    if tag not in listed and tag not in vocabulary(case, listed):
        for letters, words, start, _ in case.phrases:
            if letters == tag:
                return start, start + len(words)
    return None


def vector_of(case, tag, listed):
    span = phrase_behind(case, tag, listed)
    return direction(case.meaning.sum_of(*span)) if span else hashtag_vector(tag)


def coherence(vectors):
    return mean([closeness(*pair) for pair in pairwise(vectors)] or [0])


def meaning(case, tag, listed):
    draft, name, span = case.meaning, vector_of(case, tag, listed), phrase_behind(case, tag, listed)
    by_word = [
        (closeness(name, vector), salience)
        for vector, salience in zip(draft.word_vectors, draft.salience, strict=True)
        if salience >= LEAST_SALIENCE and cosine(name, vector) > 0
    ]
    best, second, *_ = [*sorted(by_word, reverse=True), (0, 0), (0, 0)]
    posts = [case.vectors[n] for n in case.carrying(tag)[-12:] if tag in listed]
    own = [case.vectors[n] for n in case.own[-60:]]
    of_posts, of_own = ([closeness(v, draft.vector) for v in one] or [0] for one in (posts, own))
    content = [word for word in draft.tokens if word.isalnum() and word not in STOP_WORDS]
    word = draft.tokens[span[0]] if span and span[1] - span[0] == 1 else None
    return {
        "name_cosine": closeness(name, draft.vector),
        "has_vector": name.any(),
        "word_rank": (WORDS.get(word, -1) + 1) / 1_000,
        "word_cosine": best[0],
        "word_salience": best[1],
        "second_word_cosine": second[0],
        "best_cosine": max(of_posts),
        "mean_cosine": mean(of_posts),
        "last_cosine": of_posts[-1],
        "name_fits_posts": mean([closeness(post, name) for post in posts] or [0]),
        "coherence": coherence(posts),
        "is_english": True,
        "known_words": mean(word in WORDS for word in content),
        "vector_length": draft.length,
        "best_post_cosine": max(of_own),
        "mean_post_cosine": mean(of_own),
        "last_post_cosine": of_own[-1],
        "posts_coherence": coherence(own),
    }


def sense_share(draft, way):
    if not way.sense:
        return 0
    rivals = [
        one.promise
        for one in draft.concepts.values()
        if not one.strongest.steps and one.strongest.start < way.end
        if way.start < one.strongest.end
    ]
    own = draft.concepts[way.sense].promise
    return own / max([own, *rivals])


def concept(case, tag, listed):
    def reached_by(label):
        return draft.concepts.get(label.concept, Reached())

    draft = case.meaning
    labels = [
        label
        for letters in (tag, tag.removesuffix("s"))
        for label in labels_of(letters)
        if label.kind != "cue"
    ]
    if not labels:
        return {"best_promise": draft.best_promise}
    label = max(labels, key=lambda label: label.weight * (0.01 + reached_by(label).promise))
    name, reached, way = label.concept, reached_by(label), reached_by(label).strongest
    vector = topic_vector(name) if VOCABULARY[name].is_topic else vector_of(case, tag, listed)
    rest = draft.length * draft.vector - draft.sum_of(way.start, way.end)
    # The product finds the rest's length as if the mention's words were orthogonal unit vectors.
    mention = draft.sum_of(way.start, way.end)
    squares = rest @ rest - mention @ mention + sum(np.square(draft.salience[way.start : way.end]))
    with_rest = closeness(vector, rest) / max(0.25, squares) ** 0.5
    is_compared = name in draft.concepts or VOCABULARY[name].kind != "kg:Name"
    return {
        "best_promise": draft.best_promise,
        "label_weight": label.weight,
        "customary_rank": (label.kind == "hashtag") / (1 + label.place),
        "topic_is_name": VOCABULARY[name].is_topic and VOCABULARY[name].kind == "kg:Name",
        "topic_cosine": max(0, draft.topic_cosines.get(name, 0)) * is_compared,
        "context_cosine": min(1, with_rest) * (name in draft.concepts),
        "sense_share": sense_share(draft, way),
        "activation": reached.activation,
        "cue_activation": reached.activation_from("cue"),
        "sense_activation": reached.activation_from("sense"),
        "resemblance": reached.resemblance,
        "share_of_best_promise": min(1, reached.promise / draft.best_promise),
        "mentions": len(reached.parts),
        "mention_strength": way.strength,
        "mention_steps": way.steps,
        "mention_words": way.end - way.start,
        "mention_is_part": way.is_whole,
    }


def custom(_case, tag, _listed):
    [key] = letter_keys(code_points([tag]))
    everyday, labelled = customs().uses[customs().keys == key].sum(axis=0)
    return {"everyday_uses": everyday, "labelled_uses": labelled}
