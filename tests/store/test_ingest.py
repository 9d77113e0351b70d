"""What becomes of posts on the way into the store."""

import io
import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg_hashtag import Post, Recommender
from kg_hashtag.errors import InputError
from kg_hashtag.records import limits
from kg_hashtag.records.posts import Deletion, Skipped
from kg_hashtag.store.ingest import BATCH_SIZE, MOST_PROBLEMS, Ingest
from kg_hashtag.store.posts import all_posts

NOON = datetime(2024, 5, 1, 12, 0, 7, tzinfo=UTC)
LATER = NOON + timedelta(hours=1)
TWEET = "1785640000000000001"
FULL = "The whole story of the river clean-up, told at length #rivers #volunteers"
FILLER = [Post(f"filler {number}", id=f"f{number}") for number in range(BATCH_SIZE)]


def take(recommender, source, *records):
    with recommender.corpus.store.writing() as write:
        ingest = Ingest(write)
        ingest.take(records, source)
    return ingest.report()


def stored(recommender):
    return list(all_posts(recommender.corpus.store))


def texts(recommender):
    return [post.text for post in stored(recommender)]


def tags(recommender):
    return {each.tag for each in recommender.complete("", k=100)}


def test_the_report_counts_distinct_surviving_posts(recommender):
    records = [
        Post("first #Cats #dogs", id="1"),
        Post("first #Cats #dogs", id="1"),
        Post("no tags"),
        Post("no tags"),
        Post("again #cats"),
        Post("regretted #birds", id="2"),
        Deletion("2"),
        Skipped("repost"),
    ]
    first = take(recommender, "a", *records)
    assert (first.posts, first.tagged, first.distinct_tags, first.added) == (3, 2, 2, 3)
    assert (first.skipped, first.problems) == ({"repost": 1, "deleted": 1}, [])
    assert take(recommender, "a", *records) == replace(first, added=0)


@pytest.mark.parametrize("between", [[], FILLER], ids=["one batch", "two batches"])
@pytest.mark.parametrize(
    "ending", [Post("new #after", "ann", NOON, "7"), Deletion("7")], ids=["edit", "deletion"]
)
def test_loading_a_history_again_makes_no_revision(recommender, between, ending):
    records = [Post("old #before", "ann", NOON, "7"), *between, ending]
    first = take(recommender, "a", *records)
    revision = recommender.stats().revision
    assert take(recommender, "a", *records) == replace(first, added=0)
    assert recommender.stats().revision == revision
    assert tags(recommender) == ({"after"} if isinstance(ending, Post) else set())
    assert first.added == first.posts == len(stored(recommender))


def test_an_edit_counts_at_once_and_is_never_undone_by_an_earlier_version(recommender):
    original = Post("old #before", "ann", NOON, TWEET)
    take(recommender, "a", original, Post("later #other", "ann", LATER))
    assert tags(recommender) == {"before", "other"}
    assert take(recommender, "b", replace(original, text="new #after", edited_at=LATER)).edited == 1
    assert take(recommender, "a", original).edited == recommender.add([original]).edited == 0
    assert tags(recommender) == {"after", "other"}


def test_reloading_an_old_file_does_not_undo_an_undated_edit(recommender):
    original = Post("old #before", "ann", NOON, "7")
    take(recommender, "a", original)
    take(recommender, "b", replace(original, text="new #after"))
    revision = recommender.stats().revision
    take(recommender, "a", original)
    assert (texts(recommender), recommender.stats().revision) == (["new #after"], revision)
    take(recommender, "a", replace(original, text="newer #still"))
    assert texts(recommender) == ["newer #still"]


def test_add_edits_by_id_even_to_a_shorter_text_or_an_earlier_time(recommender):
    recommender.add([Post("words #a #b", "ann", LATER, "7"), Post("#c", "ann", NOON)])
    assert tags(recommender) == {"a", "b", "c"}
    earlier = NOON - timedelta(days=3)
    assert recommender.add([Post("words #a", "ann", earlier, "7")]).edited == 1
    assert [each.tag for each in recommender.complete("", at=NOON)] == ["a"]
    assert tags(recommender) == {"a", "c"}


