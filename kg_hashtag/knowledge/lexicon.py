"""From words to concepts and back."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from kg_hashtag.knowledge.table import (
    ADJECTIVE,
    FOREIGN_RANK,
    FROM_STARTER,
    GENERAL_RANK,
    NAME,
    NO_CONCEPT,
    NOUN,
    OWN_RANK,
    PART_OF,
    VERB,
    Table,
)
from kg_hashtag.knowledge.words import ENGLISH_STOP_WORDS, keys_of
from kg_hashtag.numeric.arrays import Flags, Ints, Rows, grouped
from kg_hashtag.numeric.hashing import numbering

REMEMBERED = 200_000
INFLECTION_ODDS = 5
"""`building` stays a noun unless `build` is this many times as common."""

_ENDINGS = [
    (ending, base, kind)
    for kind, rules in (
        (NOUN, "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y"),
        (VERB, "s: ies:y ses:s xes:x zes:z ches:ch shes:sh oes:o ed:e ed: ing:e ing:"),
        (ADJECTIVE, "er: est: er:e est:e"),
    )
    for ending, base in (rule.split(":") for rule in rules.split())
]
_ANY_ENDING = tuple({ending for ending, _, _ in _ENDINGS})
_NO_ENDING = re.compile(r".*ss|[^aeiou]*eed")
"""`boss` and `seed` only look inflected."""
_DOUBLES_ITS_END = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy]")
"""`bar` makes `barred`, which is listed as irregular, so `bared` is not from it."""


class Lexicon:
    """Concepts that are equivalent appear here as one, the first of them."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.lemma = lru_cache(REMEMBERED)(self._lemma)
        self.senses = lru_cache(REMEMBERED)(self._senses)
        self.contenders = lru_cache(REMEMBERED)(self._contenders)
        self.lemmas = lru_cache(REMEMBERED)(self._lemmas)

    def __contains__(self, lemma: str) -> bool:
        return len(self._sense_numbers(lemma)) > 0

    def first_sense(self, lemma: str, english: bool = True) -> int:
        return next(iter(self.senses(lemma, english)), NO_CONCEPT)

    def named(self, lemma: str) -> list[int]:
        """Every concept with this label, equivalents included, the likeliest first."""
        return self.table.senses.concepts[self._sense_numbers(lemma)].tolist()

    def sense_rows(self, lemmas: Sequence[str]) -> Rows:
        """For each lemma, its positions among the table's senses, in rank order."""
        numbers, unknown = self.table.word_numbers, len(self.table.words)
        return self._by_word.take(np.array([numbers.get(one, unknown) for one in lemmas], np.int32))

    def gloss(self, concept: int) -> list[str]:
        """The words of its definition and examples."""
        return [self.table.words[word] for word in self.table.glosses.row(concept).tolist()]

    @cached_property
    def keys(self) -> Ints:
        """The key of each word in the table."""
        return keys_of(self.table.words)

    @cached_property
    def lemma_rows(self) -> Rows:
        """For each concept, the numbers of its lemmas."""
        senses, size = self.table.senses, self.table.size
        concepts = self.table.representatives[senses.concepts]
        pairs = concepts.astype(np.int64) << 32 | senses.words
        first = np.sort(np.unique(pairs, return_index=True)[1])
        return grouped(concepts[first], senses.words[first], size)

    @cached_property
    def lookup(self) -> tuple[Ints, Ints, Ints]:
        """A hash table of the lemmas' keys, those keys, and the lemmas' numbers."""
        words = np.diff(self._by_word.offsets).nonzero()[0]
        return *numbering(self.keys[words])[:2], words

    @cached_property
    def _by_word(self) -> Rows:
        senses = self.table.senses
        order = senses.ranks.argsort(kind="stable")
        return grouped(senses.words[order], order, len(self.table.words) + 1)

    @cached_property
    def is_place(self) -> Flags:
        """For each concept, whether it is a named thing that lies in something else."""
        sources, relations, *_ = self.table.links
        is_part = np.bincount(sources[relations == PART_OF], minlength=self.table.size) > 0
        return is_part & (self.table.kinds == NAME)

    def _sense_numbers(self, lemma: str) -> Ints:
        word = self.table.word_numbers.get(lemma)
        return self._by_word.values[:0] if word is None else self._by_word.row(word)

    def _deciding(self, lemma: str) -> list[int]:
        """The senses that decide how a word is read: the starter's only if it has no others."""
        senses, origins = self._sense_numbers(lemma).tolist(), self.table.senses.origins
        return [at for at in senses if origins[at] != FROM_STARTER] or senses

    def _without_starter(self, lemma: str, senses: dict[int, int]) -> dict[int, int]:
        concepts = self.table.senses.concepts[self._deciding(lemma)]
        deciding = set(self.table.representatives[concepts].tolist())
        return {sense: uses for sense, uses in senses.items() if sense in deciding}

    def _contenders(self, lemma: str, english: bool = True) -> dict[int, int]:
        """The senses for a disambiguator. The starter's have no glosses to be told apart by."""
        return self._without_starter(lemma, self.senses(lemma, english))

    def _senses(self, lemma: str, english: bool = True) -> dict[int, int]:
        """Its concepts, the likeliest first, each with the number of its uses."""
        senses, numbers = self.table.senses, self._sense_numbers(lemma)
        found: dict[int, int] = {}
        for at in numbers.tolist():
            rank = senses.ranks[at]
            if english:
                applies = rank != FOREIGN_RANK or not found
            else:
                applies = not OWN_RANK < rank < GENERAL_RANK
            if applies:
                concept = int(self.table.representatives[senses.concepts[at]])
                found[concept] = found.get(concept, 0) + int(senses.uses[at])
        if len(found) > 1 and senses.ranks[numbers[0]] != OWN_RANK:
            return self._past_rare_name(lemma, found)
        return found

    def _past_rare_name(self, lemma: str, senses: dict[int, int]) -> dict[int, int]:
        """WordNet orders unattested senses by chance: Christopher Wren comes before the bird.

        A place keeps its own name, since a post that says `chile` does mean that Chile.
        """
        first, kinds = next(iter(senses)), self.table.kinds
        if senses[first] or kinds[first] not in (NOUN, NAME):
            return senses
        labels = self.table.labels
        is_own_name = self.lemmas(first)[0] == lemma
        if labels[first].islower() or (is_own_name and self.is_place[first]):
            return senses
        others = self._without_starter(lemma, senses)
        noun = next((at for at in others if kinds[at] == NOUN and labels[at].islower()), first)
        return {noun: senses[noun]} | senses

    def _lemmas(self, concept: int) -> list[str]:
        return [self.table.words[word] for word in self.lemma_rows.row(concept).tolist()]

    def _lemma(self, word: str) -> str:
        """The likeliest dictionary form of an English word; the word itself if there is none."""
        bases: list[tuple[str, int | None]] = [
            (b, None) for b in self.table.irregular.get(word, ())
        ]
        bases += without_endings(word)
        if not bases:
            return word
        own = self._sense_numbers(word)
        if len(own) and self.table.senses.ranks[own[0]] == OWN_RANK:
            return word
        # A plural is nearly always meant as one, even where WordNet lists it, as with `words`.
        odds = 1 if word.endswith("s") else INFLECTION_ODDS
        best, most = word, odds * self._weight(word, None)
        for base, kind in bases:
            if base not in ENGLISH_STOP_WORDS and (weight := self._weight(base, kind)) > most:
                best, most = base, weight
        return best

    def _weight(self, lemma: str, kind: int | None) -> int:
        """How common the lemma is as this kind of word; 0 if it never is one."""
        if lemma not in self.table.word_numbers:
            return 0
        senses, kinds = self.table.senses, self.table.kinds
        return sum(
            int(senses.uses[at]) + 1
            for at in self._deciding(lemma)
            if kind is None or kind == int(kinds[senses.concepts[at]])
        )


def without_endings(word: str) -> list[tuple[str, int]]:
    """Each word that this one might be a regular form of, with the kind that it would be."""
    if not word.endswith(_ANY_ENDING) or _NO_ENDING.fullmatch(word):
        return []
    bases = []
    for ending, restored, kind in _ENDINGS:
        if word.endswith(ending):
            base = word.removesuffix(ending) + restored
            would_double = ending != "s" and not restored and _DOUBLES_ITS_END.fullmatch(base)
            if len(base) > 1 and not would_double:
                bases.append((base, kind))
    return bases
