"""The docs stay true: their examples run, their links lead somewhere, and they cover each command.

Blocks marked `sh` or `python` are run. Those that need outside files or a server are `text`.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from kg_hashtag.cli import app
from kg_hashtag.methods.table import METHODS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def read(page):
    return page.read_text(encoding="utf-8")


def examples(page):
    return [(kind, code) for kind, code in BLOCK.findall(read(page)) if kind in ("sh", "python")]


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, cli, example_posts, tmp_path, monkeypatch):
    for folder in ("examples", "cypher", "ontologies"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    assert cli("load", example_posts).returncode == 0
    for kind, code in examples(page):
        if kind == "python":
            exec(code, {})
            continue
        for line in filter(None, code.replace("\\\n", " ").splitlines()):
            program, *arguments = shlex.split(line, comments=True)
            if program == "kg-hashtag" and not {"|", ">", "<"} & set(arguments):
                done = cli(*arguments)
            else:
                done = subprocess.run(line, shell=True, capture_output=True, text=True)
            assert done.returncode == 0, f"{line}\n{done.stderr}"


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", BLOCK.sub("", read(page))):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(linked).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def command_names(group, prefix="kg-hashtag"):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if hasattr(command, "commands"):
            yield from command_names(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}"


def test_every_command_and_method_is_documented():
    manual = "".join(map(read, PAGES))
    names = [*command_names(typer.main.get_command(app)), *(f"`{name}`" for name in METHODS)]
    assert [name for name in names if name not in manual] == []
