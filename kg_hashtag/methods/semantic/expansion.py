"""Query expansion: what a draft asks of the posts, beyond its own words.

    weight(word)       = CF-IDF(word) * salience(word) ** power
    fit(word, other)   = Lin(sense, other's sense) * likelihood(sense) * likelihood(other's sense)
    weight(substitute) = weight(word) * fit * (fit / best fit) ** RUNNER_UP_POWER

Salience, the length of a shipped word vector, is low for an everyday word, however rare a few posts
make that seem. Substitutes are for a noun that no post holds: the closest words that posts do hold.
"""

import math
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from kg_hashtag.index.lemmas import Lemmas
from kg_hashtag.index.post_vectors import unpacked
from kg_hashtag.knowledge.embeddings import NO_WORD, embeddings, text_vectors
from kg_hashtag.knowledge.lexicon import Lexicon
from kg_hashtag.knowledge.measures import closeness
from kg_hashtag.knowledge.sources import Knowledge
from kg_hashtag.knowledge.table import IS_A, NO_CONCEPT, NOUN, PART_OF
from kg_hashtag.knowledge.words import JOINER, keys_of
from kg_hashtag.methods.semantic.builder import Builder
from kg_hashtag.methods.semantic.network import Node, Weights, heaviest_first
from kg_hashtag.numeric.arrays import Floats, Ints
from kg_hashtag.numeric.byte_vectors import UNIT
from kg_hashtag.numeric.hashing import positions
from kg_hashtag.numeric.top_k import top_k
from kg_hashtag.text.tokens import tokenise

FIRST_POWER, LAST_POWER, HALFWAY_POSTS = 1.5, 0.5, 500
"""The power of salience falls as posts come, since they tell ever more surely what is rare."""
UNKNOWN_SALIENCE = 0.35
"""For a word with no vector: the median of the words in posts."""

SUBSTITUTES_EACH = 3
RUNNER_UP_POWER = 3
"""Farther substitutes fall back steeply, since several of them would outweigh the closest."""
LIKELY_SENSES = 3
LATER_SENSE_LIKELIHOOD = 0.8
"""Each sense is at most this likely, beside the one before it."""
MOST_STEPS = 3
"""A substitute lies within so many steps below an ancestor within so many steps above."""
LEAST_INFORMATION = 0.4
"""Of that ancestor: `tree` and `bird` have this much, `animal` has not."""

RELATED_SHARE = 0.25
"""In the search. A post with the draft's word matches all its additions; a related word, few."""
LARGEST_FAMILY = 40
"""A concept with more children or parts than this is too general to make them relatives."""
LEMMAS_EACH = 3

POSTS_SCANNED = 2_000
LEAST_TEXT_COSINE = 0.3
"""Where words find too few posts, so many of the newest are searched for vectors this close."""


class Substitute(NamedTuple):
    """A word of the posts, for one of the draft. Each is in the sense that brings them close."""

    share: float
    word: Node
    other: Node


class Expansion(NamedTuple):
    weights: Weights
    substitutes: list[Substitute]


def expanded(lemmas: Lemmas, horizon: int, words: Weights, english: bool, wide: bool) -> Expansion:
    """The draft's words as ranking weighs them, with substitutes if `wide`."""
    lexicon, doubt = lemmas.knowledge.lexicon, HALFWAY_POSTS / (HALFWAY_POSTS + horizon)
    power = LAST_POWER + (FIRST_POWER - LAST_POWER) * doubt if english else 0
    weights = {node: weight * _salience(node[0]) ** power for node, weight in words.items()}
    posts_with = lemmas.posts_with([lemma for lemma, _ in words], horizon)
    unseen = {node[0]: weights[node] for node in words if wide and not posts_with[node[0]]}
    substitutes = [one for lemma in unseen for one in _substitutes(lemmas, horizon, lemma, english)]
    for share, (lemma, _), (other, _) in substitutes:
        node = other, lexicon.first_sense(other, english)
        weights[node] = max(weights.get(node, 0), share * unseen[lemma])
    return Expansion({node: weights[node] for node in heaviest_first(weights)}, substitutes)


def search_weights(builder: Builder, words: Weights, english: bool) -> dict[str, float]:
    """The words, their additions, and the words whose own additions would meet those.

    That finds what an index of enriched posts would, without enriching every post first.
    """
    stages = builder.stages
    weights: dict[str, float] = {}
    # The lightest first, so that a word keeps its highest weight.
    for node, weight in reversed(words.items()):
        related = [lemma for lemma, _ in builder.enricher.additions(node, english)]
        if stages.enrich and stages.enrich_map and node[1] != NO_CONCEPT:
            related += _relatives(builder.knowledge, node[1])
        weights |= dict.fromkeys(related, weight * stages.addition_weight * RELATED_SHARE)
    return weights | {lemma: weight for (lemma, _), weight in words.items()}


