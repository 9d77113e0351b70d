"""Numbers in as few bytes as they need, to be read from the last one back.

A number's first byte is negative and holds its lowest seven bits. Each further byte holds the
next seven. So zero bytes may follow a number without changing it.
"""

import numpy as np

from kg_hashtag.numeric.arrays import Ints, Rows
from kg_hashtag.numeric.compiling import compiled, compiled_in_place

MOST_BYTES = 5


@compiled_in_place
def size_of(number: int) -> int:
    return 1 + (number >= 2**7) + (number >= 2**14) + (number >= 2**21) + (number >= 2**28)


@compiled_in_place
def write_number(coded: Ints, at: int, number: int) -> int:
    """Return where it ends."""
    coded[at] = (number & 127) - 128
    while number >= 128:
        at, number = at + 1, number >> 7
        coded[at] = number & 127
    return at + 1


@compiled_in_place
def with_byte(number: int, byte: int) -> int:
    """One step of reading. The number is whole if the byte is negative."""
    return number << 7 | int(byte) & 127


def encoded(rows: Rows) -> Rows:
    return Rows(*_encoded(rows))


def decoded(coded: Rows) -> Rows:
    return Rows(*_decoded(coded, int(np.count_nonzero(coded.values < 0))))


@compiled
def _encoded(rows: Rows) -> tuple[Ints, Ints]:
    offsets = np.zeros(len(rows.offsets), np.int64)
    coded, end = np.empty(MOST_BYTES * len(rows.values), np.int8), 0
    for row in range(len(offsets) - 1):
        for at in range(rows.offsets[row], rows.offsets[row + 1]):
            end = write_number(coded, end, int(rows.values[at]))
        offsets[row + 1] = end
    return offsets, coded[:end]


@compiled
def _decoded(coded: Rows, count: int) -> tuple[Ints, Ints]:
    offsets, numbers = np.zeros(len(coded.offsets), np.int64), np.empty(count, np.int32)
    for row in range(len(offsets) - 1, 0, -1):
        offsets[row], number = count, 0
        for at in range(coded.offsets[row] - 1, coded.offsets[row - 1] - 1, -1):
            # Written at every byte, since a branch here would be mispredicted too often.
            numbers[count - 1] = number = with_byte(number, coded.values[at])
            is_whole = int(coded.values[at] < 0)
            count, number = count - is_whole, number * (1 - is_whole)
    return offsets, numbers
