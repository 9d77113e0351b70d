"""The service as `serve` runs it: a front, a quick lane and a general process.

A process that is suspended stands for one that is busy with a request, however long that takes.
"""

import io
import json
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta

import httpx
import psutil
import pytest

from kg_hashtag import Client, Post, Recommender
from kg_hashtag.disk.collections import Collections
from kg_hashtag.errors import InputError, ServiceError
from kg_hashtag.records import bounds
from kg_hashtag.service import batches, quick_collections, quick_worker, relay, server
from kg_hashtag.service.guard import Access
from tests.service.test_collection_tokens import check_that_a_token_reaches_no_other, mark_all
from tests.service.test_service import command_serving, wait_until


@pytest.fixture(scope="module")
def library(_synced_folder, tmp_path_factory):
    folder = shutil.copytree(_synced_folder, tmp_path_factory.mktemp("workers") / "loaded")
    with Recommender(folder) as recommender:
        yield recommender


@pytest.fixture(scope="module")
def running(library):
    """One for all tests, since its processes take seconds to start."""
    access, settled = Access(2**20), threading.Event()
    served = server.WithWorkers(library.corpus.folder, access, 2, settled.set)
    with (
        pytest.MonkeyPatch.context() as patch,
        server.listen("127.0.0.1", 0, access) as listener,
        ThreadPoolExecutor(1) as thread,
    ):
        patch.delenv("NEO4J_URI", raising=False)
        serving = thread.submit(served.run, [listener])
        serving.add_done_callback(lambda _: settled.set())
        settled.wait()
        if not serving.done():
            yield served.front, server.address_of(listener)
        served.should_exit = True
        serving.result()


@pytest.fixture
def front(running):
    return running[0]


@pytest.fixture
def remote(running):
    with Client(running[1], timeout=120, retries=0) as opened:
        yield opened


@contextmanager
def suspended(worker):
    process = psutil.Process(worker.pid())
    process.suspend()
    try:
        yield
    finally:
        process.resume()


def tags(found):
    return [one.tag for one in found]


def test_answers_and_refusals_are_the_librarys(remote, library):
    at = datetime(2024, 4, 1, tzinfo=UTC)
    for options in ({}, {"explain": True}, {"k": 50}, {"method": "popular"}, {"exclude": "cof*"}):
        for text in ("espresso beans", "my bicycle " * 500):
            found, expected = (one.suggest(text, "ann", at, **options) for one in (remote, library))
            assert [(one.tag, one.reasons) for one in found] == [
                (one.tag, one.reasons) for one in expected
            ]
    assert remote.complete("cy", at=at) == library.complete("cy", at=at)
    assert remote.stats().posts == library.stats().posts
    with pytest.raises(InputError, match="no platform"):
        remote.suggest("espresso", platform="other")


def test_plain_requests_finish_while_slow_ones_are_held_open(front, remote):
    slow = [
        lambda: remote.suggest_many(["espresso"] * 20, method="popular"),
        lambda: remote.suggest("espresso", method="popular"),
        lambda: remote.suggest("espresso " * 1_000, explain=True),
        lambda: remote.export(io.BytesIO()),
        lambda: remote.add([Post("Held up #Queue")]),
    ]
    with ThreadPoolExecutor(len(slow)) as threads:
        with suspended(front.general):
            held = [threads.submit(request) for request in slow]
            wait_until(lambda: len(front._exchanges) == len(slow))
            assert remote.suggest("my bicycle", explain=True)[0].tag == "Cycling"
            assert remote.complete("cy")[0].tag == "Cycling"
            assert not any(one.done() for one in held)
        assert all(one.result() for one in held)


