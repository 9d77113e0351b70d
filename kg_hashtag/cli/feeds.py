"""Commands that follow accounts, hashtags and feeds."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from kg_hashtag.cli.options import AsJson, Home, open_home
from kg_hashtag.cli.output import say, say_json, say_table, warn
from kg_hashtag.records.feeds import (
    HISTORY_OF_A_HASHTAG,
    MINUTES_BETWEEN_REFRESHES,
    Follow,
    RefreshReport,
)

if TYPE_CHECKING:
    from kg_hashtag.recommender import Recommender

commands = typer.Typer()

SECONDS_BEFORE_A_SUGGESTION = 10
NOTHING_FOLLOWED = "Nothing is followed. See `kg-hashtag follow --help`."
_SOURCES = """\b
A source is one of:
  @ann@mastodon.example      A Mastodon account, or its address
  '#birds@mastodon.example'  A hashtag as that server sees it, or its address
  ann.bsky.social            A Bluesky account, its address or its DID
  https://blog.example/feed  An RSS or Atom feed"""

Source = Annotated[str, typer.Argument(help="An account, a hashtag or a feed.")]
Seconds = Annotated[
    float | None,
    typer.Option(help="Stop a source after about this long. The next refresh carries on."),
]


@commands.command(epilog=_SOURCES)
def follow(
    source: Source,
    mine: Annotated[
        bool, typer.Option("--mine", help="It is yours: take it even if it keeps out of searches.")
    ] = False,
    limit: Annotated[
        int | None,
        typer.Option(
            help=f"How many past posts to read. [default: all; {HISTORY_OF_A_HASHTAG} of a hashtag]"
        ),
    ] = None,
    every: Annotated[
        float | None,
        typer.Option(
            metavar="MINUTES",
            help=f"How often a service refreshes it. [default: {MINUTES_BETWEEN_REFRESHES:g}]",
        ),
    ] = None,
    seconds: Seconds = None,
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """Fetch the public posts of an account, a hashtag or a feed, and keep up with it."""
    with open_home(home) as recommender:
        report = recommender.follow(source, mine=mine, limit=limit, every=every, seconds=seconds)
    say_json(report) if as_json else say(_summary(report))
    _warn_if_unfinished(report)
    if report.author and not as_json:
        say(f"To write as this author, give `suggest` the option --author {report.author!r}.")


@commands.command()
def unfollow(source: Source, as_json: AsJson = False, home: Home = None) -> None:
    """Stop fetching a source. Its posts stay."""
    with open_home(home) as recommender:
        ended = recommender.unfollow(source)
    if as_json:
        say_json(ended)
    else:
        say(f"Unfollowed. Posts kept until `forget --source {ended.source!r}`: {ended.posts:,}.")


@commands.command()
def follows(as_json: AsJson = False, home: Home = None) -> None:
    """List what is followed."""
    with open_home(home) as recommender:
        followed = recommender.follows()
    if as_json:
        say_json(followed)
    elif followed:
        say_table((one.source, one.kind, f"{one.posts:,} posts", _state(one)) for one in followed)
    else:
        warn(NOTHING_FOLLOWED)


@commands.command()
def refresh(
    sources: Annotated[
        list[str] | None, typer.Argument(metavar="[SOURCE]...", help="By default all.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--everything", help="Read every post again.")
    ] = False,
    due: Annotated[
        bool, typer.Option("--due", help="Leave out what was refreshed lately.")
    ] = False,
    seconds: Seconds = None,
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """Fetch new posts, edits, deletions and counts of what is followed."""
    with open_home(home) as recommender:
        reports = recommender.refresh(
            *sources or (), everything=everything, due=due, seconds=seconds
        )
    if as_json:
        say_json(reports)
    elif not (reports or due):
        warn(NOTHING_FOLLOWED)
    for report in reports:
        if not as_json:
            say(_summary(report))
        _warn_if_unfinished(report)
    if any(report.error for report in reports):
        raise typer.Exit(1)


def own_author(recommender: "Recommender", source: str) -> str | None:
    """For `suggest --me`. Once it is followed, a server that is down only leaves it stale."""
    seconds = SECONDS_BEFORE_A_SUGGESTION
    if (known := recommender.follows(source)) and known[0].mine:
        reports = recommender.refresh(source, due=True, seconds=seconds)
    else:
        reports = [recommender.follow(source, mine=True, seconds=seconds)]
    for report in reports:
        if report.added:
            warn(_summary(report))
        _warn_if_unfinished(report, "Warning")
    return reports[0].author if reports else known[0].author


def _summary(report: RefreshReport) -> str:
    changes = {
        "added": report.added,
        "edited": report.edited,
        "deleted": report.deleted,
        "with new counts": report.recounted,
    }
    done = ", ".join(f"{count:,} {change}" for change, count in changes.items() if count)
    left_out = ", ".join(f"{reason} {count:,}" for reason, count in report.skipped.items())
    summary = f"{report.source}: {done or 'nothing changed'}."
    return f"{summary} Left out: {left_out}." if left_out and report.added else summary


def _warn_if_unfinished(report: RefreshReport, severity: str = "Error") -> None:
    if report.error:
        warn(f"{severity}: {report.source} is not up to date. {report.error}")
    elif report.paused_until:
        until = _local(report.paused_until)
        warn(f"The server of {report.source} asks for a pause. `refresh` carries on after {until}.")
    elif not report.is_complete:
        warn(f"There is more of {report.source} to fetch. `refresh` carries on.")


def _state(followed: Follow) -> str:
    if followed.error:
        return f"failing: {followed.error}"
    if followed.is_complete and followed.refreshed_at:
        return f"refreshed {_local(followed.refreshed_at)}"
    return "more to fetch"


def _local(when: datetime) -> str:
    return f"{when.astimezone():%Y-%m-%d %H:%M:%S}"
