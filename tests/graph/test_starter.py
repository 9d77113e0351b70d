"""The starter vocabulary in the graph, on both engines."""

STARTER = "MATCH (c:Concept {dataset: $dataset, source: 'starter'})"


def test_it_is_there_until_removed_and_its_hashtags_do_not_pass_for_used(
    engine, recommender, hourly
):
    recommender.add(hourly("on my lap again #CatLovers #Sofa"))
    denoted = (
        "<-[:DENOTES]-(:Hashtag {key: 'catlovers'}) RETURN c.label AS label, c.hashtags AS tags"
    )
    found = {row["label"]: row["tags"].split() for row in recommender.cypher(STARTER + denoted)}
    assert {"#Cats", "#CatLovers"} <= set(found["cat"])
    used = "MATCH (tag:Hashtag {dataset: $dataset}) RETURN tag.key AS key ORDER BY key"
    assert recommender.cypher(used) == [{"key": "catlovers"}, {"key": "sofa"}]
    assert [one.tag for one in recommender.related("sofa")] == ["CatLovers"]
    assert recommender.related("cats") == []

    count = f"{STARTER} RETURN count(c) AS concepts"
    assert recommender.cypher(count) == [{"concepts": recommender.ontologies()[-1].concepts}]
    recommender.remove_ontology("starter")
    assert recommender.cypher(count) == [{"concepts": 0}]


def test_another_releases_starter_makes_the_graph_stale(recommender, hourly, monkeypatch):
    recommender.add(hourly("purr #Cats"))
    assert recommender.sync_graph().status.state == "current"
    monkeypatch.setattr("kg_hashtag.graph.engine.starter_digest", lambda: "another")
    assert recommender.graph_status().state == "stale"
