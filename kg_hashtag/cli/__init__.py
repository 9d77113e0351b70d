"""The `kg-hashtag` command. Its modules import nothing heavy until a command runs."""

import atexit
import gc
import os
import sys
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

from kg_hashtag.cli.options import CollectionName, Home, chosen_collection, offer_collections
from kg_hashtag.cli.output import warn
from kg_hashtag.disk.home import HOME_VARIABLE
from kg_hashtag.errors import KgHashtagError

MODULES = (
    "posts",
    "suggest",
    "tags",
    "graph",
    "feeds",
    "knowledge",
    "evaluate",
    "collections",
    "serve",
    "assistants",
)
"""Each has `commands`. Help lists them in this order, and the everyday ones come first."""

_PLAIN: dict[str, Any] = {"rich_markup_mode": None, "pretty_exceptions_enable": False}


class _Commands(TyperGroup):
    """Reads the modules only as far as the one with the command that is asked for."""

    _modules_read = 0

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        while cmd_name not in self.commands and self._modules_read < len(MODULES):
            holder = typer.Typer(**_PLAIN)
            holder.add_typer(import_module(f"{__name__}.{MODULES[self._modules_read]}").commands)
            offer_collections(holder)
            self.commands.update(typer.main.get_group(holder).commands)
            self._modules_read += 1
        return self.commands.get(cmd_name)

    def list_commands(self, ctx: Any) -> list[str]:
        self.get_command(ctx, "")
        return list(self.commands)


app = typer.Typer(
    cls=_Commands,
    help="Load the posts you have and get the right hashtags for a draft, with reasons.",
    no_args_is_help=True,
    **_PLAIN,
)


@app.callback()
def _choose_home(home: Home = None, collection: CollectionName = None) -> None:
    # Both may stand before the command's name as well as after it.
    chosen_collection.set(collection)
    if home:
        os.environ[HOME_VARIABLE] = str(home)


def main() -> None:
    # Imports and loads make millions of objects and little garbage: collecting less often,
    # and not at all on the way out, saves a fifth of a short command's time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        app()
    except KgHashtagError as error:
        warn(f"Error: {error}")
        sys.exit(1)
