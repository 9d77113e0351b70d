"""The verb and the command: where files come from, and what a user is told."""

import gzip
import io
import json
import os
import pty
import subprocess
import sys
import tarfile
from contextlib import suppress

import pytest
from xopen import xopen

from benchmarks.exports import json_lines, workbook, zipped
from kg_hashtag import Post, Recommender
from kg_hashtag.errors import InputError
from kg_hashtag.readers import read

CSV = "text,author\nDug #Pond,ann\n"
LINES = json_lines({"text": f"Post {number} #Tag{number % 3}"} for number in range(5000))


@pytest.mark.parametrize("compression", ["gz", "bz2", "xz", "zst"])
@pytest.mark.parametrize(
    "content",
    [CSV.encode(), workbook(Posts=[["text", "author"], ["Dug #Pond", "ann"]])],
    ids=["csv", "xlsx"],
)
def test_compression_is_found_from_the_content(posts, tmp_path, compression, content):
    with xopen(packed := tmp_path / f"packed.{compression}", "wb", threads=0) as file:
        file.write(content)
    assert posts(packed.read_bytes()) == [Post("Dug #Pond", "ann")]


def test_a_tar_archive_is_read_in_place(posts, tmp_path):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        member = tarfile.TarInfo("../outside.csv")
        member.size = len(CSV)
        archive.addfile(member, io.BytesIO(CSV.encode()))
    assert posts(data.getvalue(), "inner/download") == [Post("Dug #Pond", "ann")]
    assert not list(tmp_path.rglob("outside.csv"))


def test_a_folder_gives_its_files_of_posts(recommender, saved):
    saved(CSV, "all/a.csv")
    saved(gzip.compress(b'{"text": "Two #b"}'), "all/deeper/b.jsonl.gz")
    saved(zipped({"c.txt": "Three #c", "__MACOSX/._c.txt": "junk"}), "all/c.zip")
    saved("Four #d", "all/more.txt")
    saved(b"\xd0\xcf\x11\xe0" + bytes(100), "all/very old.xls")
    saved("About these files", "all/README.txt")
    saved(CSV.replace("Dug", "Hidden"), "all/.cache/d.csv")
    folder = saved('{"theme": "dark"}', "all/settings.json").parent
    report = recommender.load(folder)
    assert (report.added, report.skipped) == (4, {"other file": 1, "file without posts": 2})
    assert "settings.json" in report.problems[0].detail
    assert "Save it as .xlsx" in report.problems[1].detail


@pytest.mark.parametrize(
    "layout", ["{}\n{}", "text\n{}\n{}", '["{}", "{}"]', '{{"text": "{}"}}\n{{"text": "{}"}}']
)
def test_a_repost_is_left_out_of_any_file(recommender, saved, layout):
    report = recommender.load(saved(layout.format("RT @ann: theirs #a", "RT if you agree #b")))
    assert (report.added, report.skipped) == (1, {"repost": 1})


def test_format_overrides_the_content(posts):
    assert posts(CSV, format="text") == [Post("text,author"), Post("Dug #Pond,ann")]
    with pytest.raises(InputError, match="not in any format of mastodon"):
        posts(LINES, format="mastodon")
    with pytest.raises(InputError, match="no format 'yaml'"):
        posts(CSV, format="yaml")


