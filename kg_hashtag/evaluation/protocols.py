"""The protocols: which posts become queries, and which posts each query may learn from.

Posts are named by their numbers in the index, which are in time order.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kg_hashtag.errors import InputError
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.index import Index
from kg_hashtag.numeric.arrays import Flags, Ints
from kg_hashtag.records.evaluation import Plan, Protocol, Window
from kg_hashtag.records.moments import DAY, HOUR
from kg_hashtag.records.posts import Post
from kg_hashtag.store.posts import posts_at
from kg_hashtag.text.folding import bare_letters
from kg_hashtag.text.hashtags import without_hashtags
from kg_hashtag.text.tokens import tokenise

HELD_OUT_PART = 5
"""One post in this many is held out."""
MOST_QUERIES = 3_000
BLOCKS = 10
FOLD_SHARE = 0.05
"""Leave-one-out takes its queries out of the index in folds of at most this share of the posts."""
MOST_TAGS_LEFT_OUT = 8
WINDOW_LENGTH = {
    Window.HOUR: HOUR,
    Window.FOUR_HOURS: 4 * HOUR,
    Window.DAY: DAY,
    Window.WEEK: 7 * DAY,
    Window.MONTH: 30 * DAY,
}


class Round(NamedTuple):
    """Queries that one index can answer."""

    queries: Ints
    horizons: Ints
    """Query `i` may learn from the first `horizons[i]` of the known posts."""
    known: Ints | None = None
    """The posts that the index may hold; None for all of them."""


@dataclass(frozen=True, slots=True)
class Query:
    number: int
    """The post's place among the file's tagged posts, in time order and from 0."""
    draft: Post
    truth: dict[str, int]
    """Each true hashtag's key, with its uses in the posts that the query may learn from."""
    is_spelled_out: bool


def rounds_of(index: Index, is_dated: Flags, plan: Plan) -> list[Round]:
    """`is_dated` marks the posts that came with a time of their own."""
    # Posts dated in the future are neither asked nor learned from.
    posts = index.horizon()
    if posts < HELD_OUT_PART:
        raise InputError(
            f"An evaluation needs at least {HELD_OUT_PART} posts with hashtags;"
            f" the file has {posts}."
        )
    if plan.queries is not None and plan.queries < 1:
        raise InputError("The number of queries must be at least 1.")
    moments = index.post_moment.values[:posts]
    if plan.protocol in (Protocol.LIVE, Protocol.BLOCKS):
        return [_replay(moments, is_dated, plan)]
    if plan.protocol == Protocol.WINDOW and not is_dated.any():
        raise InputError("The window protocol needs posts with times. Try --protocol random.")
    return list(_draw(index, moments, plan))


def queries_of(corpus: Corpus, asked: Round, plan: Plan) -> list[Query]:
    index = corpus.index
    posts = posts_at(corpus.store, index.post_row.values[asked.queries].tolist())
    texts = [without_hashtags(post.text, keep_words=plan.keep_words) for post in posts]
    return [
        Query(
            number,
            Post(text, post.author if plan.author else None, post.created_at),
            truth,
            any(is_spelled_out(key, words) for key in truth),
        )
        for number, post, text, words, truth in zip(
            asked.queries.tolist(),
            posts,
            texts,
            tokenise(texts).words(),
            _truths(index, asked),
            strict=True,
        )
    ]


def is_spelled_out(key: str, words: list[str]) -> bool:
    """Whether one word or several neighbours make up the hashtag, as "New York" does #NewYork."""
    letters = [bare_letters(word) for word in words]
    bounds = set(np.cumsum([0, *map(len, letters)]).tolist())
    joined, wanted = "".join(letters), bare_letters(key)
    return any(joined.startswith(wanted, at) and at + len(wanted) in bounds for at in bounds)


def tail_length(posts: int) -> int:
    return min(MOST_QUERIES, posts // HELD_OUT_PART)


def _replay(moments: Ints, is_dated: Flags, plan: Plan) -> Round:
    """The newest posts, each answered from the past."""
    length = tail_length(len(moments))
    start = len(moments) - length * (2 if plan.validation else 1)
    queries = np.arange(start, start + length)
    # Posts that share a time, as all of a day's do under day-only times, are in no known order:
    # none of them may learn from another, even across the start of a block.
    horizons = np.where(is_dated[queries], moments.searchsorted(moments[queries]), queries)
    if plan.protocol == Protocol.BLOCKS:
        for block in np.array_split(horizons, min(BLOCKS, length)):
            block[:] = block.min()
    asked = np.sort(np.random.default_rng(plan.seed).permutation(length)[: plan.queries])
    return Round(queries[asked], horizons[asked])


def _draw(index: Index, moments: Ints, plan: Plan) -> Iterator[Round]:
    """Posts drawn at random, each answered from earlier and later posts alike."""
    posts = len(moments)
    order = np.random.default_rng(plan.seed).permutation(posts)
    is_known = np.ones(posts, dtype=np.bool_)
    if plan.validation:
        # Tuning sees no test query of any protocol.
        is_known[order[: posts // HELD_OUT_PART]] = False
        is_known[posts - tail_length(posts) :] = False
    held_out = order[is_known[order]][: posts // HELD_OUT_PART]
    most = plan.queries or MOST_QUERIES

    if plan.protocol == Protocol.LEAVE_ONE_OUT:
        tag_counts = np.diff(index.post_tags.offsets.values)
        queries = held_out[tag_counts[held_out] <= MOST_TAGS_LEFT_OUT][:most]
        if not len(queries):
            raise InputError(
                f"Leave-one-out asks posts with at most {MOST_TAGS_LEFT_OUT} hashtags and drew"
                " none. Try --protocol random."
            )
        groups = np.array_split(queries, math.ceil(len(queries) / max(1, FOLD_SHARE * posts)))
    else:
        is_known[held_out] = False
        groups = [held_out[:most]]

    windows = np.zeros(posts, dtype=np.int64)
    if plan.protocol == Protocol.WINDOW:
        windows[:], [queries] = moments // WINDOW_LENGTH[plan.window], groups
        groups = [queries[windows[queries] == window] for window in np.unique(windows[queries])]

    wordings = np.arange(posts) if plan.keep_duplicates else _wordings(index, posts)
    for group in groups:
        is_in_window = windows == windows[group[0]]
        [known] = (is_known & is_in_window & ~np.isin(wordings, wordings[group])).nonzero()
        yield Round(np.sort(group), np.full(len(group), len(known)), known)


def _wordings(index: Index, posts: int) -> Ints:
    """For each post, the first post with the same words, whatever its case, links and hashtags."""
    words = index.post_words.rows
    first: dict[bytes, int] = {}
    return np.array([first.setdefault(words.row(post).tobytes(), post) for post in range(posts)])


def _truths(index: Index, asked: Round) -> Iterator[dict[str, int]]:
    tags = index.post_tags.rows
    known = tags if asked.known is None else tags.take(asked.known)
    # Sorted by hashtag and then by time, the uses before a horizon are one range.
    stride = len(known.offsets)
    uses = np.sort(known.values.astype(np.int64) * stride + known.owners())
    for post, horizon in zip(asked.queries.tolist(), asked.horizons.tolist(), strict=True):
        own = tags.row(post).astype(np.int64)
        counts = uses.searchsorted(own * stride + horizon) - uses.searchsorted(own * stride)
        yield {index.tags.names[tag]: int(count) for tag, count in zip(own, counts, strict=True)}