def test_a_write_holds_up_nobody_and_counts_everywhere_once_acknowledged(front, remote, library):
    answering, catching_up = front.lane.workers
    with ThreadPoolExecutor(1) as thread:
        with suspended(catching_up):
            adding = thread.submit(remote.add, [Post("Sourdough loaf #Sourdough")])
            wait_until(lambda: not catching_up.is_idle)
            assert tags(library.complete("sourd")) == ["Sourdough"]
            assert remote.complete("sourd") == []
            assert not adding.done()
        assert adding.result().added == 1
    assert tags(remote.complete("sourd")) == ["Sourdough"]

    # With the first worker busy, the second answers.
    remote.forget(post="Sourdough loaf #Sourdough")
    wait_until(lambda: answering.is_idle)
    with ThreadPoolExecutor(1) as thread, suspended(answering):
        thread.submit(remote.complete, "cy")
        wait_until(lambda: not answering.is_idle)
        assert remote.complete("sourd") == []


def test_another_processs_write_counts_at_once(remote, library):
    library.add([Post("Throwing a pot #Ceramics")])
    assert tags(remote.complete("cera")) == ["Ceramics"]
    library.block("ceramics")
    assert remote.complete("cera") == []


def test_files_pass_in_pieces_and_keep_their_limit(running, remote, library, tmp_path):
    file, seen = tmp_path / "long.txt", []
    file.write_text("".join(f"Line {n} {'.' * 20_000}\n" for n in range(30)))
    assert remote.load(file, progress=lambda *both: seen.append(both)).added == 30
    assert seen[-1][0] == file.stat().st_size > 3 * relay.PIECE_BYTES
    remote.export(sent := io.BytesIO())
    library.export(expected := io.BytesIO())
    assert sent.getvalue() == expected.getvalue()
    with httpx.Client(base_url=running[1], timeout=120, trust_env=False) as http:
        endless = iter([b"A post #tag\n" * 10_000] * 10)
        assert http.post("/v1/load?name=big.txt", content=endless).status_code == 413
        assert http.get("/v1/stats", headers={"Host": "other.example"}).status_code == 403
        metrics = http.get("/metrics").text
    assert 'kg_hashtag_request_seconds_count{route="export",status="200"}' in metrics
    assert "kg_hashtag_store_revision" in metrics


def test_quick_workers_answer_each_collection_from_its_own_posts(running, front, remote):
    with ExitStack() as opened, ThreadPoolExecutor(8) as threads:
        clients = {
            name: opened.enter_context(Client(running[1], collection=name, timeout=120))
            for name in ("ann", "bob")
        }
        for name, client in clients.items():
            client.add([Post(f"Rode my bicycle #cy{name}")])
        with suspended(front.general):
            asked = [*clients.values(), remote] * 20
            found = threads.map(lambda one: tags(one.suggest("my bicycle", k=1, new=False)), asked)
            assert list(found) == [["cyann"], ["cybob"], ["Cycling"]] * 20
        clients["ann"].block("cyann")
        assert [clients["ann"].complete("cy") for _ in range(4)] == [[]] * 4

        assert remote.remove_collection("bob")
        for process in map(
            psutil.Process, [one.pid() for one in (*front.lane.workers, front.general)]
        ):
            held = [one.path for one in (*process.open_files(), *process.memory_maps())]
            assert [path for path in held if "c-bob" in path or ".removed" in path] == []
        assert clients["bob"].complete("cy") == []
        remote.remove_collection("ann")


def test_a_quick_worker_leaves_large_learned_and_absent_collections_alone(tmp_path, monkeypatch):
    def is_quick(name):
        with collections.use(name) as recommender:
            return recommender is not None

    collections = quick_collections.QuickCollections(tmp_path)
    for name in ("plain", "learned"):
        with Recommender(tmp_path, collection=name) as opened:
            opened.remove_ontology("starter") if name == "learned" else opened.block("ad")
    assert list(map(is_quick, ["plain", "learned", "absent"])) == [True, False, False]
    monkeypatch.setattr(quick_collections, "LARGEST_STORE_BYTES", 1)
    assert not is_quick("plain")
    assert all(Collections(tmp_path).remove(name) for name in ("plain", "learned"))


