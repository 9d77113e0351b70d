"""Erasing without rewriting the store's file."""

import random
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import timedelta

import pytest

from kg_hashtag.records.posts import Deletion
from kg_hashtag.store import database, wiping
from kg_hashtag.store.database import Store
from kg_hashtag.store.forgetting import pending_erasure
from kg_hashtag.store.ingest import Ingest
from kg_hashtag.store.posts import all_posts
from tests.store.loading import NOON, tweet

POSTS = 3000


def put(store, records):
    with store.writing() as write:
        Ingest(write).take(records, "stream")


def delete(store, numbers):
    put(store, [Deletion(f"<{number}>") for number in numbers])
    store.scrub(pending_erasure(store))


def marked(number, chance):
    """Its id, author and text each hold its number. Some texts take several pages."""
    mark, when = f"<{number}>", NOON + timedelta(minutes=number * 7919 % POSTS)
    text = f"{mark} " * chance.choices([3, 100, 5000], [100, 100, 1])[0] + str(chance.random())
    return tweet(text, mark, when, mark, likes=chance.getrandbits(chance.randrange(1, 40)))


def numbers_in(folder):
    """Read by another process, since closing the file here would drop SQLite's locks."""
    dump = "import sys; [sys.stdout.buffer.write(open(f, 'rb').read()) for f in sys.argv[1:]]"
    content = subprocess.check_output([sys.executable, "-IS", "-c", dump, *folder.iterdir()])
    return set(map(int, set(re.findall(rb"<(\d{4})>", content))))


def churn(folder, seed):
    """Two writers add, edit and delete. After each erasure, gives the deleted posts on disk."""
    chance, kept, unborn = random.Random(seed), {}, list(range(1000, 1000 + POSTS))
    chance.shuffle(unborn)
    with closing(Store(folder)) as one, closing(Store(folder)) as other:
        for step in range(10):
            numbers = [unborn.pop() for _ in range(POSTS // 10)]
            numbers += chance.sample(sorted(kept), len(kept) // 4)
            posts = {number: marked(number, chance) for number in numbers}
            put(chance.choice([one, other]), posts.values())
            kept |= posts
            gone = chance.sample(sorted(kept), len(kept) // 3)
            delete(other if step == 6 else one, gone)
            kept = {number: kept[number] for number in kept.keys() - gone}
            yield numbers_in(folder) - kept.keys()
        assert {post.text for post in all_posts(one)} == {post.text for post in kept.values()}
        with one.reading() as sql:
            assert sql.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.parametrize("seed", [1, 3])
def test_no_copy_of_a_deleted_row_stays_and_no_other_row_is_harmed(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(wiping, "MOST_FREE_SHARE", 1)
    assert not any(churn(tmp_path, seed))


def test_secure_delete_alone_would_leave_some(tmp_path, monkeypatch):
    monkeypatch.setattr(wiping, "MOST_FREE_SHARE", 1)
    monkeypatch.setattr(wiping, "_zero_gap", lambda *_: None)
    assert any(any(churn(tmp_path / str(seed), seed)) for seed in (1, 3))


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path)) as store:
        chance = random.Random(0)
        put(store, [marked(number, chance) for number in range(1000, 1000 + POSTS)])
        yield store


def test_only_the_first_erasure_reads_every_page(store, monkeypatch):
    pages = []
    monkeypatch.setattr(wiping, "_zero_gap", lambda _, start, size: pages.append(start))
    delete(store, [1000])
    assert len(pages) == store.path.stat().st_size // 16384 > 100
    pages.clear()
    delete(store, [1001])
    assert 0 < len(pages) < 20


def test_erasing_most_posts_gives_the_space_back(store):
    delete(store, [1000])
    before = store.path.stat().st_size
    delete(store, range(1000, 900 + POSTS))
    assert store.path.stat().st_size < before / 2


def test_a_file_with_pages_of_another_kind_is_rewritten(store):
    with closing(sqlite3.connect(store.path)) as sql:
        sql.executescript("PRAGMA auto_vacuum = FULL; VACUUM")
    delete(store, range(1000, 1100))
    assert min(numbers_in(store.path.parent)) == 1100
    with store.reading() as sql:
        assert sql.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_backup_that_keeps_no_log_is_wiped_too(store, tmp_path):
    (restored := tmp_path / "restored").mkdir()
    with closing(sqlite3.connect(store.path)) as sql:
        sql.execute("VACUUM INTO ?", [str(restored / "store.sqlite")])
    with closing(Store(restored)) as backup:
        for number in (1000, 1001):
            delete(backup, [number])
        assert (min(numbers_in(restored)), pending_erasure(backup)) == (1002, None)


def test_a_store_keeps_its_locks_when_another_wipes_and_closes(store):
    """Without them, a process that closes the file takes itself for the last, and drops the log."""
    with closing(Store(store.path.parent)) as other:
        delete(other, [1000])
    visit = "c = sqlite3.connect(sys.argv[1]); c.execute('PRAGMA user_version'); c.close()"
    subprocess.run([sys.executable, "-c", f"import sqlite3, sys; {visit}", store.path], check=True)
    assert store.path.with_name("store.sqlite-wal").exists()


def test_a_large_write_leaves_no_second_copy_in_the_log(store, monkeypatch):
    log = store.path.with_name("store.sqlite-wal")
    assert log.stat().st_size
    monkeypatch.setattr(database, "LARGE_WRITE", 10)
    put(store, [tweet("#a", id=str(number)) for number in range(10)])
    assert not log.stat().st_size
