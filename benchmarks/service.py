"""Suggestions over HTTP while posts are added, then a kill and a restart.

With --beside, they run beside each kind of slow request in turn instead.

It starts its own service on a free loopback port. Requests leave on a fixed schedule, and each
is timed from when it was due, so a stall counts against every request that it holds up.
"""

import asyncio
import gc
import io
import json
import multiprocessing
import os
import re
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks import slow_requests
from benchmarks.harness import command_line, corpus_files, keep_to_this_machine, print_table
from kg_hashtag import Client, Post

COMMAND = [sys.executable, "-m", "kg_hashtag"]
CONNECTIONS = 64
PATIENCE_SECONDS = 20
LONGEST_RUN_SECONDS = 60


@dataclass
class Tally:
    sent: int = 0
    seconds: dict[int, float] = field(default_factory=dict)
    """For each request that was answered with 200, by its number."""

    def percentile(self, number: int) -> float:
        return statistics.quantiles(self.seconds.values(), n=100, method="inclusive")[number - 1]

    def cells(self, duration: float) -> list[str]:
        times = (self.percentile(50), self.percentile(99), max(self.seconds.values()))
        return [
            f"{len(self.seconds) / duration:,.0f}",
            *(f"{1000 * one:.1f}" for one in times),
            str(self.sent - len(self.seconds)),
        ]


async def send(
    port: int,
    verb: str,
    bodies: Sequence[bytes],
    rate: float,
    until: Callable[[], bool] | None = None,
) -> Tally:
    """Bare HTTP on kept connections: httpx would need more of the machine than the service.

    Each body is sent once, or with `until` again and again.
    """
    tally, due = Tally(), asyncio.Queue[tuple[int, float] | None]()
    head = f"POST /v1/{verb} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"

    async def serve_queue(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, EOFError):
            while request := await due.get():
                number, start = request
                body = bodies[number % len(bodies)]
                writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
                answer = await reader.readuntil(b"\r\n\r\n")
                await reader.readexactly(int(re.findall(rb"content-length: (\d+)", answer)[0]))
                if answer.startswith(b"HTTP/1.1 200"):
                    tally.seconds[number] = time.perf_counter() - start
        writer.close()

    connections = [await asyncio.open_connection("127.0.0.1", port) for _ in range(CONNECTIONS)]
    workers = [asyncio.create_task(serve_queue(*connection)) for connection in connections]
    first = time.perf_counter() + 0.1
    while not until() if until else tally.sent < len(bodies):
        await asyncio.sleep(first + tally.sent / rate - time.perf_counter())
        due.put_nowait((tally.sent, first + tally.sent / rate))
        tally.sent += 1
    for _ in workers:
        due.put_nowait(None)
    await asyncio.wait(workers, timeout=PATIENCE_SECONDS)
    return tally


@contextmanager
def serving(home: str, *options: str) -> Iterator[tuple[int, subprocess.Popen[str]]]:
    arguments = [*COMMAND, "serve", "--port=0", f"--home={home}", *options]
    with subprocess.Popen(
        arguments, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        try:
            yield int(re.findall(r"127\.0\.0\.1:(\d+)", process.stdout.readline())[0]), process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)  # With any graph sync that it began.


def with_workers(process: subprocess.Popen[str]) -> list[psutil.Process]:
    return [front := psutil.Process(process.pid), *front.children()]


def cpu_seconds(process: subprocess.Popen[str]) -> float:
    return sum(sum(one.cpu_times()[:2]) for one in with_workers(process))


async def peak_megabytes(processes: list[psutil.Process], until: Callable[[], bool]) -> float:
    """Of all together. The files that they map, and so share, count once."""
    peak = 0
    while not until():
        sizes = [
            (one.rss, getattr(one, "shared", 0))
            for one in map(psutil.Process.memory_info, processes)
        ]
        peak = max(
            peak, sum(rss - mapped for rss, mapped in sizes) + max(mapped for _, mapped in sizes)
        )
        await asyncio.sleep(0.05)
    return peak / 1e6


@contextmanager
def loaded(file: Path) -> Iterator[str]:
    with TemporaryDirectory(prefix="kg-hashtag-") as home:
        subprocess.run([*COMMAND, "load", file, f"--home={home}"], check=True, capture_output=True)
        yield home


def suggest_bodies(posts: Sequence[Post], count: int) -> list[bytes]:
    drafts = ({"text": re.sub(r"#\w+", "", post.text), "author": post.author} for post in posts)
    return [json.dumps(draft).encode() for draft in islice(cycle(drafts), count)]


