"""Collections under one service, in one process."""

import asyncio
import io
import socket
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx
import psutil
import pytest

from kg_hashtag import AsyncClient, Client, Post, Recommender
from kg_hashtag.errors import BusyError, InputError
from kg_hashtag.records.collections import Collection
from kg_hashtag.service import batches, open_collections
from kg_hashtag.service.collection_sync import SyncOnDemand
from tests.service.test_service import wait_until

ALICE = Post("Sourdough loaf in the oven #AliceBakes #Crumb", "alice")
BOB = Post("Sourdough starter on the shelf #BobFerments #Jar", "bob")


def tags(found):
    return {one.tag for one in found}


def files_of(home, name):
    """Those on disk, and those that this process, and so its service, has open or mapped."""
    process, folder = psutil.Process(), home / "collections"
    held = [one.path for one in (*process.open_files(), *process.memory_maps())]
    paths = {*held, *map(str, folder.rglob("*"))}
    return {path for path in paths if f"{folder}/c-{name}" in path or f"{folder}/.rem" in path}


def open_count(http):
    return float(
        http.get("/metrics").text.rpartition("\nkg_hashtag_open_collections")[2].split()[0]
    )


@pytest.fixture
def alice(url):
    with Client(url, collection="alice", retries=0) as opened:
        opened.add([ALICE])
        yield opened


@pytest.fixture
def bob(url):
    with Client(url, collection="bob") as opened:
        yield opened


def test_each_has_its_own_posts_blocks_graph_and_answers(alice, bob, client, posts):
    bob.add([BOB])
    bob.block("crumb")
    for mine, post, own in [
        (alice, ALICE, {"AliceBakes", "Crumb"}),
        (bob, BOB, {"BobFerments", "Jar"}),
    ]:
        for method in ("ranker", "paths"):
            assert tags(mine.suggest("Sourdough", method=method, new=False, min_score=0)) == own
        assert {
            one.label for one in mine.neighbours(min(own)).nodes if one.kind == "hashtag"
        } == own
        assert mine.export(stream := io.BytesIO()) == 1
        assert post.text.encode() in stream.getvalue()
    assert bob.neighbours("alicebakes").nodes == client.neighbours("alicebakes").nodes == []
    assert (client.blocks(), client.stats().posts) == ([], len(posts))
    assert client.collections() == [Collection("alice", False), Collection("bob", False)]


def test_asking_or_taking_away_makes_nothing(bob, loaded, http):
    assert bob.stats().posts == bob.export(io.BytesIO()) == bob.forget(author="bob").forgotten == 0
    assert bob.neighbours("coffee").nodes == bob.related("coffee") == []
    assert bob.suggest("espresso", method="paths") == bob.suggest("espresso", new=False) == []
    assert bob.health().graph == "current"
    assert http.get("/c/bob/").status_code == 200
    assert not (loaded.home / "collections").exists()


def test_a_collection_that_another_program_makes_counts_at_once(bob, loaded):
    assert bob.stats().posts == 0
    with Recommender(loaded.home, collection="bob") as library:
        library.add([BOB])
    assert bob.health().revision > 0
    assert tags(bob.related("jar")) == {"BobFerments"}


def test_the_graph_is_built_when_asked_for_and_is_never_behind(alice, loaded, monkeypatch):
    monkeypatch.setattr("kg_hashtag.graph.planning.Plan", None)  # No sync runs in the service.
    assert not list(loaded.home.glob("collections/*/graph*"))
    assert alice.neighbours("crumb").nodes
    alice.add([Post("Rye loaf #Rye")])
    assert alice.neighbours("rye").nodes[0].label == "Rye"
    assert loaded.neighbours("rye").nodes == []
    assert str(loaded.home / "collections/c-alice/graph.lbug") not in {
        one.path for one in psutil.Process().open_files()
    }


@pytest.mark.parametrize("by", ["client", "command"])
def test_removal_while_it_is_open_leaves_no_trace(alice, bob, client, loaded, cli, by, tmp_path):
    (file := tmp_path / "many.txt").write_text("".join(f"Loaf {n} #Crumb\n" for n in range(50)))
    alice.load(file)
    alice.neighbours("crumb")
    bob.add([BOB])
    client.issue_token("bob")
    assert files_of(loaded.home, "alice")
    if by == "client":
        assert (alice.remove_collection("alice"), client.remove_collection("alice")) == (
            True,
            False,
        )
    else:
        assert cli("collection", "remove", "alice", "--home", loaded.home).returncode == 0
    assert alice.stats().posts == 0
    assert files_of(loaded.home, "alice") == set()
    assert client.collections() == [Collection("bob", True)]
    alice.add([Post("Weeding #Garden")])
    assert (alice.stats().posts, alice.neighbours("crumb").nodes) == (1, [])


def test_stalled_uploads_hold_up_no_other_collection_and_no_removal(alice, bob, client, url):
    address, body = httpx.URL(url), b"One #Late\n"
    head = (
        f"POST /c/%s/v1/load?name=a.txt HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}"
    )
    with ExitStack() as stalled:
        for name in ["alice", *(f"user{n}" for n in range(open_collections.MOST_OPEN))]:
            upload = stalled.enter_context(
                socket.create_connection((address.host, address.port), 60)
            )
            upload.sendall(f"{head % name}\r\n\r\n".encode() + body[:-1])
        assert bob.add([BOB]).added == 1
        assert client.remove_collection("alice")
        upload.sendall(body[-1:])
        assert upload.recv(12) == b"HTTP/1.1 200"


