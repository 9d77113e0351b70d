import socket
import tempfile

import httpx
import pytest

from kg_hashtag import Client, Recommender
from kg_hashtag.errors import ServiceError, StoreError
from kg_hashtag.methods.table import METHODS, method_class
from kg_hashtag.records.arguments import arguments_of
from kg_hashtag.records.service import MAX_BODY_BYTES, TOKEN_VARIABLE
from kg_hashtag.service.failures import failure_of
from kg_hashtag.verbs import requests
from kg_hashtag.verbs.base import VERBS

TOKEN = "a-secret-of-enough-length"
ADD = {"posts": [{"text": "Planted #Evidence"}]}


def test_only_loopback_names_are_answered(http):
    for host in ("localhost:1", "LOCALHOST", "127.0.0.1", "[::1]:80"):
        assert http.get("/v1/stats", headers={"Host": host}).status_code == 200
    for host in ("other.example", "localhost.other.example", "127.0.0.1.other.example", "[", ""):
        for path in ("/", "/v1/export"):
            assert http.get(path, headers={"Host": host}).status_code == 403


def test_another_sites_page_cannot_write(http, url, client, posts):
    for origin in ("https://other.example", "null", "http://127.0.0.1:1"):
        headers = {"Origin": origin}
        assert http.post("/v1/add", json=ADD, headers=headers).status_code == 403
        assert http.post("/v1/load?name=a.txt", content="a #b", headers=headers).status_code == 403
    assert client.stats().posts == len(posts)
    assert http.post("/v1/add", json=ADD, headers={"Origin": url}).status_code == 200


def test_a_named_origin_may_call(serve, loaded):
    mine = "http://localhost:3000"
    with httpx.Client(base_url=serve(loaded, origins=(mine,)), trust_env=False) as http:
        asking = {"Access-Control-Request-Method": "POST", "Origin": mine}
        assert http.options("/v1/add", headers=asking).status_code == 200
        answer = http.post("/v1/add", json=ADD, headers={"Origin": mine})
        assert (answer.status_code, answer.headers["Access-Control-Allow-Origin"]) == (200, mine)
        assert http.get("/v1/stats", headers={"Origin": mine + "1"}).status_code == 403


def test_a_token_guards_every_route_but_health(serve, loaded, posts):
    url = serve(loaded, token=TOKEN)
    with httpx.Client(base_url=url, trust_env=False) as http:
        for path, methods in http.get("/openapi.json").json()["paths"].items():
            for method in methods:
                status = http.request(method, path).status_code
                assert status == (200 if path == "/health" else 401), path
    with Client(url, token="wröng") as client, pytest.raises(ServiceError, match="token"):
        client.stats()
    with Client(url, token=TOKEN) as client:
        assert client.stats().posts == len(posts)


@pytest.mark.parametrize(
    ("arguments", "token", "cause"),
    [
        (["--host", "0.0.0.0"], "", TOKEN_VARIABLE),
        (["--host", "::"], "", TOKEN_VARIABLE),
        (["--host", ""], "", TOKEN_VARIABLE),
        (["--host", "0.0.0.0"], "short", "at least 16"),
        (["--allow-origin", "*"], "", "no origin"),
    ],
)
def test_unsafe_settings_are_refused_before_listening(cli, monkeypatch, arguments, token, cause):
    monkeypatch.setenv(TOKEN_VARIABLE, token)
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("It listened."))
    result = cli("serve", *arguments)
    assert result.returncode == 1
    assert cause in result.stderr


def test_a_port_in_use_is_one_line(cli, own_socket):
    own_socket.listen()
    result = cli("serve", "--port", own_socket.getsockname()[1])
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1
    assert "--port" in result.stderr


