"""Servers that fail, stall, limit or mislead, and refreshes that are killed."""

import gzip
import subprocess
import sys
import threading
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import httpx
import pytest

from kg_hashtag import Recommender
from kg_hashtag.errors import FeedError
from kg_hashtag.feeds import fetching
from tests.feeds.platforms import Answer

ANY_PAGE = r"statuses\?|timelines|getAuthorFeed"
LATER_PAGE = "max_id|cursor"
ONE_POST = r"statuses/\d|getPostThread"
ALWAYS = 1_000
FAULTS = {
    "500": Answer("<html>Oops</html>", 500),
    "503": Answer({"error": "Unavailable"}, 503, {"Retry-After": "0"}),
    "429": Answer({"error": "Too many requests"}, 429),
    "cut": lambda right: replace(right, cut_at=len(right.body) // 2),
    "cut, with no length": lambda right: replace(right, cut_at=20, has_length=False),
    "cut gzip": lambda right: Answer(
        gzip.compress(right.body)[:-6], 200, {"Content-Encoding": "gzip"}
    ),
    "no gzip": Answer("[]", 200, {"Content-Encoding": "gzip"}),
    "no body": Answer(),
    "other JSON": Answer({"maintenance": True}),
    "a web page": Answer("<html><body>Log in to the Wi-Fi</body></html>"),
    "hang-up": lambda _: lambda stream: None,
}
each_fault = pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)


def empty_page(right):
    return replace(right, body=[] if right.body.startswith(b"[") else {"feed": []}, headers={})


@each_fault
def test_a_passing_fault_is_tried_again(fault, site, ann, recommender, is_in_step):
    site.post(90)
    site.fail(LATER_PAGE, fault, times=3)
    assert recommender.follow(ann).added == 90
    assert is_in_step()


@each_fault
def test_a_lasting_fault_keeps_what_came_before(fault, site, account, recommender, is_in_step):
    site.post(150)
    site.fail(LATER_PAGE, fault, ALWAYS)
    with pytest.raises(FeedError, match=r"127\.0\.0\.1.*`refresh` carries on"):
        recommender.follow(account)
    [followed] = recommender.follows()
    assert followed.posts in (40, 100)
    assert followed.error
    site.faults.clear()
    site.post(120)
    assert recommender.refresh()[0].added == 270 - followed.posts
    assert is_in_step()
    assert recommender.follows()[0].error is None


@each_fault
def test_a_feed_that_fails_is_fetched_whole_later(fault, site, recommender, is_in_step):
    site.post(2)
    recommender.follow(site.publish())
    site.post(2)
    site.publish()
    site.fail("feed", fault, ALWAYS)
    assert recommender.refresh()[0].error
    site.faults.clear()
    assert recommender.refresh()[0].added == 2
    assert is_in_step()


def test_no_failed_reply_is_a_deletion(site, source, recommender, is_in_step):
    site.post(50)
    recommender.follow(source)
    for fault in [*FAULTS.values(), *(Answer("Gone", status) for status in (400, 403, 404, 410))]:
        site.faults.clear()
        site.fail(ANY_PAGE, empty_page)
        site.fail(ONE_POST, fault, ALWAYS)
        assert recommender.refresh()[0].error
        site.fail("", fault, ALWAYS)
        assert recommender.refresh()[0].error
        assert is_in_step()


def test_a_page_that_lacks_posts_deletes_none_and_costs_little(
    site, source, recommender, is_in_step
):
    site.post(300)
    recommender.follow(source)
    site.fail(ANY_PAGE, empty_page)
    assert recommender.refresh()[0].requests <= 13
    assert is_in_step()


def test_a_history_that_ended_too_soon_is_completed(site, source, recommender, is_in_step):
    site.post(150)
    site.fail(LATER_PAGE, empty_page)
    assert recommender.follow(source).added < 150
    recommender.refresh()
    assert is_in_step()


def test_an_empty_page_with_a_cursor_is_not_the_end(site, ann, recommender, stored):
    site.post(250)
    site.fail("max_id", lambda right: replace(right, body=[]))
    assert recommender.follow(ann).added == 210
    site.fail("cursor", Answer({"feed": [], "cursor": "51"}))
    assert recommender.follow(site.handle).added == 150


