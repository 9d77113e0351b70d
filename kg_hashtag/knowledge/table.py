"""The form that every ontology takes once it is parsed, and several of them joined into one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from kg_hashtag.knowledge.archive import Archive, from_lines, from_rows, grouped, pack
from kg_hashtag.numeric.arrays import Ints, Rows, offsets_of

NO_CONCEPT = -1
NOUN, VERB, ADJECTIVE, ADVERB, NAME = range(5)
"""Kinds of concept. A NAME is a noun for one particular thing."""
IS_A, PART_OF, SYNONYM, SIMILAR = range(4)
RELATION_NAMES = ("IS_A", "PART_OF", "SYNONYM", "SIMILAR")

OWN_RANK, FOREIGN_RANK, GENERAL_RANK = 0, 255, 254
"""A word's senses are tried in rank order: the user's own, WordNet's from 1 up, then the rest."""


class Sense(NamedTuple):
    lemma: str
    rank: int
    uses: int = 0
    """How often the word has this sense in WordNet's tagged texts."""


@dataclass(slots=True)
class Entry:
    """A concept while it is being imported. Without a label it only refers to one elsewhere."""

    iri: str
    label: str = ""
    kind: int = NOUN
    senses: Sequence[Sense] = ()
    gloss: Sequence[str] = ()


@dataclass
class Parsed:
    entries: list[Entry]
    links: list[tuple[int, int, int]]
    """From, relation, to; by position among the entries."""
    irregular: list[tuple[str, str]] = field(default_factory=list)
    """Inflected forms that no suffix rule explains, each with its lemma."""
    part_properties: Sequence[str] = ()
    whole_properties: Sequence[str] = ()
    """Properties that this ontology declares to mean "is part of" and "has as a part"."""

    def packed(self) -> bytes:
        numbers: dict[str, int] = {}

        def numbered(words: Iterable[str]) -> Ints:
            return np.array([numbers.setdefault(word, len(numbers)) for word in words], np.int32)

        entries = self.entries
        senses = [sense for entry in entries for sense in entry.senses]
        lemmas = numbered(sense.lemma for sense in senses)
        glosses = numbered(word for entry in entries for word in entry.gloss)
        return pack(
            {
                "iris": from_lines([entry.iri for entry in entries]),
                "labels": from_lines([entry.label for entry in entries]),
                "kinds": np.array([entry.kind for entry in entries], np.uint8),
                **from_rows("lemmas", Rows(offsets_of(len(e.senses) for e in entries), lemmas)),
                "ranks": np.array([sense.rank for sense in senses], np.uint8),
                "uses": np.array([sense.uses for sense in senses], np.int32),
                **from_rows("glosses", Rows(offsets_of(len(e.gloss) for e in entries), glosses)),
                "links": np.array(sorted(set(self.links)), np.int32).T.ravel(),
                "irregular": numbered(chain.from_iterable(self.irregular)),
                "words": from_lines(list(numbers)),
                "part_properties": from_lines(self.part_properties),
                "whole_properties": from_lines(self.whole_properties),
            }
        )


class Senses(NamedTuple):
    """Every pairing of a word with a concept, column by column."""

    concepts: Ints
    words: Ints
    ranks: Ints
    uses: Ints


class Table:
    """Ontologies end to end, WordNet first. A word or an IRI that several hold gets one number."""

    def __init__(self, contents: Sequence[bytes]) -> None:
        self.archives = [Archive(content) for content in contents]
        self.synsets = len(self.archives[0].numbers("kinds"))
        """Concepts numbered below this are WordNet's."""
        self._concepts: list[Ints] = [np.arange(self.synsets, dtype=np.int32)]
        self._words: list[Ints] = []
        self.word_numbers: dict[str, int] = {}
        for archive in self.archives:
            self._words.append(_extend(self.word_numbers, archive.lines("words")))
        self.words = list(self.word_numbers)
        self.size = self.synsets
        for archive in self.archives[1:]:
            self._concepts.append(_extend(self.iri_numbers, archive.lines("iris")))
            self.size = len(self.iri_numbers)

    @cached_property
    def iri_numbers(self) -> dict[str, int]:
        return {iri: number for number, iri in enumerate(self.archives[0].lines("iris"))}

    @cached_property
    def iris(self) -> list[str]:
        return list(self.iri_numbers)

    @cached_property
    def described(self) -> tuple[list[str], Ints]:
        """Each concept's label, and the position of the first ontology that gives it one."""
        labels = np.full(self.size, "", dtype=object)
        owners = np.zeros(self.size, np.int32)
        for owner, archive in reversed(list(enumerate(self.archives))):
            given = np.array(archive.lines("labels"), dtype=object)
            concepts = self._concepts[owner][given != ""]
            labels[concepts], owners[concepts] = given[given != ""], owner
        return labels.tolist(), owners

    @cached_property
    def kinds(self) -> Ints:
        kinds = np.empty(self.size, np.uint8)
        for archive, concepts in reversed(list(zip(self.archives, self._concepts, strict=True))):
            kinds[concepts] = archive.numbers("kinds")
        return kinds

    @cached_property
    def senses(self) -> Senses:
        return Senses(*self._words_of("lemmas"), self._joined("ranks"), self._joined("uses"))

    @cached_property
    def glosses(self) -> Rows:
        return grouped(*self._words_of("glosses"), self.size)

    @cached_property
    def irregular(self) -> Ints:
        return self.archives[0].numbers("irregular").reshape(-1, 2)

    @cached_property
    def links(self) -> Ints:
        """Three rows: from, relation and to."""
        parts = []
        for archive, concepts in zip(self.archives, self._concepts, strict=True):
            sources, relations, targets = archive.numbers("links").reshape(3, -1)
            parts.append(np.stack((concepts[sources], relations, concepts[targets])))
        return np.concatenate(parts, axis=1)

    def declared(self, name: str) -> set[str]:
        """`part_properties` or `whole_properties`, from every ontology."""
        return {line for archive in self.archives for line in archive.lines(name)}

    def _joined(self, name: str) -> Ints:
        return np.concatenate([archive.numbers(name) for archive in self.archives])

    def _words_of(self, name: str) -> tuple[Ints, Ints]:
        owners, values = [], []
        for archive, concepts, words in zip(
            self.archives, self._concepts, self._words, strict=True
        ):
            rows = archive.rows(name)
            owners.append(concepts[rows.owners()])
            values.append(words[rows.values])
        return np.concatenate(owners), np.concatenate(values)


def _extend(numbers: dict[str, int], names: list[str]) -> Ints:
    """Number these distinct names, after those that are numbered already."""
    if not numbers:
        numbers.update(zip(names, range(len(names)), strict=True))
        return np.arange(len(names), dtype=np.int32)
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int32)
