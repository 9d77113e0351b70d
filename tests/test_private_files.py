"""Other users can read no file of ours, and a kill leaves no post in the temporary folder."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from kg_hashtag import Post, Recommender

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes and signals")

TEMPORARY = """
import sys
from kg_hashtag import Post, Recommender
with Recommender.temporary() as recommender:
    recommender.add([Post("Planted tomatoes #Garden #Secret"), Post("Weeding #Garden", "ann")])
    recommender.forget(author="ann")
    if sys.argv[1] == "graph":
        recommender.neighbours("garden")
    print(recommender.suggest("tomatoes")[0].tag, flush=True)
    sys.stdin.read()
"""
UNFINISHED = """
import pathlib, sys
from kg_hashtag.disk.writing import new_file
with new_file(pathlib.Path(sys.argv[1]), overwrite=False) as unfinished:
    print(unfinished.write_text("Half of the posts"), flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def open_folder(tmp_path):
    """A folder that anyone may enter, in a process that by default hides nothing."""
    before = os.umask(0)
    (tmp_path / "open").mkdir(0o755)
    yield tmp_path / "open"
    os.umask(before)


@pytest.fixture
def temp(tmp_path, monkeypatch):
    (tmp_path / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    return tmp_path / "temp"


def open_to_others(folder):
    return sorted(path.name for path in folder.rglob("*") if path.stat().st_mode & 0o077)


def wait_until_empty(folder):
    deadline = time.monotonic() + 60
    while list(folder.iterdir()):
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def running(*arguments):
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


def test_every_file_is_private_as_it_is_made_and_after_a_restore(open_folder):
    with Recommender(open_folder) as recommender:
        recommender.add(Post(f"Trumpet lesson {n} #Jazz #Brass") for n in range(1_100))
        recommender.suggest("A trombone", method="semantic")
        recommender.neighbours("jazz")
        recommender.corpus.save()
        made = {path.name for path in open_folder.iterdir()}
        assert made >= {"store.sqlite-wal", "index.bin", "graph.lbug", "graph.json", "cache"}
        assert open_to_others(open_folder) == []
    for path in open_folder.iterdir():  # As a careless restore would leave them.
        path.chmod(0o755)
    Recommender(open_folder).close()
    assert open_to_others(open_folder) == []


def test_an_older_folder_is_closed_but_not_the_users_own_files(open_folder):
    released = Path(__file__).parent / "store" / "format-1" / "store.sqlite"
    shutil.copyfile(released, open_folder / "store.sqlite")
    for name in ("index.bin", "graph.lbug", "graph.json", "index.html"):
        (open_folder / name).touch()
    with Recommender(open_folder) as recommender:
        assert recommender.stats().posts
        assert open_to_others(open_folder) == ["index.html"]


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_temporary_store_never_has_a_name(temp, name):
    with running("-c", TEMPORARY, "posts") as process:
        assert process.stdout.readline().strip() in (b"Garden", b"Secret")
        assert list(temp.iterdir()) == []
        process.send_signal(signal.Signals[name])
        process.wait()
    assert list(temp.iterdir()) == []


def test_a_temporary_graph_goes_after_a_kill(temp):
    with running("-c", TEMPORARY, "graph") as process:
        process.stdout.readline()
        assert list(temp.glob("*/graph.lbug"))
    wait_until_empty(temp)


def test_an_unfinished_export_goes_after_a_kill(open_folder):
    with running("-c", UNFINISHED, open_folder / "all.jsonl") as process:
        process.stdout.readline()
        assert list(open_folder.glob("*/all.jsonl"))
    wait_until_empty(open_folder)


def test_piped_posts_never_have_a_name(temp):
    with running("-m", "kg_hashtag", "suggest", "tomatoes", "--from", "-") as process:
        # More than a pipe holds, so the command has begun its copy when this returns.
        process.stdin.write(b"Planted tomatoes #Garden\n" * 100_000)
        process.stdin.flush()
        assert list(temp.iterdir()) == []
