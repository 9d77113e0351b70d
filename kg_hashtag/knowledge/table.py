"""Several parsed ontologies joined into one table of concepts, words, senses and links."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from kg_hashtag.knowledge.npz import Npz
from kg_hashtag.numeric.arrays import Flags, Ints, Rows, grouped

NO_CONCEPT = -1
NOUN, VERB, ADJECTIVE, ADVERB, NAME = range(5)
"""Kinds of concept. A NAME is a noun for one particular thing."""
IS_A, PART_OF, SYNONYM, SIMILAR = range(4)
RELATION_NAMES = ("IS_A", "PART_OF", "SYNONYM", "SIMILAR")
FROM_WORDNET, FROM_IMPORT, FROM_STARTER = range(3)
"""Origins: which sort of ontology says a thing."""

OWN_RANK, STARTER_RANK, GENERAL_RANK, FOREIGN_RANK = 0, 253, 254, 255
"""A word's senses are tried in rank order: the user's own, WordNet's from 1 up, then the rest."""

Annotation = Literal["hashtags", "cues", "tones"]


class Senses(NamedTuple):
    """Every pairing of a word with a concept, column by column."""

    concepts: Ints
    words: Ints
    ranks: Ints
    uses: Ints
    origins: Ints


class Links(NamedTuple):
    """Relations between concepts, column by column: from child to parent, or part to whole."""

    sources: Ints
    relations: Ints
    targets: Ints
    origins: Ints

    def where(self, is_kept: Flags) -> "Links":
        return Links(*(column[is_kept] for column in self))


class Facts(NamedTuple):
    """Imported relations of any other kind, such as `skos:related` or a band's genre.

    They are no `Links`, since they make no hierarchy and change no measure of similarity.
    """

    sources: Ints
    predicates: Ints
    """Positions among the table's `predicates`."""
    targets: Ints

    def where(self, is_kept: Flags) -> "Facts":
        return Facts(*(column[is_kept] for column in self))


class Predicate(NamedTuple):
    iri: str
    name: str
    """The end of the IRI, such as `birthPlace`. Where that is a mere code, the label."""


class _Part(NamedTuple):
    """One ontology, and the numbers that its concepts and words have in the table."""

    archive: Npz
    origin: int
    concepts: Ints
    words: Ints

    def senses(self) -> Senses:
        ranks, uses = self.archive.numbers("ranks"), self.archive.numbers("uses")
        return Senses(*self.word_pairs("lemmas"), ranks, uses, self._origins(len(ranks)))

    def links(self) -> Links:
        sources, relations, targets = self.archive.numbers("links").reshape(3, -1)
        origins = self._origins(len(relations))
        return Links(self.concepts[sources], relations, self.concepts[targets], origins)

    def predicates(self) -> list[Predicate]:
        if "facts" not in self.archive:
            return []
        lines = self.archive.lines
        return list(map(Predicate, lines("predicate_iris"), lines("predicate_names")))

    def facts(self, numbers: dict[Predicate, int]) -> Facts:
        renumbered = np.array([numbers[predicate] for predicate in self.predicates()], np.int32)
        columns = self.archive.numbers("facts") if len(renumbered) else renumbered
        sources, predicates, targets = columns.reshape(3, -1)
        return Facts(self.concepts[sources], renumbered[predicates], self.concepts[targets])

    def word_pairs(self, name: str) -> tuple[Ints, Ints]:
        """Concepts, and beside each a word of its lemmas or its gloss."""
        rows = self.archive.rows(name)
        return self.concepts[rows.owners()], self.words[rows.values]

    def _origins(self, length: int) -> Ints:
        return np.full(length, self.origin, np.uint8)


