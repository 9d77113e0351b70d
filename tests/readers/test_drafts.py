import csv
import io
import re
import zipfile

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment

from benchmarks.exports import workbook, zipped
from kg_hashtag import Post
from kg_hashtag.errors import InputError
from kg_hashtag.readers.drafts import read_drafts


def posts_of(file):
    return [draft.post for draft in file.drafts]


def with_tags(file, cells):
    return file.with_columns({"Suggested hashtags": cells})


def test_a_csv_comes_back_in_its_own_dialect_with_every_row(saved):
    content = '\ufeffMarch plan\nText;Owner\n"Same;\ndraft";ann\n\n;bob\nx;y;z\n"Same;\ndraft"\n'
    drafts = read_drafts(saved(content))
    assert posts_of(drafts) == [Post("Same;\ndraft")] * 2
    assert ([problem.line for problem in drafts.problems], drafts.suffix) == ([7], ".csv")
    assert with_tags(drafts, ["#a #b", "#c"]).decode() == (
        '\ufeffMarch plan\nText;Owner;Suggested hashtags\n"Same;\ndraft";ann;#a #b\n\n'
        ';bob\nx;y;z;skipped: too many cells\n"Same;\ndraft";;#c\n'
    )


def test_a_single_column_with_bare_commas_stays_one_column(saved):
    written = with_tags(read_drafts(saved("Text\r\nOne, two\r\n")), ["#a"])
    assert written == b'Text,Suggested hashtags\r\n"One, two",#a\r\n'


def test_text_that_looks_like_a_formula_stays_text_and_reads_back(saved):
    texts = ["=1+1", "@ann hello", "+cmd|' /C calc'!A0", "-2+3"]
    drafts = read_drafts(saved("text\tchange\n" + "".join(f"{text}\t-1.5\n" for text in texts)))
    written = with_tags(drafts, ["#a"] * 4)
    rows = list(csv.reader(io.StringIO(written.decode()), delimiter="\t"))
    assert rows[1:] == [[f"'{text}", "-1.5", "#a"] for text in texts]
    again = read_drafts(saved(written))
    assert posts_of(again) == posts_of(drafts)
    assert with_tags(again, ["#b"] * 4).startswith(
        b"text\tchange\tSuggested hashtags\tSuggested hashtags 2\n'=1+1\t-1.5\t#a\t#b\n"
    )


def test_a_workbook_keeps_its_sheets_formulas_and_text(saved):
    book = openpyxl.load_workbook(
        io.BytesIO(workbook(Notes=[["Read me"]], Plan=[["Title"], [], [None, "Text", "Length"]]))
    )
    book["Plan"].append([None, "=1+1", "=LEN(B4)"])
    book["Plan"]["B4"].data_type = "s"
    book.save(path := saved(b""))
    drafts = read_drafts(path)
    assert (posts_of(drafts), drafts.suffix) == ([Post("=1+1")], ".xlsx")
    written = openpyxl.load_workbook(io.BytesIO(with_tags(drafts, ["#a"])))
    assert written["Notes"]["A1"].value == "Read me"
    assert written["Plan"]["D3"].value == "Suggested hashtags"
    assert [(cell.value, cell.data_type) for cell in written["Plan"][4][1:]] == [
        ("=1+1", "s"),
        ("=LEN(B4)", "f"),
        ("#a", "s"),
    ]


