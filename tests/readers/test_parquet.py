import io
import sys
from datetime import UTC, datetime

import pyarrow as arrow
import pyarrow.parquet
import pytest

from kg_hashtag import Post
from kg_hashtag.errors import InputError
from kg_hashtag.records.posts import Skipped

WHEN = datetime(2024, 3, 14, 9, 30, tzinfo=UTC)


def parquet(**columns):
    data = io.BytesIO()
    pyarrow.parquet.write_table(arrow.table(columns), data, row_group_size=1)
    return data.getvalue()


def test_typed_and_nested_columns(records):
    nanoseconds = int(WHEN.timestamp()) * 10**9 + 1
    content = parquet(
        id=[1800000000000000001, 2, 3],
        text=arrow.array(["Dug #Pond", "Hidden", None]).dictionary_encode(),
        user=[{"username": "ann", "protected": private} for private in (False, True, False)],
        created_at=arrow.array([nanoseconds] * 3, arrow.timestamp("ns")),
        hashtags=[["frogs"], [], None],
        likes=[4.0, float("nan"), None],
    )
    assert records(content) == [
        Post("Dug #Pond", "ann", WHEN, "1800000000000000001", ("Pond", "frogs"), likes=4),
        Skipped("followers only"),
        Skipped("no text"),
    ]


def test_columns_can_be_named(posts):
    content = parquet(words=["One"])
    with pytest.raises(InputError, match=r"--text-column.*'words'"):
        posts(content)
    assert posts(content, text_column="words") == [Post("One")]


def test_an_empty_table_is_valid_and_a_cut_file_is_not(records):
    assert records(parquet(text=arrow.array([], arrow.string()))) == []
    with pytest.raises(InputError, match="cut short"):
        records(parquet(text=["One"])[:-10])


def test_without_the_extra_it_says_how_to_get_it(records, monkeypatch):
    content = parquet(text=["One"])
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(InputError, match=r"kg-hashtag\[parquet\]"):
        records(content)
