import socket
from contextlib import closing

import pytest

from kg_hashtag.feeds import fetching
from kg_hashtag.records.feeds import BLUESKY_VARIABLE
from kg_hashtag.store.posts import all_posts
from tests.feeds.platforms import Platforms


@pytest.fixture(autouse=True)
def _stay_on_this_machine(monkeypatch):
    """Names under `localhost` are this machine, and no other is ever looked up."""
    look_up = socket.getaddrinfo

    def only_loopback(host, *others, **named):
        assert host == "127.0.0.1" or f".{host}".endswith(".localhost"), host
        return look_up("127.0.0.1", *others, **named)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(fetching, "SECONDS_BEFORE_RETRIES", (0.001, 0.001, 0.001))


@pytest.fixture(autouse=True)
def site(monkeypatch):
    with closing(Platforms()) as platforms:
        monkeypatch.setenv(BLUESKY_VARIABLE, platforms.url)
        yield platforms


@pytest.fixture
def elsewhere():
    with closing(Platforms()) as platforms:
        yield platforms


@pytest.fixture
def ann(site):
    return f"@ann@{site.host}"


@pytest.fixture
def birds(site):
    return f"#birds@{site.host}"


@pytest.fixture(params=["mastodon", "bluesky"])
def account(request, site, ann):
    return ann if request.param == "mastodon" else f"@{site.handle}"


@pytest.fixture(params=["mastodon", "hashtag", "bluesky"])
def source(request, site, ann, birds):
    return {"mastodon": ann, "hashtag": birds, "bluesky": f"@{site.handle}"}[request.param]


@pytest.fixture
def stored(recommender):
    return lambda: list(all_posts(recommender.corpus.store))


@pytest.fixture
def is_in_step(site, stored):
    """Whether the store has each of the site's posts once, and nothing else."""
    return lambda: [post.text for post in stored()] == [post.text for post in site.posts.values()]
