"""The part of the knowledge that goes into the graph, and its links to terms and hashtags."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kg_hashtag.knowledge.lexicon import Lexicon
from kg_hashtag.knowledge.reading import read_words
from kg_hashtag.knowledge.sources import Knowledge, knowledge_of
from kg_hashtag.knowledge.splitting import Splitter
from kg_hashtag.knowledge.table import (
    FROM_IMPORT,
    FROM_STARTER,
    FROM_WORDNET,
    RELATION_NAMES,
    SIMILAR,
    SYNONYM,
    Links,
)
from kg_hashtag.knowledge.words import OTHER_STOP_WORDS, is_content
from kg_hashtag.numeric.arrays import Flags, grouped
from kg_hashtag.store.database import Store
from kg_hashtag.text.folding import fold

WHOLE_UP_TO_CONCEPTS = 20_000
"""An import of at most this size goes in whole; of a larger one, only what the posts lead to."""


class ConceptNode(NamedTuple):
    iri: str
    label: str
    source: str
    hashtags: str | None
    """The customary ones: `#Cats #Cat`."""


class ConceptGraph(NamedTuple):
    concepts: list[ConceptNode]
    relations: list[tuple[str, str, str]]
    """From, IS_A or PART_OF or SYNONYM, to. A SYNONYM is listed in both directions."""
    term_concepts: list[tuple[str, str]]
    hashtag_concepts: list[tuple[str, str]]


def project(store: Store, terms: Sequence[str], hashtags: Mapping[str, str]) -> ConceptGraph:
    """What the terms and the hashtags (by key, each with its spelling) denote, and all above it."""
    knowledge = knowledge_of(store)
    lexicon, iris = knowledge.lexicon, knowledge.table.iris
    by_term = [
        (term, concept)
        for term in terms
        if is_content(term) and term not in OTHER_STOP_WORDS
        for concept in _denoted(lexicon, [lexicon.lemma(term)], english=True)
    ]
    splitter = Splitter(knowledge.table, terms)
    reading = read_words(lexicon, [splitter.split(display) for display in hashtags.values()])
    by_hashtag = [
        (key, concept)
        for key, lemmas, english in zip(hashtags, reading.texts(), reading.english, strict=True)
        for concept in _denoted(lexicon, [*lemmas, key], english)
    ]

    customary, tied = _customary_hashtags(knowledge)
    by_hashtag += [(key, concept) for key in hashtags for concept in tied.get(key, ())]

    labels, links = knowledge.table.labels, knowledge.table.links
    is_described = np.array(labels, dtype=object) != ""
    links = links.where(
        (links.relations != SIMILAR) & is_described[links.sources] & is_described[links.targets]
    )
    synonyms = links.where(links.relations == SYNONYM)
    reversed_synonyms = synonyms._replace(sources=synonyms.targets, targets=synonyms.sources)
    links = Links(*map(np.append, links, reversed_synonyms))

    is_kept = _in_small_imports(knowledge) & is_described
    is_kept[[concept for _, concept in (*by_term, *by_hashtag)]] = True
    is_kept[[concept for concept in customary if concept < knowledge.table.synsets]] = True
    upward, reached = grouped(links.sources, links.targets, len(is_kept)), is_kept.nonzero()[0]
    while len(reached):
        above = upward.take(reached).values
        reached = np.unique(above[~is_kept[above]])
        is_kept[reached] = True
    sources, relations, targets, _ = links.where(is_kept[links.sources])
    kept_links = sorted({*zip(sources.tolist(), relations.tolist(), targets.tolist(), strict=True)})
    return ConceptGraph(
        [
            ConceptNode(iris[at], labels[at], knowledge.source(at), customary.get(at))
            for at in is_kept.nonzero()[0].tolist()
        ],
        [(iris[start], RELATION_NAMES[kind], iris[end]) for start, kind, end in kept_links],
        [(term, iris[concept]) for term, concept in by_term],
        [(key, iris[concept]) for key, concept in dict.fromkeys(by_hashtag)],
    )


def _denoted(lexicon: Lexicon, lemmas: Sequence[str], english: bool) -> list[int]:
    """With no context to go by: each lemma's commonest synset, and every other of that name."""
    concepts, origins = [], lexicon.table.origins
    for lemma in lemmas:
        if lemma in lexicon.table.word_numbers:
            named = lexicon.named(lemma)
            concepts += [concept for concept in named if origins[concept] == FROM_IMPORT]
            if english:
                concepts += [concept for concept in named if origins[concept] == FROM_WORDNET][:1]
                concepts += [concept for concept in named if origins[concept] == FROM_STARTER]
    return list(dict.fromkeys(concepts))


def _customary_hashtags(knowledge: Knowledge) -> tuple[dict[int, str], dict[str, list[int]]]:
    """Each concept's hashtags as one text, and each hashtag's concepts by its key."""
    texts: dict[int, str] = {}
    concepts: dict[str, list[int]] = {}
    for concept, tag, _ in knowledge.table.annotations("hashtags"):
        tied = concepts.setdefault(fold(tag), [])
        if concept not in tied and knowledge.label(concept):
            tied.append(concept)
            texts[concept] = f"{texts.get(concept, '')} #{tag}".lstrip()
    return texts, concepts


def _in_small_imports(knowledge: Knowledge) -> Flags:
    owners = knowledge.table.owners
    return (owners > 0) & (np.bincount(owners)[owners] <= WHOLE_UP_TO_CONCEPTS)
