"""What a deletion, an edit, an alias or an old post costs, through the library, HTTP and command.

    python -m benchmarks.changes CORPORA [--ways library HTTP command]

All but a corpus's newest posts are loaded. Each change then concerns a post chosen at random among
all of those, and is followed by one suggestion. The newest posts arrive last, as X's stream would
bring them, in files that are loaded one after the other with a suggestion after each.
"""

import io
import json
import random
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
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
from benchmarks.service import COMMAND, serving
from kg_hashtag import Client, Recommender

WAYS, REPEATS = ("library", "HTTP", "command"), 3
STREAMS = {1: 200, 100: 500}
"""For each number of posts to a file, the number in all."""
POSTS_PER_DELETION, RECENT_POSTS = 20, 1_000
FIRST_ID = 10**18
DRAFT = "Good to see so many of you at the meeting today"

Record = dict[str, Any]


class Commands:
    """The verbs of a `Recommender`, each in a new process."""

    def __init__(self, home: str) -> None:
        self._home = home

    def __getattr__(self, verb: str) -> Callable[..., None]:
        def run(*given: object, **named: object) -> None:
            options = [f"--{name}={value}" for name, value in named.items()]
            command = [*COMMAND, f"--home={self._home}", verb, *options, *map(str, given)]
            subprocess.run(command, check=True, capture_output=True)

        return run


class Case(NamedTuple):
    """A loaded folder, one way in, and what it holds."""

    folder: Any
    file: Path
    posts: list[Record]
    """In time order."""
    chance: random.Random

    def load(self, records: list[Record]) -> None:
        self.file.write_text("".join(json.dumps(record) + "\n" for record in records))
        report = self.folder.load(self.file)
        if report and report.added + report.edited + report.deleted != len(records):
            raise RuntimeError(f"Not every record changed a post: {report}")

    def take(self, newest: int = 0) -> Record:
        """One that no other change will be given."""
        return self.posts.pop(-self.chance.randint(1, min(newest or 10**9, len(self.posts))))

    def answer(self) -> float:
        return timed(partial(self.folder.suggest, DRAFT)).wall


def deletion(post: Record) -> Record:
    return {"delete": {"status": {"id_str": post["id"]}}}


def tweet(post: Record) -> Record:
    known = {"text": post["text"], "created_at": post["created_at"]}
    return known | {"id_str": post["id"], "user": {"screen_name": post["author"]}}


def changes(case: Case) -> Iterator[tuple[str, Callable[[], object]]]:
    folder, (gone, forgotten, edited, old, target) = case.folder, [case.take() for _ in range(5)]
    yield "A deletion", partial(case.load, [deletion(gone)])
    yield "`forget` a post", partial(folder.forget, post=forgotten["id"])
    later = {"text": f"{edited['text']} (corrected)", "edited_at": "2026-01-01T00:00:00Z"}
    yield "An edit", partial(case.load, [edited | later])
    other = {"id": f"{old['id']}0", "text": f"Found again: {old['text']}"}
    yield "An old post", partial(case.load, [old | other])
    while (tag := case.take()["tags"][0]).lower() == target["tags"][0].lower():
        pass
    yield "`alias`", partial(folder.alias, tag, target["tags"][0])
    yield "`unalias`", partial(folder.unalias, tag)
    authors = sorted({post["author"] for post in case.posts})
    if len(authors) > 10 * REPEATS:
        author = case.chance.choice(authors)
        case.posts[:] = [post for post in case.posts if post["author"] != author]
        yield "`forget` an author", partial(folder.forget, author=author)


def stream(case: Case, posts: list[Record], size: int, deleted_among: int | None) -> float:
    """Seconds for a post. One in twenty deletes one of the newest so many, or with 0 any."""
    files: list[list[Record]] = []
    for number, post in enumerate(posts):
        if number % size == 0:
            files.append([])
        files[-1].append(tweet(post))
        if deleted_among is not None and number % POSTS_PER_DELETION == 0:
            files[-1].append(deletion(case.take(deleted_among)))
    seconds = sum(timed(partial(case.load, file)).wall + case.answer() for file in files)
    case.posts.extend(posts)
    return seconds / len(posts)


