import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from benchmarks import exports
from benchmarks.exports import WRITERS, delimited, json_lines, script, zipped
from kg_hashtag import Post
from kg_hashtag.errors import InputError
from kg_hashtag.records.posts import Deletion, Skipped

WHEN = datetime(2024, 6, 12, 12, 0, 7, tzinfo=UTC)
POST = Post("Beds & <borders>\nare dug 🌱 #Été", "ann", WHEN, "1800000000000000001")
TAGGED = replace(POST, tags=("Été",), has_platform_id=True)
LINK = f"https://twitter.com/ann/status/{POST.id}"
X_TEXT = exports.tweet(POST)["full_text"]


def reasons(found):
    return [record.reason for record in found if isinstance(record, Skipped)]


@pytest.mark.parametrize(
    "files",
    [
        [
            delimited([["Tweet id", "Tweet permalink", "Tweet text"], ["1.8E+18", LINK, X_TEXT]]),
            delimited([["Post ID", "Date", "Post text"], [POST.id, "Wed, Jun 12, 2024", X_TEXT]]),
            *(WRITERS[name]([POST]) for name in ("X archive", "X API v1.1", "X API v2")),
        ],
        [WRITERS[name]([POST]) for name in ("Mastodon archive", "Mastodon API")],
        [WRITERS[name]([POST]) for name in ("Bluesky Jetstream", "Bluesky feed", "Bluesky CAR")],
    ],
    ids=["x", "mastodon", "bluesky"],
)
def test_every_format_of_a_platform_gives_the_same_post(recommender, saved, files):
    report = recommender.load(*(saved(file, str(number)) for number, file in enumerate(files)))
    assert (report.posts, report.added, report.edited, report.distinct_tags) == (1, 1, 0, 1)


@pytest.mark.parametrize("format", WRITERS)
def test_only_a_platforms_own_export_vouches_for_its_ids(posts, format):
    [post] = posts(WRITERS[format]([POST]))
    others = ("JSON", "CSV", "xlsx", "Plain", "Parquet", "Facebook", "Zeeschuimer")
    assert post.has_platform_id != format.startswith(others)


def test_a_spreadsheet_of_tweets_vouches_only_for_the_id_in_a_link(posts):
    rows = [["Tweet id", "Tweet permalink", "Tweet text"], ["7", LINK, "a"], ["8", "", "b"]]
    found = [(post.id, post.has_platform_id) for post in posts(delimited(rows))]
    assert found == [(POST.id, True), ("8", False)]


def test_an_x_archive_with_parts_edits_a_long_post_and_private_files(records):
    long_text = "Soil & shade. " * 30 + "#Allotment"
    cut = exports.archived_tweet(replace(POST, id="5", text=f"@bob {long_text[:270]}…"))
    same_second = exports.archived_tweet(replace(POST, id="6", text="Soil &"))
    versions = {"editTweetIds": ["2", "3"]}
    first = exports.tweet(replace(POST, id="2")) | {"edit_info": {"initial": versions}}
    edit = exports.tweet(replace(POST, id="3"))
    edit["edit_info"] = {"edit": {"editControlInitial": versions}}
    repost = exports.archived_tweet(replace(POST, id="4", text="RT @bob: theirs #Theirs"))
    note = {"text": long_text, "hashtags": [{"text": "Allotment"}]}
    notes = [{"noteTweet": {"createdAt": WHEN.isoformat(), "core": note}}]
    members = {
        "tweets.js": script("tweets", [{"tweet": first}, repost, same_second, cut]),
        "tweets-part1.js": script("tweets", [{"tweet": edit}]),
        "note-tweet.js": script("note_tweet", notes),
        "account.js": script("account", [{"account": {"username": "ann"}}]),
        "deleted-tweets.js": script("deleted_tweets", [exports.archived_tweet(POST)]),
        "direct-messages.js": "never opened, so it need not be valid",
    }
    found = records(zipped({f"twitter-2024/data/{name}": it for name, it in members.items()}))
    assert [record for record in found if isinstance(record, Post)] == [
        Post("Soil &", "ann", WHEN, "6", has_platform_id=True),
        Post(f"@bob {long_text}", "ann", WHEN, "5", ("Allotment",), WHEN, True),
        replace(TAGGED, id="3"),
    ]
    assert Deletion("2", is_implied=True) in found
    assert {"repost", "earlier version", "file of direct messages"} <= set(reasons(found))


