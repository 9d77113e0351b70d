"""The relations among concepts, and each concept's ancestors, depth and information content."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from kg_hashtag.knowledge.lexicon import REMEMBERED
from kg_hashtag.knowledge.table import FROM_IMPORT, FROM_STARTER, IS_A, NAME, NOUN, Links, Table
from kg_hashtag.numeric.arrays import Floats, Ints, Rows, grouped
from kg_hashtag.numeric.compiling import compiled

MOST_ANCESTORS = 64
"""Twice what any WordNet synset has. It keeps a chain or a tangle from costing its square."""
IMPORTED_MASS = 20_000
"""Imported concepts together count as at most this many uses, so they cannot swamp WordNet's."""


class Ancestry(NamedTuple):
    """What compiled code reads."""

    ancestors: Rows
    """For each concept: itself, then its ancestors, the nearest first."""
    steps: Ints
    """How far up each of those is."""
    depths: Ints
    """By the shortest way to a root, which has depth 1."""
    information: Floats
    """0 for a concept that covers every use, 1 for one that is never used."""


class Taxonomy:
    """Concepts that are equivalent appear here as one, the first of them."""

    def __init__(self, table: Table, links: Links) -> None:
        self._table, self._links = table, links
        self.representatives = table.representatives
        self._relations: dict[tuple[int, bool], Rows] = {}
        self.related = lru_cache(REMEMBERED)(self._related)
        self.lineage = lru_cache(REMEMBERED)(self._lineage)

    def relation(self, kind: int, reverse: bool = False) -> Rows:
        """For each concept, those one step away: parents for IS_A, or in reverse children."""
        if (kind, reverse) not in self._relations:
            links = self._links.where(self._links.relations == kind)
            ends = self.representatives[[links.sources, links.targets]].astype(np.int64)
            sources, targets = ends[::-1] if reverse else ends
            pairs = np.sort((sources << 32 | targets)[sources != targets])
            pairs = pairs[np.diff(pairs, prepend=-1) != 0]
            rows = grouped(pairs >> 32, pairs & 0xFFFFFFFF, self._table.size)
            self._relations[kind, reverse] = rows
        return self._relations[kind, reverse]

    @cached_property
    def ancestry(self) -> Ancestry:
        """With information content from WordNet's tagged uses, each raised by one."""
        offsets, values, steps, depths = _ancestors(self.relation(IS_A))
        ancestors, senses = Rows(offsets, values), self._table.senses
        uses = np.bincount(senses.concepts, senses.uses, self._table.size) + 1.0
        return Ancestry(ancestors, steps, depths, self._information(ancestors, uses))

    @cached_property
    def intrinsic_ancestry(self) -> Ancestry:
        """With Seco's information content, which counts only descendants."""
        uses = np.ones(self._table.size)
        return self.ancestry._replace(information=self._information(self.ancestry.ancestors, uses))

    def _related(self, concept: int, kind: int, reverse: bool = False) -> list[int]:
        return self.relation(kind, reverse).row(concept).tolist()

    def _lineage(self, concept: int, most_steps: int) -> list[tuple[int, int]]:
        """Itself and its ancestors, with their distances. A root that covers all is left out."""
        ancestors, steps, _, information = self.ancestry
        span = slice(ancestors.offsets[concept], ancestors.offsets[concept + 1])
        pairs = zip(ancestors.values[span].tolist(), steps[span].tolist(), strict=True)
        return [
            (ancestor, distance)
            for ancestor, distance in pairs
            if distance == 0 or (distance <= most_steps and information[ancestor] > 0)
        ]

    def _information(self, ancestors: Rows, uses: Floats) -> Floats:
        table = self._table
        is_imported = table.origins == FROM_IMPORT
        uses[is_imported] = min(1, IMPORTED_MASS / max(1, is_imported.sum()))
        # The starter is everywhere, and WordNet's published measures must hold with it.
        uses[table.origins == FROM_STARTER] = 0
        covered = np.bincount(ancestors.values, uses.repeat(np.diff(ancestors.offsets)))
        # Nouns and verbs are separate hierarchies, each with a total of its own.
        kinds = np.where(table.kinds == NAME, NOUN, table.kinds)
        totals = np.bincount(kinds[: table.synsets], uses[: table.synsets], NAME).clip(2)[kinds]
        return (np.log(totals / covered.clip(1)) / np.log(totals)).clip(0, 1).astype(np.float32)


@compiled
def _ancestors(parents: Rows) -> tuple[Ints, Ints, Ints, Ints]:
    """Search breadth first from every concept, so that cycles do no harm."""
    size = len(parents.offsets) - 1
    offsets = np.zeros(size + 1, np.int64)
    found = np.empty(8 * size + MOST_ANCESTORS, np.int32)
    steps = np.empty(len(found), np.uint8)
    last_seen_by, depths = np.full(size, -1, np.int32), np.zeros(size, np.int32)
    for concept in range(size):
        at = start = offsets[concept]
        if start + MOST_ANCESTORS > len(found):
            found, steps = np.concatenate((found, found)), np.concatenate((steps, steps))
        found[start], steps[start], last_seen_by[concept] = concept, 0, concept
        end = start + 1
        while at < end:
            if not depths[concept] and parents.offsets[found[at]] == parents.offsets[found[at] + 1]:
                depths[concept] = steps[at] + 1
            for link in range(parents.offsets[found[at]], parents.offsets[found[at] + 1]):
                parent = parents.values[link]
                if end - start == MOST_ANCESTORS:
                    break
                if last_seen_by[parent] != concept:
                    found[end], steps[end], last_seen_by[parent] = parent, steps[at] + 1, concept
                    end += 1
            at += 1
        offsets[concept + 1] = end
        if not depths[concept]:
            depths[concept] = steps[end - 1] + 1
    return offsets, found[: offsets[-1]], steps[: offsets[-1]], depths
