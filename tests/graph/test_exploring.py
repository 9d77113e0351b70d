"""`related`, `neighbours`, `cypher` and the cookbook, each on both engines."""

import io
import json

import pytest

from kg_hashtag import Post
from kg_hashtag.errors import GraphError, InputError
from kg_hashtag.graph.queries import cookbook, split_statements
from kg_hashtag.records.graph import GraphEdge, Neighbourhood, RelatedTag

TEXTS = [
    *["walkies in the park #Dog #Pets"] * 3,
    "howling in the park #Wolf #Pets",
    "fetch the ball #Dog #Dogs",
    "harbour festival #Aarhus",
]
PART_OF = (
    "<http://dbpedia.org/resource/Aarhus> <http://dbpedia.org/ontology/isPartOf>"
    " <http://dbpedia.org/resource/Central_Denmark_Region> .\n"
    "<http://dbpedia.org/resource/Aarhus> <http://dbpedia.org/ontology/twinTown>"
    " <http://dbpedia.org/resource/Bergen> .\n"
)
RECIPES = {
    "top-hashtags": ({}, {"hashtag": "Dog", "posts": 4}),
    "pairs": ({}, {"hashtag": "Dog", "partner": "Pets", "posts": 3}),
    "loners": ({}, {"hashtag": "Aarhus"}),
    "subtopics": ({}, {"hashtag": "Kitten", "part_of": "Cute"}),
    "variants": ({"tag": "Dog"}, {"hashtag": "Dogs"}),
    "hashtags-for-word": ({"word": "Park"}, {"hashtag": "Pets", "posts": 4, "share": 1}),
    "words-for-hashtag": ({"tag": "aarhus"}, {"word": "harbour"}),
    "telling-words": ({}, {"word": "walkies", "hashtag": "Dog"}),
    "same-words": ({"tag": "wolf"}, {"hashtag": "Dog"}),
    "bridges": ({"tag": "dog", "other": "wolf"}, {"hashtag": "Pets", "with_tag": 3}),
    "two-hops": ({"word": "howling"}, {"through": "#Pets", "hashtag": "Dog"}),
    "customary": ({"concept": "kitten"}, {"concept": "cat", "source": "starter"}),
    "meaning": ({"tag": "dog"}, {"concept": "dog", "source": "wordnet", "kind_of": "canine"}),
    "kinds-of": ({"concept": "carnivore"}, {"hashtag": "Wolf"}),
    "siblings": ({"tag": "dog"}, {"hashtag": "Wolf", "both_are": "canine"}),
    "part-of": ({"tag": "Aarhus"}, {"whole": "Central Denmark Region", "source": "dbpedia"}),
    "facts": ({"tag": "Aarhus"}, {"predicate": "twinTown", "concept": "Bergen"}),
}
ABOUT_POSTS = {
    *("who-uses", "rising", "died-out", "tag-alike", "author-topics", "never-tagged", "posts-about")
}
"""Those that test_cookbook.py checks."""


@pytest.fixture
def loaded(engine, recommender, hourly):
    recommender.add(hourly(*TEXTS))
    return recommender


def test_every_cookbook_query_finds_what_it_says(loaded, hourly, tmp_path):
    loaded.add(hourly("purr #Kitten #Cute", "mew #Kitten #Cute", "aww #Cute", start=10))
    loaded.sync_graph()
    (tmp_path / "facts.nt").write_text(PART_OF)
    loaded.load_ontology(tmp_path / "facts.nt")
    assert cookbook().keys() == RECIPES.keys() | ABOUT_POSTS
    for name, (parameters, wanted) in RECIPES.items():
        rows = loaded.cypher(cookbook()[name], parameters)
        assert any(row.items() >= wanted.items() for row in rows), (name, rows)


def test_related_follows_new_posts_blocks_and_aliases(loaded, hourly, cli):
    assert loaded.related("#DOG") == [RelatedTag("Pets", 0.75, 3), RelatedTag("Dogs", 0.25, 1)]
    assert loaded.related("unknown") == []
    loaded.add(hourly("woof #Dog #Bark", start=10))
    loaded.alias("dogs", "dog")
    loaded.block("pet*")
    assert loaded.related("dogs", k=1) == [RelatedTag("Bark", 0.2, 1)]
    assert cli("related", "dog").stdout.split()[3:] == ["#Bark", "1", "20%"]
    with pytest.raises(InputError, match="k must be"):
        loaded.related("dog", k=0)


