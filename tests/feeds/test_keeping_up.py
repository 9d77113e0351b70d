"""History, new posts, edits, deletions and counts, from servers that work."""

import json
import time
from datetime import UTC, datetime

import pytest

from kg_hashtag.errors import InputError
from kg_hashtag.feeds import following
from tests.feeds.platforms import DID, Answer

LATER = datetime(2025, 1, 1, tzinfo=UTC)


def test_the_whole_history_is_fetched(site, source, recommender, is_in_step):
    site.post(250)
    report = recommender.follow(source)
    assert (report.source, report.added, report.is_complete) == (source, 250, True)
    assert report.requests == len(site.requests) <= 10
    assert is_in_step()
    assert recommender.stats().sources == {source: 250}
    [followed] = recommender.follows()
    assert (followed.source, followed.posts, followed.error) == (source, 250, None)


def test_a_source_with_no_posts_yet_can_be_followed(site, source, recommender, is_in_step):
    assert recommender.follow(source).is_complete
    site.post(130)
    assert recommender.refresh()[0].added == 130
    assert is_in_step()


def test_many_new_posts_leave_no_hole(site, source, recommender, is_in_step):
    site.post(5)
    recommender.follow(source)
    site.post(1_100)  # Their ids are longer, too.
    assert recommender.refresh()[0].added == 1_100
    assert is_in_step()


def test_edits_deletions_and_counts_arrive(site, source, recommender, stored, is_in_step):
    site.post(150)
    recommender.follow(source)
    for number in (150, 111, 110, 51, 1):  # The ends of the list, and of its pages.
        del site.posts[number]
    site.posts[2].text, site.posts[2].edited_at = "A heron #birds #Herons", LATER
    site.posts[3].likes = 12
    [report] = recommender.refresh()
    assert (report.added, report.edited, report.deleted, report.recounted) == (0, 1, 5, 1)
    assert is_in_step()
    assert (stored()[0].tags, stored()[1].likes) == (("birds", "Herons"), 12)


def test_an_edit_may_drop_the_end_or_be_undone(site, account, recommender, is_in_step):
    site.post(text="Rain #birds #wet")
    recommender.follow(account)
    for day, text in enumerate(["Rain #birds", "Rain #birds #wet"], 1):
        site.posts[1].text, site.posts[1].edited_at = text, LATER.replace(day=day)
        assert recommender.refresh()[0].edited == 1
        assert is_in_step()
    assert recommender.refresh()[0].edited == 0


def test_an_idle_refresh_asks_little_and_changes_nothing(site, source, recommender):
    site.post(1_000)
    recommender.follow(source)
    revision = recommender.corpus.store.revision()
    [report] = recommender.refresh()
    assert report.is_complete
    assert report.requests <= 7
    assert recommender.corpus.store.revision() == revision


@pytest.mark.parametrize("way", ["in rounds", "everything", "after a week"])
def test_the_oldest_posts_are_read_again(way, site, ann, recommender, is_in_step, monkeypatch):
    site.post(600)
    recommender.follow(ann)
    del site.posts[2]
    if way == "after a week":
        later = time.time() + 7 * 86_400
        monkeypatch.setattr(time, "time", lambda: later)
    for _ in range(4 if way == "in rounds" else 1):
        assert not is_in_step()
        recommender.refresh(everything=way == "everything")
    assert is_in_step()


def test_a_post_that_arrives_late_is_found(site, birds, recommender, is_in_step):
    site.post(100)
    late, everything = 20, dict(site.posts)
    del site.posts[late]
    recommender.follow(birds)
    site.posts = everything
    assert recommender.refresh()[0].added == 1
    assert is_in_step()


