"""Each post's standing: the share of its author's neighbouring posts that it beat.

A standing is a rank, so a viral post counts as one good post. As many neighbours come before a
post as after it, so an account that grows or shrinks favours none.
"""

from typing import NamedTuple

import numpy as np

from kg_hashtag.numeric.arrays import Flags, Floats, Ints
from kg_hashtag.records.moments import DAY
from kg_hashtag.store.counted import CountedPosts

USUAL = 0.5
MOST_NEIGHBOURS, FEWEST_NEIGHBOURS = 15, 2
"""On each side."""
SETTLING = 2 * DAY
"""Counts may date from just after an author's newest post, when the last few had hardly any."""
LONGEST_PAUSE = 180 * DAY


class Standings(NamedTuple):
    """Of the posts that have enough neighbours."""

    rows: Ints
    shares: Floats
    chance_variances: Floats
    """How much standings vary on the post's timeline: less, where most posts tie at no likes."""
    days: Ints
    """Equal for an author's posts of one day, which rise and fall together."""


def standings_of(posts: CountedPosts) -> Standings:
    posts = posts.take(_is_settled(posts))
    posts = posts.take(
        np.lexsort((posts.rows, posts.moments, posts.sources, posts.is_reply, posts.authors))
    )
    timelines = _timelines(posts)
    places = np.arange(len(timelines))
    before = places - timelines.searchsorted(timelines)
    after = timelines.searchsorted(timelines, "right") - places - 1
    reach = np.minimum(before, after).clip(max=MOST_NEIGHBOURS)

    net_wins = np.zeros(len(places))
    for step in range(1, MOST_NEIGHBOURS + 1):
        later_wins = np.sign(posts.counts[step:] - posts.counts[:-step])
        net_wins[step:] += later_wins * (reach[step:] >= step)
        net_wins[:-step] -= later_wins * (reach[:-step] >= step)

    kept = reach >= FEWEST_NEIGHBOURS
    posts, timelines, margins = posts.take(kept), timelines[kept], net_wins[kept] / reach[kept] / 4
    variances = np.bincount(timelines, margins**2)[timelines] / np.bincount(timelines)[timelines]
    days = np.unique(posts.moments // DAY << 32 | posts.authors, return_inverse=True)[1]
    return Standings(posts.rows, USUAL + margins, variances, days)


def _is_settled(posts: CountedPosts) -> Flags:
    newest = np.full(posts.authors.max(initial=0) + 1, np.iinfo(np.int64).min)
    np.maximum.at(newest, posts.authors, posts.moments)
    return posts.moments <= newest[posts.authors] - SETTLING


def _timelines(posts: CountedPosts) -> Ints:
    """Number the runs of posts that can be compared, which must lie in order.

    Replies run apart, since they get few likes and few hashtags. One file runs on into the next
    only if that begins later: two that overlap may be one name's accounts on two platforms.
    """
    pauses = np.diff(posts.moments)
    is_first = np.ones(len(posts.rows), np.bool_)
    is_first[1:] = (
        (np.diff(posts.authors) != 0)
        | np.diff(posts.is_reply)
        | (pauses < 0)
        | (pauses > LONGEST_PAUSE)
    )
    return is_first.cumsum()
