"""Stores that earlier releases made."""

import io
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from kg_hashtag import Post, Recommender
from kg_hashtag.store.formats import FORMAT_VERSION, format_of
from kg_hashtag.store.revisions import Changes
from tests.store.loading import stored
from tests.store.mounts import READ_ONLY_MOUNT, with_own_mounts

HERE = Path(__file__).parent
FILES = sorted((HERE / "format-1-loaded" / "files").iterdir())
only_format_1 = pytest.mark.parametrize("version", [1])


@pytest.fixture(params=[1, 2], ids="format {}".format)
def version(request):
    return request.param


@pytest.fixture
def old(tmp_path, version):
    (folder := tmp_path / "old").mkdir()
    shutil.copy(HERE / f"format-{version}-loaded" / "store.sqlite", folder)
    return folder


@pytest.fixture
def posts(version):
    """What the release that made the store exported from it."""
    lines = (HERE / f"format-{version}-loaded" / "export.jsonl").read_bytes().splitlines()
    return list(map(json.loads, lines))


def format_in(folder):
    with closing(sqlite3.connect(folder / "store.sqlite")) as sql:
        assert sql.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return format_of(sql)


def exported(recommender, fields):
    recommender.export(lines := io.BytesIO())
    posts = map(json.loads, lines.getvalue().splitlines())
    return [{name: post[name] for name in fields} for post in posts]


def assert_whole(recommender, posts):
    fields = posts[0].keys() - {"id"}
    assert exported(recommender, fields) == [
        {name: post[name] for name in fields} for post in posts
    ]
    assert (recommender.blocks(), recommender.aliases()) == (["ad*"], {"mud": "dogs"})
    assert recommender.suggest("herons at the weir", min_score=0)[0].tag == "birds"


def test_a_store_in_format_1_opens(tmp_path):
    shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "old")
    with Recommender(tmp_path / "old") as recommender:
        assert (recommender.blocks(), recommender.aliases()) == (["ad*"], {"meteo": "météo"})
        assert {each.tag: each.uses for each in recommender.complete("")} == {
            "météo": 3,
            "OpenData": 1,
        }
        assert recommender.suggest("pluie demain", min_score=0)[0].tag == "météo"
        report = recommender.add([Post("pluie demain #météo"), Post("edited #maps", id="4")])
        assert (report.added, report.edited) == (0, 1)
        assert recommender.forget(author="ann").forgotten == 1


def test_it_is_read_as_it_is_and_upgraded_by_its_first_write(old, version, posts):
    with Recommender(old) as reader, Recommender(old) as writer:
        assert (exported(reader, posts[0]), format_in(old)) == (posts, version)
        sources = reader.stats().sources
        writer.block("ad*")
        assert format_in(old) == FORMAT_VERSION
        assert_whole(reader, posts)
        assert reader.stats().sources == sources
        ids = [post["id"] and post["id"].partition("~")[0] for post in posts]
        assert [post["id"] for post in exported(reader, posts[0])] == ids


def test_changes_are_known_from_the_revision_at_which_it_was_upgraded(old):
    with Recommender(old) as recommender:
        store = recommender.corpus.store
        start = store.revision()
        assert store.changes_since(start) == Changes()
        recommender.add([replace(stored(recommender)[0], likes=4), Post("#new")])
        changes = store.changes_since(start)
        assert (len(changes.added), len(changes.recounted), changes.edited) == (1, 1, [])
        assert stored(recommender)[0].likes == 4


@pytest.mark.parametrize("order", [1, -1])
def test_loading_its_files_again_adds_nothing(old, posts, order):
    with Recommender(old) as recommender:
        for file in FILES[::order] * 2:
            report = recommender.load(file, source=file.name)
            assert (report.added, report.deleted) == (0, 0), file.name
        texts = [post["text"] for post in exported(recommender, posts[0])]
        assert sorted(texts) == sorted(post["text"] for post in posts)


@only_format_1
def test_the_name_in_a_deleted_id_is_erased(old):
    assert b"whistleblower" in (old / "store.sqlite").read_bytes()
    with Recommender(old) as recommender:
        recommender.load(FILES[0])
        files = filter(Path.is_file, old.rglob("*"))
        assert not any(b"whistleblower" in file.read_bytes() for file in files)


KILLED = """
import os, pathlib, sys
from kg_hashtag.store.database import Store
from kg_hashtag.store import connections
connect, left = connections.sqlite3.connect, int(sys.argv[2])

def step(statement):
    global left
    if (left := left - 1) == 0:
        os._exit(9)
    if statement == "COMMIT":  # A later kill would find the upgrade done.
        left = -1

def watched(*arguments, **options):
    sql = connect(*arguments, **options)
    sql.set_trace_callback(step)
    return sql

connections._SETTINGS += "PRAGMA cache_size = 1;"  # So that unfinished work reaches the disk.
connections.sqlite3.connect = watched
with Store(pathlib.Path(sys.argv[1])).writing():
    pass
os._exit(0)
"""


def test_a_kill_during_the_upgrade_loses_nothing(old, version, posts):
    logs = []
    for statements in range(24, 200, 11):
        if subprocess.run([sys.executable, "-c", KILLED, old, str(statements)]).returncode == 0:
            break
        logs.append((old / "store.sqlite-wal").stat().st_size)
        with Recommender(old) as recommender:
            assert (exported(recommender, posts[0]), format_in(old)) == (posts, version)
    assert any(logs) if version == 1 else logs  # The last step is too small to spill.
    assert format_in(old) == FORMAT_VERSION
    with Recommender(old) as recommender:
        assert_whole(recommender, posts)


READ_ONLY = """
import io, sys
from kg_hashtag import Recommender
with Recommender(sys.argv[1]) as recommender:
    [best, *_] = recommender.suggest("herons at the weir", min_score=0, explain=True)
    print(best.tag, recommender.export(io.BytesIO()), recommender.stats().posts)
"""


def test_it_answers_in_a_read_only_folder(old, posts):
    assert with_own_mounts(READ_ONLY_MOUNT, old, READ_ONLY) == [f"birds {len(posts)} {len(posts)}"]


def test_an_upgraded_store_has_the_schema_of_a_new_one(old, tmp_path):
    """A change to the schema needs a new FORMAT_VERSION, and a way from the old to the new."""

    def columns(folder):
        with Recommender(folder) as recommender, recommender.corpus.store.writing() as write:
            listed = "SELECT each.name, info.* FROM sqlite_master each, pragma_{}(each.name) info"
            kinds = ("table_info", "index_xinfo", "foreign_key_list")
            return [set(write.sql.execute(listed.format(kind))) for kind in kinds]

    assert columns(old) == columns(tmp_path / "new")
