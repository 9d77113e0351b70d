"""How close two concepts are in the taxonomy, for many pairs at once.

Each measure rests on the ancestors that two concepts share. Those of the left-hand concepts are
listed once, so that a right-hand concept meets only the ones it has something in common with.
"""

from typing import NamedTuple

import numpy as np

from kg_hashtag.knowledge.table import NO_CONCEPT
from kg_hashtag.knowledge.taxonomy import Ancestry
from kg_hashtag.numeric.arrays import Floats, Ints
from kg_hashtag.numeric.compiling import compiled
from kg_hashtag.numeric.hashing import EMPTY, numbering, slot_of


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


class Descendants(NamedTuple):
    """Some concepts, listed under each of their ancestors."""

    slots: Ints
    ancestors: Ints
    """With `slots`, a hash table that numbers the ancestors."""
    offsets: Ints
    """Ancestor `i` has the entries from `offsets[i]` to `offsets[i + 1]` of the next two."""
    positions: Ints
    """Of a descendant among the concepts."""
    steps: Ints
    """From that descendant up to the ancestor."""


def closeness(ancestry: Ancestry, left: Ints, right: Ints) -> Closeness:
    return Closeness(*_closeness(ancestry, left, right))


@compiled
def _closeness(ancestry: Ancestry, left: Ints, right: Ints) -> Floats:
    (offsets, ancestors), steps, depths, information = ancestry
    below = _descendants(ancestry, left)
    found = np.zeros((4, len(right), len(left)), np.float32)
    most_shared, lin, wu_palmer, path = found[0], found[1], found[2], found[3]
    deepest = np.zeros(len(left))
    for row, concept in enumerate(right):
        if concept == NO_CONCEPT:
            continue
        deepest[:] = 0
        for at in range(offsets[concept], offsets[concept + 1]):
            ancestor = below.slots[slot_of(below.slots, below.ancestors, int(ancestors[at]))]
            if ancestor == EMPTY:
                continue
            shared, depth = information[ancestors[at]], 2.0 * depths[ancestors[at]]
            for entry in range(below.offsets[ancestor], below.offsets[ancestor + 1]):
                column, length = below.positions[entry], below.steps[entry] + steps[at]
                pair, both = (row, column), information[concept] + information[left[column]]
                share = 1.0 if length == 0 else min(1.0, 2 * shared / both) if both else 0.0
                most_shared[pair] = max(most_shared[pair], shared)
                lin[pair] = max(lin[pair], share)
                path[pair] = max(path[pair], 1 / (1 + length))
                if length == 0:
                    deepest[column], wu_palmer[pair] = np.inf, 1
                elif depth > deepest[column]:
                    deepest[column], wu_palmer[pair] = depth, depth / (length + depth)
                elif depth == deepest[column]:
                    wu_palmer[pair] = max(wu_palmer[pair], depth / (length + depth))
    return found


@compiled
def best_in_taxonomy(ancestry: Ancestry, left: Ints, right: Ints) -> tuple[Floats, Floats]:
    """Each right-hand concept b's best match a on the left, by two measures.

    With c the information that they share, Jiang and Conrath's is 1 - (IC(a) + IC(b) - 2c) / 2.
    The structural one is c / (λ IC(a) + (1 - λ) IC(b)), with λ the lesser depth's share of both.
    """
    (offsets, ancestors), _, depths, information = ancestry
    below = _descendants(ancestry, left)
    least_below = np.ones(len(below.ancestors), np.float32)
    for ancestor in range(len(least_below)):
        for entry in range(below.offsets[ancestor], below.offsets[ancestor + 1]):
            other = left[below.positions[entry]]
            least_below[ancestor] = min(least_below[ancestor], information[other])
    jiang_conrath, structural = np.zeros(len(right)), np.zeros(len(right))
    for row, concept in enumerate(right):
        if concept == NO_CONCEPT:
            continue
        own, depth = information[concept], depths[concept]
        for at in range(offsets[concept], offsets[concept + 1]):
            ancestor = below.slots[slot_of(below.slots, below.ancestors, int(ancestors[at]))]
            if ancestor == EMPTY:
                continue
            shared, least = information[ancestors[at]], least_below[ancestor]
            jiang_conrath[row] = max(jiang_conrath[row], 1 - (least + own) / 2 + shared)
            # λ is at most a half, which rules out most ancestors once a near one has matched.
            if 2 * shared < structural[row] * (min(least, own) + own):
                continue
            for entry in range(below.offsets[ancestor], below.offsets[ancestor + 1]):
                other = left[below.positions[entry]]
                share = min(depth, depths[other]) / (depth + depths[other])
                mixed = share * information[other] + (1 - share) * own
                score = 1.0 if other == concept else shared / mixed if mixed else 0.0
                structural[row] = max(structural[row], min(1.0, score))
    return jiang_conrath, structural


@compiled
def _descendants(ancestry: Ancestry, concepts: Ints) -> Descendants:
    offsets, ancestors = ancestry.ancestors
    pairs = [
        (position, at)
        for position, concept in enumerate(concepts)
        if concept != NO_CONCEPT
        for at in range(offsets[concept], offsets[concept + 1])
    ]
    slots, distinct, numbers = numbering(np.array([np.int64(ancestors[at]) for _, at in pairs]))
    # A counting sort of the pairs by ancestor, which fills each one's entries from the end.
    starts = np.bincount(numbers, minlength=len(distinct) + 1).cumsum()
    positions, steps = np.empty(len(pairs), np.int32), np.empty(len(pairs), np.int32)
    for pair, (position, at) in enumerate(pairs):
        ancestor = numbers[pair]
        starts[ancestor] -= 1
        positions[starts[ancestor]], steps[starts[ancestor]] = position, ancestry.steps[at]
    return Descendants(slots, distinct, starts, positions, steps)
