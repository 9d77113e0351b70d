"""Each reader's speed against JSON Lines, and the memory that a 1 GB X archive takes.

python -m benchmarks.readers CORPUS_FILE [speed|archive]
"""

import json
import os
import subprocess
import sys
import time
import zipfile
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from itertools import count, cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import exports
from kg_hashtag import Post, Recommender
from kg_hashtag.readers import read

POSTS = 20_000
REPEATS = 3
ARCHIVE_PARTS, PART_BYTES = 10, 100_000_000


def speed(posts: list[Post], folder: Path) -> None:
    def load(path: Path) -> None:
        with Recommender.temporary() as recommender:
            recommender.load(path)

    print("| Format | Bytes on disk | Reading, µs | Whole load, µs | Load against JSON Lines |")
    print("|---|--:|--:|--:|--:|")
    baseline = 0.0
    for name, write in exports.WRITERS.items():
        path = folder / "posts"
        path.write_bytes(write(posts))
        reading = _least_cpu_seconds(lambda file: deque(read(file), 0), path) / len(posts)
        loading = _least_cpu_seconds(load, path) / len(posts)
        baseline = baseline or loading
        print(
            f"| {name} | {path.stat().st_size / len(posts):,.0f} | {reading * 1e6:.1f}"
            f" | {loading * 1e6:.1f} | {loading / baseline:.1f}x |"
        )


def archive(posts: list[Post], folder: Path) -> None:
    """Ten parts, as X splits an archive, of the corpus's posts over and over.

    Each has an id and a time of its own, since copies with the same time are one post.
    """
    path, ids = folder / "archive.zip", count(10**18)
    items = [exports.archived_tweet(replace(post, id="@ID@")) for post in posts]
    for item in items:
        item["tweet"]["created_at"] = "@TIME@"
    templates = cycle(json.dumps(item, indent=2) for item in items)
    times = (time.strftime("%a %b %d %X +0000 %Y", time.gmtime(at)) for at in count(14 * 10**8, 67))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as written:
        for part in range(ARCHIVE_PARTS):
            with written.open(f"data/tweets-part{part}.js", "w") as script:
                size = script.write(f"window.YTD.tweets.part{part} = [".encode())
                for separator in ("," * bool(number) for number in count()):
                    text = next(templates).replace("@ID@", str(next(ids)))
                    text = text.replace("@TIME@", next(times))
                    size += script.write(f"{separator}\n{text}".encode())
                    if size >= PART_BYTES:
                        break
                script.write(b"]")
    command = [
        sys.executable,
        "-m",
        "kg_hashtag",
        "load",
        "--json",
        "--home",
        folder / "home",
        path,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        added = json.load(process.stdout)["added"]
        _, _, usage = os.wait4(process.pid, 0)
    print("| X archive, unpacked | Posts | CPU seconds | Peak memory |\n|--:|--:|--:|--:|")
    print(
        f"| {ARCHIVE_PARTS * PART_BYTES / 1e9:.0f} GB | {added:,}"
        f" | {usage.ru_utime + usage.ru_stime:.0f} | {usage.ru_maxrss * 1024 / 1e6:,.0f} MB |"
    )


def _least_cpu_seconds(work: Callable[[Path], object], path: Path) -> float:
    seconds = []
    for _ in range(REPEATS):
        start = time.process_time()
        work(path)
        seconds.append(time.process_time() - start)
    return min(seconds)


def main(corpus: str, *parts: str) -> None:
    posts = list(islice((post for post in read(corpus) if isinstance(post, Post)), POSTS))
    for measure in (archive, speed):
        if not parts or measure.__name__ in parts:
            with TemporaryDirectory() as folder:
                measure(posts, Path(folder))
            print()


if __name__ == "__main__":
    main(*sys.argv[1:])
