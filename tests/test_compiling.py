"""The cache of machine code, tried on a copy of the package."""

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
