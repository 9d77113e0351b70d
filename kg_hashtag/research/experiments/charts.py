"""A study's chart, as SVG."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from io import BytesIO

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from kg_hashtag.evaluation.metrics import DEPTH
from kg_hashtag.research.experiments.study import Outcome, Studied

WIDTH_INCHES = 9.5
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")
"""Told apart with any colour vision."""
MARKERS = "os^D"

Outcomes = dict[str, Outcome]


def chart(studied: Studied) -> bytes:
    study, outcomes, _ = studied
    draw, panels = {
        "bars": (_bars, study.measures),
        "sweep": (_sweep, study.measures),
        "lengths": (_lengths, ("Precision", "Recall")),
        "stages": (_stages, ("Milliseconds a query",)),
    }[study.chart]
    has_bars = study.chart in ("bars", "stages")
    height = 0.9 + 0.3 * len(outcomes) if has_bars else 2.9
    return _svg(_figure(draw, outcomes, panels, height, has_bars))


def _figure(
    draw: Callable[[Axes, Outcomes, str], None],
    outcomes: Outcomes,
    panels: Sequence[str],
    height: float,
    has_bars: bool,
) -> Figure:
    figure = Figure((WIDTH_INCHES, height), layout="constrained")
    for axes, panel in zip(
        figure.subplots(1, len(panels), sharey=has_bars, squeeze=False)[0], panels, strict=True
    ):
        draw(axes, outcomes, panel)
        axes.set_title(panel, fontsize=11)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="x" if has_bars else "y", color="#e4e4e4")
        axes.set_axisbelow(True)
        if has_bars:
            axes.set_xlim(left=0)
            axes.yaxis.set_inverted(True)
        else:
            axes.set_ylim(0, max(0.01, 1.1 * axes.dataLim.y1))
    handles, labels = figure.axes[0].get_legend_handles_labels()
    if labels:
        figure.legend(handles, labels, loc="outside right center", frameon=False)
    return figure


def _svg(figure: Figure) -> bytes:
    content = BytesIO()
    figure.savefig(content, format="svg", metadata={"Date": None})
    return content.getvalue()


def _bars(axes: Axes, outcomes: Outcomes, measure: str) -> None:
    values = [outcome.of(measure).mean() for outcome in outcomes.values()]
    axes.barh(list(outcomes), values, height=0.6, color=COLOURS[0])


def _sweep(axes: Axes, outcomes: Outcomes, measure: str) -> None:
    lines: dict[str, dict[str, float]] = defaultdict(dict)
    for label, outcome in outcomes.items():
        line, _, point = label.rpartition(": ")
        setting, _, value = point.rpartition("=")
        lines[line][value] = float(outcome.of(measure).mean())
        axes.set_xlabel(setting)
    for (line, points), colour, marker in zip(lines.items(), COLOURS, MARKERS, strict=False):
        axes.plot(list(points), list(points.values()), color=colour, marker=marker, label=line)
    if any(value[-1].isalpha() for points in lines.values() for value in points):
        axes.tick_params(axis="x", labelrotation=40, labelrotation_mode="xtick")


def _lengths(axes: Axes, outcomes: Outcomes, panel: str) -> None:
    lengths = range(1, DEPTH + 1)
    for (label, outcome), colour, marker in zip(outcomes.items(), COLOURS, MARKERS, strict=False):
        values = [outcome.of(f"{panel[0]}@{length}").mean() for length in lengths]
        axes.plot(lengths, values, color=colour, marker=marker, label=label)
    axes.set(xlabel="suggestions", xticks=lengths)


def _stages(axes: Axes, outcomes: Outcomes, _: str) -> None:
    rows = [outcome.stage_milliseconds() for outcome in outcomes.values()]
    starts = np.zeros(len(rows))
    for stage, colour in zip(rows[0], COLOURS, strict=True):
        widths = [row[stage] for row in rows]
        axes.barh(list(outcomes), widths, height=0.6, left=starts, color=colour, label=stage)
        starts = starts + widths
