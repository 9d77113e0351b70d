"""The semantic methods: accuracy against their baselines, speed, and the fitting of weights.

python -m benchmarks.semantic CORPORA              accuracy on the test tails
python -m benchmarks.semantic --ablate CORPORA     the same, with one part left out at a time
python -m benchmarks.semantic --speed CORPORA      building networks, cold and warm suggestions
python -m benchmarks.semantic --fit CORPORA        layer weights, from the validation stretches
"""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from benchmarks.harness import (
    command_line,
    corpus_files,
    print_table,
    shares,
    three_figures,
    timed,
    with_mean,
)
from kg_hashtag import Post, Recommender
from kg_hashtag.evaluation.testbed import System, Testbed
from kg_hashtag.methods.prepared import Methods
from kg_hashtag.methods.semantic.builder import Stopwatch
from kg_hashtag.methods.semantic.cache import Networks
from kg_hashtag.methods.semantic.layers import LAYERS, WORD_LAYERS
from kg_hashtag.methods.semantic.settings import SemanticSettings, Stages
from kg_hashtag.numeric.arrays import Flags, Floats, Ints
from kg_hashtag.records.evaluation import Plan, Result
from kg_hashtag.records.settings import Values

BASELINES = {
    "tfidf": System("tfidf"),
    "tfidf with votes": System("tfidf", {"vote_power": SemanticSettings.vote_power}),
    "hybrid": System("hybrid"),
}
ABLATIONS: dict[str, Values] = {
    "the post covered, not the draft": {"coverage": "post"},
    "no votes": {"vote_power": 0},
    "no query expansion": {"expand_query": False},
    "no word layers": {f"layer_{name}": 0 for name in WORD_LAYERS},
    "no relation layers": {f"layer_{name}": 0 for name in LAYERS if name not in WORD_LAYERS},
    "no embedding layer": {"layer_embedding": 0},
}
RARE_USES = "1-9"
TRIALS = 1_000
LEAST_WEIGHT = 0.02
"""No layer is fitted away entirely: a knowledge-only match may rest on any one of them."""
TIMED_DRAFTS, TIMED_NETWORKS = 100, 5_000


def accuracy(files: dict[str, Path], plan: Plan, systems: dict[str, System]) -> None:
    results: list[list[Result]] = []
    for file in files.values():
        with Testbed.open(file) as testbed:
            results.append(testbed.evaluate([*systems.values()], plan))
    by_method = list(zip(systems, zip(*results, strict=True), strict=True))
    header = ["Method", *files, "Mean"]
    overall = [[name, *with_mean([(r.p_at_1, r.r_at_5) for r in own])] for name, own in by_method]
    print_table("P@1 / R@5", header, overall)
    rare = [[name, *with_mean([(_rare_recall(r),) for r in own])] for name, own in by_method]
    print_table("R@5 on hashtags used one to nine times before", header, rare)
    leads = [
        [name, *(shares(r.lead.r_at_5.low, r.lead.r_at_5.high) for r in own if r.lead)]
        for name, own in by_method[1:]
    ]
    print_table(f"Lead over {by_method[0][0]} in R@5, 95% interval", header[:-1], leads)


def _rare_recall(result: Result) -> float:
    return next(band.r_at_5 for band in result.by_frequency if band.uses == RARE_USES)


def speed(file: Path, settings: Values) -> list[str]:
    with Testbed.open(file) as testbed:
        queries = testbed.queries(Plan(queries=TIMED_DRAFTS))
    drafts = [Post(query.draft.text) for query in queries]

    def latencies(recommender: Recommender) -> list[float]:
        def ask(draft: Post) -> object:
            return recommender.suggest(draft.text, method="semantic", settings=settings)

        return [timed(lambda draft=draft: ask(draft)).cpu * 1000 for draft in drafts]

    with TemporaryDirectory() as folder:
        with Recommender(folder) as recommender:
            recommender.load(file)
            cold, warm = latencies(recommender), latencies(recommender)
        with Recommender(folder) as recommender:
            from_disk = latencies(recommender)
            recommender.corpus.is_temporary = True
            build = _seconds_a_network(recommender)
            posts = len(recommender.corpus.index)
    figures = (
        cold[0],
        statistics.median(cold[1:]),
        from_disk[0],
        statistics.median(from_disk[1:]),
        statistics.median(warm),
        statistics.quantiles(warm, n=20)[-1],
        build * 1000,
        build * posts,
    )
    return [three_figures(figure) for figure in figures]