def test_a_removal_ends_a_batch_after_its_present_part(alice, client, loaded, monkeypatch):
    parts, ask = [], Recommender.ask

    def until_wanted(recommender, request):
        parts.append(request)
        wait_until(lambda: recommender.is_being_removed and was_stopped)
        return ask(recommender, request)

    was_stopped = []
    monkeypatch.setattr(SyncOnDemand, "stop", lambda _: was_stopped.append(True))
    monkeypatch.setattr(Recommender, "ask", until_wanted)
    monkeypatch.setattr(batches, "PART_CHARACTERS", 1)
    with ThreadPoolExecutor(1) as thread:
        batch = thread.submit(alice.suggest_many, ["loaf"] * 3)
        wait_until(lambda: parts)
        assert client.remove_collection("alice")
        with pytest.raises(BusyError, match="being removed"):
            batch.result()
    assert (len(parts), files_of(loaded.home, "alice")) == (1, set())


def test_another_process_removes_it_amid_writes_that_never_pause(alice, url, loaded):
    def write_on():
        with Client(url, collection="alice") as client:
            while removal.poll() is None:
                with suppress(BusyError):
                    client.add([Post(f"Loaf {uuid.uuid4()} #Rye") for _ in range(200)])

    command = [sys.executable, "-m", "kg_hashtag", "collection", "remove", "alice"]
    with (
        subprocess.Popen([*command, f"--home={loaded.home}"]) as removal,
        ThreadPoolExecutor(4) as threads,
    ):
        for writing in [threads.submit(write_on) for _ in range(4)]:
            writing.result()
    assert (removal.returncode, alice.complete("alicebakes")) == (0, [])


def test_a_removal_is_refused_while_another_program_has_it_open(alice, client, loaded, monkeypatch):
    monkeypatch.setattr("kg_hashtag.disk.holds.REMOVAL_PATIENCE_SECONDS", 0.1)
    with Recommender(loaded.home, collection="alice"), pytest.raises(BusyError, match="nothing"):
        client.remove_collection("alice")
    assert alice.stats().posts == 1


def test_few_stay_open_however_many_are_asked_at_once(url, http, loaded, monkeypatch):
    names, seen, opening = [f"user{n}" for n in range(60)], [], open_collections.Recommender

    def counted(*given, **named):
        seen.append(len(list(loaded.home.glob("collections/*/store.sqlite-shm"))))
        return opening(*given, **named)

    async def own_hashtags(name):
        async with AsyncClient(url, collection=name, retries=0, timeout=120) as client:
            await client.add([Post(f"A post #{name}")])
            return tags(await client.complete("user"))

    async def ask_all():
        return await asyncio.gather(*map(own_hashtags, names))

    monkeypatch.setattr(open_collections, "Recommender", counted)
    assert asyncio.run(ask_all()) == [{name} for name in names]
    assert 0 < max(seen) <= open_collections.MOST_OPEN
    monkeypatch.setattr(open_collections, "IDLE_SECONDS", 0)
    folder = str(loaded.home / "collections")
    wait_until(lambda: not any(folder in one.path for one in psutil.Process().open_files()))
    wait_until(lambda: open_count(http) == 0)


def test_a_retry_is_known_after_a_close_but_not_in_another_collection(http, client, monkeypatch):
    def added(name):
        body, key = {"posts": [{"text": "One #Post"}]}, {"Idempotency-Key": "same"}
        return http.post(f"/c/{name}/v1/add", json=body, headers=key).json()["added"]

    monkeypatch.setattr(open_collections, "IDLE_SECONDS", 0)
    assert added("alice") == added("bob") == 1
    wait_until(lambda: open_count(http) == 0)
    assert added("alice") == 1  # The first one's answer: done again, it would add none.
    wait_until(lambda: open_count(http) == 0)
    client.remove_collection("alice")
    assert added("alice") == added("alice") == 1
    assert [http.get(f"/c/{name}/v1/stats").json()["posts"] for name in ("alice", "bob")] == [1, 1]


def test_links_and_redirects_stay_within_the_collection(alice, http, url):
    assert http.get("/c/alice?tag=a").headers["Location"] == f"{url}/c/alice/?tag=a"
    assert http.post("/c/alice/v1/add/").headers["Location"] == f"{url}/c/alice/v1/add"
    assert (
        http.get("/c/alice/v1/mastodon/tag?tag=crumb").json()["url"] == f"{url}/c/alice/?tag=Crumb"
    )
    assert http.get("/c/alice/page/main.js").content == http.get("/page/main.js").content
    document = http.get("/c/alice/openapi.json").json()
    assert document["servers"] == [{"url": "/c/alice"}]
    assert {"/v1/suggest", "/metrics", "/v1/collections"} & {*document["paths"]} == {"/v1/suggest"}


@pytest.mark.parametrize(
    "name", ["", "%2e%2e", "Alice", "a%5Cb", "a%00", "a%0A", "%C3%A9", "a" * 65]
)
def test_a_bad_name_is_refused(http, loaded, name):
    refused = http.post(f"/c/{name}/v1/block", json={"tags": ["a"]})
    assert (refused.status_code, refused.json()["error"]) == (422, "InputError")
    for verb in ("remove-collection", "issue-token", "revoke-token"):
        name = httpx.URL(f"/{name}").path[1:] if "%0" not in name else "../a"
        assert http.post(f"/v1/{verb}", json={"name": name}).status_code == 422
    with pytest.raises(InputError, match="cannot name a collection"):
        Client(collection=name)
    assert not (loaded.home / "collections").exists()


def test_a_damaged_collection_fails_alone_and_can_be_removed(alice, client, http, loaded):
    (folder := loaded.home / "collections" / "c-bob").mkdir()
    (folder / "store.sqlite").write_text("Not a database. " * 100)
    failed = http.get("/c/bob/v1/stats")
    assert (failed.status_code, str(loaded.home) in failed.text) == (500, False)
    assert alice.stats().posts == 1
    assert client.remove_collection("bob")