def test_pages_are_found_without_a_link_header(site, ann, recommender, is_in_step):
    site.post(90)
    site.fail("", lambda right: replace(right, headers={}), ALWAYS)
    recommender.follow(ann)
    assert is_in_step()


def test_endless_pages_end(site, recommender):
    site.fail("Feed", lambda _: Answer({"feed": [], "cursor": str(len(site.requests))}), ALWAYS)
    with pytest.raises(FeedError, match="lead nowhere"):
        recommender.follow(site.handle)
    assert len(site.requests) < 40


def test_a_post_wrongly_said_to_be_deleted_comes_back(site, account, recommender, is_in_step):
    site.post(3)
    recommender.follow(account)
    last = site.posts.pop(3)
    assert recommender.refresh()[0].deleted == 1
    site.posts[3] = last
    recommender.refresh()
    assert is_in_step()


def test_a_bad_post_costs_only_itself(site, source, recommender):
    site.post(3)
    site.post(text="#birds " + "long " * 100_000)
    site.fail(ANY_PAGE, lambda right: replace(right, body=right.body.replace(b"[{", b"[7, {", 1)))
    report = recommender.follow(source)
    assert (report.added, sum(report.skipped.values())) == (3, 2)


def test_one_failing_source_stops_no_other(site, ann, birds, recommender):
    recommender.follow(ann)
    recommender.follow(birds)
    site.post()
    site.fail("accounts", FAULTS["500"], ALWAYS)
    waits = []
    for _ in range(3):
        assert [bool(report.error) for report in recommender.refresh()] == [True, False]
        waits.append(round((recommender.follows()[0].due_at - datetime.now(UTC)).seconds / 60))
    assert waits == [1, 2, 4]
    assert recommender.stats().posts == 1


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "120"}, 120),
        ({"Retry-After": "Mon, 01 Jan 2024 00:05:00 GMT"}, 300),
        ({"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "2024-01-01T00:01:30.500Z"}, 90.5),
        ({"X-RateLimit-Remaining": "7", "X-RateLimit-Reset": "2024-01-01T00:01:30.500Z"}, 0),
        ({"RateLimit-Remaining": "0", "RateLimit-Reset": "1704067260"}, 60),
        ({"RateLimit-Remaining": "0", "RateLimit-Reset": "45", "Retry-After": "5"}, 45),
        ({"Retry-After": "soon"}, 0),
        ({"Retry-After": "-5"}, 0),
    ],
)
def test_a_pause_is_read_by_the_servers_clock(headers, seconds):
    dated = httpx.Headers({"Date": "Mon, 01 Jan 2024 00:00:00 GMT", **headers})
    assert fetching.pause_asked(dated) == seconds


@pytest.mark.parametrize("is_refused", [True, False])
def test_a_short_pause_is_waited_out(is_refused, site, ann, recommender, is_in_step):
    times = []

    def limit(right):
        times.append(datetime.now(UTC))
        reset = (times[0] + timedelta(seconds=0.3)).isoformat()
        used_up = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": reset}
        return replace(FAULTS["429"] if is_refused else right, headers=used_up)

    site.post(130)
    site.fail(LATER_PAGE, limit)
    site.fail(LATER_PAGE, lambda right: times.append(datetime.now(UTC)) or right)
    recommender.follow(ann)
    assert (times[1] - times[0]).total_seconds() >= 0.3
    assert is_in_step()


def test_a_long_pause_holds_for_later_commands(
    site, ann, birds, recommender, is_in_step, monkeypatch
):
    recommender.follow(birds)
    site.post(90)
    site.fail(LATER_PAGE, Answer(status=429, headers={"Retry-After": "3600"}))
    report = recommender.follow(ann)
    assert (report.added, report.is_complete) == (40, False)
    site.requests.clear()
    with Recommender() as later:
        assert all(one.paused_until and not one.error for one in later.refresh())
        with pytest.raises(FeedError, match="pause"):
            later.follow(f"@bob@{site.host}")
    assert site.requests == []
    monkeypatch.setattr(time, "time", lambda: report.paused_until.timestamp() + 1)
    recommender.refresh()
    assert is_in_step()