def test_the_oldest_x_archive(posts):
    tweet = {"id_str": "1", "text": "a", "created_at": "2024-06-12 12:00:07 +0000"}
    content = "Grailbird.data.tweets_2024_06 = \n " + json.dumps([tweet], indent=1)
    assert posts(content) == [Post("a", None, WHEN, "1", has_platform_id=True)]


@pytest.mark.parametrize("name", ["direct_messages", "deleted_tweets", "like"])
def test_other_scripts_of_an_x_archive_are_refused(records, name):
    with pytest.raises(InputError, match=r"Load tweets\.js"):
        records(script(name, [exports.archived_tweet(POST)]))


def test_an_x_stream(records):
    whole = exports.tweet(POST)
    tweet = exports.tweet_v1(POST)
    lines = [
        {"limit": {"track": 5}},
        {"delete": {"status": {"id_str": "9"}}},
        tweet | {"full_text": "Beds…", "entities": {}, "extended_tweet": whole},
        tweet | {"retweeted_status": tweet},
        tweet | {"user": {"screen_name": "ann", "protected": True}},
    ]
    assert records(json_lines(lines)) == [
        Skipped("not a post"),
        Deletion("9"),
        replace(TAGGED, edited_at=WHEN),
        Skipped("repost"),
        Skipped("followers only"),
    ]


def test_a_page_of_the_x_api_v2(records):
    page = exports.tweet_v2(POST)
    edit = page["data"] | {"edit_history_tweet_ids": ["1", POST.id]}
    page["data"] = [edit, page["data"] | {"referenced_tweets": [{"type": "retweeted"}]}]
    assert records(json.dumps(page, indent=1)) == [
        Deletion("1", is_implied=True),
        TAGGED,
        Skipped("repost"),
    ]


def test_a_mastodon_outbox_keeps_only_what_is_public(records):
    def addressed(**audience):
        item = exports.activity(POST)
        return item | {"object": item["object"] | audience}

    followers = ["https://social.example/users/ann/followers"]
    items = [
        addressed(to=followers, cc=[exports.PUBLIC]),
        addressed(to=followers),
        addressed(to=["https://social.example/users/bob"]),
        {"type": "Announce", "actor": "ann", "object": "https://social.example/1"},
    ]
    post, *rest = records(json.dumps({"totalItems": 1, "orderedItems": items}))
    assert post == replace(TAGGED, author="ann@social.example", id=items[0]["object"]["id"])
    assert reasons(rest) == ["followers only", "direct message", "repost"]


def test_mastodon_statuses(records):
    status = exports.status(POST)
    changes = [
        {"tags": [{"name": "ete"}, {"name": "unlinked"}], "edited_at": WHEN.isoformat()},
        {"content": "<p>One</p><p>two</p>", "tags": []},
        {"visibility": "private"},
        {"visibility": "direct"},
        {"reblog": status},
    ]
    edited, paragraphs, *rest = records(json.dumps([status | change for change in changes]))
    assert (edited.text, edited.tags, edited.edited_at) == (POST.text, ("Été", "unlinked"), WHEN)
    assert paragraphs.text == "One\n\ntwo"
    assert reasons(rest) == ["followers only", "direct message", "repost"]


def test_jetstream_edits_and_deletes_reach_the_store(recommender, saved):
    def commit(id, text="", **change):
        event = exports.event(replace(POST, id=id, text=text))
        return event | {"commit": event["commit"] | change}

    own_tags = {"text": "Join", "facets": [{"features": [{"tag": "clean-up"}]}], "tags": ["🌱"]}
    events = [
        {"did": "did:plc:example", "time_us": 1, "kind": "identity"},
        commit("a", "Gone soon #Gone"),
        commit("b", "Typo #Tpyo"),
        commit("c", collection="app.bsky.feed.repost"),
        commit("b", operation="update", record=own_tags),
        commit("a", operation="delete"),
    ]
    report = recommender.load(saved(json_lines(events)))
    assert report.skipped["repost"] == 1
    recommender.export(exported := saved("").with_name("exported"))
    [post] = map(json.loads, exported.read_text().splitlines())
    assert post["id"] == "at://did:plc:example/app.bsky.feed.post/b"
    assert post["tags"] == ["clean-up", "🌱"]