def test_no_route_lets_one_collections_token_reach_another(recommender, tmp_path, _synced_folder):
    token = mark_all(recommender, tmp_path)["alice"]
    with (
        command_serving(recommender.home) as (_, client),
        httpx.Client(base_url=client._http.base_url, timeout=120, trust_env=False) as http,
    ):
        check_that_a_token_reaches_no_other(http, recommender, token)


def test_a_worker_that_dies_is_replaced(front, remote):
    workers = [*front.lane.workers, front.general]
    dead = [worker.pid() for worker in workers]
    with ThreadPoolExecutor(1) as thread:
        psutil.Process(front.general.pid()).suspend()
        asked = thread.submit(remote.stats)
        wait_until(lambda: front._exchanges)
        for pid in dead:
            psutil.Process(pid).kill()
        with pytest.raises(ServiceError, match="Try again"):
            asked.result()
    assert remote.suggest("my bicycle")[0].tag == "Cycling"
    assert remote.stats().posts
    wait_until(lambda: all(worker.ready.is_set() for worker in workers))
    assert {worker.pid() for worker in workers}.isdisjoint(dead)


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_no_process_outlives_the_command(loaded, ending):
    with command_serving(loaded.corpus.folder) as (process, _):
        workers = psutil.Process(process.pid).children()
        assert len(workers) >= 3
        getattr(process, ending)()
    wait_until(lambda: not any(one.is_running() and one.status() != "zombie" for one in workers))


def test_a_folder_that_cannot_be_opened_is_one_line(tmp_path):
    (tmp_path / "store.sqlite").write_text("Not a database. " * 100)
    command = [sys.executable, "-m", "kg_hashtag", "serve", "--port=0", f"--home={tmp_path}"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert "store.sqlite" in result.stderr


def test_in_a_batch_each_caller_gets_its_own_answer_and_a_bad_request_fails_alone(loaded):
    bodies = [
        {"text": "espresso", "k": 1},
        {"text": "bicycle", "k": 1, "platform": "other"},
        {"text": "trumpet", "k": 2},
        {"text": "bicycle", "k": 1},
        {"text": "bicycle", "k": 2},
        {"text": "bicycle", "method": "semantic"},
        {"text": "bicycle", "settings": {"model": "a file"}},
    ]
    questions = [("/v1/suggest", json.dumps(body).encode()) for body in bodies]
    found = quick_worker.answers(loaded, questions)
    assert [one and [each["tag"] for each in json.loads(one)] for one in found] == [
        tags(loaded.suggest(**body)) if at in (0, 2, 3, 4) else None
        for at, body in enumerate(bodies)
    ]


def dated_drafts(days):
    first = datetime(2024, 3, 2, tzinfo=UTC)
    texts = ("espresso beans", "my bicycle", "the trumpet")
    return [Post(texts[day % 3], None, first + timedelta(days=day)) for day in days]


def test_a_batch_in_parts_keeps_its_order(client, loaded, monkeypatch):
    monkeypatch.setattr(batches, "PART_CHARACTERS", 200)
    drafts = dated_drafts([5, 0, 4, 2, 0, 3, 1])
    for method in ("ranker", "paths"):
        found, expected = (one.suggest_many(drafts, method=method) for one in (client, loaded))
        assert list(map(tags, found)) == list(map(tags, expected))


def test_work_past_a_bound_is_refused(client, monkeypatch):
    monkeypatch.setattr(bounds, "MOST_RECOUNTED_POSTS", 9)
    assert all(client.suggest_many(dated_drafts([0, 1, 1, 11]), method="paths"))
    with pytest.raises(InputError, match="4 dates: 18 posts, and the limit over HTTP is 9"):
        client.suggest_many(dated_drafts([0, 1, 2, 11]), method="paths")

    monkeypatch.setattr(bounds, "MOST_PAIRS", 100)
    client.add([Post(" ".join(f"word{n} #tag{n}" for n in range(100)))])
    assert client.suggest("word1", method="paths", settings={"window": "all"})
    with pytest.raises(InputError, match="pairs of words and hashtags"):
        client.suggest("word1", method="paths", settings={"max_terms": "all", "max_tags": "all"})
