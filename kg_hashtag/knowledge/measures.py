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
from kg_hashtag.numeric.hashing import EMPTY, places_by_key, slot_of


class Closeness(NamedTuple):
    """Matrices of right by left. A pair with no shared ancestor has zeros."""

    shared: Floats
    """The information content (IC) of the most informative shared ancestor."""
    wu_palmer: Floats
    """Wu and Palmer (1994): 2 depth / (steps + 2 depth), for the deepest shared ancestor."""
    path: Floats
    """1 / (1 + the fewest steps through a shared ancestor)."""
    lin: Floats
    """Lin (1998): 2 shared / (IC(a) + IC(b))."""
    jiang_conrath: Floats
    """Jiang and Conrath (1997): 1 - (IC(a) + IC(b) - 2 shared) / 2."""
    structural: Floats
    """shared / (λ IC(left) + (1 - λ) IC(right)), with λ the lesser depth's share of both."""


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
    shared, wu_palmer, path = _by_ancestors(ancestry, left, right)
    return Closeness(shared, wu_palmer, path, *_by_information(ancestry, left, right, shared, path))


@compiled
def _by_ancestors(ancestry: Ancestry, left: Ints, right: Ints) -> Floats:
    (offsets, ancestors), steps, depths, information = ancestry
    below = _descendants(ancestry, left)
    found = np.zeros((3, len(right), len(left)), np.float32)
    shared, wu_palmer, path = found[0], found[1], found[2]
    deepest = np.zeros(len(left))
    for row, concept in enumerate(right):
        if concept == NO_CONCEPT:
            continue
        deepest[:] = 0
        for at in range(offsets[concept], offsets[concept + 1]):
            ancestor = below.slots[slot_of(below.slots, below.ancestors, int(ancestors[at]))]
            if ancestor == EMPTY:
                continue
            content, depth = information[ancestors[at]], 2.0 * depths[ancestors[at]]
            for entry in range(below.offsets[ancestor], below.offsets[ancestor + 1]):
                column, length = below.positions[entry], below.steps[entry] + steps[at]
                pair = row, column
                shared[pair] = max(shared[pair], content)
                path[pair] = max(path[pair], 1 / (1 + length))
                if length == 0:
                    deepest[column], wu_palmer[pair] = np.inf, 1
                elif depth > deepest[column]:
                    deepest[column], wu_palmer[pair] = depth, depth / (length + depth)
                elif depth == deepest[column]:
                    wu_palmer[pair] = max(wu_palmer[pair], depth / (length + depth))
    return found


@compiled
def _by_information(
    ancestry: Ancestry, left: Ints, right: Ints, shared: Floats, path: Floats
) -> Floats:
    found = np.zeros((3, len(right), len(left)), np.float32)
    lin, jiang_conrath, structural = found[0], found[1], found[2]
    contents, depths = ancestry.information[left], ancestry.depths[left].astype(np.float32)
    one, half, tiny = np.float32(1), np.float32(0.5), np.float32(1e-30)
    for row, concept in enumerate(right):
        own, depth = ancestry.information[concept], np.float32(ancestry.depths[concept])
        for column in range(len(left)):
            pair, mean = (row, column), half * (contents[column] + own)
            share = min(depth, depths[column]) / (depth + depths[column])
            mixed = own + share * (contents[column] - own)
            # A concept is the same as itself even if, like the root, it holds no information.
            is_same, is_related = np.float32(path[pair] == 1), np.float32(path[pair] > 0)
            lin[pair] = max(is_same, min(one, shared[pair] / (mean + tiny)))
            jiang_conrath[pair] = is_related * (one - mean + shared[pair])
            structural[pair] = max(is_same, min(one, shared[pair] / (mixed + tiny)))
    return found


@compiled
def _descendants(ancestry: Ancestry, concepts: Ints) -> Descendants:
    offsets, ancestors = ancestry.ancestors
    known = (concepts != NO_CONCEPT).nonzero()[0]
    size = (offsets[concepts[known] + 1] - offsets[concepts[known]]).sum()
    positions, lineage, count = np.empty(size, np.int64), np.empty(size, np.int64), 0
    for position in known:
        for at in range(offsets[concepts[position]], offsets[concepts[position] + 1]):
            positions[count], lineage[count] = position, at
            count += 1
    slots, distinct, (starts, order) = places_by_key(ancestors[lineage].astype(np.int64))
    return Descendants(slots, distinct, starts, positions[order], ancestry.steps[lineage[order]])
