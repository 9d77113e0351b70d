"""Bounds on the work of one request, for a caller who shares the machine with others."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from kg_hashtag.errors import InputError
from kg_hashtag.records.limits import MAX_DRAFTS, UNLIMITED
from kg_hashtag.records.service import MAX_BODY_BYTES

Row = TypeVar("Row")

MOST_PAIRS = 3_000_000
"""Of words and hashtags, in one table. With what is derived from it, a pair takes 100 bytes."""
PAIRS_PER_NODE = 32
"""The default settings keep no more, so those are within the bound however large the folder."""
MOST_RECOUNTED_POSTS = 5_000_000
"""For the methods that count the posts anew for each date of a draft."""
MOST_CALENDAR_LINES = 100_000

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


def most_calendar_bytes() -> int:
    """Once it is unpacked."""
    return MAX_BODY_BYTES if _is_bounded.get() else UNLIMITED


def within_calendar(
    rows: Iterable[Row], name: str, size_of: Callable[[Row], int] = lambda _: 0, taken: int = 0
) -> Iterator[Row]:
    """A calendar's rows, refused as soon as they pass a bound. `taken` rows came before them."""
    size = 0
    for number, row in enumerate(rows, taken + 1):
        size += size_of(row)
        if _is_bounded.get() and (number > MOST_CALENDAR_LINES or size > MAX_BODY_BYTES):
            raise InputError(
                f"{name} holds over {MOST_CALENDAR_LINES:,} lines or {MAX_BODY_BYTES >> 20} MiB,"
                " the service's limit for a calendar. Split it into several files."
            )
        yield row


def check_calendar_drafts(drafts: int, name: str) -> None:
    if _is_bounded.get() and drafts > MAX_DRAFTS:
        raise InputError(
            f"{name} has {drafts:,} drafts, and the service takes {MAX_DRAFTS:,} at a time."
            " Split it into several files."
        )
