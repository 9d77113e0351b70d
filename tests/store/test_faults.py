"""Kills, full and read-only disks, damaged files, and several users at once."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from kg_hashtag import Post, Recommender
from kg_hashtag.errors import BusyError, StoreError
from kg_hashtag.store import connections, database
from tests.store.mounts import READ_ONLY_MOUNT, SMALL_MOUNT, with_own_mounts

ROOT = Path(__file__).parents[2]
POSTS = 1500
"""Enough for the index to be saved."""


def posts_file(path, word, count=POSTS):
    records = (
        {"id": f"{word}{number}", "text": f"{word} {number} #{word}", "author": f"by{number % 9}"}
        for number in range(count)
    )
    path.write_text("\n".join(map(json.dumps, records)))
    return path


def uses(recommender):
    return {each.tag: each.uses for each in recommender.complete("")}


def start(*arguments):
    command = [sys.executable, "-m", "kg_hashtag", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@pytest.fixture
def folder(tmp_path):
    """Closed, with a saved index, under an awkward name."""
    path = tmp_path / "mes données #1 ?à 100%"
    with Recommender(path) as recommender:
        recommender.load(posts_file(tmp_path / "chats d'été.jsonl", "cats"))
    return path


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the kills are timed in forked processes")
def test_killed_writes_leave_a_whole_store(tmp_path):
    file = posts_file(tmp_path / "cats.jsonl", "cats")
    command = [sys.executable, "-m", "benchmarks.faults", file, "--kills", "5"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("| 5 |") >= 3


FULL_DISK = """
import pathlib, sys
from kg_hashtag import KgHashtagError, Post, Recommender
folder, file = pathlib.Path(sys.argv[1]), sys.argv[2]
with Recommender(folder) as recommender:
    recommender.add([Post("#kept"), Post("#secret", "eve")])
    try:
        (folder / "filler").write_bytes(bytes(2**24))
    except OSError:
        pass
    for write in (lambda: recommender.load(file), lambda: recommender.forget(author="eve")):
        try:
            write()
        except KgHashtagError as error:
            print(error)
    print(sorted(each.tag for each in recommender.complete("")))
    (folder / "filler").unlink()
    print(recommender.load(file).added, recommender.forget(author="eve").forgotten)
"""


def test_a_full_disk_loses_nothing(tmp_path):
    file, disk = posts_file(tmp_path / "cats.jsonl", "cats"), tmp_path / "disk"
    disk.mkdir()
    *errors, tags, retried = with_own_mounts(SMALL_MOUNT, disk, FULL_DISK, file)
    assert [error.endswith("Free some space and try again.") for error in errors] == [True, True]
    assert (tags, retried) == ("['kept', 'secret']", f"{POSTS} 1")


STARTED_ON_A_FULL_DISK = """
import contextlib, io, pathlib, shutil, subprocess, sys
from kg_hashtag import KgHashtagError, Post, Recommender
disk = pathlib.Path(sys.argv[1])
home = shutil.copytree(sys.argv[2], disk / "home")
with contextlib.suppress(OSError):
    (disk / "filler").write_bytes(bytes(2**24))
assert shutil.disk_usage(disk).free == 0
with Recommender(home) as recommender:
    print(recommender.suggest("cats", min_score=0)[0].tag, recommender.export(io.BytesIO()))
    assert recommender.suggest("cats", method="paths", explain=True)[0].tag == "cats"
    try:
        recommender.add([Post("#refused")])
    except KgHashtagError as error:
        print(error)
    (disk / "filler").unlink()
    subprocess.run([sys.executable, "-m", "kg_hashtag", "load", "-", "--home", home],
                   input=b"From outside #cats", stdout=subprocess.DEVNULL, check=True)
    print(recommender.complete("cats")[0].uses)
    print(recommender.add([Post("From inside #cats")]).added, recommender.complete("cats")[0].uses)
"""


@pytest.mark.parametrize("left_by", ["a clean end", "a kill", "a kill, with no shared file"])
def test_a_full_disk_answers_from_the_start_and_recovers(folder, tmp_path, left_by):
    with Recommender(folder) as recommender:
        recommender.add([Post("still in the log #cats")])
        killed = shutil.copytree(folder, tmp_path / "killed")
    (killed / "index.bin").unlink()
    if "no shared file" in left_by:
        (killed / "store.sqlite-shm").unlink()
    (disk := tmp_path / "disk").mkdir()
    answers, error, outside, inside = with_own_mounts(
        SMALL_MOUNT, disk, STARTED_ON_A_FULL_DISK, killed if "kill" in left_by else folder
    )
    assert (answers, outside, inside) == (f"cats {POSTS + 1}", f"{POSTS + 2}", f"1 {POSTS + 3}")
    assert "space" in error


READ_ONLY = """
import sys
from kg_hashtag import KgHashtagError, Post, Recommender
with Recommender(sys.argv[1]) as recommender:
    print(recommender.stats().posts, recommender.suggest("cats", min_score=0)[0].tag)
    try:
        recommender.add([Post("#new")])
    except KgHashtagError as error:
        print(error)
