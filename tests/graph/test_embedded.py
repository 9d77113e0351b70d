"""Syncing, and what can go wrong with a graph that is a file."""

import json
import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from kg_hashtag import Recommender
from kg_hashtag.graph import Graph
from kg_hashtag.graph.engine import edition


def partners(recommender, tag="rain"):
    return [one.label for one in recommender.neighbours(tag).nodes[1:] if one.kind == "hashtag"]


def test_settings_hold_and_a_repeat_writes_nothing(engine, recommender, hourly, cli):
    recommender.add(hourly("wet day #rain #grey"))
    assert recommender.graph_status().state == "missing"
    assert cli("graph", "sync", "--set", "window=7d").returncode == 0
    assert recommender.sync_graph().written == 0
    recommender.add(hourly("wet night #rain #dark", start=1))
    assert "stale" in cli("graph", "status").stdout
    status = recommender.sync_graph().status
    assert (status.engine, status.state, status.posts) == (engine, "current", 2)
    assert status.settings["window"] == "7d"
    assert recommender.sync_graph({"preset": "default"}).status.settings["window"] == "1000posts"


def test_a_service_answers_from_the_last_sync(engine, recommender, hourly, scores):
    recommender.answer_from_last_sync()
    recommender.add(hourly("wet #rain #grey", "wet #rain #banned"))
    assert partners(recommender) == ["banned", "grey"]
    revision = recommender.graph_status().revision
    recommender.add(hourly("wet #rain #dark", start=2))
    recommender.block("banned")
    assert partners(recommender) == ["grey"]
    assert scores(recommender, "wet").keys() == {"rain", "grey"}
    assert recommender.graph_status().revision == revision
    with Recommender() as another:
        another.sync_graph()
    assert partners(recommender) == ["dark", "grey"]
    assert recommender.graph_status().revision > revision


@pytest.mark.parametrize("share_left", [None, 0, 0.5, 0.999])
def test_a_deleted_or_truncated_file_is_rebuilt(hourly, tmp_path, share_left):
    with Recommender(tmp_path) as recommender:
        recommender.add(hourly("wet #rain #grey"))
        before = recommender.sync_graph({"window": "all"}).status
    file = tmp_path / "graph.lbug"
    if share_left is None:
        file.unlink()
    else:
        os.truncate(file, int(file.stat().st_size * share_left))
    with Recommender(tmp_path) as recommender:
        assert recommender.graph_status().state == "missing"
        assert partners(recommender) == ["grey"]
        assert recommender.graph_status() == before


def damaged(content, chance):
    """With one bit flipped or one block zeroed, at a byte that holds something."""
    content, at = bytearray(content), 0
    while not content[at := chance.randrange(len(content))]:
        pass
    if chance.random() < 0.5:
        content[at] ^= 1 << chance.randrange(8)
    else:
        block = slice(at - at % 4096, at - at % 4096 + 4096)
        content[block] = bytes(len(content[block]))
    return content


@pytest.mark.parametrize("name", ["graph.lbug", "graph.json", "graph.spare.json"])
def test_damage_to_a_file_changes_no_answer(recommender, hourly, scores, name):
    recommender.add(hourly("wet day #rain #grey", "wet night #rain #dark", "wet #fog"))
    before = recommender.sync_graph({"window": "2posts", "max_tags": 17}).status
    answers = partners(recommender), scores(recommender, "wet")
    file, chance = recommender.corpus.folder / name, random.Random(0)
    clean = file.read_bytes()
    for trial in range(100):
        file.write_bytes(damaged(clean, chance))
        status = recommender.graph_status()
        assert status.state == "missing" if name == "graph.lbug" else status == before
        if trial % 25 == 0:
            assert (partners(recommender), scores(recommender, "wet")) == answers
            assert recommender.graph_status() == before


def test_lost_settings_are_reported(recommender, hourly, caplog):
    recommender.add(hourly("wet #rain #grey"))
    recommender.sync_graph({"window": "all"})
    for file in recommender.corpus.folder.glob("graph*.json"):
        file.write_bytes(b"")
    assert partners(recommender) == ["grey"]
    assert "graph.json is damaged" in caplog.text


def test_the_first_releases_settings_hold(recommender):
    record = {"id": "00ff", "shape": {"window": "7d"}, "copies": []}
    (recommender.corpus.folder / "graph.json").write_text(json.dumps(record))
    assert recommender.sync_graph().status.settings["window"] == "7d"


