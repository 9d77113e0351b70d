"""Directions kept as bytes, and their arithmetic.

Compiled code must make no arrays here, so each NumPy line has a loop as its compiled form.
"""

import numpy as np

from kg_hashtag.numeric.arrays import Floats, Ints
from kg_hashtag.numeric.compiling import compiled_form_of, compiled_in_place

DIMENSIONS = 128
UNIT = 300
"""A vector of length 1 is kept as bytes of this length, which few of its entries then overflow."""


def as_bytes(vectors: Floats) -> Ints:
    """Each row's direction, in the form that `cosine` reads."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)
    return np.rint(vectors * (UNIT / lengths)).clip(-127, 127).astype(np.int8)


@compiled_in_place
def cosine(first: Ints, second: Ints) -> np.float32:
    return np.float32(_dot(first, second)) * np.float32(1 / UNIT**2)


@compiled_in_place
def add_vector(total: Floats, vector: Ints, weight: float) -> None:
    _add_times(total, vector, np.float32(np.float64(weight) / UNIT))


@compiled_in_place
def take_direction(total: Floats, direction: Ints) -> float:
    """Write the sum's direction as bytes, set the sum to zero, and return its length."""
    length = np.float32(np.sqrt(_sum_of_squares(total) + 1e-12))
    _move_rounded(total, direction, np.float32(UNIT) / length)
    return float(length)


def copy_vector(source: Ints, target: Ints) -> None:
    target[:] = source


@compiled_form_of(copy_vector)
def _copy_loop(source: Ints, target: Ints) -> None:
    for at in range(DIMENSIONS):
        target[at] = source[at]


def _dot(first: Ints, second: Ints) -> np.int32:
    return first.astype(np.int32).dot(second)


@compiled_form_of(_dot)
def _dot_loop(first: Ints, second: Ints) -> np.int32:
    total = np.int32(0)
    for at in range(DIMENSIONS):
        total = np.int32(total + np.int32(first[at]) * np.int32(second[at]))
    return total


def _add_times(total: Floats, vector: Ints, factor: np.float32) -> None:
    total += factor * vector


@compiled_form_of(_add_times)
def _add_times_loop(total: Floats, vector: Ints, factor: np.float32) -> None:
    for at in range(DIMENSIONS):
        total[at] += factor * np.float32(vector[at])


def _sum_of_squares(total: Floats) -> float:
    """In 64 bits, so that the order of adding does not show in the 32 that are kept."""
    return total.astype(np.float64).dot(total)


@compiled_form_of(_sum_of_squares)
def _squares_loop(total: Floats) -> float:
    squares = 0.0
    for at in range(DIMENSIONS):
        squares += np.float64(total[at]) ** 2
    return squares


def _move_rounded(total: Floats, direction: Ints, factor: np.float32) -> None:
    direction[:] = np.minimum(127, np.maximum(-127, np.rint(total * factor)))
    total[:] = 0


@compiled_form_of(_move_rounded)
def _move_loop(total: Floats, direction: Ints, factor: np.float32) -> None:
    for at in range(DIMENSIONS):
        entry = np.rint(total[at] * factor)
        direction[at], total[at] = min(np.float32(127), max(np.float32(-127), entry)), 0
