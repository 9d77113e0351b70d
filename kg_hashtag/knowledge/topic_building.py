"""Laying the knowledge out as a topic graph, with a weight for each label and link."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from kg_hashtag.knowledge.embeddings import NO_WORD, embeddings, hashtag_vectors, text_vectors
from kg_hashtag.knowledge.sources import Knowledge
from kg_hashtag.knowledge.table import (
    FOREIGN_RANK,
    FROM_IMPORT,
    FROM_STARTER,
    FROM_WORDNET,
    GENERAL_RANK,
    IS_A,
    NAME,
    OWN_RANK,
    PART_OF,
)
from kg_hashtag.knowledge.topic_graph import (
    ANY_WORDS,
    CHEERY,
    CONCEPT,
    CUE,
    GRAVE,
    HASHTAG,
    HASHTAG_LABEL,
    LABEL,
    LEMMA,
    LINK,
    NO_TOPIC,
    PLAIN,
    SENSE,
    TOPIC,
    TopicGraph,
)
from kg_hashtag.knowledge.words import ENGLISH_STOP_WORDS, JOINER, closed_up, spaced
from kg_hashtag.numeric.arrays import Flags, Floats, Ints, Records, Rows, code_points, grouped
from kg_hashtag.numeric.byte_vectors import UNIT, as_bytes
from kg_hashtag.numeric.hashing import letter_keys, numbering, positions
from kg_hashtag.text.folding import fold
from kg_hashtag.text.hashtags import parts_of
from kg_hashtag.text.tokens import tokenise

CUE_WEIGHT, GENERAL_WEIGHT, LEAST_SENSE_WEIGHT = 0.7, 0.3, 0.12
KIND_WEIGHT, TOPIC_WEIGHT, PLACE_WEIGHT, PART_WEIGHT = 0.75, 0.7, 0.6, 0.3
"""Of a link: to a parent, from a topic to its parent, and to the whole of a name or of a noun."""
MOST_LABELS, MOST_LINKS, MOST_NAMES = 6, 4, 3
USUAL_SENSE_COSINE = 0.15


def build_topic_graph(knowledge: Knowledge) -> dict[str, Any]:
    """The fields of a TopicGraph, how its hashtags are written, and any corrected ones' vectors."""
    table = knowledge.table
    is_name = np.bincount(table.representatives, table.kinds == NAME, table.size) > 0
    topics = sorted({*knowledge.hashtags, *knowledge.cues, *knowledge.tones})
    topics.sort(key=is_name.item)
    is_topic = np.zeros(table.size, np.bool_)
    is_topic[topics] = True

    tagged = [(c, *tag) for c in topics for tag in knowledge.hashtags.get(c, {}).items()]
    spellings = [spelling for _, spelling, _ in tagged]
    hashtags = _hashtags(spellings, [origin == FROM_STARTER for *_, origin in tagged])
    topic_records = _topics(knowledge, topics, is_name)
    of_hashtags = _labels([concept for concept, *_ in tagged], 1, HASHTAG_LABEL, ANY_WORDS)
    of_hashtags["is_english"] = hashtags["is_english"]
    firsts = topic_records["first_hashtag"]
    of_hashtags["place"] = (np.arange(len(tagged)) - firsts[:-1].repeat(np.diff(firsts))).clip(0, 9)

    word_keys = _keys(table.words)
    namesakes = _namesakes(knowledge)
    lemma_keys, of_lemmas = _lemma_labels(knowledge, word_keys, namesakes)
    # A word still points to a concept that its hashtag is unlinked from, but names it no more.
    of_lemmas["kind"][_is_denied(knowledge, lemma_keys, of_lemmas["concept"])] = CUE
    cue_keys, of_cues = _cue_labels(knowledge.cues)
    slots, keys, places = numbering(np.concatenate((hashtags["key"], lemma_keys, cue_keys)))
    labels = np.concatenate((of_hashtags, of_lemmas, of_cues), dtype=LABEL)
    by_key = _strongest(places, labels["weight"], len(keys), MOST_LABELS)

    first_links, links = _links(knowledge, is_topic, namesakes)
    lemmas = knowledge.lexicon.lemma_rows.first(MOST_NAMES)
    owners = np.concatenate((of_hashtags["concept"], lemmas.owners()))
    names = np.concatenate((hashtags["key"], word_keys[lemmas.values]))
    pairs = np.unique(names * 31 + owners, return_index=True)[1]
    pairs = pairs[~_is_denied(knowledge, names[pairs], owners[pairs])]
    by_concept = grouped(owners[np.sort(pairs)], np.sort(pairs), table.size)

    concepts = np.zeros(table.size + 1, CONCEPT)
    concepts["first_link"], concepts["first_name"] = first_links, by_concept.offsets
    concepts["topic"], concepts["word"] = NO_TOPIC, NO_WORD
    concepts["topic"][topics] = np.arange(len(topics))
    words = positions(*embeddings().costs[:2], word_keys[lemmas.values])
    concepts["word"][lemmas.owners()[words != NO_WORD][::-1]] = words[words != NO_WORD][::-1]
    graph = TopicGraph(
        slots,
        keys,
        by_key.offsets,
        labels[by_key.values],
        concepts,
        links,
        names[by_concept.values],
        topic_records,
        np.flatnonzero(topic_records["tone"] == GRAVE),
        _topic_vectors(knowledge, topics),
        hashtags,
    )
    return graph._asdict() | {"spellings": spellings} | _corrected_vectors(knowledge)


