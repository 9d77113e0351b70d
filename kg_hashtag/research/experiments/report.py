"""Running every study on a corpus, and writing what came of it as one self-contained page."""

from base64 import b64encode
from collections.abc import Callable
from importlib import resources
from importlib.util import find_spec
from pathlib import Path

from kg_hashtag.errors import InputError
from kg_hashtag.evaluation.testbed import Testbed
from kg_hashtag.records.evaluation import Finding, Plan
from kg_hashtag.research.experiments import graph_paper, semantic_paper, splits
from kg_hashtag.research.experiments.study import FEWEST_QUERIES, LEVEL_WITHIN, Studied, run_studies


def run_experiments(
    testbed: Testbed,
    title: str,
    plan: Plan,
    categories: Path | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> tuple[list[Finding], str]:
    """The findings, and the report as HTML. Each study sets its own protocol on the plan."""
    if not (find_spec("jinja2") and find_spec("matplotlib")):
        raise InputError("The report needs an extra: pip install 'kg-hashtag[report]'.")
    from jinja2 import Environment, StrictUndefined

    from kg_hashtag.research.experiments.charts import chart

    chapters = [
        graph_paper.chapter(plan, testbed.has_times, categories),
        semantic_paper.chapter(plan),
        splits.chapter(plan),
    ]
    studies = [study for chapter in chapters for study in chapter.studies]
    studied = {one.study.title: one for one in run_studies(testbed, studies, progress)}
    findings = [finding for one in studied.values() for finding in one.findings]
    template = (resources.files(__package__) / "report.html").read_text("utf-8")
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    page = environment.from_string(template).render(
        title=title,
        posts=len(testbed.corpus.index),
        queries=len(next(iter(studied["Baselines"].outcomes.values())).metrics.hits),
        plan=plan,
        knowledge=[ontology.name for ontology, _ in testbed.imports if ontology.file],
        fewest_queries=FEWEST_QUERIES,
        level_within=LEVEL_WITHIN,
        chapters=chapters,
        studied=studied,
        findings=findings,
        tables={title: _table(one) for title, one in studied.items()},
        charts={title: b64encode(chart(one)).decode() for title, one in studied.items()},
    )
    return findings, page


def _table(studied: Studied) -> dict[str, dict[str, float]]:
    """For each trial, its figures by name."""
    study, outcomes, _ = studied
    if study.chart == "stages":
        return {label: outcome.stage_milliseconds() for label, outcome in outcomes.items()}
    measures = study.measures
    if study.chart == "lengths":
        measures = [f"{letter}@{length}" for letter in "PRF" for length in (1, 5, 10)]
    return {
        label: {measure: float(outcome.of(measure).mean()) for measure in measures}
        for label, outcome in outcomes.items()
    }
