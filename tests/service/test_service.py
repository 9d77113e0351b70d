import asyncio
import json
import re
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest
from prometheus_client.parser import text_string_to_metric_families

from kg_hashtag import AsyncClient, Client, Post
from kg_hashtag.service import background_sync


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@contextmanager
def command_serving(folder):
    arguments = [sys.executable, "-m", "kg_hashtag", "serve", "--port", "0", "--home", folder]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
            with Client(url) as client:
                yield process, client
        finally:
            process.terminate()


def test_acknowledged_posts_outlive_a_kill(loaded, posts):
    with command_serving(loaded.corpus.folder) as (process, client):
        for number in range(20):
            client.add([Post(f"Sourdough loaf {number} #Baking")])
        process.kill()
    with command_serving(loaded.corpus.folder) as (_, client):
        assert client.stats().posts == len(posts) + 20
        assert client.suggest("Sourdough loaf")[0].tag == "Baking"


def test_another_writers_posts_count_and_the_graph_follows(client, http, loaded, monkeypatch):
    monkeypatch.setattr(background_sync, "FEW_POSTS", 0)
    before = http.get("/v1/neighbours?tag=coffee").headers["Graph-Revision"]
    assert int(before) == client.stats().revision
    loaded.add([Post(f"Sourdough loaf {number} #Baking #Bread") for number in range(5)])
    assert client.suggest("Sourdough loaf")[0].tag in ("Baking", "Bread")
    related = http.get("/v1/related?tag=baking")
    assert [one["tag"] for one in related.json()] == ["Bread"]
    assert int(related.headers["Graph-Revision"]) == client.stats().revision
    assert client.health().graph == "behind"
    wait_until(lambda: client.health().graph == "current")
    answer = http.get("/v1/neighbours?tag=baking")
    assert [one["label"] for one in answer.json()["nodes"][:2]] == ["Baking", "Bread"]
    assert int(answer.headers["Graph-Revision"]) == client.stats().revision


def test_a_failed_sync_is_reported_and_the_old_graph_still_answers(client, loaded, monkeypatch):
    monkeypatch.setattr(background_sync, "FEW_POSTS", 0)
    monkeypatch.setattr(sys, "executable", shutil.which("false"))
    loaded.add([Post("Sourdough loaf #Baking")])
    wait_until(lambda: client.health().graph == "failing")
    assert client.neighbours("coffee").nodes[1].label == "Roasting"


def test_an_erasure_ends_a_sync_and_does_not_wait_for_it(client, loaded, tmp_path, monkeypatch):
    python, started, stuck = sys.executable, tmp_path / "started", tmp_path / "stuck"
    stuck.write_text(
        f"#!{python}\nimport filelock, pathlib, time\n"
        f"with filelock.FileLock({str(loaded.corpus.folder / 'graph.lock')!r}):\n"
        f"    pathlib.Path({str(started)!r}).touch(), time.sleep(600)"
    )
    stuck.chmod(0o700)
    monkeypatch.setattr(background_sync, "FEW_POSTS", 0)
    monkeypatch.setattr(sys, "executable", str(stuck))
    client.add([Post("Sourdough loaf #Baking", id="loaf"), Post("Rye #Bread #Rye")])
    wait_until(started.exists)
    monkeypatch.setattr(sys, "executable", python)
    loaded.forget(post="loaf")
    wait_until(lambda: client.health().graph == "current" and client.health().graph_revision)
    assert [one.label for one in client.neighbours("rye").nodes[:2]] == ["Rye", "Bread"]


def test_an_empty_folder_answers(serve, recommender):
    with Client(serve(recommender)) as client:
        assert {one.kind for one in client.suggest("espresso")} == {"new"}
        assert client.suggest("espresso", new=False) == []
        assert client.related("coffee") == client.trending() == []
        assert "No posts" in client.why_no_suggestions("")


def test_concurrent_callers_each_get_their_own_answer(url, loaded):
    when = datetime(2024, 4, 1, tzinfo=UTC)
    asked = [(text, None, when, k) for text in ("espresso", "bicycle", "trumpet") for k in (1, 2)]

    async def ask_all():
        async with AsyncClient(url) as client:
            return await asyncio.gather(*(client.suggest(*one) for one in asked * 5))

    for one, found in zip(asked * 5, asyncio.run(ask_all()), strict=True):
        expected = loaded.suggest(*one)
        assert [each.tag for each in found] == [each.tag for each in expected]
        assert [each.score for each in found] == pytest.approx(
            [each.score for each in expected], 1e-4
        )


