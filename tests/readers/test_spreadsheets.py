import io
from datetime import UTC, date, datetime, time

import openpyxl
import pytest

from benchmarks.exports import delimited, workbook
from kg_hashtag import Post
from kg_hashtag.errors import InputError
from kg_hashtag.records.posts import Skipped

HEADER = ["id", "text", "author", "date"]
ROWS = [
    ["7", 'Crêpes, "maison"; today\nonly #Brunch', "ann", "2024-03-05 09:15"],
    ["8", "Frogs are back #Pond", "bob", "2024-03-27 17:30"],
]
POSTS = [
    Post(ROWS[0][1], "ann", datetime(2024, 3, 5, 9, 15, tzinfo=UTC), "7"),
    Post(ROWS[1][1], "bob", datetime(2024, 3, 27, 17, 30, tzinfo=UTC), "8"),
]
CLEAN = delimited([HEADER, *ROWS])

AS_SAVED = {
    "clean": CLEAN,
    "semicolons": delimited([HEADER, *ROWS], ";"),
    "tabs": delimited([HEADER, *ROWS], "\t"),
    "separator line": b"sep=|\r\n" + delimited([HEADER, *ROWS], "|"),
    "byte-order mark": CLEAN.decode().encode("utf-8-sig"),
    "utf-16": CLEAN.decode().encode("utf-16"),
    "old line ends": CLEAN.replace(b"\r\n", b"\r"),
    "other names": delimited([["ID", " Post Text ", "Screen_Name", "Created at (UTC)"], *ROWS]),
    "title": delimited([["Post"], ["Exported by", "ann"], [], HEADER, *ROWS]),
    "empty rows": delimited([HEADER, [], ROWS[0], ["", " ", "", ""], ROWS[1], []]),
    "repeated header": delimited([HEADER, ROWS[0], HEADER, ROWS[1]]),
    "total": delimited([HEADER, *ROWS, ["", "Total", "2"]]),
    "last separator": delimited([HEADER, *([*row, ""] for row in ROWS)]),
    "ids with a point": delimited([HEADER, *([f"{id}.0", *rest] for id, *rest in ROWS)]),
    "workbook": workbook(Posts=[HEADER, *ROWS]),
    "typed cells": workbook(
        Posts=[HEADER]
        + [[int(p.id), p.text, p.author, p.created_at.replace(tzinfo=None)] for p in POSTS]
    ),
    "later sheets": workbook(
        Notes=[["Read me"]], Empty=[], March=[HEADER, ROWS[0]], More=[["Title"], HEADER, ROWS[1]]
    ),
}


@pytest.mark.parametrize("way", AS_SAVED)
def test_a_spreadsheet_as_people_save_it_gives_the_clean_result(posts, way):
    assert posts(AS_SAVED[way]) == POSTS


def test_a_content_calendar_has_its_text_in_the_caption(posts):
    assert posts("Post,Content,Caption,Date\n1,Reel,Dug #Pond,TBD\n") == [Post("Dug #Pond")]


def test_spaces_after_separators(posts):
    assert posts('author, text\nann, "One, two #a"\n') == [Post("One, two #a", "ann")]


def test_another_encoding_is_asked_for_and_never_guessed(posts):
    content = CLEAN.decode().encode("cp1252")
    with pytest.raises(InputError, match=r"not UTF-8 text.*--encoding"):
        posts(content)
    assert posts(content, encoding="cp1252") == POSTS


def test_columns_can_be_named(posts):
    content = delimited([["Nr", "Wording", "Who", "When"], *ROWS])
    with pytest.raises(InputError, match=r"--text-column.*'Nr', 'Wording', 'Who', 'When'"):
        posts(content, "plan.csv")
    names = {"id_column": "Nr", "author_column": "who", "date_column": "When"}
    assert posts(content, text_column="Wording", **names) == POSTS
    with pytest.raises(InputError, match="no column 'Whom'"):
        posts(content, text_column="Wording", author_column="Whom")


def test_a_table_with_unknown_names_is_not_taken_for_plain_text(posts):
    with pytest.raises(InputError, match="--text-column"):
        posts("Nr;Wording\n1;One #a\n2;Two #b\n")


