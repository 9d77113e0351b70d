"""Time every verb through the library, over HTTP and on the command line.

python -m benchmarks.verbs CORPORA
"""

import io
import statistics
import subprocess
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from subprocess import DEVNULL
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
from kg_hashtag.index.saving import INDEX_FILE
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


Way = Callable[[Verb, Case], object]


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
UNDOES = {"`unblock`": "`block`", "`unalias`": "`alias`", "`forget`": "`load`, one post"}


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


def column(way: Way, cases: list[Case], verbs: dict[str, Verb], is_command: bool) -> dict[str, str]:
    """Median milliseconds of each verb, one way."""
    cells, calls, suggest = {}, {}, QUESTIONS["`suggest`"]
    for name, verb in verbs.items():
        steps = [verb, suggest] if name in CHANGES else [verb]
        if not is_command:
            way(steps[-1], cases[-1])  # To warm up.
        seconds = seconds_of(partial(in_turn, way, steps), cases[: calls.get(UNDOES.get(name), -1)])
        cells[name], calls[name] = three_figures(1000 * statistics.median(seconds)), len(seconds)
    return cells


def in_turn(way: Way, verbs: Sequence[Verb], case: Case) -> None:
    for verb in verbs:
        way(verb, case)


def measure(file: Path) -> list[dict[str, str]]:
    """The library, HTTP and the command."""
    with loaded(file) as home, TemporaryDirectory() as files, Recommender(home) as library:
        library.sync_graph()
        cases, columns = cases_of(library, Path(files)), [{}, {}, {}]

        def run(verb: Verb, case: Case) -> None:
            command = [*COMMAND, f"--home={home}", *map(str, verb.arguments(case))]
            subprocess.run(command, check=True, stdout=DEVNULL, stderr=DEVNULL)

        with serving(home) as (port, _), Client(f"http://127.0.0.1:{port}", timeout=None) as client:
            for verbs in (QUESTIONS, CHANGES):
                routes = {name: verb for name, verb in verbs.items() if verb.has_route}
                commands = {name: verb for name, verb in verbs.items() if verb.arguments}
                columns[0] |= column(
                    lambda verb, case: verb.call(library, case), cases[0::3], verbs, False
                )
                columns[1] |= column(
                    lambda verb, case: verb.call(client, case), cases[1::3], routes, False
                )
                # After two quick erasures the saved index is gone, until their process has rested.
                while not Path(home, INDEX_FILE).exists():
                    time.sleep(1)
                columns[2] |= column(run, cases[2::3], commands, True)
    return columns


def main() -> None:
    files = corpus_files(command_line(__doc__).parse_args().corpora)
    keep_to_this_machine()
    measured = [cells for file in files.values() for cells in measure(file)]
    print_table(
        "Median milliseconds. Those from `add` on include the next suggestion",
        ["Verb", *(f"{name}: {way}" for name in files for way in ("library", "HTTP", "command"))],
        ([verb, *(cells.get(verb, "") for cells in measured)] for verb in measured[0]),
    )


if __name__ == "__main__":
    main()
