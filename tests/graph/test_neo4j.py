"""Sharing a real Neo4j: with other data, other folders and stateless replicas."""

import json
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from neo4j import Driver

from kg_hashtag import Recommender
from kg_hashtag.errors import GraphError, InputError
from kg_hashtag.graph import Graph, graph, server_sync

pytestmark = [pytest.mark.xdist_group("neo4j"), pytest.mark.usefixtures("neo4j")]


@pytest.fixture
def many_posts(hourly):
    chance = random.Random(0)
    texts = [f"w{chance.randrange(40)} w{chance.randrange(40)} #t{n % 15}" for n in range(80)]
    return hourly(*texts)


def test_sync_touches_nothing_else(recommender, hourly):
    recommender.add(hourly("wet #rain"))
    recommender.sync_graph()
    recommender.cypher(
        "MATCH (ours:Hashtag {dataset: $dataset, key: 'rain'}) SET ours.note = 'kept'"
        " CREATE (ours)-[:CO_OCCURS]->(:Hashtag {key: 'rain', mine: $dataset}),"
        " (:Term {text: 'wet', dataset: 'another', mine: $dataset})",
        write=True,
    )
    recommender.add(hourly("wet again #rain", start=1))
    assert len(recommender.cypher("MATCH (theirs {mine: $dataset}) RETURN theirs")) == 2
    assert recommender.cypher(
        "MATCH (ours)-->({mine: $dataset}) RETURN ours.note AS note, ours.uses AS uses"
    ) == [{"note": "kept", "uses": 2}]


def test_the_graph_alone_serves_paths_and_related(recommender, hourly, scores, tmp_path):
    recommender.add(hourly("wet day #Rain #Grey", "wet #Rain #Banned", "wet #Drizzle"))
    recommender.block("ban*")
    recommender.alias("drizzle", "rain")
    expected = recommender.suggest("wet day", method="paths", explain=True)
    assert [one.tag for one in expected] == ["Rain", "Grey"]
    with Recommender(tmp_path / "empty") as replica:
        assert replica.suggest("wet day", method="paths", explain=True) == expected
        assert scores(replica, "wet #drizzle").keys() == {"Grey"}
        assert [one.tag for one in replica.related("drizzle")] == ["Grey"]
        assert replica.neighbours("rain") == recommender.neighbours("rain")
        assert replica.graph_status().state == "shared"
        with pytest.raises(InputError, match="after the draft's date"):
            scores(replica, "wet", at=datetime(2020, 1, 1, 1, tzinfo=UTC))
        with pytest.raises(InputError, match="other settings"):
            scores(replica, "wet", window="1h")
        for replace in (False, True):
            with pytest.raises(GraphError):
                replica.sync_graph(replace=replace)
    assert recommender.graph_status().state == "current"


def test_other_posts_replace_a_dataset_only_when_asked(hourly, tmp_path, contents, clean_build):
    with Recommender(tmp_path / "first") as first:
        first.add(hourly("wet #rain #grey"))
        first.sync_graph()
    shutil.copytree(tmp_path / "first", tmp_path / "copy")
    with Recommender(tmp_path / "first") as first:
        first.add(hourly("wet #rain #dark", start=1))
        before = first.sync_graph().status
        with Recommender.temporary() as temporary:
            temporary.add(hourly("dry #sun #hot"))
            assert temporary.sync_graph().status.engine == "embedded"
        for name in ("copy", "second"):
            with Recommender(tmp_path / name) as other:
                other.add(hourly("dry #sun #hot", start=5))
                for attempt in (other.sync_graph, lambda other=other: other.neighbours("sun")):
                    with pytest.raises(GraphError, match="--replace"):
                        attempt()
        assert first.graph_status() == before
    with Recommender(tmp_path / "second") as other:
        other.sync_graph(replace=True)
        assert contents(other) == clean_build(other)


