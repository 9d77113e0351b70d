"""Signals from how often each of the draft's terms has come with each candidate."""

import numpy as np

from kg_hashtag.index.terms import PAIR
from kg_hashtag.methods.ranker.neighbours import age_in_days, is_own
from kg_hashtag.methods.ranker.views import Archive, Batch, Draft, Scratch
from kg_hashtag.numeric.arrays import Record, Records
from kg_hashtag.numeric.compiling import compiled, compiled_in_place
from kg_hashtag.text.scanner import HASHTAG, MENTION, WORD

COUNTS = np.dtype([("posts", "f4"), ("day", "f4"), ("month", "f4"), ("own", "f4")])
"""A term's posts: counted, fading within days, fading within months, and the author's only."""


@compiled
def measure_association(
    archive: Archive,
    batch: Batch,
    draft: Draft,
    matches: Records,
    scratch: Scratch,
    signals: Records,
) -> None:
    offsets, post_tags = archive.post_tags
    place, arena = scratch.place, archive.term_posts.arena
    # Entry 0 takes the hashtags that are not candidates; the last one is the term's total.
    counts = np.zeros(len(signals) + 2, COUNTS)
    total, one, all_rarity = counts[-1], np.float32(1), 1.0
    for match in matches:
        all_rarity += match.rarity
    for match in matches:
        for at in range(match.start, match.end):
            post = arena[at]
            days, own = age_in_days(archive, draft, post), np.float32(is_own(archive, draft, post))
            day, month = one / (one + days), one / (one + days * np.float32(1 / 30))
            _count(total, day, month, own)
            for use in range(offsets[post], offsets[post + 1]):
                _count(counts[place[post_tags[use]]], day, month, own)
        kind, part = batch.terms.kinds[match.term], match.rarity / all_rarity
        for row in range(len(signals)):
            if counts[row + 1].posts:
                _add_term(signals[row], counts[row + 1], total, kind, part)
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
def _add_term(signal: Record, together: Record, total: Record, kind: int, part: float) -> None:
    """`part` is the term's share of the draft. Totals are padded, so that one post is no proof."""
    plain = together.posts / (total.posts + 1)
    day = together.day / (total.day + 0.3)
    month = together.month / (total.month + 0.7)
    own = together.own / (total.own + 1)
    bond = plain * together.posts / (signal.uses + 1)
    signal.term_second = max(signal.term_second, min(plain, signal.term_best))
    signal.term_best = max(signal.term_best, plain)
    signal.term_sum += 10 * part * plain**2
    signal.term_day_best = max(signal.term_day_best, day)
    signal.term_day_sum += part * day
    signal.term_month_best = max(signal.term_month_best, month)
    signal.term_month_sum += part * month
    signal.term_own_best = max(signal.term_own_best, own)
    signal.term_own_sum += part * own
    signal.mention_best = max(signal.mention_best, month * (kind == MENTION))
    signal.pair_best = max(signal.pair_best, month * (kind == PAIR))
    signal.word_best = max(signal.word_best, month * (kind == WORD))
    signal.typed_best = max(signal.typed_best, month * (kind == HASHTAG))
    signal.terms_met += part
    signal.terms_met_twice += part * (together.posts > 1)
    signal.bond_best = max(signal.bond_best, bond)
    signal.bond_sum += bond
