"""Neo4j, through its driver."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import neo4j
from neo4j import exceptions
from neo4j.graph import Entity, Path
from neo4j.time import DateTime

from kg_hashtag.errors import GraphError
from kg_hashtag.graph.delta import Delta
from kg_hashtag.graph.engine import Engine, Parameters, Row, SyncState, first_line, time_text
from kg_hashtag.graph.server_sync import ServerSync

CONNECT_SECONDS = 5
RETRY_SECONDS = 3
"""Long enough for a cluster to route round a lost member, short enough to report promptly."""


class Server(Engine):
    name = "neo4j"

    def __init__(self, uri: str, dataset: str) -> None:
        self.dataset = dataset
        self._database = os.environ.get("NEO4J_DATABASE") or None
        self._username = os.environ.get("NEO4J_USERNAME") or "neo4j"
        password = os.environ.get("NEO4J_PASSWORD")
        if "@" in uri:
            raise GraphError(
                "NEO4J_URI must not hold credentials. Use NEO4J_USERNAME and NEO4J_PASSWORD."
            )
        try:
            address = urlsplit(uri)
            self.location = f"{address.scheme}://{address.netloc}"
            self._driver = neo4j.GraphDatabase.driver(
                uri,
                auth=(self._username, password) if password else None,
                connection_timeout=CONNECT_SECONDS,
                connection_acquisition_timeout=CONNECT_SECONDS,
                max_transaction_retry_time=RETRY_SECONDS,
                initial_retry_delay=RETRY_SECONDS / 10,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (exceptions.DriverError, ValueError) as error:
            raise GraphError(
                "NEO4J_URI is not a Neo4j address. Write it like bolt://localhost:7687."
            ) from error
        try:
            # Unlike a transaction this is not retried, so a wrong address is told at once.
            with self._translated():
                self._driver.verify_connectivity()
                if not self._database:
                    # The user's home database, asked for once rather than with every query.
                    answer = self._driver.execute_query(
                        "RETURN 1", routing_=neo4j.RoutingControl.READ
                    )
                    self._database = answer.summary.database
        except GraphError:
            self.close()
            raise
        self.location += f"/{self._database}"

    def read(self, query: str, parameters: Parameters) -> list[Row]:
        with self._translated():
            return self._driver.execute_query(
                query,
                {"dataset": self.dataset, **parameters},
                routing_=neo4j.RoutingControl.READ,
                database_=self._database,
                result_transformer_=_rows,
            )

    def write(self, query: str, parameters: Parameters) -> list[Row]:
        # Not a managed transaction: a retry could apply a user's query twice.
        with self._session() as session:
            return _rows(session.run(query, {"dataset": self.dataset, **parameters}))

    def apply(self, delta: Delta, state: SyncState) -> None:
        with self._session() as session:
            ServerSync(session, self.dataset).run(delta, state)

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def _session(self) -> Iterator[neo4j.Session]:
        # Shared bookmarks keep a cluster from answering with data older than was last seen.
        bookmarks = self._driver.execute_query_bookmark_manager
        with (
            self._translated(),
            self._driver.session(database=self._database, bookmark_manager=bookmarks) as session,
        ):
            yield session

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except exceptions.Neo4jError as error:
            raise GraphError(self._refusal(error)) from error
        except (exceptions.DriverError, OSError) as error:
            raise GraphError(
                f"Cannot reach Neo4j at {self.location}. Start it or correct NEO4J_URI;"
                " without NEO4J_URI the embedded graph is used."
            ) from error
        except (ValueError, TypeError, OverflowError) as error:
            raise GraphError(f"Cannot send this to Neo4j: {first_line(error)}.") from error

    def _refusal(self, error: exceptions.Neo4jError) -> str:
        code = error.code or ""
        if isinstance(error, exceptions.AuthError) or code.endswith("AuthenticationRateLimit"):
            return (
                f"Neo4j at {self.location} refused the login of {self._username!r}."
                " Check NEO4J_USERNAME and NEO4J_PASSWORD."
            )
        if code.endswith("DatabaseNotFound"):
            return f"Neo4j has no database {self._database!r}. Check NEO4J_DATABASE."
        if code.endswith("AccessMode"):
            return "This query writes. Allow that with --write."
        remedy = "Check its text" if isinstance(error, exceptions.ClientError) else "Try again"
        return f"The query failed: {first_line(error.message)}. {remedy}."


def _rows(result: neo4j.Result) -> list[Row]:
    names = result.keys()
    return [dict(zip(names, map(_plain, record), strict=True)) for record in result]


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float | bytes):
        return value
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict | Entity):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, Path):
        return _plain({"nodes": [*value.nodes], "relationships": [*value.relationships]})
    if isinstance(value, DateTime):
        return time_text(value.to_native())
    return str(value)
