"""The hashtags that are used more than they used to be."""

from itertools import islice

import numpy as np

from kg_hashtag.index.display import display
from kg_hashtag.index.index import NOBODY, Index
from kg_hashtag.numeric.arrays import Floats
from kg_hashtag.records.tags import Trend
from kg_hashtag.store.blocks import Blocklist
from kg_hashtag.store.posts import UNDATED

BASELINE_WINDOWS = 8
FEWEST_USES = 2


def trending(index: Index, end: int | None, span: int, k: int, blocked: Blocklist) -> list[Trend]:
    """Compare the `span` before `end`, or up to the newest post, with the posts before that."""
    last = index.horizon(end)
    if not last:
        return []
    newest = int(index.post_moment.values[last - 1])
    start = (newest + 1 if end is None else end) - span
    first = index.horizon(start)
    if newest == UNDATED and end is None:
        # With no times to go by, the order of the posts stands for them.
        first = last * BASELINE_WINDOWS // (BASELINE_WINDOWS + 1)
    by_time = index.horizon(start - BASELINE_WINDOWS * span)
    earliest = max(0, min(by_time, first - BASELINE_WINDOWS * (last - first)))

    window = slice(index.uses_before(first), index.uses_before(last))
    tags, size = index.post_tags.items.values[window], len(index.tags)
    authors = index.post_author.values[index.use_post.values[window]]
    signed = authors != NOBODY
    pairs = np.unique(tags[signed].astype(np.int64) << 32 | authors[signed])
    uses, distinct = np.bincount(tags, minlength=size), np.bincount(pairs >> 32, minlength=size)
    voices = distinct + np.bincount(tags[~signed], minlength=size)

    expected = _weighted_uses(index, earliest, first) * (last - first) / max(1, first - earliest)
    surprise = (_weighted_uses(index, first, last) - expected) / np.sqrt(expected + 1)
    # A hundred uses by one author count like one use each by ten.
    scores = surprise * np.sqrt(voices / np.maximum(uses, 1))

    names = index.tags.names
    rising = ((scores > 0) & (uses >= FEWEST_USES)).nonzero()[0].tolist()
    rising.sort(key=lambda tag: (-scores[tag], names[tag]))
    best = list(islice((tag for tag in rising if names[tag] not in blocked), k))
    spellings = display(index, [names[tag] for tag in best], horizons=np.full(len(best), last))
    return [
        Trend(tag, float(scores[at]), int(uses[at]), int(distinct[at]), float(expected[at]))
        for at, tag in zip(best, spellings, strict=True)
    ]


def _weighted_uses(index: Index, first: int, last: int) -> Floats:
    uses = slice(index.uses_before(first), index.uses_before(last))
    weights = index.tag_weights()[index.use_post.values[uses]]
    return np.bincount(index.post_tags.items.values[uses], weights, len(index.tags)).astype(float)
