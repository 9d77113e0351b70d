"""Archives to replay: a corpus as it is, and reshaped into the other kinds that people have."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from kg_hashtag.errors import InputError
from kg_hashtag.evaluation.protocols import tail_length
from kg_hashtag.evaluation.testbed import Testbed
from kg_hashtag.records.moments import DAY, SECOND
from kg_hashtag.store.posts import tagged_posts
from kg_hashtag.text.hashtags import without_hashtags

LEAST_POSTS = 50
MOST_STRETCHES = 3
MOST_COPIES = 700
RESHAPED_POSTS = 20_000
SINGLE_AUTHORS = 12
TINY_ARCHIVES, TINY_POSTS = 60, 200


class TaggedPost(NamedTuple):
    """One row of `TaggedPosts`."""

    row: int
    moment: int
    author: str | None
    text: str
    tags: str
    dated: bool = True


def posts_in(file: Path) -> list[TaggedPost]:
    """The tagged ones, in time order."""
    with Testbed.open(file) as testbed:
        batches = tagged_posts(testbed.corpus.store)
        return list(chain.from_iterable(map(TaggedPost, *batch) for batch in batches))


def trainable_posts(file: Path, *, keep_validation_out: bool = False) -> list[TaggedPost]:
    """A corpus without its test tail."""
    posts = posts_in(file)
    posts = posts[: len(posts) - tail_length(len(posts)) * (1 + keep_validation_out)]
    if len(posts) < LEAST_POSTS:
        raise InputError(f"{file} has too few tagged posts to train on: {LEAST_POSTS} are needed.")
    return posts


def reshaped(
    posts: list[TaggedPost], random: np.random.Generator
) -> Iterator[tuple[list[TaggedPost], float]]:
    """Archives, each with the share of a corpus's examples to draw from it."""
    yield posts, 0.7

    recent = posts[-RESHAPED_POSTS:]
    yield [post._replace(moment=0) for post in recent], 0.05
    yield [post._replace(moment=post.moment // DAY * DAY) for post in recent], 0.05
    yield [post._replace(moment=0, author=None) for post in recent], 0.03
    yield _with_tag_blocks(recent, random), 0.01

    posts_by = Counter(post.author for post in posts)
    if len(posts_by) > 1:
        for author, _ in posts_by.most_common(SINGLE_AUTHORS):
            own = [post for post in posts if post.author == author]
            yield own, 0.1 / SINGLE_AUTHORS

    for number in range(TINY_ARCHIVES):
        tiny = _tiny(posts, random)
        if number % 2:
            tiny = [post._replace(moment=0, author=None) for post in tiny]
        yield tiny, 0.06 / TINY_ARCHIVES


def single_authors(
    posts: list[TaggedPost], longest: int, count: int, random: np.random.Generator
) -> Iterator[list[TaggedPost]]:
    """Stretches of one author's posts, each as if it were all that a new user had."""
    by_author: dict[str | None, list[TaggedPost]] = {}
    for post in posts:
        by_author.setdefault(post.author, []).append(post)
    stretches = [
        own[start : start + longest]
        for own in by_author.values()
        for start in range(0, len(own), longest)[:MOST_STRETCHES]
    ]
    for at in random.permutation(len(stretches))[:count]:
        yield stretches[at]


def with_flood(posts: Sequence[TaggedPost], random: np.random.Generator) -> list[TaggedPost]:
    """Then a stranger puts one hashtag on copies: of many of these posts, or of a single text."""
    tag = "".join(random.choice(list(ascii_lowercase), random.integers(4, 14)))
    originals = random.integers(len(posts), size=random.choice([1, 3, MOST_COPIES, MOST_COPIES]))
    is_numbered, step = random.random() < 0.4, int(10 ** random.uniform(0, 3) * SECOND)
    flood = []
    for number in range(random.integers(60, MOST_COPIES)):
        original = posts[originals[number % len(originals)]].text
        text = f"{without_hashtags(original)} {number if is_numbered else ''} #{tag}"
        flood.append(TaggedPost(number, posts[-1].moment + number * step, "a flooder", text, tag))
    return [*posts, *flood]


def _tiny(posts: list[TaggedPost], random: np.random.Generator) -> list[TaggedPost]:
    """A newcomer's first posts: a short stretch on a handful of hashtags."""
    start = int(random.integers(len(posts)))
    stretch = posts[max(0, start - RESHAPED_POSTS) : start + TINY_POSTS]
    topics = {stretch[at].tags for at in random.integers(len(stretch), size=random.integers(2, 30))}
    on_topic = [post for post in stretch if post.tags in topics]
    size = min(len(on_topic), int(TINY_POSTS ** random.uniform(0.4, 1)))
    return [on_topic[at] for at in np.sort(random.choice(len(on_topic), size, replace=False))]


def _with_tag_blocks(posts: list[TaggedPost], random: np.random.Generator) -> list[TaggedPost]:
    """As on picture sites, where most of a pasted block of hashtags follows the post's own."""
    tags = [tag for post in posts for tag in post.tags.split("\n")]
    blocks: dict[str, list[str]] = {}
    with_blocks = []
    for post in posts:
        topic = post.tags.partition("\n")[0]
        if topic not in blocks:
            blocks[topic] = [
                tags[at] for at in random.integers(len(tags), size=random.integers(5, 28))
            ]
        pasted = [tag for tag in blocks[topic] if random.random() < 0.7]
        with_blocks.append(post._replace(tags="\n".join([post.tags, *pasted])))
    return with_blocks
