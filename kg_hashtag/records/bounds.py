"""Bounds on the work of one request, for a caller who shares the machine with others."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from kg_hashtag.errors import InputError
from kg_hashtag.records.limits import UNLIMITED

MOST_PAIRS = 3_000_000
"""Of words and hashtags, in one table. With what is derived from it, a pair takes 100 bytes."""
PAIRS_PER_NODE = 32
"""The default settings keep no more, so those are within the bound however large the folder."""
MOST_RECOUNTED_POSTS = 5_000_000
"""For the methods that count the posts anew for each date of a draft."""

_is_bounded = ContextVar("is_bounded", default=False)


@contextmanager
def bounded() -> Iterator[None]:
    """The bounds hold within this block, in which the service answers, and nowhere else."""
    token = _is_bounded.set(True)
    try:
        yield
    finally:
        _is_bounded.reset(token)


def most_pairs(nodes: int) -> int:
    return max(MOST_PAIRS, PAIRS_PER_NODE * nodes) if _is_bounded.get() else UNLIMITED


def check_pairs(pairs: int, nodes: int) -> None:
    if pairs > most_pairs(nodes):
        raise InputError(
            f"These settings keep more than {most_pairs(nodes):,} pairs of words and hashtags,"
            " which is the limit over HTTP. Shorten the window or prune more, or use the command."
        )


def check_recounts(horizons: Collection[int]) -> None:
    """The latest is free, so that drafts of one date are answered however large the folder."""
    if (posts := sum(horizons) - max(horizons, default=0)) > MOST_RECOUNTED_POSTS:
        raise InputError(
            f"This method counts the posts anew for each of these {len(horizons):,} dates:"
            f" {posts:,} posts, and the limit over HTTP is {MOST_RECOUNTED_POSTS:,}."
            " Send fewer dates at a time, leave them out, or use the default method."
        )
