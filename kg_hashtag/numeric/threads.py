"""Sharing a batch among the cores. Compiled loops and NumPy's products run without the GIL."""

import os
from collections.abc import Callable
from itertools import pairwise
from typing import TypeVar

from kg_hashtag.numeric import jobs

Result = TypeVar("Result")

MOST_THREADS = 4
"""With more, they would mostly wait for the parts that are Python."""


def in_parts(work: Callable[[range], Result], items: int, most: int) -> list[tuple[range, Result]]:
    """Cut `range(items)` into even parts of at most `most`, and give each with its result."""
    count = max(1, -(-items // max(1, most)))
    parts = [range(*ends) for ends in pairwise(items * at // count for at in range(count + 1))]
    if (
        count == 1
        or (threads := min(_cores(), MOST_THREADS)) == 1
        or jobs.present.mode is jobs.PYTHON
    ):
        return [(part, work(part)) for part in parts]

    from concurrent.futures import ThreadPoolExecutor  # Late, since one draft never needs it.

    with ThreadPoolExecutor(threads, initializer=jobs.joiner()) as pool:
        return list(zip(parts, pool.map(work, parts), strict=True))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