@pytest.mark.parametrize("poor_first", [True, False])
@pytest.mark.parametrize(
    "poor",
    [
        Post(FULL, id=TWEET),
        Post(FULL, "ann", NOON.replace(second=0), TWEET),
        Post(FULL[:40] + "… https://t.co/abc", "ann", NOON, TWEET),
        Post(FULL[:40], None, None, TWEET),
        Post(FULL, "ann", NOON),
    ],
    ids=["bare", "rounded time", "ellipsis", "cut", "no id"],
)
def test_the_richer_copy_wins_in_either_order(recommender, poor, poor_first):
    rich = Post(FULL, "ann", NOON, TWEET, ("rivers", "clean-up"))
    loads = [("poor", poor), ("rich", rich)][:: 1 if poor_first else -1]
    for source, post in loads:
        take(recommender, source, post)
    revision = recommender.stats().revision
    for source, post in loads:
        take(recommender, source, post)
    assert stored(recommender) == [rich]
    assert recommender.stats().sources == {"poor": 1, "rich": 1}
    assert recommender.stats().revision == revision


@pytest.mark.parametrize("sources", [("a", "b"), ("-", "-"), ("overwritten", "overwritten")])
@pytest.mark.parametrize("details", [{}, {"author": "ann"}, {"created_at": datetime(2024, 5, 1)}])
def test_unrelated_files_may_both_number_their_posts(recommender, sources, details):
    cats = [Post(f"cat {number} #cats", id=str(number), **details) for number in (1, 2)]
    dogs = [Post(f"dog {number} #dogs", id=str(number), **details) for number in (1, 2, 3)]
    for _ in range(2):
        take(recommender, sources[0], *cats)
        take(recommender, sources[1], *dogs)
    take(recommender, "b, renamed", *dogs)
    assert texts(recommender) == [post.text for post in cats + dogs]


@pytest.mark.parametrize("between", [[], FILLER], ids=["one batch", "two batches"])
def test_the_files_of_one_folder_may_each_number_their_posts(recommender, between):
    cats, dogs, hens = (
        [Post(f"Today's picture shows our {kind} {number}", id=str(number)) for number in (1, 2)]
        for kind in ("cat", "dog", "hen")
    )
    take(recommender, "folder", *dogs, *between)
    assert [take(recommender, "folder", *cats, *between, *dogs, *hens).posts for _ in range(2)] == [
        6 + len(between)
    ] * 2
    assert sorted(texts(recommender)) == sorted(post.text for post in cats + dogs + hens + between)


@pytest.mark.parametrize(
    "saved_again",
    [
        ["Frogs are back in the pond #wildlife", "Something else entirely #news"],
        ["Frogs are back at the pond #wildlife", "Seed swap #garden #seeds"],
    ],
    ids=["one rewritten", "all touched up"],
)
def test_a_numbered_file_that_is_edited_in_place_edits_its_posts(recommender, saved_again):
    for lines in (["Frogs are back in the pond #wildlife", "Seed swap #garden"], saved_again):
        take(recommender, "a", *(Post(text, id=str(at)) for at, text in enumerate(lines)))
    assert texts(recommender) == saved_again


def test_each_numbered_file_edits_and_deletes_only_its_own_posts(recommender):
    take(recommender, "a", Post("cat one", id="1"), Post("cat two", id="2"))
    take(recommender, "b", Post("dog one", id="1"), Post("dog two", id="2"))
    report = take(recommender, "b", Post("dog uno", id="1"), Deletion("2"))
    assert (report.added, report.edited, report.deleted) == (0, 1, 1)
    take(recommender, "a", Post("cat one", id="1"), Post("cat two", id="2"))
    assert texts(recommender) == ["cat one", "cat two", "dog uno"]


def test_a_blank_time_stays_with_its_neighbours_in_a_newest_first_file(recommender):
    recommender.add([Post("years on", created_at=NOON + timedelta(days=700))])
    rows = [Post("third", created_at=LATER), Post("first", created_at=NOON), Post("blank")]
    take(recommender, "a", *rows)
    recommender.add([Post("added", created_at=NOON - timedelta(days=1)), Post("just now")])
    assert texts(recommender) == ["added", "first", "blank", "third", "years on", "just now"]


def test_one_number_for_many_posts_loses_none(recommender):
    posts = [Post(f"post {day}", "ann", NOON + timedelta(days=day), "0") for day in range(5)]
    assert [take(recommender, "a", *posts).added for _ in range(2)] == [5, 0]


def test_a_deletion_reaches_other_files_before_and_after(recommender):
    take(recommender, "archive", Post("#gone", id=TWEET))
    assert tags(recommender) == {"gone"}
    assert take(recommender, "stream", Deletion(TWEET)).deleted == 1
    assert take(recommender, "archive", Post("#gone", id=TWEET)).skipped == {"deleted": 1}
    assert tags(recommender) == set()


