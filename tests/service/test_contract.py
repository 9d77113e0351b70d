"""One suite for `Recommender` and both clients."""

import gzip
import inspect
import io
import json
from datetime import UTC, datetime, timedelta, timezone

import pytest

from kg_hashtag import AsyncClient, Client, Post, Recommender
from kg_hashtag.errors import InputError
from kg_hashtag.records.limits import MAX_DRAFTS
from kg_hashtag.verbs.base import VERBS

DRAFT = "Grinding espresso beans"
WHEN = datetime(2024, 3, 20, 12, tzinfo=timezone(timedelta(hours=2)))
SHEET = (
    "Date;Author;Text\n13/02/2024;dan;Planted tomatoes #Garden\n14/02/2024;dan;Weeding #garden\n"
)


def tags(found):
    return [one.tag for one in found]


def test_questions_get_the_librarys_records(verbs, loaded):
    questions = [
        lambda it: it.suggest(DRAFT, "ann", WHEN, 3, explain=True),
        lambda it: it.suggest(DRAFT, at=WHEN.replace(tzinfo=None), method="popular", min_score=0),
        lambda it: it.suggest(DRAFT, at=WHEN, exclude={"roast*"}, platform="x"),
        lambda it: it.suggest(DRAFT, at=WHEN, exclude="coffee"),
        lambda it: it.suggest(DRAFT, at=WHEN, method="paths", settings={"hops": 1}),
        lambda it: it.suggest_many(Post(text, None, WHEN) for text in (DRAFT, "my bicycle")),
        lambda it: it.why_no_suggestions(DRAFT, at=datetime(1999, 1, 1, tzinfo=UTC)),
        lambda it: it.complete("#c", DRAFT, at=WHEN),
        lambda it: it.trending(days=30),
        lambda it: it.history("#coffee", "week", 4, WHEN),
        lambda it: it.performance(3, measure="reposts", author="ann", tag="#coffee"),
        lambda it: it.related("COFFEE"),
        lambda it: it.neighbours("trumpet", k=5),
        lambda it: it.network("A trumpet and a trombone"),
        lambda it: it.similar("A trumpet", "A trombone"),
        lambda it: it.word("#Trumpet"),
        lambda it: it.word("mountain passes"),
        lambda it: it.ontologies(),
        lambda it: it.stats(),
        lambda it: it.hashtags(3, containing="#C", order="newest", days=3),
        lambda it: it.authors(2, containing="a"),
        lambda it: it.room(f"{DRAFT}\n", "instagram", tags=["#Coffee", "no-tag"]),
    ]
    for ask in questions:
        assert ask(verbs) == ask(loaded)
    assert tags(verbs.suggest(DRAFT, exclude=["roasting"]))[0] == "Coffee"
    assert tags(verbs.related("coffee")) == ["Roasting"]


def test_a_batch_may_be_empty_or_longer_than_one_request(verbs):
    assert verbs.suggest_many([]) == []
    answers = verbs.suggest_many([DRAFT] * MAX_DRAFTS + ["my bicycle"], k=1)
    assert len(answers) == MAX_DRAFTS + 1
    assert tags(answers[-1]) == ["Cycling"]


def test_added_posts_count_at_once_and_only_once(verbs):
    new = [Post("Sourdough loaf in the oven #Baking"), Post("Rye sourdough", tags=("Baking",))]
    assert verbs.add(iter(new)).added == 2
    assert tags(verbs.suggest("My sourdough loaf"))[0] == "Baking"
    assert verbs.add(new).added == 0


def test_loading_and_forgetting_a_file(verbs, tmp_path, posts):
    file, seen = tmp_path / "my pösts.csv", []
    file.write_text(SHEET)
    report = verbs.load(file, progress=lambda done, total: seen.append((done, total)))
    assert (report.posts, report.added, report.distinct_tags) == (2, 2, 1)
    assert seen[-1] == (len(SHEET), len(SHEET))
    assert verbs.forget(source=file).forgotten == 2
    assert verbs.forget(author="bob").forgotten == 12
    assert verbs.stats().posts == len(posts) - 12
    assert verbs.neighbours("cycling").nodes == []


def test_loading_a_folder_and_with_options(verbs, tmp_path):
    (tmp_path / "export").mkdir()
    (tmp_path / "export" / "posts.csv").write_text(SHEET)
    assert verbs.load(tmp_path / "export").added == 2

    unclear = tmp_path / "unclear.csv"
    unclear.write_text("Date,Words\n01/02/2024,Pruning #Roses\n")
    with pytest.raises(InputError, match=r"unclear\.csv") as refused:
        verbs.load(unclear, text_column="Words")
    assert "kg-hashtag-" not in str(refused.value)
    verbs.load(unclear, text_column="Words", day_first=True)
    assert verbs.stats().first_post == datetime(2024, 2, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("When,Words,,Words\n2024-02-01,Pruning #Roses,,\n", ["When", "Words"]),
        ('[{"when": "2024-02-01", "words": "Pruning #Roses"}]', ["when", "words"]),
        ('{"all": [{"n": 1, "words": "Pruning #Roses"}]}', ["all.n", "all.words"]),
        ('{"a": [{"text": "One #A"}], "b": [{"text": "Two #B"}]}', ["a.text", "b.text", "*.text"]),
    ],
)
def test_a_refused_file_offers_columns_that_load_it(verbs, tmp_path, content, columns):
    file = tmp_path / ("unclear.csv" if content.startswith("When") else "unclear.json")
    file.write_text(content)
    with pytest.raises(InputError) as refused:
        verbs.load(file)
    assert refused.value.columns == columns
    report = verbs.load(file, text_column=columns[1])
    assert report.tagged == 1
    assert columns[1] in report.layouts[0].columns