AS_TYPED = {
    "quotes and line ends": '"text","n"\r\n"One",007\n"Two ""2""","1,5"\rThree,',
    "spaces": 'author, text\nann, "One, two"\n@bob, Three\n',
    "guarded cells": "id,author,text\n-x1,@ann,+1 for this\n",
    "no quoting": 'text\tauthor\n"Yes" she said\t@ann\n"open\tbob\n',
    "bad rows": 'text,author\nOne,ann\nsaid, unquoted,bob\n"a" b,c\nTwo,bob,,\n',
    "title and totals": "sep=;\nPlan\ntext;n\nOne;1\ntext;n\nTwo;2\nTotal;3\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("way", AS_TYPED)
def test_a_csv_keeps_every_character_and_reads_back_as_it_was(saved, posts, way, encoding):
    content = AS_TYPED[way].encode(encoding)
    drafts = read_drafts(saved(content, "plan.csv"))
    written = with_tags(drafts, ["#new"] * len(posts_of(drafts)))
    lines = written.decode(encoding).replace("'", "").splitlines()
    assert all(map(str.startswith, lines, AS_TYPED[way].splitlines()))
    assert written.decode(encoding).count("#new") == len(posts_of(drafts))
    again = read_drafts(saved(written, "plan.csv"))
    assert (posts_of(again), len(again.problems)) == (posts_of(drafts), len(drafts.problems))
    assert posts(written, "plan.csv") == posts(content, "plan.csv")


def parts_of(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


def test_a_workbook_gains_cells_and_loses_no_byte(cli, recommender, saved, posts):
    book, data, sheet = openpyxl.Workbook(), io.BytesIO(), "xl/worksheets/sheet1.xml"
    for row in [["Text", "Length"], ["rain & wind", "=LEN(A2)"], ['="more "&"rain"', 9]]:
        book.active.append(row)
    book.active["A2"].comment = Comment("Check this", "ann")
    book.active.merge_cells("B3:C3")
    (chart := BarChart()).add_data(Reference(book.active, 2, 2, 2, 3))
    book.active.add_chart(chart)
    book.save(data)
    old = parts_of(data.getvalue()) | {"xl/media/image1.png": b"\x89PNG", "custom.xml": b"<a/>"}
    old[sheet] = re.sub(rb"(LEN\(A2\)</f>)<v ?/>", rb"\1<v>11</v>", old[sheet])
    old[sheet] = re.sub(rb'("A3")(><f>.*?</f>)<v ?/>', rb'\1 t="str"\2<v>more rain</v>', old[sheet])
    file = saved(zipped(old), "plan.xlsx")
    file.chmod(0o660)
    recommender.add([Post("rain #wét", "ann")])

    done = cli("suggest", "--batch", file, "--out", file, "--overwrite", "--method", "popular")
    assert (done.returncode, file.stat().st_mode & 0o777) == (0, 0o660)
    new = parts_of(file.read_bytes())
    new[sheet] = re.sub(rb'<c r="D.*?</c>', b"", new[sheet]).replace(b"A1:D3", b"A1:C3")
    assert new == old
    assert list(openpyxl.load_workbook(file, read_only=True, data_only=True).active.values) == [
        ("Text", "Length", None, "Suggested hashtags"),
        ("rain & wind", 11, None, "#wét"),
        ("more rain", 9, None, "#wét"),
    ]
    expected = [Post("rain & wind"), Post("more rain")]
    assert posts_of(read_drafts(file)) == posts(file.read_bytes()) == expected


def test_a_workbook_of_another_program_with_prefixes_and_no_addresses(saved):
    parts, sheet = parts_of(workbook(A=[["x"]], B=[["Text"], ["One"]])), "xl/worksheets/sheet2.xml"
    xml = re.sub(rb' r="\w+"', b"", parts[sheet]).replace(b"xmlns=", b"xmlns:x=")
    parts[sheet] = re.sub(rb"<(/?)(\w)", rb"<\1x:\2", xml)
    drafts = read_drafts(saved(zipped(parts), "plan.xlsm"))
    written = openpyxl.load_workbook(io.BytesIO(with_tags(drafts, ["#a"])))
    assert list(written["B"].values) == [("Text", "Suggested hashtags"), ("One", "#a")]
    assert drafts.suffix == ".xlsm"


@pytest.mark.parametrize("content", ["One\nTwo\n", '{"text": "One"}\n{"text": "Two"}\n'])
def test_other_files_give_drafts_but_no_spreadsheet(saved, content):
    drafts = read_drafts(saved(content))
    assert (posts_of(drafts), drafts.suffix) == ([Post("One"), Post("Two")], None)
    with pytest.raises(InputError, match="not a spreadsheet"):
        read_drafts(saved(content), platform_column="Where")


def test_every_planned_row_is_a_draft_with_its_listed_hashtags(saved):
    plan = "Date,Text,Visibility,Hashtags\nMonday,One,,\n,Two,private,\n,Three #A,,#a #b\n"
    drafts = read_drafts(saved(plan))
    assert ([post.text for post in posts_of(drafts)], drafts.problems) == (
        ["One", "Two", "Three #A #b"],
        [],
    )
    assert with_tags(drafts, ["#x", "#y", "#z"]).endswith(b",Three #A,,#a #b,#z\n")


def test_answers_keep_the_order_of_the_records(cli, recommender, saved):
    recommender.add([Post("rain #wet", "ann")])
    file = saved('{"text": "rain"}\n{"text": ""}\n{bad\n{"text": "rain"}\n')
    done = cli("suggest", "--batch", file, "--author", "ann", "--method", "popular")
    assert done.stdout == "#wet\n\n\n#wet\n"


def test_a_table_with_no_header_gets_its_tags_after_the_links(saved):
    rows = "14/03/2024 09:30,One\n15/03/2024 09:30,Two\n"
    drafts = read_drafts(saved(rows, "plan.csv"))
    written = with_tags(drafts, ["#a", "#b"])
    assert written == b"14/03/2024 09:30,One,,#a\n15/03/2024 09:30,Two,,#b\n"
    assert posts_of(read_drafts(saved(written, "again.csv"))) == posts_of(drafts)
