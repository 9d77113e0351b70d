"""Which records are one post: no two posts are merged, and no post is doubled."""

import csv
import gzip
import io
import json
import random
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import permutations
from pathlib import Path

import pytest

from benchmarks.exports import delimited, workbook, zipped
from kg_hashtag import Post, Recommender
from kg_hashtag.records.posts import Deletion
from kg_hashtag.store.finding import MOST_HOLDERS
from tests.store.loading import FILLER, FULL, LATER, NOON, TWEET, stored, tags, take, texts, tweet

MIDNIGHT = NOON.replace(hour=0, second=0)
WEEK = timedelta(days=7)
URI = "https://example.social/users/ann/statuses/1"
either_order = pytest.mark.parametrize("order", [1, -1], ids=["in order", "reversed"])
either_batch = pytest.mark.parametrize("between", [[], FILLER], ids=["one batch", "two batches"])


def test_the_reference_cases(shared):
    cases = json.loads((shared / "cases" / "expected.json").read_text())
    cases = [case for case in cases if case["kind"] == "identity"]
    assert cases
    for case in cases:
        with Recommender.temporary() as recommender:
            for name in case["load"] * 2:
                recommender.load(shared / "cases" / name)
            assert recommender.stats().posts == case["posts"], case


@either_order
def test_a_corpus_saved_again_by_excel_adds_nothing(recommender, shared, tmp_path, order):
    original, saved = shared / "corpora" / "health.jsonl.gz", tmp_path / "excel.csv"
    posts = list(map(json.loads, gzip.decompress(original.read_bytes()).splitlines()))
    with saved.open("w", encoding="utf-8-sig", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["id", "author", "created_at", "text"])
        for post in posts:
            minute = datetime.fromisoformat(post["created_at"]).strftime("%m/%d/%Y %H:%M")
            rows.writerow([f"{int(post['id']):.5E}", post["author"], minute, post["text"]])
    for file in (original, saved)[::order]:
        recommender.load(file)
    found = {(post.id, post.created_at) for post in stored(recommender)}
    assert found == {(post["id"], datetime.fromisoformat(post["created_at"])) for post in posts}
    assert recommender.stats().posts == len(posts)


@either_order
@pytest.mark.parametrize("sources", [("a", "b"), ("saved again", "saved again"), ("-", "-")])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        (Post("Seed swap #a", "ann", NOON, "1"), Post("Seed swap #a #b", "ann", NOON, "1")),
        (Post("Friday! #a", "ann", NOON, "1"), Post("Friday! #a", "ann", NOON + WEEK, "1")),
        (Post("Friday! #a", "ann", NOON, "1"), Post("Friday! #a", "bob", NOON, "1")),
        (Post("#a", "ann", NOON, TWEET), Post("#b", "ann", NOON, TWEET)),
        (Post("#a", "ann", id="https://x.com/ann"), Post("#b", "ann", id="https://x.com/ann")),
        (Post("#a", id="1", edited_at=NOON), Post("#b", id="1")),
        (Post("#a", "ann", id="1", edited_at=NOON), Post("#b", "bob", id="1")),
        (Post("#a", "ann", NOON, "1", None, LATER), Post("#b", "ann", NOON + WEEK, "1")),
        (tweet("#a", id="1"), Post("#b", id="1")),
        (Post("#a", "ann", NOON), Post("#a", "ann", NOON + timedelta(seconds=1))),
        (Post("#a", "ann", NOON), Post("#a", "ann")),
        (Post("#a", "ann", NOON), Post("#a", None, NOON)),
        (Post("#a", id="1"), Post("#a", id="2")),
    ],
)
def test_in_doubt_both_are_kept(recommender, one, other, sources, order):
    loads = list(zip(sources, (one, other)[::order], strict=True)) * 2
    assert [take(recommender, *load).added for load in loads] == [1, 1, 0, 0]
    kept = [replace(post, tags=None) for post in stored(recommender)]
    assert kept in ([one, other], [other, one])