def test_a_graph_of_another_edition_is_synced_even_for_a_service(engine, recommender, hourly):
    recommender.answer_from_last_sync()
    recommender.add(hourly("wet #rain #grey"))
    match = "MATCH (sync:GraphSync {dataset: $dataset})"
    [row] = recommender.cypher(f"{match} RETURN sync.state AS state")
    state = row["state"].replace(f',"edition":"{edition()}"', "")
    recommender.cypher(f"{match} SET sync.state = $state", {"state": state}, write=True)
    assert recommender.graph_status().state == "stale"
    assert partners(recommender) == ["grey"]
    assert recommender.graph_status().state == "current"


def test_where_open_files_are_pinned_none_stays_open(recommender, hourly, monkeypatch):
    if not Path("/proc/self/fd").exists():
        pytest.skip("open files are listed through Linux's /proc")
    monkeypatch.setattr("kg_hashtag.disk.arrays.OPEN_FILES_ARE_PINNED", True)
    for number, tag in enumerate(["grey", "dark"]):
        recommender.add(hourly(f"wet #rain #{tag}", start=number))
        assert tag in partners(recommender)
        held = {Path(os.path.realpath(link)) for link in Path("/proc/self/fd").iterdir()}
        assert recommender.corpus.folder / "graph.lbug" not in held


WITHOUT_LADYBUG = """
import sys
from kg_hashtag import Post, Recommender
from kg_hashtag.errors import GraphError

class Refuse:
    def find_spec(name, *_):
        if name == {module!r}:
            raise {error}

sys.meta_path.insert(0, Refuse)
with Recommender() as recommender:
    recommender.add([Post("wet #rain", "ann")])
    assert recommender.suggest("wet", method="paths", explain=True)[0].tag == "rain"
    try:
        recommender.neighbours("rain")
    except GraphError as error:
        print(error)
    recommender.forget(author="ann")
"""


@pytest.mark.parametrize(
    ("module", "error", "remedy"),
    [
        ("ladybug", "ModuleNotFoundError(name)", "macOS 15 or later"),
        ("ladybug._lbug", "ImportError('DLL load failed')", "It needs OpenSSL 3"),
    ],
)
def test_without_ladybug_all_else_works_and_the_remedy_is_named(module, error, remedy):
    script = WITHOUT_LADYBUG.format(module=module, error=error)
    said = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert remedy in said and "NEO4J_URI" in said and "disk" not in said


def test_a_killed_sync_leaves_the_last_graph_whole(recommender, hourly):
    recommender.add(hourly("wet #rain #grey"))
    before = recommender.sync_graph().status
    recommender.add(hourly("wet #rain #dark", start=1))
    unfinished = recommender.corpus.folder / "graph.unfinished"
    with subprocess.Popen([sys.executable, "-m", "kg_hashtag", "graph", "sync"]) as process:
        while not (unfinished / "graph.lbug").exists():
            assert process.poll() is None, "the sync ended before it could be interrupted"
            time.sleep(0.001)
        process.kill()
    after = recommender.graph_status()
    assert (after.state, after.revision) == ("stale", before.revision)
    assert partners(recommender) == ["dark", "grey"]
    assert not unfinished.exists()


def test_a_path_with_spaces_accents_and_signs(hourly, tmp_path):
    with Recommender(tmp_path / "l'été [2020] à Århus") as recommender:
        recommender.add(hourly("wet #rain #grey"))
        assert partners(recommender) == ["grey"]


@pytest.mark.parametrize("synced", [True, False])
def test_a_read_only_folder_is_answered_and_left_alone(hourly, tmp_path, monkeypatch, synced):
    with Recommender(tmp_path) as recommender:
        recommender.add(hourly("wet #rain #grey"))
        if synced:
            recommender.sync_graph()
    before = {file.name: file.read_bytes() for file in tmp_path.iterdir()}
    # Permissions do not bind the root user, so the folder is declared read-only instead.
    real_access = os.access
    monkeypatch.setattr(
        os, "access", lambda path, mode: path != tmp_path and real_access(path, mode)
    )
    with Recommender(tmp_path) as recommender:
        assert partners(recommender) == ["grey"]
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_forgotten_posts_leave_no_trace_in_the_folder(recommender, hourly):
    recommender.add(hourly("wet #rain #grey", ("zyxsecret #rain #zyxhidden", "ann")))
    folder = recommender.corpus.folder
    recommender.corpus.part(Graph).purge()
    assert not list(folder.glob("graph*"))
    recommender.sync_graph()
    # As a killed sync would leave it.
    (folder / "graph.unfinished").mkdir()
    shutil.copy(folder / "graph.lbug", folder / "graph.unfinished")
    recommender.forget(author="ann")
    files = [
        file
        for file in folder.rglob("*")
        if file.is_file() and "graph" in str(file.relative_to(folder))
    ]
    assert [file.name for file in files if b"zyx" in file.read_bytes()] == []
    assert partners(recommender) == ["grey"]
