"""Time every verb through the library, over HTTP and on the command line.

python -m benchmarks.verbs CORPORA
"""

import io
import statistics
import subprocess
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle, islice, product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.harness import (
    command_line,
    corpus_files,
    keep_to_this_machine,
    print_table,
    three_figures,
    timed,
)
from benchmarks.service import COMMAND, loaded, serving
from kg_hashtag import Client, Post, Recommender
from kg_hashtag.store.posts import all_posts
from kg_hashtag.text.hashtags import key_of, without_hashtags

CALLS = 21
SECONDS = 1.0
"""Fewer calls are made once they have taken this long together."""
BATCH = 1_000


class Case(NamedTuple):
    text: str
    author: str
    tag: str
    file: Path
    """Of one post that is not loaded yet."""
    batch: Path


class Verb(NamedTuple):
    call: Callable[[Any, Case], object]
    """On a `Recommender` or a `Client`."""
    arguments: Callable[[Case], list[object]] | None
    has_route: bool = True


def suggesting(*flags: str, **options: Any) -> Verb:
    return Verb(
        lambda on, case: on.suggest(case.text, case.author, **options),
        lambda case: ["suggest", *flags, f"--author={case.author}", "--", case.text],
    )


def on_a_tag(name: str, has_command: bool = True, has_route: bool = True) -> Verb:
    arguments = (lambda case: [name, case.tag]) if has_command else None
    return Verb(lambda on, case: getattr(on, name)(case.tag), arguments, has_route)


def bare(name: str, command: str = "", has_route: bool = True) -> Verb:
    return Verb(lambda on, _: getattr(on, name)(), lambda _: (command or name).split(), has_route)


COUNT = "MATCH (tag:Hashtag) RETURN count(*) AS hashtags"
QUESTIONS = {
    "`suggest`": suggesting(),
    "`suggest`, low effort": suggesting("--set=effort=low", settings={"effort": "low"}),
    "`suggest`, explained": suggesting("--explain", explain=True),
    "`suggest`, `paths`": suggesting("--method=paths", method="paths"),
    "`suggest`, `semantic`, new networks": suggesting("--method=semantic", method="semantic"),
    f"`suggest_many`, {BATCH:,} drafts": Verb(
        lambda on, case: on.suggest_many(case.batch.read_text().splitlines()),
        lambda case: ["suggest", "--batch", case.batch],
    ),
    "`why_no_suggestions`": Verb(
        lambda on, case: on.why_no_suggestions(case.text, min_score=2),
        lambda case: ["suggest", "--min-score=2", "--", case.text],
    ),
    "`complete`": Verb(
        lambda on, case: on.complete(case.tag[:2], case.text),
        lambda case: ["complete", case.tag[:2], f"--text={case.text}"],
    ),
    "`related`": on_a_tag("related"),
    "`neighbours`": on_a_tag("neighbours", has_command=False),
    "`history`": on_a_tag("history"),
    "`trending`": bare("trending"),
    "`performance`": bare("performance"),
    "`network`": Verb(
        lambda on, case: on.network(case.text), lambda case: ["network", "--", case.text]
    ),
    "`similar`": Verb(
        lambda on, case: on.similar(case.text, case.tag),
        lambda case: ["similar", "--", case.text, case.tag],
    ),
    "`word`": Verb(
        lambda on, case: on.word(case.tag), lambda case: ["ontology", "show", case.tag], False
    ),
    "`ontologies`": bare("ontologies", "ontology list", has_route=False),
    "`cypher`": Verb(lambda on, _: on.cypher(COUNT), lambda _: ["cypher", COUNT], False),
    "`graph_status`": bare("graph_status", "graph status", has_route=False),
    "`follows`": bare("follows", has_route=False),
    "`blocks`": bare("blocks"),
    "`aliases`": bare("aliases"),
    "`stats`": bare("stats"),
    "`export`": Verb(lambda on, _: on.export(io.BytesIO()), lambda _: ["export"]),
}
CHANGES = {
    "`add`": Verb(lambda on, case: on.add([Post(f"{case.text} again #{case.tag}")]), None),
    "`load`, one post": Verb(lambda on, case: on.load(case.file), lambda case: ["load", case.file]),
    "`block`": on_a_tag("block"),
    "`unblock`": on_a_tag("unblock"),
    "`alias`": Verb(
        lambda on, case: on.alias(case.tag, "other"), lambda case: ["alias", case.tag, "other"]
    ),
    "`unalias`": on_a_tag("unalias"),
    "`forget`": Verb(
        lambda on, case: on.forget(source=case.file), lambda case: ["forget", "--source", case.file]
    ),
}
"""Each is timed with the next suggestion, which pays for whatever the change has put off."""
UNDONE = {"`unblock`": "`block`", "`unalias`": "`alias`", "`forget`": "`load`, one post"}


