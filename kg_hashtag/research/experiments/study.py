"""A study is trials to run and claims about their figures: its terms, and how it is run."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from kg_hashtag.evaluation.metrics import QueryMetrics, bootstrap
from kg_hashtag.evaluation.testbed import System, Testbed
from kg_hashtag.numeric.arrays import Floats
from kg_hashtag.records.evaluation import Evidence, Finding, Interval, Plan, Verdict

FEWEST_QUERIES = 100
"""With fewer, a bootstrap interval can be narrow by chance, so no verdict is given."""
LEVEL_WITHIN = 0.02
"""Two figures that differ by less than this are about equal."""


class Trial(NamedTuple):
    system: System
    plan: Plan


class Figure(NamedTuple):
    trial: str
    measure: str
    """`P@5`, `R@10`, `F@1` and so on, or `coverage`."""


class Comparison(NamedTuple):
    """Says that the first figure less the second lies between the bounds."""

    first: Figure
    second: Figure
    bounds: tuple[float, float] = (0, math.inf)

    def __str__(self) -> str:
        first, second = self.first, self.second
        relation = ">" if self.bounds[0] == 0 else "≈"
        if first.measure == second.measure:
            return f"{first.trial} {relation} {second.trial}, in {first.measure}"
        return f"{first.measure} {relation} {second.measure}, for {first.trial}"


@dataclass(frozen=True)
class Study:
    title: str
    note: str
    trials: Mapping[str, Trial]
    """By label. In a sweep, `rules: week` is the point `week` on the line `rules`."""
    claims: Mapping[str, Sequence[Comparison]]
    chart: Literal["bars", "sweep", "lengths", "stages"] = "bars"
    measures: Sequence[str] = ("P@1", "R@5")


@dataclass(frozen=True)
class Chapter:
    title: str
    note: str
    studies: Sequence[Study]


def above(measure: str, first: str, *others: str) -> list[Comparison]:
    return [Comparison(Figure(first, measure), Figure(other, measure)) for other in others]


def below(measure: str, first: str, *others: str) -> list[Comparison]:
    return [Comparison(Figure(other, measure), Figure(first, measure)) for other in others]


def level(measure: str, first: str, second: str) -> list[Comparison]:
    bounds = (-LEVEL_WITHIN, LEVEL_WITHIN)
    return [Comparison(Figure(first, measure), Figure(second, measure), bounds)]


class Outcome(NamedTuple):
    """Of one trial. Its queries are in time order, so that trials can be paired."""

    metrics: QueryMetrics
    stage_seconds: dict[str, float]

    def of(self, measure: str) -> Floats:
        """A value for each query."""
        metrics = self.metrics
        if measure == "coverage":
            return metrics.is_covered.astype(np.float64)
        letter, length = measure.split("@")
        return {"P": metrics.precision, "R": metrics.recall, "F": metrics.f1}[letter][
            :, int(length) - 1
        ]

    def stage_milliseconds(self) -> dict[str, float]:
        """For one query."""
        queries = len(self.metrics.hits)
        return {stage: 1000 * seconds / queries for stage, seconds in self.stage_seconds.items()}


class Studied(NamedTuple):
    study: Study
    outcomes: dict[str, Outcome]
    findings: list[Finding]


def run_studies(
    testbed: Testbed, studies: Sequence[Study], progress: Callable[[int, int], None]
) -> list[Studied]:
    """`progress` is told how many trials are done, and how many there are."""
    # Trials under one plan share the corpora that it builds.
    wanted: dict[Plan, dict[str, System]] = defaultdict(dict)
    for study in studies:
        for system, plan in study.trials.values():
            wanted[plan][str(system)] = system
    outcomes: dict[tuple[Plan, str], Outcome] = {}
    for plan, systems in wanted.items():
        progress(len(outcomes), sum(map(len, wanted.values())))
        queries, runs = testbed.run(list(systems.values()), plan)
        order = np.argsort([query.number for query in queries])
        for run in runs:
            metrics = QueryMetrics([run.answers[at] for at in order], [queries[at] for at in order])
            outcomes[plan, run.system] = Outcome(metrics, run.stage_seconds)

    studied = []
    for study in studies:
        own = {label: outcomes[plan, str(system)] for label, (system, plan) in study.trials.items()}
        studied.append(Studied(study, own, [_finding(study, claim, own) for claim in study.claims]))
    return studied


def verdict_on(difference: Interval, bounds: tuple[float, float]) -> Verdict:
    low, high = bounds
    if low < difference.low and difference.high < high:
        return Verdict.HOLDS
    changes_nothing = difference.low == difference.high == 0
    is_outside = difference.high < low or difference.low > high
    return Verdict.FAILS if is_outside or changes_nothing else Verdict.UNCLEAR


def joint_verdict(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=[Verdict.FAILS, Verdict.UNCLEAR, Verdict.HOLDS].index)


def _finding(study: Study, claim: str, outcomes: dict[str, Outcome]) -> Finding:
    def values(figure: Figure) -> Floats:
        return outcomes[figure.trial].of(figure.measure)

    def weigh(comparison: Comparison) -> Evidence:
        first, second = values(comparison.first), values(comparison.second)
        difference = bootstrap(first - second)
        # Where neither side ever scores, the corpus says nothing about the claim.
        is_telling = len(first) >= FEWEST_QUERIES and (first.any() or second.any())
        verdict = verdict_on(difference, comparison.bounds) if is_telling else Verdict.UNCLEAR
        return Evidence(str(comparison), difference, verdict)

    evidence = [weigh(comparison) for comparison in study.claims[claim]]
    return Finding(study.title, claim, joint_verdict(one.verdict for one in evidence), evidence)
