"""Commands that put posts in, and take them out."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from kg_hashtag.cli.options import AsJson, Home, open_home, spread, verb_command
from kg_hashtag.cli.output import say, say_json, say_lines, say_table, warn
from kg_hashtag.records.arguments import values_of
from kg_hashtag.records.posts import ForgetReport, LoadReport, Skipped
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.verbs import requests

commands = typer.Typer()

SECONDS_BEFORE_BAR = 0.5
PROBLEMS_SHOWN = LAYOUTS_SHOWN = 10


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
    changes["with new likes or reposts"] = report.recounted
    say(
        f"Read {_counted(report.posts, 'post')}, {report.tagged:,} with hashtags"
        f" ({_counted(report.distinct_tags, 'distinct tag')}): "
        + (", ".join(f"{n:,} {change}" for change, n in changes.items() if n) or "nothing new")
        + "."
    )
    for one in report.layouts[:LAYOUTS_SHOWN]:
        files = one.file + (f" and {one.files - 1:,} more" if one.files > 1 else "")
        fields = ", ".join(f"{part} from {path!r}" for part, path in one.fields.items())
        say(f"Layout of {files}: {one.layout}; {fields}.")
    if len(report.layouts) > LAYOUTS_SHOWN:
        say(f"Those are the first {LAYOUTS_SHOWN} layouts; --json lists all.")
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


@commands.command(help=requests.Stats.__doc__)
def stats(as_json: AsJson = False, home: Home = None) -> None:
    with open_home(home) as recommender:
        held, folder = recommender.stats(), recommender.corpus.folder
    if as_json:
        say_json(held)
        return
    rows = [
        ("Data folder", str(folder)),
        ("Posts", f"{held.posts:,}"),
        ("With hashtags", f"{held.tagged:,}"),
        ("Distinct hashtags", f"{held.distinct_tags:,}"),
        ("Authors", f"{held.authors:,}"),
    ]
    if held.first_post and held.last_post:
        rows.append(("Dates", f"{held.first_post.date()} to {held.last_post.date()}"))
    rows += [("Source", f"{path} ({posts:,} posts)") for path, posts in held.sources.items()]
    say_table(rows)


@verb_command(commands, requests.Forget)
def say_forgotten(_: object, report: ForgetReport) -> None:
    if report.forgotten or report.kept:
        kept = f" Kept, as another file or `add` gave them too: {report.kept:,}."
        say(f"Posts forgotten: {report.forgotten:,}.{kept if report.kept else ''}")
    else:
        warn("No stored post matches, so nothing was forgotten.")


@commands.command()
def export(
    file: Annotated[
        Path,
        typer.Argument(help="A new file, compressed if it ends in .gz or .zst, or - to print."),
    ] = Path("-"),
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file.")] = False,
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """Write all posts as JSON Lines that `load` reads back."""
    with open_home(home) as recommender:
        if str(file) == "-":
            recommender.export(_Printer())
            return
        posts = recommender.export(file, overwrite=overwrite)
    if as_json:
        say_json({"posts": posts, "file": str(file)})
    else:
        say(f"Posts written to {file}: {posts:,}.")


class _Printer:
    def write(self, lines: bytes) -> None:
        say_lines(lines)
