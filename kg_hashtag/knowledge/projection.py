"""The part of the knowledge that goes into the graph."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from kg_hashtag.knowledge.sources import Knowledge
from kg_hashtag.knowledge.table import SIMILAR, SYNONYM, Facts, Links
from kg_hashtag.numeric.arrays import Ints, grouped
from kg_hashtag.text.folding import fold

WHOLE_UP_TO_CONCEPTS = 20_000
"""An import of at most this size goes in whole; of a larger one, only what the posts lead to."""


class ConceptGraph(NamedTuple):
    """Its concepts in ascending order, and the relations among them, each once."""

    concepts: Ints
    links: Links
    """IS_A, PART_OF and SYNONYM. A SYNONYM is listed in both directions."""
    facts: Facts


class Projection:
    """What is the same for every graph that is made with one body of knowledge."""

    def __init__(self, knowledge: Knowledge) -> None:
        table = knowledge.table
        is_described = np.array(table.labels, dtype=object) != ""
        links, facts = table.links, table.facts
        links = links.where(
            (links.relations != SIMILAR) & is_described[links.sources] & is_described[links.targets]
        )
        synonyms = links.where(links.relations == SYNONYM)
        reversed_synonyms = synonyms._replace(sources=synonyms.targets, targets=synonyms.sources)
        links = Links(*map(np.append, links, reversed_synonyms))
        self._links = Links(*(values[_distinct(*links[:3])] for values in links))
        self._upward = grouped(self._links.sources, self._links.targets, table.size)

        facts = facts.where(is_described[facts.sources] & is_described[facts.targets])
        names = np.unique([one.name for one in table.predicates], return_inverse=True)[1]
        kept = _distinct(facts.sources, names[facts.predicates], facts.targets)
        self._facts = Facts(*(values[kept] for values in facts))

        spellings: dict[int, dict[str, str]] = {}
        for concept, tag, _ in table.annotations("hashtags"):
            if is_described[concept]:
                spellings.setdefault(concept, {}).setdefault(fold(tag), f"#{tag}")
        self.hashtags = {concept: " ".join(tags.values()) for concept, tags in spellings.items()}
        """A concept's customary ones, as one text: `#Cats #Cat`."""

        is_in_small_import = np.bincount(table.owners)[table.owners] <= WHOLE_UP_TO_CONCEPTS
        self._always = (table.owners > 0) & is_in_small_import & is_described
        self._always[[concept for concept in self.hashtags if concept < table.synsets]] = True

    def around(self, linked: Ints) -> ConceptGraph:
        """These concepts, what a fact about one of them leads to, and all that is above those."""
        is_kept, links, facts = self._always.copy(), self._links, self._facts
        is_kept[linked] = True
        is_kept[facts.targets[np.isin(facts.sources, linked)]] = True
        reached = is_kept.nonzero()[0]
        while len(reached):
            above = self._upward.take(reached).values
            reached = np.unique(above[~is_kept[above]])
            is_kept[reached] = True
        among = facts.where(is_kept[facts.sources] & is_kept[facts.targets])
        return ConceptGraph(is_kept.nonzero()[0], links.where(is_kept[links.sources]), among)


_projections: WeakKeyDictionary[Knowledge, Projection] = WeakKeyDictionary()


def projection_of(knowledge: Knowledge) -> Projection:
    if knowledge not in _projections:
        _projections[knowledge] = Projection(knowledge)
    return _projections[knowledge]


def _distinct(*columns: Ints) -> Ints:
    """The place of each distinct row, in the order of the first column."""
    order = np.lexsort(columns[::-1])
    return order[np.diff(np.array(columns, np.int64)[:, order], prepend=-1).any(axis=0)]
