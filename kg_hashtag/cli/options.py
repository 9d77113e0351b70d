"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kg_hashtag.disk.home import HOME_VARIABLE
from kg_hashtag.errors import InputError

if TYPE_CHECKING:
    from kg_hashtag.recommender import Recommender

Home = Annotated[
    Path | None,
    typer.Option(help=f"The data folder. [default: {HOME_VARIABLE}, else the user data folder]"),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Count = Annotated[int, typer.Option("-k", "--k", help="How many hashtags at most.")]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="A setting; may be repeated."),
]


def open_home(home: Path | None) -> "Recommender":
    from kg_hashtag.recommender import Recommender

    return Recommender(home)


def assigned(assignments: list[str] | None) -> dict[str, str]:
    values = {}
    for assignment in assignments or []:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"{assignment!r} is not of the form NAME=VALUE.")
        values[name.strip()] = value
    return values
