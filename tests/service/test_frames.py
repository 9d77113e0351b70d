"""`add` and `suggest_many` take dicts and frames, in the library and in both clients."""

import io
import json
import subprocess
import sys
from dataclasses import asdict
from datetime import UTC, date, datetime, time

import numpy as np
import pandas as pd
import polars as pl
import pytest

from kg_hashtag import Post, Recommender
from kg_hashtag.errors import InputError
from kg_hashtag.verbs.requests import Add, SuggestMany

WHEN = datetime(2025, 5, 1, 9, 30, tzinfo=UTC)
COLUMNS = {
    "Post ID": [7, 8, None],
    "Caption": ["Fresh espresso beans", None, "Rode my bicycle #Cycling"],
    "Username": ["dan", "ann", None],
    "Created at (UTC)": [WHEN, WHEN, None],
    "Hashtags": [["Morning"], None, None],
    "Likes": [3, 1, None],
}
RECORDS = [dict(zip(COLUMNS, row, strict=True)) for row in zip(*COLUMNS.values(), strict=True)]
POSTS = [
    Post("Fresh espresso beans", "dan", WHEN, "7", ("Morning",), likes=3),
    Post("Rode my bicycle #Cycling"),
]
FORMS = {
    "dicts": lambda: RECORDS,
    "a generator of dicts": lambda: iter(RECORDS),
    "a dict of columns": lambda: COLUMNS,
    "pandas": lambda: pd.DataFrame(COLUMNS),
    "pandas with NA": lambda: pd.DataFrame(COLUMNS).convert_dtypes(),
    "pandas from Arrow": lambda: pl.DataFrame(COLUMNS).to_pandas(),
    "pandas with an index": lambda: pd.DataFrame(COLUMNS).set_index(
        ["Created at (UTC)", "Post ID"]
    ),
    "pandas' records": lambda: pd.DataFrame(COLUMNS).to_dict("records"),
    "pandas' rows": lambda: (row for _, row in pd.DataFrame(COLUMNS).iterrows()),
    "Polars": lambda: pl.DataFrame(COLUMNS),
    "lazy Polars": lambda: pl.LazyFrame(COLUMNS),
}


def tags(answers):
    return [[one.tag for one in found] for found in answers]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_posts_and_drafts(form):
    assert Add(FORMS[form]()).posts == POSTS
    drafts = SuggestMany(FORMS[form]()).posts
    assert [(post.text, post.author, post.created_at) for post in drafts] == [
        ("Fresh espresso beans #Morning", "dan", WHEN),
        ("", None, None),
        ("Rode my bicycle #Cycling", None, None),
    ]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, dict])
def test_a_frame_is_answered_row_by_row_and_stored(verbs, frame):
    first, blank, last = tags(verbs.suggest_many(frame(COLUMNS), k=1, min_score=0))
    assert (first, blank, len(last)) == (["Coffee"], [], 1)
    report = verbs.add(frame(COLUMNS))
    assert (report.added, report.skipped) == (2, {"no text": 1})
    verbs.export(stored := io.BytesIO())
    [dan] = [one for one in map(json.loads, stored.getvalue().splitlines()) if one["id"] == "7"]
    assert (dan["created_at"], dan["tags"], dan["likes"]) == (
        "2025-05-01T09:30:00Z",
        ["Morning"],
        3,
    )


@pytest.mark.parametrize(
    "one",
    [
        {"text": "espresso", "author": "ann"},
        pd.DataFrame({"text": ["espresso"], "author": ["ann"]}).iloc[0],
        next(pd.DataFrame({"text": ["espresso"], "author": ["ann"]}).itertuples()),
    ],
    ids=["dict", "Series", "named tuple"],
)
def test_one_row_is_one_post_and_not_one_for_each_cell(one):
    assert SuggestMany(one).posts == Add(one).posts == [Post("espresso", "ann")]


@pytest.mark.parametrize("column", [pd.Series, pl.Series, np.array, list])
def test_a_column_of_texts_may_have_gaps(loaded, column):
    answers = loaded.suggest_many(column(["espresso beans", None, "my bicycle"]), k=1)
    assert tags(answers) == [["Coffee"], [], ["Cycling"]]


