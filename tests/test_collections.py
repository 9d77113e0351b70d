"""Collections in the library and the command."""

import hashlib
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import typer

from kg_hashtag import Post, Recommender
from kg_hashtag.cli import app
from kg_hashtag.disk import holds
from kg_hashtag.errors import BusyError, InputError, StoreError
from kg_hashtag.records.collections import Collection

LOAF = Post("Sourdough loaf #Crumb #Oven", "alice")
HOLDING = """
import sys
from kg_hashtag import Recommender
with Recommender(collection="alice"):
    print(flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def alice():
    with Recommender(collection="alice") as opened:
        yield opened


def left_in(home):
    return sorted(path.name for path in (home / "collections").iterdir())


def test_only_a_write_that_adds_makes_one(alice, home):
    assert alice.suggest("Sourdough", new=False) == alice.follows() == alice.collections() == []
    assert alice.stats().posts == alice.forget(author="ann").forgotten == 0
    assert alice.word("loaf").concepts
    assert alice.cypher("MATCH (h:Hashtag) RETURN h") == alice.neighbours("crumb").nodes == []
    assert alice.remove_collection("alice") is alice.revoke_token("alice") is False
    assert not home.exists()
    alice.add([LOAF])
    assert [path.name for path in home.iterdir()] == ["collections"]
    assert [path for path in home.rglob("*") if path.stat().st_mode & 0o077] == []


@pytest.mark.parametrize(
    "write",
    [
        lambda it, file: it.load(file),
        lambda it, _: it.block("ad"),
        lambda it, _: it.alias("a", "b"),
        lambda it, _: it.link("jag", "jaguar"),
        lambda it, _: it.remove_ontology("starter"),
        lambda it, _: it.sync_graph({"window": "all"}),
    ],
)
def test_every_kind_of_first_write_is_kept(alice, write, example_posts):
    write(alice, example_posts)
    with Recommender(collection="alice") as again:
        assert again.collections() == [Collection("alice", False)]
        assert (again.stats(), again.graph_status()) == (alice.stats(), alice.graph_status())


def test_one_that_is_open_sees_it_made_elsewhere(alice, recommender):
    assert alice.complete("cr") == []
    with Recommender(collection="alice") as other:
        other.add([LOAF])
    assert [one.tag for one in alice.complete("cr")] == ["Crumb"]
    assert recommender.stats().posts == 0


def test_threads_that_write_first_together_lose_nothing(alice):
    def write_and_read(number):
        alice.suggest("loaf")
        alice.add([Post(f"Loaf {number} #Crumb")])

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(write_and_read, range(16)))
    assert alice.stats().posts == 16


@pytest.mark.parametrize(
    "name",
    ["", ".", "..", "../a", "a/b", "a\\b", "/a", "a.b", "a ", "a\n", "A", "é", "-a", "a" * 65, 5],
)
def test_a_name_cannot_leave_the_folder_or_differ_by_case(name, recommender, home):
    for use in (recommender.remove_collection, recommender.issue_token, recommender.revoke_token):
        with pytest.raises(InputError, match="cannot name a collection"):
            use(name)
    with pytest.raises(InputError, match="cannot name a collection"):
        Recommender(collection=name)
    assert not (home / "collections").exists()


def test_links_and_the_users_own_files_are_left_alone(recommender, home, tmp_path):
    (photos := home / "collections" / "photos").mkdir(parents=True)
    (outside := tmp_path / "outside").mkdir()
    (home / "collections" / "c-linked").symlink_to(outside)
    for use in (recommender.remove_collection, lambda name: Recommender(collection=name)):
        with pytest.raises(StoreError, match="is a link"):
            use("linked")
    recommender.issue_token("photos")
    assert recommender.remove_collection("photos")
    assert (photos.exists(), list(outside.iterdir())) == (True, [])


def test_its_own_recommender_may_remove_it_and_begin_again(alice, home):
    alice.add([LOAF])
    alice.neighbours("crumb")
    assert alice.remove_collection("alice")
    assert (left_in(home), alice.stats().posts) == ([], 0)
    assert alice.add([LOAF]).added == 1


def test_a_removal_waits_for_other_programs_but_not_for_dead_ones(recommender, home, monkeypatch):
    monkeypatch.setattr(holds, "REMOVAL_PATIENCE_SECONDS", 0.1)
    recommender.issue_token("alice")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLDING], **pipes) as other:
        other.stdout.readline()
        with pytest.raises(BusyError, match="nothing was removed"):
            recommender.remove_collection("alice")
        assert recommender.collections() == [Collection("alice", True)]
        other.kill()
    assert recommender.remove_collection("alice")
    assert left_in(home) == []


def test_a_removal_that_was_cut_short_is_finished(recommender, home, monkeypatch):
    recommender.issue_token("alice")
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "rmtree", lambda *_, **__: None)
        with pytest.raises(StoreError, match="remains"):
            recommender.remove_collection("alice")
    assert (recommender.collections(), left_in(home)) == ([], [])


def test_a_store_alone_restores_it(alice, home):
    alice.add([LOAF])
    alice.close()
    (restored := home / "collections" / "c-restored").mkdir()
    shutil.copy(home / "collections" / "c-alice" / "store.sqlite", restored)
    with Recommender(collection="restored") as opened:
        assert opened.stats().posts == 1


def test_only_the_hash_of_a_token_is_stored(cli, home):
    token = cli("collection", "issue-token", "alice").stdout.strip()
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert stored == hashlib.sha256(token.encode()).hexdigest().encode()
    assert cli("collection", "list").stdout == "alice  has a token\n"
    assert [cli("collection", "revoke-token", "alice").returncode for _ in "12"] == [0, 1]


def test_a_collection_never_uses_neo4j(home, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", "bolt://127.0.0.1:7687")
    monkeypatch.setattr("kg_hashtag.graph.server.Server", lambda *_: pytest.fail("It connected."))
    with Recommender(collection="alice") as alice, Recommender(collection="bob") as bob:
        alice.add([LOAF])
        bob.block("ad")
        assert alice.sync_graph(replace=True).status.engine == "embedded"
        assert bob.related("crumb") == bob.neighbours("crumb").nodes == []
        alice.forget(author="alice")
    (home / "replica").mkdir()
    with pytest.raises(InputError, match="not replicated"):
        Recommender(collection="carol")


def test_the_flag_stands_before_or_after_the_command(cli, example_posts):
    def posts(*arguments):
        return json.loads(cli(*arguments, "--json").stdout)["posts"]

    assert cli("load", example_posts, "--collection", "alice").returncode == 0
    assert posts("--collection", "alice", "stats") == posts("stats", "--collection=alice") > 0
    assert posts("stats") == 0
    assert "no collection 'alcie'" in cli("stats", "--collection", "alcie").stderr
    for refused in (["stats", "--collection="], ["--collection=alice", "collection", "list"]):
        assert cli(*refused).returncode == 1
    assert [cli("collection", "remove", "alice").returncode for _ in "12"] == [0, 1]


def test_every_command_that_opens_posts_takes_the_flag():
    def without_it(group):
        for name in group.list_commands(None):
            command = group.get_command(None, name)
            if hasattr(command, "commands"):
                yield from without_it(command) if name != "collection" else ()
            elif {"home", "collection"} & {one.name for one in command.params} == {"home"}:
                yield name

    assert {*without_it(typer.main.get_command(app))} == {"serve", "neo4j"}
