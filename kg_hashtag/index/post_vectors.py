"""A post's vector at four bits a dimension, which moves a cosine by about 0.015.

Byte `i` holds dimension `i` in its high half and `HALF + i` in its low half. The later dimensions
vary less, so they have steps of 8 where the first have steps of 16.
"""

import numpy as np

from kg_hashtag.numeric.arrays import Ints
from kg_hashtag.numeric.byte_vectors import DIMENSIONS
from kg_hashtag.numeric.compiling import compiled_form_of

HALF = DIMENSIONS // 2


def packed(vectors: Ints) -> Ints:
    """Each entry goes to the nearest step, and on a tie to the even one."""
    high = np.rint(vectors[:, :HALF] * np.float32(1 / 16)).clip(-8, 7).astype(np.int8)
    low = np.rint(vectors[:, HALF:] * np.float32(1 / 8)).clip(-8, 7).astype(np.int8)
    return high << 4 | low & 15


def unpacked(rows: Ints) -> Ints:
    """In the form that `cosine` reads."""
    return np.concatenate((rows & -16, rows << 4 >> 1), axis=-1)


def unpack(row: Ints, vector: Ints) -> None:
    vector[:] = unpacked(row)


@compiled_form_of(unpack)
def _unpack_loop(row: Ints, vector: Ints) -> None:
    for at in range(HALF):
        vector[at], vector[HALF + at] = row[at] & -16, np.int8(row[at] << 4) >> 1