def test_a_limit_bounds_the_history_but_not_what_comes_later(site, source, recommender, stored):
    site.post(300)
    assert recommender.follow(source, limit=110).added == 110
    site.post(150)
    assert recommender.refresh()[0].added == 150
    assert recommender.refresh(everything=True)[0].added == 0
    assert stored()[0].text == site.posts[191].text
    assert recommender.follow(source, limit=400).added == 140
    del site.posts[60]
    assert recommender.follow(source, limit=5).deleted == 1


def test_a_hashtags_history_is_bounded_by_default(site, birds, recommender, monkeypatch):
    monkeypatch.setattr(following, "HISTORY_OF_A_HASHTAG", 80)
    site.post(300)
    assert (recommender.follow(birds).added, len(site.requests)) == (80, 2)


def test_reposts_are_left_out_and_hide_nothing_behind_them(site, recommender, stored):
    site.post(3)
    recommender.follow(site.handle)
    site.post(2)
    site.post(250, is_repost=True)
    [report] = recommender.refresh()
    assert (report.added, len(stored())) == (2, 5)
    assert report.skipped["repost"] >= 250


@pytest.mark.parametrize("export_first", [True, False])
def test_an_export_doubles_nothing(export_first, site, ann, recommender, is_in_step, tmp_path):
    site.post(60)
    (outbox := tmp_path / "outbox.json").write_text(json.dumps(site.outbox()))
    site.posts[7].text, site.posts[7].edited_at = "Miscounted #birds", LATER
    site.post(3)
    if export_first:
        recommender.load(outbox)
    assert recommender.follow(ann).added == (3 if export_first else 63)
    assert recommender.load(outbox).added == 0
    assert is_in_step()
    del site.posts[9]
    assert recommender.refresh()[0].deleted == 1
    assert recommender.load(outbox).added == 0
    assert is_in_step()
    assert recommender.stats().authors == 1


def test_an_account_and_a_hashtag_share_their_posts(site, ann, birds, recommender, is_in_step):
    site.post(3)
    site.post(2, author="bob")
    assert (recommender.follow(ann).added, recommender.follow(birds).added) == (3, 2)
    del site.posts[2]
    assert sum(report.deleted for report in recommender.refresh()) == 1
    assert is_in_step()


def test_a_bluesky_account_stays_one_author(site, recommender, stored, tmp_path):
    site.post(700)
    views = [site.item(post)["post"] for post in site.posts.values()]
    records = [{"uri": view["uri"], "cid": "bafy", "value": view["record"]} for view in views]
    (export := tmp_path / "records.json").write_text(json.dumps({"records": records}))
    recommender.load(export)
    assert {post.author for post in stored()} == {DID}
    assert recommender.follow(site.handle).added == 0
    assert {post.author for post in stored()} == {site.handle}
    site.handle = "renamed.example.test"
    assert recommender.refresh()[0].author == site.handle
    assert recommender.load(export).added == 0
    assert {post.author for post in stored()} == {site.handle}
    recommender.unfollow(site.handle)


def test_unfollowing_keeps_the_posts_and_asks_no_more(site, source, recommender, is_in_step):
    site.post(700)
    recommender.follow(source)
    assert recommender.unfollow(source).posts == 700
    site.requests.clear()
    assert recommender.refresh() == recommender.follows() == site.requests == []
    with pytest.raises(InputError, match="not followed"):
        recommender.refresh(source)
    site.post(2)
    report = recommender.follow(source)
    assert (report.added, is_in_step()) == (2, True)
    assert report.requests <= 8


def test_only_what_is_due_is_refreshed(site, ann, birds, recommender):
    recommender.follow(ann)
    recommender.follow(birds, every=1e-6)
    assert [report.source for report in recommender.refresh(due=True)] == [birds]


@pytest.mark.parametrize("form", ["rss", "atom"])
def test_a_feed_is_a_window_that_deletes_nothing(form, site, recommender, is_in_step):
    site.post(3)
    assert recommender.follow(site.publish(form=form)).added == 3
    assert len(site.requests) == 1
    site.post(2)
    site.posts[3].text = "Counted 3 birds by the river"
    site.publish(numbers=[3, 4, 5], form=form)
    [report] = recommender.refresh()
    assert (report.added, report.edited, report.deleted) == (2, 1, 0)
    assert is_in_step()
    assert recommender.follows()[0].posts == 5


