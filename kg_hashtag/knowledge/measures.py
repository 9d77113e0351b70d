"""How close two concepts are in the taxonomy, for many pairs at once.

Each measure rests on the ancestors that two concepts share. Those of the left-hand concepts are
listed once, so that a right-hand concept meets only the ones it has something in common with.
"""

from typing import NamedTuple

import numpy as np

from kg_hashtag.knowledge.table import NO_CONCEPT
from kg_hashtag.knowledge.taxonomy import Ancestry
from kg_hashtag.knowledge.words import numbering
from kg_hashtag.numeric.arrays import Floats, Ints
from kg_hashtag.numeric.compiling import compiled
from kg_hashtag.numeric.hashing import EMPTY, slot_of


class Closeness(NamedTuple):
    """Matrices of right by left. A pair with no shared ancestor has zeros."""

    shared: Floats
    """The information content of the most informative shared ancestor."""
    lin: Floats
    """Lin (1998): 2 shared / (IC(a) + IC(b))."""
    wu_palmer: Floats
    """Wu and Palmer (1994): 2 depth / (steps + 2 depth), for the deepest shared ancestor."""
    path: Floats
    """1 / (1 + the fewest steps through a shared ancestor)."""


def closeness(ancestry: Ancestry, left: Ints, right: Ints) -> Closeness:
    return Closeness(*_closeness(ancestry, left, right))


@compiled
def _closeness(ancestry: Ancestry, left: Ints, right: Ints) -> Floats:
    (offsets, ancestors), steps, depths, information = ancestry
    slots, keys, heads, links = _descendants(ancestry, left)
    found = np.zeros((4, len(right), len(left)), np.float32)
    deepest = np.zeros(len(left))
    for row, concept in enumerate(right):
        if concept == NO_CONCEPT:
            continue
        deepest[:] = 0
        for at in range(offsets[concept], offsets[concept + 1]):
            place = slots[slot_of(slots, keys, int(ancestors[at]))]
            link = EMPTY if place == EMPTY else heads[place]
            shared, depth = information[ancestors[at]], 2.0 * depths[ancestors[at]]
            while link != EMPTY:
                column, length = links[link, 0], links[link, 1] + steps[at]
                both = information[concept] + information[left[column]]
                lin = 1.0 if length == 0 else min(1.0, 2 * shared / both) if both else 0.0
                found[0, row, column] = max(found[0, row, column], shared)
                found[1, row, column] = max(found[1, row, column], lin)
                if length == 0:
                    deepest[column], found[2, row, column] = np.inf, 1
                elif depth > deepest[column]:
                    deepest[column], found[2, row, column] = depth, depth / (length + depth)
                elif depth == deepest[column]:
                    found[2, row, column] = max(found[2, row, column], depth / (length + depth))
                found[3, row, column] = max(found[3, row, column], 1 / (1 + length))
                link = links[link, 2]
    return found


@compiled
def best_in_taxonomy(ancestry: Ancestry, left: Ints, right: Ints) -> tuple[Floats, Floats]:
    """Each right-hand concept b's best match a on the left, by two measures.

    With c the information that they share, Jiang and Conrath's is 1 - (IC(a) + IC(b) - 2c) / 2.
    The structural one is c / (λ IC(a) + (1 - λ) IC(b)), with λ the lesser depth's share of both.
    """
    (offsets, ancestors), _, depths, information = ancestry
    slots, keys, heads, links = _descendants(ancestry, left)
    least = np.ones(len(heads), np.float32)
    for link in range(len(links)):
        least[links[link, 3]] = min(least[links[link, 3]], information[left[links[link, 0]]])
    jiang_conrath, structural = np.zeros(len(right)), np.zeros(len(right))
    for row, concept in enumerate(right):
        if concept == NO_CONCEPT:
            continue
        own, depth = information[concept], depths[concept]
        for at in range(offsets[concept], offsets[concept + 1]):
            place = slots[slot_of(slots, keys, int(ancestors[at]))]
            if place == EMPTY:
                continue
            shared = information[ancestors[at]]
            jiang_conrath[row] = max(jiang_conrath[row], 1 - (least[place] + own) / 2 + shared)
            # λ is at most a half, which rules out most ancestors once a near one has matched.
            if 2 * shared < structural[row] * (min(least[place], own) + own):
                continue
            link = heads[place]
            while link != EMPTY:
                other = left[links[link, 0]]
                share = min(depth, depths[other]) / (depth + depths[other])
                mixed = share * information[other] + (1 - share) * own
                score = 1.0 if other == concept else shared / mixed if mixed else 0.0
                structural[row] = max(structural[row], min(1.0, score))
                link = links[link, 2]
    return jiang_conrath, structural


@compiled
def _descendants(ancestry: Ancestry, concepts: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """A hash table of the concepts' ancestors, and for each a linked list of the concepts below.

    A link holds the concept's position, its steps up, the next link and the ancestor's place.
    """
    offsets, ancestors = ancestry.ancestors
    total = 0
    for concept in concepts:
        if concept != NO_CONCEPT:
            total += offsets[concept + 1] - offsets[concept]
    links, above = np.empty((total, 4), np.int32), np.empty(total, np.int64)
    link = 0
    for position, concept in enumerate(concepts):
        if concept != NO_CONCEPT:
            for at in range(offsets[concept], offsets[concept + 1]):
                links[link, 0], links[link, 1] = position, ancestry.steps[at]
                above[link] = ancestors[at]
                link += 1
    slots, keys, places = numbering(above)
    heads = np.full(len(keys), EMPTY, np.int32)
    for link, place in enumerate(places):
        links[link, 2], links[link, 3], heads[place] = heads[place], place, link
    return slots, keys, heads, links