@pytest.mark.parametrize("column", [pd.Series, pl.Series])
def test_a_series_of_texts_is_stored(column):
    assert Add(column(["One #a", None])).posts == [Post("One #a")]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("a draft", "must be a list"),
        (b"a draft", "must be a list"),
        (Post("a draft"), "must be a list"),
        ({"ann": "One", "bob": "Two"}, "no column .* Rename its column; .* 'ann', 'bob'"),
        (pd.DataFrame({"words": ["One"]}), "no column .* 'words'"),
        (pd.DataFrame({"text": ["One"]}).to_dict(), "row 0 of posts: a list or an object"),
        (pd.DataFrame({"text": ["One"]}).iterrows(), "row 0 of posts: .* not tuple"),
        (pd.DataFrame({"text": ["One"], "author": "ann"}).groupby("author"), "not tuple"),
        (pd.Series({"words": "One", "author": "ann"}), "no column .* 'words', 'author'"),
        ([pd.DataFrame({"text": ["One"]})], "not DataFrame"),
        (pl.DataFrame({"text": ["One"]}).to_arrow(), "cannot be a Table"),
        ({"text": ["One", "Two"], "author": ["ann"]}, "same length"),
        ([{"text": "One"}, {"text": b"Two"}], "row 1 of posts"),
        ([{"text": "One", "date": "01/02/2024"}], "row 0: .* Give the dates as datetimes"),
    ],
)
def test_what_would_be_misread_is_refused(given, words):
    copies = [list(given)] * 2 if hasattr(given, "send") else [given] * 2
    for request, copy in zip((Add, SuggestMany), copies, strict=True):
        with pytest.raises(InputError, match=words):
            request(copy)


def test_a_frame_is_no_list_of_hashtags_either(loaded):
    with pytest.raises(InputError, match="exclude must be a list"):
        loaded.suggest("espresso", exclude=pd.DataFrame({"coffee": ["a"]}))


def test_one_bad_row_stores_nothing_but_is_still_a_draft(verbs):
    rows, before = [{"text": "One #a"}, {"text": "Two", "date": "Monday"}], verbs.stats()
    with pytest.raises(InputError, match="row 1: 'Monday' is not a date"):
        verbs.add(rows)
    assert (verbs.stats(), len(verbs.suggest_many(rows))) == (before, 2)


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"text": ["a"]}, pd.DatetimeIndex([WHEN])),
        pd.DataFrame({"text": ["a"], "date": [pd.Timestamp(WHEN).tz_convert("Asia/Tokyo")]}),
        pd.DataFrame({"text": ["a"], "date": [pd.Timestamp("2025-05-01 09:30:00.000000001")]}),
        pl.DataFrame({"text": ["a"], "date": [date(2025, 5, 1)], "time": [time(9, 30)]}),
        [{"text": "a", "date": np.datetime64("2025-05-01T09:30", "ns")}],
        [{"text": "a", "timestamp": np.int64(WHEN.timestamp())}],
        [{"text": "a", "date": "May 1, 2025 9:30 AM"}],
    ],
)
def test_times(frame):
    [post] = Add(frame).posts
    assert (post.created_at, type(post.created_at)) == (WHEN, datetime)


@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv])
def test_a_files_frame_is_stored_as_the_file_is(read, tmp_path):
    (file := tmp_path / "posts.csv").write_text(
        "id,Message,Author,Date,Tags,Visibility,Shares\n"
        "1,One #a,ann,13/02/2024 09:30,campaign,public,2\n"
        ",Two,,01/02/2024 10:00,#b,,\n"
        "3,Secret #c,ann,,,direct,\n"
        "4,RT @bob: hi,ann,,,,\n"
        "5,,ann,,,,\n"
    )

    def stored(store):
        with Recommender.temporary() as recommender:
            skipped = store(recommender).skipped
            recommender.export(posts := io.BytesIO())
        return skipped, posts.getvalue()

    skipped, posts = stored(lambda it: it.add(read(file)))
    assert skipped == {"direct message": 1, "repost": 1, "no text": 1}
    assert (skipped, posts) == stored(lambda it: it.load(file))


def test_posts_pass_through_dicts_and_frames_unchanged():
    posts = [
        Post("<p>One #a</p>", "ann", WHEN, "9007199254740993", ("b",), WHEN, True, 1, 2),
        Post("Two #c"),
    ]
    assert Add(map(asdict, posts)).posts == Add(pd.DataFrame(posts)).posts == posts
    assert Add([posts[0], {"text": "Two #c"}]).posts == posts


def test_a_protected_author_inside_a_dict_is_left_out():
    assert Add({"text": "One", "user": {"name": "ann", "protected": True}}).posts == []


def test_neither_library_is_imported():
    code = (
        "import sys; from kg_hashtag.verbs.requests import Add; Add({'text': ['a']});"
        "assert not {'pandas', 'polars'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