@either_order
@pytest.mark.parametrize("has_platform_id", [True, False])
@pytest.mark.parametrize(
    "poor",
    [
        Post(FULL, id=TWEET),
        Post(FULL[:40] + "… https://t.co/abc", "ann", NOON, TWEET),
        Post(FULL, "ann", NOON),
        Post(FULL, "ann", NOON.replace(second=0), "1"),
        Post(FULL, "ann", MIDNIGHT, "1785640000000000000"),
    ],
    ids=["bare", "cut short", "no id", "to the minute", "to the day"],
)
def test_the_richer_copy_wins(recommender, poor, has_platform_id, order):
    rich = Post(FULL, "ann", NOON, TWEET, ("rivers", "clean-up"), None, has_platform_id)
    loads = [("poor", poor), ("rich", rich)][::order]
    for source, post in loads:
        take(recommender, source, post)
    revision = recommender.stats().revision
    for source, post in loads:
        take(recommender, source, post)
    assert stored(recommender) == [rich]
    assert recommender.stats().sources == {"poor": 1, "rich": 1}
    assert recommender.stats().revision == revision


@either_order
@pytest.mark.parametrize("source", ["a", None])
@pytest.mark.parametrize(
    "posts",
    [
        [Post("#a", "ann", MIDNIGHT + timedelta(hours=hour)) for hour in range(4)],
        [Post("#a", "ann", MIDNIGHT + timedelta(hours=hour), str(hour)) for hour in range(4)],
        [tweet("#a", id=id) for id in "1234"],
    ],
    ids=["hourly", "numbered", "platform's ids"],
)
def test_what_one_file_tells_apart_stays_apart(recommender, posts, source, order):
    assert [take(recommender, source, *posts[::order]).added for _ in range(2)] == [4, 0]
    assert take(recommender, "days", *[Post("#a", "ann", MIDNIGHT)] * 4).added == 0
    assert recommender.stats().posts == 4


@either_order
@pytest.mark.parametrize("other", [MIDNIGHT, NOON.replace(second=0)], ids=["day", "minute"])
@pytest.mark.parametrize("in_a_file", [False, True])
def test_what_two_calls_of_add_tell_apart_stays_apart(recommender, other, order, in_a_file):
    first, second = [Post("#a", "ann", when) for when in (other, NOON)][::order]
    recommender.add([first])
    if in_a_file:
        assert take(recommender, "file", first).added == 0
    assert [recommender.add([post]).added for post in (second, first, second)] == [1, 0, 0]
    assert [post.created_at for post in stored(recommender)] == [other, NOON]


def test_add_knows_its_post_again_after_a_file_gave_a_finer_time(recommender):
    recommender.add([Post("#a", "ann", MIDNIGHT)])
    take(recommender, "file", Post("#a", "ann", NOON))
    assert recommender.add([Post("#a", "ann", MIDNIGHT)]).added == 0
    assert [post.created_at for post in stored(recommender)] == [NOON]


def test_an_edit_by_add_joins_no_post_that_add_gave_another_time(recommender):
    recommender.add([Post("#a", "ann", MIDNIGHT, "1"), Post("#b", "ann", NOON, "2")])
    recommender.add([Post("#a", "ann", NOON, "2")])
    assert texts(recommender) == ["#a", "#a"]


@either_order
def test_the_files_of_an_archive_have_precisions_of_their_own(recommender, order):
    times = ["2024-05-01 12:00:07", "2024-05-01"][::order]
    members = {f"{at}.csv": f"text,date\n#a,{when}\n" for at, when in enumerate(times)}
    assert recommender.load(io.BytesIO(zipped(members))).skipped == {"duplicate": 1}
    assert [post.created_at for post in stored(recommender)] == [NOON]


def test_a_copy_that_links_two_others_makes_them_one(recommender):
    take(recommender, "a", Post(FULL, id="7"))
    take(recommender, "b", Post(FULL, "ann", NOON))
    take(recommender, "c", Post(FULL, "ann", NOON, "7"))
    assert (texts(recommender), recommender.stats().sources) == ([FULL], {"a": 1, "b": 1, "c": 1})
    assert [each.uses for each in recommender.complete("rivers")] == [1]


@either_order
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (Post("#old", "ann", NOON, "7"), Post("#new", "@Ann", NOON, "7", None, LATER)),
        (tweet("#old", "did:plc:ann"), tweet("#new", "ann.example", edited_at=LATER)),
        (Post("#old", id=URI), Post("#new", id=URI, edited_at=LATER)),
        (Post("#old", "ann", NOON, TWEET), tweet("#new")),
        (tweet("#ne"), tweet("#new")),
    ],
)
def test_with_proof_the_latest_wording_is_kept(recommender, old, new, order):
    for source, post in [("old", old), ("new", new)][::order] * 2:
        take(recommender, source, post)
        assert len(tags(recommender)) == 1
    assert texts(recommender) == ["#new"]


