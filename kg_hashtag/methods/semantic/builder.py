"""The stages that take a text from its lemmas to its network, in order."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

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
from kg_hashtag.methods.semantic.senses import Disambiguator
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
        self, knowledge: Knowledge, vectors: WordVectors, posts: int, stages: Stages
    ) -> None:
        self.knowledge, self.vectors, self.stages = knowledge, vectors, stages
        self.enricher = Enricher(knowledge, vectors, stages)
        self._disambiguator = Disambiguator(knowledge.lexicon, vectors, stages)
        self._posts = posts

    def build(
        self, lemmas: Sequence[str], english: bool, posts_with: Mapping[str, int], watch: Stopwatch
    ) -> SemanticNetwork:
        stages, knowledge = self.stages, self.knowledge
        if stages.english_only and not english:
            return SemanticNetwork({}, english=False)
        with watch.stage("representation"):
            originals = self._originals(lemmas, english, posts_with)
            with watch.stage("enrichment"):
                weights = self.enricher.enriched(originals, english)
            weights = selected(knowledge, self.vectors, weights, originals, stages)
            if not stages.network:
                return SemanticNetwork(weights, [], originals, english=english)
            between = liaisons(knowledge, weights, stages.path_length, stages.addition_weight)
            weights |= between
            triples = triples_among(knowledge.taxonomy, list(weights))
            return SemanticNetwork(weights, triples, originals, frozenset(between), english)

    def _originals(
        self, lemmas: Sequence[str], english: bool, posts_with: Mapping[str, int]
    ) -> Weights:
        """A lemma has one sense in a text: the one that fits where it first stands."""
        weights = cf_idf(lemmas, posts_with, self._posts, self.stages.phrase_credit)
        sense_at = self._disambiguator.sense_at
        return {
            (lemma, sense_at(lemmas, lemmas.index(lemma), english)): weights[lemma]
            for lemma in heaviest_first(weights)[: self.stages.concepts]
        }
