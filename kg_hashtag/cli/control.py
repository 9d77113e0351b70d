"""Commands that decide what may be suggested and what is kept."""

from pathlib import Path
from typing import Annotated

import typer

from kg_hashtag.cli.options import AsJson, Home, open_home, verb_command
from kg_hashtag.cli.output import say, say_json, say_table, warn
from kg_hashtag.records.posts import ForgetReport
from kg_hashtag.verbs import requests

commands = typer.Typer()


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


@verb_command(commands, requests.Blocks)
@verb_command(commands, requests.Unblock)
@verb_command(commands, requests.Block)
def say_blocks(_: object, entries: list[str]) -> None:
    say("\n".join(f"#{entry}" for entry in entries) or "Nothing is blocked.")


@verb_command(commands, requests.Aliases)
@verb_command(commands, requests.Unalias)
@verb_command(commands, requests.Alias)
def say_aliases(_: object, targets: dict[str, str]) -> None:
    if targets:
        say_table((f"#{key}", "counts as", f"#{target}") for key, target in targets.items())
    else:
        say("There are no aliases.")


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
    def write(self, line: bytes) -> None:
        say(line.decode().removesuffix("\n"))
