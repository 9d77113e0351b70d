"""Commands whose arguments and flags are the fields of a request."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import MISSING, is_dataclass
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from kg_hashtag.cli.output import say_json, warn
from kg_hashtag.disk.collections import Collections
from kg_hashtag.disk.home import HOME_VARIABLE, data_folder
from kg_hashtag.errors import InputError
from kg_hashtag.records.arguments import Argument, arguments_of, time_of
from kg_hashtag.records.collections import checked_name
from kg_hashtag.verbs.request import Request, Result

if TYPE_CHECKING:
    from kg_hashtag.recommender import Recommender

_HOME_HELP = f"The data folder. [default: {HOME_VARIABLE}, else the user data folder]"
Home = Annotated[Path | None, typer.Option(help=_HOME_HELP)]
"""A command that takes this is given `--collection` too, which `open_home` obeys."""
WholeHome = Annotated[Path | None, typer.Option(help=_HOME_HELP)]
"""For a command that concerns the data folder with all its collections."""
CollectionName = Annotated[
    str | None, typer.Option(metavar="NAME", help="A separate set of posts in the data folder.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="A setting; may be repeated."),
]
Printer = Callable[[Any, Result], None]

chosen_collection = ContextVar[str | None]("collection", default=None)


def verb_command(
    commands: typer.Typer, kind: type[Request[Result]]
) -> Callable[[Printer[Result]], Printer[Result]]:
    """Make a verb's command from the function that prints its request's result as text."""

    def decorate(show: Printer[Result]) -> Printer[Result]:
        def run(asked: Request[Result], as_json: AsJson = False, home: Home = None) -> None:
            with open_home(home) as recommender:
                found = recommender.ask(asked)
            say_json(found) if as_json else show(asked, found)

        run.__annotations__["asked"] = kind  # Whose fields `spread` makes into flags.
        commands.command(kind.verb, help=kind.__doc__)(spread(run))
        return show

    return decorate


def spread(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command an argument or flag for each field of the dataclasses that it takes."""
    parameters = inspect.signature(command).parameters
    kinds: dict[str, Any] = {
        name: one.annotation for name, one in parameters.items() if is_dataclass(one.annotation)
    }
    flat: list[inspect.Parameter] = []
    for name, one in parameters.items():
        fields = arguments_of(kinds[name]).values() if name in kinds else None
        flat += [one.replace(kind=one.KEYWORD_ONLY)] if fields is None else map(_parameter, fields)

    @wraps(command, assigned=("__name__", "__doc__"))
    def run(**given: Any) -> None:
        for name, kind in kinds.items():
            values = {key: _value(one, given.pop(key)) for key, one in arguments_of(kind).items()}
            given[name] = kind(**values)
        command(**given)

    vars(run)["__signature__"] = inspect.Signature(flat)
    return run


def _parameter(argument: Argument) -> inspect.Parameter:
    """A required field is positional, and any other is a flag."""
    name, kind, default = argument.name, argument.kind, argument.default
    about, flags = argument.option.help, argument.option.flags
    hint: Any = list[str] if kind is Iterable else argument.hint if kind is Literal else kind
    if choices := argument.option.choices:
        hint, about = str, f"{about} One of: {', '.join(choices)}."
    if kind is Mapping:
        hint = Assignments
    elif default is MISSING:
        hint, default = Annotated[hint, typer.Argument(help=about)], inspect.Parameter.empty
    else:
        if kind is bool and default is False:
            flags = flags or (f"--{name.replace('_', '-')}",)  # With no --no-... beside it.
        if kind is Iterable:
            about, default = f"{about} May be repeated.", None
        reading: dict[str, Any] = {"metavar": "TIME", "parser": _time} if kind is datetime else {}
        hint = Annotated[hint | None, typer.Option(*flags, help=about, **reading)]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=hint)


def _time(text: str) -> datetime:
    try:
        return time_of(text)
    except InputError as error:
        raise typer.BadParameter(str(error)) from None


def _value(argument: Argument, given: Any) -> Any:
    if argument.kind is Mapping:
        return assigned(given)
    if argument.kind is Iterable:
        # One value may be a list itself: "#a #b" or "a,b". A blank one that is required is kept,
        # to be refused.
        listed = [one for one in given or [] if one or argument.default is MISSING]
        return [tag for one in listed for tag in one.replace(",", " ").split() or [one]]
    return given


def offer_collections(commands: typer.Typer) -> None:
    """Give `--collection` to each of these commands that takes a `Home`."""
    for group in commands.registered_groups:
        assert group.typer_instance
        offer_collections(group.typer_instance)
    for command in commands.registered_commands:
        assert command.callback
        if "takes_collection" not in vars(command.callback):
            command.callback = _with_collection(command.callback)


def _with_collection(command: Callable[..., None]) -> Callable[..., None]:
    parameters = dict(inspect.signature(command).parameters)
    takes_collection = "home" in parameters and parameters["home"].annotation is Home
    if takes_collection:
        parameters["collection"] = inspect.Parameter(
            "collection", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=CollectionName
        )

    @wraps(command, assigned=("__name__", "__doc__"))
    def run(collection: str | None = None, **given: Any) -> None:
        if (name := chosen_collection.get() if collection is None else collection) is None:
            return command(**given)
        if not takes_collection:
            raise InputError("This command concerns the whole data folder. Leave out --collection.")
        chosen_collection.set(checked_name(name))
        command(**given)
        if not Collections(data_folder(given["home"])).exists(name):
            warn(f"There is no collection {name!r} yet. See `kg-hashtag collection list`.")
        return None

    signature = inspect.Signature([*parameters.values()])
    vars(run).update(__signature__=signature, takes_collection=takes_collection)
    return run


def folder_of(home: Path | None) -> Path:
    """The data folder, or the chosen collection's within it."""
    name = chosen_collection.get()
    return Collections(data_folder(home)).folder(name) if name else data_folder(home)


def open_home(home: Path | None) -> "Recommender":
    from kg_hashtag.recommender import Recommender

    return Recommender(home, collection=chosen_collection.get())


def assigned(assignments: list[str] | None) -> dict[str, str]:
    values = {}
    for assignment in assignments or []:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"{assignment!r} is not of the form NAME=VALUE.")
        values[name.strip()] = value
    return values
