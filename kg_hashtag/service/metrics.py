"""What Prometheus scrapes."""

import time
from collections.abc import Callable, Mapping

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from starlette.types import ASGIApp, Message, Receive, Scope, Send

SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 1, 5, 30)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        self.posts_added = Counter(
            "kg_hashtag_posts_added", "Posts added over HTTP.", registry=registry
        )
        self.store_revision = Gauge(
            "kg_hashtag_store_revision", "The newest revision of the store.", registry=registry
        )
        self.graph_revision = Gauge(
            "kg_hashtag_graph_revision", "The revision that the graph reflects.", registry=registry
        )
        self.open_collections = Gauge(
            "kg_hashtag_open_collections", "Collections open for the routes.", registry=registry
        )


class Stopwatch:
    """Middleware that times each request. `/metrics` may run elsewhere, so it is handed these."""

    def __init__(self, app: ASGIApp, workers: Mapping[str, Callable[[], int]]) -> None:
        """`workers` gives the id of each other process, by its name."""
        self._app, self._registry = app, CollectorRegistry()
        ProcessCollector(registry=self._registry)
        for name, pid in workers.items():
            ProcessCollector(f"kg_hashtag_{name}", pid, registry=self._registry)
        self._requests = Histogram(
            "kg_hashtag_request_seconds",
            "Time to answer a request.",
            ["route", "status"],
            buckets=SECONDS,
            registry=self._registry,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        if scope["path"] == "/metrics":
            scope["metrics"] = generate_latest(self._registry)
        start, status = time.perf_counter(), 500

        async def send_noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, send_noting_status)
        finally:
            # By the route's name, never the path, or callers could make series without end.
            route = scope.get("route_name", "other")
            self._requests.labels(route, status).observe(time.perf_counter() - start)