def filled_up(posts: Ints, wanted: int, text: str, post_vectors: Ints) -> Ints:
    """The posts and, if they are fewer than wanted, the others whose vectors are closest."""
    if len(posts) == wanted:
        return posts
    size = len(post_vectors)
    others = np.setdiff1d(np.arange(max(0, size - POSTS_SCANNED), size), posts, assume_unique=True)
    margins = text_cosines(text, unpacked(post_vectors[others])) - LEAST_TEXT_COSINE
    return np.concatenate((posts, others[top_k(margins, wanted - len(posts))]))


def text_cosines(text: str, others: Ints) -> Floats:
    """The others are given as `text_vectors`."""
    return others @ text_vectors(tokenise([text]))[0].astype(np.float32) / UNIT**2


@lru_cache(20_000)
def _salience(lemma: str) -> float:
    shipped = embeddings()
    rows = positions(shipped.costs.slots, shipped.costs.keys, keys_of(lemma.split(JOINER)))
    return math.hypot(*np.where(rows == NO_WORD, UNKNOWN_SALIENCE, shipped.salience[rows]))


def _substitutes(lemmas: Lemmas, horizon: int, lemma: str, english: bool) -> list[Substitute]:
    knowledge, found = lemmas.knowledge, []
    for sense, likelihood in _likely_senses(knowledge.lexicon, lemma, english).items():
        if knowledge.table.kinds[sense] != NOUN:
            continue
        others, concepts, lin = _taxonomic_neighbours(knowledge, sense)
        for at in lemmas.counts(others, horizon).nonzero()[0].tolist():
            if theirs := _likely_senses(knowledge.lexicon, others[at], english).get(concepts[at]):
                fit = likelihood * theirs * lin[at]
                found.append(Substitute(fit, (lemma, sense), (others[at], concepts[at])))
    closest = sorted(found, reverse=True)[:SUBSTITUTES_EACH]
    return [
        one._replace(share=one.share * (one.share / closest[0].share) ** RUNNER_UP_POWER)
        for one in closest
    ]


def _likely_senses(lexicon: Lexicon, lemma: str, english: bool) -> dict[int, float]:
    """Each with a likelihood that falls with its rank, and with its uses where those are known."""
    senses = lexicon.senses(lemma, english)
    most = max(senses.values(), default=0)
    return {
        sense: min(LATER_SENSE_LIKELIHOOD**rank, (uses + 1) / (most + 1)) if rank else 1.0
        for rank, (sense, uses) in enumerate(islice(senses.items(), LIKELY_SENSES))
    }


@lru_cache(2_000)
def _taxonomic_neighbours(
    knowledge: Knowledge, concept: int
) -> tuple[list[str], list[int], list[float]]:
    """The lemmas below the concept's specific ancestors, their senses, and Lin's similarities."""
    taxonomy = knowledge.taxonomy
    information, children = taxonomy.ancestry.information, taxonomy.relation(IS_A, reverse=True)
    above = [ancestor for ancestor, _ in taxonomy.lineage(concept, MOST_STEPS)]
    levels = [np.array([at for at in above if information[at] >= LEAST_INFORMATION], np.int32)]
    for _ in range(MOST_STEPS):
        levels.append(np.unique(children.take(levels[-1]).values))
    members = np.unique(np.concatenate(levels))
    lin = closeness(taxonomy.ancestry, np.array([concept], np.int32), members).lin[:, 0]
    words = knowledge.lexicon.lemma_rows.take(members)
    lemmas = [knowledge.table.words[word] for word in words.values.tolist()]
    return lemmas, members[words.owners()].tolist(), lin[words.owners()].tolist()


@lru_cache(20_000)
def _relatives(knowledge: Knowledge, concept: int) -> list[str]:
    """Lemmas of the concept itself, then of its parents, wholes, children, parts and siblings."""
    related, lexicon = knowledge.taxonomy.related, knowledge.lexicon
    parents = related(concept, IS_A)
    families = [
        related(concept, IS_A, True),
        related(concept, PART_OF, True),
        *(related(parent, IS_A, True) for parent in parents),
    ]
    near = [concept, *parents, *related(concept, PART_OF)]
    near += [member for family in families if len(family) <= LARGEST_FAMILY for member in family]
    # `lemon` is a relative of `jalopy` only in a sense that a post will hardly mean.
    return [
        lemma
        for member in near
        for lemma in lexicon.lemmas(member)[:LEMMAS_EACH]
        if member in islice(lexicon.senses(lemma), 2)
    ]
