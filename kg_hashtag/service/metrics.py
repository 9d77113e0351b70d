"""What Prometheus scrapes."""

import time

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 1, 5, 30)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Histogram(
            "kg_hashtag_request_seconds",
            "Time to answer a request.",
            ["route", "status"],
            buckets=SECONDS,
            registry=registry,
        )
        self.posts_added = Counter(
            "kg_hashtag_posts_added", "Posts added over HTTP.", registry=registry
        )
        self.store_revision = Gauge(
            "kg_hashtag_store_revision", "The newest revision of the store.", registry=registry
        )
        self.graph_revision = Gauge(
            "kg_hashtag_graph_revision", "The revision that the graph reflects.", registry=registry
        )


class Stopwatch:
    """Middleware that times each request."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app = app
        self._requests = metrics.requests

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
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