def test_forgetting_reaches_neo4j_or_says_that_it_did_not(
    recommender, hourly, monkeypatch, caplog, contents, clean_build
):
    recommender.add(hourly(("wet #rain", "cy"), ("secret #rain #x", "ann"), ("more #y", "bob")))
    recommender.sync_graph()
    recommender.forget(author="ann")
    # Straight from the engine, since the verbs would sync first.
    facts = recommender.corpus.part(Graph).engine.ask("term_facts", terms=["wet", "secret"])
    assert [row["text"] for row in facts] == ["wet"]
    every_node = "MATCH (node {dataset: $dataset}) RETURN node"
    held = json.dumps(recommender.corpus.part(Graph).engine.read(every_node, {}))
    assert "rain" in held and "secret" not in held
    assert contents(recommender) == clean_build(recommender)
    monkeypatch.delenv("NEO4J_URI")
    with Recommender() as offline:
        offline.forget(author="bob")
    assert "may remain in the dataset" in caplog.text
    recommender.forget(author="cy")
    assert not any(recommender.graph_status().counts[label] for label in ("Post", "Author", "Term"))


def wait_until_incomplete(recommender, is_running):
    while recommender.graph_status().state != "incomplete":
        assert is_running(), "the sync ended before it could be interrupted"


def test_a_killed_sync_is_noticed_and_finished(
    recommender, many_posts, tmp_path, monkeypatch, contents, clean_build
):
    recommender.add(many_posts)
    slow_sync = (
        "from kg_hashtag import Recommender; from kg_hashtag.graph import server_sync;"
        "server_sync.BATCH_ROWS = 1; Recommender().sync_graph()"
    )
    with subprocess.Popen([sys.executable, "-c", slow_sync]) as process:
        wait_until_incomplete(recommender, lambda: process.poll() is None)
        process.kill()
    monkeypatch.setattr(graph, "PATIENCE_SECONDS", 0.2)
    with Recommender(tmp_path / "empty") as replica, pytest.raises(GraphError, match="incomplete"):
        replica.related("t1")
    assert contents(recommender) == clean_build(recommender)


def test_a_server_killed_in_mid_sync(
    recommender, many_posts, neo4j, monkeypatch, contents, clean_build
):
    recommender.add(many_posts)
    monkeypatch.setattr(server_sync, "BATCH_ROWS", 1)
    with ThreadPoolExecutor() as pool:
        sync = pool.submit(recommender.sync_graph)
        wait_until_incomplete(recommender, lambda: not sync.done())
        neo4j.process.kill()
        neo4j.process.wait()
        failure = sync.exception()
    neo4j.start()
    monkeypatch.setattr(server_sync, "BATCH_ROWS", 10_000)
    assert "Cannot reach Neo4j" in str(failure)
    assert contents(recommender) == clean_build(recommender)


def test_a_failed_connection_gets_one_line_without_the_password(cli, monkeypatch, free_port):
    nobody_listens = f"127.0.0.1:{free_port()}"
    for name, value, remedy in [
        ("NEO4J_DATABASE", "absent", "Check NEO4J_DATABASE"),
        ("NEO4J_PASSWORD", "hunter22", "Check NEO4J_USERNAME and NEO4J_PASSWORD"),
        ("NEO4J_URI", f"bolt://{nobody_listens}", "Cannot reach Neo4j"),
        ("NEO4J_URI", f"neo4j://{nobody_listens}", "Cannot reach Neo4j"),
        ("NEO4J_URI", f"bolt://neo4j:hunter22@{nobody_listens}", "must not hold credentials"),
        ("NEO4J_URI", nobody_listens, "like bolt://"),
    ]:
        monkeypatch.setenv(name, value)
        failed = cli("graph", "status")
        assert failed.returncode == 1
        assert remedy in failed.stderr and failed.stderr.count("\n") == 1
        assert "hunter22" not in failed.stderr


def test_with_no_database_named_the_server_chooses(recommender, neo4j, monkeypatch):
    asked, execute = [], Driver.execute_query

    def noting(driver, *arguments, **options):
        asked.append(options.get("database_"))
        return execute(driver, *arguments, **options)

    # Community Edition has one database, so only the question can show who chose it.
    monkeypatch.setattr(Driver, "execute_query", noting)
    assert recommender.graph_status().location == f"{neo4j.uri}/neo4j"
    assert asked == [None, "neo4j"]


def test_the_command_refuses_a_port_in_use(cli, neo4j, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)  # It would outlast the test.
    assert "is in use" in cli("graph", "neo4j", "--port", neo4j.port).stderr
