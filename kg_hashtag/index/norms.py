"""The length of each post's vector, by each term's IDF when the post came.

So later posts never change it, but earlier ones do. For post number n, with L = log(n + 1.5) and
l = log(rank + 0.5) for each of its terms:

    norm² = 1 + Σ (L - l)² = 1 + L² Σ 1 - 2 L Σ l + Σ l²

The three sums are kept as whole numbers. So when a rank changes they can be corrected exactly.
"""

import math

import numpy as np

from kg_hashtag.numeric.arrays import Floats, Ints
from kg_hashtag.numeric.compiling import compiled, compiled_in_place

TERMS, LOGS, SQUARES = range(3)
LOG_UNIT, SQUARE_UNIT = 2048, 256
"""What 1 is in the last two sums. Those of the longest post still fit 32 bits."""
_LOGS = np.rint(LOG_UNIT * np.log(np.arange(4096) + 0.5)).astype(np.int16)
_LOG_16 = round(LOG_UNIT * math.log(16))


@compiled_in_place
def rerank(sums: Ints, post: int, old: int, new: int) -> None:
    """A term's `rank_log` changes. It is 0 for one that the post does not hold."""
    if old != new:
        sums[post, TERMS] += int(new > 0) - int(old > 0)
        sums[post, LOGS] += new - old
        sums[post, SQUARES] += _square(new) - _square(old)


@compiled
def norm_sums(offsets: Ints, ranks: Ints) -> Ints:
    sums = np.zeros((len(offsets) - 1, 3), np.int32)
    for post in range(len(sums)):
        for at in range(offsets[post], offsets[post + 1]):
            rerank(sums, post, 0, rank_log(ranks[at]))
    return sums


@compiled
def norms(sums: Ints, first_post: int) -> Floats:
    lengths = np.empty(len(sums), np.float32)
    for at in range(len(sums)):
        log = math.log(first_post + at + 1.5)
        terms, logs, squares = sums[at, TERMS], sums[at, LOGS], sums[at, SQUARES]
        total = log * log * terms - 2 * log * logs / LOG_UNIT + squares / SQUARE_UNIT
        lengths[at] = math.sqrt(1 + max(total, 0))
    return lengths


@compiled_in_place
def rank_log(rank: int) -> int:
    """log(rank + 0.5), nearly, in LOG_UNIT."""
    log = 0
    while rank >= len(_LOGS):
        rank, log = rank >> 4, log + _LOG_16
    return log + int(_LOGS[rank]) if rank else 0


@compiled_in_place
def _square(log: int) -> int:
    step = LOG_UNIT * LOG_UNIT // SQUARE_UNIT
    return (log * log + step // 2) // step
