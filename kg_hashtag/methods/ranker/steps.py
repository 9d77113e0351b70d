"""What a candidate source and a feature group declare, and how a table of them is run.

A feature is never negative. It enters the model as `log(1 + value * scale)`, with one of these
scales.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from kg_hashtag.numeric.compiling import by_reference, compiled_in_place, inlined

COUNT = FLAG = 1.0
COSINE, FRACTION, SIMILARITY, SHARE, DAYS = 3.0, 10.0, 30.0, 300.0, 300.0

Step = Callable[[Any, int], None]
"""Compiled code that takes a `Context`, and the column of its first vote.

Only a vote source has any. The others take it too, so that `in_turn` serves every table.
"""


class VoteSource(NamedTuple):
    """Finds hashtags of the posts. Each of its kinds of vote becomes a feature too."""

    run: Step
    votes: Mapping[str, float]
    """Each kind of vote, with its weight in the prior, which picks the shortlist."""


class NewTagSource(NamedTuple):
    """Adds hashtags to the shortlist that the posts need not hold."""

    run: Step
    most: int
    shown_by: str
    """A feature. A model that lacks it has never met these candidates."""


class FeatureGroup(NamedTuple):
    run: Step
    of_candidate: Mapping[str, float]
    of_draft: Mapping[str, float] = {}
    """Both give each feature's scale."""


def in_turn(steps: Sequence[Step], columns: Sequence[int] = ()) -> Step:
    """One compiled function for a whole table. It runs step `i` if bit `i` of `wanted` is set.

    Compiled code cannot loop over functions, and a call from Python for each step would cost more
    than the steps do.
    """
    chain = _chained(steps, columns)

    @compiled_in_place
    def run_all(context: Any, wanted: int) -> None:
        chain(by_reference(context), wanted)

    return run_all


def _chained(steps: Sequence[Step], columns: Sequence[int]) -> Step:
    if not steps:
        return _nothing
    first, column, others = steps[0], next(iter(columns), 0), _chained(steps[1:], columns[1:])

    # Pasted into its caller: as nested calls, each step would be optimised once for each above it.
    @inlined
    def run(context: Any, wanted: int) -> None:
        if wanted & 1:
            first(context, column)
        others(context, wanted >> 1)

    return run


def bits_of(table: Mapping[str, object], names: Collection[str]) -> int:
    return sum(1 << place for place, name in enumerate(table) if name in names)


@inlined
def _nothing(context: Any, wanted: int) -> None:
    pass
