"""Data folders with no posts, which give the answers of a writer that shares a real Neo4j."""

import inspect
import io
import re
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from kg_hashtag import Client, Post, Recommender
from kg_hashtag.errors import GraphError, InputError, KgHashtagError
from kg_hashtag.graph import Graph, server_sync

pytestmark = [pytest.mark.xdist_group("neo4j"), pytest.mark.usefixtures("neo4j")]

FIRST_DAY = datetime(2024, 3, 1, 9, tzinfo=UTC)
TOPICS = [
    ("Ann", "Fresh espresso beans roasted this morning, batch {} #Coffee #Roasting"),
    ("@bob", "Rode my bicycle over the mountain pass, day {} #Cycling #Bike"),
    ("cat", "Practised scales on the trumpet, hour {} #Jazz #Trumpet"),
]
POSTS = [
    Post(text.format(day), author, FIRST_DAY + timedelta(days=day), f"{author}{day}", likes=day)
    for day in range(8)
    for author, text in TOPICS
]
SECRET = Post("Espresso with zyxword beans #Coffee #Zyxtag", "zyxann", FIRST_DAY, "zyxid")
VOCABULARY = (
    "@prefix : <http://example.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> ."
    ' :a a skos:Concept ; skos:prefLabel "zorblat" ; skos:broader :b .'
    ' :b a skos:Concept ; skos:prefLabel "coffee" .'
)


def answers(source):
    """Of a recommender or a client."""
    drafts = ["Espresso with zyxword beans", "a zorblat", "over the pass by bicycle"]
    stats = source.stats()
    return {
        "suggest": [source.suggest(text, "ann", min_score=0, explain=True) for text in drafts],
        "plain": source.suggest(drafts[0]),
        "past": source.suggest(drafts[0], at=FIRST_DAY + timedelta(days=2), method="paths"),
        "paths": source.suggest(drafts[0], method="paths"),
        "complete": source.complete("z", drafts[0]),
        "trending": source.trending(),
        "history": source.history("jazz"),
        "performance": source.performance(),
        "related": source.related("coffee"),
        "neighbours": source.neighbours("coffee"),
        "network": source.network(drafts[1]),
        "control": (source.blocks(), source.aliases()),
        "stats": replace(stats, revision=0, sources={}),
    }


def exported(recommender):
    recommender.export(file := io.BytesIO())
    return file.getvalue()


def traces(folder):
    files = [file for file in folder.rglob("*") if file.is_file()]
    return [
        file.name for file in files if re.search(rb"(?i)zyx(word|tag|ann|id)", file.read_bytes())
    ]


def eventually(ask, expected):
    deadline = time.monotonic() + 120
    while (found := ask()) != expected and time.monotonic() < deadline:
        time.sleep(0.1)
    assert found == expected


@pytest.fixture
def writer(neo4j, recommender):
    recommender.add([*POSTS, SECRET, Post("with no time and no hashtag")])
    recommender.sync_graph()
    return recommender


@pytest.fixture
def follower(writer, tmp_path):
    with Recommender(tmp_path / "follower") as opened:
        yield opened


def test_a_replica_follows_every_kind_of_change(writer, follower, tmp_path, monkeypatch):
    monkeypatch.setattr(server_sync, "TABLE_PART_BYTES", 100)
    (file := tmp_path / "own.ttl").write_text(VOCABULARY)
    edit = replace(POSTS[3], text="Espresso, iced #Iced", edited_at=FIRST_DAY + timedelta(days=30))
    last = None
    for change in [
        lambda: None,
        lambda: writer.add([Post("Espresso again #Crema", "ann"), replace(POSTS[0], likes=99)]),
        lambda: writer.add([edit]),
        lambda: writer.block("roast*"),
        lambda: writer.alias("bike", "cycling"),
        lambda: writer.load_ontology(file),
        lambda: writer.link("coffee", "zorblat"),
        lambda: (writer.forget(post="zyxid"), writer.add([Post("one for another #Jazz")])),
        lambda: (writer.remove_ontology("own"), writer.unalias("bike"), writer.unblock("roast*")),
    ]:
        change()
        writer.sync_graph()
        expected = answers(writer)
        assert answers(follower) == expected != last
        assert exported(follower) == exported(writer)
        assert follower.ontologies() == writer.ontologies()
        assert follower.stats().revision == writer.stats().revision
        last = expected
    assert traces(tmp_path / "follower") == []


def test_a_replica_fetches_only_what_changed_even_after_its_own_restart(
    writer, tmp_path, monkeypatch
):
    with Recommender(tmp_path / "follower") as follower:
        assert follower.related("coffee") == writer.related("coffee")
        assert not follower.replica.folder.exists()
        assert follower.stats().posts == 26
    writer.add([Post("one more #Jazz")])
    writer.sync_graph()
    fetched = []
    with Recommender(tmp_path / "follower") as follower:
        engine = follower.own_corpus.part(Graph).engine
        read = engine.read
        monkeypatch.setattr(engine, "read", lambda *ask: fetched.extend(rows := read(*ask)) or rows)
        assert follower.stats().posts == 27
    assert sum("post" in row or "rows" in row for row in fetched) == 1


