"""A stored post asked as a draft, under the conditions that real drafts meet."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from kg_hashtag.index.index import Index
from kg_hashtag.records.moments import DAY
from kg_hashtag.text.hashtags import extract, key_of, without_hashtags
from kg_hashtag.text.scanner import HASHTAG, WORD, scan
from kg_hashtag.training.archives import TaggedPost

# How often each condition is imposed. They are drawn independently.
NO_AUTHOR = 0.12
TYPED_TAG = 0.15
SPELLED_OUT = 0.15
HALF_WRITTEN = 0.04
SEES_SAME_MOMENT = 0.3
MISSED_POSTS = 0.2
YEARS_LATER = 0.03

MOST_MISSED_POSTS = 300
UNDATED_DRAFT = 20_000 * DAY


class Draft(NamedTuple):
    text: str
    truth: Mapping[str, float]
    """For each right key, the chance that it is used: 1 for a real post's."""


class Question(NamedTuple):
    draft: Draft
    author: str | None
    moment: int
    horizon: int


def question_of(
    post: TaggedPost, number: int, index: Index, keeps_inline: float, random: np.random.Generator
) -> Question:
    """For the index's post of this number, which it must never see.

    `keeps_inline` is how often only the post's closing hashtags are taken off.
    """
    moment, horizon = post.moment or UNDATED_DRAFT, number
    if post.moment and random.random() > SEES_SAME_MOMENT:
        horizon = index.horizon(moment)
    if random.random() < MISSED_POSTS:
        missed = int(random.integers(min(number // 4, MOST_MISSED_POSTS) + 1))
        horizon = min(horizon, number - missed)
    if random.random() < YEARS_LATER:
        moment += int(random.uniform(30, 2_000) * DAY)
    draft = before_closing_tags(post) if random.random() < keeps_inline else None
    author = None if random.random() < NO_AUTHOR else post.author
    return Question(draft or _without_tags(post, random), author, moment, horizon)


def before_closing_tags(post: TaggedPost) -> Draft | None:
    """The post up to the hashtags that no word follows, if it has words and such hashtags."""
    _, spans = scan([post.text])
    last_word = spans.ends[spans.kinds == WORD].max(initial=0)
    closing = spans.starts[(spans.kinds == HASHTAG) & (spans.starts >= last_word)]
    text = post.text[: closing[0]].strip() if len(closing) else post.text
    truth = {*map(key_of, post.tags.split("\n"))}.difference(map(key_of, extract(text)))
    return Draft(text, dict.fromkeys(truth, 1.0)) if last_word and truth else None


def _without_tags(post: TaggedPost, random: np.random.Generator) -> Draft:
    text = without_hashtags(post.text, keep_words=random.random() < SPELLED_OUT)
    if random.random() < HALF_WRITTEN:
        text = " ".join(text.split()[: random.integers(8)])
    tags = list({key_of(tag): tag for tag in post.tags.split("\n")}.values())
    if len(tags) > 1 and random.random() < TYPED_TAG:
        text += " #" + tags.pop(random.integers(len(tags)))
    return Draft(text, dict.fromkeys(map(key_of, tags), 1.0))
