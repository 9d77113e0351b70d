"""The `suggest` command: one draft, or a file of them."""

import codecs
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kg_hashtag.cli.feeds import own_author
from kg_hashtag.cli.options import AsJson, Home, open_home, spread
from kg_hashtag.cli.output import say, say_json, say_table, warn
from kg_hashtag.cli.posts import PROBLEMS_SHOWN, warn_of
from kg_hashtag.disk.writing import new_file
from kg_hashtag.errors import InputError
from kg_hashtag.methods.table import METHODS
from kg_hashtag.records.arguments import values_of
from kg_hashtag.records.calendar import Calendar, CalendarRow
from kg_hashtag.records.limits import MAX_POST_CHARACTERS
from kg_hashtag.records.posts import Post
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.records.suggestions import Suggestion, in_one_line
from kg_hashtag.verbs import requests
from kg_hashtag.verbs.calendar_options import CalendarColumns, Circumstances

if TYPE_CHECKING:
    from kg_hashtag.recommender import Recommender

commands = typer.Typer()

_METHOD_LIST = "\b\nMethods:\n" + "\n".join(
    f"  {name:<12} {entry.summary}" for name, entry in METHODS.items()
)

Text = Annotated[str | None, typer.Argument(help="The draft, or - for standard input.")]
FromFiles = Annotated[
    list[Path] | None,
    typer.Option("--from", help="Go by this file's posts, storing nothing; may be repeated."),
]
Me = Annotated[
    str | None,
    typer.Option(metavar="ACCOUNT", help="Write as this account of yours, and follow it."),
]
Batch = Annotated[
    Path | None, typer.Option(help="A calendar or another file of drafts, in place of TEXT.")
]
Out = Annotated[
    Path | None,
    typer.Option(help="Where a --batch spreadsheet is written back. [default: NAME-tagged]"),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace that file if it exists.")]


@commands.command(epilog=_METHOD_LIST)
@spread
def suggest(
    text: Text = None,
    *,
    written: Circumstances,
    ranking: requests.Ranking,
    me: Me = None,
    from_files: FromFiles = None,
    batch: Batch = None,
    columns: CalendarColumns,
    out: Out = None,
    overwrite: Overwrite = False,
    reading: ReadOptions,
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """Suggest hashtags for a draft."""
    if (text is None) == (batch is None):
        raise InputError("Give either a draft (- reads standard input) or --batch FILE.")
    if out and not batch:
        raise InputError("--out is where --batch writes. Give --batch FILE too.")
    if not batch and (columns.captions or columns.platform_column):
        raise InputError("--captions and --platform-column are for a file. Give --batch FILE too.")
    # With a batch, the columns and the encoding are those of the drafts.
    of_posts = ReadOptions(include_restricted=reading.include_restricted) if batch else reading
    with _recommender(home, from_files, of_posts) as recommender:
        if me is not None:
            account = own_author(recommender, me)
            written.author = written.author or account
        if batch is None:
            typed = _typed_draft(reading.encoding) if text == "-" else text or ""
            draft = Post(typed, written.author, written.at)
            [found] = recommender.suggest_many([draft], **values_of(ranking))
            if not found:
                _say_why_not(recommender, draft, ranking)
            say_json(_plain(found, ranking.explain)) if as_json else _say_suggestions(found)
            return
        options = values_of(written) | values_of(ranking) | values_of(columns) | values_of(reading)
        calendar = recommender.suggest_calendar(batch, **options)
        _warn_about(calendar)
        if calendar.rows and not any(row.suggestions for row in calendar.rows):
            first = calendar.rows[0]
            there = replace(ranking, platform=",".join(first.platforms) or None)
            _say_why_not(recommender, first.draft, there)
    if not (out or as_json) and calendar.name and str(batch) != "-":
        out = batch.with_name(calendar.name)
    if out:
        _write_back(calendar, out, overwrite)
    if as_json:
        say_json([_plain_row(row, columns.captions, ranking.explain) for row in calendar.rows])
    elif ranking.explain or not out:
        for row in calendar.rows:
            say(row.caption if columns.captions else in_one_line(row.suggestions))
            if ranking.explain:
                _say_suggestions(row.suggestions)


def _typed_draft(encoding: str | None) -> str:
    try:
        typed = codecs.getreader(encoding or "utf-8-sig")(sys.stdin.buffer)
        # Just enough for a draft that is too long to be refused as such.
        return typed.read(2 * MAX_POST_CHARACTERS).rstrip("\r\n")
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"Standard input is not {encoding or 'UTF-8'} text. Name its encoding with --encoding."
        ) from error


@contextmanager
def _recommender(
    home: Path | None, files: list[Path] | None, reading: ReadOptions
) -> Iterator["Recommender"]:
    from kg_hashtag.recommender import Recommender

    with Recommender.temporary() if files else open_home(home) as recommender:
        if files:
            warn_of(recommender.load(*files, **values_of(reading)).problems)
        yield recommender


def _say_why_not(recommender: "Recommender", draft: Post, ranking: requests.Ranking) -> None:
    choice = values_of(ranking, requests.Choice)
    warn(recommender.why_no_suggestions(draft.text, draft.author, draft.created_at, **choice))


def _warn_about(calendar: Calendar) -> None:
    warn_of(calendar.problems)
    noted = [(number, row) for number, row in enumerate(calendar.rows, 1) if row.note]
    for number, row in noted[:PROBLEMS_SHOWN]:
        warn(f"Check {row.place or f'draft {number}'}: {row.note}")
    if len(noted) > PROBLEMS_SHOWN:
        warn(
            f"Those are the first {PROBLEMS_SHOWN} of {len(noted):,} notes; --captions writes all."
        )


def _write_back(calendar: Calendar, out: Path, overwrite: bool) -> None:
    if calendar.name is None or calendar.content is None:
        raise InputError("Only a spreadsheet can be written back. Leave out --out.")
    if out.suffix.lower() != (suffix := Path(calendar.name).suffix):
        raise InputError(f"The drafts are written back as {suffix}: end --out with that.")
    with new_file(out, overwrite=overwrite) as unfinished:
        unfinished.write_bytes(calendar.content)
    tagged = sum(bool(row.suggestions) for row in calendar.rows)
    warn(f"Wrote {out}: hashtags for {tagged:,} of {len(calendar.rows):,} drafts.")


def _plain_row(row: CalendarRow, captions: bool, explain: bool) -> object:
    found = _plain(row.suggestions, explain)
    about = {"caption": row.caption, "note": row.note, "platforms": row.platforms}
    return about | {"suggestions": found} if captions else found


def _plain(found: list[Suggestion], explain: bool) -> list[dict[str, object]]:
    return [
        {"tag": each.tag, "score": each.score, "kind": each.kind}
        | ({"reasons": each.reasons} if explain else {})
        for each in found
    ]


def _say_suggestions(found: list[Suggestion]) -> None:
    rows: list[tuple[str, ...]] = []
    for suggestion in found:
        first, *others = suggestion.reasons or ("",)
        rows.append((f"#{suggestion.tag}", f"{suggestion.score:.3f}", suggestion.kind, first))
        rows += [("", "", "", reason) for reason in others]
    say_table(rows)
