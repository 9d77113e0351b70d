import os
import subprocess
import sys
from pathlib import Path

import pytest

from kg_hashtag import Recommender
from kg_hashtag.numeric.jobs import always_compile

ROOT = Path(__file__).parent.parent

# So that scores repeat to the last bit. test_compiling.py holds plain Python to the same answers.
always_compile()
os.environ["KG_HASHTAG_ALWAYS_COMPILE"] = "1"


@pytest.fixture(autouse=True)
def _keep_away_from_real_data(monkeypatch, tmp_path):
    monkeypatch.setenv("KG_HASHTAG_HOME", str(tmp_path / "home"))
    for name in [name for name in os.environ if name.startswith("NEO4J_")]:
        monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def shared():
    """The reference material beside the checkout, which is not part of the project."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the reference material is not in ../shared")
    return folder


@pytest.fixture(scope="session")
def example_posts():
    return ROOT / "examples" / "invented-posts.jsonl"


@pytest.fixture
def recommender():
    """Empty, and in the folder that `cli` uses."""
    with Recommender() as opened:
        yield opened


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run the command in this process: `cli("stats", "--json").stdout`."""
    from kg_hashtag.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["kg-hashtag", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main()
        return subprocess.CompletedProcess(arguments, stopped.value.code, *capsys.readouterr())

    return run
