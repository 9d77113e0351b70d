"""Syncing and exploring the graph."""

import shlex
import signal
import sys
from typing import Annotated

import typer

from kg_hashtag.cli.cypher import cypher
from kg_hashtag.cli.options import (
    AsJson,
    Assignments,
    Home,
    WholeHome,
    assigned,
    open_home,
    verb_command,
)
from kg_hashtag.cli.output import say, say_json, say_table, warn
from kg_hashtag.disk.home import data_folder
from kg_hashtag.errors import GraphError
from kg_hashtag.records.graph import GraphStatus, RelatedTag
from kg_hashtag.verbs import requests

commands = typer.Typer()
graph = typer.Typer(no_args_is_help=True)
commands.add_typer(graph, name="graph", help="Sync the graph, inspect it, or start a Neo4j for it.")
commands.command()(cypher)


@verb_command(commands, requests.Related)
def say_related(asked: requests.Related, found: list[RelatedTag]) -> None:
    if found:
        rows = [[f"#{one.tag}", f"{one.posts:,}", f"{one.score:.0%}"] for one in found]
        say_table([["hashtag", "posts", "share"], *rows])
    else:
        tag = asked.tag.lstrip("#")
        warn(f"No post has #{tag} together with another hashtag that may be shown.")


@graph.command()
def sync(
    settings: Assignments = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite a Neo4j dataset that holds other posts.")
    ] = False,
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """Bring the graph up to date: in Neo4j if NEO4J_URI is set, else in the data folder.

    Settings hold until they are changed: window (all, 7d, 1000posts), threshold, min_uses,
    min_length, max_terms, max_tags, damp_crowded, skip_floods, preset (default, paper).
    """
    with open_home(home) as recommender:
        report = recommender.sync_graph(assigned(settings), replace=replace)
    if as_json:
        say_json(report)
    else:
        say(f"Wrote {report.written:,} nodes and removed {report.removed:,}.")
        _show(report.status)


@graph.command()
def status(as_json: AsJson = False, home: Home = None) -> None:
    """Show what the graph holds and whether it is up to date."""
    with open_home(home) as recommender:
        found = recommender.graph_status()
    if as_json:
        say_json(found)
    else:
        _show(found)


@graph.command()
def cookbook(
    name: Annotated[str | None, typer.Argument(help="Print this query.")] = None,
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """List the example queries, which `cypher --cookbook NAME` runs."""
    from kg_hashtag.graph import queries

    chosen = {name: queries.recipe(name)} if name else queries.cookbook()
    if as_json:
        say_json(chosen)
    elif name:
        say(chosen[name].rstrip())
    else:
        say_table(
            [title, text.splitlines()[0].removeprefix("// ")] for title, text in chosen.items()
        )


@graph.command()
def neo4j(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The Bolt port.")] = 7687,
    memory: Annotated[
        int, typer.Option(min=128, help="Megabytes for the heap, and as many for the page cache.")
    ] = 1024,
    home: WholeHome = None,
) -> None:
    """Run a Neo4j on loopback until Ctrl-C. The first run fetches it from Maven Central."""
    from kg_hashtag.graph.local_neo4j import LocalNeo4j

    # Leave by an exception, so that the server is stopped too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    warn("Starting Neo4j...")
    with LocalNeo4j(data_folder(home) / "neo4j", port, memory) as server:
        warn("Neo4j is ready. Ctrl-C stops it. To use it, in another shell:")
        say(f"export NEO4J_URI={server.uri} NEO4J_USERNAME=neo4j")
        say(f'export NEO4J_PASSWORD="$(cat {shlex.quote(str(server.password_file))})"')
        if server.process.wait():
            raise GraphError(f"Neo4j has stopped. See {server.log}.")


def _show(status: GraphStatus) -> None:
    rows = [("engine", f"{status.engine}, {status.location}"), ("dataset", status.dataset)]
    rows.append(("state", status.state))
    if status.revision is not None:
        rows += [
            ("revision", f"{status.revision}, with {status.posts:,} tagged posts"),
            ("holds", ", ".join(f"{total:,} {name}" for name, total in status.counts.items())),
            ("settings", " ".join(f"{name}={value}" for name, value in status.settings.items())),
        ]
    say_table(rows)