class Table:
    """WordNet, the imports and the starter vocabulary, end to end.

    A word or an IRI that several hold gets one number.
    """

    def __init__(
        self, wordnet: bytes, imports: Sequence[bytes] = (), starter: bytes | None = None
    ) -> None:
        first = Npz(wordnet)
        self.size = self.synsets = len(first.numbers("kinds"))
        """Concepts numbered below `synsets` are WordNet's."""
        self.word_numbers: dict[str, int] = {}
        words = _extend(self.word_numbers, first.lines("words"))
        self._parts = [_Part(first, FROM_WORDNET, np.arange(self.size, dtype=np.int32), words)]
        for content in imports:
            self._append(Npz(content), FROM_IMPORT)
        if starter:
            self._append(Npz(starter), FROM_STARTER)
        self.words = list(self.word_numbers)

    @cached_property
    def iri_numbers(self) -> dict[str, int]:
        numbers: dict[str, int] = {}
        _extend(numbers, self._parts[0].archive.lines("iris"))
        return numbers

    @cached_property
    def iris(self) -> list[str]:
        return list(self.iri_numbers)

    @cached_property
    def labels(self) -> list[str]:
        """Empty for a concept that is only referred to."""
        return self._from_owners(
            [np.array(p.archive.lines("labels"), object) for p in self._parts]
        ).tolist()

    @cached_property
    def kinds(self) -> Ints:
        return self._from_owners([part.archive.numbers("kinds") for part in self._parts])

    @cached_property
    def owners(self) -> Ints:
        """For each concept, the position of the first ontology that labels it, or else names it."""
        owners = np.zeros(self.size, np.int32)
        others = [*enumerate(self._parts)][:0:-1]
        for owner, part in others:
            owners[part.concepts] = owner
        for owner, part in others:
            owners[part.concepts[np.array(part.archive.lines("labels"), object) != ""]] = owner
        owners[: self.synsets] = 0
        return owners

    @cached_property
    def origins(self) -> Ints:
        """For each concept, the origin of its owner."""
        return np.array([part.origin for part in self._parts], np.uint8)[self.owners]

    @cached_property
    def senses(self) -> Senses:
        return Senses(*_end_to_end([part.senses() for part in self._parts]))

    @cached_property
    def links(self) -> Links:
        return Links(*_end_to_end([part.links() for part in self._parts]))

    @cached_property
    def predicates(self) -> list[Predicate]:
        return sorted({predicate for part in self._parts for predicate in part.predicates()})

    @cached_property
    def facts(self) -> Facts:
        """One that several ontologies state is here as many times."""
        numbers = {predicate: number for number, predicate in enumerate(self.predicates)}
        return Facts(*_end_to_end([part.facts(numbers) for part in self._parts]))

    @cached_property
    def glosses(self) -> Rows:
        concepts, words = _end_to_end([part.word_pairs("glosses") for part in self._parts])
        return grouped(concepts, words, self.size)

    @cached_property
    def irregular(self) -> dict[str, list[str]]:
        """The lemmas of each inflected form that no suffix rule explains."""
        lemmas: dict[str, list[str]] = {}
        for form, lemma in self._parts[0].archive.numbers("irregular").reshape(-1, 2).tolist():
            lemmas.setdefault(self.words[form], []).append(self.words[lemma])
        return lemmas

    @cached_property
    def representatives(self) -> Ints:
        """For each concept, the one that stands for it and its equivalents: the first of them."""
        links = self.links.where(self.links.relations == SYNONYM)
        first = np.arange(self.size, dtype=np.int32)
        # SciPy finds connected components too, but takes longer to import than this table to open.
        while ((ones := first[links.sources]) != (others := first[links.targets])).any():
            np.minimum.at(first, np.maximum(ones, others), np.minimum(ones, others))
            first = first[first]
        # Whatever an ontology says, two of WordNet's synsets stay two.
        first[: self.synsets] = np.arange(self.synsets)
        return first

    def annotations(self, name: Annotation) -> Iterator[tuple[int, str, int]]:
        """Concept, text and origin, in the order of the ontologies and then as each gives them."""
        for archive, origin, concepts, _ in self._parts:
            if name in archive:
                annotated = concepts[archive.numbers(f"{name}_concepts")].tolist()
                for concept, text in zip(annotated, archive.lines(name), strict=True):
                    yield concept, text, origin

    def declared(self, name: Literal["part_properties", "whole_properties"]) -> set[str]:
        return {line for part in self._parts for line in part.archive.lines(name)}

    def _append(self, archive: Npz, origin: int) -> None:
        concepts = _extend(self.iri_numbers, archive.lines("iris"))
        words = _extend(self.word_numbers, archive.lines("words"))
        self._parts.append(_Part(archive, origin, concepts, words))
        self.size = len(self.iri_numbers)

    def _from_owners(self, columns: Sequence[Ints]) -> Ints:
        """From a value for each concept of each ontology, the value that its owner gives."""
        joined = np.empty(self.size, columns[0].dtype)
        for owner, (part, values) in enumerate(zip(self._parts, columns, strict=True)):
            is_owned = self.owners[part.concepts] == owner
            joined[part.concepts[is_owned]] = values[is_owned]
        return joined


def _end_to_end(tables: Sequence[Sequence[Ints]]) -> list[Ints]:
    return [np.concatenate(column) for column in zip(*tables, strict=True)]


def _extend(numbers: dict[str, int], names: list[str]) -> Ints:
    """Number these distinct names, after those that are numbered already."""
    if not numbers:
        numbers.update(zip(names, range(len(names)), strict=True))
        return np.arange(len(names), dtype=np.int32)
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int32)
