"""What the store alone costs, with no index: loading, erasing, counting and exporting.

python -m benchmarks.store CORPUS

Each figure is CPU time. A stream comes in calls of 100 posts, and deletes posts from all over the
corpus.
"""

import gc
import os
import random
from collections.abc import Iterable
from contextlib import closing, redirect_stdout
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import (
    command_line,
    corpus_files,
    in_own_process,
    median_cpu_seconds,
    print_table,
    three_figures,
    timed,
)
from kg_hashtag.cli.posts import export
from kg_hashtag.numeric.jobs import always_compile
from kg_hashtag.readers import read
from kg_hashtag.records.posts import Deletion, Post, Record
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.store import forgetting, posts
from kg_hashtag.store.database import Store
from kg_hashtag.store.export import export_to_file
from kg_hashtag.store.ingest import Ingest
from kg_hashtag.store.versions import BATCH_SIZE, versions_of

CALLS, POSTS_PER_CALL, DELETIONS_PER_CALL = 10, 100, 5


def measure(file: Path) -> dict[str, float]:
    always_compile()
    given = [one for one in read(file, ReadOptions(), name=file.name) if isinstance(one, Post)]
    calls = [given[-POSTS_PER_CALL * (n + 1) :][:POSTS_PER_CALL] for n in range(2 * CALLS)][::-1]
    old = given[: -2 * CALLS * POSTS_PER_CALL]
    doomed = iter(random.Random(0).sample(old, (DELETIONS_PER_CALL + 3) * CALLS))
    with TemporaryDirectory() as folder, closing(Store(home := Path(folder, "home"))) as store:

        def erase() -> None:
            if erasure := forgetting.pending_erasure(store):
                store.scrub(erasure)

        def load(records: Iterable[Record]) -> None:
            with store.writing() as write:
                Ingest(write).take(records, "file")
            erase()

        def forget(id: str | None = None, author: str | None = None) -> None:
            forgetting.forget_posts(store, id, author, None)
            erase()

        def with_deletions(call: list[Post]) -> list[Record]:
            return [*call, *(Deletion(next(doomed).id or "") for _ in range(DELETIONS_PER_CALL))]

        def print_all() -> None:
            with Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere):
                export(home=home)

        liked = [replace(post, likes=1) for post in old]
        versions_of(old[:BATCH_SIZE])  # Loads the tokeniser.
        gc.freeze()  # A real load holds few posts at a time.
        return {
            "Load": timed(lambda: load(old)).cpu,
            "Load again": timed(lambda: load(old)).cpu,
            "Load again, with new likes": timed(lambda: load(liked)).cpu,
            "`stats`": median_cpu_seconds(lambda _: posts.stats(store, 0, set()), range(5)),
            "`export` to a file": timed(
                lambda: export_to_file(store, Path(folder, "all.jsonl"), overwrite=False)
            ).cpu,
            "`export` to standard output": timed(print_all).cpu,
            "A call of a stream": median_cpu_seconds(load, calls[:CALLS]),
            "A process's first `forget`": timed(lambda: forget(next(doomed).id)).cpu,
            "A later one": median_cpu_seconds(lambda _: forget(next(doomed).id), range(CALLS)),
            "A call with 5% deletions": median_cpu_seconds(
                load, map(with_deletions, calls[CALLS:])
            ),
            "`forget` an author": timed(lambda: forget(author=next(doomed).author)).cpu,
        }


def main() -> None:
    corpus, file = next(iter(corpus_files(command_line(__doc__).parse_args().corpora).items()))
    figures = in_own_process(measure, file)
    rows = ([name, three_figures(1000 * seconds)] for name, seconds in figures.items())
    print_table(f"The store alone, on `{corpus}`", ["", "CPU ms"], rows)


if __name__ == "__main__":
    main()