def test_an_unchanged_feed_is_not_sent_again(site, recommender):
    site.post(3)
    recommender.follow(site.publish())
    statuses = []
    site.fail("feed", lambda right: statuses.append(right.status) or right, times=2)
    assert recommender.refresh()[0].is_complete
    recommender.refresh(everything=True)
    assert statuses == [304, 200]


@pytest.mark.parametrize("form", ["rss", "atom"])
def test_a_feeds_older_pages_are_read_once(form, site, recommender, is_in_step):
    site.post(6)
    site.publish("/3", [1, 2], older="/no-such-page", form=form)
    site.publish("/2", [3, 4], older="3", form=form)
    recommender.follow(site.publish(numbers=[5, 6], older="/2", form=form))
    assert is_in_step()
    site.post()
    site.publish(numbers=[5, 6, 7], older="/2", form=form)
    assert recommender.refresh()[0].requests == 1


def test_entries_without_ids_are_neither_doubled_nor_lost(site, recommender, stored):
    def publish(*entries):
        items = "".join(
            f"<item><link>{link and site.url + link}</link>"
            f"<pubDate>{day} Jan 2024 10:00 GMT</pubDate>"
            f"<description>{text}</description></item>"
            for link, day, text in entries
        )
        feed = f"<rss><channel><link>{site.url}</link>{items}</channel></rss>"
        site.documents["/feed"] = Answer(feed)

    others = [("/log", 2, "Two"), ("/log", 3, "Three"), ("/log", 3, "Four"), ("", 4, "Five")]
    publish(("/a", 1, "One #typo"), *others)
    assert recommender.follow(f"{site.url}/feed").added == 5
    publish(("/a", 1, "One"), *others, ("/log", 5, "Six"))
    assert [recommender.refresh()[0].edited for _ in range(2)] == [1, 0]
    assert [post.text for post in stored()] == ["One", "Two", "Three", "Four", "Five", "Six"]
    recommender.forget(post="Six")
    publish(("/log", 5, "Six, edited"), ("/log", 6, "Seven"))
    recommender.refresh()
    assert [post.text for post in stored()][-2:] == ["Five", "Seven"]


def test_a_feed_can_delete_only_its_own_entries(site, ann, recommender, stored):
    site.post(2)
    recommender.follow(ann)
    recommender.follow(site.publish(form="atom"))
    notices = "".join(
        f'<deleted-entry xmlns="http://purl.org/atompub/tombstones/1.0" ref="{id}"/>'
        for id in ("tag:blog.example,2024:1", site.status(site.posts[2])["uri"])
    )
    site.documents["/feed.xml"] = Answer(
        f'<feed xmlns="http://www.w3.org/2005/Atom">{notices}</feed>'
    )
    assert recommender.refresh(f"{site.url}/feed.xml")[0].deleted == 1
    assert [one.posts for one in recommender.follows()] == [2, 1]


def test_a_feed_that_has_moved_is_asked_at_its_new_address(site, recommender):
    site.post()
    site.publish("/new.xml")
    site.documents["/old.xml"] = Answer(status=301, headers={"Location": "/new.xml"})
    recommender.follow(f"{site.url}/old.xml")
    recommender.refresh(f"{site.url}/old.xml")
    assert site.requests == ["/old.xml", "/new.xml", "/new.xml"]


def test_a_feed_doubles_nothing_of_its_saved_copy(site, recommender, is_in_step, tmp_path):
    site.post(3)
    address = site.publish()
    (saved := tmp_path / "feed.xml").write_bytes(site.documents["/feed.xml"].body)
    recommender.load(saved)
    assert recommender.follow(address).added == 0
    assert is_in_step()
