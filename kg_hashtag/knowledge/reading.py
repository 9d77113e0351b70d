"""From the words of texts to their lemmas: phrases joined, stop words gone, inflections undone."""

from collections.abc import Sequence
from operator import ne
from typing import NamedTuple

import numpy as np

from kg_hashtag.knowledge.embeddings import NO_WORD, embeddings
from kg_hashtag.knowledge.language import english_evidence, stop_word_kinds
from kg_hashtag.knowledge.lexicon import Lexicon
from kg_hashtag.knowledge.words import (
    ENGLISH_STOP_WORDS,
    JOINER,
    OTHER_STOP_WORDS,
    is_noise,
    keys_of,
)
from kg_hashtag.numeric.arrays import Flags, Floats, Ints, Rows, code_points, offsets_of
from kg_hashtag.numeric.compiling import compiled
from kg_hashtag.numeric.hashing import EMPTY, FIRST_STATE, hash_on, positions, slot_of
from kg_hashtag.text.scanner import WORD
from kg_hashtag.text.tokens import Tokens

LONGEST_PHRASE = 5
DROPPED = -1
DETERMINERS = frozenset({"a", "an", "the", "my", "your", "his", "its", "our", "their"})


class Reading(NamedTuple):
    """Several texts, each as its lemmas in reading order."""

    rows: Rows
    """For each text, positions among `lemmas`."""
    lemmas: list[str]
    english: Flags
    is_no_verb: Flags | None = None
    """For each value of `rows`, as the stop word before it shows. The index does not keep this."""

    def texts(self) -> list[list[str]]:
        return self.rows.named(self.lemmas)


def read_tokens(lexicon: Lexicon, tokens: Tokens) -> Reading:
    capitals = np.array([spelling[0].isupper() for spelling in tokens.spellings], np.bool_)
    return read(lexicon, tokens.of_kind(WORD), tokens.folded, capitals)


def read_words(lexicon: Lexicon, texts: Sequence[Sequence[str]]) -> Reading:
    numbers: dict[str, int] = {}
    flat = [numbers.setdefault(word, len(numbers)) for text in texts for word in text]
    return read(lexicon, Rows(offsets_of(map(len, texts)), np.array(flat, np.int32)), [*numbers])


def read(
    lexicon: Lexicon, texts: Rows, vocabulary: Sequence[str], capitals: Flags | None = None
) -> Reading:
    """Read texts that are given as positions in a list of folded words.

    A text in another language keeps its words as they stand. Capitals, where they are known, tell
    names from words of such a language.
    """
    given, (texts, words) = texts.values, compacted(texts, vocabulary)
    is_name = np.zeros(len(words), np.bool_)
    if capitals is not None:
        is_name[texts.values] = capitals[given]
    bases = [lexicon.lemma(word) for word in words]

    numbers: dict[str, int] = {}
    # For each word, its lemma in another language and in English.
    choices = np.full((len(words), 2), DROPPED, np.int32)
    evidence, noise = _evidence(lexicon, words, bases, is_name), [is_noise(word) for word in words]
    for at, (word, base) in enumerate(zip(words, bases, strict=True)):
        if noise[at]:
            continue
        if word not in ENGLISH_STOP_WORDS:
            choices[at, 1] = numbers.setdefault(base, len(numbers))
            if word not in OTHER_STOP_WORDS:
                choices[at, 0] = numbers.setdefault(word, len(numbers))
    owners = texts.owners()
    english = np.bincount(owners, evidence[texts.values], len(texts.offsets) - 1) >= 0
    lemmas = choices[texts.values, english[owners].astype(np.int8)]
    lemmas[_wont(texts, words)] = DROPPED

    slots, keys, phrase_words = lexicon.lookup
    spellings = code_points([*words, *bases, JOINER])
    is_content = lemmas != DROPPED
    may_end = is_content | np.array(noise, np.bool_)[texts.values]
    is_inflected = np.array(list(map(ne, words, bases)), np.bool_)
    starts, lengths, found = _find_phrases(
        texts, is_content, may_end, spellings, is_inflected, slots, keys
    )
    distinct, places = np.unique(phrase_words[found], return_inverse=True)
    phrases = [
        numbers.setdefault(lexicon.table.words[at], len(numbers)) for at in distinct.tolist()
    ]
    lemmas[starts] = np.array(phrases, np.int32)[places]
    for step in range(1, LONGEST_PHRASE):
        lemmas[starts[lengths > step] + step] = DROPPED
    is_kept = lemmas != DROPPED
    rows = Rows(texts.offsets, lemmas).where(is_kept)
    return Reading(rows, list(numbers), english, _after_determiner(texts, words, bases)[is_kept])