def test_a_bluesky_feed_leaves_out_reposts_but_not_pinned_posts(records):
    kinds = ["app.bsky.feed.defs#reasonRepost", "app.bsky.feed.defs#reasonPin"]
    feed = [exports.feed_item(POST) | {"reason": {"$type": kind}} for kind in kinds]
    repost, pinned = records(json.dumps({"feed": feed}))
    assert (repost, pinned.author, pinned.tags) == (Skipped("repost"), "ann", ("Été",))


def test_an_instagram_export(records):
    reel = exports.instagram_post(replace(POST, id="2"))
    album = {"media": [{"uri": "3.jpg", "creation_timestamp": 1, "title": ""}], "title": "Three"}
    messages = json.dumps({"messages": [{"sender_name": "a", "timestamp_ms": 1, "content": "#b"}]})
    members = {
        "media/posts_1.json": json.dumps([exports.instagram_post(POST), album]),
        "media/reels.json": json.dumps({"ig_reels_media": [reel]}),
        "media/archived_posts.json": json.dumps({"ig_archived_post_media": [reel]}),
        "messages/inbox/bob/message_1.json": messages,
    }
    found = records(zipped({f"your_instagram_activity/{name}": it for name, it in members.items()}))
    posts = [record for record in found if isinstance(record, Post)]
    assert [post.text for post in posts] == [POST.text, "Three", POST.text]
    assert posts[0].created_at == WHEN
    assert len({post.id for post in posts}) == 3
    assert records(messages) == [Skipped("direct message")]


def test_a_linkedin_export(records):
    messages = "CONVERSATION ID,FROM,TO,CONTENT\n1,ann,bob,secret #Private\n"
    others = {"Connections.csv": "First Name\nBob\n", "messages.csv": messages}
    *skipped, post = records(zipped(others | {"Shares.csv": exports.shares([POST])}))
    assert (post.text, post.created_at) == (POST.text, WHEN)
    assert post.id.endswith(f"urn:li:share:{POST.id}")
    assert reasons(skipped) == ["other file", "file of direct messages"]
    assert records(messages) == [Skipped("direct message")]
    with pytest.raises(InputError, match=r"LinkedIn export with no Shares\.csv"):
        records(zipped(others))


def test_the_x_api_v2_now_says_post_for_tweet(records):
    post = {"id": "2", "text": "Cut…", "edit_history_post_ids": ["1", "2"]}
    post["note_post"] = {"text": "Cut no more #Long"}
    repost = {"id": "3", "text": "Theirs", "referenced_posts": [{"type": "retweeted"}]}
    for content in (json.dumps({"data": [post, repost]}), json_lines([post, repost])):
        earlier, whole, skipped = records(content)
        assert (earlier, skipped) == (Deletion("1", is_implied=True), Skipped("repost"))
        assert whole.text == "Cut no more #Long"


def test_an_x_archive_has_the_posts_made_in_communities(posts):
    members = {
        "data/manifest.js": "",
        "data/tweets.js": script("tweets", []),
        "data/community-tweet.js": script("community_tweet", [exports.archived_tweet(POST)]),
    }
    assert [post.text for post in posts(zipped(members))] == [POST.text]


def test_an_archive_kept_by_a_script_files_reposts_under_their_authors(records):
    tweets = [exports.tweet_v1(replace(POST, author=name)) for name in ("ann", "bob")]
    retweeted = json.dumps([tweet | {"retweeted": True} for tweet in tweets])
    members = {
        "data/js/user_details.js": 'var user_details = {"screen_name" : "ann"}',
        "data/js/tweets/2024_06.js": f"Grailbird.data.tweets_2024_06 = {retweeted}",
    }
    assert records(zipped(members))[-2:] == [TAGGED, Skipped("repost")]
    assert reasons(records(retweeted)) == []  # The API only says that its caller reposted them.


