"""A hashtag's uses and authors, counted by calendar period."""

from itertools import pairwise

import numpy as np

from kg_hashtag.index.display import display
from kg_hashtag.index.index import NOBODY, Index
from kg_hashtag.numeric.arrays import Ints
from kg_hashtag.records.moments import DAY, to_datetime
from kg_hashtag.records.tags import Bucket, History, Period
from kg_hashtag.store.versions import EARLIEST, LATEST

UNITS: dict[Period, str] = {"hour": "h", "day": "D", "week": "W", "month": "M", "year": "Y"}
_MONDAY_TO_THURSDAY = 3 * DAY  # NumPy's weeks begin on a Thursday


def history(index: Index, key: str, period: Period | None, count: int, end: int | None) -> History:
    """The `count` periods up to `end`, or up to the newest post. Undated posts are left out.

    With no `period` given, the shortest in which they reach back to the hashtag's first use.
    """
    horizon = index.horizon(end)
    uses = index.tag_uses.before(int(index.tags.find([key])[0]), index.uses_before(horizon))
    posts = index.use_post.values[uses]
    posts = posts[index.post_is_dated.values[posts]]
    moments, authors = index.post_moment.values[posts], index.post_author.values[posts]
    [tag] = display(index, [key], horizons=np.array([horizon]))
    if end is None:
        if not len(dated := index.dated_posts(horizon)):
            return History(tag, period or "day", [], len(uses))
        end = int(index.post_moment.values[dated[-1]])
    if period is None:
        first_use = moments[0] if len(moments) else end
        reaching = (unit for unit in UNITS if _starts(unit, count, end)[0] <= first_use)
        period = next((unit for unit in reaching if unit != "hour"), "year")
    starts = _starts(period, count, end)
    bounds = pairwise([*moments.searchsorted(starts).tolist(), len(moments)])
    buckets = [
        Bucket(to_datetime(start), last - first, len(set(authors[first:last].tolist()) - {NOBODY}))
        for start, (first, last) in zip(starts.tolist(), bounds, strict=True)
    ]
    return History(tag, period, buckets, len(uses))


def _starts(period: Period, count: int, end: int) -> Ints:
    shift = _MONDAY_TO_THURSDAY if period == "week" else 0
    last = np.array(end + shift, "datetime64[us]").astype(f"datetime64[{UNITS[period]}]")
    starts = (last - np.arange(count)[::-1]).astype("datetime64[us]").astype(np.int64) - shift
    return np.unique(starts.clip(EARLIEST, LATEST))