def test_counts_and_shares_are_true_where_posts_are_crowded(engine, recommender, hourly):
    crowd = " ".join(f"#crowd{number}" for number in range(28))
    recommender.add(hourly(*[f"lens #Film #Analog {crowd}"] * 9, "lens #Film #Plain", "cap #Plain"))
    assert recommender.related("film", k=1) == [RelatedTag("Analog", 0.9, 9)]
    edges = recommender.neighbours("film", k=2).edges
    assert GraphEdge("hashtag:film", "hashtag:analog", "TAGGED", 0.9) in edges
    assert GraphEdge("hashtag:analog", "hashtag:crowd0", "TAGGED", 1) in edges
    assert GraphEdge("term:lens", "hashtag:film", "TAGGED", 1) in edges

    def first(name, **parameters):
        return recommender.cypher(cookbook()[name], parameters)[0]

    assert first("pairs") == {"hashtag": "Analog", "partner": "Film", "posts": 9}
    assert first("hashtags-for-word", word="lens") == {"hashtag": "Film", "posts": 10, "share": 1}
    assert first("telling-words") == {"word": "lens", "hashtag": "Film", "posts": 10}
    assert first("subtopics") == {"hashtag": "Analog", "part_of": "Film", "posts": 9}
    assert first("bridges", tag="analog", other="plain")["with_tag"] == 9
    [row] = recommender.cypher(
        "MATCH (:Term {dataset: $dataset, text: 'lens'})-[edge:CO_OCCURS]->(:Hashtag {key: 'film'})"
        " RETURN edge.count AS posts"
    )
    assert row == {"posts": 10}


def test_related_looks_past_many_blocked_hashtags(engine, recommender, hourly):
    recommender.add(hourly(*[f"text #tag #bad{number}" for number in range(40)], "text #tag #good"))
    recommender.block("bad*")
    assert [one.tag for one in recommender.related("tag", k=1)] == ["good"]


def test_neighbours_are_hashtags_terms_and_concepts(loaded):
    loaded.block("dogs")
    found = loaded.neighbours("dog", k=4)
    labels = {(node.kind, node.label) for node in found.nodes}
    assert found.nodes[0].id == "hashtag:dog"
    assert labels >= {("hashtag", "Pets"), ("term", "walkies"), ("concept", "canine")}
    assert ("hashtag", "Dogs") not in labels
    assert GraphEdge("hashtag:dog", "hashtag:pets", "TAGGED", 0.75) in found.edges
    ends = {end for edge in found.edges for end in (edge.source, edge.target)}
    assert ends == {node.id for node in found.nodes}
    assert loaded.neighbours("dogs") == loaded.neighbours("unknown") == Neighbourhood()


def test_cypher_returns_plain_values(loaded):
    [row] = loaded.cypher(
        "MATCH p = (tag:Hashtag {dataset: $dataset, key: $key})-[edge:TAGGED]->(:Hashtag)"
        " RETURN tag, edge, p, sum(tag.uses) AS total;",
        {"key": "wolf", "unused": 1},
    )
    assert row["tag"].items() >= {"key": "wolf", "display": "Wolf", "uses": 1}.items()
    assert row["edge"] == {"count": 1, "weight": 1}
    assert [node["key"] for node in row["p"]["nodes"]] == ["wolf", "pets"]
    assert json.dumps(row["total"]) == "1"


def test_cypher_writes_only_when_asked(loaded):
    match = "MATCH (tag:Hashtag {dataset: $dataset, key: 'wolf'})"
    with pytest.raises(GraphError, match="--write"):
        loaded.cypher(f"{match} SET tag.uses = 7")
    assert loaded.cypher(f"{match} RETURN tag.uses AS uses") == [{"uses": 1}]
    loaded.cypher(f"{match} SET tag.uses = 7", write=True)
    assert loaded.cypher(f"{match} RETURN tag.uses AS uses") == [{"uses": 7}]


