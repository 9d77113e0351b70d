"""A calendar over HTTP is the library's, within the service's bounds."""

import asyncio
import gzip

import pytest

from benchmarks.exports import workbook
from kg_hashtag import AsyncClient
from kg_hashtag.errors import InputError
from kg_hashtag.records import bounds

ROWS = [
    ["Date", "Platform", "Text"],
    ["01/04/2024", "Threads", "Fresh espresso beans"],
    ["02/04/2024", "IG + FB", "Scales on the trumpet"],
    ["03/04/2024", "X", "b" * 281],
]
CSV = "".join(",".join(row) + "\n" for row in ROWS).encode()


@pytest.mark.parametrize(
    ("name", "content"),
    [("plän.csv", CSV), ("plän.xlsx", workbook(Plan=ROWS))],
    ids=["csv", "xlsx"],
)
def test_every_way_in_gives_the_same_calendar(loaded, url, client, http, tmp_path, name, content):
    (file := tmp_path / name).write_bytes(content)
    options = {"captions": True, "explain": True, "day_first": True, "exclude": ["roast*", "jazz"]}
    before, expected = loaded.stats(), loaded.suggest_calendar(file, **options)
    assert [row.caption for row in expected.rows[::2]] == ["Fresh espresso beans #Coffee", ""]

    async def awaited():
        async with AsyncClient(url) as other:
            return await other.suggest_calendar(file, **options)

    assert client.suggest_calendar(file, **options) == asyncio.run(awaited()) == expected
    answer = http.post("/v1/calendar", params=options | {"name": name}, content=content)
    assert answer.content == expected.content
    assert answer.headers["content-disposition"].endswith(f"pl%C3%A4n-tagged{file.suffix}")
    assert loaded.stats() == before


@pytest.mark.parametrize(
    ("query", "content", "status", "words"),
    [
        ("name=a.csv", CSV, 422, "day or the month"),
        ("name=../a.csv", CSV, 422, "without a folder"),
        ("name=a.csv&k=101", CSV, 422, "k must be"),
        ("name=a.csv&settings=1", CSV, 422, "no argument 'settings'"),
        ("name=a.csv&method=guess", b"Text\n", 422, "no method"),
        ("name=a.csv", b"", 422, "is empty"),
        ("name=a.txt", b"One\nTwo\n", 422, "not a spreadsheet"),
        ("name=a.csv", b"Text\n" + b"a\n" * 1001, 422, "1,001 drafts"),
        ("name=a.csv", b"Text\n" + b"\n" * 100_000, 422, "100,000 lines"),
        ("name=a.csv", b"Text\n" + b"a" * 2**24, 413, "16 MiB"),
    ],
    ids=range(10),
)
def test_what_is_refused(http, query, content, status, words):
    answer = http.post(f"/v1/calendar?{query}", content=content)
    assert (answer.status_code, words in answer.json()["message"]) == (status, True)


@pytest.mark.parametrize("name", ["plan.csv.gz", "plan.xlsx"])
def test_the_size_counts_unpacked_and_only_in_the_service(
    client, loaded, tmp_path, monkeypatch, name
):
    monkeypatch.setattr(bounds, "MAX_BODY_BYTES", 20_000)
    texts = ["Text", *(f"{number} {'espresso ' * 50}" for number in range(50))]
    packed = gzip.compress("\n".join(texts).encode())
    (file := tmp_path / name).write_bytes(
        packed if name.endswith("gz") else workbook(Plan=[[text] for text in texts])
    )
    assert file.stat().st_size < 20_000
    with pytest.raises(InputError, match="holds over"):
        client.suggest_calendar(file)
    assert len(loaded.suggest_calendar(file).rows) == 50


def test_the_bound_on_dates_is_for_all_platforms_together(client, tmp_path, monkeypatch):
    monkeypatch.setattr(bounds, "MOST_RECOUNTED_POSTS", 5)
    (file := tmp_path / "plan.csv").write_text(
        "Date,Platform,Text\n2024-03-05,X,a\n2024-03-09,FB,b"
    )
    with pytest.raises(InputError, match="each of these 2 dates"):
        client.suggest_calendar(file, method="paths")