def test_suggestions_do_not_wait_for_a_queued_write(client, loaded):
    adding = threading.Thread(target=client.add, args=[[Post("Waiting #Queue")]])
    with loaded.corpus.store.writing():
        adding.start()
        assert client.suggest("bicycle")[0].tag == "Cycling"
        assert adding.is_alive()
    adding.join()
    assert client.complete("que")[0].tag == "Queue"


def test_a_retry_key_used_again_for_another_write_drops_nothing(http):
    def send(verb, body):
        return http.post(f"/v1/{verb}", json=body, headers={"Idempotency-Key": "same"}).json()

    assert [send("add", {"posts": [{"text": text}]})["added"] for text in "ab"] == [1, 1]
    assert send("block", {"tags": ["jazz"]}) == ["jazz"]
    assert send("unblock", {"tags": ["jazz"]}) == []


def test_an_upload_answers_with_a_report_or_with_progress(http):
    assert http.post("/v1/load?name=a.txt", content="One #a1\n").json()["added"] == 1
    assert http.post("/v1/load?name=a.zip", content=b"PK\x03\x04 cut short").status_code == 422
    lines = {"Accept": "application/x-ndjson"}
    answer = http.post("/v1/load?name=b.txt", content="Two #a2\n", headers=lines)
    last = json.loads(answer.text.splitlines()[-1])
    assert (last["done"], last["total"], last["report"]["added"]) == (8, 8, 1)


def test_mastodons_shape(http, url):
    draft = {"text": "my bicycle", "at": "2024-03-13T12:00:00Z", "k": 1}
    [tag] = http.post("/v1/mastodon/suggest", json=draft).json()
    assert (tag["name"], tag["url"], len(tag["history"])) == ("Cycling", f"{url}/?tag=Cycling", 7)
    assert tag["history"][:2] == [
        {"day": "1710288000", "uses": "0", "accounts": "0"},
        {"day": "1710201600", "uses": "1", "accounts": "1"},
    ]
    assert http.post("/v1/mastodon/complete", json=draft | {"prefix": "cy"}).json() == [tag]
    assert http.get("/v1/mastodon/tag?tag=jazz").json()["name"] == "Jazz"
    assert http.get("/v1/mastodon/related?tag=jazz").json()[0]["name"] == "Trumpet"


def test_metrics_count_requests_by_route(client, http):
    client.add([Post("One more #Post")])
    for path in ("/", "/v1/stats", "/v1/stats", "/no/such/path"):
        http.get(path)
    samples = {
        (sample.name, *sorted(sample.labels.values())): sample.value
        for family in text_string_to_metric_families(http.get("/metrics").text)
        for sample in family.samples
    }
    assert samples["kg_hashtag_request_seconds_count", "200", "stats"] == 2
    assert samples["kg_hashtag_request_seconds_count", "404", "other"] == 1
    assert samples["kg_hashtag_request_seconds_count", "200", "page"] == 1
    assert samples["kg_hashtag_posts_added_total",] == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("kind", ["Application/JSON; charset=utf-8", "application/vnd.api+json"])
def test_json_as_other_tools_send_it(http, encoding, kind):
    body = '{"tags": ["météo"]}'.encode(encoding)
    assert http.post("/v1/block", content=body, headers={"Content-Type": kind}).json() == ["météo"]
    assert http.get("/v1/blocks?_=1700000000").json() == ["météo"]  # As jQuery defeats caches.


def test_the_openapi_document_tells_times_and_media_types(http):
    document = http.get("/openapi.json").json()
    schemas = document["components"]["schemas"]
    time = {"type": "string", "format": "date-time"}
    assert schemas["Bucket"]["properties"]["start"] == time
    for name, field in [("Post", "created_at"), ("Stats", "last_post"), ("SuggestRequest", "at")]:
        assert time in schemas[name]["properties"][field]["anyOf"]
    export = document["paths"]["/v1/export"]["get"]["responses"]["200"]
    assert list(export["content"]) == ["application/x-ndjson"]


def test_schemathesis_finds_no_server_error(url, tmp_path):
    checks = "not_a_server_error,response_schema_conformance,content_type_conformance"
    arguments = ["run", f"{url}/openapi.json", "--checks", checks, "--request-timeout", "120"]
    bounds = ["--phases", "examples,fuzzing", "--max-examples", "15", "--seed", "1"]
    command = [sys.executable, "-m", "schemathesis.cli", *arguments, *bounds]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert re.search(r"Tested: [1-9]\d\b", result.stdout)