def _corrected_vectors(knowledge: Knowledge) -> dict[str, Any]:
    """Of the concepts that each corrected hashtag is still tied to: zero if there are none."""
    if not (keys := sorted(knowledge.corrections.keys)):
        return {}
    tied = [[*knowledge.hashtag_concepts.get(closed_up(key), ())] for key in keys]
    vectors = knowledge.sense_vectors.holding(np.fromiter(chain(*tied), np.int32))
    totals = np.array([vectors[own].sum(axis=0, dtype=np.float32) for own in tied])
    return {"corrected": keys, "meanings": as_bytes(totals)}


def _letters(texts: Iterable[str]) -> Rows:
    return code_points([closed_up(text) for text in texts])


def _keys(texts: Iterable[str]) -> Ints:
    return letter_keys(_letters(texts))


def _is_denied(knowledge: Knowledge, keys: Ints, concepts: Ints) -> Flags:
    """Whether a correction parts these letters, or their plural, from the concept beside them."""
    corrections, is_denied = knowledge.corrections, np.zeros(len(keys), np.bool_)
    for tag in corrections.keys:
        for at in np.flatnonzero(np.isin(keys, _keys([tag, tag.removesuffix("s")]))).tolist():
            is_denied[at] |= corrections.denies(tag, concepts.item(at))
    return is_denied


def _labels(concepts: Sequence[int] | Ints, weights: Any, kinds: Any, words: Any) -> Records:
    labels = np.zeros(len(concepts), LABEL)
    labels["concept"], labels["weight"] = concepts, weights
    labels["kind"], labels["words"] = kinds, words
    return labels


def _namesakes(knowledge: Knowledge) -> dict[int, int]:
    """For each of the user's concepts, the starter's of that name, unless it is another thing.

    It is one if its name is unlike those of the concepts beside it: a router called Falcon.
    """
    table, senses = knowledge.table, knowledge.table.senses
    concepts, is_starter = table.representatives[senses.concepts], senses.origins == FROM_STARTER
    is_own = (
        (senses.ranks == OWN_RANK)
        & (concepts >= table.synsets)
        & np.isin(senses.words, senses.words[is_starter])
    )
    of_word = dict(
        zip(senses.words[is_starter].tolist(), concepts[is_starter].tolist(), strict=True)
    )
    namesakes = {}
    for concept, word in zip(concepts[is_own].tolist(), senses.words[is_own].tolist(), strict=True):
        beside = (
            c for reverse in (False, True) for c in knowledge.topics.related(concept, IS_A, reverse)
        )
        texts = [spaced(table.words[word]), " ".join(map(knowledge.label, beside))]
        name, others = text_vectors(tokenise(texts)) / UNIT
        if of_word[word] != concept and (not others.any() or name @ others >= USUAL_SENSE_COSINE):
            namesakes[concept] = of_word[word]
    return namesakes


def _lemma_labels(
    knowledge: Knowledge, word_keys: Ints, namesakes: dict[int, int]
) -> tuple[Ints, Records]:
    """A WordNet sense weighs its share of the word's (tagged uses + 1) / rank."""
    table, senses = knowledge.table, knowledge.table.senses
    is_wordnet = senses.origins == FROM_WORDNET
    likelihoods = is_wordnet * (senses.uses + 1) / senses.ranks.clip(1)
    shares = likelihoods / np.bincount(senses.words, likelihoods)[senses.words].clip(1e-9)
    is_general = (senses.origins == FROM_IMPORT) & (senses.ranks >= GENERAL_RANK)
    weights = np.select([is_wordnet, is_general], [shares, GENERAL_WEIGHT], 1)
    # What users call a thing in their own vocabulary is what they mean by the word.
    is_unusual = (senses.ranks == OWN_RANK) & ~np.isin(senses.concepts, list(namesakes))
    is_claimed = np.bincount(senses.words, is_unusual)[senses.words] > 0
    weights[is_claimed & (senses.ranks != OWN_RANK)] *= GENERAL_WEIGHT

    lengths = np.array([word.count(JOINER) + 1 for word in table.words])
    kinds = np.where(is_wordnet | is_general, SENSE, LEMMA)
    concepts = table.representatives[senses.concepts]
    labels = _labels(concepts, weights, kinds, lengths[senses.words].clip(0, 127))
    labels["is_english"] = senses.origins != FROM_IMPORT
    labels["is_english"] &= senses.ranks != FOREIGN_RANK
    is_stop_word = np.array([word in ENGLISH_STOP_WORDS or len(word) < 2 for word in table.words])
    kept = (
        knowledge.is_subject[concepts]
        & (weights >= LEAST_SENSE_WEIGHT)
        & ~is_stop_word[senses.words]
    )
    return word_keys[senses.words[kept]], labels[kept]


