"""The everyday commands, as a user types them."""

import csv
import io
import json
import sys
from datetime import datetime

import pytest

from kg_hashtag import Post

POSTS = [
    {"text": text, "author": f"writer{day}", "created_at": f"2024-05-{day:02}T10:00:00Z"}
    for day in range(1, 9)
    for text in ("tomato soup tonight #cooking #dinner", "python bugs again #coding")
]


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "mes données d'été.jsonl"
    path.write_text("\n".join(map(json.dumps, POSTS)))
    return path


@pytest.fixture
def loaded(recommender, file):
    recommender.load(file)
    return recommender


def answer(cli, *arguments):
    done = cli(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_suggest_prints_what_the_library_returns(cli, loaded, monkeypatch):
    found = loaded.suggest("tomato soup", "writer1", datetime(2024, 5, 7), 2, explain=True)
    options = ["--author", "writer1", "--at", "2024-05-07", "-k", 2]
    plain = [{"tag": each.tag, "score": each.score, "kind": each.kind} for each in found]
    assert answer(cli, "suggest", "tomato soup", *options) == plain
    explained = answer(cli, "suggest", "tomato soup", "--explain", *options)
    assert [tuple(each["reasons"]) for each in explained] == [each.reasons for each in found]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"tomato soup\n")))
    printed = cli("suggest", "-", "--explain", *options).stdout
    assert printed.startswith(f"#{found[0].tag} ")
    assert found[0].reasons[-1] in printed


def test_no_suggestions_is_no_error_and_says_why(cli, loaded):
    done = cli("suggest", "tomato soup", "--exclude", "*", "--json")
    assert (done.returncode, done.stdout) == (0, "[]\n")
    assert "blocked or excluded" in done.stderr


def test_from_stores_nothing(cli, file, tmp_path):
    assert answer(cli, "suggest", "--from", file, "python bugs")[0]["tag"] == "coding"
    assert not (tmp_path / "home").exists()


def test_batch_writes_a_spreadsheet_back_beside_the_original(cli, loaded, tmp_path):
    drafts = tmp_path / "drafts.csv"
    drafts.write_text("text,notes\ntomato soup,first\npython bugs,second\n")
    arguments = ["suggest", "--batch", drafts, "-k", 1, "--exclude", "dinner"]
    assert cli(*arguments).returncode == 0
    written = (tmp_path / "drafts-tagged.csv").read_text(encoding="utf-8-sig")
    assert list(csv.reader(written.splitlines()))[1:] == [
        ["tomato soup", "first", "#cooking"],
        ["python bugs", "second", "#coding"],
    ]
    assert "--overwrite" in cli(*arguments).stderr
    assert cli(*arguments, "--overwrite").returncode == 0
    assert [found[0]["tag"] for found in answer(cli, *arguments)] == ["cooking", "coding"]


def test_batch_prints_a_line_for_each_plain_draft(cli, loaded, tmp_path):
    drafts = tmp_path / "drafts.txt"
    drafts.write_text("python bugs\nqzxv wpfk\npython again\n")
    assert cli("suggest", "--batch", drafts, "-k", 1, "--no-new").stdout == "#coding\n\n#coding\n"


def test_control_commands(cli, loaded, file, tmp_path):
    assert answer(cli, "block", "#Cooking", "d*") == answer(cli, "blocks") == ["cooking", "d*"]
    assert [each["tag"] for each in answer(cli, "complete", "")] == ["coding"]
    assert answer(cli, "unblock", "cooking", "d*") == []
    assert answer(cli, "alias", "dinner", "cooking") == {"dinner": "cooking"}
    assert cli("aliases").stdout.split() == ["#dinner", "counts", "as", "#cooking"]
    assert answer(cli, "stats")["distinct_tags"] == 2
    assert answer(cli, "unalias", "dinner") == {}
    assert answer(cli, "forget", "--author", "@Writer1") == {"forgotten": 2, "kept": 0}
    assert "nothing was forgotten" in cli("forget", "--author", "writer1").stderr
    assert f"{file} (14 posts)" in cli("stats").stdout
    assert answer(cli, "export", tmp_path / "all.jsonl")["posts"] == 14
    assert cli("export").stdout == (tmp_path / "all.jsonl").read_text()


def test_history_is_a_chart(cli, loaded):
    loaded.add([Post("more #coding", "writer8", datetime(2024, 5, 8, 11))])
    assert cli("history", "coding", "--period", "day", "--count", 2).stdout.splitlines() == [
        "#coding",
        "day         uses  authors",
        "2024-05-07  1     1        " + "█" * 20,
        "2024-05-08  2     1        " + "█" * 40,
    ]
    assert cli("trending", "--days", 1).stdout.splitlines()[1].startswith("#coding")


@pytest.mark.parametrize(
    "arguments",
    [
        ["suggest"],
        ["suggest", "x", "--batch", "drafts.csv"],
        ["suggest", "x", "--at", "last week"],
        ["suggest", "x", "--platform", "myspace"],
        ["suggest", "x", "--set", "nonsense=1"],
        ["suggest", "--batch", "missing.csv"],
        ["forget"],
        ["block", "#"],
        ["alias", "a", "A"],
    ],
)
def test_mistakes_get_one_line(cli, arguments):
    done = cli(*arguments)
    assert done.returncode != 0
    assert done.stderr.splitlines()[-1].startswith("Error: ")
    assert not done.stdout


@pytest.mark.parametrize("as_json", [[], ["--json"]])
def test_posts_cannot_drive_the_terminal(cli, recommender, as_json):
    controls = "\x1b]0;title\x07\x9b2J\r\u202e"
    recommender.add(
        Post(
            f"kayak {day} {controls}",
            controls + "eve",
            datetime(2024, 5, day),
            tags=[f"x{controls}"],
        )
        for day in range(1, 6)
    )
    [tag] = [each.tag for each in recommender.complete("x")]
    for command in [
        ["suggest", "kayak", "--explain"],
        ["complete", "x"],
        ["trending"],
        ["history", tag],
        ["export"],
        ["block", tag],
    ]:
        done = cli(*command, *as_json)
        assert "title" in done.stdout
        assert not set(done.stdout + done.stderr) & set("\x1b\x07\x9b\r\u202e")


def test_block_takes_a_pasted_list(cli, recommender):
    cli("block", "#One, #Two #three")
    cli("unblock", "one,two")
    assert recommender.blocks() == ["three"]


def test_requests_that_could_only_mislead_are_refused(cli, tmp_path):
    assert "no pattern" in cli("alias", "cat*", "cats").stderr
    assert "JSON Lines" in cli("export", tmp_path / "all.csv").stderr
