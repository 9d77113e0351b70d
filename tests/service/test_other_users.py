"""Other users of the machine, played by a process with a second, real uid."""

import os
import socket
import subprocess
import sys

import httpx
import pytest

from kg_hashtag.service import peers

STRANGER = 54321
TOKEN = "a-secret-of-enough-length"
# It gives up root after its imports, since a stranger may not be able to read this Python.
CALLER = f"""
import os, socket, sys, encodings.idna
os.setgroups([]); os.setgid({STRANGER}); os.setuid({STRANGER})
with socket.create_connection(("127.0.0.1", int(sys.argv[1])), 60) as connection:
    print(connection.getsockname()[1], flush=True)
    connection.sendall(sys.stdin.buffer.read())
    if sys.argv[2] == "wait":
        print(connection.makefile("rb").read().decode())
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="written for Linux")
as_root = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="only root can act as a second user"
)


def stranger(port, then="wait"):
    command = [sys.executable, "-c", CALLER, str(port), then]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def asked_by_stranger(url, line, body="", header="Accept: */*"):
    """The status and the whole answer."""
    head = [f"{line} HTTP/1.1", "Host: localhost", "Connection: close", header]
    head += ["Content-Type: application/json", f"Content-Length: {len(body)}"]
    with stranger(httpx.URL(url).port) as calling:
        answer = calling.communicate("\r\n".join([*head, "", body]))[0].partition("\n")[2]
    return int(answer.split()[1]), answer


@as_root
def test_a_stranger_is_refused_on_every_route_but_health(url, http, client, posts):
    for path, methods in http.get("/openapi.json").json()["paths"].items():
        for method in methods:
            status, _ = asked_by_stranger(url, f"{method.upper()} {path}")
            assert status == (200 if path == "/health" else 403), path
    status, answer = asked_by_stranger(url, "POST /v1/forget", '{"author": "ann"}')
    assert (status, "KG_HASHTAG_TOKEN" in answer) == (403, True)
    assert client.stats().posts == len(posts)


@as_root
def test_a_stranger_cannot_name_a_connection_of_the_owners(url):
    with socket.create_connection(("127.0.0.1", httpx.URL(url).port)) as owners:
        forwarded = f"X-Forwarded-For: 127.0.0.1:{owners.getsockname()[1]}"
        assert asked_by_stranger(url, "GET /v1/export", header=forwarded)[0] == 403


@as_root
def test_a_token_lets_another_user_in(serve, loaded):
    url, header = serve(loaded, token=TOKEN), f"Authorization: Bearer {TOKEN}"
    assert asked_by_stranger(url, "GET /v1/stats", header=header)[0] == 200


@as_root
@pytest.mark.parametrize("is_own", [peers.is_own_user, peers.is_held_by_own_process])
def test_a_stranger_is_one_before_and_after_hanging_up(is_own, own_socket):
    own_socket.listen()
    address = own_socket.getsockname()
    with stranger(address[1], then="leave") as calling:
        caller = "127.0.0.1", int(calling.stdout.readline())
        assert not is_own(caller, address)
        calling.communicate("")
    assert not is_own(caller, address)


@as_root
def test_an_owner_who_is_not_root_is_known(own_socket, monkeypatch):
    own_socket.listen()
    address = own_socket.getsockname()
    with stranger(address[1], then="leave") as calling:
        caller = "127.0.0.1", int(calling.stdout.readline())
        monkeypatch.setattr(os, "geteuid", lambda: STRANGER)
        assert peers.is_own_user(caller, address)


@pytest.mark.parametrize("is_own", [peers.is_own_user, peers.is_held_by_own_process])
@pytest.mark.parametrize(
    ("host", "called"), [("127.0.0.1",) * 2, ("::1",) * 2, ("127.0.0.1", "::ffff:127.0.0.1")]
)
def test_the_owner_is_known_over_both_versions_of_ip(is_own, host, called):
    if ":" in called and not socket.has_dualstack_ipv6():
        pytest.skip("this machine has no IPv6")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with socket.create_server((host, 0), family=family) as listener:
        address = listener.getsockname()[:2]
        with socket.create_connection((called, address[1])) as connection:
            assert is_own((host, connection.getsockname()[1]), address)