@either_batch
@pytest.mark.parametrize("ending", [tweet("#after", edited_at=LATER), Deletion(TWEET)])
def test_loading_a_history_again_makes_no_revision(recommender, between, ending):
    records = [tweet("#before"), *between, ending]
    first = take(recommender, "a", *records)
    revision = recommender.stats().revision
    assert take(recommender, "a", *records) == replace(first, added=0)
    assert recommender.stats().revision == revision
    assert tags(recommender) == ({"after"} if isinstance(ending, Post) else set())
    assert first.added == first.posts == len(stored(recommender))


def test_an_old_file_does_not_undo_an_undated_edit(recommender):
    take(recommender, "a", tweet("#first"))
    assert take(recommender, "b", tweet("#second")).edited == 1
    assert take(recommender, "a", tweet("#first")).edited == 0
    assert texts(recommender) == ["#second"]
    take(recommender, "a", tweet("#third"))
    assert texts(recommender) == ["#third"]


def test_add_edits_a_loaded_post_for_good(recommender):
    original = Post("#before", "ann", NOON, "7")
    take(recommender, "a", original)
    assert recommender.add([Post("#after", "ann", id="7")]).edited == 1
    assert take(recommender, "a", original).added == 0
    assert texts(recommender) == ["#after"]


def test_an_edit_that_fits_several_posts_replaces_none(recommender):
    take(recommender, "thread", Post("#a", "ann", NOON, "12"), Post("#b", "ann", NOON, "12"))
    recommender.add([Post("#c", "ann", NOON, "12")])
    assert texts(recommender) == ["#a", "#b", "#c"]


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_an_edited_post_among_others_with_its_id_replaces_none(recommender, order):
    thread = [Post(text, "ann", NOON, "12") for text in ("#a", "#b", "#c")]
    thread[2].edited_at = LATER
    take(recommender, "thread", *(thread[at] for at in order))
    assert take(recommender, "more", Post("#d", "ann", NOON, "12")).added == 1
    recommender.export(lines := io.BytesIO())
    with Recommender.temporary() as copy:
        copy.load(lines)
        assert stored(copy) == stored(recommender)
    assert sorted(texts(recommender)) == ["#a", "#b", "#c", "#d"]


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_file_with_a_posts_history_gives_its_last_edit(recommender, order):
    times = [None, LATER, LATER + WEEK]
    report = take(
        recommender, "a", *(Post(f"#v{n}", "ann", NOON, "7", None, times[n]) for n in order)
    )
    assert (texts(recommender), report.added, report.skipped) == (["#v2"], 1, {"duplicate": 2})


@either_order
@pytest.mark.parametrize("id", [None, "1"])
@pytest.mark.parametrize("then", [[], [Deletion(TWEET)]], ids=["edited", "and deleted"])
def test_no_copy_brings_an_earlier_wording_back(recommender, order, id, then):
    for post in [tweet("#old"), tweet("#new", edited_at=LATER)][::order] + then:
        take(recommender, "stream", post)
    assert take(recommender, "sheet", Post("#old", "@Ann", NOON.replace(second=0), id)).added == 0
    assert texts(recommender) == ([] if then else ["#new"])
    others = [Post("#old", "bob", NOON), Post("#old", "ann", LATER), Post("#old", "ann")]
    assert take(recommender, "others", *others).added == 3


def test_a_later_edit_may_restore_an_earlier_wording(recommender):
    for source, text, when in [("a", "#1", None), ("b", "#2", LATER), ("a", "#1", LATER + WEEK)]:
        take(recommender, source, tweet(text, edited_at=when))
        assert texts(recommender) == [text]


def test_add_edits_only_the_same_authors_post(recommender):
    authors = [f"user{number}" for number in range(MOST_HOLDERS + 2)]
    assert recommender.add(Post("#a", author, id="1") for author in authors).added == len(authors)
    report = recommender.add([Post("#b", "user0", id="1")])
    assert (report.added, report.edited, texts(recommender)[:2]) == (0, 1, ["#b", "#a"])


