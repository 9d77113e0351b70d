"""Speed and memory. Every system gets the same posts, the same drafts, a process and one core."""

import statistics
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from benchmarks.harness import (
    in_own_process,
    median_cpu_seconds,
    on_all_cores,
    peak_megabytes,
    print_table,
    three_figures,
    timed,
)
from benchmarks.peers import OURS
from kg_hashtag.numeric.jobs import always_compile
from kg_hashtag.records.posts import Post
from kg_hashtag.records.settings import Values

PEER_NAMES = ("Omikuji", "fastText", "TF-IDF")
DENSIFIED = "Omikuji, densified"
BATCHES, BATCH_SIZE, SINGLE_DRAFTS = 3, 300, 100
HISTORY, DRAFTS, NEW_POSTS = "history.jsonl", "drafts.jsonl", "new.jsonl"
COLUMNS = {
    "first": "File to first suggestion, s",
    "first_cpu": "Its CPU time, s",
    "fit": "Fit alone, s",
    "fit_cpu": "Its CPU time, s",
    "batch": "In a batch, CPU ms a post",
    "shared": "In a batch on all cores, ms a post",
    "single": "One draft, CPU ms",
    "add": "Adding, ms a post",
    "memory": "Peak memory, MB",
}

Figures = dict[str, float]


def report(files: dict[str, Path], folder: Path) -> None:
    measured: dict[str, dict[str, Figures]] = {}
    for corpus, file in files.items():
        in_own_process(_prepare, file, folder)
        measured[corpus] = {name: in_own_process(_ours, folder, OURS[name]) for name in OURS}
        for name in PEER_NAMES:
            measured[corpus] |= in_own_process(_peer, folder, name)
    print_table(
        "Each system on all posts before the test tail; peers untuned",
        ["Corpus", "System", *COLUMNS.values()],
        (
            [corpus, name, *(three_figures(figures.get(column)) for column in COLUMNS)]
            for corpus, systems in measured.items()
            for name, figures in systems.items()
        ),
    )
    default, low_effort = OURS
    comparisons = {
        "File to first suggestion, against Omikuji's fit": (default, "first", "Omikuji", "fit"),
        "The same in CPU time": (default, "first_cpu", "Omikuji", "fit_cpu"),
        "A batch, against Omikuji": (default, "batch", "Omikuji", "batch"),
        "A batch, against Omikuji densified": (default, "batch", DENSIFIED, "batch"),
        "On all cores, against that": (default, "shared", DENSIFIED, "batch"),
        "A batch at low effort, against fastText": (low_effort, "batch", "fastText", "batch"),
        "Low effort on all cores": (low_effort, "shared", "fastText", "batch"),
        "One draft at low effort, against fastText": (low_effort, "single", "fastText", "single"),
    }
    print_table(
        "How many times faster kg-hashtag is",
        ["", *files],
        (
            [title, *(three_figures(own[peer][its] / own[we][ours]) for own in measured.values())]
            for title, (we, ours, peer, its) in comparisons.items()
        ),
    )


def _prepare(file: Path, folder: Path) -> None:
    """Split the corpus into plain files. Answering once also fills numba's cache."""
    from kg_hashtag.evaluation.exchange import write_lines
    from kg_hashtag.evaluation.testbed import System, Testbed
    from kg_hashtag.records.evaluation import Plan

    always_compile()
    with Testbed.open(file) as testbed:
        testbed.evaluate([System(settings=settings) for settings in OURS.values()], Plan(queries=5))
        posts, queries = testbed.posts(), testbed.queries(Plan())
    write_lines(folder / HISTORY, posts[: queries[0].number])
    write_lines(folder / NEW_POSTS, posts[queries[0].number :])
    write_lines(folder / DRAFTS, [query.draft for query in queries])


def _ours(folder: Path, settings: Values) -> Figures:
    from kg_hashtag import Recommender

    always_compile()  # or the first few drafts would be answered in plain Python
    drafts, new_posts = _read(folder / DRAFTS), _read(folder / NEW_POSTS)
    with TemporaryDirectory() as home, Recommender(home) as recommender:

        def suggest(batch: Sequence[Post]) -> object:
            return recommender.suggest_many(batch, k=5, min_score=0, settings=settings)

        first = timed(lambda: (recommender.load(folder / HISTORY), suggest(drafts[:1])))
        figures = {"first": first.wall, "first_cpu": first.cpu, **_latencies(suggest, drafts)}
        with on_all_cores():
            walls = [timed(partial(suggest, batch)).wall / len(batch) for batch in _batches(drafts)]
        figures["shared"] = 1000 * statistics.median(walls)
        # The suggestion makes the index catch up, so that none of the work is left for later.
        adding = timed(lambda: (recommender.add(new_posts), suggest(drafts[-1:])))
    return {**figures, "add": 1000 * adding.wall / len(new_posts), "memory": peak_megabytes()}


def _peer(folder: Path, name: str) -> dict[str, Figures]:
    from benchmarks.peers.systems import PEERS, Omikuji

    drafts, kind, models = _read(folder / DRAFTS), PEERS[name], []

    def start() -> None:
        models.append(kind(_read(folder / HISTORY), **kind.for_speed()))
        models[0].predict(drafts[:1], 5)

    def answering() -> Figures:
        latencies = _latencies(lambda batch: model.predict(batch, 5), drafts)
        return {**latencies, "memory": peak_megabytes()}

    first = timed(start)
    [model] = models
    fit = model.fit_timing
    fitting = {"first": first.wall, "first_cpu": first.cpu, "fit": fit.wall, "fit_cpu": fit.cpu}
    rows = {name: fitting | answering()}
    if isinstance(model, Omikuji):
        model.densify()
        rows[DENSIFIED] = answering()
    return rows


def _latencies(suggest: Callable[[Sequence[Post]], object], drafts: list[Post]) -> Figures:
    """Medians, in milliseconds. No draft is asked twice, so no cache of answers can help."""
    batches = _batches(drafts)
    singles = drafts[sum(map(len, batches)) :][-SINGLE_DRAFTS:]
    return {
        "batch": 1000 * median_cpu_seconds(suggest, batches) / len(batches[0]),
        "single": 1000 * median_cpu_seconds(suggest, [[draft] for draft in singles]),
    }


def _batches(drafts: list[Post]) -> list[list[Post]]:
    size = min(BATCH_SIZE, len(drafts) // (BATCHES + 1))
    return [drafts[number * size : (number + 1) * size] for number in range(BATCHES)]


def _read(file: Path) -> list[Post]:
    return msgspec.json.Decoder(Post).decode_lines(file.read_bytes())
