"""`collection`: listing and removing collections, and giving them tokens."""

from typing import Annotated

import typer

from kg_hashtag.cli.options import AsJson, WholeHome
from kg_hashtag.cli.output import say, say_json, say_table, warn
from kg_hashtag.disk.collections import Collections
from kg_hashtag.disk.home import data_folder
from kg_hashtag.errors import InputError

commands = typer.Typer()
collection = typer.Typer(no_args_is_help=True)
commands.add_typer(
    collection, name="collection", help="List and remove separate sets of posts, and guard them."
)

Name = Annotated[str, typer.Argument(help="As `collection list` shows it.")]


@collection.command("list")
def list_collections(as_json: AsJson = False, home: WholeHome = None) -> None:
    """List the collections."""
    found = Collections(data_folder(home)).listed()
    if as_json:
        say_json(found)
    elif found:
        say_table((one.name, "has a token" if one.has_token else "") for one in found)
    else:
        warn("There are no collections. `kg-hashtag load FILE --collection NAME` makes one.")


@collection.command()
def remove(name: Name, home: WholeHome = None) -> None:
    """Erase a collection for good, with its token."""
    if not Collections(data_folder(home)).remove(name):
        raise InputError(f"There is no collection {name!r}. See `kg-hashtag collection list`.")
    say(f"Removed {name}.")


@collection.command()
def issue_token(name: Name, home: WholeHome = None) -> None:
    """Print a new token, which opens this collection alone. It replaces any other."""
    say(Collections(data_folder(home)).issue_token(name))
    warn("Keep it now: only its hash is stored.")


@collection.command()
def revoke_token(name: Name, home: WholeHome = None) -> None:
    """Take a collection's token away."""
    if not Collections(data_folder(home)).revoke_token(name):
        raise InputError(f"{name!r} has no token. See `kg-hashtag collection list`.")
    say(f"The token of {name} is revoked.")
