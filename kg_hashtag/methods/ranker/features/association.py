"""Term-hashtag association: how often each of the draft's terms has come with each candidate.

    P(hashtag | term) = posts with both / (posts with the term + padding)

The posts are the term's newest. They count equally, or fade as `h / (h + age)` within days or
months, or count only if they are the author's. Features are maxima and IDF-weighted sums.
"""

import numpy as np

from kg_hashtag.index.terms import PAIR
from kg_hashtag.methods.ranker.context import Context, age_in_days, is_own
from kg_hashtag.methods.ranker.prefetching import prefetch_later_posts
from kg_hashtag.methods.ranker.steps import SHARE, SIMILARITY, FeatureGroup
from kg_hashtag.numeric.arrays import Record
from kg_hashtag.numeric.compiling import compiled_in_place, compiled_step
from kg_hashtag.text.scanner import HASHTAG, MENTION, WORD


@compiled_step
def _measure(context: Context, _column: int) -> None:
    index, query, place = context.indexed, context.query, context.scratch.place
    offsets, tags = index.post_tags
    # Entry 0 takes the hashtags that are not candidates; the last one is the term's total.
    counts, matched = context.term_counts, context.matched
    total, one, all_idf = counts[-1], np.float32(1), 1.0
    for match in context.matches:
        all_idf += match.idf
    for match in context.matches:
        for at in range(match.start, match.end):
            prefetch_later_posts(index, matched, at)
            post = matched[at]
            days = age_in_days(query, index.post_moment[post])
            own = np.float32(is_own(query, index.post_author[post]))
            day, month = one / (one + days), one / (one + days * np.float32(1 / 30))
            _count(total, day, month, own)
            for use in range(offsets[post], offsets[post + 1]):
                _count(counts[place[tags[use]]], day, month, own)
        kind, part = context.drafts.terms.kinds[match.term], match.idf / all_idf
        for row in range(context.sizes.known):
            if counts[row + 1].posts:
                _add_term(context.features[row], counts[row + 1], total, kind, part)
                _clear(counts[row + 1])
        _clear(total)


@compiled_in_place
def _count(counts: Record, day: np.float32, month: np.float32, own: np.float32) -> None:
    counts.posts += np.float32(1)
    counts.day += day
    counts.month += month
    counts.own += own


@compiled_in_place
def _clear(counts: Record) -> None:
    counts.posts = counts.day = counts.month = counts.own = 0


@compiled_in_place
def _add_term(features: Record, together: Record, total: Record, kind: int, part: float) -> None:
    """`part` is the term's share of the draft. Totals are padded, so that one post is no proof."""
    plain = together.posts / (total.posts + 1)
    day = together.day / (total.day + 0.3)
    month = together.month / (total.month + 0.7)
    own = together.own / (total.own + 1)
    bond = plain * together.posts / (features.uses + 1)
    features.term_second = max(features.term_second, min(plain, features.term_best))
    features.term_best = max(features.term_best, plain)
    features.term_sum += 10 * part * plain**2
    features.term_day_best = max(features.term_day_best, day)
    features.term_day_sum += part * day
    features.term_month_best = max(features.term_month_best, month)
    features.term_month_sum += part * month
    features.term_own_best = max(features.term_own_best, own)
    features.term_own_sum += part * own
    features.mention_best = max(features.mention_best, month * (kind == MENTION))
    features.pair_best = max(features.pair_best, month * (kind == PAIR))
    features.word_best = max(features.word_best, month * (kind == WORD))
    features.typed_best = max(features.typed_best, month * (kind == HASHTAG))
    features.terms_met += part
    features.terms_met_twice += part * (together.posts > 1)
    features.bond_best = max(features.bond_best, bond)
    features.bond_sum += bond


GROUP = FeatureGroup(
    _measure,
    {
        "term_best": SHARE,
        "term_second": SHARE,
        "term_sum": SHARE,
        "term_day_best": SHARE,
        "term_day_sum": SHARE,
        "term_month_best": SHARE,
        "term_month_sum": SHARE,
        "term_own_best": SHARE,
        "term_own_sum": SHARE,
        "mention_best": SHARE,
        "pair_best": SHARE,
        "word_best": SHARE,
        "typed_best": SHARE,
        "terms_met": SIMILARITY,
        "terms_met_twice": SIMILARITY,
        "bond_best": SHARE,  # P(hashtag | term) × P(term | hashtag)
        "bond_sum": SHARE,
    },
)
