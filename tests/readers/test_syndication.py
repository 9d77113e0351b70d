import json
from dataclasses import replace
from datetime import UTC, datetime
from html import escape

import pytest

from benchmarks import exports
from kg_hashtag import Post
from kg_hashtag.errors import InputError
from kg_hashtag.records.posts import Deletion, Skipped

WHEN = datetime(2024, 3, 14, 9, 30, tzinfo=UTC)
DATE = "<pubDate>Thu, 14 Mar 2024 10:30:00 +0100</pubDate>"
POST = Post("Crêpes\n\nThin & hot #Brunch", "Ann", WHEN, "tag:example.org,2024:7")
POST = replace(POST, tags=("Brunch", "StreetFood"), has_platform_id=True)
BODY = "<p>Thin &amp; hot #Brunch</p><pre>color: #ffaa00</pre>"


def rss(*items, about=""):
    spaces = 'xmlns:dc="urn:dc" xmlns:content="urn:c" xmlns:wp="http://wordpress.org/export/1.2/"'
    entries = "".join(f"<item>{item}</item>" for item in items)
    return f'<?xml version="1.0"?>\n<rss {spaces}><channel>{about}{entries}</channel></rss>'


def atom(*entries, about=""):
    entries = "".join(f"<entry>{entry}</entry>" for entry in entries)
    return f'<!-- mine -->\n<feed xmlns="http://www.w3.org/2005/Atom">{about}{entries}</feed>'


ITEM = (
    f"<title>Crêpes</title>{DATE}<guid>{POST.id}</guid><author>a@example.org (Ann)</author>"
    "<category>street food</category><category>brunch</category><category>Uncategorized</category>"
    f"<description>Thin…</description><content:encoded><![CDATA[{BODY}]]></content:encoded>"
)
ENTRY = (
    f"<title>Crêpes</title><id>{POST.id}</id><published>2024-03-14T09:30:00Z</published>"
    '<updated>2024-03-14T09:30:00Z</updated><category term="street-food"/>'
)
BY_ANN = "<author><name>Ann</name><email>a@example.org</email></author>"
XHTML = f'<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">{BODY}</div></content>'
DIALECTS = {
    "RSS 2": rss(ITEM),
    "blank line first": "\n" + rss(ITEM),
    "UTF-16": rss(ITEM).encode("utf-16"),
    "byte-order mark": rss(ITEM).encode("utf-8-sig"),
    "declared encoding": rss(ITEM).replace("?>", ' encoding="GB18030"?>').encode("gb18030"),
    "RSS 1": rss()
    .replace("</channel>", f"</channel><item>{ITEM}</item>")
    .replace("<rss", "<dc:RDF")
    .replace("</rss", "</dc:RDF"),
    "Atom html": atom(f'{ENTRY}{BY_ANN}<content type="html">{escape(BODY)}</content>'),
    "Atom xhtml": atom(ENTRY + XHTML, about=BY_ANN),
    "Atom text": atom(f"{ENTRY}{BY_ANN}<summary>Thin &amp; hot #Brunch</summary>"),
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialect_gives_the_same_post(records, dialect):
    assert records(DIALECTS[dialect]) == [POST]


def test_an_id_that_is_only_a_number_is_tied_to_its_site(posts):
    item = "<title>One</title><guid>7</guid>"
    [tied] = posts(rss(item, about="<link>https://example.org/</link>"))
    assert tied == Post("One", "example.org", id="https://example.org/#7", has_platform_id=True)
    assert posts(rss(item)) == [Post("One", id="7")]


def test_the_words_of_other_vocabularies(posts):
    [post] = posts(rss("<title>One</title><dc:type>article</dc:type><status>open</status>"))
    group = '<group xmlns="http://search.yahoo.com/mrss/"><description>#Two</description></group>'
    [video] = posts(atom(f"<title>One</title>{group}"))
    assert (post.text, video.text) == ("One", "One\n\n#Two")


def test_edits_and_deletions(records):
    edited = ENTRY.replace("<updated>2024-03-14", "<updated>2024-03-15")
    gone, post = records(atom(edited, about='<deleted-entry xmlns="urn:at" ref="urn:1"/>'))
    assert (gone, post.edited_at) == (Deletion("urn:1"), WHEN.replace(day=15))


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ("<wp:status>draft</wp:status>", "not public"),
        ("<wp:status>private</wp:status>", "not public"),
        ("<wp:status>publish</wp:status><wp:post_password>x</wp:post_password>", "not public"),
        ("<wp:control><wp:draft>yes</wp:draft></wp:control>", "not public"),
        ("<wp:post_type>attachment</wp:post_type>", "not a post"),
        ('<category term="http://schemas.google.com/blogger/2008/kind#settings"/>', "not a post"),
    ],
)
def test_a_blogs_export_gives_only_its_published_posts(records, fields, reason):
    published = "<wp:status>publish</wp:status><wp:post_type>post</wp:post_type><wp:post_password/>"
    assert records(rss(ITEM + published, ITEM + fields)) == [POST, Skipped(reason)]


def test_a_mastodon_feed_gives_the_posts_of_the_api(posts):
    status = exports.status(Post("Tea or coffee? #Été", "ann", WHEN, "11"))
    choices = [{"title": "Tea"}, {"title": "Coffee"}]
    html = (
        f"<p><strong>Content warning:</strong> Food</p><hr />{status['content']}<p>"
        "<input type=radio disabled /> Tea<br /><input type=radio disabled /> Coffee</p>"
    )
    item = (
        f"<title>New post</title><link>https://social.example/@ann/11</link>{DATE}"
        f"<description>{escape(html)}</description><category>ete</category>"
    )
    [post] = posts(rss(item, about="<generator>Mastodon v4.5.0</generator>"))
    assert post.text == "Food\n\nTea or coffee? #Été\n\nTea\nCoffee"
    status |= {"spoiler_text": "Food", "poll": {"options": choices}}
    assert [post] == posts(json.dumps(status))


def test_a_bluesky_feed_gives_the_posts_of_the_api(posts):
    view = exports.feed_item(Post("a <b> c", "ann.example", WHEN, "3k"))
    item = (
        f"<link>https://bsky.app/profile/ann.example/post/3k</link>{DATE}"
        f"<description>a &lt;b&gt; c</description><guid>{view['post']['uri']}</guid>"
    )
    assert posts(rss(item)) == posts(json.dumps(view))


def test_an_empty_feed_is_valid_and_other_documents_are_not(records):
    assert records(rss()) == records(atom()) == []
    with pytest.raises(InputError, match=r"not valid XML.*line 2"):
        records(rss(ITEM)[:-30])
    with pytest.raises(InputError, match="and no RSS"):
        records('<?xml version="1.0"?><notes><note>a</note></notes>')
    with pytest.raises(InputError, match="and no RSS"):
        records("<notes>a</notes>", "notes.xml")
    with pytest.raises(InputError, match="not an RSS or Atom feed"):
        records("<html><body>Sign in</body></html>", format="rss")


def test_entities_cannot_multiply(records):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    document = f'<!DOCTYPE rss [<!ENTITY e0 "ha">{entities}]><rss><title>&e9;</title></rss>'
    with pytest.raises(InputError, match="not valid XML"):
        records(document, format="rss")
