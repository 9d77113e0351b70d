"""The `cypher` command: one query, a file of them, or a prompt."""

import csv
import io
import json
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer

from kg_hashtag.cli.options import AsJson, Home, assigned, open_home
from kg_hashtag.cli.output import say, say_json, say_table, warn
from kg_hashtag.disk.writing import FORMULA_STARTS
from kg_hashtag.errors import InputError, KgHashtagError

Rows = list[dict[str, Any]]


def cypher(
    query: Annotated[
        str | None, typer.Argument(help="Without one: a prompt, or standard input.")
    ] = None,
    file: Annotated[
        Path | None, typer.Option("--file", "-f", help="Statements, parted by semicolons.")
    ] = None,
    cookbook: Annotated[
        str | None, typer.Option(metavar="NAME", help="A query listed by `graph cookbook`.")
    ] = None,
    parameters: Annotated[
        list[str] | None,
        typer.Option("--param", "-p", metavar="NAME=VALUE", help="$NAME: JSON, or else text."),
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Allow changes to the graph.")] = False,
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    home: Home = None,
) -> None:
    """Query the graph in Cypher. $dataset is always bound."""
    from kg_hashtag.graph.queries import statements_of

    if as_json and as_csv:
        raise InputError("Choose --json or --csv, not both.")
    show = say_json if as_json else _say_csv if as_csv else _say_rows
    parsed = _key if cookbook else _value
    values = {name: parsed(text) for name, text in assigned(parameters).items()}
    script = _script(query, file, cookbook)
    with open_home(home) as recommender:

        def run(statement: str) -> None:
            show(recommender.cypher(statement, values, write))

        if write and recommender.graph_status().engine == "embedded":
            warn("The embedded graph is rebuilt by each sync, which drops what you write to it.")
        if script is None:
            _prompt(run)
        else:
            # An empty script is passed on too, to be refused.
            for statement in statements_of(script) or [script]:
                run(statement)


def _script(query: str | None, file: Path | None, cookbook: str | None) -> str | None:
    """None if the user is to be prompted."""
    from kg_hashtag.graph.queries import recipe

    if sum(given is not None for given in (query, file, cookbook)) > 1:
        raise InputError("Give only one of a query, --file and --cookbook.")
    if cookbook:
        return recipe(cookbook)
    if not file and (query is not None or sys.stdin.isatty()):
        return query
    name = file or "standard input"
    try:
        return (file.read_bytes() if file else sys.stdin.buffer.read()).decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"Cannot read {name}: it is not UTF-8. Save it as UTF-8.") from error


def _prompt(run: Callable[[str], None]) -> None:
    from kg_hashtag.graph.queries import split_statements

    with suppress(ImportError):
        import_module("readline")  # Gives `input` editing and history; Windows has its own.
    warn("End each query with a semicolon. Leave with :exit or Ctrl-D.")
    unfinished = ""
    while True:
        try:
            line = input("   ...> " if unfinished else "cypher> ")
            if line.strip(" ;") in (":exit", ":quit"):
                return
            statements, unfinished = split_statements(f"{unfinished}\n{line}")
            for statement in statements:
                run(statement)
        except KgHashtagError as error:
            warn(f"Error: {error}")
        except KeyboardInterrupt:
            unfinished = ""
            say()
        except EOFError:
            return


def _key(text: str) -> str:
    """The cookbook takes only words, hashtags and authors, as the graph keeps them."""
    from kg_hashtag.text.hashtags import key_of

    return key_of(text.strip().removeprefix("@"))


def _value(text: str) -> Any:
    try:
        # The hashtags #NaN and #Infinity are text.
        return json.loads(text, parse_constant=str)
    except ValueError:
        return text


def _cell(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _say_rows(rows: Rows) -> None:
    def short(value: object) -> str:
        return _cell(round(value, 6) if isinstance(value, float) else value)

    if rows:
        say_table([list(rows[0]), *([short(value) for value in row.values()] for row in rows)])
    else:
        warn("No rows.")


def _say_csv(rows: Rows) -> None:
    def inert(value: object) -> str:
        """Text stays text in a spreadsheet."""
        opens_formula = isinstance(value, str) and value.startswith(FORMULA_STARTS)
        return f"'{value}" if opens_formula else _cell(value)

    if rows:
        text = io.StringIO()
        lines = [rows[0], *(row.values() for row in rows)]
        csv.writer(text, lineterminator="\n").writerows(map(inert, line) for line in lines)
        say(text.getvalue().removesuffix("\n"))
