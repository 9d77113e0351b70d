"""Spreading activation over a tiny vocabulary, for an English draft without punctuation."""

import math
import re
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from kg_hashtag.knowledge import topic_building
from kg_hashtag.methods.ranker.understanding import activation, draft_vector, mentions
from kg_hashtag.text.hashtags import parts_of
from tests.ranker.oracles.vectors import (
    NOTHING,
    WORDS,
    base_of,
    cosine,
    direction,
    hashtag_vector,
    salience_of,
    text_vector,
    word_vector,
)

SENSE_WEIGHT = 0.5


class Concept(NamedTuple):
    labels: list[str]
    """The first is invented, so that none is aligned with a synset."""
    broader: str | None = None
    hashtags: str = ""
    cue: str | None = None
    kind: str = "skos:Concept"

    @property
    def keys(self):
        return self.hashtags.lower().replace("#", "").split()

    @property
    def names(self):
        return {*self.keys, *(label.replace(" ", "") for label in self.labels)}

    @property
    def is_topic(self):
        return bool(self.hashtags)


VOCABULARY = {
    concept.labels[0]: concept
    for concept in [
        Concept(["wildling"], None, "#Wildlife #Nature"),
        Concept(["wingling"], "wildling", "#Birds #Birding", cue="feather"),
        Concept(["wadling", "heron"], "wingling"),
        Concept(["crumbcraft"], None, "#Baking #Bread #HomeBaker", cue="oven"),
        Concept(["sourloaf", "river loaf"], "crumbcraft"),
        Concept(["flowway", "river"], "wildling", "#Rain #Rivers"),
        Concept(["plotling"], None, "#Garden #Tomato"),
        Concept(["vellmark"], None, "#Parks #VisitVellmark", kind="kg:Name"),
        Concept(["ostrel"], "vellmark", kind="kg:Name"),
        Concept(["gloomtide"], None, "#Grief #Sleep", cue="sleep well", kind="kg:Grave"),
    ]
}
UNSURE = "plotling"
"""This label counts as one sense among several, as a general ontology's do."""


def turtle():
    lines = [
        "@prefix : <https://example.org/tiny#> .",
        "@prefix kg: <https://kg-hashtag.invalid/vocabulary#> .",
        "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .",
    ]
    for name, concept in VOCABULARY.items():
        facts = [f"a {concept.kind}", f'skos:prefLabel "{name}"', 'skos:definition "invented"']
        facts += [f'skos:altLabel "{label}"' for label in concept.labels[1:]]
        facts += [f"skos:broader :{concept.broader}"] * bool(concept.broader)
        facts += [f'kg:hashtags "{concept.hashtags}"'] * bool(concept.hashtags)
        facts += [f'kg:cue "{concept.cue}"'] * bool(concept.cue)
        lines.append(f":{name} {' ; '.join(facts)} .")
    return "\n".join(lines)


class Label(NamedTuple):
    concept: str
    weight: float
    kind: str
    place: int = 0


def labels_of(letters):
    """Best first."""
    found = []
    for name, concept in VOCABULARY.items():
        if letters in concept.keys:
            found.append(Label(name, 1, "hashtag", concept.keys.index(letters)))
        if letters == name == UNSURE:
            found.append(Label(name, SENSE_WEIGHT, "sense"))
        elif letters in (label.replace(" ", "") for label in concept.labels):
            found.append(Label(name, 1, "lemma"))
        if concept.cue and letters == concept.cue.replace(" ", ""):
            found.append(Label(name, topic_building.CUE_WEIGHT, "cue"))
    return sorted(found, key=lambda label: -label.weight)


def lineage(name, strength):
    """It and what is above it: each with its strength, its steps and whether it is a whole."""
    steps, is_whole = 0, False
    while name and strength >= activation.LEAST_STRENGTH:
        yield name, strength, steps, is_whole
        concept = VOCABULARY[name]
        if concept.kind == "kg:Name":
            strength, is_whole = strength * topic_building.PLACE_WEIGHT, True
        else:
            strength *= (
                topic_building.TOPIC_WEIGHT if concept.is_topic else topic_building.KIND_WEIGHT
            )
        name, steps = concept.broader, steps + 1


def topic_vector(name):
    def names(concept):
        return [" ".join(parts_of(tag[1:])) for tag in concept.hashtags.split()]

    concept = VOCABULARY[name]
    above = names(VOCABULARY[concept.broader])[0] if concept.broader else ""
    own, cues = text_vector(" ".join(names(concept))), text_vector(concept.cue or "")
    return direction(own + 0.7 * cues + 0.4 * text_vector(above))