def test_without_an_id_a_post_is_its_author_time_and_text(recommender):
    posts = [Post("#a"), Post("#a", "ann"), Post("#a", "ann", NOON), Post("#b", "ann", NOON)]
    assert [recommender.add(posts).added for _ in range(2)] == [4, 0]
    assert recommender.add([Post("#a", "@Ann")]).added == 0
    assert recommender.add([Post("same", id="1"), Post("same", id="2")]).added == 2


BAD_POSTS = [
    (Post(None), "text must be"),
    (Post("x", author=7), "author must be"),
    (Post("x", id=7), "id must be"),
    (Post("x", created_at="2024-01-01"), "created_at must be"),
    (Post("x", tags="cats"), "tags must be"),
    (Post("x", tags=(1,)), "hashtag must be"),
    (Post("x" * (limits.MAX_POST_CHARACTERS + 1)), "text is longer"),
    (Post("x", author="a" * (limits.MAX_NAME_CHARACTERS + 1)), "author is longer"),
    (Post("x", tags=("a" * (limits.MAX_TAG_CHARACTERS + 1),)), "hashtag is longer"),
    (Post("#a " * (limits.MAX_TAGS_PER_POST + 1)), "more than"),
    (Post("x", created_at=datetime.min.replace(tzinfo=timezone(timedelta(hours=1)))), "outside"),
]


@pytest.mark.parametrize(("bad", "words"), BAD_POSTS)
def test_a_bad_post_fails_add_and_is_skipped_by_load(recommender, bad, words):
    with pytest.raises(InputError, match=words):
        recommender.add([*FILLER, bad])
    assert recommender.stats().posts == 0
    report = take(recommender, "a", Post("before"), bad, Post("after"))
    [problem] = report.problems
    assert (problem.file, report.skipped) == ("a", {problem.reason: 1})
    assert words in problem.detail
    assert texts(recommender) == ["before", "after"]


def test_all_bad_records_are_counted_and_the_first_are_listed(recommender):
    report = take(recommender, "a", *[Post(None)] * 300)
    assert (report.skipped, len(report.problems)) == ({"wrong type": 300}, MOST_PROBLEMS)


def test_add_takes_only_posts(recommender):
    with pytest.raises(InputError, match="Expected a Post, not str"):
        recommender.add(["text"])


def test_separators_in_names_do_not_shift_the_saved_vocabularies(recommender):
    odd = Post("a\0b \ud83d", "x\0y\nz", NOON, "i\0d\ud83d", ("#one\ntwo", "th\0ree", "", "#"))
    plain = [Post(f"{number} #plain", "ann", LATER) for number in range(1000)]
    assert [recommender.add([odd, *plain]).added for _ in range(2)] == [1001, 0]
    assert stored(recommender)[0] == Post("a\0b �", "x y z", NOON, "i d�", ("one two", "th ree"))
    assert tags(recommender) == {"one two", "th ree", "plain"}
    with Recommender() as reopened:
        assert tags(reopened) == tags(recommender)
        assert reopened.forget(author=odd.author).forgotten == 1


ANY_TEXT = st.text(st.sampled_from("ab #＃@\0\n\x1b\x85\ud83d…é漢") | st.characters(), max_size=8)
ANY_POST = st.builds(
    Post,
    ANY_TEXT,
    st.none() | ANY_TEXT,
    st.none() | st.datetimes(),
    st.none() | st.sampled_from(["1", "2", TWEET]) | ANY_TEXT,
    st.none() | st.lists(ANY_TEXT, max_size=3).map(tuple),
    st.none() | st.datetimes(),
)


@settings(derandomize=True, deadline=None, database=None, max_examples=100)
@given(st.lists(st.lists(ANY_POST, max_size=6), max_size=3))
def test_any_posts_are_stored_indexed_and_exported(files):
    with Recommender.temporary() as recommender:
        added = sum(take(recommender, str(at), *posts).added for at, posts in enumerate(files))
        again = sum(take(recommender, str(at), *posts).added for at, posts in enumerate(files))
        lines = io.BytesIO()
        assert recommender.export(lines) == recommender.stats().posts == added + again
        assert [json.loads(line)["text"] for line in lines.getvalue().split(b"\n")[:-1]] == texts(
            recommender
        )
        assert again == 0
