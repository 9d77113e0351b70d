"""`evaluate` and `experiments`: how well methods find the hashtags of a file's held-out posts."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kg_hashtag.cli.options import AsJson, Assignments, Home, assigned, folder_of, spread
from kg_hashtag.cli.output import say, say_json, say_table, warn
from kg_hashtag.cli.posts import warn_of
from kg_hashtag.disk.writing import new_file
from kg_hashtag.methods.table import DEFAULT_METHOD, METHODS
from kg_hashtag.records.evaluation import Plan, Protocol, Result, Window
from kg_hashtag.records.reading import ReadOptions

if TYPE_CHECKING:
    from kg_hashtag.evaluation.testbed import Testbed

commands = typer.Typer()

File = Annotated[Path, typer.Argument(help="A file of posts. Nothing of it is stored.")]
Validation = Annotated[
    bool, typer.Option("--validation", help="Ask queries set apart for tuning, not the test ones.")
]
Seed = Annotated[int, typer.Option(min=0, help="For drawing queries.")]


@commands.command()
@spread
def evaluate(
    file: File,
    method: Annotated[
        list[str] | None,
        typer.Option(help=f"May be repeated; the first is the baseline. {', '.join(METHODS)}."),
    ] = None,
    assignments: Assignments = None,
    protocol: Annotated[
        Protocol | None,
        typer.Option(help="[default: live, or blocks if a method works from a snapshot]"),
    ] = None,
    validation: Validation = False,
    author: Annotated[bool, typer.Option(help="Tell methods who wrote the query.")] = True,
    keep_words: Annotated[
        bool, typer.Option("--keep-words", help="Hashtags inside a sentence stay as plain words.")
    ] = False,
    queries: Annotated[int | None, typer.Option(help="Ask only a sample of this many.")] = None,
    window: Annotated[Window, typer.Option(help="For the window protocol.")] = Window.WEEK,
    keep_duplicates: Annotated[
        bool,
        typer.Option("--keep-duplicates", help="Let a randomly drawn query learn from its copies."),
    ] = False,
    seed: Seed = 0,
    write_queries: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Only write the queries, for another system."),
    ] = None,
    predictions: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Another system's answers; may be repeated."),
    ] = None,
    details: Annotated[bool, typer.Option("--details", help="Print every figure.")] = False,
    *,
    reading: ReadOptions,
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """Hide the hashtags of some of a file's posts, and measure how well methods find them."""
    from kg_hashtag.evaluation import exchange
    from kg_hashtag.evaluation.testbed import default_protocol, systems_of

    systems = systems_of(method or [DEFAULT_METHOD], assigned(assignments))
    plan = Plan(
        protocol=protocol or default_protocol(systems),
        validation=validation,
        author=author,
        keep_words=keep_words,
        queries=queries,
        window=window,
        keep_duplicates=keep_duplicates,
        seed=seed,
    )
    with _testbed(file, reading, home) as testbed:
        if write_queries:
            count = exchange.write_queries(testbed, plan, write_queries)
            if as_json:
                say_json({"queries": count, "protocol": plan.protocol})
            else:
                say(f"Wrote {count:,} {plan.protocol} queries to {write_queries}.")
            return
        runs = [exchange.read_predictions(testbed, plan, path) for path in predictions or []]
        results = testbed.evaluate([*runs, *systems], plan)
    if as_json:
        say_json(results)
        return
    say(f"{results[0].queries:,} {'validation' if validation else 'test'} queries, {plan.protocol}")
    _say_summary(results)
    if details:
        for result in results:
            _say_details(result)


@commands.command()
@spread
def experiments(
    file: File,
    out: Annotated[Path, typer.Option(help="Where the report goes.")] = Path("experiments.html"),
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace that file.")] = False,
    queries: Annotated[int, typer.Option(help="At most this many for each trial.")] = 500,
    categories: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Hashtags, each with a category, for that filter."),
    ] = None,
    validation: Validation = False,
    seed: Seed = 0,
    *,
    reading: ReadOptions,
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """Repeat both papers' experiments on a file of posts, and write an HTML report with plots."""
    from kg_hashtag.research.experiments.report import run_experiments

    def progress(done: int, total: int) -> None:
        warn(f"{done} of {total} trials done.")

    plan = Plan(validation=validation, queries=queries, seed=seed)
    # The report's place is claimed first, so that a refusal does not come after all the work.
    with new_file(out, overwrite=overwrite) as unfinished, _testbed(file, reading, home) as testbed:
        findings, page = run_experiments(testbed, file.name, plan, categories, progress)
        unfinished.write_text(page, "utf-8", "replace")
    warn(f"Wrote {out}.")
    if as_json:
        say_json(findings)
    else:
        say_table([finding.verdict, finding.claim] for finding in findings)


@contextmanager
def _testbed(file: Path, reading: ReadOptions, home: Path | None) -> Iterator["Testbed"]:
    from kg_hashtag.evaluation.testbed import Testbed
    from kg_hashtag.readers import read

    with Testbed.open(read(str(file), reading), folder_of(home)) as testbed:
        warn_of(testbed.report.problems)
        if names := [ontology.name for ontology, _ in testbed.imports if ontology.file]:
            warn(f"With the data folder's knowledge: {', '.join(names)}.")
        yield testbed


def _say_summary(results: Sequence[Result]) -> None:
    rows = [["", "P@1", "R@5", "MRR", "nDCG", "coverage", "calibration error", "ms a query"]]
    for one in results:
        figures = [one.p_at_1, one.r_at_5, one.mrr, one.ndcg, one.coverage, one.calibration_error]
        cost = "-" if one.cpu_seconds is None else f"{1000 * one.cpu_seconds / one.queries:.2f}"
        rows.append([one.system, *_shares(figures), cost])
    say_table(rows)
    if leads := [(one.system, one.lead) for one in results if one.lead]:
        say(f"\nLead over {results[0].system}, with its 95% interval")
        say_table([name, f"P@1 {lead.p_at_1}", f"R@5 {lead.r_at_5}"] for name, lead in leads)


def _say_details(result: Result) -> None:
    say(f"\n{result.system}")
    curves = {
        "precision": result.precision,
        "precision if covered": result.covered_precision,
        "recall": result.recall,
        "F": result.f1,
    }
    lengths = ["at", *range(1, len(result.recall) + 1)]
    say_table([lengths, *([name, *_shares(curve)] for name, curve in curves.items())])
    say()
    bands = ([band.uses, band.tags, *_shares([band.r_at_5])] for band in result.by_frequency)
    say_table([["known uses", "hashtags", "R@5"], *bands])
    say()
    groups = {"spelled out": result.spelled_out, "not spelled out": result.not_spelled_out}
    rows = ([name, one.queries, *_shares([one.p_at_1, one.r_at_5])] for name, one in groups.items())
    say_table([["a true hashtag is", "queries", "P@1", "R@5"], *rows])


def _shares(values: Sequence[float | None]) -> list[str]:
    return ["-" if value is None else f"{value:.3f}" for value in values]
