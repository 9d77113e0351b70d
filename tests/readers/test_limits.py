"""Files past a limit, read in a process whose memory and processor time are capped."""

import bz2
import gzip
import io
import json
import subprocess
import sys
import zipfile
from datetime import UTC, datetime

import pytest

from benchmarks import exports
from kg_hashtag import Post
from kg_hashtag.disk.opening import MAX_RECORD_BYTES, MEGABYTE

# The caps are on top of what importing takes.
CAPPED = """
import os, resource, sys, time
from kg_hashtag.errors import InputError
from kg_hashtag.readers import read
used = int(open("/proc/self/statm").read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
resource.setrlimit(resource.RLIMIT_AS, (used + 2**29,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + 30,) * 2)
for file in sys.argv[1:]:
    try:
        print([record.detail for record in read(file) if getattr(record, "detail", None)])
    except InputError as error:
        print(error)
"""
GOOD = b'{"text": "a"}\n'
SHEET = "xl/worksheets/sheet1.xml"
STRAY_CELL = b'<dimension ref="A1:Z1048576"/><sheetViews>'
DEEP = b"[" * 200_000 + b"]" * 200_000


def edited_workbook(part, old, new):
    book = zipfile.ZipFile(io.BytesIO(exports.workbook(Posts=[["text"], ["a"]])))
    members = {name: book.read(name) for name in book.namelist()}
    assert old in members[part]
    return exports.zipped(members | {part: members[part].replace(old, new)})


def one_text_in_many_cells(cells=50_000, declared=1):
    rows = b'<row><c t="s"><v>0</v></c></row>' * cells
    book = edited_workbook(SHEET, b"</sheetData>", rows + b"</sheetData>")
    with zipfile.ZipFile(data := io.BytesIO(book), "a") as archive:
        texts = f'<sst uniqueCount="{declared}"><si><t>{"a" * 30_000}</t></si></sst>'
        archive.writestr("xl/sharedStrings.xml", texts)
    return data.getvalue()


def zip_bomb(*names):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, b"\n" * (10 * MEGABYTE))
    return data.getvalue()


def files_and_refusals():
    long = b"a" * MAX_RECORD_BYTES
    blank_lines = (b" " * 1023 + b"\n") * 8192
    status = exports.status(Post("a", "ann", datetime.now(UTC), "1"))
    return [
        (long, "line 1 is longer than 16 MB"),
        (GOOD + b'{"text": "' + long, "line 2 is longer than 16 MB"),
        (b'[\n{"text": "a"},\n{"text": "' + long + b'"}]', "record 2 is longer than 16 MB"),
        (b"text,author\n" + (b'"' + b"a" * 1000 + b'\n",') * 20_000, "line 2 is longer than 16 MB"),
        (b"text,author\na,b\n" + b"a" * 200_000 + b",b\n", "a cell is longer than 131,072"),
        (GOOD + b'{"text": "a", "more": ' + DEEP + b"}\n", "nested too deeply"),
        (b'[\n{"text": "a", "more": ' + DEEP + b"}]", "nested too deeply"),
        (DEEP, "nested too deeply"),
        (gzip.compress(GOOD) + gzip.compress(b" " * 8 * MEGABYTE + b"\n") * 500, "over 500 times"),
        (bz2.compress(GOOD) + bz2.compress(blank_lines[: MEGABYTE // 8]) * 999, "over 500 times"),
        (zip_bomb("a.txt", "b.txt"), "over 500 times"),
        (zip_bomb("xl/workbook.xml", SHEET), "over 500 times"),
        (edited_workbook(SHEET, b"<sheetViews>", STRAY_CELL), "spans over 20,000,000 cells"),
        (edited_workbook(SHEET, b'r="A2"', b'r="XFD1048576"'), "Cell limit exceeded"),
        (json.dumps([status | {"content": "<div>" * 500_000}]).encode(), "over 5,000 elements"),
        (one_text_in_many_cells(), "holds over 512 MB"),
        (one_text_in_many_cells(cells=1, declared=10**12), "[]"),
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are set in Linux's way")
def test_a_file_past_a_limit_is_refused_within_the_caps(saved):
    cases = files_and_refusals()
    files = [saved(content, str(number)) for number, (content, _) in enumerate(cases)]
    said = subprocess.check_output([sys.executable, "-c", CAPPED, *files], text=True).splitlines()
    assert [
        (line, refusal)
        for line, (_, refusal) in zip(said, cases, strict=True)
        if refusal not in line
    ] == []
