"""A calendar gets hashtags for each row's own platform, and comes back whole."""

import csv
import io
import json
from datetime import datetime

import openpyxl
import pandas
import pytest

from benchmarks.exports import workbook
from kg_hashtag import Post
from kg_hashtag.errors import InputError
from kg_hashtag.text.hashtags import extract
from kg_hashtag.text.platform_names import named_in
from kg_hashtag.text.platforms import PLATFORMS

RANKED = ["Seaside", "sun", "sand", "Surf", "waves", "salt", "tide"]


@pytest.fixture(autouse=True)
def _posts(recommender):
    """For `popular`, which then ranks the hashtags as listed."""
    recommender.add(
        Post(f"beach {number}", created_at=datetime(2024, 1, 1), tags=RANKED[:number])
        for number in range(1, len(RANKED) + 1)
    )


@pytest.fixture
def plan(recommender, tmp_path):
    def fill(rows, name="plan.csv", **options):
        file = tmp_path / name
        file.write_bytes(rows if isinstance(rows, bytes) else as_csv(rows))
        return recommender.suggest_calendar(file, **{"method": "popular", "k": 7} | options)

    return fill


def as_csv(rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode()


def rows_of(content):
    return list(csv.reader(io.StringIO(content.decode(), newline="")))


@pytest.mark.parametrize(
    ("cell", "known", "unknown"),
    [
        ("X (Twitter)", "x", ""),
        ("Twitter/X", "x", ""),
        ("𝕏 thread", "x", ""),
        ("Thread", "threads", ""),
        (" INSTAGRAM ", "instagram", ""),
        ("📸 IG Reel + FB", "instagram facebook", ""),
        ("Insta & Tik Tok", "instagram tiktok", ""),
        ("Linked-In company page", "linkedin", ""),
        ("linkedin.com", "linkedin", ""),
        ("Blue Sky\nMastodon", "bluesky mastodon", ""),
        ("Instgram, Facebok", "instagram facebook", ""),
        ("Instagram投稿", "instagram", ""),
        ("bsky and YouTube", "bluesky", "YouTube"),
        ("Xing", "", "Xing"),
        ("Link in bio", "", "Link in bio"),
        (" – ", "", ""),
    ],
)
def test_platforms_are_known_as_people_write_them(cell, known, unknown):
    assert tuple(map(" ".join, named_in(cell))) == (known, unknown)


def test_each_row_keeps_to_its_own_platforms(plan):
    names = ["Twitter", "IG", "Threads", "LinkedIn", "TikTok", "FB", "FB, Threads"]
    calendar = plan([["Platform", "Text"], *([name, "b" * 270] for name in names)])
    assert [len(row.suggestions) for row in calendar.rows] == [1, 5, 1, 7, 5, 7, 1]
    assert calendar.rows[0].caption == "b" * 270 + " #Seaside"
    assert {row.note for row in calendar.rows} == {""}


def test_the_option_fills_gaps_and_an_unknown_platform_is_pointed_out(plan):
    rows = [["Text", "Platform"], ["a", "FB"], ["b", ""], ["c", "YouTube"], ["d", "X; Blog"]]
    assert [(row.platforms, row.note) for row in plan(rows, platform="threads").rows] == [
        (["facebook"], ""),
        (["threads"], ""),
        (["threads"], "No limits are known for “YouTube”, so it is fitted to Threads."),
        (["x"], "No limits are known for “Blog”, so it is fitted to X."),
    ]
    assert [row.note for row in plan(rows).rows[1:3]] == [
        "It names no platform, so its length is not checked.",
        "No limits are known for “YouTube”, so its length is not checked.",
    ]
    with pytest.raises(InputError, match="no platform 'fax'"):
        plan(rows[:2], platform="fax")


def test_the_column_is_found_by_its_heading_and_cells_or_is_named(plan):
    def platforms(headings, cells, **options):
        [row] = plan([["Text", *headings], ["a", *cells]], **options).rows
        return row.platforms, row.note

    assert platforms(["Channel", "Social network"], ["Organic", "X"]) == (["x"], "")
    assert platforms(["Kanal"], ["Insta"]) == (["instagram"], "")
    assert platforms(["Channel"], ["Organic"]) == ([], "")
    assert platforms(["Platform", "Goes on"], ["X", "FB"], platform_column="goes on")[0] == [
        "facebook"
    ]
    with pytest.raises(InputError, match=r"no column 'Net'.*'Text', 'Platform'"):
        platforms(["Platform"], ["X"], platform_column="Net")


def test_a_sheet_may_be_named_for_its_platform(plan):
    sheets = {"IG March": [["Text"], ["a"]], "X": [["Text", "Platform"], ["b"], ["c", "FB"]]}
    rows = plan(workbook(**sheets, Ideas=[["Text"], ["d"]]), "plan.xlsx").rows
    assert [row.platforms for row in rows] == [["instagram"], ["x"], ["facebook"], []]
    assert rows[2].place == "line 3, sheet 'X'"


@pytest.mark.parametrize("key", PLATFORMS)
@pytest.mark.parametrize("start", ["", "@ann ", "🇫🇷 東京 https://example.org/a #own\n"])
def test_no_caption_is_over_the_limit(plan, key, start):
    platform = PLATFORMS[key]
    free = platform.limit - platform.length(start)
    texts = [start + "b" * (free - room) + "\n\n" for room in range(1, 32)]
    calendar = plan([["Text", "Platform"], *([text, key] for text in texts)], captions=True)
    captions = [row[3] for row in rows_of(calendar.content)[1:]]
    assert platform.limit - max(map(platform.length, captions)) in (0, 1)
    assert max(len(extract(caption)) for caption in captions) <= (platform.most_tags or 99)
    for text, caption in zip(texts, captions, strict=True):
        assert caption.removeprefix("'").startswith(text.rstrip())


def test_a_draft_that_is_over_by_itself_is_not_cut_and_gets_no_caption(plan):
    rows = [["Text", "Platform"], ["b" * 281, "X, FB"], ["#a #b", "Threads"], ["b" * 280, "X"]]
    assert [row[2:] for row in rows_of(plan(rows, captions=True).content)] == [
        ["Suggested hashtags", "Finished caption", "Caption notes"],
        ["", "", "Too long for X: 281 characters of 280."],
        ["", "", "Too many hashtags for Threads: 2 of 1."],
        ["", "b" * 280, ""],
    ]


@pytest.mark.parametrize(
    ("text", "listed", "caption"),
    [
        ("Hello\n", "#seaside #Own", "Hello #seaside #Own #sun"),
        ("Hello #own", "Own, more, more", "Hello #own #more #Seaside"),
        ("Hello", "#own (ask Ann).", "Hello #own #Seaside"),
        ("Hello", "TBD", "Hello #Seaside"),
        ("A #clean-up day", "#clean-up", "A #clean-up day #Seaside"),
        ("I <3 a < b & c", "", "I <3 a < b & c #Seaside"),
    ],
)
def test_a_caption_has_the_rows_own_hashtags_once(plan, text, listed, caption):
    assert plan([["Text", "Hashtags"], [text, listed]], k=1).rows[0].caption == caption


def test_every_row_and_column_comes_back_and_text_stays_text(plan):
    rows = [
        ["March"],
        ["No", "Text", "Notes"],
        ["007", "=1+1", 'a "b", c'],
        [],
        ["008", "", "no text yet"],
        ["009", "RT @ann: hi", ""],
        ["010", "Two\nlines", "", "stray"],
        ["011", "Two\nlines", ""],
    ]
    calendar = plan(rows, k=1, captions=True, explain=True)
    back = rows_of(calendar.content)
    rows[2][1] = "'=1+1"
    assert [new[: len(old)] for new, old in zip(back, rows, strict=True)] == rows
    assert back[1][3:] == [
        "Suggested hashtags",
        "Finished caption",
        "Caption notes",
        "Hashtag reasons",
    ]
    assert (back[2][3:5], back[7][4]) == (["#Seaside", "'=1+1 #Seaside"], "Two\nlines #Seaside")
    assert back[2][6] == f"#Seaside (topic): {' '.join(calendar.rows[0].suggestions[0].reasons)}"
    assert [problem.line for problem in calendar.problems] == [7, 6]
    again = plan(calendar.content)
    assert [row.draft for row in again.rows] == [row.draft for row in calendar.rows]


def test_a_workbooks_captions_are_exact_text(plan):
    texts = ["=SUM(A1)", " <b> & 🌍\nnext", "2024", "bell_x0007_", "typed _x005F_x0041_"]
    book, data = openpyxl.Workbook(), io.BytesIO()
    for number, text in enumerate(["Text", *texts], 1):
        book.active.cell(number, 1, text).data_type = "s"
    book.save(data)
    calendar = plan(data.getvalue(), "plan.xlsx", k=1, captions=True)
    cells = openpyxl.load_workbook(io.BytesIO(calendar.content)).active["C"][1:]
    assert {cell.data_type for cell in cells} == {"s"}
    again = plan(calendar.content, "plan.xlsx", text_column="Finished caption")
    expected = [*texts[:3], "bell\a", "typed _x0041_"]
    assert [row.draft.text for row in again.rows] == [f"{text} #Seaside" for text in expected]


def test_cells_that_a_file_cannot_hold_as_they_are(plan, recommender):
    unquoted = plan(b'text\tn\n"Yes" she said\t1\n', "plan.tsv", k=2, explain=True)
    assert [line.count(b"\t") for line in unquoted.content.splitlines()] == [3, 3]
    recommender.add([Post(f"{number} #東京") for number in range(9)])
    older = plan("Text\ncafé\n".encode("cp1252"), k=1, encoding="cp1252")
    assert older.content == "Text,Suggested hashtags\ncafé,#東京\n".encode("utf-8-sig")
    with pytest.raises(InputError, match="Cell C2 would pass"):
        plan(workbook(A=[["Text"], ["b" * 32_767]]), "plan.xlsx", captions=True)


def test_a_frame_is_a_calendar_too(recommender):
    frame = pandas.DataFrame({"Copy": ["a", None, "b"], "Network": ["Threads", "X", None]})
    calendar = recommender.suggest_calendar(frame, method="popular", k=2)
    assert [row.caption for row in calendar.rows] == ["a #Seaside", "", "b #Seaside #sun"]
    assert calendar.content is None


def test_the_command_writes_captions_and_warns(cli, tmp_path):
    file = tmp_path / "plan.csv"
    file.write_bytes(as_csv([["Text", "Where to"], ["a", "Threads"], ["b" * 281, "X"]]))
    command = "suggest", "--batch", file, "--method=popular", "--platform-column=Where to"
    done = cli(*command, "--captions")
    assert "Check line 3: Too long for X" in done.stderr
    assert rows_of((tmp_path / "plan-tagged.csv").read_bytes())[1][3] == "a #Seaside"
    first, _ = json.loads(cli(*command, "--captions", "--json").stdout)
    assert (first["caption"], first["platforms"]) == ("a #Seaside", ["threads"])
    assert [len(found) for found in json.loads(cli(*command, "--json").stdout)] == [1, 0]

    (lines := tmp_path / "drafts.txt").write_text("One\nTwo\n")
    done = cli("suggest", "--batch", lines, "--method=popular", "-k1", "--captions")
    assert done.stdout == "One #Seaside\nTwo #Seaside\n"
    assert "--batch" in cli("suggest", "One", "--captions").stderr