def seconds_of(work: Callable[[Case], object], cases: Sequence[Case]) -> list[float]:
    """Each call has a case of its own."""
    seconds: list[float] = []
    for case in cases:
        if sum(seconds) < SECONDS:
            seconds.append(timed(partial(work, case)).wall)
    return seconds


def cases_of(library: Recommender, folder: Path) -> list[Case]:
    posts = deque((post for post in all_posts(library.corpus.store) if post.tags), 20_000)
    texts = [" ".join(without_hashtags(post.text).split()) or "Hello" for post in posts]
    (batch := folder / "drafts.txt").write_text("\n".join(islice(cycle(texts), BATCH)))
    with_own_tag = {
        key_of(post.tags[0]): (post, text) for post, text in zip(posts, texts, strict=True)
    }
    cases = []
    for tag, (post, text) in [*with_own_tag.items()][-3 * CALLS :]:
        (file := folder / f"{len(cases)}.txt").write_text(f"{text} anew #{tag}")
        cases.append(Case(text, post.author or "", tag, file, batch))
    return cases


def measure(file: Path) -> dict[str, list[str]]:
    """For each verb: the library, HTTP and the command."""
    with loaded(file) as home, TemporaryDirectory() as files, Recommender(home) as library:
        library.sync_graph()
        cases = cases_of(library, Path(files))

        def call(on: Any, verb: Verb, case: Case) -> None:
            verb.call(on, case)

        def run(verb: Verb, case: Case) -> None:
            command = [*COMMAND, f"--home={home}", *map(str, verb.arguments(case))]
            subprocess.run(
                command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )

        with serving(home) as (port, _), Client(f"http://127.0.0.1:{port}", timeout=None) as client:
            ways = [partial(call, library), partial(call, client), run]
            rows, made = defaultdict(list), {}
            for (name, verb), (number, way) in product(
                (QUESTIONS | CHANGES).items(), enumerate(ways)
            ):
                own = cases[number::3]
                if not (True, verb.has_route, verb.arguments)[number]:
                    rows[name].append("")
                    continue
                if name in CHANGES:
                    way(QUESTIONS["`suggest`"], own[0])  # To catch up with the other ways' changes.
                    steps = [verb, QUESTIONS["`suggest`"]]
                else:
                    if way is not run:
                        way(verb, own.pop())  # To warm up.
                    steps = [verb]
                own = own[: made.get((UNDONE.get(name), number))]
                seconds = seconds_of(partial(in_turn, way, steps), own)
                made[name, number] = len(seconds)
                rows[name].append(three_figures(1000 * statistics.median(seconds)))
    return rows


def in_turn(way: Callable[[Verb, Case], None], verbs: Sequence[Verb], case: Case) -> None:
    for verb in verbs:
        way(verb, case)


def main() -> None:
    files = corpus_files(command_line(__doc__).parse_args().corpora)
    keep_to_this_machine()
    measured = [measure(file) for file in files.values()]
    print_table(
        "Median milliseconds. Those from `add` on include the next suggestion",
        ["Verb", *(f"{name}: {way}" for name in files for way in ("library", "HTTP", "command"))],
        ([verb, *(cell for rows in measured for cell in rows[verb])] for verb in measured[0]),
    )


if __name__ == "__main__":
    main()
