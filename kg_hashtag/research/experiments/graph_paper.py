"""The experiments of Khabiri, Caverlee and Kamath (2012), and the two that they propose."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from kg_hashtag.evaluation.testbed import System
from kg_hashtag.records.evaluation import Plan, Protocol, Window
from kg_hashtag.research.experiments.study import (
    Chapter,
    Comparison,
    Figure,
    Study,
    Trial,
    above,
    below,
    level,
)

PRESET = {"preset": "paper", "window": "all"}
"""The protocol, not the method, decides which posts are learned from."""
NO_MINIMUMS = {"min_uses": 1, "threshold": 0}
BASELINES = ("popular", "vote", "sum", "promo-vote", "promo-sum", "bayes", "rules")

_study = partial(Study, measures=("P@5", "R@5", "F@5", "coverage"))


def chapter(plan: Plan, has_times: bool, categories: Path | None) -> Chapter:
    plan = replace(plan, protocol=Protocol.RANDOM)
    studies = [*_sweeps(plan), *_extensions(plan, categories)]
    note = (
        "Khabiri, Caverlee and Kamath (2012), “Predicting Semantic Annotations on the Real-Time"
        " Web”. Unless a study says otherwise: the paper's settings, a random split of 80 to 20,"
        " and five suggestions."
    )
    if has_times:
        studies.append(_windows(plan))
    else:
        note += " The posts have no times, so the study of windows is left out."
    if not categories:
        note += " The category filter is left out: it needs --categories."
    return Chapter("Paths through the graph", note, studies)


def _trial(plan: Plan, method: str = "paths", **settings: Any) -> Trial:
    return Trial(System(method, {} if method == "popular" else PRESET | settings), plan)


def _sweeps(plan: Plan) -> Iterator[Study]:
    trial = partial(_trial, plan)
    yield _study(
        "Baselines",
        "Precision is over the hashtags returned, so a method gains by returning few.",
        {method: trial(method) for method in (*BASELINES, "rules-graph", "paths")},
        {
            "Association rules are the best baseline": above(
                "F@5", "rules", "bayes", "promo-vote", "promo-sum"
            ),
            "Personalised Bayes beats both promotions": above(
                "F@5", "bayes", "promo-vote", "promo-sum"
            ),
            "Promoted votes beat promoted sums": above("F@5", "promo-vote", "promo-sum"),
        },
    )
    yield _study(
        "Hops",
        "The longest path from a word to a hashtag.",
        {f"hops={hops}": trial(hops=hops) for hops in (1, 2, 3)},
        {
            "A second hop raises recall": above("R@5", "hops=2", "hops=1"),
            "A third hop adds little": level("R@5", "hops=3", "hops=2"),
        },
        "sweep",
    )
    yield _study(
        "Decay",
        "The weight of a second hop. With no cut-off, only 0 changes which hashtags are reached.",
        {f"β={beta}": trial(beta=beta) for beta in (0, 0.2, 0.4, 0.6, 0.8, 1)},
        {
            "A lower β gives better suggestions": above("F@5", "β=0.2", "β=1"),
            "A lower β covers fewer posts": below("coverage", "β=0", "β=1"),
        },
        "sweep",
    )
    yield _study(
        "Pivots",
        "Which of a draft's words the paths start from: five by IDF, five by entropy, or all.",
        {"idf": trial(), "entropy": trial(pivots="entropy"), "all": trial(pivot_count="all")},
        {"IDF and entropy pivots are about equal": level("F@5", "entropy", "idf")},
    )
    yield _study(
        "Support",
        "The fewest posts behind an association rule.",
        {f"support={posts}": trial("rules", support=posts) for posts in (10, 30, 50, 100)},
        {"Support from 10 to 100 changes little": level("F@5", "support=10", "support=100")},
        "sweep",
    )
    yield _study(
        "Length of the list",
        "Precision and recall of the first 1 to 10 suggestions.",
        {"paths": trial(), "rules": trial("rules")},
        {
            "A longer list lowers precision and raises recall": [
                Comparison(Figure("paths", "P@1"), Figure("paths", "P@10")),
                Comparison(Figure("paths", "R@10"), Figure("paths", "R@1")),
            ]
        },
        "lengths",
    )


def _extensions(plan: Plan, categories: Path | None) -> Iterator[Study]:
    trial = partial(_trial, plan)
    yield _study(
        "Smoothing",
        "A tenth of each score comes from the unpruned counts.",
        {"plain": trial(), "smoothed": trial(smoothing=0.1)},
        {
            "Smoothing raises precision and leaves recall flat": [
                *above("P@5", "smoothed", "plain"),
                *level("R@5", "smoothed", "plain"),
            ]
        },
    )
    if categories:
        yield _study(
            "Categories",
            f"Hashtags outside the draft's guessed category are dropped ({categories.name}).",
            {"plain": trial(), "filtered": trial(categories=str(categories))},
            {
                "The category filter raises precision": above("P@5", "filtered", "plain"),
                "The category filter lowers recall": below("R@5", "filtered", "plain"),
            },
        )
    yield _study(
        "Community",
        "Hashtags that the author's contacts use count more. The paper proposes this, untried.",
        {f"community={boost}": trial(community=boost) for boost in (0, 1, 4)},
        {},
        "sweep",
    )
    spoiled = {f"{share:.0%}": replace(plan, spam=share) for share in (0, 0.1, 0.25, 0.5)}
    systems = [trial().system, trial("rules").system, trial("bayes").system, System()]
    yield Study(
        "Spam",
        "This share of the posts learned from gets three of a campaign's ten random hashtags."
        " The queries keep their own. The paper proposes this, untried.",
        {
            f"{system.method}: {share}": Trial(system, spoiled[share])
            for system in systems
            for share in spoiled
        },
        {},
        "sweep",
    )


def _windows(plan: Plan) -> Study:
    plans = {window: replace(plan, protocol=Protocol.WINDOW, window=window) for window in Window}
    methods: dict[str, dict[str, int]] = {
        "paths": NO_MINIMUMS,
        "rules": {"min_uses": 1, "support": 2},
        "rules-graph": NO_MINIMUMS | {"support": 2},
    }
    other_windows = [f"paths: {window}" for window in Window if window != Window.WEEK]
    return _study(
        "Windows",
        "A query learns only from the other posts of its own window. These hold thousands of times"
        " fewer posts than the paper's, so its minimum counts are lifted and rules need two posts.",
        {
            f"{method}: {window}": _trial(plans[window], method, **settings)
            for method, settings in methods.items()
            for window in Window
        },
        {
            "A week is the best window": above("F@5", "paths: week", *other_windows),
            "Paths have higher recall than rules in every window": [
                comparison
                for window in Window
                for comparison in above("R@5", f"paths: {window}", f"rules: {window}")
            ],
            "Paths have higher precision than rules in short windows": [
                *above("P@5", "paths: hour", "rules: hour"),
                *above("P@5", "paths: 4-hours", "rules: 4-hours"),
            ],
            "Rules have the higher precision in the longest window": above(
                "P@5", "rules: month", "paths: month"
            ),
            "Rules with the graph have a recall between the two": [
                *above("R@5", "rules-graph: week", "rules: week"),
                *below("R@5", "rules-graph: week", "paths: week"),
            ],
            "Rules with the graph have a precision below both": below(
                "P@5", "rules-graph: week", "rules: week", "paths: week"
            ),
        },
        "sweep",
    )
