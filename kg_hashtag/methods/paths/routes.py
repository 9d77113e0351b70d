"""Pivots, and the routes that lead from them to a hashtag, whichever scorer holds the graph."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from heapq import nlargest
from math import inf
from typing import NamedTuple

import numpy as np

from kg_hashtag.graph.shape import limit_of
from kg_hashtag.graph.snapshot import TermFacts
from kg_hashtag.methods.base import Drafts, Method, Scores
from kg_hashtag.methods.paths.settings import Scoring

DECIMALS = 12
"""Scores are rounded, so that equal ones tie whichever engine added them up."""
MOST_OPEN_ROUTES = 20_000
"""Bounds the search for reasons in an unpruned graph; the default caps stay far below it."""
ROUTES_SHOWN = 3

Words = Sequence[str]


class Step(NamedTuple):
    """An edge. A node is a term, or a hashtag's key with `#` before it."""

    source: str
    target: str
    weight: float


class Route(NamedTuple):
    """A path, with what it adds to the score of its last node."""

    weight: float
    nodes: tuple[str, ...]
    from_history: bool = False


class Scorer(ABC):
    def __init__(self, scoring: Scoring) -> None:
        self.scoring = scoring

    def pivots(self, words: Words) -> list[str]:
        """The draft's most telling words. The highest IDF is the fewest uses."""
        by_entropy = self.scoring.pivots == "entropy"

        def rank(term: TermFacts) -> tuple[bool, float, int, str]:
            entropy = inf if term.entropy is None else term.entropy
            # A term with no edges in the window can only add to the smoothing.
            return (
                not term.degree,
                entropy if by_entropy else term.window_uses,
                term.uses,
                term.text,
            )

        known = sorted(self.facts(list(dict.fromkeys(words))), key=rank) if words else []
        return [term.text for term in known[: limit_of(self.scoring.pivot_count)]]

    def routes(self, words: Words, keys: Sequence[str]) -> list[Route]:
        """The paths from the draft's pivots to these hashtags, heaviest first."""
        scoring, pivots, ends = self.scoring, self.pivots(words), {f"#{key}" for key in keys}
        found, unfinished = [], [Route(1 - scoring.smoothing, (pivot,)) for pivot in pivots]
        for hop in range(1, scoring.hops + 1):
            if not unfinished:
                break
            leaving = defaultdict(list)
            tips = {route.nodes[-1] for route in unfinished}
            for step in self.steps(sorted(tips), keys, last=hop == scoring.hops):
                leaving[step.source].append(step)
            longer = [
                Route(weight * step.weight, (*nodes, step.target))
                for weight, nodes, _ in unfinished
                for step in leaving[nodes[-1]]
                if step.target not in nodes
            ]
            found += [
                Route(weight * scoring.decay(hop), nodes)
                for weight, nodes, _ in longer
                if nodes[-1] in ends
            ]
            unfinished = nlargest(MOST_OPEN_ROUTES, longer)
        if pivots and scoring.smoothing:
            found += [
                Route(scoring.smoothing * weight, (pivot, tag), from_history=True)
                for pivot, tag, weight in self.smoothing_steps(pivots, keys)
            ]
        heavy = (route for route in found if route.weight > 0)
        return sorted(heavy, key=lambda route: (-round(route.weight, DECIMALS), route.nodes))

    @abstractmethod
    def scores(self, texts: Sequence[Words], depth: int) -> list[Scores]:
        """For each text, at least its `depth` best hashtags."""

    @abstractmethod
    def facts(self, words: Words) -> Iterable[TermFacts]:
        """Of those of the words that are terms."""

    @abstractmethod
    def steps(self, nodes: Sequence[str], keys: Sequence[str], last: bool) -> Iterable[Step]:
        """The CO_OCCURS edges from these nodes; if `last`, those to the keys are enough."""

    @abstractmethod
    def smoothing_steps(self, pivots: Words, keys: Sequence[str]) -> Iterable[Step]:
        """The TAGGED edges from these terms to these hashtags."""


def describe_routes(
    method: Method,
    draft: Drafts,
    routes: Sequence[Route],
    keys: Sequence[str],
    is_blocked: Callable[[str], bool],
) -> list[list[str]]:
    """For each hashtag its heaviest routes, as sentences that name no blocked hashtag."""
    shown: dict[str, list[Route]] = {f"#{key}": [] for key in keys}
    passed: set[str] = set()
    for route in routes:
        if len(shown[route.nodes[-1]]) < ROUTES_SHOWN:
            shown[route.nodes[-1]].append(route)
            passed.update(node[1:] for node in route.nodes if node.startswith("#"))
    tags = sorted(passed)
    spellings = method.spell(draft, np.zeros(len(tags), dtype=np.int64), tags)
    names = {
        f"#{key}": "a blocked hashtag" if is_blocked(key) else f"#{spelling}"
        for key, spelling in zip(tags, spellings, strict=True)
    }

    def sentence(route: Route) -> str:
        path = " → ".join(names.get(node, f"“{node}”") for node in route.nodes)
        when = " over all history" if route.from_history else ""
        return f"The path {path}{when} adds {route.weight:.3g}."

    return [list(map(sentence, shown[f"#{key}"])) for key in keys]