def _seconds_a_network(recommender: Recommender) -> float:
    size = len(recommender.corpus.index)
    cache = recommender.corpus.part(Networks).cache(size, Stages())
    posts = np.random.default_rng(0).permutation(size)[:TIMED_NETWORKS]
    started = time.process_time()
    for network in cache.build(cache.lemmas.reading(posts), Stopwatch()):
        _ = network.packed
    return (time.process_time() - started) / len(posts)


class Case(NamedTuple):
    """A query's candidates, with the uses of one hashtag next to each other."""

    parts: Floats
    starts: Ints
    is_true: Flags
    true_tags: int


def fit(files: dict[str, Path], plan: Plan, settings: Values) -> None:
    """Random search on the simplex for the mean of P@1 and R@5; the best twenty are averaged."""
    cases, names = {}, []
    for name, file in files.items():
        with Testbed.open(file) as testbed:
            method = testbed.corpus.part(Methods).get("semantic", settings)
            cases[name], names = list(_cases(testbed, method, plan)), list(method.weights)
    spread = np.random.default_rng(0).dirichlet(np.full(len(names), 0.4), TRIALS)
    trials = LEAST_WEIGHT + (1 - LEAST_WEIGHT * len(names)) * spread
    merits = sum(_accuracy(own, trials).sum(axis=1) for own in cases.values())
    fitted = trials[np.argsort(merits)[-20:]].mean(axis=0).round(2)
    print_table("Fitted weights", names, [fitted.tolist()])
    shown = {"fitted": fitted, "equal": np.ones(len(names))}
    shown |= {f"{name} alone": row for name, row in zip(names, np.eye(len(names)), strict=True)}
    found = np.array([_accuracy(own, np.array([*shown.values()])) for own in cases.values()])
    rows = [[name, *with_mean(found[:, at].tolist())] for at, name in enumerate(shown)]
    print_table("P@1 / R@5 on the validation stretches", ["Weights", *files, "Mean"], rows)


def _cases(testbed: Testbed, method, plan: Plan) -> Iterator[Case]:
    index, [asked] = testbed.corpus.index, testbed.rounds(plan)
    for query, horizon in zip(testbed.queries(plan), asked.horizons.tolist(), strict=True):
        match = method.match(query.draft.text, horizon)
        uses = index.post_tags.rows.take(match.posts)
        keys = np.array([index.tags.names[tag] for tag in uses.values.tolist()], dtype=str)
        order = keys.argsort(kind="stable")
        tags, starts = np.unique(keys[order], return_index=True)
        is_true = np.isin(tags, list(query.truth))
        yield Case(match.parts[uses.owners()[order]], starts, is_true, len(query.truth))


def _accuracy(cases: list[Case], trials: Floats) -> Floats:
    """P@1 and R@5 for each row of weights."""
    found = np.zeros((len(trials), 2))
    for parts, starts, is_true, true_tags in cases:
        if is_true.any():
            scores = np.add.reduceat((trials @ parts.T) ** SemanticSettings.vote_power, starts, 1)
            for tag in is_true.nonzero()[0]:
                own = scores[:, [tag]]
                place = (scores[:, :tag] >= own).sum(axis=1) + (scores[:, tag:] > own).sum(axis=1)
                found[:, 0] += place == 0
                found[:, 1] += (place < 5) / true_tags
    return found / len(cases)


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--speed", action="store_true")
    parser.add_argument("--ablate", action="store_true")
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--validation", action="store_true", help="ask the stretch before the tail")
    parser.add_argument("--queries", type=int, help="ask only a sample of this many")
    parser.add_argument("--set", action="append", metavar="NAME=VALUE", help="for `semantic`")
    arguments = parser.parse_args()
    files = corpus_files(arguments.corpora)
    settings = dict(assignment.split("=", 1) for assignment in arguments.set or [])
    if arguments.speed:
        header = ["Corpus", "First", "Cold", "First, reopened", "From disk", "Warm", "Warm, p95"]
        header += ["One network", "All networks, scaled up (s)"]
        rows = [[name, *speed(file, settings)] for name, file in files.items()]
        print_table("CPU milliseconds", header, rows)
    elif arguments.fit:
        fit(files, Plan(validation=True, queries=arguments.queries), settings)
    else:
        systems = {"semantic": System("semantic", settings)}
        if arguments.ablate:
            systems |= {name: System("semantic", settings | off) for name, off in ABLATIONS.items()}
        else:
            systems = BASELINES | systems
        accuracy(files, Plan(validation=arguments.validation, queries=arguments.queries), systems)


if __name__ == "__main__":
    main()
