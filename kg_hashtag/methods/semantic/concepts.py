"""Weighing a text's concepts, adding related ones, and keeping those that hold it together."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from kg_hashtag.knowledge.measures import closeness
from kg_hashtag.knowledge.overlaps import cooccurrence, jaro_winkler
from kg_hashtag.knowledge.sources import Knowledge
from kg_hashtag.knowledge.table import IS_A, NO_CONCEPT, PART_OF, SIMILAR
from kg_hashtag.knowledge.vectors import FIRST, SECOND, WordVectors
from kg_hashtag.knowledge.words import JOINER, keys_of
from kg_hashtag.methods.semantic.network import Node, Weights, concepts_of
from kg_hashtag.methods.semantic.settings import Stages, shares
from kg_hashtag.numeric.arrays import Floats

COHESIONS = ("lexical", "semantic", "hierarchical", "cooccurrence")
REMEMBERED_NODES = 50_000


def cf_idf(
    lemmas: Sequence[str], posts_with: Mapping[str, int], posts: int, phrase_credit: float = 0.5
) -> dict[str, float]:
    """Concept frequency times ln(posts / posts with it). An unseen concept counts as seen once."""
    counts = Counter(lemmas)
    weights = {}
    for lemma, count in counts.items():
        alone = sum(counts[word] for word in lemma.split(JOINER)) if JOINER in lemma else 0
        rarity = math.log(posts / max(1, posts_with.get(lemma, 0)))
        weights[lemma] = (count + phrase_credit * alone) * rarity
    return weights


class Enricher:
    """One round of additions from word vectors, WordNet's similar sets and concept maps."""

    def __init__(self, knowledge: Knowledge, vectors: WordVectors, stages: Stages) -> None:
        self._knowledge, self._vectors, self._stages = knowledge, vectors, stages
        self.additions = lru_cache(REMEMBERED_NODES)(self._additions)

    def enriched(self, originals: Weights, english: bool) -> Weights:
        weights = dict(originals)
        for node, weight in originals.items():
            passed_on = self._stages.addition_weight * weight
            for added in self.additions(node, english):
                if passed_on > weights.get(added, 0):
                    weights[added] = passed_on
        return weights

    def _additions(self, node: Node, english: bool) -> list[Node]:
        stages, lexicon = self._stages, self._knowledge.lexicon
        if not stages.enrich:
            return []
        lemma, concept = node
        lists: list[list[Node]] = []
        if stages.enrich_vectors:
            for order in (FIRST, SECOND):
                words = self._vectors.neighbours(lemma, order, stages.additions)
                lists.append([(word, lexicon.first_sense(word, english)) for word in words])
        if concept != NO_CONCEPT:
            synonyms = [(other, concept) for other in lexicon.lemmas(concept) if other != lemma]
            if stages.enrich_similar:
                lists.append(self._one_step(concept, SIMILAR) + synonyms)
            if stages.enrich_map:
                lists += [synonyms, self._one_step(concept, IS_A)]
                if stages.enrich_wholes:
                    lists.append(self._one_step(concept, PART_OF))
        return list(dict.fromkeys(added for found in lists for added in found[: stages.additions]))

    def _one_step(self, concept: int, relation: int) -> list[Node]:
        lemmas, related = self._knowledge.lexicon.lemmas, self._knowledge.taxonomy.related
        return [
            (lemma, other) for other in related(concept, relation) for lemma in lemmas(other)[:1]
        ]


def cohesions(knowledge: Knowledge, vectors: WordVectors, nodes: list[Node], mu: float) -> Floats:
    """For each of COHESIONS, a matrix over all pairs of nodes."""
    lemmas, concepts = [lemma for lemma, _ in nodes], concepts_of(nodes)
    in_taxonomy = closeness(knowledge.taxonomy.ancestry, concepts, concepts)
    together = cooccurrence(vectors.orders[FIRST], vectors.rows_of(keys_of(lemmas)), mu)
    return np.stack(
        (jaro_winkler(lemmas, lemmas), in_taxonomy.lin, in_taxonomy.wu_palmer, together)
    )


def contributions(
    knowledge: Knowledge, vectors: WordVectors, nodes: list[Node], stages: Stages
) -> Floats:
    """Each node's mean cohesion with the others."""
    if len(nodes) == 1:
        return np.ones(1)
    pairs = cohesions(knowledge, vectors, nodes, stages.mu)
    with_others = pairs.sum(axis=2) - pairs.diagonal(axis1=1, axis2=2)
    weights = np.array([*shares(stages, "cohesion", COHESIONS).values()])
    return weights @ with_others / (len(nodes) - 1)


def selected(
    knowledge: Knowledge, vectors: WordVectors, weights: Weights, originals: Weights, stages: Stages
) -> Weights:
    """The best share of the nodes, rounded up."""
    wanted = math.ceil(round(stages.keep * len(weights), 6))
    if stages.selection == "none" or wanted == len(weights):
        return weights
    nodes = sorted(weights)
    if stages.selection == "contribution":
        scores = contributions(knowledge, vectors, nodes, stages)
    else:
        scores = np.array([weights[node] for node in nodes])
    kept = {nodes[at] for at in (-scores).argsort(kind="stable")[:wanted].tolist()}
    if stages.keep_originals:
        related = knowledge.taxonomy.related
        concepts = (concept for _, concept in originals if concept != NO_CONCEPT)
        parents = {parent for concept in concepts for parent in related(concept, IS_A)}
        kept.update(originals, (node for node in nodes if node[1] in parents))
    return {node: weight for node, weight in weights.items() if node in kept}