UNREADABLE = {
    "is empty": b"",
    "is not text": bytes(range(256)),
    "is HTML or XML": b"<!DOCTYPE html><p>#a</p>",
    "is an .xls workbook": b"\xd0\xcf\x11\xe0" + bytes(100),
    "cut short": gzip.compress(LINES * 3)[:-2000],
    "damaged": zipped({"a.jsonl": LINES})[:-100],
    "holds no file of posts": zipped({"photo.jpg": b"\xff"}),
    "archive in an archive": zipped({"inner.zip": zipped({"a.csv": CSV})}),
    "No post could be read": b"text,date\na,soon\n",
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_an_unreadable_file_gives_one_line_and_stores_nothing(cli, recommender, saved, cause):
    before = recommender.stats()
    result = cli("load", saved(CSV, "good.csv"), saved(UNREADABLE[cause], "bad-file"))
    [line] = result.stderr.splitlines()
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in line
    assert "bad-file" in line
    assert recommender.stats() == before


def test_a_missing_file(cli):
    assert cli("load", "gone.csv").stderr == (
        "Error: Cannot read gone.csv: No such file or directory.\n"
    )


def test_the_report_and_a_second_load(cli, saved):
    file = saved('{"text": "Dug #Pond"}\n{"text": "\x1b[2J", "date": "\x1b[2J"}\n', "posts.jsonl")
    first = cli("load", file)
    assert first.stdout == (
        "Read 1 post, 1 with hashtags (1 distinct tag): 1 added.\n"
        f"Layout of {file}: JSON with usual names; text from 'text', date from 'date'.\n"
        "Left out: bad date 1.\n"
    )
    assert first.stderr.startswith(f"Skipped {file}, line 2: ")
    assert "\x1b" not in first.stderr
    second = json.loads(cli("load", file, "--json").stdout)
    assert (second["posts"], second["added"], second["problems"][0]["line"]) == (1, 0, 2)


def test_options_reach_the_reader(cli, recommender, saved):
    file = saved("Wording;When\nÉté #a;01/02/2024\n".encode("cp1252"))
    options = ["--text-column", "Wording", "--date-column", "When", "--encoding", "cp1252"]
    assert cli("load", file, *options).returncode == 1
    assert cli("load", file, *options, "--day-first").returncode == 0
    assert recommender.stats().first_post.month == 2


def test_standard_input_may_even_be_an_archive(recommender, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(zipped({"a.csv": CSV}))))
    assert recommender.load("-").added == 1
    assert recommender.stats().sources == {"-": 1}


def test_an_open_file_is_read_from_its_start():
    upload = io.BytesIO(gzip.compress(CSV.encode()))
    upload.seek(5)
    assert list(read(upload, name="plan.csv.gz")) == [Post("Dug #Pond", "ann")]


def test_an_upload_goes_by_its_own_name(recommender, saved):
    report = recommender.load(saved(CSV + "a,b,c\n", "tmp123"), source="plan.csv")
    assert report.problems[0].file == "plan.csv"
    assert recommender.stats().sources == {"plan.csv": 1}


def test_progress_rises_to_the_size_of_all_files(recommender, saved):
    files = [saved(LINES * 16, "a"), saved(zipped({"a.jsonl": LINES * 16, "b.csv": CSV}), "b")]
    calls = []
    recommender.load(*files, progress=lambda *call: calls.append(call))
    first, total = files[0].stat().st_size, sum(file.stat().st_size for file in files)
    assert calls == sorted(calls)
    assert calls[-1] == (total, total)
    assert any(0 < done < first for done, _ in calls)
    assert any(first < done < total for done, _ in calls)


def test_a_long_load_shows_a_bar_on_a_terminal(saved):
    code = "from kg_hashtag.cli import main, posts; posts.SECONDS_BEFORE_BAR = 0; main()"
    screen, terminal = pty.openpty()
    command = [sys.executable, "-c", code, "load", saved(CSV)]
    with subprocess.Popen(command, stderr=terminal, env=os.environ | {"TERM": "xterm"}):
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # How a terminal says that the program has ended.
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert b"100%" in shown


def test_json_lines_import_no_other_readers_library(saved):
    code = (
        "import sys; from kg_hashtag.readers import read; list(read(sys.argv[1]));"
        "print({'python_calamine', 'selectolax', 'libipld', 'dateutil'}"
        " & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, saved(LINES)]) == b"set()\n"


def test_an_empty_name_is_not_the_current_folder(cli, saved, monkeypatch):
    monkeypatch.chdir(saved(CSV, "here/a.csv").parent)
    assert "name is empty" in cli("load", "").stderr


def test_forgetting_one_file_of_a_loaded_folder_names_the_folder(recommender, saved):
    file = saved(CSV, "all/a.csv")
    recommender.load(file.parent)
    with pytest.raises(InputError, match=r"holds it: .*all$"):
        recommender.forget(source=file)


@pytest.mark.parametrize("path", ["a\0b", "\ud800"], ids=["NUL", "half an emoji"])
def test_an_impossible_path_is_an_input_error(recommender, path):
    for use in (recommender.load, recommender.export, recommender.load_ontology, Recommender):
        with pytest.raises(InputError, match="no file's name may have"):
            use(path)
    with pytest.raises(InputError, match="no file's name may have"):
        recommender.forget(source=path)
