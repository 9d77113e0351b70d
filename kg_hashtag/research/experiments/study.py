"""The terms in which an experiment is declared: trials to run, and claims about their figures."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from kg_hashtag.evaluation.testbed import System
from kg_hashtag.records.evaluation import Plan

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
