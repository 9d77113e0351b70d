import json
import os
import secrets
import socket
from datetime import UTC, datetime, timedelta

import pytest

from kg_hashtag import Post, Recommender
from kg_hashtag.graph.local_neo4j import LocalNeo4j, missing_tools
from kg_hashtag.store.posts import all_posts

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


def _named(node):
    """A post by its id, since another store numbers its rows otherwise."""
    return next(node[name] for name in ("id", "iri", "key", "text") if node.get(name))


@pytest.fixture(scope="session")
def contents():
    """The nodes and edges that posts bring, without what differs between stores and datasets.

    With `meanings`, also the edges to concepts, and which concepts there are.
    """

    def read(recommender, meanings=True):
        found = []
        for label in ("Author", "Post", "Term", "Hashtag"):
            match = f"MATCH (a:{label} {{dataset: $dataset}})"
            for row in recommender.cypher(f"{match} RETURN a"):
                own = row["a"].keys() - {"dataset", "digest", "row", "revision", "source"}
                found.append({name: row["a"][name] for name in own})
            for row in recommender.cypher(f"{match}-[edge]->(b) RETURN a, edge, b"):
                if meanings or "iri" not in row["b"]:
                    found.append([label, _named(row["a"]), row["edge"], _named(row["b"])])
        counts = recommender.graph_status().counts
        if not meanings:
            counts = {name: counts[name] for name in ("Post", "WROTE", "USES", "TAGGED")}
        return sorted(json.dumps(one, sort_keys=True) for one in [*found, counts])

    return read


@pytest.fixture(scope="session")
def clean_build(contents):
    """The `contents` of an embedded graph that is made at once from a recommender's posts."""

    def build(recommender, meanings=True):
        with Recommender.temporary() as fresh:
            fresh.add(all_posts(recommender.corpus.store))
            for tag, target in recommender.aliases().items():
                fresh.alias(tag, target)
            fresh.sync_graph(recommender.graph_status().settings)
            return contents(fresh, meanings)

    return build
