"""Accuracy on the blocks protocol, where every system has the same posts to learn from.

Each peer is tuned for each corpus, one setting after another, on three blocks of the validation
stretch. How much history to forget is a setting too, and often the one that matters most.
"""

import json
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import groupby
from pathlib import Path
from typing import Any

from benchmarks.harness import in_own_process, print_table, with_mean
from benchmarks.peers import OURS
from benchmarks.peers.systems import PEERS, Peer
from kg_hashtag.evaluation.exchange import Prediction, query_name, read_predictions, write_lines
from kg_hashtag.evaluation.metrics import DEPTH, Answer, QueryMetrics
from kg_hashtag.evaluation.protocols import Query
from kg_hashtag.evaluation.testbed import System, Testbed
from kg_hashtag.records.evaluation import Plan, Protocol, Result
from kg_hashtag.records.posts import Post
from kg_hashtag.text.hashtags import key_of

TEST = Plan(Protocol.BLOCKS)
VALIDATION = Plan(Protocol.BLOCKS, validation=True)
NEWEST_SHARES = (1, 1 / 4, 1 / 16)
LARGE_CORPUS = 100_000
LARGE_CORPUS_HISTORY = timedelta(days=400)
"""Ten fits to the whole of a large corpus would take hours, and old posts help least."""

Block = tuple[Sequence[Post], list[Query]]


def report(files: dict[str, Path], folder: Path) -> None:
    for corpus, file in reversed(files.items()):
        in_own_process(_write_predictions, file, folder / corpus)
    results = [_score(file, folder / corpus) for corpus, file in files.items()]
    print_table(
        "Blocks protocol, P@1/R@5",
        ["System", *files, "Mean"],
        (
            [name, *with_mean([(own[name].p_at_1, own[name].r_at_5) for own in results])]
            for name in results[0]
        ),
    )
    print_table(
        "Lead in R@5 over tuned Omikuji, with its 95% interval",
        ["System", *files],
        ([name, *(own[name].lead.r_at_5 for own in results)] for name in OURS),
    )
    print_table(
        "Settings chosen on the validation stretch",
        ["Corpus", *PEERS],
        ([corpus, *(_chosen(folder / corpus, name) for name in PEERS)] for corpus in files),
    )


def _write_predictions(file: Path, folder: Path) -> None:
    wanted = [name for name in PEERS if not (folder / f"{name}.jsonl").exists()]
    if not wanted:
        return
    folder.mkdir(parents=True, exist_ok=True)
    with Testbed.open(file) as testbed:
        posts = testbed.posts()
        tuning = _tuning_blocks(testbed, posts)
        blocks = list(_blocks(testbed, TEST, posts))
    for name in wanted:
        peer = PEERS[name]
        settings = _tune(peer, tuning)
        (folder / f"{name}.json").write_text(json.dumps(settings))
        answers = _answers(peer, blocks, **settings)
        predictions = [Prediction(query_name(query, TEST), tags) for query, tags in answers]
        write_lines(folder / f"{name}.jsonl", predictions)


def _blocks(testbed: Testbed, plan: Plan, posts: list[Post]) -> Iterator[Block]:
    [asked] = testbed.rounds(plan)
    pairs = zip(asked.horizons.tolist(), testbed.queries(plan), strict=True)
    for horizon, block in groupby(pairs, key=lambda pair: pair[0]):
        history = posts[:horizon]
        if len(posts) > LARGE_CORPUS and (end := history[-1].created_at):
            start = end - LARGE_CORPUS_HISTORY
            history = [post for post in history if (post.created_at or end) >= start]
        yield history, [query for _, query in block]


def _tuning_blocks(testbed: Testbed, posts: list[Post]) -> list[Block]:
    """Three blocks, spread out; or on a large corpus the last three, which then share one fit."""
    blocks = list(_blocks(testbed, VALIDATION, posts))
    if len(posts) <= LARGE_CORPUS:
        return blocks[1::4]
    return [(blocks[-3][0], [query for _, queries in blocks[-3:] for query in queries])]


def _answers(
    peer: type[Peer], blocks: Sequence[Block], newest_share: float = 1, **settings: Any
) -> Iterator[tuple[Query, list[str]]]:
    for history, queries in blocks:
        model = peer(history[-round(len(history) * newest_share) :], **settings)
        yield from zip(queries, model.predict([one.draft for one in queries], DEPTH), strict=True)


def _tune(peer: type[Peer], blocks: Sequence[Block]) -> dict[str, Any]:
    def quality(settings: dict[str, Any]) -> float:
        queries, tags = zip(*_answers(peer, blocks, **settings), strict=True)
        metrics = QueryMetrics([Answer([key_of(tag) for tag in own]) for own in tags], queries)
        return float(metrics.p_at_1.mean() + metrics.r_at_5.mean())

    best = {"newest_share": 1, **peer.untuned()}
    best_quality = quality(best)
    for name, values in {"newest_share": NEWEST_SHARES, **peer.choices}.items():
        for value in values[1:]:
            if (tried := quality({**best, name: value})) > best_quality:
                best, best_quality = {**best, name: value}, tried
    return best


def _score(file: Path, folder: Path) -> dict[str, Result]:
    with Testbed.open(file) as testbed:
        runs = [read_predictions(testbed, TEST, folder / f"{name}.jsonl") for name in PEERS]
        systems = [System(settings=settings) for settings in OURS.values()]
        return dict(zip([*PEERS, *OURS], testbed.evaluate([*runs, *systems], TEST), strict=True))


def _chosen(folder: Path, name: str) -> str:
    settings = json.loads((folder / f"{name}.json").read_text())
    return " ".join(f"{setting}={value}" for setting, value in settings.items())
