"""Posts and uses are numbered without holes, so one that comes or goes moves all that follow."""

from typing import NamedTuple

import numpy as np

from kg_hashtag.numeric.arrays import Ints

REMOVED = -1


class Renumbering(NamedTuple):
    first: int
    numbers: Ints
    """What becomes of `first` and of each later number."""


def removing(removed: Ints, count: int) -> Renumbering:
    """Of `count` numbers, these rising ones go."""
    first = int(removed[0]) if len(removed) else count
    is_kept = np.ones(count - first, np.bool_)
    is_kept[removed - first] = False
    numbers = first - 1 + is_kept.cumsum(dtype=np.int32)
    numbers[removed - first] = REMOVED
    return Renumbering(first, numbers)


def inserting(inserted: Ints, count: int) -> Renumbering:
    """`count` numbers make way for these rising ones."""
    first = int(inserted[0])
    is_old = np.ones(count + len(inserted) - first, np.bool_)
    is_old[inserted - first] = False
    return Renumbering(first, first + is_old.nonzero()[0].astype(np.int32))
