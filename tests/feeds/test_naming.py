"""The ways to name a source, and what a wrong name is told."""

import pytest

from kg_hashtag.errors import FeedError, InputError
from kg_hashtag.feeds.naming import named
from tests.feeds.platforms import DID, Answer

SERVER = "https://social.example"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("@ann@social.example", "@ann@social.example"),
        (" ann.b@Social.Example\n", "@ann.b@social.example"),
        ("https://social.example/@ann/", "@ann@social.example"),
        ("social.example/@ann", "@ann@social.example"),
        ("https://social.example/users/ann", "@ann@social.example"),
        ("https://social.example/@ann.rss", "@ann@social.example"),
        ("https://other.example/@ann@social.example", "@ann@social.example"),
        ("#Été@social.example", "#Été@social.example"),
        ("https://social.example/tags/%C3%89t%C3%A9.rss", "#Été@social.example"),
    ],
)
def test_mastodon(text, name):
    assert (named(text).name, named(text).address) == (name, SERVER)


@pytest.mark.parametrize("form", ["{}", "@{}", "at://{}", "https://bsky.app/profile/{}/rss"])
@pytest.mark.parametrize("actor", ["ann.bsky.social", DID])
def test_bluesky(form, actor):
    found = named(form.format(actor))
    assert (found.kind, found.key) == ("bluesky account", actor)


@pytest.mark.parametrize("path", ["/", "/feed/", "/@ann/feed.rss", "/tags/x.xml", "/?feed=rss2"])
def test_any_other_address_is_a_feed(path):
    assert named(f"{SERVER}{path}#top")[1:3] == ("feed", SERVER + path)


@pytest.mark.parametrize(
    "text",
    [
        *("", "ann", "@ann", "#birds", "two words", "@ann@", "\ud800", "a" * 5_000 + ".example"),
        *("file:///feed.xml", "ftp://a.example/feed", "https://", "https://[", "http://a..b/"),
        *("https://a.example:99999/", "https://ann:secret@a.example/feed", "http://999.1.1.1/"),
        *("http://xn--/", "http://☃_.example/"),
    ],
)
def test_what_names_nothing_is_refused_unasked(text, recommender):
    with pytest.raises(InputError):
        recommender.follow(text)


def test_one_source_under_several_names_is_followed_once(site, ann, recommender):
    for name in (ann, ann.upper(), f"{site.url}/@ann", site.handle, DID, site.handle.upper()):
        recommender.follow(name)
    assert [one.source for one in recommender.follows()] == [ann, f"@{site.handle}"]


def test_a_wrong_name_follows_nothing(site, birds, recommender):
    site.fail("timelines", Answer({"error": "This API requires an authenticated user"}, 401))
    for name, remedy in {
        f"@nobody@{site.host}": "Check the name",
        "nobody.example.test": "Profile not found",
        f"{site.url}/no-feed.xml": "Check the name",
        birds: "without a login",
    }.items():
        with pytest.raises(FeedError, match=remedy):
            recommender.follow(name)
    assert recommender.follows() == []
    assert recommender.stats().sources == {}


def test_a_web_page_is_told_its_feed(site, recommender):
    link = '<link rel="alternate" type="application/rss+xml" href="feed?a=1&amp;b=2">'
    site.documents["/blog/"] = Answer(f"<!DOCTYPE html><html><head>{link}</head></html>")
    with pytest.raises(FeedError, match=rf"Its feed is {site.url}/blog/feed\?a=1&b=2"):
        recommender.follow(f"{site.url}/blog/")


def test_a_blog_whose_address_looks_like_mastodons_is_a_feed(site, recommender):
    site.post()
    site.fail("/api/", Answer("Not here", 404))
    address = site.publish("/tags/birds.rss")
    assert recommender.follow(address).added == 1
    assert recommender.unfollow(address).kind == "feed"


@pytest.mark.parametrize("is_under_it", [True, False])
def test_a_handles_domain_may_name_its_server(is_under_it, site, elsewhere, recommender):
    site.post()
    domain = site.host.replace("127.0.0.1", "localhost")
    server = f"http://social.{domain}" if is_under_it else elsewhere.url
    links = [{"rel": "self", "href": f"{server}/users/ann"}]
    site.documents["/.well-known/webfinger"] = Answer({"links": links})
    site.fail("lookup", Answer("Not here", 404))
    if is_under_it:
        assert recommender.follow(f"@ann@{domain}").added == 1
    else:
        with pytest.raises(FeedError, match=f"{server}/users/ann, which you do not follow"):
            recommender.follow(f"@ann@{domain}")
        assert elsewhere.requests == []