def test_add_edits_by_id_even_to_a_shorter_text_or_an_earlier_time(recommender):
    recommender.add([Post("words #a #b", "ann", LATER, "7"), Post("#c", "ann", NOON)])
    assert tags(recommender) == {"a", "b", "c"}
    earlier = NOON - timedelta(days=3)
    assert recommender.add([Post("words #a", "ann", earlier, "7")]).edited == 1
    assert [each.tag for each in recommender.complete("", at=NOON)] == ["a"]
    assert tags(recommender) == {"a", "c"}


@either_batch
def test_one_id_for_many_posts_loses_none(recommender, between):
    posts = [Post(f"post {number}", "ann", NOON, TWEET) for number in range(2 * MOST_HOLDERS)]
    records = [*posts[:3], *between, *posts[3:]]
    assert [take(recommender, "a", *records).added for _ in range(2)] == [len(records), 0]


PLAN = "id,text,other,who,date,sent\n{},Frogs #a,Toads #b,ann,01/02/2024,2024-06-30\n"


@pytest.mark.parametrize("id", ["", "1"])
@pytest.mark.parametrize("given_as", ["file", "folder", "standard input"])
@pytest.mark.parametrize(
    ("options", "author", "month"),
    [
        ({"day_first": True}, None, 2),
        ({"date_column": "sent"}, None, 6),
        ({"day_first": False, "author_column": "who"}, "ann", 1),
    ],
)
def test_corrected_options_replace_the_earlier_reading(
    recommender, tmp_path, monkeypatch, id, given_as, options, author, month
):
    file = tmp_path / "plans" / "plan.csv"
    file.parent.mkdir()
    file.write_text(PLAN.format(id))
    name = {"file": file, "folder": file.parent, "standard input": "-"}[given_as]
    changes = []
    for chosen in ({"day_first": False}, options, options):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(file.read_bytes())))
        report = recommender.load(name, **chosen)
        changes.append((report.added, report.edited))
    assert changes == [(1, 0), (0, 1), (0, 0)]
    assert [(post.author, post.created_at.month) for post in stored(recommender)] == [
        (author, month)
    ]
    assert [each.uses for each in recommender.complete("")] == [1]


def test_a_new_reading_reports_only_the_posts_that_it_changes(recommender, tmp_path):
    (file := tmp_path / "plan.csv").write_text("text,date\n#a,01/02/2024\n#a,03/03/2024\n")
    recommender.load(file, day_first=False)
    report = recommender.load(file, day_first=True)
    assert (report.posts, report.added, report.edited, report.deleted) == (2, 0, 1, 0)


def test_other_options_replace_no_earlier_file_of_the_same_name(recommender, tmp_path):
    file = tmp_path / "week.csv"
    file.write_text(PLAN.format(1))
    recommender.load(file, day_first=True)
    file.write_text(PLAN.format(1).replace("06-30", "07-07"))
    recommender.load(file, date_column="sent", text_column="other")
    found = sorted((post.text, post.created_at.month) for post in stored(recommender))
    assert found == [("Frogs #a", 2), ("Toads #b", 7)]
    assert recommender.forget(source=file).forgotten == 2


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ({"encoding": "cp1251"}, {"encoding": "cp1252"}),
        ({"encoding": "cp1252", "text_column": "notes"}, {"encoding": "cp1252"}),
        ({"encoding": "cp1252", "format": "text"}, {"encoding": "cp1252"}),
    ],
)
def test_a_misread_text_is_replaced_and_erased(recommender, tmp_path, wrong, right):
    (file := tmp_path / "plan.csv").write_text("text,notes\nCafé #a,zanzibar #b\n", "cp1252")
    first = recommender.load(file, **wrong)
    second = recommender.load(file, **right)
    assert (second.added, second.deleted, texts(recommender)) == (1, first.added, ["Café #a"])
    files = filter(Path.is_file, recommender.corpus.folder.rglob("*"))
    assert not any(b"zanzibar" in file.read_bytes() for file in files)


