"""Following: a long history, refreshes, and a service's suggestions while it fetches one.

The platforms are the tests' loopback server, in a process of its own. It answers at once and
limits nothing, so these are the product's own costs; a real server's delay comes on top of each
request.
"""

import argparse
import multiprocessing
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from multiprocessing.connection import Connection
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.harness import keep_to_this_machine, print_table, three_figures, timed
from kg_hashtag import Client, Recommender
from kg_hashtag.records.feeds import BLUESKY_VARIABLE, RefreshReport
from tests.feeds.platforms import Platforms

WORDS = [f"word{number}" for number in range(5_000)]
DRAFT = " ".join(WORDS[:20])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=20_000)
    posts = parser.parse_args().posts
    keep_to_this_machine()
    subprocess.check_call([sys.executable, "-m", "kg_hashtag.precompile"])
    rows = [row for kind in ("Mastodon", "Bluesky", "RSS") for row in _refreshes(kind, posts)]
    print_table("Following", ["Source", "Step", "Requests", "Seconds", "CPU seconds"], rows)
    header = ["While", "Suggestions", "Median, ms", "p99, ms", "Longest, ms"]
    print_table("Suggestions from a service", header, _beside_a_refresh(posts))


def _refreshes(kind: str, posts: int) -> Iterator[list[object]]:
    posts = 100 if kind == "RSS" else posts
    with (
        _platforms(posts) as (names, change),
        TemporaryDirectory() as folder,
        Recommender(folder) as recommender,
    ):

        def row(step: str, fetch: Callable[[], list[RefreshReport]]) -> list[object]:
            reports: list[RefreshReport] = []
            seconds = timed(lambda: reports.extend(fetch()))
            assert reports[0].is_complete
            return [kind, step, reports[0].requests, *map(three_figures, seconds)]

        yield row(f"History of {posts:,} posts", lambda: [recommender.follow(names[kind])])
        yield row("Nothing new", recommender.refresh)
        change()
        yield row("10 new posts, 1 deleted", recommender.refresh)
        assert recommender.stats().posts == posts + (10 if kind == "RSS" else 9)


def _beside_a_refresh(posts: int) -> list[list[object]]:
    with (
        _platforms(posts) as (names, change),
        TemporaryDirectory() as folder,
        Recommender(folder) as recommender,
    ):
        recommender.follow(names["Bluesky"])
        with _service(folder) as client:
            _latencies(client, lambda done: done < 300)
            measured = {"Idle": _latencies(client, lambda done: done < 1_000)}
            recommender.follow(names["Bluesky"], every=0.01)
            measured["Keeping up: 5 times 10 new posts and 1 deleted"] = times = []
            for number in range(1, 6):
                change()
                wanted = posts + 9 * number
                times += _latencies(client, partial(_lacks, recommender, wanted))
            recommender.unfollow(names["Bluesky"])
            # Only the first page: the service is left to fetch the rest.
            recommender.follow(names["Mastodon"], limit=40, every=0.01)
            recommender.follow(names["Mastodon"], limit=posts, seconds=1e-6)
            backfill = _latencies(client, partial(_lacks, recommender, posts))
            measured[f"Fetching {posts:,} posts as old as those held"] = backfill
    return [
        [name, len(times), *map(three_figures, np.percentile(times, [50, 99, 100]))]
        for name, times in measured.items()
    ]


def _lacks(recommender: Recommender, posts: int, done: int) -> bool:
    """Whether the one followed source has yet to give so many posts. It looks only now and then."""
    return done % 100 != 99 or recommender.follows()[0].posts < posts


def _latencies(client: Client, goes_on: Callable[[int], object]) -> list[float]:
    times: list[float] = []
    while goes_on(len(times)):
        times.append(1000 * timed(lambda: client.suggest(DRAFT)).wall)
        time.sleep(0.005)
    return times


@contextmanager
def _service(folder: str) -> Iterator[Client]:
    command = [sys.executable, "-m", "kg_hashtag", "serve", "--port=0", f"--home={folder}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as service:
        try:
            assert service.stdout
            with Client(service.stdout.readline().split()[2]) as client:
                yield client
        finally:
            service.terminate()


@contextmanager
def _platforms(posts: int) -> Iterator[tuple[dict[str, str], Callable[[], None]]]:
    """Each source's name, and what makes the author post and delete."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=_serve, args=[theirs, posts])
    process.start()
    try:
        os.environ[BLUESKY_VARIABLE], names = ours.recv()
        yield names, lambda: ours.send(None) or ours.recv()
    finally:
        process.terminate()
        process.join()


def _serve(parent: Connection, posts: int) -> None:
    site, chance = Platforms(), random.Random(0)

    def post(count: int) -> str:
        for _ in range(count):
            tags = [f"#{word}" for word in chance.choices(WORDS[:500], k=2)]
            site.post(text=" ".join(chance.choices(WORDS, k=25) + tags))
        return site.publish(numbers=list(site.posts)[-100:])

    names = {"Mastodon": f"@ann@{site.host}", "Bluesky": site.handle, "RSS": post(posts)}
    parent.send((site.url, names))
    while parent.recv() is None:
        del site.posts[next(reversed(site.posts)) - 1]
        parent.send(post(10))


if __name__ == "__main__":
    main()