@pytest.mark.parametrize("row", ["Post,Dug the #Pond,", "Draft,Dug it,27/01/2024"])
def test_a_row_that_says_post_is_not_taken_for_the_header(posts, row):
    with pytest.raises(InputError, match=r"--text-column.*'Kind', 'Wording', 'When'"):
        posts(f"Kind,Wording,When\n{row}\nReel,Frogs #Pond,\n", "plan.csv")


def test_a_first_line_that_ends_in_a_usual_name_is_a_post(posts):
    assert posts("Writing again, #content\nMore #a") == [
        Post("Writing again, #content"),
        Post("More #a"),
    ]


def test_sentences_are_not_taken_for_a_table(posts):
    lines = ["[Thread] Well, so, yes #a", "Good, post, thanks #b", "One, two, three #c"]
    assert [post.text for post in posts("\n".join(lines))] == lines


@pytest.mark.parametrize(
    ("name", "at"),
    [("notes.txt", 0), ("notes.txt", 1), ("notes.txt", 3), ("piped", 1), ("piped", 3)],
)
@pytest.mark.parametrize("heading", ["text,user", "Post", "date;text"])
def test_a_line_like_a_header_costs_a_text_file_no_post(posts, name, at, heading):
    lines = ["Moths at the lamp #MothNight", "Bread, at last #Baking", '{"not json #Notes']
    found = posts("\n".join([*lines[:at], heading, *lines[at:]]), name)
    assert [post.text for post in found if post.text != heading] == lines


def test_a_table_may_be_named_as_text(posts):
    assert posts(delimited([["March"], HEADER, *ROWS], "\t"), "unicode text.txt") == POSTS


def test_posts_that_no_header_covers_are_reported(records):
    above, _ = records("Dug #Pond,ann\ntext,user\nFrogs,bob\n", "plan.csv")
    assert (above.line, above.detail) == (1, "it stands above the headings, which are on line 2")
    _, other = records(workbook(Posts=[["text"], ["a"]], More=[["Wording"], ["Dug #Pond"]]))
    assert other.reason == "sheet without posts"
    assert "sheet 'More', has no column" in other.detail


def test_a_single_column_keeps_its_commas(posts):
    assert posts("Text\nOne, two #a\n") == [Post("One, two #a")]


def test_date_and_time_in_two_columns(posts):
    expected = [Post("One", created_at=datetime(2025, 2, 3, 19, 30, tzinfo=UTC))]
    assert posts("Text,Scheduled Date,Scheduled Time\nOne,2025-02-03,7:30 PM\n") == expected
    assert posts("Text,Date,Time\nOne,45691,19:30\n") == expected
    cells = ["One", date(2025, 2, 3), time(19, 30)]
    assert posts(workbook(Plan=[["Text", "Date", "Time"], cells])) == expected


@pytest.mark.parametrize(
    ("column", "cell", "options", "tags"),
    [
        ("Tags", "spring campaign,paid", {}, None),
        ("Tags", "#Frogs #Toads", {}, ("Pond", "Frogs", "Toads")),
        ("Hashtags", "pond, frogs", {}, ("Pond", "frogs")),
        ("Tags", "frogs", {"tags_column": "Tags"}, ("Pond", "frogs")),
    ],
)
def test_a_column_of_tags_hides_none_in_the_text(posts, column, cell, options, tags):
    [post] = posts(delimited([["Text", column], ["Dug #Pond", cell]]), **options)
    assert post.tags == tags


def test_bad_rows_are_reported_by_line_and_the_rest_kept(records):
    found = records(
        'text,date\n"two\nlines",2024-01-31\nx,someday\nsaid, unquoted,2024-01-31\n"a" b,\nlast,\n',
        "plan.csv",
    )
    assert [record.text for record in found if isinstance(record, Post)] == ["two\nlines", "last"]
    skipped = [record for record in found if isinstance(record, Skipped)]
    assert [(one.reason, one.line) for one in skipped] == [
        ("bad date", 4),
        ("bad record", 5),
        ("bad record", 6),
    ]
    assert all(one.file.endswith("plan.csv") for one in skipped)


def test_an_unclosed_quote_does_not_swallow_the_rows_after_it(posts):
    with pytest.raises(InputError, match="line 3: a quote opens"):
        posts('text,author\nfine,ann\n"open,ann\nnext,bob\n')


def test_unquoted_tab_separated_text_keeps_its_quotes(posts):
    assert posts('text\tauthor\n"Yes" she said\tann\n') == [Post('"Yes" she said', "ann")]