def test_each_limit_is_allowed_and_one_more_is_not(http):
    cases = [
        ("suggest", 100, lambda size: {"text": "espresso", "k": size}),
        ("suggest", 100_000, lambda size: {"text": "a" * size}),
        ("suggest-many", 1_000, lambda size: {"posts": ["a"] * size}),
        ("add", 10_000, lambda size: {"posts": [{"text": "a"}] * size}),
    ]
    for verb, limit, body in cases:
        assert http.post(f"/v1/{verb}", json=body(limit)).status_code == 200
        refused = http.post(f"/v1/{verb}", json=body(limit + 1))
        assert refused.status_code == 422
        assert f"to {limit:,}" in refused.json()["message"]


def test_a_large_body_is_refused_before_it_is_sent(url):
    address = httpx.URL(url)
    with socket.create_connection((address.host, address.port), timeout=30) as connection:
        head = f"POST /v1/add HTTP/1.1\r\nHost: localhost\r\nContent-Length: {MAX_BODY_BYTES + 1}"
        connection.sendall(f"{head}\r\n\r\n".encode())
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_an_upload_has_its_own_limit_even_without_a_length(http, client, posts):
    lines = [b"A post #tag\n" * 10_000] * 10
    for content in (b"".join(lines), iter(lines)):
        refused = http.post("/v1/load?name=big.txt", content=content)
        assert (refused.status_code, "1 MiB" in refused.json()["message"]) == (413, True)
    assert client.stats().posts == len(posts)


@pytest.mark.parametrize("body", [b"{", b"[]", b"\xff", b"[" * 100_000, b'{"text": "\\ud800"}'])
def test_a_malformed_body(http, body):
    refused = http.post("/v1/suggest", content=body, headers={"Content-Type": "application/json"})
    assert refused.is_client_error
    assert refused.json()["error"] == "InputError"


def test_no_path_of_the_server_goes_in_or_out(http, client, loaded, tmp_path):
    file = tmp_path / "mine.txt"
    file.write_text("A post from a file #Filed\n")
    loaded.load(file)
    assert client.stats().sources == {"mine.txt": 1}
    assert http.post("/v1/forget", json={"source": str(file)}).status_code == 422
    assert http.post("/v1/load", params={"name": str(file)}, content="a #b").status_code == 422
    assert http.get("/page/%2e%2e/app.py").status_code == 404
    assert http.post("/v1/cypher", json={"query": "RETURN 1"}).status_code == 404
    error = StoreError(f"Cannot use {tmp_path / 'store.sqlite'} in {tmp_path}.")
    assert failure_of(error, tmp_path).message == "Cannot use store.sqlite in the data folder."


def test_settings_that_name_files_are_refused(http):
    named = [(name, setting) for name in METHODS for setting in method_class(name).file_settings]
    assert {"model", "categories", "follows", "embedding_model"} <= {name for _, name in named}
    for method, setting in named:
        asked = {"method": method, "settings": {setting.replace("_", "-"): "absent"}}
        for verb, draft in [
            ("suggest", {"text": "a"}),
            ("suggest-many", {"posts": ["a"]}),
            ("why-no-suggestions", {"text": "a"}),
            ("mastodon/suggest", {"text": "a"}),
        ]:
            assert "not taken over HTTP" in http.post(f"/v1/{verb}", json=asked | draft).text
    for setting in method_class("semantic").file_settings:
        for verb, texts in [("network", {"text": "a"}), ("similar", {"first": "a", "second": "b"})]:
            refused = http.post(f"/v1/{verb}", json={"settings": {setting: "absent"}} | texts)
            assert "not taken over HTTP" in refused.text


def test_every_request_with_settings_is_of_a_kind_that_the_service_checks():
    with_settings = {kind for kind in VERBS if "settings" in arguments_of(kind)}
    checked = {kind for kind in VERBS if issubclass(kind, requests.Choice | requests.Semantic)}
    assert with_settings == checked != set()


def test_an_upload_never_has_a_name_on_disk(http, tmp_path, monkeypatch):
    (temp := tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temp))
    load, seen = Recommender.load, []

    def watched(*given, **named):
        seen.append(list(temp.iterdir()))
        return load(*given, **named)

    monkeypatch.setattr(Recommender, "load", watched)
    assert http.post("/v1/load?name=a.txt", content="One #a1\n").json()["added"] == 1
    assert seen == [[]]
