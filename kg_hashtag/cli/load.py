"""The `load` command."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Annotated

import typer

from kg_hashtag.cli.options import AsJson, Home, open_home, spread
from kg_hashtag.cli.output import say, say_json, warn
from kg_hashtag.records.arguments import values_of
from kg_hashtag.records.posts import LoadReport, Skipped
from kg_hashtag.records.reading import ReadOptions

commands = typer.Typer()

SECONDS_BEFORE_BAR = 0.5
PROBLEMS_SHOWN = 10


@commands.command()
@spread
def load(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Files, archives or folders; - is standard input."),
    ],
    reading: ReadOptions,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Load posts: an export as it was downloaded, a spreadsheet, JSON or plain text."""
    with open_home(home) as recommender, _progress_bar() as progress:
        report = recommender.load(*files, progress=progress, **values_of(reading))
    warn_of(report.problems)
    if as_json:
        say_json(report)
    else:
        _describe(report)


def warn_of(problems: list[Skipped]) -> None:
    from kg_hashtag.readers.problems import described

    for problem in problems[:PROBLEMS_SHOWN]:
        warn(f"Skipped {described(problem)}")
    if len(problems) > PROBLEMS_SHOWN:
        warn(f"Those are the first {PROBLEMS_SHOWN} bad records.")


def _describe(report: LoadReport) -> None:
    changes = {"added": report.added, "edited": report.edited, "deleted": report.deleted}
    say(
        f"Read {_counted(report.posts, 'post')}, {report.tagged:,} with hashtags"
        f" ({_counted(report.distinct_tags, 'distinct tag')}): "
        + (", ".join(f"{n:,} {change}" for change, n in changes.items() if n) or "nothing new")
        + "."
    )
    if report.skipped:
        reasons = sorted(report.skipped.items(), key=lambda item: -item[1])
        say("Left out: " + ", ".join(f"{reason} {n:,}" for reason, n in reasons) + ".")
    if report.posts and report.undated == report.posts:
        warn("Found no dates. If a column has them, load the file again with --date-column.")
    elif report.undated:
        warn(f"Without a date: {_counted(report.undated, 'post')}.")
    if report.future:
        warn(
            f"Dated in the future, and not counted until then: {_counted(report.future, 'post')}."
            " If day and month are swapped, load the file again with --day-first or --month-first."
        )
    if report.skipped.keys() & {"followers only", "not public"}:
        warn("If the posts that are not public are your own, --include-restricted takes them.")
    if report.posts and not report.tagged:
        warn("None of these posts has a hashtag. If a column lists them, give --tags-column.")


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    """A bar that appears only on a terminal, and only once a load has proved to be long."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True)
    task = bar.add_task("Reading")
    appears_at = time.monotonic() + SECONDS_BEFORE_BAR

    with ExitStack() as shown:

        def advance(done: int, total: int) -> None:
            stage = "Reading" if done < total else "Indexing"
            bar.update(task, completed=done, total=total, description=stage)
            if not bar.live.is_started and time.monotonic() >= appears_at:
                shown.enter_context(bar)

        yield advance
