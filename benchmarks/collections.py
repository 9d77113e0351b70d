"""Many small collections under one service: its memory, file descriptors, threads and speed.

It starts its own service on a free loopback port, and gives each collection a slice of the corpus.
"""

import statistics
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import msgspec
import psutil

from benchmarks.harness import command_line, corpus_files, keep_to_this_machine, print_table
from benchmarks.service import serving
from kg_hashtag import Post
from kg_hashtag.readers import read
from kg_hashtag.service.open_collections import IDLE_SECONDS
from kg_hashtag.text.hashtags import extract

CROWD = 64
WITH_GRAPHS = 24


@dataclass
class Peaks:
    megabytes: float = 0
    """Of all processes together. The files that they map, and so share, count once."""
    descriptors: int = 0
    """Of the process that has most."""
    threads: int = 0

    def note(self, processes: Sequence[psutil.Process]) -> None:
        sizes = [
            (one.rss, getattr(one, "shared", 0))
            for one in map(psutil.Process.memory_info, processes)
        ]
        total = sum(rss - mapped for rss, mapped in sizes) + max(mapped for _, mapped in sizes)
        self.megabytes = max(self.megabytes, total / 1e6)
        self.descriptors = max(self.descriptors, *(one.num_fds() for one in processes))
        self.threads = max(self.threads, sum(one.num_threads() for one in processes))


@contextmanager
def watched(service: subprocess.Popen[str]) -> Iterator[Peaks]:
    peaks, has_ended, front = Peaks(), threading.Event(), psutil.Process(service.pid)

    def watch() -> None:
        while not peaks.threads or not has_ended.wait(0.1):
            with suppress(psutil.NoSuchProcess):
                peaks.note([front, *front.children(recursive=True)])

    with ThreadPoolExecutor(1) as thread:
        watching = thread.submit(watch)
        try:
            yield peaks
        finally:
            has_ended.set()
        watching.result()


def measure(
    posts: Sequence[Post], count: int, size: int, home: str, workers: int
) -> Iterator[list[object]]:
    everyone, tagged = range(count), islice(cycle(posts), count * size)
    slices = [list(islice(tagged, size)) for _ in everyone]

    def post(path: str, body: object) -> None:
        headers = {"Content-Type": "application/json"}
        http.post(path, content=msgspec.json.encode(body), headers=headers).raise_for_status()

    def add(number: int) -> None:
        records = [Post(one.text, one.author, one.created_at) for one in slices[number]]
        post(f"/c/user{number}/v1/add", {"posts": records})

    def suggest(number: int) -> None:
        post(f"/c/user{number}/v1/suggest", {"text": slices[number][0].text.partition("#")[0]})

    def neighbours(number: int) -> None:
        tag = extract(slices[number][0].text)[0]
        http.get(f"/c/user{number}/v1/neighbours", params={"tag": tag}).raise_for_status()

    def network(number: int) -> None:
        post(f"/c/user{number}/v1/network", {"text": slices[number][0].text})

    def remove(number: int) -> None:
        post("/v1/remove-collection", {"name": f"user{number}"})

    def row(
        title: str, ask: Callable[[int], None], numbers: Sequence[int], callers: int = 1
    ) -> list[object]:
        def timed(number: int) -> float:
            start = time.perf_counter()
            ask(number)
            return time.perf_counter() - start

        with watched(service) as peaks, ThreadPoolExecutor(callers) as threads:
            seconds = list(threads.map(timed, numbers))
        median = f"{1000 * statistics.median(seconds):,.1f}" if seconds else ""
        return [title, median, f"{peaks.megabytes:,.0f}", peaks.descriptors, peaks.threads]

    with (
        serving(home, f"--workers={workers}") as (port, service),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600, trust_env=False) as http,
    ):
        yield row("Started, with no collection", add, [])
        yield row("`add` makes each", add, everyone)
        yield row("`suggest` in each, which indexes it", suggest, everyone)
        yield row("`suggest` in each, which opens it", suggest, everyone)
        yield row("`suggest` in one that is open", suggest, [0] * count)
        yield row(f"`suggest` in each, {CROWD} at once", suggest, everyone, CROWD)
        some = everyone[:WITH_GRAPHS]
        yield row(f"`network` in {len(some)}, all at once", network, some, CROWD)
        yield row("`neighbours` in those, which builds each graph", neighbours, some)
        yield row("`neighbours` in those again, all at once", neighbours, some, CROWD)
        time.sleep(IDLE_SECONDS + 5)
        yield row("A minute later", add, [])
        blocks = sum(path.stat().st_blocks for path in Path(home).rglob("*"))
        print(f"On disk: {512 * blocks / 1e6:,.0f} MB\n")
        yield row("`remove_collection` of each", remove, everyone)


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--collections", type=int, default=1_000)
    parser.add_argument("--posts", type=int, default=200, help="in each")
    parser.add_argument("--workers", type=int, default=2, help="for `serve`")
    options = parser.parse_args()
    keep_to_this_machine()
    for name, file in corpus_files(options.corpora).items():
        posts = [one for one in read(file) if isinstance(one, Post) and extract(one.text)]
        with TemporaryDirectory() as home:
            rows = list(measure(posts, options.collections, options.posts, home, options.workers))
        print_table(
            f"{options.collections:,} collections of {options.posts:,} posts from {name},"
            f" {options.workers} workers",
            ["Step", "Median ms", "Peak MB", "Most descriptors", "Threads"],
            rows,
        )


if __name__ == "__main__":
    main()
