"""Listening: where that is allowed, and not before the first answer would be quick."""

import re
import socket
from typing import Any

import uvicorn
from uvicorn.protocols.http.auto import AutoHTTPProtocol

from kg_hashtag.errors import InputError, ServiceError
from kg_hashtag.recommender import Recommender
from kg_hashtag.records.posts import Post
from kg_hashtag.records.service import TOKEN_VARIABLE, is_loopback
from kg_hashtag.service.app import create_app
from kg_hashtag.service.guard import Access

SHORTEST_TOKEN = 16
SHUTDOWN_SECONDS = 10
IDLE_CONNECTION_SECONDS = 75
"""Longer than clients and proxies keep one, so that it is never closed under a request."""


def listen(host: str, port: int, access: Access) -> socket.socket:
    """Take the address. Callers queue there until the server runs."""
    if not access.token and not is_loopback(host):
        raise InputError(
            f"On {host!r} other machines could read and erase your posts."
            f" Set {TOKEN_VARIABLE} to a secret first."
        )
    if access.token and not re.fullmatch(f"[!-~]{{{SHORTEST_TOKEN},}}", access.token):
        raise InputError(
            f"{TOKEN_VARIABLE} needs at least {SHORTEST_TOKEN} ASCII characters and no spaces."
        )
    for origin in access.origins:
        if not re.fullmatch(r"[a-z][a-z0-9+.-]*://[^/*\sA-Z]+", origin):
            raise InputError(f"{origin!r} is no origin. Write it like http://localhost:3000.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise ServiceError(
            f"Cannot listen on {host} port {port}: {cause}. Choose another --host or --port."
        ) from error


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def warm_up(recommender: Recommender) -> None:
    """Open the index and load the compiled loops, which no request should have to wait for."""
    draft = "A first draft about coffee"
    with Recommender.temporary() as scratch:
        for number in range(2):
            scratch.add([Post(f"{draft} {number} #Coffee", "ann")])
            scratch.suggest(draft, "ann", min_score=0, explain=True)
        scratch.network(draft)
    # The first added post would otherwise decode these while requests wait.
    index = recommender.corpus.refresh()
    for vocabulary in (index.words, index.spellings):
        vocabulary.find([])
    recommender.suggest(draft, explain=True)
    recommender.complete("c", draft)


class _Connection(AutoHTTPProtocol):  # type: ignore[valid-type,misc]
    """Gives all requests on it one `scope["state"]["connection"]`, for the guard's notes."""

    def __init__(self, *, app_state: dict[str, Any], **others: Any) -> None:
        super().__init__(app_state={**app_state, "connection": {}}, **others)


def make_server(recommender: Recommender, access: Access) -> uvicorn.Server:
    return uvicorn.Server(
        uvicorn.Config(
            create_app(recommender, access),
            http=_Connection,
            # Or a caller could name the address of one of the owner's connections as its own.
            proxy_headers=bool(access.token),
            ws="none",
            lifespan="on",
            log_level="warning",
            access_log=False,
            server_header=False,
            timeout_keep_alive=IDLE_CONNECTION_SECONDS,
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
    )