"""


@pytest.mark.parametrize("left_by", ["a clean end", "a kill"])
def test_a_read_only_folder_answers_and_refuses_writes(folder, tmp_path, left_by):
    with Recommender(folder) as recommender:
        recommender.add([Post("still in the log #cats")])
        killed = shutil.copytree(folder, tmp_path / "killed")
    (killed / "index.bin").unlink()
    answer, error = with_own_mounts(
        READ_ONLY_MOUNT, killed if left_by == "a kill" else folder, READ_ONLY
    )
    assert answer == f"{POSTS + 1} cats"
    assert "is read-only" in error


@pytest.mark.parametrize("kept_share", [None, 0, 0.0001, 0.5, 0.999])
def test_a_damaged_index_is_rebuilt(folder, kept_share):
    index = folder / "index.bin"
    whole = index.read_bytes()
    index.unlink()
    if kept_share is not None:
        index.write_bytes(whole[: int(kept_share * len(whole))])
    with Recommender(folder) as recommender:
        assert uses(recommender) == {"cats": POSTS}
    assert index.stat().st_size == len(whole)


def test_a_restored_backup_does_not_trust_the_newer_index(folder, tmp_path):
    backup = shutil.copy(folder / "store.sqlite", tmp_path / "backup")
    with Recommender(folder) as recommender:
        recommender.load(posts_file(tmp_path / "dogs.jsonl", "dogs"))
    shutil.copy(backup, folder / "store.sqlite")
    with Recommender(folder) as recommender:
        recommender.add([Post("#birds")])
        assert uses(recommender) == {"cats": POSTS, "birds": 1}


@pytest.mark.parametrize("words", ["Upgrade kg-hashtag", "Restore it from a backup"])
def test_a_newer_or_damaged_store_is_refused_untouched(folder, words):
    store = folder / "store.sqlite"
    if "Upgrade" in words:
        with closing(sqlite3.connect(store)) as sql:
            sql.execute(f"PRAGMA user_version = {database.FORMAT_VERSION + 1}")
    else:
        store.write_bytes(b"not a database" * 1000)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(StoreError, match=words):
        Recommender(folder)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_threads_see_each_load_whole_or_not_at_all(recommender, tmp_path):
    files = [posts_file(tmp_path / f"{word}.jsonl", word) for word in ("cats", "dogs", "cats")]
    with ThreadPoolExecutor(3) as threads:
        loads = [threads.submit(recommender.load, file) for file in files]
        while not all(load.done() for load in loads):
            assert set(uses(recommender).values()) <= {POSTS}
    assert sorted(load.result().added for load in loads) == [0, POSTS, POSTS]
    assert uses(recommender) == {"cats": POSTS, "dogs": POSTS}


def test_processes_create_and_load_one_folder_at_once(tmp_path):
    files = [posts_file(tmp_path / f"{word}.jsonl", word, 20_000) for word in ("cats", "dogs")]
    loads = [start("load", file, "--json") for file in files]
    reports = [json.loads(load.communicate()[0]) for load in loads]
    assert [report["added"] for report in reports] == [20_000, 20_000]
    with Recommender() as recommender:
        assert uses(recommender) == {"cats": 20_000, "dogs": 20_000}


def test_during_a_write_a_reader_answers_and_a_writer_says_that_it_waits(folder):
    with Recommender(folder) as holder:
        with holder.corpus.store.writing() as write:
            write.sql.execute("INSERT INTO blocks VALUES ('cats')")
            writer = start("block", "dogs", "--json", "--home", folder)
            assert "#cats" in start("complete", "c", "--home", folder).communicate()[0]
            assert "Waiting for another command" in writer.stderr.readline()
        assert json.loads(writer.communicate()[0]) == ["cats", "dogs"]


def test_a_writer_gives_up_in_the_end(folder, monkeypatch):
    monkeypatch.setattr(database, "PATIENCE_SECONDS", 0.1)
    monkeypatch.setattr(database, "ATTEMPT_SECONDS", 0.02)
    with Recommender(folder) as first, Recommender(folder) as second:
        with first.corpus.store.writing(), pytest.raises(BusyError, match="Try again"):
            second.add([Post("#late")])
        assert second.add([Post("#late")]).added == 1


def test_no_commit_or_checkpoint_overlaps_another_connections(folder, monkeypatch):
    """SQLite's own lock is free during a checkpoint, which ours must cover too."""
    monkeypatch.setattr(database, "PATIENCE_SECONDS", 0.1)
    monkeypatch.setattr(database, "ATTEMPT_SECONDS", 0.02)
    with (
        Recommender(folder) as recommender,
        closing(connections.Writer(folder / "store.sqlite", 0)) as other,
    ):
        other.lock()
        for write in (lambda: recommender.corpus.store.scrub(0), lambda: recommender.block("cats")):
            with pytest.raises(BusyError):
                write()


def test_commits_are_flushed_through_the_drives_cache(recommender):
    with recommender.corpus.store.writing() as write:
        assert write.sql.execute("PRAGMA fullfsync").fetchall() == [(1,)]


def test_an_old_sqlite_is_refused_before_anything_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(StoreError, match=r"needs SQLite 3\.32 or later"):
        Recommender(tmp_path / "new")
    assert not (tmp_path / "new").exists()


def test_a_read_without_locks_fails_if_the_file_changes_under_it(folder):
    with closing(connections.Reader(folder / "store.sqlite", writable=False)) as reader:
        with pytest.raises(BusyError), reader.transaction(), Recommender(folder) as other:
            other.block("cats")
        assert reader.current().execute("SELECT * FROM blocks").fetchall() == [("cats",)]
