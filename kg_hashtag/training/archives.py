"""Archives to replay: a corpus as it is, and reshaped into the other kinds that people have."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kg_hashtag.evaluation.protocols import tail_length
from kg_hashtag.evaluation.testbed import Testbed
from kg_hashtag.records.moments import DAY
from kg_hashtag.store.posts import tagged_posts

RESHAPED_POSTS = 20_000
SINGLE_AUTHORS = 12
TINY_ARCHIVES, TINY_POSTS = 60, 200


class Entry(NamedTuple):
    """One row of `TaggedPosts`."""

    row: int
    moment: int
    author: str | None
    text: str
    tags: str
    dated: bool = True


class Archive(NamedTuple):
    entries: list[Entry]
    share: float
    """Of a corpus's examples, how many to draw from this archive."""


def trainable_posts(file: Path, *, keep_validation_out: bool) -> list[Entry]:
    """A file's tagged posts in time order, without its test tail."""
    with Testbed.open(file) as testbed:
        batches = tagged_posts(testbed.corpus.store)
        entries = list(chain.from_iterable(map(Entry, *batch) for batch in batches))
    return entries[: len(entries) - tail_length(len(entries)) * (1 + keep_validation_out)]


def archives_of(entries: list[Entry], random: np.random.Generator) -> Iterator[Archive]:
    yield Archive(entries, 0.7)

    recent = entries[-RESHAPED_POSTS:]
    yield Archive([entry._replace(moment=0) for entry in recent], 0.05)
    yield Archive([entry._replace(moment=entry.moment // DAY * DAY) for entry in recent], 0.05)
    yield Archive([entry._replace(moment=0, author=None) for entry in recent], 0.03)
    yield Archive(_with_tag_blocks(recent, random), 0.01)

    posts_by = Counter(entry.author for entry in entries)
    if len(posts_by) > 1:
        for author, _ in posts_by.most_common(SINGLE_AUTHORS):
            own = [entry for entry in entries if entry.author == author]
            yield Archive(own, 0.1 / SINGLE_AUTHORS)

    for number in range(TINY_ARCHIVES):
        tiny = _tiny(entries, random)
        if number % 2:
            tiny = [entry._replace(moment=0, author=None) for entry in tiny]
        yield Archive(tiny, 0.06 / TINY_ARCHIVES)


def _tiny(entries: list[Entry], random: np.random.Generator) -> list[Entry]:
    """A newcomer's first posts: a short stretch on a handful of hashtags."""
    start = int(random.integers(len(entries)))
    stretch = entries[max(0, start - RESHAPED_POSTS) : start + TINY_POSTS]
    topics = {stretch[at].tags for at in random.integers(len(stretch), size=random.integers(2, 30))}
    on_topic = [entry for entry in stretch if entry.tags in topics]
    size = min(len(on_topic), int(TINY_POSTS ** random.uniform(0.4, 1)))
    return [on_topic[at] for at in np.sort(random.choice(len(on_topic), size, replace=False))]


def _with_tag_blocks(entries: list[Entry], random: np.random.Generator) -> list[Entry]:
    """As on picture sites, where most of a pasted block of hashtags follows the post's own."""
    tags = [tag for entry in entries for tag in entry.tags.split("\n")]
    blocks: dict[str, list[str]] = {}
    reshaped = []
    for entry in entries:
        topic = entry.tags.partition("\n")[0]
        if topic not in blocks:
            blocks[topic] = [
                tags[at] for at in random.integers(len(tags), size=random.integers(5, 28))
            ]
        pasted = [tag for tag in blocks[topic] if random.random() < 0.7]
        reshaped.append(entry._replace(tags="\n".join([entry.tags, *pasted])))
    return reshaped