def test_an_id_that_a_spreadsheet_rounded_is_dropped(posts):
    assert [post.id for post in posts("id,text\n1.35529E+18,a\n1.35529E+18,b\n")] == [None, None]
    assert posts(workbook(Posts=[["id", "text"], [1.355289625150033e18, "a"]]))[0].id is None


def test_a_sheet_reports_its_own_row_numbers_and_a_hidden_one_is_not_read(records):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for cell, value in {"C5": "text", "D5": "date", "C6": "good", "C7": "x", "D7": "soon"}.items():
        book.active[cell] = value
    hidden = book.create_sheet("Old")
    hidden.sheet_state = "hidden"
    hidden.append(["text"])
    hidden.append(["withdrawn"])
    book.save(data)
    good, bad, rest = records(data.getvalue())
    assert (good, rest) == (Post("good"), Skipped("hidden sheet"))
    assert bad.line == 7
    assert bad.detail.startswith("sheet 'Sheet': 'soon'")


@pytest.mark.parametrize(
    "header",
    [
        "Texto,Usuario,Fecha de publicación,Me gusta",
        "Legenda,Nome de usuário,Data,Curtidas",
        "Testo,Autore,Data,Mi piace",
        "Beschreibung,Benutzername,Datum,„Gefällt mir“-Angaben",
        "Texte,Auteur,Date de publication,J’aime",
        "Текст,Автор,Дата,Лайки",
        "本文,投稿者,投稿日時,いいね数",
        "내용,작성자,작성일,좋아요",
        "description,user_posted,date_posted,public_metrics.like_count",
    ],
)
def test_headings_in_other_languages_and_from_scrapers(posts, header):
    when = datetime(2024, 3, 14, tzinfo=UTC)
    assert posts(f"{header}\nOne,ann,2024-03-14,4\n") == [Post("One", "ann", when, likes=4)]


def test_a_heading_means_a_date_only_if_dates_stand_under_it(posts):
    dated = [Post("One", created_at=datetime(2024, 3, 14, 9, 30, tzinfo=UTC))]
    assert posts("Text,Data\nOne,see the chart\n") == [Post("One")]
    assert posts("Texto,Data,Hora\nOne,14/03/2024,09:30\n") == dated
    assert posts("Text,Date,Publish time\nOne,Lifetime,2024-03-14 09:30\n") == dated
    assert posts('text,date\nOne,"""2024-03-14T09:30:00.000Z"""\n') == dated


@pytest.mark.parametrize(
    ("name", "header"), [("products.csv", "name,description"), ("users.csv", "date,description")]
)
def test_not_every_description_is_a_post(posts, name, header):
    with pytest.raises(InputError, match="--text-column"):
        posts(f"{header}\n2024-03-14,One\n", name)


COUNTS = {
    1234: [
        "1234",
        " 1,234 ",
        "1.234",
        "1 234",
        "1\u202f234",
        "1'234",
        "1234.0",
        "1,234.00",
        1234.0,
    ],
    1200: ["1.2K", "1,2 k", "1,2 Tsd.", "1.2E+03", "1,200 likes", "1.2K+", "ca. 1.200", "1,2 mil"],
    1_100_000: ["1.1M", "1,1 Mio.", "110万", "1.100.000", "11,00,000"],
    0: ["0", 0, "0,00"],
    None: ["", "-", "n/a", "hidden", "-1", "4.5%", "1.5", True, "9" * 30, "2024-03-14"],
}


@pytest.mark.parametrize(("count", "cell"), [(n, cell) for n in COUNTS for cell in COUNTS[n]])
def test_counts_as_people_save_them(posts, count, cell):
    rows = [["Text", "Likes", "Retweets"], ["One", cell, cell]]
    for content in (delimited(rows), workbook(Posts=rows)):
        assert posts(content) == [Post("One", likes=count, reposts=count)]


def test_a_column_with_no_heading_can_be_named(posts):
    assert posts(",text\n7,One\n", id_column="") == [Post("One", id="7")]


def test_the_columns_of_counts_can_be_named(posts):
    named = {"likes_column": "Up", "reposts_column": "On"}
    assert posts("Text,Likes,Up,On\nOne,1,2,3\n", **named) == [Post("One", likes=2, reposts=3)]
