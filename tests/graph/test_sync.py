"""Posts and authors in the graph, and syncs that write only what changed, on both engines."""

import json
import math
import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from kg_hashtag import Post, Recommender
from kg_hashtag.graph import Graph, planning
from kg_hashtag.graph.engine import edition
from kg_hashtag.records import moments

NOON = datetime(2024, 5, 1, 12, tzinfo=UTC)
WORDS = ["trumpet", "sparrow", "bicycle", "cheese", *(f"w{number}x" for number in range(30))]


def everything(recommender):
    """As one text, straight from the engine, since the verbs would sync first."""
    engine = recommender.corpus.part(Graph).engine
    return repr(engine.read("MATCH (node) WHERE node.dataset = $dataset RETURN node", {}))


def test_a_post_has_its_author_time_counts_hashtags_and_concepts(engine, recommender):
    text = 'A sparrow, "small"\r\non the fence #Birds #Garden'
    recommender.add([Post(text, "@Ann", NOON, "p1", likes=3, reposts=0), Post("no tags", "ann")])
    assert recommender.cypher(
        "MATCH (author:Author {dataset: $dataset})-[:WROTE]->(post:Post)"
        " OPTIONAL MATCH (post)-[:USES]->(tag:Hashtag)"
        " RETURN author.name AS author, post.id AS id, post.text AS text, post.created_at AS at,"
        " post.likes AS likes, post.reposts AS reposts, count(tag) AS tags ORDER BY text"
    ) == [
        {"author": "@Ann", "id": "p1", "text": text, "at": "2024-05-01T12:00:00+00:00"}
        | {"likes": 3, "reposts": 0, "tags": 2},
        {"author": "@Ann", "id": None, "text": "no tags", "at": None}
        | {"likes": None, "reposts": None, "tags": 0},
    ]
    mentions = recommender.cypher(
        "MATCH (:Post {dataset: $dataset, id: 'p1'})-[edge:MENTIONS]->(concept:Concept)"
        " RETURN concept.label AS label, edge.weight AS weight"
    )
    assert 0 < {row["label"]: row["weight"] for row in mentions}["sparrow"] <= 1


def test_imported_relations_keep_their_predicates(engine, recommender, tmp_path):
    file = tmp_path / "bands.ttl"
    file.write_text(
        "@prefix : <http://example.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> ."
        ' :a a skos:Concept ; skos:prefLabel "zorblat" ; skos:related :b .'
        ' :b a skos:Concept ; skos:prefLabel "quuxle" .'
    )
    recommender.add([Post("tonight #Zorblat")])
    recommender.sync_graph()
    recommender.load_ontology(file)
    [row] = recommender.cypher(
        "MATCH (:Hashtag {dataset: $dataset})-[meant:DENOTES]->(:Concept {label: 'zorblat'})"
        "-[edge:RELATED]->(other:Concept {label: 'quuxle'})"
        " RETURN meant.confidence AS confidence, edge.predicate AS predicate"
    )
    assert row["predicate"] == "related" and 0 < row["confidence"] <= 1
    edges = recommender.neighbours("zorblat").edges
    assert [edge.predicate for edge in edges if edge.kind == "RELATED"] == ["related"]
    recommender.remove_ontology("bands")
    recommender.sync_graph()
    assert "quuxle" not in everything(recommender)


@pytest.mark.parametrize("reads_again", [True, False])
def test_every_kind_of_change_leaves_what_a_clean_build_would(
    engine, recommender, contents, clean_build, monkeypatch, reads_again
):
    monkeypatch.setattr(planning, "READ_AGAIN_AFTER_SHARE", 0 if reads_again else math.inf)
    chance = random.Random(0)

    def post(number, hours=None):
        tags = [f"#t{chance.randrange(12)}" for _ in range(chance.choice([0, 1, 1, 2, 7]))]
        when = NOON + timedelta(hours=number if hours is None else hours)
        text = " ".join([*chance.sample(WORDS, 3), *tags])
        return Post(text, f"a{number % 5}", when, f"p{number}", has_platform_id=True)

    posts = [post(number) for number in range(40)]
    recommender.add(posts)
    recommender.sync_graph({"window": "20posts", "min_uses": 2, "max_tags": 3})
    rare = [replace(post(number), text="lonely word #rare") for number in (60, 61)]
    edit = replace(posts[35], text="sparrow anew #t1 #fresh", edited_at=NOON + timedelta(days=9))
    for change in [
        lambda: recommender.add([post(41), post(42), rare[0]]),
        lambda: recommender.add([rare[1], post(43, hours=-5), replace(posts[3], likes=9)]),
        lambda: recommender.add([edit]),
        lambda: recommender.alias("t2", "t3"),
        lambda: recommender.forget(post="p61"),
        lambda: (recommender.unalias("t2"), recommender.add([replace(rare[1], id="p62")])),
        lambda: recommender.forget(author="a4"),
        lambda: recommender.sync_graph({"preset": "default"}),
    ]:
        change()
        found = contents(recommender, reads_again)
        expected = clean_build(recommender, reads_again)
        assert found == expected


