"""Likes and reposts, and the record of what changed since a revision."""

import io
import random
from dataclasses import replace

import numpy as np
import pytest

from kg_hashtag import Post, Recommender
from kg_hashtag.errors import InputError
from kg_hashtag.records.posts import Deletion
from kg_hashtag.store import revisions
from kg_hashtag.store.posts import posts_at, tagged_posts_at
from kg_hashtag.store.revisions import Changes, Revision
from tests.store.loading import LATER, NOON, stored, take, tweet


def counts(recommender):
    return [(post.likes, post.reposts) for post in stored(recommender)]


def test_a_copy_fills_in_and_updates_counts_without_touching_the_index(recommender):
    store = recommender.corpus.store
    take(recommender, "export", tweet("#a"))
    start = store.revision()
    for given, kept, recounted in [
        ((5, None), (5, None), 1),
        ((None, 0), (5, 0), 1),
        ((4, 0), (4, 0), 1),
        ((4, -1), (4, 0), 0),
        ((None, None), (4, 0), 0),
    ]:
        report = take(recommender, "export", tweet("#a", likes=given[0], reposts=given[1]))
        assert (report.added, report.edited, report.recounted) == (0, 0, recounted)
        assert counts(recommender) == [kept]
    assert store.changes_since(start) == Changes(recounted=[1])


def test_counts_follow_a_post_through_copies_and_edits(recommender):
    take(recommender, "sheet", Post("#a", "ann", NOON.replace(second=0), "7", likes=3))
    take(recommender, "other", Post("#a", "ann", NOON, reposts=2))
    edits = [Post("#b", "ann", NOON, "7", edited_at=LATER, likes=likes) for likes in (8, 9)]
    take(recommender, "edits", *edits)
    assert [(post.text, post.likes, post.reposts) for post in stored(recommender)] == [("#b", 9, 2)]


def test_counts_are_exported_and_read_back(recommender):
    recommender.add(
        [Post("#a", likes=np.int64(3), reposts=float("nan")), Post("#b", reposts=2.0), Post("#c")]
    )
    recommender.export(lines := io.BytesIO())
    with Recommender.temporary() as copy:
        copy.load(io.BytesIO(lines.getvalue()))
        assert counts(copy) == [(3, None), (None, 2), (None, None)]


@pytest.mark.parametrize("likes", ["3", 1.5, 2**64, float("inf"), [1]])
def test_a_bad_count_is_refused(recommender, likes):
    with pytest.raises(InputError, match="likes"):
        recommender.add([Post("#a"), Post("#b", likes=likes)])


def test_changes_are_the_difference_between_any_revision_and_now(recommender):
    store, chance, states = recommender.corpus.store, random.Random(0), {}
    for step in range(60):
        id = str(chance.randrange(12))
        post = tweet(f"{id} #v{chance.randrange(2) * step}", id=id, likes=step)
        take(recommender, "stream", Deletion(id) if step % 7 == 6 else post)
        with store.reading() as sql:
            rows = [row for (row,) in sql.execute("SELECT row FROM posts")]
        states[store.revision()] = now = dict(zip(rows, posts_at(store, rows), strict=True))
    for revision, then in states.items():
        changes = store.changes_since(revision)
        assert changes.added == sorted(now.keys() - then.keys())
        assert changes.removed == sorted(then.keys() - now.keys())
        differing = [row for row in sorted(then) if now.get(row, then[row]) != then[row]]
        assert sorted(changes.edited + changes.recounted) == differing
        assert all(
            replace(then[row], likes=now[row].likes) == now[row] for row in changes.recounted
        )


def test_changes_outlast_forget_and_alias(recommender):
    store = recommender.corpus.store
    recommender.add([Post("#a", "ann"), Post("#b", "bob")])
    start = store.revision()
    recommender.forget(author="ann")
    recommender.alias("b", "c")
    recommender.add([Post("#c"), Post("none")])
    assert store.changes_since(start) == Changes([3, 4], removed=[1], aliases_changed=True)
    assert [batch.rows for batch in tagged_posts_at(store, [1, 3, 4])] == [(3,)]
    assert store.changes_since(store.revision()) == Changes()
    assert store.changes_since(Revision(start.number, "of another store")) is None


def test_the_record_is_bounded(recommender, monkeypatch):
    for name, value in {"REVISIONS_KEPT": 20, "REMOVALS_KEPT": 3, "PRUNED_EVERY": 1}.items():
        monkeypatch.setattr(revisions, name, value)
    store, seen = recommender.corpus.store, []
    take(recommender, "export", *(tweet(f"#a{number}", id=str(number)) for number in range(9)))
    for number in range(6):
        seen.append(store.revision())
        take(recommender, "stream", Deletion(str(number)))
    removed = [changes and changes.removed for changes in map(store.changes_since, seen)]
    assert removed == [None, None, None, [4, 5, 6], [5, 6], [6]]
    for likes in range(30):
        take(recommender, "export", tweet("#a8", id="8", likes=likes))
    with store.reading() as sql:
        sizes = "SELECT (SELECT count(*) FROM revisions), count(*) FROM changes"
        assert sql.execute(sizes).fetchall() == [(21, 1)]
