"""Following from the command line, and under a running service."""

import json
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress

import httpx
import psutil

from kg_hashtag import Client, Recommender
from tests.feeds.platforms import Answer

DRAFT = "Counted birds by the river"


def test_the_four_commands(site, ann, cli):
    site.post(3)
    assert "Nothing is followed" in cli("refresh").stderr
    assert f"{ann}: 3 added." in cli("follow", ann).stdout
    assert cli("follows").stdout.startswith(f"{ann}  mastodon account  3 posts  refreshed 20")
    assert cli("refresh").stdout == f"{ann}: nothing changed.\n"
    site.post()
    del site.posts[1]
    [report] = json.loads(cli("refresh", ann, "--json").stdout)
    assert (report["added"], report["deleted"]) == (1, 1)
    assert f"forget --source '{ann}'" in cli("unfollow", ann).stdout
    assert json.loads(cli("follows", "--json").stdout) == []
    assert "forgotten: 3" in cli("forget", "--source", ann).stdout


def test_a_failure_is_told_as_text_and_by_the_exit_code(site, ann, cli):
    cli("follow", ann)
    site.fail("", Answer({"error": "\x1b[2JClosed"}, 403))
    done = cli("refresh")
    assert (done.returncode, "403 (\\u001b[2JClosed)" in done.stderr) == (1, True)
    assert "failing" in cli("follows").stdout


def test_from_a_handle_to_a_suggestion(site, account, cli):
    site.post(30)
    site.profiles["ann"]["indexable"] = False
    ask = ["suggest", DRAFT, "--me", account, "--json", "--method", "popular"]
    done = cli(*ask)
    assert json.loads(done.stdout)[0]["tag"] == "birds"
    assert "30 added" in done.stderr
    site.requests.clear()
    assert (cli(*ask).stdout, site.requests) == (done.stdout, [])
    cli("follow", account, "--every", "0.000001")
    site.fail("", Answer(status=500), 10)
    stale = cli(*ask)
    assert (stale.stdout, "Warning" in stale.stderr) == (done.stdout, True)


def test_the_draft_is_the_accounts_own(site, ann, birds, cli):
    site.post(20, "Out walking, day {} #birds #AnnWalks")
    site.post(20, "Out walking, day {} #birds #BobWalks", author="bob")
    cli("follow", birds)
    found = json.loads(cli("suggest", "Out walking #birds", "--me", ann, "--json").stdout)
    assert found[0]["tag"] == "AnnWalks"


def test_with_a_file_nothing_is_stored(site, ann, cli, example_posts):
    site.post(30, "Counted {} birds by the river #Wagtails")
    done = cli(
        "suggest", DRAFT, "--me", ann, "--from", example_posts, "--method", "popular", "-k99"
    )
    assert "#Wagtails" in done.stdout
    assert json.loads(cli("follows", "--json").stdout) == []


def test_nothing_else_touches_the_network(site, ann, cli):
    site.post()
    cli("follow", ann, "--every", "0.000001")
    site.requests.clear()
    for command in (["stats"], ["follows"], ["export"], ["suggest", DRAFT, "--method", "popular"]):
        assert cli(*command).returncode == 0
    assert site.requests == []


@contextmanager
def serving():
    """Its address, and a way to list its refreshes."""

    def refreshes():
        found = []
        for child in service.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                found += [child] if "refresh" in child.cmdline() else []
        return found

    command = [sys.executable, "-m", "kg_hashtag", "serve", "--port=0"]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as service:
        try:
            yield service.stdout.readline().split()[2], refreshes
        finally:
            service.terminate()


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_service_keeps_up_and_answers_while_a_server_stalls(site, ann, recommender, is_in_step):
    site.post(3)
    recommender.follow(ann, every=0.001)
    site.post(text="A heron #Herons")
    del site.posts[1]
    with serving() as (url, refreshes), Client(url) as client:
        until(is_in_step)
        released = threading.Event()
        site.fail("", lambda right: released.wait(120) and right)
        until(lambda: not site.faults)
        [stalled] = refreshes()
        found = client.suggest("A heron", method="popular", min_score=0)
        assert "Herons" in [one.tag for one in found]
        for verb in ("follow", "unfollow", "follows", "refresh"):
            reply = httpx.post(f"{url}/v1/{verb}", json={"source": site.url}, trust_env=False)
            assert reply.status_code == 404
    assert not stalled.is_running()
    released.set()


def test_a_service_keeps_up_a_closed_collection_and_ends_that_for_its_removal(site, ann, stored):
    site.post(3)
    with Recommender(collection="ann") as collection:
        collection.follow(ann, every=0.001)
    site.post(text="A heron #Herons")
    with serving() as (url, refreshes), Client(url) as client:
        with Recommender(collection="ann") as collection:
            until(lambda: collection.stats().posts == 4)
        released = threading.Event()
        site.fail("", lambda right: released.wait(120) and right)
        until(lambda: not site.faults)
        assert client.remove_collection("ann")
        assert refreshes() == client.collections() == stored() == []
    released.set()