def add_bodies(posts: Sequence[Post], count: int, rate: float, name: str) -> list[bytes]:
    """Each post is dated about when it will be sent, and its id is `name` and its number."""
    start, bodies = time.time(), []
    for number, post in enumerate(islice(cycle(posts), count)):
        when = datetime.fromtimestamp(start + number / rate, UTC).isoformat()
        new = {"text": post.text, "author": post.author, "created_at": when}
        bodies.append(json.dumps({"posts": [new | {"id": f"{name}-{number}"}]}).encode())
    return bodies


async def measure(
    file: Path, seconds: int, rate: int, add_rate: int, options: list[str]
) -> list[list[object]]:
    posts = slow_requests.newest_posts(file)
    with loaded(file) as home:
        with serving(home, *options) as (port, process):
            drafts, cpu = suggest_bodies(posts, seconds * rate), cpu_seconds(process)
            new = add_bodies(posts, seconds * add_rate, add_rate, "timed")
            gc.freeze()
            start = time.perf_counter()
            suggested, added = await asyncio.gather(
                send(port, "suggest", drafts, rate), send(port, "add", new, add_rate)
            )
            duration, cpu = time.perf_counter() - start - 0.1, cpu_seconds(process) - cpu

            # The kill comes amid a rush of further posts.
            asyncio.get_running_loop().call_later(0.5, process.kill)
            rushed = await send(port, "add", add_bodies(posts, 2000, 2000, "rushed"), 2000)

        exported = io.BytesIO()
        with serving(home) as (port, _), Client(f"http://127.0.0.1:{port}") as client:
            client.export(exported)

    stored = {json.loads(line)["id"] for line in exported.getvalue().splitlines()}
    acknowledged = {f"timed-{number}" for number in added.seconds}
    acknowledged |= {f"rushed-{number}" for number in rushed.seconds}
    kept = f"{len(acknowledged & stored):,} of {len(acknowledged):,}"
    return [
        ["suggest", *suggested.cells(duration), f"{cpu / duration:.0%}", ""],
        ["add", *added.cells(duration), "", kept],
    ]


async def measure_beside(file: Path, rate: int, options: list[str]) -> list[list[object]]:
    rows, usual = list[list[object]](), 0.0
    spawning = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawning) as caller, loaded(file) as home:
        prepared = caller.submit(slow_requests.prepare, file)
        posts = slow_requests.newest_posts(file)
        drafts = suggest_bodies(posts, len(posts))
        with serving(home, *options) as (port, process):
            prepared.result()
            gc.freeze()
            for name in slow_requests.REQUESTS:
                slow = caller.submit(slow_requests.keep_asking, name, port, file)
                plain, peak = await asyncio.gather(
                    send(port, "suggest", drafts, rate, slow.done),
                    peak_megabytes(with_workers(process), slow.done),
                )
                took, usual = slow.result() if usual else "", usual or plain.percentile(99)
                ratio = f"{plain.percentile(99) / usual:.1f}"
                rows.append([name, took, *plain.cells(1)[1:], ratio, f"{peak:,.0f}"])
    return rows


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--seconds", type=int, default=20, help=f"at most {LONGEST_RUN_SECONDS}")
    parser.add_argument("--rate", type=int, help="suggestions a second: 1000, or 500 beside")
    parser.add_argument("--add-rate", type=int, default=50, help="posts a second")
    parser.add_argument("--beside", action="store_true", help="beside each slow request")
    parser.add_argument("--workers", type=int, help="for `serve`")
    options = parser.parse_args()
    keep_to_this_machine()
    name, file = next(iter(corpus_files(options.corpora).items()))
    serve_options = [] if options.workers is None else [f"--workers={options.workers}"]
    times = ["Median ms", "p99 ms", "Worst ms", "Errors"]
    if options.beside:
        rate = options.rate or 500
        print_table(
            f"{rate:,} plain suggestions a second on {name}",
            ["Beside", "Its seconds", *times, "Times the usual p99", "Peak MB"],
            asyncio.run(measure_beside(file, rate, serve_options)),
        )
        return
    rate, seconds = options.rate or 1000, min(options.seconds, LONGEST_RUN_SECONDS)
    print_table(
        f"The service on {name}, for {seconds} s",
        ["Route", "A second", *times, "Cores", "Kept"],
        asyncio.run(measure(file, seconds, rate, options.add_rate, serve_options)),
    )


if __name__ == "__main__":
    main()
