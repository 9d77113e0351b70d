"""The `suggest` command: one draft, or a file of them."""

import codecs
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kg_hashtag.cli.control import listed_tags
from kg_hashtag.cli.load import AuthorColumn, DateColumn, DayFirst, Encoding, TextColumn, warn_of
from kg_hashtag.cli.options import AsJson, Assignments, Count, Home, assigned, open_home
from kg_hashtag.cli.output import say, say_json, say_table, warn
from kg_hashtag.cli.tags import At, Author
from kg_hashtag.errors import InputError
from kg_hashtag.methods.table import DEFAULT_METHOD, METHODS
from kg_hashtag.records.limits import MAX_POST_CHARACTERS
from kg_hashtag.records.posts import Post
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.records.suggestions import Suggestion

if TYPE_CHECKING:
    from kg_hashtag.readers.drafts import DraftFile
    from kg_hashtag.recommender import Recommender

commands = typer.Typer()

_METHOD_LIST = "\b\nMethods:\n" + "\n".join(
    f"  {name:<12} {entry.summary}" for name, entry in METHODS.items()
)

Text = Annotated[str | None, typer.Argument(help="The draft, or - for standard input.")]
MethodName = Annotated[str, typer.Option(help="One of the methods below.")]
MinScore = Annotated[
    float | None, typer.Option(help="Hide lower scores; 0 shows all. [default: the method's own]")
]
Explain = Annotated[bool, typer.Option("--explain", help="Say why, for each hashtag.")]
Exclude = Annotated[
    list[str] | None, typer.Option(help="A hashtag or pattern to leave out; may be repeated.")
]
PlatformName = Annotated[
    str | None,
    typer.Option(help="Only hashtags that are valid and fit on x, mastodon, bluesky or instagram."),
]
FromFiles = Annotated[
    list[Path] | None,
    typer.Option("--from", help="Go by this file's posts, storing nothing; may be repeated."),
]
Batch = Annotated[Path | None, typer.Option(help="A file of drafts, in place of TEXT.")]
Out = Annotated[
    Path | None,
    typer.Option(help="Where a --batch spreadsheet is written back. [default: NAME-tagged]"),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace that file if it exists.")]


@commands.command(epilog=_METHOD_LIST)
def suggest(
    text: Text = None,
    k: Count = 5,
    author: Author = None,
    at: At = None,
    method: MethodName = DEFAULT_METHOD,
    assignments: Assignments = None,
    min_score: MinScore = None,
    explain: Explain = False,
    exclude: Exclude = None,
    platform: PlatformName = None,
    from_files: FromFiles = None,
    batch: Batch = None,
    out: Out = None,
    overwrite: Overwrite = False,
    text_column: TextColumn = None,
    author_column: AuthorColumn = None,
    date_column: DateColumn = None,
    day_first: DayFirst = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """Suggest hashtags for a draft."""
    if (text is None) == (batch is None):
        raise InputError("Give either a draft (- reads standard input) or --batch FILE.")
    if out and not batch:
        raise InputError("--out is where --batch writes. Give --batch FILE too.")
    wishes: dict[str, Any] = {
        "method": method,
        "min_score": min_score,
        "settings": assigned(assignments),
        "exclude": listed_tags([listed for listed in exclude or [] if listed]),
        "platform": platform,
    }
    reading: dict[str, Any] = {
        "text_column": text_column,
        "author_column": author_column,
        "date_column": date_column,
        "day_first": day_first,
        "encoding": encoding,
    }
    with _recommender(home, from_files, {} if batch else reading) as recommender:
        if batch:
            drafts = _read_drafts(batch, ReadOptions(**reading), author, at)
            posts = drafts.posts
        else:
            posts = [Post(_typed_draft(encoding) if text == "-" else text or "", author, at)]
        answers = recommender.suggest_many(posts, k, explain=explain, **wishes)
        if batch:
            # An author's habits would fill the place of a record that was left out.
            answers = [
                found if post.text else [] for post, found in zip(posts, answers, strict=True)
            ]
        if posts and not any(answers):
            first = posts[0]
            warn(
                recommender.why_no_suggestions(first.text, first.author, first.created_at, **wishes)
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
    home: Path | None, files: list[Path] | None, reading: dict[str, Any]
) -> Iterator["Recommender"]:
    from kg_hashtag.recommender import Recommender

    with Recommender.temporary() if files else open_home(home) as recommender:
        if files:
            warn_of(recommender.load(*files, **reading).problems)
        yield recommender


def _write_back(
    drafts: "DraftFile", answers: list[list[Suggestion]], out: Path, overwrite: bool
) -> None:
    from kg_hashtag.disk.writing import new_file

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
        {"tag": each.tag, "score": each.score} | ({"reasons": each.reasons} if explain else {})
        for each in found
    ]


def _say_suggestions(found: list[Suggestion]) -> None:
    rows = []
    for suggestion in found:
        first, *others = suggestion.reasons or ("",)
        rows.append((f"#{suggestion.tag}", f"{suggestion.score:.3f}", first))
        rows += [("", "", reason) for reason in others]
    say_table(rows)