def test_a_replica_follows_a_replaced_dataset_and_a_deleted_one(writer, follower, tmp_path):
    assert follower.stats().posts == 26
    with Recommender(tmp_path / "other") as other:
        other.add(POSTS[::-2])
        other.sync_graph(replace=True)
        assert answers(follower) == answers(other)
        other.cypher("MATCH (node {dataset: $dataset}) DETACH DELETE node", write=True)
    assert follower.stats().posts == 0
    assert b"espresso" not in (follower.replica.folder / "store.sqlite").read_bytes()


def test_a_replica_refuses_changes(writer, follower, tmp_path):
    (file := tmp_path / "own.ttl").write_text(VOCABULARY)

    def is_refused(change, *arguments, **named):
        with pytest.raises(InputError, match=r"replica.*where the posts are"):
            change(*arguments, **named)

    is_refused(follower.forget, post="zyxid")
    is_refused(follower.block, "jazz")
    is_refused(follower.unlink, "jazz")
    is_refused(follower.load_ontology, file)
    is_refused(follower.remove_ontology, "starter")
    assert follower.stats().posts  # Until it has a copy, it may be given posts of its own.
    is_refused(follower.add, POSTS)
    is_refused(follower.load, file)
    with pytest.raises(GraphError):
        follower.sync_graph(replace=True)
    assert answers(follower) == answers(writer)


def test_every_method_is_ready_for_a_replica():
    """One that is no `@verb` and forgets this would answer from no posts, or change the copy."""
    own_folder = {"ask", "close", "cypher", "sync_graph", "graph_status", "answer_from_last_sync"}
    own_folder |= {"follows", "unfollow", "refresh", "find_collection"}
    own_folder |= {"collections", "remove_collection", "issue_token", "revoke_token"}
    own_folder.add("suggest_calendar")  # It only asks `suggest_many`.
    for name, method in inspect.getmembers(Recommender, inspect.isfunction):
        if not name.startswith("_") and name not in own_folder:
            assert re.search(r"_before_(answer|change)\(|prepared\(", inspect.getsource(method)), (
                name
            )


def test_without_text_a_replica_drops_its_copy_and_says_what_it_serves(writer, follower, tmp_path):
    assert follower.suggest("espresso")
    writer.sync_graph({"post_text": False})
    with pytest.raises(GraphError, match=r"without the text.*`paths`.*post_text=true"):
        follower.suggest("espresso")
    assert traces(tmp_path / "follower") == []
    assert follower.suggest("espresso", method="paths") == writer.suggest(
        "espresso", method="paths"
    )
    assert follower.related("coffee") == writer.related("coffee")
    writer.sync_graph({"post_text": True})
    assert answers(follower) == answers(writer)


@contextmanager
def served(folder, port):
    command = [sys.executable, "-m", "kg_hashtag", "serve", f"--port={port}", f"--home={folder}"]
    with subprocess.Popen(command) as process, Client(f"http://127.0.0.1:{port}") as client:
        try:
            yield client
        finally:
            process.terminate()


def is_up(client):
    try:
        return bool(client.health())
    except KgHashtagError:
        return False


def test_a_writer_and_two_replica_services(writer, neo4j, tmp_path, free_port):
    folders = [writer.corpus.folder, tmp_path / "one", tmp_path / "two"]
    with ExitStack() as running:
        clients = [running.enter_context(served(folder, free_port())) for folder in folders]
        first, *replicas = clients

        def agree():
            eventually(lambda: first.health().graph, "current")
            expected = answers(first)
            for client in replicas:
                eventually(lambda client=client: answers(client), expected)
            return repr(expected)

        for client in clients:
            eventually(lambda client=client: is_up(client), True)
        first.add([Post("Espresso with zyxword beans #Crema", "ann", id="crema")])
        before = agree()
        assert "Crema" in before and "Zyxtag" in before
        with pytest.raises(InputError, match="replica"):
            replicas[0].add(POSTS)

        expected = first.suggest("espresso")
        neo4j.process.kill()
        neo4j.process.wait()
        try:
            eventually(lambda: replicas[0].health().graph, "failing")
            assert [client.suggest("espresso") for client in replicas] == [expected] * 2
        finally:
            neo4j.start()

        first.forget(post="crema")
        first.forget(post="zyxid")
        assert "Zyxtag" not in agree()
        eventually(lambda: [name for folder in folders for name in traces(folder)], [])
        assert replicas[0].health().graph == "current"
