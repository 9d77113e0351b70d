"""Machine code, its cache, and the plain Python that stands in for it."""

import gzip
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import kg_hashtag

COUNT_TAGS = "from kg_hashtag.text.hashtags import extract; print(len(extract('#a #long')))"


@pytest.fixture
def package(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(
        Path(kg_hashtag.__file__).parent, tmp_path / "kg_hashtag", ignore=ignored
    )


def count_tags(package, **environment):
    command = [sys.executable, "-c", COUNT_TAGS]
    return int(subprocess.check_output(command, cwd=package.parent, env=os.environ | environment))


def test_a_change_to_another_file_is_not_hidden_by_the_cache(package):
    assert count_tags(package) == 2
    assert list(package.glob("text/__pycache__/*.nbc"))
    with (package / "records" / "limits.py").open("a") as limits:
        limits.write("MAX_TAG_CHARACTERS = 2\n")
    assert count_tags(package) == 1


def test_it_works_where_no_cache_can_be_written(package):
    # A file in place of each folder stops even root.
    for folder in list(package.glob("**/")):
        (folder / "__pycache__").touch()
    assert count_tags(package, XDG_CACHE_HOME=os.devnull, HOME=os.devnull) == 2
    assert not list(package.parent.rglob("*.nbc"))


ANSWERS = """
import json, sys
from kg_hashtag import Recommender
from kg_hashtag.numeric import jobs

if sys.argv[1] == "python":
    jobs.LOADING_SECONDS = 1e9
answers = []
with Recommender.temporary() as recommender:
    recommender.load(sys.argv[2])
    for text, author in json.loads(sys.argv[3]):
        for effort in ("normal", "low"):
            options = {"min_score": 0, "explain": True, "settings": {"effort": effort}}
            found = recommender.suggest(text, author, **options)
            answers += [(one.score, one.tag, one.kind, one.reasons) for one in found]
        answers += [(one.score, one.tag) for one in recommender.complete("s", text, author)]
print(json.dumps({"answers": answers, "used_numba": "numba" in sys.modules}))
"""
DRAFTS = [
    "My kitten fell asleep on the sourdough #baking https://example.org/a",
    "Earthquake kills dozens in Rio de Janeiro, says @newsdesk 😢",
    "東京タワーでラーメンを食べました",
    "Très belle journée à Besançon #Été2019 #123456789012a",
    "word " * 400,
    "",
]


def answers_in(mode, file, drafts):
    environment = os.environ | {"KG_HASHTAG_ALWAYS_COMPILE": "" if mode == "python" else "1"}
    command = [sys.executable, "-W", "error", "-c", ANSWERS, mode, file, json.dumps(drafts)]
    given = json.loads(subprocess.check_output(command, env=environment))
    assert given["used_numba"] == (mode != "python")
    return given["answers"]


def assert_python_agrees(file, drafts):
    machine, python = answers_in("machine", file, drafts), answers_in("python", file, drafts)
    assert len(machine) > 5 * len(drafts)
    assert [rest for _, *rest in python] == [rest for _, *rest in machine]
    assert [one[0] for one in python] == pytest.approx([one[0] for one in machine], abs=1e-5)


def test_plain_python_gives_the_answers_of_machine_code(example_posts):
    author = json.loads(example_posts.read_text().partition("\n")[0])["author"]
    assert_python_agrees(example_posts, [(text, by) for text in DRAFTS for by in (author, None)])


@pytest.mark.parametrize("corpus", ["leaders", "brands"])
def test_plain_python_agrees_on_real_posts(shared, corpus, tmp_path):
    lines = gzip.decompress((shared / "corpora" / f"{corpus}.jsonl.gz").read_bytes()).splitlines()
    (file := tmp_path / "posts.jsonl").write_bytes(b"\n".join(lines[5_000:5_600]))
    drafts = [(post["text"], post["author"]) for post in map(json.loads, lines[5_600:5_612])]
    assert_python_agrees(file, drafts)


NEW_INSTALL = """
import sys
from kg_hashtag import Recommender
from kg_hashtag.numeric import jobs

jobs.expect_many_jobs()
with Recommender.temporary() as recommender:
    recommender.load(sys.argv[1])
    first = recommender.suggest("My first ciabatta", explain=True)
    assert jobs._compiler.poll() is None, "The first answer did not wait for the compiler."
    assert jobs._compiler.wait() == 0
    recommender.load(sys.argv[2])
    later = recommender.suggest("My first ciabatta", explain=True)
    assert first[0].tag == later[0].tag
"""


def test_a_new_install_answers_while_another_process_compiles(example_posts, tmp_path):
    (more := tmp_path / "more.txt").write_text("A walk in the rain #weather")
    fresh = {"NUMBA_CACHE_DIR": str(tmp_path / "numba"), "KG_HASHTAG_ALWAYS_COMPILE": ""}
    command = [sys.executable, "-c", NEW_INSTALL, example_posts, more]
    ended = subprocess.run(command, env=os.environ | fresh, capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (0, "")  # It would say so if it had to compile.
    assert list(tmp_path.glob("numba/**/pipeline.*.nbc"))


def test_whoever_must_wait_for_the_compiler_is_told_why(tmp_path):
    fresh = {"NUMBA_CACHE_DIR": str(tmp_path), "KG_HASHTAG_ALWAYS_COMPILE": ""}
    long_job = "from kg_hashtag.text.hashtags import extract; extract('a ' * 6_000_000)"
    command = [sys.executable, "-c", long_job]
    said = [
        subprocess.run(command, env=os.environ | fresh, capture_output=True, text=True).stderr
        for _ in range(2)
    ]
    assert said == ["Compiling for this machine. This happens once.\n", ""]
