"""Whether `performance` is fooled by chance, whether it predicts, and what it costs.

python -m benchmarks.performance ACCOUNTS

ACCOUNTS is a folder with a file of posts for each account. Those without likes are passed over.
"""

import argparse
import statistics
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from scipy.stats import spearmanr

from benchmarks.harness import (
    corpus_files,
    keep_to_this_machine,
    median_cpu_seconds,
    print_table,
    three_figures,
    timed,
)
from kg_hashtag import Post, Recommender
from kg_hashtag.engagement.comparison import Comparison, compare
from kg_hashtag.engagement.performance import uses_among
from kg_hashtag.engagement.standings import USUAL, standings_of
from kg_hashtag.index.index import Index
from kg_hashtag.numeric.arrays import Floats, Ints
from kg_hashtag.records.moments import DAY
from kg_hashtag.store.counted import CountedPosts, counted_posts

SHUFFLES, RESAMPLES = 200, 1_000
LARGE_ARCHIVE = 300_000


class Account(NamedTuple):
    index: Index
    posts: CountedPosts
    """Oldest first."""

    def compared(self, posts: CountedPosts) -> Comparison:
        standings = standings_of(posts)
        return compare(standings, *uses_among(self.index, standings))


def accounts_in(folder: Path) -> Iterator[Account]:
    for file in corpus_files([folder]).values():
        with Recommender.temporary() as recommender:
            recommender.load(file)
            posts = counted_posts(recommender.corpus.store, "likes")
            if len(posts.rows):
                yield Account(recommender.corpus.refresh(), posts.take(posts.moments.argsort()))


def shuffled(posts: CountedPosts, chance: np.random.Generator) -> Ints:
    return chance.permutation(posts.counts)


def shuffled_nearby(posts: CountedPosts, chance: np.random.Generator) -> Ints:
    """Within runs of 30 posts, so that the account still grows as it did."""
    runs = np.arange(len(posts.counts)) // 30
    return posts.counts[np.lexsort((chance.random(len(runs)), runs))]


