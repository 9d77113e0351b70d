"""Derived files: their format, damage to them, and Windows' rule for open files."""

import os
import random
import subprocess
import sys
import threading
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pytest

from kg_hashtag import Post, Recommender
from kg_hashtag.disk import arrays
from kg_hashtag.disk.arrays import read_arrays, remove, write_arrays
from kg_hashtag.errors import StoreError
from kg_hashtag.index import index_file, lemmas, saving

TOPICS = {
    "jazz": "trumpet solo band concert club night",
    "baking": "bread oven flour dough crust butter",
    "pets": "dog puppy cat walk leash bark",
}


def answers(methods=(None, "semantic")):
    with Recommender() as recommender:
        drafts = ("trumpet at night", "a puppy ate the butter")
        return [recommender.suggest(text, method=name) for text in drafts for name in methods]


@pytest.fixture
def folder(monkeypatch):
    """With every kind of derived file."""
    monkeypatch.setattr(index_file, "SAVE_AFTER_POSTS", 1)
    monkeypatch.setattr(lemmas, "SAVE_AFTER_POSTS", 1)
    chance = random.Random(0)
    with Recommender() as recommender:
        recommender.add(
            Post(
                f"{' '.join(chance.sample(TOPICS[tag].split(), 4))} #{tag}",
                author=f"by{number}",
                created_at=datetime(2020, 1, 1, 0, number, tzinfo=UTC),
            )
            for number, tag in enumerate(chance.choices(list(TOPICS), k=40))
        )
    answers()
    return recommender.corpus.folder


def test_arrays_and_values_come_back(tmp_path):
    contents = {
        "matrix": np.arange(6, dtype=np.float16).reshape(2, 3).T,
        "records": np.array([(1, 0.5)], [("word", "<i8"), ("weight", "<f4")]),
        "nothing": np.empty((0, 4), np.int32),
        "flags": np.array([True, False]),
        "words": ["café", "\ud800\n"],
    }
    write_arrays(tmp_path / "file", contents)
    read_arrays(tmp_path / "file")["flags"][:] = False
    found = read_arrays(tmp_path / "file")
    assert (tmp_path / "file").stat().st_mode & 0o077 == 0
    assert found["words"] == contents.pop("words")
    for name, array in contents.items():
        np.testing.assert_array_equal(found[name], array, strict=True)


def damaged(whole, chance):
    """With one bit flipped, or one block zeroed."""
    content, at = bytearray(whole), chance.randrange(len(whole))
    if chance.random() < 0.5:
        content[at] ^= 1 << chance.randrange(8)
    else:
        block = slice(at - at % 512, at - at % 512 + 512)
        content[block] = bytes(len(content[block]))
    return content


@pytest.mark.parametrize("kind", ["index", "lemmas", "vectors", "networks"])
def test_a_damaged_file_is_rebuilt_in_silence(folder, kind, caplog):
    expected, chance = answers(), random.Random(kind)
    [file] = folder.rglob(f"{kind}*.bin")
    for _ in range(100):
        content = damaged(file.read_bytes(), chance)
        file.unlink()
        file.write_bytes(content)
        assert answers() == expected
        assert read_arrays(file) is not None
    assert not caplog.records


def test_a_cached_value_lasts_while_its_posts_do(folder):
    def number(new, inputs="same"):
        with Recommender() as recommender:
            recommender.corpus.refresh()
            return recommender.corpus.cached("test", inputs, lambda: {"n": new}, posts=40)["n"]

    assert (number(1), number(2), number(3, "other")) == (1, 1, 3)
    with Recommender() as recommender:
        recommender.add([Post("The newest #post")])
        assert number(4) == 1
        recommender.add([Post("The oldest #post", created_at=datetime(2001, 1, 1, tzinfo=UTC))])
        assert number(5) == 5
    for inputs in range(9):
        number(6, inputs)
    assert len(list(folder.glob("cache/test.*"))) == saving.CACHE_FILES_KEPT


def test_nothing_is_saved_of_posts_forgotten_meanwhile(folder):
    with Recommender() as slow, Recommender() as other:
        slow.corpus.refresh()
        slow.corpus.cached("test", (), lambda: {"report": str(other.forget(author="by3"))})
    assert not list(folder.glob("cache/*"))


@pytest.fixture
def windows(monkeypatch):
    """Refuse to delete or replace a file that one of the returned processes has open or mapped."""
    if not Path("/proc/self/maps").exists():
        pytest.skip("Windows' rule is imitated through Linux's /proc")
    processes = [os.getpid()]

    def is_held(path):
        return any(
            f"{path}\n" in Path(f"/proc/{pid}/maps").read_text()
            or path in {os.path.realpath(link) for link in Path(f"/proc/{pid}/fd").iterdir()}
            for pid in processes
        )

    def strict(function):
        def call(*paths, **options):
            base = f"/proc/self/fd/{options['dir_fd']}" if options.get("dir_fd") else ""
            target = os.path.realpath(Path(base, paths[-1]))
            if target.endswith(".bin") and is_held(target):
                raise PermissionError(13, "The file is in use by another process", target)
            return function(*paths, **options)

        return call

    for name in ("unlink", "replace"):
        monkeypatch.setattr(os, name, strict(getattr(os, name)))
    monkeypatch.setattr(arrays, "OPEN_FILES_ARE_PINNED", True)
    return processes


OTHER_PROCESS = """
import sys
from kg_hashtag import Recommender
from kg_hashtag.disk import arrays
arrays.OPEN_FILES_ARE_PINNED = sys.argv[1] == "reads"
with Recommender() as recommender:
    print(recommender.suggest("trumpet", method="semantic")[0].tag, flush=True)
    sys.stdin.read()
"""


@pytest.mark.parametrize("other_process", ["reads", "maps"])
def test_forget_finishes_on_windows_unless_a_file_is_mapped(
    folder, windows, monkeypatch, other_process
):
    monkeypatch.setattr(arrays, "PATIENCE_SECONDS", 0)
    command = [sys.executable, "-c", OTHER_PROCESS, other_process]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other,
        Recommender() as recommender,
    ):
        windows.append(other.pid)
        assert other.stdout.readline() == b"jazz\n"
        assert recommender.suggest("trumpet", method="semantic")
        if other_process == "maps":
            with pytest.raises(StoreError, match="in use"):
                recommender.forget(author="by3")
        else:
            recommender.forget(author="by3")
            assert [file.name for file in folder.rglob("*.bin")] == ["index.bin"]
            assert b"by3\0" not in (folder / "index.bin").read_bytes()


def test_erasing_on_windows_waits_for_a_reader(folder, windows):
    reader = (folder / "index.bin").open("rb")
    threading.Timer(0.2, reader.close).start()
    remove(folder / "index.bin")
    assert reader.closed and not (folder / "index.bin").exists()
