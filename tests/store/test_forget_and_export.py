"""Posts leave the store for good, or as a file that loads back."""

import gzip
import io
import json
import os
import platform
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from itertools import permutations

import pytest

from kg_hashtag import Post, Recommender
from kg_hashtag.errors import InputError
from kg_hashtag.records.posts import Deletion, ForgetReport
from kg_hashtag.store import export
from kg_hashtag.store.database import Store
from kg_hashtag.store.ingest import BATCH_SIZE
from tests.store.loading import LATER, NOON, TWEET, stored, take, tweet

SECRETS = ["zanzibarword", "quokkatag", "whistleblower", "secret-id", "secret-file"]


def write(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def exported(recommender):
    lines = io.BytesIO()
    recommender.export(lines)
    return lines.getvalue()


def traces(recommender):
    files = [path for path in recommender.corpus.folder.rglob("*") if path.is_file()]
    # The index holds some words as UTF-32.
    return {
        (path.name, secret)
        for path in files
        for secret in SECRETS
        if secret.encode() in path.read_bytes().replace(b"\0", b"").lower()
    }


@pytest.fixture
def with_secret(recommender, tmp_path):
    """A post that has been edited, indexed and cached, among enough others to save the index."""
    recommender.add(Post(f"plain words {number} #plain", "ann") for number in range(1100))
    secret = {"id": "secret-id", "author": "@WhistleBlower", "has_platform_id": True}
    for text in ("first zanzibarword #quokkatag " * 150, "then zanzibarword #quokkatag #plain"):
        recommender.load(write(tmp_path / "secret-file.jsonl", secret | {"text": text}))
    folder = recommender.corpus.folder
    (folder / "cache").mkdir(exist_ok=True)
    (folder / "cache" / "words").write_text("zanzibarword")
    (folder / "index.unfinished").write_text("zanzibarword")
    assert {"store.sqlite-wal", "index.bin"} <= {name for name, _ in traces(recommender)}
    return recommender


@pytest.mark.parametrize(
    "what",
    [
        {"post": "secret-id"},
        {"post": "then zanzibarword #quokkatag #plain"},
        {"author": "whistleblower"},
        {"source": "secret-file.jsonl"},
    ],
)
def test_forget_leaves_no_byte_behind(with_secret, what):
    with Recommender() as other_reader:
        assert other_reader.complete("quokka")
        assert with_secret.forget(**what) == ForgetReport(1)
        assert not other_reader.complete("quokka")
    assert not with_secret.complete("quokka")
    assert {secret for _, secret in traces(with_secret)} <= {"secret-file"} - {
        "secret-file" if "source" in what else ""
    }
    assert with_secret.stats().posts == 1100
    assert with_secret.forget(**what) == ForgetReport(0)


def test_forget_reaches_the_graph(with_secret):
    query = "MATCH (h:Hashtag) RETURN h.key AS key ORDER BY key"
    assert with_secret.cypher(query) == [{"key": "plain"}, {"key": "quokkatag"}]
    with_secret.forget(source="secret-file.jsonl")
    assert not traces(with_secret)
    assert with_secret.cypher(query) == [{"key": "plain"}]


@pytest.mark.parametrize("loads", [1, 2])
def test_a_streams_deletion_is_erased_like_a_forgotten_post(recommender, tmp_path, loads):
    recommender.add(Post(f"plain words {number} #plain", "ann") for number in range(1100))
    actor = "https://example.social/users/whistleblower"
    note = {"id": f"{actor}/statuses/1", "content": "zanzibarword #quokkatag", "to": "as:Public"}
    create = {"type": "Create", "actor": actor, "object": note}
    delete = {"type": "Delete", "actor": actor, "object": note["id"]}
    if loads == 2:
        recommender.load(write(tmp_path / "first.jsonl", create))
        recommender.cypher("MATCH (h:Hashtag) RETURN h.key")
        assert {"index.bin", "graph.lbug"} <= {name for name, _ in traces(recommender)}
    like = {"type": "Like", "actor": actor, "object": "https://example.social/1"}
    recommender.load(write(tmp_path / "stream.jsonl", create, *[like] * BATCH_SIZE, delete))
    assert not traces(recommender)
    assert recommender.stats().posts == 1100


@pytest.mark.parametrize("order", list(permutations(["post", "copy", "deletion"])), ids="-".join)
@pytest.mark.parametrize("id", [None, "1"])
def test_no_copy_brings_a_deleted_post_back(recommender, order, id):
    copy = Post("#gone", "@Ann", NOON.replace(second=0), id)
    records = {"post": tweet("#gone"), "copy": copy, "deletion": Deletion(TWEET)}
    for source in order:
        take(recommender, source, records[source])
    assert not stored(recommender)
    again = take(recommender, "again", copy, tweet("#gone"), Post("#gone", "ann", LATER))
    assert (again.added, again.skipped) == (1, {"deleted": 2})


def test_each_of_several_posts_with_one_text_can_be_singled_out(recommender):
    times = [None, NOON, LATER]
    recommender.add(Post("Friday! #a", "ann", when) for when in times)
    with pytest.raises(InputError, match="3 posts match") as refusal:
        recommender.forget(post="Friday! #a")
    names = dict(re.findall(r"(row:\d+) \(ann, ([^,]+)", str(refusal.value)))
    assert list(names.values()) == ["no date", NOON.isoformat(), LATER.isoformat()]
    for name in names:
        assert [recommender.forget(post=name).forgotten for _ in range(2)] == [1, 0]
        del times[0]
        assert [post.created_at for post in stored(recommender)] == times


def test_the_next_command_finishes_an_interrupted_forget(with_secret, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Store, "scrub", interrupt)
        with_secret.forget(source="secret-file.jsonl")
    assert traces(with_secret)
    Recommender().close()
    assert not traces(with_secret)


def test_forgetting_a_source_keeps_what_also_came_another_way(recommender, tmp_path):
    only, shared, added = ({"text": f"#{name}"} for name in ("only", "shared", "added"))
    first = write(tmp_path / "first.jsonl", only, shared, added)
    recommender.load(first, write(tmp_path / "second.jsonl", shared))
    recommender.add([Post("#added")])
    first.unlink()
    assert recommender.forget(source=first) == ForgetReport(forgotten=1, kept=2)
    assert {each.tag for each in recommender.complete("")} == {"shared", "added"}
    assert recommender.forget(source=tmp_path / "second.jsonl") == ForgetReport(forgotten=1)
    assert recommender.stats().sources == {}


def test_an_ambiguous_forget_is_refused(recommender, tmp_path):
    (tmp_path / "other").mkdir()
    cats = write(tmp_path / "posts.jsonl", {"id": "1", "text": "#cats"})
    dogs = write(tmp_path / "other" / "posts.jsonl", {"id": "1", "text": "#dogs"})
    recommender.load(cats, dogs)
    for what in ({}, {"author": ""}, {"post": 1}, {"post": "1"}, {"source": "posts.jsonl"}):
        with pytest.raises(InputError):
            recommender.forget(**what)
    assert recommender.forget(post="1", source=dogs).forgotten == 1
    assert [each.tag for each in recommender.complete("")] == ["cats"]


@pytest.mark.parametrize("name", ["all.jsonl", "all.jsonl.gz"])
def test_an_export_loads_back_identically(recommender, tmp_path, name):
    when = datetime(2024, 5, 1, 12, 0, 0, 123456, UTC)
    recommender.add(
        [
            Post("undated, first #a", id=TWEET, has_platform_id=True),
            Post("own list #ignored", "@Ann", when, "007", ("clean-up", "🌍"), when),
            Post("no list #ignored", tags=()),
            Post("  RT @bob: &amp; <b>\r\n\0\x1b\u2028 #é #é  ", "bob"),
            Post("", tags=("picture",)),
            Post("from the future #b", created_at=datetime(2099, 1, 1)),
            Post("from the past #b", created_at=datetime(1969, 1, 1)),
        ]
    )
    for text in ("#cats", "#dogs"):
        recommender.load(write(tmp_path / f"{text}.jsonl", {"id": "1", "text": text}))
    assert recommender.export(tmp_path / name) == 9
    if name.endswith(".gz"):
        assert gzip.decompress((tmp_path / name).read_bytes()) == exported(recommender)
    with Recommender.temporary() as copy:
        copy.load(tmp_path / name)
        assert exported(copy).splitlines() == exported(recommender).splitlines()
    report = recommender.load(tmp_path / name)
    assert (report.posts, report.added, report.edited) == (9, 0, 0)


def test_export_clobbers_nothing_by_accident(recommender, tmp_path):
    recommender.add([Post("#a")])
    precious = write(tmp_path / "precious.jsonl", "mine")
    for path, overwrite, words in [
        (precious, False, "exists"),
        (tmp_path, True, "not a regular file"),
        (recommender.corpus.store.path, True, "data folder"),
        (tmp_path / "missing" / "all.jsonl", False, "Cannot write"),
    ]:
        with pytest.raises(InputError, match=words):
            recommender.export(path, overwrite=overwrite)
    assert precious.read_text() == '"mine"\n'
    recommender.export(precious, overwrite=True)
    assert precious.read_bytes() == exported(recommender)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["home", "precious.jsonl"]


def test_other_threads_read_and_write_during_an_export(recommender, monkeypatch):
    monkeypatch.setattr(export, "POSTS_PER_WRITE", 1)
    recommender.add([Post("#a"), Post("#b")])
    seen = []

    class Slow:
        def write(self, line):
            thread.submit(recommender.add, [Post(f"#new{len(seen)}")]).result(30)
            seen.append(thread.submit(recommender.stats).result(30).posts)

    with ThreadPoolExecutor(1) as thread:
        assert recommender.export(Slow()) == 2
    assert seen == [3, 4]


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="needs glibc's MALLOC_PERTURB_")
def test_the_saved_index_holds_no_stray_memory(tmp_path):
    """Memory that is handed out again may still hold the text of a forgotten post."""
    records = (
        {"text": f"word{number % 7} again again #tag{number % 5} {number}"}
        for number in range(1100)
    )
    load = [sys.executable, "-m", "kg_hashtag", "load", write(tmp_path / "posts.jsonl", *records)]
    # glibc fills what it hands out with the complement of this byte.
    subprocess.run(load, env=os.environ | {"MALLOC_PERTURB_": str(0xFF ^ ord("Z"))}, check=True)
    assert (tmp_path / "home" / "index.bin").read_bytes().count(b"Z" * 8) == 0


def test_a_printed_export_cannot_drive_the_terminal_and_means_the_same(recommender):
    recommender.add([Post("plain é #a"), Post("\x1b[2J \x9b \x7f \u202e \u2028 é #b")])
    printed = subprocess.check_output([sys.executable, "-m", "kg_hashtag", "export"])
    assert not set(printed.decode()) & set("\x1b\x9b\x7f\u202e")
    assert [*map(json.loads, printed.splitlines())] == [
        *map(json.loads, exported(recommender).splitlines())
    ]
