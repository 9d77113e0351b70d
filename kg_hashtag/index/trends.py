"""The hashtags that are used more than they used to be."""

from itertools import islice

import numpy as np

from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.display import display
from kg_hashtag.index.floods import floods
from kg_hashtag.index.index import NOBODY, Index
from kg_hashtag.numeric.arrays import Flags, Floats, Ints
from kg_hashtag.records.tags import Trend
from kg_hashtag.store.blocks import Blocklist

BASELINE_WINDOWS = 8
FEWEST_USES = 2


def trending(corpus: Corpus, end: int | None, span: int, k: int, blocked: Blocklist) -> list[Trend]:
    """Compare the `span` before `end`, or up to the newest post, with the posts before that."""
    index, horizon = corpus.index, corpus.index.horizon(end)
    is_counted = ~corpus.part(floods).at(horizon)
    baseline, window = _baseline_and_window(index, end, span, is_counted)
    if not len(window):
        return []
    used, size = index.post_tags.rows.take(window), len(index.tags)
    tags, authors = used.values, index.post_author.values[window][used.owners()]
    signed = authors != NOBODY
    pairs = np.unique(tags[signed].astype(np.int64) << 32 | authors[signed])
    uses, distinct = np.bincount(tags, minlength=size), np.bincount(pairs >> 32, minlength=size)
    voices = distinct + np.bincount(tags[~signed], minlength=size)

    baseline, window = baseline[is_counted[baseline]], window[is_counted[window]]
    weights, scale = index.tag_weights(), len(window) / max(1, len(baseline))
    usual = _uses(index, baseline, weights) * scale
    z_scores = (_uses(index, window, weights) - usual) / np.sqrt(usual + 1)
    # A hundred uses by one author count like one use each by ten.
    scores = z_scores * np.sqrt(voices / np.maximum(uses, 1))
    expected = _uses(index, baseline) * scale

    names = index.tags.names
    rising = ((scores > 0) & (_uses(index, window) >= FEWEST_USES)).nonzero()[0].tolist()
    rising.sort(key=lambda tag: (-scores[tag], names[tag]))
    best = list(islice((tag for tag in rising if names[tag] not in blocked), k))
    spellings = display(index, [names[tag] for tag in best], horizons=np.full(len(best), horizon))
    return [
        Trend(tag, float(scores[at]), int(uses[at]), int(distinct[at]), float(expected[at]))
        for at, tag in zip(best, spellings, strict=True)
    ]


def recent_and_expected_uses(corpus: Corpus, span: int) -> tuple[Floats, Floats | None]:
    """Each tag's uses in the newest `span`, and at its share of the earlier posts, if any."""
    index = corpus.index
    is_counted = ~corpus.part(floods).at(index.horizon())
    parts = _baseline_and_window(index, None, span, is_counted)
    baseline, window = (posts[is_counted[posts]] for posts in parts)
    expected = _uses(index, baseline) * len(window) / len(baseline) if len(baseline) else None
    return _uses(index, window), expected


def _baseline_and_window(
    index: Index, end: int | None, span: int, is_counted: Flags
) -> tuple[Ints, Ints]:
    """The posts to compare. Undated ones count only where no post has a date."""
    posts = index.dated_posts(index.horizon(end))
    if end is None and not len(posts):
        # With no times to go by, the order of the posts stands for them.
        posts = np.arange(index.horizon())
        older = is_counted.sum() * BASELINE_WINDOWS // (BASELINE_WINDOWS + 1)
        by_time, first = 0, is_counted.cumsum().searchsorted(older, "right")
    else:
        start = (int(index.post_moment.values[posts[-1]]) + 1 if end is None else end) - span
        bounds = [index.horizon(start - BASELINE_WINDOWS * span), index.horizon(start)]
        by_time, first = posts.searchsorted(bounds).tolist()
    earliest = max(0, min(by_time, first - BASELINE_WINDOWS * is_counted[posts[first:]].sum()))
    return posts[earliest:first], posts[first:]


def _uses(index: Index, posts: Ints, weights: Floats | None = None) -> Floats:
    used = index.post_tags.rows.take(posts)
    each = None if weights is None else weights[posts][used.owners()]
    return np.bincount(used.values, each, len(index.tags)).astype(float)