@contextmanager
def opened(way: str, home: str) -> Iterator[Any]:
    if way == "HTTP":
        with serving(home) as (port, _), Client(f"http://127.0.0.1:{port}") as client:
            yield client
    elif way == "library":
        with Recommender(home) as recommender:
            yield recommender
    else:
        yield Commands(home)


def measure(case: Case, newest: list[Record], load: float, way: str) -> dict[str, str]:
    def cell(seconds: float) -> str:
        return f"{three_figures(1000 * seconds)} ({100 * seconds / load:.1f}%)"

    # A process loads its machine code once, and a command each time: neither is the change's cost.
    for _, change in changes(case):
        if way != "command":
            change(), case.answer()
    usual = median(case.answer() for _ in range(REPEATS))
    start = (
        0 if way != "command" else median(timed(case.folder.blocks).wall for _ in range(REPEATS))
    )
    found: dict[str, list[tuple[float, float]]] = {}
    for _ in range(REPEATS):
        for name, change in changes(case):
            times = timed(change).wall - start, case.answer() - usual
            found.setdefault(name, []).append(times)
    cells = {"A load, ms": three_figures(1000 * load), "An answer, ms": three_figures(1000 * usual)}
    for name, both in found.items():
        cells[f"{name}: the next answer's delay"] = cell(max(0, median(own[1] for own in both)))
        cells[f"{name}: with the change itself"] = cell(median(map(sum, both)))

    arriving = iter(newest)
    for size, count in STREAMS.items():
        if way != "command" or size > 1:
            count = min(count, len(newest) // (3 * len(STREAMS)))
            plain, recent, any_age = (
                stream(case, [next(arriving) for _ in range(count)], size, deleted_among)
                for deleted_among in (None, RECENT_POSTS, 0)
            )
            name = f"Stream, {size} to a file"
            cells[f"{name}: ms a post"] = three_figures(1000 * plain)
            cells[f"{name}: times that with 5% recent posts deleted"] = f"{recent / plain:.1f}"
            cells[f"{name}: with 5% of any age deleted"] = f"{any_age / plain:.1f}"
    return cells


def records_of(file: Path) -> list[Record]:
    """Dated, signed and tagged, and with ids as long as X's, which is how a deletion knows them."""
    with Recommender.temporary() as recommender:
        recommender.load(file)
        recommender.suggest(DRAFT)  # So that no load is timed with the compiler.
        recommender.export(exported := io.BytesIO())
    posts = [json.loads(line) for line in exported.getvalue().splitlines()]
    fields = ("text", "author", "created_at", "tags")
    return [
        {name: post[name] for name in fields} | {"id": str(FIRST_ID + number)}
        for number, post in enumerate(posts)
        if all(map(post.get, fields))
    ]


def measure_corpus(file: Path, ways: list[str]) -> Iterator[dict[str, str]]:
    posts = records_of(file)
    held = max(len(posts) // 2, len(posts) - 3 * len(STREAMS) * max(STREAMS.values()))
    with TemporaryDirectory() as scratch:
        loaded, arrivals = Path(scratch, "loaded"), Path(scratch, "posts.jsonl")
        arrivals.write_text("".join(json.dumps(post) + "\n" for post in posts[:held]))
        with Recommender(loaded) as recommender:
            began = time.perf_counter()
            recommender.load(arrivals)
            recommender.suggest(DRAFT)
            load = time.perf_counter() - began
        for way in ways:
            with opened(way, str(shutil.copytree(loaded, Path(scratch, way)))) as folder:
                case = Case(folder, Path(scratch, "new.jsonl"), posts[:held], random.Random(0))
                yield measure(case, posts[held:], load, way)


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)
    arguments = parser.parse_args()
    files, ways = corpus_files(arguments.corpora), arguments.ways
    keep_to_this_machine()
    columns = [column for file in files.values() for column in measure_corpus(file, ways)]
    rows = dict.fromkeys(row for column in columns for row in column)
    print_table(
        "Median milliseconds, and their share of a load. A command's start is not counted",
        ["", *(f"{name}: {way}" for name in files for way in ways)],
        ([row, *(column.get(row, "") for column in columns)] for row in rows),
    )


if __name__ == "__main__":
    main()
