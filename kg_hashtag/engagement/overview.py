"""A data folder's hashtags at a glance: how much each is used, its trend, and how its posts did."""

import math
from collections.abc import Callable
from itertools import islice

import numpy as np

from kg_hashtag.engagement.performance import performance
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.display import display
from kg_hashtag.index.trends import FEWEST_USES, recent_and_expected_uses
from kg_hashtag.records.moments import to_datetime
from kg_hashtag.records.tags import Direction, Order, TagSummary

CLEAR_DEVIATIONS = 1.5
"""A hashtag this far from its expected uses is rising or falling."""


def overview(
    corpus: Corpus, order: Order, span: int, k: int, is_wanted: Callable[[str], bool]
) -> list[TagSummary]:
    """The first `k` wanted hashtags. A trend is that of the `span` up to the newest post."""
    index, names = corpus.index, corpus.index.tags.names
    end = index.uses_before(index.horizon())
    tags, posts = index.post_tags.items.values[:end], index.use_post.values[:end]
    uses, newest = np.bincount(tags), np.full(len(names), -1, posts.dtype)
    np.maximum.at(newest, tags, posts)

    in_order = sorted(uses.nonzero()[0].tolist(), key=names.__getitem__)
    if order != "name":
        in_order.sort(key=(uses if order == "uses" else newest).tolist().__getitem__, reverse=True)
    chosen = list(islice((tag for tag in in_order if is_wanted(names[tag])), k))
    keys = [names[tag] for tag in chosen]

    recent, expected = recent_and_expected_uses(corpus, span)
    did = {
        one.tag: one
        for one in performance(corpus, "likes", None, k, set(keys).__contains__).hashtags
    }
    is_dated, moments = index.post_is_dated.values, index.post_moment.values
    return [
        TagSummary(
            spelling,
            int(uses[tag]),
            to_datetime(int(moments[newest[tag]])) if is_dated[newest[tag]] else None,
            int(recent[tag]),
            None if expected is None else _direction(recent[tag], expected[tag]),
            did.get(spelling),
        )
        for tag, spelling in zip(chosen, display(index, keys), strict=True)
    ]


def _direction(recent: float, expected: float) -> Direction:
    deviations = (recent - expected) / math.sqrt(expected + 1)
    if deviations >= CLEAR_DEVIATIONS and recent >= FEWEST_USES:
        return "rising"
    if deviations <= -CLEAR_DEVIATIONS:
        return "falling"
    return "steady" if recent else "quiet"
