import http.server
import subprocess
import sys
import threading
from contextlib import ExitStack

import httpx
import pytest

from kg_hashtag import Client, Post
from kg_hashtag.errors import InputError, ServiceError
from kg_hashtag.service.server import address_of


@pytest.fixture
def relay(url):
    """Pass requests on to the service, and do to each answer in turn what `fates` says."""
    with ExitStack() as running:

        def start(*fates):
            remaining = list(fates)

            class Relay(http.server.BaseHTTPRequestHandler):
                def do_POST(self):
                    body = self.rfile.read(int(self.headers["Content-Length"]))
                    answer = httpx.post(
                        url + self.path, content=body, headers=dict(self.headers), trust_env=False
                    )
                    fate = remaining.pop(0)
                    if fate != "lost":
                        self.send_response(answer.status_code if fate == "delivered" else fate)
                        self.end_headers()
                        self.wfile.write(answer.content if fate == "delivered" else b"<html>")

            relaying = running.enter_context(http.server.HTTPServer(("127.0.0.1", 0), Relay))
            threading.Thread(target=relaying.serve_forever, args=[0.01]).start()
            running.callback(relaying.shutdown)
            return running.enter_context(Client(address_of(relaying.socket)))

        yield start


def test_a_post_whose_answers_are_lost_is_added_once_and_reported_as_added(relay, client, posts):
    report = relay("lost", 503, "delivered").add([Post("No id and no time #Once")])
    assert report.added == 1
    assert client.stats().posts == len(posts) + 1


def test_an_upload_is_sent_again_whole(relay, client, posts, tmp_path):
    file = tmp_path / "posts.txt"
    file.write_text("One #a1\nTwo #a2\n")
    assert relay("lost", "delivered").load(file).posts == 2
    assert client.stats().posts == len(posts) + 2


def test_retries_end_and_other_failures_get_none(relay):
    with pytest.raises(ServiceError, match="503"):
        relay(503, 503, 503, "delivered").suggest("espresso")
    with pytest.raises(ServiceError, match="404"):
        relay(404, "delivered").suggest("espresso")
    with pytest.raises(ServiceError, match="not kg-hashtag's"):
        relay(200).suggest("espresso")


def test_nothing_listening_and_no_answer(own_socket, tmp_path):
    with Client(address_of(own_socket), timeout=0.1, retries=0) as client:
        with pytest.raises(ServiceError, match="kg-hashtag serve"):
            client.export(tmp_path / "all.jsonl")
        assert list(tmp_path.iterdir()) == []
        own_socket.listen()
        with pytest.raises(ServiceError, match="in time"):
            client.stats()


def test_a_proxy_in_the_environment_gets_no_loopback_request(url, own_socket, monkeypatch, posts):
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", address_of(own_socket))
    with Client(url, retries=0) as client:
        assert client.stats().posts == len(posts)


@pytest.mark.parametrize("address", ["localhost:8765", "", "http://", "http://localhost:port"])
def test_a_bad_address(address):
    with pytest.raises(InputError, match="address"):
        Client(address)


def test_importing_the_clients_loads_nothing_heavy():
    script = "import sys; from kg_hashtag import AsyncClient, Client; print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "httpx" in modules
    assert not modules & {"numpy", "numba", "starlette", "uvicorn", "nltk", "neo4j"}
