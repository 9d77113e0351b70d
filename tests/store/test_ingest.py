"""What becomes of posts on the way into the store."""

import io
import json
import tracemalloc
from dataclasses import replace
from datetime import datetime, timedelta, timezone

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg_hashtag import Post, Recommender
from kg_hashtag.errors import InputError
from kg_hashtag.records import limits
from kg_hashtag.records.posts import Deletion, Skipped, Stats
from kg_hashtag.store.ingest import MOST_PROBLEMS, Ingest
from tests.store.loading import FILLER, LATER, NOON, TWEET, stored, tags, take, texts, tweet


def test_the_report_accounts_for_every_record(recommender):
    records = [
        Post("first #Cats #dogs", id="1"),
        Post("first #Cats #dogs", id="1"),
        Post("no tags"),
        Post("no tags"),
        Post("again #cats", created_at=datetime(2999, 1, 1)),
        tweet("regretted #birds"),
        Deletion(TWEET),
        Deletion("an earlier version", is_implied=True),
        Skipped("repost"),
    ]
    first = take(recommender, "a", *records)
    assert (first.posts, first.tagged, first.distinct_tags, first.added) == (3, 2, 2, 3)
    assert first.skipped == {"repost": 1, "deleted": 1, "duplicate": 2, "deletion notice": 1}
    assert (first.undated, first.future, first.problems) == (2, 1, [])
    assert take(recommender, "a", *records) == replace(first, added=0)


@pytest.mark.parametrize(
    ("dates", "said"),
    [
        (["", ""], "Found no dates."),
        (["2024-01-31", ""], "Without a date: 1 post."),
        (["2024-01-31", "2999-01-31"], "in the future, and not counted until then: 1 post."),
    ],
)
def test_the_command_tells_of_missing_and_future_dates(cli, tmp_path, dates, said):
    file = tmp_path / "plan.csv"
    file.write_text("text,date\nOne #a,{}\nTwo #b,{}\n".format(*dates))
    [line] = cli("load", file).stderr.splitlines()
    assert said in line


def test_a_blank_time_stays_with_its_neighbours_in_a_newest_first_file(recommender):
    recommender.add([Post("years on", created_at=NOON + timedelta(days=700))])
    rows = [Post("third", created_at=LATER), Post("first", created_at=NOON), Post("blank")]
    take(recommender, "a", *rows)
    recommender.add([Post("added", created_at=NOON - timedelta(days=1)), Post("just now")])
    assert texts(recommender) == ["added", "first", "blank", "third", "years on", "just now"]


BAD_POSTS = [
    (Post(None), "text must be"),
    (Post("x", author=7), "author must be"),
    (Post("x", id=7), "id must be"),
    (Post("x", created_at="2024-01-01"), "created_at must be"),
    (Post("x", has_platform_id="no"), "has_platform_id must be"),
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


def test_a_dataframes_empty_cells_are_missing_values(recommender):
    posts = [Post("one #a", pd.NA, pd.NaT, float("nan"), float("nan"), pd.NaT)]
    posts += [Post("two #a", "nan", pd.Timestamp(NOON) + pd.Timedelta(1, "ns"))]
    recommender.add(posts)
    assert stored(recommender) == [
        Post("one #a", tags=("a",)),
        Post("two #a", "nan", NOON, tags=("a",)),
    ]
    for found in (
        recommender.suggest_many([Post("one", pd.NA, pd.NaT)], min_score=0)[0],
        recommender.suggest("one", at=pd.NaT, min_score=0),
    ):
        assert found[0].tag == "a"
    assert recommender.history("a", at=pd.NaT) == recommender.history("a")
    with pytest.raises(InputError, match="text must be a str, not float"):
        recommender.add([Post(float("nan"))])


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
    st.booleans(),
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


def test_stats_count_posts_with_and_without_hashtags(recommender):
    assert recommender.stats() == Stats(0, 0, 0, 0, None, None, {}, 0)
    take(recommender, "b", Post("#a"), Post("none", "@Ann", LATER), Post("none", "bob"))
    take(recommender, "a", Post("#a #b", "ann", NOON), Post("#c", "cy", id="1"), Post("none"))
    take(recommender, "empty")
    recommender.add([Post("#a")])
    assert recommender.stats() == Stats(6, 3, 3, 3, NOON, LATER, {"a": 3, "b": 3}, 4)
    recommender.forget(author="cy")
    assert (recommender.stats().authors, recommender.stats().distinct_tags) == (2, 2)


def test_the_memory_of_a_load_does_not_grow_with_its_posts(recommender):
    def peak(count):
        take(recommender, "a", Post("#a"))  # Whatever is made on first use.
        tracemalloc.start()
        with recommender.corpus.store.writing() as write:
            Ingest(write).take((Post(f"{number} #a", likes=1) for number in range(count)), "a")
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    # Each load meets the posts of the one before, and adds more.
    small, large = [peak(count) for count in (2_000, 4_000, 12_000, 24_000)][1::2]
    assert large - small < 10 * 20_000
