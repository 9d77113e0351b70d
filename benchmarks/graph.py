"""How fast the graph syncs and answers, and a replica follows, on one file of posts.

    python -m benchmarks.graph posts.jsonl [--neo4j] [--replica] [--set window=all]

The file's last posts are held back, and then come a hundred at a time. With --neo4j it starts a
server of its own, and with --replica a replica's service too. CPU times are without theirs.
"""

import os
import socket
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import (
    Timing,
    command_line,
    keep_to_this_machine,
    print_table,
    three_figures,
    timed,
)
from kg_hashtag import Client, Post, Recommender
from kg_hashtag.cli.options import assigned
from kg_hashtag.errors import KgHashtagError
from kg_hashtag.graph.local_neo4j import LOOPBACK, LocalNeo4j
from kg_hashtag.readers import read
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.records.settings import Values
from kg_hashtag.text.hashtags import without_hashtags
from kg_hashtag.text.tokens import tokenise

DRAFTS = 40
WARM_UP = 200
"""Suggestions before the clock starts, for Java to compile its code."""
NEW_POSTS, ROUNDS, FOLLOWED_ROUNDS = 100, 5, 3
HELD_BACK = NEW_POSTS * (ROUNDS + FOLLOWED_ROUNDS)

Figures = Iterator[tuple[str, Timing]]


def answering(recommender: Recommender, newest: Sequence[Post]) -> Figures:
    drafts = [without_hashtags(post.text) for post in newest]
    words = Counter(word for text in tokenise(drafts).words() for word in set(text))
    hubs = " ".join(word for word, _ in words.most_common(8))

    def suggest(hops: int) -> Callable[[str], object]:
        return lambda text: recommender.suggest(text, method="paths", settings={"hops": hops})

    each(suggest(2), drafts)
    for hops in (2, 3):
        yield f"{hops} hops, real drafts", each(suggest(hops), drafts[:DRAFTS])
        yield f"{hops} hops, the 8 commonest words", each(suggest(hops), [hubs] * 15)
    tags = [one.tag for one in recommender.trending(k=DRAFTS)]
    yield "`neighbours`", each(recommender.neighbours, tags)


def syncing(recommender: Recommender, batches: Iterable[Sequence[Post]]) -> Figures:
    def sync_after(change: Callable[[], object]) -> Timing:
        change()
        return timed(recommender.sync_graph)

    timings = [sync_after(lambda batch=batch: recommender.add(batch)) for batch in batches]
    yield f"Sync after {NEW_POSTS} new posts", median(timings)
    tag = recommender.trending(k=1)[0].tag
    yield "Sync after a block", sync_after(lambda: recommender.block(tag))


def following(writer: Recommender, batches: Iterable[Sequence[Post]], folder: Path) -> Figures:
    """From the end of a sync until a replica's service gives the writer's answer."""
    port = free_port()
    command = [sys.executable, "-m", "kg_hashtag", "serve", f"--port={port}", f"--home={folder}"]
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL) as service,
        Client(f"http://{LOOPBACK}:{port}") as replica,
        ExitStack() as stack,
    ):
        stack.callback(service.terminate)

        def lag(draft: str, change: Callable[[], object]) -> Timing:
            change()
            # One time for both, since scores follow the hour of the day.
            asked = {"at": datetime.now(UTC) + timedelta(minutes=1), "min_score": 0}
            expected = writer.suggest(draft, **asked), writer.stats().revision
            writer.sync_graph()

            def wait() -> None:
                while service.poll() is None:
                    with suppress(KgHashtagError):
                        found = replica.suggest(draft, **asked), replica.health().revision
                        if found == expected:
                            return
                    time.sleep(0.05)
                sys.exit("The replica's service has stopped.")

            return timed(wait)

        draft = "A post about the weather"
        yield "A replica's first answer", lag(draft, lambda: None)
        timings = [lag(batch[-1].text, lambda batch=batch: writer.add(batch)) for batch in batches]
        yield f"A replica follows {NEW_POSTS} new posts", median(timings)
        lag(draft, lambda: writer.add([Post(f"{draft} #Forgotten", id="forgotten")]))
        yield "`forget`, with its sync", timed(lambda: writer.forget(post="forgotten"))
        yield "A replica follows that", lag(draft, lambda: None)


def measure(folder: Path, files: Sequence[Path], settings: Values, replica: bool) -> Figures:
    posts = [one for file in files for one in read(file, ReadOptions()) if isinstance(one, Post)]
    held_back = posts[-HELD_BACK:]
    batches = [held_back[at : at + NEW_POSTS] for at in range(0, HELD_BACK, NEW_POSTS)]
    with Recommender.temporary() as small:  # So that no loop is compiled on the clock.
        small.add(held_back)
        small.sync_graph()
    with Recommender(folder) as recommender:
        recommender.add(posts[:-HELD_BACK])
        del posts
        recommender.stats()
        yield "Full sync", timed(lambda: recommender.sync_graph(settings))
        print(f"{recommender.graph_status().counts}\n")
        yield from answering(recommender, held_back[:WARM_UP])
        yield from syncing(recommender, batches[:ROUNDS])
        if replica:
            yield from following(recommender, batches[ROUNDS:], folder / "another")


def each(work: Callable[[str], object], texts: Sequence[str]) -> Timing:
    return median([timed(lambda text=text: work(text)) for text in texts])


def median(timings: Sequence[Timing]) -> Timing:
    return Timing(*map(statistics.median, zip(*timings, strict=True)))


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return probe.getsockname()[1]


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--neo4j", action="store_true")
    parser.add_argument("--replica", action="store_true")
    parser.add_argument("--set", action="append", metavar="NAME=VALUE", help="of the sync")
    arguments = parser.parse_args()
    has_server, settings = arguments.neo4j or arguments.replica, assigned(arguments.set)
    keep_to_this_machine()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        if has_server:
            server = stack.enter_context(LocalNeo4j(folder / "neo4j", free_port(), 1024))
            os.environ.update(NEO4J_URI=server.uri, NEO4J_PASSWORD=server.password_file.read_text())
        rows = [
            [name, *(f"{three_figures(seconds * 1000)} ms" for seconds in timing)]
            for name, timing in measure(folder, arguments.corpora, settings, arguments.replica)
        ]
    print_table("Neo4j" if has_server else "Embedded", ["", "Wall", "CPU"], rows)


if __name__ == "__main__":
    main()