def compacted(texts: Rows, vocabulary: Sequence[str]) -> tuple[Rows, list[str]]:
    """The same texts over a vocabulary of only the words that they use."""
    is_used = np.zeros(len(vocabulary), np.bool_)
    is_used[texts.values] = True
    words = [vocabulary[at] for at in is_used.nonzero()[0].tolist()]
    return Rows(texts.offsets, (is_used.cumsum(dtype=np.int32) - 1)[texts.values]), words


def _wont(texts: Rows, words: list[str]) -> Ints:
    """Where `won` is the start of "won't", the one contraction that is no stop word when cut."""
    is_won, is_t = (np.array([word == part for word in words], np.bool_) for part in ("won", "t"))
    places = (is_won[texts.values[:-1]] & is_t[texts.values[1:]]).nonzero()[0]
    return places[~np.isin(places + 1, texts.offsets)]


def _after_determiner(texts: Rows, words: list[str], bases: list[str]) -> Flags:
    """As in "the trumpet". A participle is left out, since "my cooked dinner" names no cook."""
    is_determiner = np.array([word in DETERMINERS for word in words], np.bool_)
    is_plain = [word == base or word.endswith("s") for word, base in zip(words, bases, strict=True)]
    follows = np.roll(is_determiner[texts.values], 1) & (texts.places() > 0)
    return follows & np.array(is_plain, np.bool_)[texts.values]


def _evidence(lexicon: Lexicon, words: list[str], bases: list[str], capitals: Flags) -> Floats:
    """How much each word speaks for English."""
    has_vector = positions(*embeddings().costs[:2], keys_of(words)) != NO_WORD
    columns = stop_word_kinds(words), has_vector, capitals
    known = lexicon.table.word_numbers
    return np.array(
        [
            0
            if word[:1].isdigit()
            else english_evidence(kind, len(word), has or base in known, name)
            for word, base, kind, has, name in zip(
                words, bases, *(column.tolist() for column in columns), strict=True
            )
        ]
    )


@compiled
def _find_phrases(
    texts: Rows,
    is_content: Flags,
    may_end: Flags,
    spellings: Rows,
    is_inflected: Flags,
    slots: Ints,
    keys: Ints,
) -> tuple[Ints, Ints, Ints]:
    """Greedily from the left, the longest lemmas of several words: start, length and place.

    A phrase neither begins nor ends with a stop word, and only its last word may be inflected.
    `spellings` holds the words, then their base forms, then the joiner.
    """
    bounds, points = spellings.offsets, spellings.values
    joiner = len(bounds) - 2
    phrases = np.empty((3, len(texts.values) // 2 + 1), np.int64)
    count = 0
    for text in range(len(texts.offsets) - 1):
        start, limit = texts.offsets[text], texts.offsets[text + 1]
        while start < limit:
            state, length = FIRST_STATE, 1
            for last in range(start + 1, min(limit, start + LONGEST_PHRASE * is_content[start])):
                before = texts.values[last - 1]
                state = hash_on(state, points, bounds[before], bounds[before + 1])
                state = hash_on(state, points, bounds[joiner], bounds[joiner + 1])
                if not may_end[last]:
                    continue
                word = np.int64(texts.values[last])
                for form in (word, word + len(is_inflected)):
                    key = hash_on(state, points, bounds[form], bounds[form + 1])
                    place = slots[slot_of(slots, keys, key)]
                    if place != EMPTY:
                        length = last - start + 1
                        phrases[0, count], phrases[1, count] = start, length
                        phrases[2, count] = place
                    if place != EMPTY or not is_inflected[word]:
                        break
            count += length > 1
            start += length
    return phrases[0, :count], phrases[1, :count], phrases[2, :count]