def _cue_labels(cues: Mapping[int, Mapping[str, int]]) -> tuple[Ints, Records]:
    flat = [(concept, *cue) for concept, own in cues.items() for cue in own.items()]
    lengths = [min(127, lemma.count(JOINER) + 1) for _, lemma, _ in flat]
    labels = _labels([concept for concept, *_ in flat], CUE_WEIGHT, CUE, lengths)
    labels["is_english"] = [origin == FROM_STARTER for *_, origin in flat]
    return _keys(lemma for _, lemma, _ in flat), labels


def _links(
    knowledge: Knowledge, is_topic: Flags, namesakes: dict[int, int]
) -> tuple[Ints, Records]:
    """A topic with topics above it keeps only those: a cat's subject is pets, not carnivores."""
    parents, wholes = (knowledge.topics.relation(kind) for kind in (IS_A, PART_OF))
    sources = np.concatenate((parents.owners(), wholes.owners()))
    links = np.zeros(len(sources), LINK)
    links["parent"] = np.concatenate((parents.values, wholes.values))
    links["relation"] = np.repeat([IS_A, PART_OF], [len(parents.values), len(wholes.values)])
    table = knowledge.table
    is_place = (table.kinds[sources] == NAME) | (table.origins[sources] != FROM_WORDNET)
    links["weight"] = np.select(
        [(links["relation"] == IS_A) & ~is_topic[sources], links["relation"] == IS_A, is_place],
        [KIND_WEIGHT, TOPIC_WEIGHT, PLACE_WEIGHT],
        PART_WEIGHT,
    )
    stated = table.links.where(table.links.origins != FROM_WORDNET)
    ends = table.representatives[[stated.sources, stated.targets]].astype(np.int64)
    is_stated = np.isin(sources.astype(np.int64) << 32 | links["parent"], ends[0] << 32 | ends[1])
    kept = knowledge.is_subject[links["parent"]] & (is_stated | ~is_topic[sources])
    sources = np.concatenate((sources[kept], np.array(list(namesakes), np.int32)))
    links = np.concatenate(
        (links[kept], np.array([(one, 1, IS_A) for one in namesakes.values()], LINK))
    )
    by_source = _strongest(sources, links["weight"], table.size, MOST_LINKS)
    return by_source.offsets, links[by_source.values]


def _strongest(owners: Ints, weights: Floats, size: int, most: int) -> Rows:
    """For each owner, the positions of its highest weights."""
    order = np.argsort(-weights, kind="stable")
    return grouped(owners[order], order, size).first(most)


def _topics(knowledge: Knowledge, topics: list[int], is_name: Flags) -> Records:
    """With one more record, at which the last one's hashtags end."""
    records = np.zeros(len(topics) + 1, TOPIC)
    records["concept"][:-1] = topics
    records["first_hashtag"][1:] = np.cumsum([len(knowledge.hashtags.get(c, ())) for c in topics])
    records["is_name"][:-1] = is_name[topics]
    tones = {None: PLAIN, "grave": GRAVE, "cheery": CHEERY}
    records["tone"][:-1] = [tones[knowledge.tones.get(concept)] for concept in topics]
    return records


def _hashtags(spellings: list[str], is_english: list[bool]) -> Records:
    letters = _letters(map(fold, spellings))
    records = np.zeros(len(spellings), HASHTAG)
    records["key"], records["vector"] = letter_keys(letters), hashtag_vectors(letters)
    records["is_english"] = is_english
    return records


def _topic_vectors(knowledge: Knowledge, topics: list[int]) -> Ints:
    """The sum of three directions: its names, its cues and, less, the names of what is above it."""

    def names(concept: int) -> list[str]:
        hashtags = (" ".join(parts_of(tag)) for tag in knowledge.hashtags.get(concept, ()))
        return [*hashtags] or knowledge.lexicon.lemmas(concept)

    def above(concept: int) -> Iterable[str]:
        related = (knowledge.topics.related(concept, kind) for kind in (IS_A, PART_OF))
        return (names(c)[0] for c in chain(*related) if c in knowledge.hashtags)

    def directions(words: Iterable[Iterable[str]]) -> Floats:
        return text_vectors(tokenise([spaced(" ".join(own)) for own in words])) / UNIT

    cues = (knowledge.cues.get(concept, ()) for concept in topics)
    return as_bytes(
        directions(map(names, topics))
        + 0.7 * directions(cues)
        + 0.4 * directions(map(above, topics))
    )