def test_a_refresh_that_runs_out_of_time_is_carried_on(site, ann, recommender, is_in_step):
    site.post(200)
    site.fail(LATER_PAGE, lambda right: time.sleep(1) or right)
    assert not recommender.follow(ann, seconds=1).is_complete
    assert recommender.refresh()[0].is_complete
    assert is_in_step()


@pytest.mark.parametrize("start", [None, b"HTTP/1.1 200 OK\r\nSlow: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_silent_or_dripping_server_is_given_up(start, site, recommender, monkeypatch):
    def stall(stream):
        stream.write(start or b"")
        for _ in range(500):
            time.sleep(0.02)
            stream.write(b" " if start else b"")
        finished.append(True)

    finished = []
    monkeypatch.setattr(fetching, "REPLY_SECONDS" if start else "SILENCE_SECONDS", 0.1)
    site.fail("", lambda _: stall, ALWAYS)
    with pytest.raises(FeedError, match="too long"):
        recommender.follow(f"{site.url}/feed.xml")
    assert finished == recommender.follows() == []


@pytest.mark.parametrize("is_packed", [True, False])
def test_a_reply_may_not_be_too_large(is_packed, site, recommender, monkeypatch):
    monkeypatch.setattr(fetching, "MAX_REPLY_BYTES", 2**20)
    headers = {} if is_packed else {"Content-Encoding": "identity"}
    site.documents["/feed.xml"] = Answer(b" " * 2**24, headers=headers)
    with pytest.raises(FeedError, match="more than 1 MiB"):
        recommender.follow(f"{site.url}/feed.xml")
    assert len(site.requests) == 1


def test_no_redirect_or_link_leads_to_another_site(site, elsewhere, ann, recommender, stored):
    site.post(50)
    elsewhere.post()
    away = elsewhere.publish()
    site.documents["/moved"] = Answer(status=302, headers={"Location": away})
    with pytest.raises(FeedError, match=f"{away}, which you do not follow"):
        recommender.follow(f"{site.url}/moved")
    link = {"Link": f'<{elsewhere.url}/api/v1/accounts/id-ann/statuses?max_id=11>; rel="next"'}
    site.fail(ANY_PAGE, lambda right: replace(right, headers=link))
    assert recommender.follow(ann).added == 50
    assert recommender.follow(site.publish(numbers=[1], older=away)).is_complete
    assert elsewhere.requests == []


def test_redirects_in_a_circle_end(site, recommender):
    site.documents["/loop"] = Answer(status=307, headers={"Location": "/loop"})
    with pytest.raises(FeedError, match="circle"):
        recommender.follow(f"{site.url}/loop")


@pytest.mark.parametrize(
    ("link", "is_within"),
    [
        ("/other", True),
        ("https://blog.example/feed", True),
        ("https://feeds.blog.example/", True),
        ("http://www.blog.example/feed", False),
        ("https://www.blog.example:8443/", False),
        ("https://notblog.example/", False),
        ("https://blog.example.other.example/", False),
        ("https://blog.example@other.example/", False),
        ("//other.example/", False),
        ("file:///feed.xml", False),
        ("https://[", False),
    ],
)
def test_what_counts_as_the_same_site(link, is_within):
    followed = httpx.URL("https://www.blog.example/feed")
    if is_within:
        assert fetching.within_site(followed, followed, link) == followed.join(link)
    else:
        with pytest.raises(FeedError):
            fetching.within_site(followed, followed, link)


def test_a_kill_loses_nothing_and_doubles_nothing(site, ann, recommender, is_in_step):
    """First in the history, then among new posts while the history is still unfinished."""

    def kill_at(page, *arguments):
        site.fail(page, lambda right: child.kill() or right)
        child = subprocess.Popen([sys.executable, "-m", "kg_hashtag", *arguments])
        assert child.wait() != 0
        assert site.faults == []

    site.post(300)
    kill_at("max_id=181", "follow", ann)
    assert 0 < recommender.stats().posts < 300
    site.post(300)
    kill_at("max_id=441", "refresh")
    assert not recommender.follows()[0].is_complete
    recommender.refresh()
    assert is_in_step()


def test_refreshes_side_by_side_double_nothing(site, source, recommender, is_in_step):
    recommender.follow(source)
    site.post(400)
    threads = [threading.Thread(target=recommender.refresh) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert is_in_step()
