"""How fast the graph syncs and answers, on one file of posts.

    python -m benchmarks.graph posts.jsonl [--neo4j] [--set window=all]

With --neo4j it starts a server of its own. CPU times are this process's, without the server's.
"""

import os
import socket
import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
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
from kg_hashtag import Post, Recommender
from kg_hashtag.cli.options import assigned
from kg_hashtag.graph.local_neo4j import LOOPBACK, LocalNeo4j
from kg_hashtag.records.settings import Values
from kg_hashtag.store.posts import posts_at
from kg_hashtag.text.hashtags import without_hashtags
from kg_hashtag.text.tokens import tokenise

DRAFTS = 40
WARM_UP = 200
"""Suggestions before the clock starts, for Java to compile its code."""


def measure(recommender: Recommender, settings: Values) -> Iterator[tuple[str, Timing]]:
    yield "Full sync", timed(lambda: recommender.sync_graph(settings))
    index = recommender.corpus.refresh()
    newest = posts_at(recommender.corpus.store, index.post_row.values[-WARM_UP:].tolist())
    drafts = [without_hashtags(post.text) for post in newest]
    words = Counter(word for text in tokenise(drafts).words() for word in set(text))
    hubs = " ".join(word for word, _ in words.most_common(8))

    def suggest(hops: int) -> Callable[[str], object]:
        return lambda text: recommender.suggest(text, method="paths", settings={"hops": hops})

    median(suggest(2), drafts)
    for hops in (2, 3):
        yield f"{hops} hops, real drafts", median(suggest(hops), drafts[:DRAFTS])
        yield f"{hops} hops, the 8 commonest words", median(suggest(hops), [hubs] * 15)
    tags = [post.tags[0] for post in newest[:DRAFTS] if post.tags]
    yield "`related`", median(recommender.related, tags)
    recommender.add([Post(f"{newest[-1].text} again")])
    yield "Sync after one more post", timed(recommender.sync_graph)


def median(work: Callable[[str], object], texts: Sequence[str]) -> Timing:
    timings = [timed(lambda text=text: work(text)) for text in texts]
    return Timing(*map(statistics.median, zip(*timings, strict=True)))


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return probe.getsockname()[1]


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--neo4j", action="store_true")
    parser.add_argument("--set", action="append", metavar="NAME=VALUE", help="of the sync")
    arguments = parser.parse_args()
    keep_to_this_machine()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        if arguments.neo4j:
            server = stack.enter_context(LocalNeo4j(folder / "neo4j", free_port(), 1024))
            os.environ.update(NEO4J_URI=server.uri, NEO4J_PASSWORD=server.password_file.read_text())
        recommender = stack.enter_context(Recommender(folder))
        recommender.load(*arguments.corpora)
        rows = [
            [name, *(f"{three_figures(seconds * 1000)} ms" for seconds in timing)]
            for name, timing in measure(recommender, assigned(arguments.set))
        ]
        status = recommender.graph_status()
    print_table(f"{status.engine}: {status.counts}", ["", "Wall", "CPU"], rows)


if __name__ == "__main__":
    main()
