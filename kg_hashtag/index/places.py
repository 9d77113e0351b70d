"""How many growing lists share one arena of 32-bit cells, each list in one contiguous place.

A list that outgrows its place moves to one of a higher *order*, and leaves the old for another.
"""

import numpy as np

from kg_hashtag.errors import StoreError
from kg_hashtag.index.columns import Column
from kg_hashtag.numeric.arrays import Ints
from kg_hashtag.numeric.compiling import compiled_in_place

SIZES = np.array([0, 1, 2, 3, *(size << shift for shift in range(30) for size in (4, 5, 6, 7))])
"""The cells in a place of each order. With four steps to a doubling, a tenth of them is spare."""
LARGEST_ARENA = 2**31 - 1
"""A place is known by a 32-bit number. That is room for about 60 million short posts."""
NO_PLACE = -1
END = 0
"""Order 0 needs no place, so this entry of `vacant` holds the number of cells in use."""


def no_vacancies() -> Column:
    """For each order, the first vacant place. Each one's first cell leads to the next."""
    return Column(np.int64, [0, *[NO_PLACE] * (len(SIZES) - 1)])


def require_room(cells: int) -> None:
    if cells > LARGEST_ARENA:
        raise StoreError("The index is full. Forget some posts, or use several data folders.")


@compiled_in_place
def order_for(cells: int, order: int) -> int:
    """The lowest from `order` up that holds so many cells."""
    while SIZES[order] < cells:
        order += 1
    return order


@compiled_in_place
def take_place(arena: Ints, vacant: Ints, order: int) -> int:
    """The place may lie past the arena's end."""
    start = vacant[order]
    if start == NO_PLACE:
        start = vacant[END]
        vacant[END] += SIZES[order]
    else:
        vacant[order] = arena[start]
    return start


@compiled_in_place
def leave_place(arena: Ints, vacant: Ints, order: int, start: int, to: int, cells: int) -> None:
    """Take the first so many cells along."""
    if order:
        for step in range(cells):
            arena[to + step] = arena[start + step]
        arena[start], vacant[order] = vacant[order], start