@pytest.mark.parametrize(
    "query", ["COPY (RETURN 1) TO '{}.csv'", "/* MATCH */ copy (RETURN 1) to '{}.parquet'"]
)
def test_cypher_writes_a_file_only_when_asked(recommender, tmp_path, query):
    with pytest.raises(GraphError, match="--write"):
        recommender.cypher(query.format(tmp_path / "out"))
    assert not list(tmp_path.glob("out*"))
    recommender.cypher(query.format(tmp_path / "out"), write=True)
    assert list(tmp_path.glob("out*"))


def test_a_bad_query_gets_one_line(loaded, cli):
    for query, cause in [("MATCH (n RETURN n", "Invalid input"), ("RETURN $x", "$x"), ("", "one")]:
        failed = cli("cypher", query)
        assert failed.returncode == 1
        assert cause in failed.stderr and failed.stderr.count("\n") == 1


def test_awkward_text_stays_text(engine, recommender, tmp_path):
    labels = ['a "quoted", comma', "back\\slash", "NULL", "'}) DETACH DELETE n //", "日本語"]
    (tmp_path / "words.nt").write_text(
        "".join(
            f"<http://example.org/{number}> <http://www.w3.org/2000/01/rdf-schema#subClassOf>"
            f" <http://example.org/top> .\n<http://example.org/{number}>"
            f" <http://www.w3.org/2000/01/rdf-schema#label> {json.dumps(label)} .\n"
            for number, label in enumerate(labels)
        )
    )
    recommender.load_ontology(tmp_path / "words.nt")
    recommender.add([Post("null nan 007 true #null #日本語")])
    rows = recommender.cypher("MATCH (c:Concept {dataset: $dataset}) RETURN c.label AS label")
    assert {row["label"] for row in rows} >= set(labels)
    assert [one.tag for one in recommender.suggest("007", method="paths")] == ["null", "日本語"]
    assert recommender.related(labels[3]) == []


def test_the_command_prints_tables_json_and_csv(cli, tmp_path):
    query = "RETURN $text AS text, $number + 1 AS number"
    values = ("-p", "text==1+1, too", "-p", "number=-3")
    assert cli("cypher", query, *values).stdout == "text       number\n=1+1, too  -2\n"
    assert cli("cypher", query, *values, "--csv").stdout == 'text,number\n"\'=1+1, too",-2\n'
    file = tmp_path / "two.cypher"
    file.write_text("\ufeffRETURN 'a;b' AS x; // it's; over\r\nRETURN 2 AS x;\n// end", "utf-8")
    assert cli("cypher", "--file", file, "--json").stdout == '[{"x": "a;b"}]\n[{"x": 2}]\n'
    assert "Which hashtags are used most?" in cli("graph", "cookbook").stdout
    assert cli("cypher", "--cookbook", "pairs", "--json").stdout == "[]\n"


def test_the_cookbook_takes_a_hashtag_as_people_write_it(recommender, cli):
    recommender.add([Post("roadworks #Straße")])
    found = cli("cypher", "--cookbook", "words-for-hashtag", "-p", "tag=#Straße", "--json")
    assert [row["word"] for row in json.loads(found.stdout)] == ["roadworks"]


def test_a_piped_query_is_read_as_a_file_is(cli, monkeypatch):
    for encoding, said in [("utf-8-sig", '[{"x": "é"}]'), ("cp1252", "not UTF-8")]:
        piped = io.BytesIO("RETURN 'é' AS x".encode(encoding))
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(piped))
        done = cli("cypher", "--json")
        assert said in done.stdout + done.stderr


def test_the_prompt_outlives_an_error(cli, monkeypatch):
    typed = io.StringIO("RETURN oops(;\nRETURN\n 41 + 1 AS x;\n:exit\nRETURN 99 AS x;\n")
    typed.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", typed)
    session = cli("cypher", "--json")
    assert "Error: The query failed" in session.stderr
    assert '[{"x": 42}]' in session.stdout and "99" not in session.stdout


def test_statements_end_at_semicolons_outside_quotes_and_comments():
    script = "RETURN 'it\\'s;' AS `a;b` /* ; */;; RETURN 2 // ;"
    assert split_statements(script) == (["RETURN 'it\\'s;' AS `a;b` /* ; */"], "RETURN 2 // ;")


def test_neighbours_leave_out_stop_words(recommender):
    recommender.add([Post("the owl over the barn #Birding")])
    nodes = recommender.neighbours("birding").nodes
    assert {node.label for node in nodes if node.kind == "term"} == {"owl", "barn"}
