"""What a command imports decides how fast it starts."""

import subprocess
import sys

import pytest

GRAPH_AND_ONTOLOGIES = {"ladybug", "neo4j", "nltk", "owlready2", "rdflib", "starlette"}


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "kg_hashtag", *map(str, arguments)]
    timings = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip() for line in timings.splitlines()}


def test_help_loads_nothing_heavy():
    modules = imported_by("--help")
    assert "typer" in modules
    assert modules.isdisjoint({"numpy", "numba", "httpx", "regex", *GRAPH_AND_ONTOLOGIES})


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
