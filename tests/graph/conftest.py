import os
import secrets
import socket
from datetime import UTC, datetime, timedelta

import pytest

from kg_hashtag import Post
from kg_hashtag.graph.local_neo4j import LocalNeo4j, missing_tools

SHARING_THE_SERVER = pytest.mark.xdist_group("neo4j")
# A server that lives for a minute never earns back what the optimising compiler costs.
SHORT_LIVED_JAVA = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xms384m -Xverify:none"


@pytest.fixture(scope="session")
def free_port():
    def find():
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            return probe.getsockname()[1]

    return find


@pytest.fixture(scope="session")
def neo4j_server(tmp_path_factory, free_port):
    if missing := missing_tools():
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"a real Neo4j needs {' and '.join(missing)}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JAVA_TOOL_OPTIONS", SHORT_LIVED_JAVA)
        with LocalNeo4j(tmp_path_factory.mktemp("néo 4j"), free_port(), 384) as server:
            yield server


@pytest.fixture
def neo4j(neo4j_server, monkeypatch):
    """Points the environment at the server, and at a dataset that no other test uses."""
    monkeypatch.setenv("NEO4J_URI", neo4j_server.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", neo4j_server.password_file.read_text())
    monkeypatch.setenv("KG_HASHTAG_DATASET", secrets.token_hex(4))
    return neo4j_server


@pytest.fixture(params=["embedded", pytest.param("neo4j", marks=SHARING_THE_SERVER)])
def engine(request):
    if request.param == "neo4j":
        request.getfixturevalue("neo4j")
    return request.param


@pytest.fixture(scope="session")
def hourly():
    """Posts an hour apart, from texts or from pairs of text and author."""

    def posts(*texts, start=0):
        pairs = [(text, None) if isinstance(text, str) else text for text in texts]
        first = datetime(2020, 1, 1, tzinfo=UTC)
        return [
            Post(text, author, first + timedelta(hours=number), f"post-{number}")
            for number, (text, author) in enumerate(pairs, start)
        ]

    return posts


@pytest.fixture(scope="session")
def scores():
    def ask(recommender, text, method="paths", author=None, at=None, **settings):
        found = recommender.suggest(text, author, at, 1000, method, 0, settings=settings)
        return {one.tag: one.score for one in found}

    return ask
