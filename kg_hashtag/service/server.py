"""Listening: where that is allowed, behind which guards, and in how many processes."""

import re
import socket
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import uvicorn
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp
from uvicorn.protocols.http.auto import AutoHTTPProtocol

from kg_hashtag.disk.collections import Collections
from kg_hashtag.errors import InputError, ServiceError
from kg_hashtag.records.service import RETRY_KEY, REVISION_HEADER, TOKEN_VARIABLE, is_loopback
from kg_hashtag.service.front import Front
from kg_hashtag.service.guard import Access, Guard
from kg_hashtag.service.metrics import Stopwatch

if TYPE_CHECKING:
    from kg_hashtag.recommender import Recommender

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


class _Connection(AutoHTTPProtocol):  # type: ignore[valid-type,misc]
    """Gives all requests on it one `scope["state"]["connection"]`, for the guard's notes."""

    def __init__(self, *, app_state: dict[str, Any], **others: Any) -> None:
        super().__init__(app_state={**app_state, "connection": {}}, **others)


def in_one_process(recommender: "Recommender", access: Access) -> uvicorn.Server:
    """It takes the least memory, but a slow request holds up the others."""
    from kg_hashtag.service.app import create_app  # Late, so that a front loads no index.
    from kg_hashtag.service.queues import Readers
    from kg_hashtag.service.service import Service

    app = create_app(Service(recommender, access, Readers()))
    return uvicorn.Server(_config(app, recommender.home, access, {}, lifespan="on"))


class WithWorkers(uvicorn.Server):
    def __init__(
        self, folder: Path, access: Access, workers: int, on_ready: Callable[[], object]
    ) -> None:
        self.front, self._on_ready = Front(folder, access, workers), on_ready
        pids = {f"quick_{number}": one.pid for number, one in enumerate(self.front.lane.workers, 1)}
        pids["general"] = self.front.general.pid
        super().__init__(_config(self.front, folder, access, pids, lifespan="off"))

    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        try:
            await self.front.start(lambda: setattr(self, "should_exit", True))
            self._on_ready()
            await super().serve(sockets)
        finally:
            await self.front.stop()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Here already, since after a signal `serve` ends by raising that again.
        await super().shutdown(sockets)
        await self.front.stop()


def _config(
    app: ASGIApp,
    home: Path,
    access: Access,
    workers: Mapping[str, Callable[[], int]],
    lifespan: Literal["on", "off"],
) -> uvicorn.Config:
    # The last wrapper is the first to see a request.
    app = Guard(app, access, Collections(home))
    if access.origins:
        app = CORSMiddleware(
            app,
            allow_origins=access.origins,
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization", RETRY_KEY],
            expose_headers=[REVISION_HEADER],
        )
    return uvicorn.Config(
        Stopwatch(app, workers),
        http=_Connection,
        # Or a caller could name the address of one of the owner's connections as its own.
        proxy_headers=bool(access.token),
        ws="none",
        lifespan=lifespan,
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_keep_alive=IDLE_CONNECTION_SECONDS,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
