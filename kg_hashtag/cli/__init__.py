"""The `kg-hashtag` command. Its modules import nothing heavy until a command runs."""

import atexit
import gc
import os
import sys

import typer

from kg_hashtag.cli import evaluate, feeds, graph, knowledge, posts, serve, suggest, tags
from kg_hashtag.cli.options import Home
from kg_hashtag.cli.output import warn
from kg_hashtag.disk.home import HOME_VARIABLE
from kg_hashtag.errors import KgHashtagError

app = typer.Typer(
    help="Load the posts you have and get the right hashtags for a draft, with reasons.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in (posts, feeds, suggest, tags, graph, knowledge, evaluate, serve):
    app.add_typer(module.commands)


@app.callback()
def _choose_home(home: Home = None) -> None:
    # `--home` may stand before the command's name as well as after it.
    if home:
        os.environ[HOME_VARIABLE] = str(home)


def main() -> None:
    # Imports and loads make millions of objects and little garbage: collecting less often,
    # and not at all on the way out, saves a fifth of a short command's time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        app()
    except KgHashtagError as error:
        warn(f"Error: {error}")
        sys.exit(1)