@pytest.mark.parametrize("name", ["plans.zip", "plans.xlsx"])
def test_options_for_one_part_of_a_file_lose_no_other_part(recommender, tmp_path, name):
    parts = {"a": [["text"], ["Frogs"]], "b": [["words"], ["Toads"]]}
    members = {f"{part}.csv": delimited(rows) for part, rows in parts.items()}
    (file := tmp_path / name).write_bytes(zipped(members) if "zip" in name else workbook(**parts))
    recommender.load(file)
    recommender.load(file, text_column="words")
    assert sorted(texts(recommender)) == ["Frogs", "Toads"]


@either_order
def test_a_deletion_spares_a_files_own_number_and_a_post_made_again(recommender, order):
    posts = [Post("#mine", id="2"), tweet("#again", id="2"), tweet("#again", "ann", LATER, "3")]
    for source, records in [("posts", posts), ("stream", [Deletion("2")])][::order]:
        take(recommender, source, *records)
    take(recommender, "dates only", tweet("#again", "ann", MIDNIGHT, "3"))
    assert [(post.text, post.id) for post in stored(recommender)] == [
        ("#mine", "2"),
        ("#again", "3"),
    ]


@either_order
def test_a_source_deletes_its_own_post_however_short_the_id(recommender, order):
    take(recommender, "sheet", Post("#other", id="20"))
    for record in [Post("#gone", "ann", NOON, "20"), Deletion("20")][::order] * 2:
        take(recommender, "stream", record)
    assert texts(recommender) == ["#other"]


TWEETS = {"ann": TWEET, "bob": "1785640000000000002", "eve": "1785640000000000003"}


def random_post(chance):
    """From few values, so that all kinds of collision are common."""
    author, has_platform_id = chance.choice(list(TWEETS)), chance.random() < 0.15
    own_ids = [None, "1", "2", "2026030101", *TWEETS.values()]
    return Post(
        chance.choice(["Post 1 #a", "Post 1 #a #b", "Post 12 #a", "#b", "#c", "#d", "#e"]),
        author,
        chance.choice([None, MIDNIGHT, NOON, NOON.replace(second=0), LATER, NOON + WEEK]),
        TWEETS[author] if has_platform_id else chance.choice(own_ids),
        edited_at=LATER if chance.random() < 0.1 else None,
        has_platform_id=has_platform_id,
    )


def may_give_way(post, loads):
    """Whether any record could edit or delete this one, or a copy of it."""
    records = [(source, record) for source, some in loads for record in some]
    posts = [(source, record) for source, record in records if isinstance(record, Post)]
    named = {one.id for _, one in records if isinstance(one, Deletion) or one.has_platform_id}
    edited = {(one.author, one.text) for _, one in posts if one.edited_at}
    ids = {one.id for _, one in posts if (one.author, one.text) == (post.author, post.text)}
    return bool(ids & named) or any(
        source is None or edited & {(post.author, post.text), (post.author, other.text)}
        for source, other in posts
        if other.id in ids - {None} and other.author == post.author and other.text != post.text
    )


@pytest.mark.parametrize("seed", range(40))
def test_no_order_of_loads_loses_a_post(seed):
    chance = random.Random(seed)
    loads = [
        (
            chance.choice([None, "a", "a", "b", "-"]),
            [random_post(chance) for _ in range(chance.randint(1, 6))],
        )
        for _ in range(5)
    ]
    loads += [("stream", [Deletion(TWEET)])] * (seed % 2)
    loads += [("a", [Post("Post 1 #a #c", "bob", NOON, "7"), Post("#e", "ann", NOON, "7")])]
    posts = [record for _, records in loads for record in records if isinstance(record, Post)]
    forgotten = "eve" if seed % 5 == 0 else None
    safe = {(post.author, post.text) for post in posts if not may_give_way(post, loads)}
    assert ("bob", "Post 1 #a #c") in safe
    for _ in range(3):
        chance.shuffle(loads)
        with Recommender.temporary() as recommender:
            for source, records in loads + loads[:2]:
                report = take(recommender, source, *records)
                assert report.posts + sum(report.skipped.values()) == len(records)
                assert report.undated <= report.tagged == report.posts
                if forgotten:
                    recommender.forget(author=forgotten)
            kept = {(post.author, post.text) for post in stored(recommender)}
            assert {pair for pair in safe if pair[0] != forgotten} <= kept
            assert sum(each.uses for each in recommender.complete("")) == sum(
                len(post.tags) for post in stored(recommender)
            )