def vector_and_salience(token):
    """A rare word takes those of the first known label on its way up."""
    letters = token.lstrip("#")
    if token in WORDS:
        return word_vector(token), salience_of(token)
    for label in labels_of(letters)[:1]:
        for name, *_ in lineage(label.concept, 1):
            for word in filter(WORDS.__contains__, VOCABULARY[name].labels):
                return word_vector(word), salience_of(word)
    if token[0] == "#":
        length = salience_of(letters) * np.linalg.norm(word_vector(letters))
        return hashtag_vector(letters), min(1, length)
    return NOTHING, 0 if token[0] == "@" else draft_vector.UNKNOWN_SALIENCE


class Way(NamedTuple):
    """From the draft's words `start:end` to a concept."""

    strength: float = 0
    start: int = 0
    end: int = 0
    steps: int = 0
    is_whole: bool = False
    sense: str | None = None
    """The concept that the words themselves label."""


@dataclass
class Reached:
    ways: list[Way] = field(default_factory=list)
    parts: dict[int, tuple[str, float]] = field(default_factory=dict)
    """By where a mention ends, since a word counts once: its kind, and what it adds."""
    resemblance: float = 0
    promise: float = 0

    @property
    def strongest(self):
        return max(self.ways, key=lambda way: way.strength, default=Way())

    @property
    def activation(self):
        return sum(part for _, part in self.parts.values())

    def activation_from(self, wanted):
        return sum(part for kind, part in self.parts.values() if kind == wanted)


class Meaning:
    def __init__(self, text):
        self.tokens = re.findall(r"[#@]?\w+", text.lower())
        vectors, self.salience = zip(*map(vector_and_salience, self.tokens), strict=True)
        self.word_vectors = np.array(vectors)
        total = self.sum_of(0, len(self.tokens))
        self.vector, self.length = direction(total), np.linalg.norm(total)
        self.topic_cosines = {
            name: cosine(topic_vector(name), self.vector)
            for name, concept in VOCABULARY.items()
            if concept.is_topic
        }
        self.concepts, self.noun_shares = {}, [0] * len(self.tokens)
        self._spread_mentions()
        self._spread_resemblance()
        for name, reached in self.concepts.items():
            reached.promise = 0.5 * math.sqrt(reached.activation)
            if name in self.topic_cosines:
                closeness = max(0, self.topic_cosines[name])
                reached.promise += 0.8 * closeness + 0.3 * reached.resemblance
        topics = self.concepts.keys() & self.topic_cosines
        self.best_promise = max((self.concepts[name].promise for name in topics), default=0)

    def sum_of(self, start, end):
        return np.array(self.salience[start:end]) @ self.word_vectors[start:end]

    def spans(self):
        """The first place of each label's letters, as written or in their dictionary form."""
        found = {}
        for start in range(len(self.tokens)):
            for end in range(start + 1, min(len(self.tokens), start + mentions.LONGEST_LABEL) + 1):
                *first, last = words = self.tokens[start:end]
                if not first or all(word.isalnum() for word in words):
                    for form in (last.lstrip("#"), base_of(last)):
                        if labels_of(letters := "".join([*first, form])):
                            found.setdefault(letters, (start, end))
        return found

    def _spread_mentions(self):
        spans = self.spans()
        for letters, (start, end) in spans.items():
            others = set(spans.values()) - {(start, end)}
            is_inner = any(first <= start and end <= last for first, last in others)
            share = min(1, sum(self.salience[start:end]) / self.length)
            for label in labels_of(letters):
                weight = label.weight * (mentions.INNER_WEIGHT if is_inner else 1)
                self.noun_shares[start] += weight * (end - start == 1)
                for name, strength, steps, is_whole in lineage(label.concept, weight):
                    reached = self.concepts.setdefault(name, Reached())
                    reached.ways.append(Way(strength, start, end, steps, is_whole, label.concept))
                    reached.parts.setdefault(end, (label.kind, strength * share))

    def _spread_resemblance(self):
        near = [
            (closeness, name)
            for name, closeness in self.topic_cosines.items()
            if closeness > activation.LEAST_COSINE and VOCABULARY[name].kind != "kg:Name"
        ]
        for closeness, topic in sorted(near, reverse=True)[: activation.NEAREST_TOPICS]:
            for name, strength, *_ in lineage(topic, closeness):
                reached = self.concepts.setdefault(name, Reached())
                reached.resemblance = max(reached.resemblance, strength)
