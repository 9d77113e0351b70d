"""Each hashtag's mean standing, and whether chance would explain it."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from kg_hashtag.engagement.standings import USUAL, Standings
from kg_hashtag.numeric.arrays import Flags, Floats, Ints

FEWEST_POSTS = 5
FALSE_DISCOVERY_RATE = 0.05


class Comparison(NamedTuple):
    """Of the hashtags that are on enough posts, column by column."""

    tags: Ints
    posts: Ints
    beats: Floats
    low: Floats
    high: Floats
    z_scores: Floats
    """How many standard errors from the usual, either way."""

    @property
    def is_clear(self) -> Flags:
        return (self.low > USUAL) | (self.high < USUAL)


def compare(standings: Standings, carriers: Ints, tags: Ints) -> Comparison:
    """Takes each use of a hashtag as the position of its post among the standings, and the tag."""
    is_tested = np.bincount(tags)[tags] >= FEWEST_POSTS
    carriers = carriers[is_tested]
    tested, tags, posts = np.unique(tags[is_tested], return_inverse=True, return_counts=True)
    if not len(tested):
        return Comparison(tested, posts, *np.empty((4, 0)))
    shares = standings.shares[carriers]
    beats = np.bincount(tags, shares) / posts
    by_chance = np.bincount(tags, standings.chance_variances[carriers])
    own = _variances_by_day(tags, standings.days[carriers], shares - beats[tags], by_chance / posts)
    # A few posts can agree by luck, so their spread never counts as less than that of all posts.
    errors = np.sqrt(np.maximum(own, by_chance)) / posts
    errors[errors == 0] = np.inf  # Where all posts tie, they tell nothing.

    z_scores = np.abs(beats - USUAL) / errors
    margins = errors * _critical_z(z_scores)
    low, high = np.clip([beats - margins, beats + margins], 0, 1)
    return Comparison(tested, posts, beats, low, high, z_scores)


def _variances_by_day(tags: Ints, days: Ints, residuals: Floats, of_one_post: Floats) -> Floats:
    """The cluster-robust variance of each hashtag's sum, with a day's posts as one cluster.

    Residuals cannot show what all the posts share, so that part is taken at its worst: twenty
    posts from one day of a conference are as unsure as one.
    """
    clusters, cluster_of, sizes = np.unique(
        tags.astype(np.int64) << 32 | days, return_inverse=True, return_counts=True
    )
    owners = clusters >> 32
    shown = np.bincount(owners, np.bincount(cluster_of, residuals) ** 2)
    return of_one_post * np.bincount(owners, sizes**3.0) / np.bincount(tags) + shown


def _critical_z(z_scores: Floats) -> float:
    """By Benjamini and Hochberg's procedure: the more hashtags stand out, the lower the bar.

    An interval this wide leaves out the usual standing exactly if the procedure rejects that.
    """
    levels = FALSE_DISCOVERY_RATE * np.arange(1, len(z_scores) + 1) / len(z_scores)
    bars = np.array([-NormalDist().inv_cdf(level / 2) for level in levels])
    return float(bars[np.sort(z_scores)[::-1] > bars].min(initial=bars[0]))
