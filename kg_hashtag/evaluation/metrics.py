"""From ranked answers to figures. Every figure is taken for each query, then averaged."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from kg_hashtag.evaluation.protocols import Query
from kg_hashtag.numeric.arrays import Flags, Floats
from kg_hashtag.records.evaluation import Band, Group, Interval, Lead, Protocol, Result

DEPTH = 10
CALIBRATION_BINS = 10
RESAMPLES = 2_000
FEWEST_USES = {"0": 0, "1-9": 1, "10-99": 10, "100-999": 100, "1000+": 1000}
"""The frequency bands, each with its lower end."""


class Answer(NamedTuple):
    keys: list[str]
    """Best first, without repeats."""
    confidence: float | None = None
    """The score of the first."""


@dataclass
class Run:
    """One system's answers, in the order of the queries."""

    system: str
    answers: list[Answer] = field(default_factory=list)
    cpu_seconds: float | None = None
    stage_seconds: dict[str, float] = field(default_factory=dict)


class QueryMetrics:
    """Arrays with a row for each query and a column for each length of list, 1 to DEPTH."""

    def __init__(self, answers: Sequence[Answer], queries: Sequence[Query]) -> None:
        self.hits = np.zeros((len(queries), DEPTH), dtype=np.bool_)
        for row, answer, query in zip(self.hits, answers, queries, strict=True):
            hits = [key in query.truth for key in answer.keys[:DEPTH]]
            row[: len(hits)] = hits
        ranks = np.arange(1, DEPTH + 1)
        wanted = np.array([[len(query.truth)] for query in queries])
        returned = np.minimum([[len(answer.keys)] for answer in answers], ranks)
        found = self.hits.cumsum(axis=1)

        self.is_covered = returned[:, 0] > 0
        self.precision = found / np.maximum(returned, 1)
        self.recall = found / wanted
        self.f1 = 2 * found / (returned + wanted)
        self.p_at_1, self.r_at_5 = self.precision[:, 0], self.recall[:, 4]
        self.reciprocal_rank = (self.hits / ranks).max(axis=1)
        gains = 1 / np.log2(ranks + 1)
        self.ndcg = (self.hits @ gains) / ((ranks <= wanted) @ gains)

    def group(self, chosen: Flags) -> Group:
        p_at_1, r_at_5 = (float(_mean(values[chosen])) for values in (self.p_at_1, self.r_at_5))
        return Group(int(chosen.sum()), p_at_1, r_at_5)


def results_of(runs: Sequence[Run], queries: Sequence[Query], protocol: Protocol) -> list[Result]:
    """The first run is the baseline of the others."""
    measured = [QueryMetrics(run.answers, queries) for run in runs]
    results = [
        _result(run, metrics, queries, protocol)
        for run, metrics in zip(runs, measured, strict=True)
    ]
    for result, metrics in zip(results[1:], measured[1:], strict=True):
        result.lead = Lead(
            runs[0].system,
            bootstrap(metrics.p_at_1 - measured[0].p_at_1),
            bootstrap(metrics.r_at_5 - measured[0].r_at_5),
        )
    return results


def bootstrap(differences: Floats) -> Interval:
    """Resampling each query's difference is what makes the comparison a paired one."""
    generator = np.random.default_rng(0)
    means = [generator.choice(differences, len(differences)).mean() for _ in range(RESAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5]).tolist()
    return Interval(float(differences.mean()), low, high)


def calibration_error(confidences: Floats, is_right: Flags) -> float:
    """The gap between mean score and share right, averaged over equally wide bins by their size."""
    bins = np.minimum(confidences * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(np.int64)
    return float(np.abs(np.bincount(bins, confidences - is_right)).sum() / len(confidences))


def _result(
    run: Run, metrics: QueryMetrics, queries: Sequence[Query], protocol: Protocol
) -> Result:
    is_spelled_out = np.array([query.is_spelled_out for query in queries])
    # A missing score becomes NaN, which is no probability either.
    confidences = np.array([answer.confidence for answer in run.answers if answer.keys], np.float64)
    are_probabilities = len(confidences) and ((confidences >= 0) & (confidences <= 1)).all()
    return Result(
        system=run.system,
        protocol=protocol,
        queries=len(queries),
        p_at_1=float(metrics.p_at_1.mean()),
        r_at_5=float(metrics.r_at_5.mean()),
        precision=_mean(metrics.precision).tolist(),
        recall=_mean(metrics.recall).tolist(),
        f1=_mean(metrics.f1).tolist(),
        coverage=float(metrics.is_covered.mean()),
        covered_precision=_mean(metrics.precision[metrics.is_covered]).tolist(),
        mrr=float(metrics.reciprocal_rank.mean()),
        ndcg=float(metrics.ndcg.mean()),
        calibration_error=(
            calibration_error(confidences, metrics.hits[metrics.is_covered, 0])
            if are_probabilities
            else None
        ),
        by_frequency=_bands(run.answers, queries),
        spelled_out=metrics.group(is_spelled_out),
        not_spelled_out=metrics.group(~is_spelled_out),
        cpu_seconds=run.cpu_seconds,
        stage_seconds=run.stage_seconds,
    )


def _bands(answers: Sequence[Answer], queries: Sequence[Query]) -> list[Band]:
    uses, is_found = np.array(
        [
            (count, key in answer.keys[:5])
            for answer, query in zip(answers, queries, strict=True)
            for key, count in query.truth.items()
        ]
    ).T
    bands = np.digitize(uses, list(FEWEST_USES.values())) - 1
    return [
        Band(name, int((bands == band).sum()), float(_mean(is_found[bands == band])))
        for band, name in enumerate(FEWEST_USES)
    ]


def _mean(values: Floats) -> Floats:
    """Over the queries; zero if there are none."""
    return values.sum(axis=0) / max(len(values), 1)
