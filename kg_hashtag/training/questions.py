"""A stored post asked as a draft, under the conditions that real drafts meet."""

from typing import NamedTuple

import numpy as np

from kg_hashtag.index.index import Index
from kg_hashtag.records.moments import DAY
from kg_hashtag.text.hashtags import key_of, without_hashtags
from kg_hashtag.training.archives import Entry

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


class Question(NamedTuple):
    text: str
    author: str | None
    moment: int
    horizon: int
    truth: set[str]


def question_of(entry: Entry, post: int, index: Index, random: np.random.Generator) -> Question:
    """For the index's post number `post`, which it must never see."""
    moment, horizon = entry.moment or UNDATED_DRAFT, post
    if entry.moment and random.random() > SEES_SAME_MOMENT:
        horizon = index.horizon(moment)
    if random.random() < MISSED_POSTS:
        horizon = min(horizon, post - int(random.integers(min(post // 4, MOST_MISSED_POSTS) + 1)))
    if random.random() < YEARS_LATER:
        moment += int(random.uniform(30, 2_000) * DAY)
    text = without_hashtags(entry.text, keep_words=random.random() < SPELLED_OUT)
    if random.random() < HALF_WRITTEN:
        text = " ".join(text.split()[: random.integers(8)])
    tags = list({key_of(tag): tag for tag in entry.tags.split("\n")}.values())
    if len(tags) > 1 and random.random() < TYPED_TAG:
        text += " #" + tags.pop(random.integers(len(tags)))
    author = None if random.random() < NO_AUTHOR else entry.author
    return Question(text, author, moment, horizon, set(map(key_of, tags)))
