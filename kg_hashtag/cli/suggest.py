"""The `suggest` command: one draft, or a file of them."""

import codecs
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kg_hashtag.cli.feeds import own_author
from kg_hashtag.cli.options import AsJson, Home, open_home, spread
from kg_hashtag.cli.output import say, say_json, say_table, warn
from kg_hashtag.cli.posts import warn_of
from kg_hashtag.disk.writing import new_file
from kg_hashtag.errors import InputError
from kg_hashtag.methods.table import METHODS
from kg_hashtag.records.arguments import values_of
from kg_hashtag.records.limits import MAX_POST_CHARACTERS
from kg_hashtag.records.posts import Post
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.records.suggestions import Suggestion
from kg_hashtag.verbs import requests
from kg_hashtag.verbs.request import Arguments

if TYPE_CHECKING:
    from kg_hashtag.readers.drafts import DraftFile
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
Batch = Annotated[Path | None, typer.Option(help="A file of drafts, in place of TEXT.")]
Out = Annotated[
    Path | None,
    typer.Option(help="Where a --batch spreadsheet is written back. [default: NAME-tagged]"),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace that file if it exists.")]


class Circumstances(Arguments):
    """Of the draft, or of those in a batch that do not give their own."""

    author: requests.Author = None
    at: requests.At = None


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
    author, at, explain = written.author, written.at, ranking.explain
    # With a batch, the columns and the encoding are those of the drafts.
    of_posts = ReadOptions(include_restricted=reading.include_restricted) if batch else reading
    with _recommender(home, from_files, of_posts) as recommender:
        if me is not None:
            account = own_author(recommender, me)
            author = author or account
        if batch:
            drafts = _read_drafts(batch, reading, author, at)
            posts = drafts.posts
        else:
            posts = [
                Post(_typed_draft(reading.encoding) if text == "-" else text or "", author, at)
            ]
        answers = recommender.suggest_many(posts, **values_of(ranking))
        if batch:
            # An author's habits would fill the place of a record that was left out.
            answers = [
                found if post.text else [] for post, found in zip(posts, answers, strict=True)
            ]
        if posts and not any(answers):
            first, choice = posts[0], values_of(ranking, requests.Choice)
            warn(
                recommender.why_no_suggestions(first.text, first.author, first.created_at, **choice)
            )
    if batch and not (out or as_json) and drafts.suffix and str(batch) != "-":
        out = batch.with_name(f"{batch.stem}-tagged{drafts.suffix}")
    if out:
        _write_back(drafts, answers, out, overwrite)
    if as_json:
        plain = [_plain(found, explain) for found in answers]
        say_json(plain if batch else plain[0])
        return
    for found in answers:
        if batch and (explain or not out):
            say(_in_one_line(found))
        if explain or not batch:
            _say_suggestions(found)


def _typed_draft(encoding: str | None) -> str:
    try:
        typed = codecs.getreader(encoding or "utf-8-sig")(sys.stdin.buffer)
        # Just enough for a draft that is too long to be refused as such.
        return typed.read(2 * MAX_POST_CHARACTERS).rstrip("\r\n")
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"Standard input is not {encoding or 'UTF-8'} text. Name its encoding with --encoding."
        ) from error


def _read_drafts(
    file: Path, options: ReadOptions, author: str | None, at: datetime | None
) -> "DraftFile":
    from kg_hashtag.readers.drafts import read_drafts

    drafts = read_drafts(file, options)
    warn_of(drafts.problems)
    for post in drafts.posts:
        post.author, post.created_at = post.author or author, post.created_at or at
    return drafts


@contextmanager
def _recommender(
    home: Path | None, files: list[Path] | None, reading: ReadOptions
) -> Iterator["Recommender"]:
    from kg_hashtag.recommender import Recommender

    with Recommender.temporary() if files else open_home(home) as recommender:
        if files:
            warn_of(recommender.load(*files, **values_of(reading)).problems)
        yield recommender


def _write_back(
    drafts: "DraftFile", answers: list[list[Suggestion]], out: Path, overwrite: bool
) -> None:
    if drafts.suffix is None:
        raise InputError("Only a spreadsheet can be written back. Leave out --out.")
    if out.suffix.lower() != drafts.suffix:
        raise InputError(f"The drafts are written back as {drafts.suffix}: end --out with that.")
    with new_file(out, overwrite=overwrite) as unfinished:
        unfinished.write_bytes(drafts.with_tags([_in_one_line(found) for found in answers]))
    warn(f"Wrote {out}: hashtags for {sum(map(bool, answers)):,} of {len(answers):,} drafts.")


def _in_one_line(found: list[Suggestion]) -> str:
    return " ".join(f"#{suggestion.tag}" for suggestion in found)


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
