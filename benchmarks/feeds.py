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
    rows = [row for kind in ("Mastodon", "Bluesky", "RSS") for row in _refreshes(kind, posts)]
    print_table("Following", ["Source", "Step", "Requests", "Seconds", "CPU seconds"], rows)
    header = ["While", "Suggestions", "Median, ms", "p99, ms"]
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
        _platforms(posts) as (names, _),
        TemporaryDirectory() as folder,
        Recommender(folder) as recommender,
    ):
        recommender.follow(names["Bluesky"])
        with _service(folder) as client:
            _latencies(client, lambda done: done < 300)
            idle = _latencies(client, lambda done: done < 2_000)
            # Only the first pages: the service is left to fetch the rest.
            recommender.follow(names["Mastodon"], limit=40, every=0.01)
            recommender.follow(names["Mastodon"], limit=posts, seconds=1e-6)
            busy = _latencies(
                client, lambda done: done % 50 or not recommender.follows()[1].is_complete
            )
    return [
        [name, len(times), *map(three_figures, np.percentile(times, [50, 99]))]
        for name, times in {"Idle": idle, f"Fetching {posts:,} older posts": busy}.items()
    ]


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
        del site.posts[posts - 1]
        parent.send(post(10))


if __name__ == "__main__":
    main()
