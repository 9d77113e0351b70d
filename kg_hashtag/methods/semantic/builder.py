"""The stages that take a text from its lemmas to its network, in order."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise

import numpy as np

from kg_hashtag.knowledge.disambiguation import Archive, Disambiguator
from kg_hashtag.knowledge.reading import Reading
from kg_hashtag.knowledge.sources import Knowledge
from kg_hashtag.knowledge.vectors import WordVectors
from kg_hashtag.methods.semantic.concepts import Enricher, cf_idf, selected
from kg_hashtag.methods.semantic.network import (
    SemanticNetwork,
    Weights,
    heaviest_first,
    liaisons,
    triples_among,
)
from kg_hashtag.methods.semantic.senses import GlossOverlap
from kg_hashtag.methods.semantic.settings import Stages

STAGES = ("preprocessing", "representation", "enrichment", "similarity")


class Stopwatch:
    """Processor time by stage. A stage inside another counts only for itself."""

    def __init__(self) -> None:
        self.seconds = dict.fromkeys(STAGES, 0.0)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        started = time.thread_time() - sum(self.seconds.values())
        yield
        self.seconds[name] += time.thread_time() - sum(self.seconds.values()) - started


class Builder:
    def __init__(
        self,
        knowledge: Knowledge,
        vectors: WordVectors,
        archive: Archive,
        posts: int,
        stages: Stages,
    ) -> None:
        self.knowledge, self.vectors, self.stages = knowledge, vectors, stages
        self.enricher = Enricher(knowledge, vectors, stages)
        self._overlap = GlossOverlap(knowledge.lexicon, vectors, stages)
        self._archive, self._posts = archive, posts

    def networks(
        self, reading: Reading, posts_with: Mapping[str, int], watch: Stopwatch
    ) -> list[SemanticNetwork]:
        with watch.stage("representation"):
            texts = zip(
                reading.texts(), self._senses(reading), reading.english.tolist(), strict=True
            )
        return [self.build(*text, posts_with, watch) for text in texts]

    def build(
        self,
        lemmas: Sequence[str],
        senses: Sequence[int],
        english: bool,
        posts_with: Mapping[str, int],
        watch: Stopwatch,
    ) -> SemanticNetwork:
        stages, knowledge = self.stages, self.knowledge
        if stages.english_only and not english:
            return SemanticNetwork({}, english=False)
        with watch.stage("representation"):
            originals = self._originals(lemmas, senses, posts_with)
            with watch.stage("enrichment"):
                weights = self.enricher.enriched(originals, english)
            weights = selected(knowledge, self.vectors, weights, originals, stages)
            if not stages.network:
                return SemanticNetwork(weights, [], originals, english=english)
            between = liaisons(knowledge, weights, stages.path_length, stages.addition_weight)
            weights |= between
            triples = triples_among(knowledge.taxonomy, list(weights))
            return SemanticNetwork(weights, triples, originals, frozenset(between), english)

    def _senses(self, reading: Reading) -> list[list[int]]:
        """Of each word, the likeliest, however unsure: a node with none would match less."""
        stages, texts = self.stages, zip(reading.texts(), reading.english.tolist(), strict=True)
        if not stages.disambiguate:
            first_sense = self.knowledge.lexicon.first_sense
            return [[first_sense(lemma, english) for lemma in text] for text, english in texts]
        if stages.sense_spelling:
            sense_at = self._overlap.sense_at
            return [
                [sense_at(text, at, english) for at in range(len(text))] for text, english in texts
            ]
        senses = (
            Disambiguator(self.knowledge, reading, self._archive)
            .senses_at(
                np.arange(len(reading.rows.values)),
                stages.sense_window,
                stages.sense_prior / Stages.sense_prior,
            )
            .concepts.tolist()
        )
        return [senses[start:end] for start, end in pairwise(reading.rows.offsets.tolist())]

    def _originals(
        self, lemmas: Sequence[str], senses: Sequence[int], posts_with: Mapping[str, int]
    ) -> Weights:
        """A lemma has one sense in a text: the one that fits where it first stands."""
        weights = cf_idf(lemmas, posts_with, self._posts, self.stages.phrase_credit)
        return {
            (lemma, senses[lemmas.index(lemma)]): weights[lemma]
            for lemma in heaviest_first(weights)[: self.stages.concepts]
        }