def test_a_sync_writes_only_what_changed(engine, recommender, hourly):
    recommender.add(hourly(*[f"w{number}x w{number + 1}x #t{number}" for number in range(120)]))
    assert recommender.sync_graph().written > 360
    [post] = hourly(("zq1x zq2x #zq3x", "ann"), start=200)
    recommender.add([post])
    assert recommender.sync_graph().written == 5
    recommender.add([replace(post, likes=2)])
    assert recommender.sync_graph().written == 1
    recommender.block("t1")
    report = recommender.sync_graph()
    assert (report.written, report.removed, report.status.state) == (0, 0, "current")
    assert recommender.corpus.part(Graph).engine.state().blocks == ["t1"]


def test_a_scheduled_post_uses_its_hashtags_once_it_is_due(engine, recommender, monkeypatch):
    due = datetime.now(UTC) + timedelta(days=9)
    recommender.add([Post("now #tag", created_at=NOON), Post("later #tag", created_at=due)])
    uses = "MATCH (:Post {dataset: $dataset})-[:USES]->(tag) RETURN tag.uses AS uses"
    assert recommender.cypher(uses) == [{"uses": 1}]
    monkeypatch.setattr(moments, "now", lambda: moments.to_moment(due))
    assert recommender.cypher(uses) == [{"uses": 2}] * 2


@pytest.mark.parametrize("post_text", [True, False])
def test_a_forgotten_post_leaves_no_trace(engine, recommender, post_text):
    secret = Post("zyxword trombone #Zyxtag #Rain", "Zyxann", NOON, "zyxid")
    recommender.add([Post("wet #Rain", "bob", NOON), secret])
    recommender.sync_graph({"post_text": post_text})
    traces = ["zyxword", "Zyxtag", "Zyxann", "zyxid", "'label': 'trombone'"]
    recommender.remove_ontology("starter")  # Or it would keep the trombone in the graph.
    recommender.sync_graph()
    assert all(trace in everything(recommender) for trace in traces)
    recommender.forget(post="zyxid")
    if engine == "embedded":
        recommender.sync_graph()
    assert "Rain" in everything(recommender)
    assert [trace for trace in traces if trace in everything(recommender)] == []
    files = recommender.corpus.folder.glob("graph*")
    assert [file.name for file in files if b"zyx" in file.read_bytes().lower()] == []


def test_text_stays_out_until_it_is_asked_for(engine, recommender, cli):
    recommender.add([Post("one private sentence #Diary")])
    recommender.sync_graph()
    assert "private sentence" in everything(recommender)
    assert cli("graph", "sync", "--set", "post_text=false").returncode == 0
    for file in recommender.corpus.folder.glob("graph*.json"):
        file.unlink()
    recommender.add([Post("another private sentence #Diary")])
    assert recommender.sync_graph({"preset": "default"}).status.settings["post_text"] is False
    assert "private sentence" not in everything(recommender)
    recommender.sync_graph({"post_text": True})
    assert everything(recommender).count("private sentence") == 2


def test_an_older_graph_is_upgraded(engine, recommender, hourly, contents):
    recommender.add(hourly(("a trumpet #Jazz", "ann"), ("a sparrow #Birds #Jazz", "bob")))
    expected = contents(recommender)
    state = json.loads(recommender.corpus.part(Graph).engine.state().encoded())
    assert state["edition"] == edition()
    state = {name: state[name] for name in list(state)[: list(state).index("edition")]}
    ours = "{dataset: $dataset}"
    for query in [
        f"MATCH (node:Post {ours}) DETACH DELETE node",
        f"MATCH (node:Author {ours}) DETACH DELETE node",
        f"MATCH (node {ours})-[edge:DENOTES]->() SET edge.confidence = NULL",
        *(f"MATCH (n:{label} {ours}) SET n.digest = '{'a' * 24}'" for label in ("Term", "Hashtag")),
        f"MATCH (sync:GraphSync {ours}) SET sync.state = $state",
    ]:
        recommender.cypher(query, {"state": json.dumps(state)}, write=True)
    recommender.block("later")
    with recommender.corpus.store.writing() as write:  # As the upgrade of the store leaves them.
        write.sql.execute("UPDATE revisions SET last_row = NULL")
    with Recommender() as service:
        service.answer_from_last_sync()
        assert service.graph_status().state == "stale"
        assert contents(service) == expected
