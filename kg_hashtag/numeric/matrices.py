"""Between rows of unequal length and SciPy's sparse matrices."""

import numpy as np
from scipy.sparse import csr_array

from kg_hashtag.numeric.arrays import Floats, Ints, Rows
from kg_hashtag.numeric.compiling import compiled

Matrix = csr_array


def matrix_of(rows: Rows, width: int, values: Floats | None = None) -> Matrix:
    """The rows as a sparse matrix, by default of ones."""
    data = np.ones(len(rows.values)) if values is None else values
    return csr_array((data, rows.values, rows.offsets), shape=(len(rows.offsets) - 1, width))


def rows_of(matrix: Matrix) -> Rows:
    return Rows(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False))


def divided_by_row(matrix: Matrix, divisors: Floats) -> Matrix:
    """A row whose divisor is 0 stays as it is."""
    rows, divisors = rows_of(matrix), np.where(divisors > 0, divisors, 1)
    return matrix_of(rows, matrix.shape[1], matrix.data / divisors[rows.owners()])


def first_distinct(rows: Rows, width: int, most: int) -> Rows:
    """Each row without its negative values and repeats, cut to `most` values."""
    return Rows(*_first_distinct(rows.offsets, rows.values, width, most))


@compiled
def _first_distinct(offsets: Ints, values: Ints, width: int, most: int) -> tuple[Ints, Ints]:
    last_row = np.full(width, -1, np.int64)
    ends, kept, size = np.zeros(len(offsets), np.int64), np.empty(len(values), np.int32), 0
    for row in range(len(offsets) - 1):
        for at in range(offsets[row], offsets[row + 1]):
            value = values[at]
            if value >= 0 and last_row[value] != row and size - ends[row] < most:
                last_row[value], kept[size] = row, value
                size += 1
        ends[row + 1] = size
    return ends, kept[:size]