def test_an_upload_can_be_asked_after_by_its_ticket(http):
    good = http.post("/v1/load", params={"name": "a.csv", "ticket": "a"}, content=SHEET)
    bad = http.post("/v1/load", params={"name": "b.csv", "ticket": "b"}, content="a,b\n1,2\n")
    assert http.get("/v1/loading?ticket=a").json()["report"] == good.json()
    assert http.get("/v1/loading?ticket=b").json()["failure"] == bad.json()
    assert http.get("/v1/loading?ticket=c").status_code == 422


def test_restricted_posts_are_loaded_only_when_asked_for(verbs, tmp_path):
    (file := tmp_path / "mine.csv").write_text("text,visibility\nOne,private\nTwo,direct\n")
    assert verbs.load(file).skipped == {"followers only": 1, "direct message": 1}
    report = verbs.load(file, include_restricted=True)
    assert (report.added, report.skipped) == (1, {"direct message": 1})


def test_export(verbs, tmp_path, posts):
    stream, file = io.BytesIO(), tmp_path / "all.jsonl.gz"
    assert verbs.export(stream) == verbs.export(file) == len(posts)
    assert gzip.decompress(file.read_bytes()) == stream.getvalue()
    assert json.loads(stream.getvalue().splitlines()[0])["text"] == posts[0].text
    with pytest.raises(InputError, match="exists"):
        verbs.export(file)


def test_an_import_is_listed_without_its_folder_and_its_words_are_known(client, loaded, tmp_path):
    (file := tmp_path / "brews.ttl").write_text(
        "@prefix skos: <http://www.w3.org/2004/02/skos/core#> . <#a> a skos:Concept ;"
        ' skos:prefLabel "zorbaccino" ; skos:definition "A foamy drink." .'
        " <> <http://www.w3.org/2002/07/owl#imports> <other.ttl> ."
    )
    loaded.load_ontology(file)
    listed, word = client.ontologies(), client.word("zorbaccino")
    assert [one.file for one in listed] == [None, "brews.ttl", None]
    assert word.concepts[0].definition == "a foamy drink"
    assert str(tmp_path) not in f"{listed} {word}"


def test_blocks_and_aliases(verbs):
    assert verbs.block("#Coffee") == verbs.blocks() != []
    assert "Coffee" not in tags(verbs.suggest(DRAFT))
    assert verbs.unblock("coffee") == []
    assert verbs.alias("roasting", "coffee") == verbs.aliases() != {}
    assert tags(verbs.complete("roas")) != ["Roasting"]
    assert verbs.unalias("roasting") == {}


def test_bad_input_is_an_input_error_and_changes_nothing(verbs, tmp_path):
    before = verbs.stats()
    (tmp_path / "empty.csv").touch()
    mistakes = [
        ("is empty", lambda: verbs.load(tmp_path / "empty.csv")),
        ("no method", lambda: verbs.suggest(DRAFT, method="guess")),
        ("no setting", lambda: verbs.suggest(DRAFT, settings={"colour": 1})),
        ("platform", lambda: verbs.suggest(DRAFT, platform="fax")),
        ("k", lambda: verbs.suggest(DRAFT, k=0)),
        ("min_score", lambda: verbs.suggest(DRAFT, min_score=float("nan"))),
        ("list", lambda: verbs.suggest_many(DRAFT)),
        ("100,?000", lambda: verbs.add([Post("fine #ok"), Post("x" * 100_001)])),
        ("what to forget", lambda: verbs.forget()),
        ("absent.csv", lambda: verbs.load(tmp_path / "absent.csv")),
    ]
    for cause, mistake in mistakes:
        with pytest.raises(InputError, match=cause):
            mistake()
    assert verbs.stats() == before


@pytest.mark.parametrize("kind", [Recommender, Client, AsyncClient])
def test_every_verb_shows_its_signature_and_keeps_its_positional_arguments(kind):
    positional = {}
    for name in (request.verb.replace("-", "_") for request in VERBS):
        method = getattr(kind, name)
        assert method.__doc__
        assert inspect.iscoroutinefunction(method) == (kind is AsyncClient)
        _, *parameters = inspect.signature(method).parameters.values()
        positional[name] = " ".join(one.name for one in parameters if one.kind != one.KEYWORD_ONLY)
    assert {name: names for name, names in positional.items() if names} == {
        "suggest": "text author at k method min_score",
        "suggest_many": "posts k method min_score",
        "why_no_suggestions": "text author at method min_score",
        "complete": "prefix text author at k",
        "room": "text platform",
        "hashtags": "k",
        "authors": "k",
        "network": "text",
        "similar": "first second",
        "word": "text",
        "trending": "k at days",
        "history": "tag period count at",
        "performance": "k",
        "related": "tag k",
        "neighbours": "tag k",
        "add": "posts",
        "block": "tags",
        "unblock": "tags",
        "alias": "tag target",
        "unalias": "tag",
    }