def shuffled_by_day(posts: CountedPosts, chance: np.random.Generator) -> Ints:
    """Each day's likes move together, so that good and bad days remain."""
    days = np.unique(posts.moments // DAY, return_inverse=True)[1]
    return posts.counts[chance.permutation(days.max() + 1)[days].argsort(kind="stable")]


def singled_out(
    accounts: list[Account], likes: Callable[[CountedPosts, np.random.Generator], Ints], runs: int
) -> list[str]:
    """The share of all hashtags, that of the worst account, and of the runs with any."""
    chance, clear, tested = np.random.default_rng(0), [], []
    for account in accounts:
        versions = (
            account.posts._replace(counts=likes(account.posts, chance)) for _ in range(runs)
        )
        found = [account.compared(posts).is_clear for posts in versions]
        clear.append([verdicts.sum() for verdicts in found])
        tested.append(len(found[0]))
    means = np.mean(clear, axis=1)
    figures = means.sum() / sum(tested), max(means / np.maximum(tested, 1))
    return [f"{sum(tested):,}", *(f"{f:.2%}" for f in figures), f"{np.mean(np.sign(clear)):.1%}"]


def halves(account: Account) -> Floats:
    """For each hashtag tested in both halves: its two results, and whether the first was clear."""
    is_early = np.arange(len(account.posts.rows)) < len(account.posts.rows) // 2
    early, late = (account.compared(account.posts.take(half)) for half in (is_early, ~is_early))
    _, first, second = np.intersect1d(early.tags, late.tags, return_indices=True)
    return np.array([early.beats[first], late.beats[second], early.is_clear[first]])


def prediction(accounts: list[Account]) -> list[list[object]]:
    each = [found for found in map(halves, accounts) if found.size]
    early, late, was_clear = np.hstack(each)
    # Hashtags that share posts share their luck, so it is whole accounts that are drawn again.
    draws = np.random.default_rng(0).integers(len(each), size=(RESAMPLES, len(each)))
    again = [spearmanr(*np.hstack([each[at] for at in draw])[:2]).statistic for draw in draws]
    low, high = np.percentile(again, [2.5, 97.5])
    print(
        f"Spearman's correlation of the halves, over {len(early)} hashtags of {len(each)} accounts:"
        f" {spearmanr(early, late).statistic:.2f} (95% interval {low:.2f} to {high:.2f}).\n"
    )
    groups = {
        "Clearly better": (was_clear > 0) & (early > USUAL),
        "Unclear, above 50%": (was_clear == 0) & (early > USUAL),
        "Unclear, below 50%": (was_clear == 0) & (early < USUAL),
        "Clearly worse": (was_clear > 0) & (early < USUAL),
    }
    agrees = np.sign(early - USUAL) == np.sign(late - USUAL)
    return [
        [name, among.sum(), *(f"{column[among].mean():.0%}" for column in (early, late, agrees))]
        for name, among in groups.items()
        if among.any()
    ]


def invented_posts(count: int) -> list[Post]:
    """Half have a hashtag, of which some bring more likes."""
    chance, start = np.random.default_rng(0), datetime(2020, 1, 1, tzinfo=UTC)
    tags = chance.zipf(1.3, count) % 20_000
    likes = chance.lognormal(2 + tags % 3 / 2).astype(int)
    return [
        Post(
            f"Notes on subject{tag} and matter{at % 997}, number {at}" + at % 2 * f" #tag{tag}",
            f"author{at % 499}",
            start + timedelta(minutes=5 * at),
            likes=liked,
        )
        for at, (tag, liked) in enumerate(zip(tags.tolist(), likes.tolist(), strict=True))
    ]


def costs(posts: list[Post]) -> list[str]:
    """In milliseconds of processor time."""
    *earlier, newest = posts

    def explain(recommender: Recommender) -> float:
        return timed(lambda: recommender.suggest("Notes on subject1", explain=True)).cpu

    with TemporaryDirectory() as folder:
        with Recommender(folder) as recommender:
            recommender.add(earlier)
            recommender.suggest("Notes on subject1")
            listing = median_cpu_seconds(recommender.performance, [20] * 3)
            first = explain(recommender)
            usual = statistics.median(explain(recommender) for _ in range(21))
            recommender.add([newest])
            recommender.suggest("Notes on subject1")
            after_a_post = explain(recommender)
        with Recommender(folder) as recommender:
            recommender.suggest("Notes on subject1")
            reopened = explain(recommender)
    return [three_figures(1000 * cpu) for cpu in (listing, first, usual, after_a_post, reopened)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("accounts", type=Path)
    keep_to_this_machine()
    accounts = list(accounts_in(parser.parse_args().accounts))
    rows = [
        ["Real", *singled_out(accounts, lambda posts, _: posts.counts, 1)],
        ["Shuffled", *singled_out(accounts, shuffled, SHUFFLES)],
        ["Shuffled among 30 posts", *singled_out(accounts, shuffled_nearby, SHUFFLES)],
        ["Shuffled by whole days", *singled_out(accounts, shuffled_by_day, SHUFFLES)],
    ]
    header = ["Likes", "Hashtags tested", "Singled out", "In the worst account", "Lists with any"]
    print_table(f"{len(accounts)} accounts, {SHUFFLES} shuffles each", header, rows)
    header = ["First half", "Hashtags", "Beat then", "Beat later", "On the same side later"]
    print_table("The first half against the second", header, prediction(accounts))

    posts = invented_posts(LARGE_ARCHIVE)
    costs(posts[:1_000])  # Imports and compiles.
    archives = {
        "5,000 with likes": posts[:5_000],
        f"{LARGE_ARCHIVE:,} with likes": posts,
        f"{LARGE_ARCHIVE:,} without": [replace(post, likes=None) for post in posts],
    }
    header = ["Posts", "`performance`", "First explanation", "Later", "After a post", "Reopened"]
    print_table("CPU ms", header, [[name, *costs(archive)] for name, archive in archives.items()])


if __name__ == "__main__":
    main()
