"""What a command imports decides how fast it starts."""

import subprocess
import sys

import pytest

GRAPH_AND_ONTOLOGIES = {"ladybug", "neo4j", "nltk", "owlready2", "rdflib", "starlette"}
NOT_EVERY_DAY = {
    *GRAPH_AND_ONTOLOGIES,
    *("numba", "scipy", "dateutil", "httpx", "xopen", "filelock", "rich.console"),
    *(f"kg_hashtag.{name}" for name in ("graph", "readers", "cli.evaluate", "text.platforms")),
}
# `-X importtime` would miss what `import_module` loads.
LISTING = """
import atexit, sys
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
from kg_hashtag.cli import main
main()
"""


def imported_by(*arguments):
    command = [sys.executable, "-c", LISTING, *map(str, arguments)]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stderr.split())


def test_help_loads_nothing_heavy():
    modules = imported_by("--help")
    assert "typer" in modules
    assert modules.isdisjoint({"numpy", "numba", "httpx", "regex", *GRAPH_AND_ONTOLOGIES})


@pytest.mark.parametrize(
    ("arguments", "needed"),
    [
        ("suggest sourdough --explain", "methods.ranker.method"),
        ("complete sou", "methods.ranker.method"),
        ("related sourdough", "index.related"),
        ("history sourdough", "index.history"),
        ("trending --days=900", "index.trends"),
        ("stats", "store.posts"),
        ("block sourdough", "store.blocks"),
        ("export", "store.export"),
    ],
)
def test_an_everyday_command_loads_only_what_it_needs(
    recommender, example_posts, monkeypatch, arguments, needed
):
    recommender.load(example_posts)
    recommender.suggest("sourdough", explain=True)  # What it caches is not built again.
    monkeypatch.delenv("KG_HASHTAG_ALWAYS_COMPILE")
    modules = imported_by(*arguments.split())
    assert f"kg_hashtag.{needed}" in modules
    assert not modules & NOT_EVERY_DAY


def test_paths_from_a_synced_graph_loads_no_machine_code(recommender, example_posts, monkeypatch):
    recommender.load(example_posts)
    recommender.sync_graph()
    monkeypatch.delenv("KG_HASHTAG_ALWAYS_COMPILE")
    modules = imported_by("suggest", "sourdough", "--method=paths", "--explain")
    assert ("ladybug" in modules, "numba" in modules) == (True, False)


def test_suggesting_loads_no_graph_engine_or_ontology_library(example_posts):
    modules = imported_by("suggest", "--from", example_posts, "sourdough")
    assert "numpy" in modules
    assert modules.isdisjoint(GRAPH_AND_ONTOLOGIES)


@pytest.mark.parametrize(("typed", "offered"), [("sug", "suggest"), ("graph sy", "sync")])
def test_the_shell_completes_commands(typed, offered, monkeypatch):
    monkeypatch.setenv("_KG_HASHTAG_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"kg-hashtag {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    command = sys.executable.rpartition("python")[0] + "kg-hashtag"
    assert subprocess.run(command, capture_output=True, text=True).stdout.split() == [offered]