def test_all_that_a_mastodon_author_wrote_and_no_more(posts):
    quote = '<p class="quote-inline">RE: <a href="https://a.example/1">a.example/1</a></p>'
    content = f"{quote}<p>Which?</p><p>Say</p>"
    status = exports.status(POST) | {"content": content, "spoiler_text": "Food <3", "tags": []}
    status["poll"] = {"options": [{"title": "Tea"}, {"title": "Coffee"}]}
    activity = exports.activity(POST)
    activity["object"] |= {"content": content, "summary": "Food <3", "tag": []}
    activity["object"]["oneOf"] = [{"name": "Tea"}, {"name": "Coffee"}]
    for item in (status, activity):
        assert posts(json.dumps(item))[0].text == "Food <3\n\nWhich?\n\nSay\n\nTea\nCoffee"


def test_gotosocial_writes_a_lone_tag_as_an_object(posts):
    activity = exports.activity(replace(POST, text="Dug"))
    activity["object"]["tag"] = {"type": "Hashtag", "name": "#pond"}
    assert posts(json.dumps(activity))[0].tags == ("pond",)


def test_a_cashtag_is_no_hashtag_and_an_invalid_handle_no_author(posts):
    item = exports.feed_item(replace(POST, author="handle.invalid"))
    item["post"]["record"]["facets"].append({"features": [{"tag": "$AAPL"}]})
    [post] = posts(json.dumps(item))
    assert (post.author, post.tags) == ("did:plc:example", ("Été",))


def frame(kind, did="did:plc:example", **fields):
    payload = {"$type": f"network.bsky.jetstream.subscribeEvents#{kind}", "seq": 1, "did": did}
    return {"$type": "message", "payload": payload | {"time": WHEN.isoformat()} | fields}


def test_jetstream_2_gives_the_posts_of_jetstream_1(records):
    event = exports.event(POST)
    commits = [event["commit"] | {"operation": did} for did in ("create", "update", "delete")]
    info = {"$type": "message", "payload": {"name": "OutdatedCursor"}}
    found = records(json_lines([info, *(frame("commit", **commit) for commit in commits)]))
    [post] = records(json.dumps(event))
    assert found == [Skipped("not a post"), post, replace(post, edited_at=WHEN), Deletion(post.id)]


@pytest.mark.parametrize(
    ("item", "counts"),
    [
        (exports.tweet_v1(POST) | {"favorite_count": "12", "retweet_count": 0}, (12, 0)),
        ({"text": "a", "public_metrics": {"like_count": 12, "retweet_count": 3}}, (12, 3)),
        ({"text": "a", "public_metrics": {"like_count": 12, "repost_count": 0}}, (12, 0)),
        (exports.status(POST) | {"favourites_count": 12, "reblogs_count": 3}, (12, 3)),
        (
            exports.activity(POST)
            | {"object": exports.activity(POST)["object"] | {"likes": {"totalItems": 12}}},
            (12, None),
        ),
        ({"post": exports.feed_item(POST)["post"] | {"likeCount": 12, "repostCount": 3}}, (12, 3)),
        (exports.event(POST), (None, None)),
    ],
)
def test_a_platforms_counts_are_kept(posts, item, counts):
    [post] = posts(json.dumps(item))
    assert (post.likes, post.reposts) == counts


@pytest.mark.parametrize(("status", "left"), [("deleted", 1), ("deactivated", 4)])
@pytest.mark.parametrize("version", [1, 2])
def test_a_deleted_bluesky_accounts_posts_go(recommender, saved, version, status, left):
    first, second, third = (exports.event(replace(POST, id=id, text=id)) for id in "abc")
    gone = frame("account", account={"active": False, "status": status})
    gone = gone if version == 2 else {"did": first["did"], "time_us": 2} | gone["payload"]
    recommender.load(saved(json_lines([first, first | {"did": first["did"] + "2"}]), "before"))
    recommender.load(saved(json_lines([second, gone]), "stream"))
    recommender.load(saved(json_lines([third]), "older copy"))
    assert recommender.stats().posts == left
