"""Only what is public is read, whatever the layout and the options."""

import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from benchmarks import exports
from benchmarks.exports import delimited, json_lines, script, workbook, zipped
from kg_hashtag import Post
from kg_hashtag.errors import InputError
from kg_hashtag.records.posts import Skipped

POST = Post("Dug #Pond", "ann", datetime(2024, 6, 12, tzinfo=UTC), "1800000000000000001")
FOLLOWERS, NOT_PUBLIC, DIRECT = "followers only", "not public", "direct message"

# A field, a value that leaves a post public, one that does not, and the reason then given.
MARKS = [
    ("visibility", "public", "private", FOLLOWERS),
    ("Visibility", " Unlisted ", "Followers only", FOLLOWERS),
    ("visibility", "home", "specified", DIRECT),
    ("visibility", "", "a word never seen", NOT_PUBLIC),
    ("visibility", "MEMBER_NETWORK", 2, NOT_PUBLIC),
    ("visibility", "🌐 Public", "Public (members only)", NOT_PUBLIC),
    ("Post privacy setting", "Everyone", "Only me", NOT_PUBLIC),
    ("privacy_level", "PUBLIC_TO_EVERYONE", "MUTUAL_FOLLOW_FRIENDS", NOT_PUBLIC),
    ("privacy.value", "EVERYONE", "CUSTOM", NOT_PUBLIC),
    ("Visibility on Facebook", "Published", "Friends", NOT_PUBLIC),
    ("Sharing", "Approved", "Only me", NOT_PUBLIC),
    ("Audience", "Public", "Friends except…", NOT_PUBLIC),
    ("is_protected_user", "false", "true", FOLLOWERS),
    ("Twitter Circle", "no", "yes", NOT_PUBLIC),
    ("Who can see this?", "Anyone", "Family", NOT_PUBLIC),
    ("Sichtbarkeit", "Öffentlich", "Direktnachricht", DIRECT),
    ("Visibilité", "Publique", "Amis", NOT_PUBLIC),
    ("公開範囲", "公開", "ダイレクト", DIRECT),
    ("author.protected", False, True, FOLLOWERS),
    ("user_is_private", "no", "maybe", FOLLOWERS),
    ("Privat", "FALSCH", "WAHR", FOLLOWERS),
    (
        "user",
        "{'name': 'ann', 'protected': False}",
        "{'name': 'ann', 'protected': True}",
        FOLLOWERS,
    ),
    ("is_public", True, False, NOT_PUBLIC),
    ("closeFriendsOnly", 0, 1, NOT_PUBLIC),
    ("limited_actions", "limited_replies", "limit_trusted_friends_tweet", NOT_PUBLIC),
    ("Audience", "Gardeners", "Close friends", NOT_PUBLIC),
    ("Post type", "Reel", "Direct Message", DIRECT),
    ("post_status", "publish", "private", FOLLOWERS),
    ("$type", "app.bsky.feed.post", "chat.bsky.convo.defs#messageView", DIRECT),
    ("recipientScreenName", "", "bob", DIRECT),
    ("dm_conversation_id", "", "1-2", DIRECT),
    ("Empfänger", "-", "bob", DIRECT),
    ("Получатель", "", "bob", DIRECT),
    ("收件人", "", "bob", DIRECT),
    ("toUserId", "", 2, DIRECT),
    ("to_id", 0, "u2", DIRECT),
    ("locked", False, True, FOLLOWERS),
    ("user.is_locked", "no", "yes", FOLLOWERS),
    ("isHidden", False, True, NOT_PUBLIC),
    ("visible", True, False, NOT_PUBLIC),
    ("Visible", "yes", "Friends", NOT_PUBLIC),
]
LAYOUTS = {
    "csv": lambda name, values: delimited([["text", name], *(["a", one] for one in values)]),
    "xlsx": lambda name, values: workbook(A=[["text", name], *(["a", one] for one in values)]),
    "lines": lambda name, values: json_lines({"text": "a", name: one} for one in values),
    "nested": lambda name, values: json.dumps(
        [{"text": "a", "meta": {"more": {name: one}}} for one in values]
    ),
    "envelopes": lambda name, values: json.dumps(
        [{name: one, "feed": {"items": [{"text": "a"}]}} for one in values]
    ),
}


def outcomes(records):
    return [record.reason if isinstance(record, Skipped) else "post" for record in records]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("name", "public", "private", "reason"), MARKS)
def test_a_mark_counts_in_every_layout(records, layout, name, public, private, reason):
    content = LAYOUTS[layout](name, [public, private])
    assert outcomes(records(content)) == ["post", reason]
    assert outcomes(records(content, text_column="text")) == ["post", reason]
    opted_in = outcomes(records(content, include_restricted=True))
    assert opted_in == ["post", DIRECT if reason == DIRECT else "post"]


TWEET, PAGE = exports.tweet_v1(POST), exports.tweet_v2(POST)
PROTECTED = {"screen_name": "ann", "protected": True}
NOTE = exports.activity(POST)["object"]
FILES = {
    "protected": (TWEET | {"user": PROTECTED}, "full_text", FOLLOWERS),
    "circle": (TWEET | {"limited_actions": "limit_trusted_friends_tweet"}, "full_text", NOT_PUBLIC),
    "v1.1 message": (TWEET | {"recipient": {"id": 2}}, "full_text", DIRECT),
    "v2 protected": (
        {
            "data": [PAGE["data"]],
            "includes": {"users": [{"id": PAGE["data"]["author_id"], "protected": True}]},
        },
        "text",
        FOLLOWERS,
    ),
    "v2 message": (
        {"data": [{"text": "a", "event_type": "MessageCreate"}], "meta": {"result_count": 1}},
        "text",
        DIRECT,
    ),
    "status": (exports.status(POST) | {"visibility": "local"}, "content", NOT_PUBLIC),
    "note": (NOTE | {"to": ["https://a.example/ann/followers"], "cc": []}, "content", FOLLOWERS),
    "note to nobody": (NOTE | {"to": [], "cc": []}, "content", DIRECT),
    "privacy object": ({"message": "a", "privacy": {"value": "SELF"}}, "message", NOT_PUBLIC),
    "letter": ({"from": "ann", "to": "bob", "body": "a"}, "body", DIRECT),
    "letter by ids": ({"fromUserId": 1, "to": 2, "body": "a"}, "body", DIRECT),
    "letter to a team": ({"from": "ann", "to": "Team 7", "body": "a"}, "body", DIRECT),
    "list of audiences": ({"text": "a", "visibility": ["public", "team"]}, "text", NOT_PUBLIC),
    "marked tweet": (TWEET | {"privacy": "Only me"}, "full_text", NOT_PUBLIC),
    "marked author": (TWEET | {"user": {"is_protected": True}}, "full_text", FOLLOWERS),
    "marked status": (exports.status(POST) | {"audience": "Friends"}, "content", NOT_PUBLIC),
    "conversation": ({"participants": ["ann"], "messages": [{"text": "a"}]}, "text", DIRECT),
    "chat": ({"type": "personal_chat", "messages": [{"text": "a"}]}, "text", DIRECT),
    "named list": ({"direct_messages": [{"text": "a"}]}, "text", DIRECT),
    "account": ({"user": PROTECTED, "tweets": [exports.tweet(POST)]}, "full_text", FOLLOWERS),
}


@pytest.mark.parametrize("kind", FILES)
def test_no_option_switches_a_platforms_marks_off(records, kind):
    value, text, reason = FILES[kind]
    for content in (json.dumps(value), json.dumps([value], indent=1)):
        for options in ({}, {"text_column": text}, {"format": "json"}):
            assert records(content, **options) == [Skipped(reason)]


@pytest.mark.parametrize(
    "fields",
    [
        {"quoted_status": {"user": PROTECTED}, "in_reply_to_user.protected": True},
        {"From": "2024-01-01", "To": "2024-01-31"},
        {"From": "Sept. 2", "To": "Sept. 30"},
        {"from_user_id": 1, "to_user_id": 2, "iso_language_code": "en"},
        {"from_user_name": "ann", "to_user_name": "bob", "retweet_count": 0},
        {"account": {"acct": "ann", "locked": True}},
        {"visibility": "public", "local_only": True, "account": {"locked": True}},
        {"account.acct": "ann", "account.locked": True},
        {"subreddit": "ponds", "locked": True, "hidden": True},
        {"Approved by": "Bob", "Locked": "yes", "To do": "crop", "Topic": "ponds"},
        {"username": "ann", "to": "bob", "post_type": "self"},
        {"Target audience": "Friends", "Private notes": "ask Bob", "Visibility score": 3},
        {"privacy": {"value": "EVERYONE", "description": "Public", "deny": ""}},
        {"to": ["https://a.example/ann/followers"], "cc": [exports.PUBLIC]},
    ],
)
def test_what_only_looks_like_a_mark_costs_no_post(records, fields):
    assert outcomes(records(json.dumps({"text": "a"} | fields))) == ["post"]


def test_marks_cannot_be_passed_over_as_plain_text(records):
    with pytest.raises(InputError, match="not public"):
        records("text,visibility\na,Only me\n", format="text")


@pytest.mark.parametrize(
    "content",
    [
        script("direct_messages", [{"dmConversation": {"messages": [{"senderId": "1"}]}}]),
        json_lines([{"fromUserId": 1, "toUserId": 2, "words": "a"}] * 3),
        "sender,recipient,words\nann,bob,a\n",
        "Our export\nFrom; To; Words\nann; bob; a\nbob; ann; b\n",
        "words\tvisibility\na\tOnly me\n",
    ],
)
@pytest.mark.parametrize("name", ["download", "saved.txt"])
@pytest.mark.parametrize("format", [None, "text"])
def test_marks_with_no_known_text_are_not_plain_text(records, content, name, format):
    with pytest.raises(InputError, match=r"Leave out --format|--text-column|tweets\.js"):
        records(content, name, format=format)


@pytest.mark.parametrize("format", [None, "text"])
def test_sentences_are_no_marks(records, format):
    lines = ["Some news, best kept very private", "Rain, again", 'Set "type": "dm", then run']
    assert outcomes(records("\n".join(lines), "a.txt", format=format)) == ["post"] * 3


@pytest.mark.parametrize(
    "by", [{"user_id": "1"}, {"authorId": 1}, {"author": "@Ann"}, {"user": {"id": 1}}]
)
def test_a_list_of_users_protects_their_posts(records, by):
    users = [{"id": 1, "username": "ann", "protected": True}, {"id": 2, "username": "bob"}]
    posts = [{"id": 2, "text": "a"} | by, {"id": 1, "text": "b", "user_id": 2}]
    for value in (
        {"users": users, "posts": posts},
        {"data": {"posts": posts}, "included": {"accounts": users}},
    ):
        assert outcomes(records(json.dumps(value))) == [FOLLOWERS, "post"]


@pytest.mark.parametrize(
    ("name", "outcome"),
    [
        ("Private", NOT_PUBLIC),
        ("private_posts", NOT_PUBLIC),
        ("Messages", DIRECT),
        ("Inbox", DIRECT),
        ("Instagram DMs", DIRECT),
        ("Key messages", "post"),
        ("Private events", "post"),
        ("PM", "post"),
    ],
)
def test_a_sheet_or_list_is_known_by_its_name(records, name, outcome):
    book = workbook(**{name: [["text"], ["a"]], "Posts": [["text"], ["b"]]})
    assert outcomes(records(book)) == [outcome, "post"]
    assert outcomes(records(json.dumps({name: [{"text": "a"}]}))) == [outcome]
    assert outcomes(records("text\na", f"{name}.csv")) == [outcome]
    files = zipped({f"{name}/a.csv": "text\na", "b.csv": "text\nb"})
    assert outcomes(records(files)).count("post") == 1 + (outcome == "post")


@pytest.mark.parametrize(
    "by", [("Author", "@Ann", "bob"), ("user_id", 1, 2), ("User ID", "1", "2")]
)
def test_a_sheet_of_users_protects_their_posts(records, by):
    heading, first, second = by
    users = [["Accounts"], ["id", "username", "protected", "description", "created_at"]]
    users += [[1, "ann", True, "I dig", "2020-01-01"], [2, "bob", False, "Me too", "2020-01-01"]]
    book = workbook(Posts=[["text", heading], ["a", first], ["b", second]], Users=users)
    assert outcomes(records(book)) == [FOLLOWERS, "post", "sheet without posts"]


def test_a_private_list_costs_the_public_one_nothing(posts):
    value = {"private": [{"text": "a"}], "posts": [{"text": "b"}]}
    assert [post.text for post in posts(json.dumps(value))] == ["b"]


def test_the_opt_in_takes_no_message_from_a_private_sheet(records):
    book = workbook(Private=[["text", "recipient"], ["a", ""], ["b", "bob"]])
    assert outcomes(records(book, include_restricted=True)) == ["post", DIRECT]


def test_a_public_channels_messages_are_posts(records):
    channel = {"type": "public_channel", "messages": [{"from_id": "channel1", "text": "a"}]}
    assert outcomes(records(json.dumps(channel))) == ["post"]


def test_a_message_with_no_text_is_no_fault(records):
    messages = [{"sender_name": "ann", "content": "a"}, {"sender_name": "ann", "photos": []}]
    assert outcomes(records(json.dumps(messages))) == [DIRECT] * 2


def test_the_command_counts_what_it_leaves_out_and_names_the_opt_in(cli, saved):
    file = saved("text,visibility\na,public\nb,private\nc,Friends\nd,direct\n")
    first = cli("load", file)
    assert "Left out: followers only 1, not public 1, direct message 1." in first.stdout
    assert "--include-restricted" in first.stderr
    second = json.loads(cli("load", file, "--include-restricted", "--json").stdout)
    assert (second["added"], second["skipped"]) == (2, {DIRECT: 1})


def test_messages_are_known_by_the_name_of_their_file_or_sheet(records):
    assert outcomes(records("Ann: hello #a", "WhatsApp Chat with Bob.txt")) == [DIRECT]
    assert outcomes(records("text\nhello #a", "Direct messages 2024.csv")) == [DIRECT]
    folders = zipped({"DMs/bob.csv": "text\na", "posts/ann.csv": "text\nb"})
    assert outcomes(records(folders)) == ["file of direct messages", "post"]
    book = workbook(Posts=[["text"], ["a"]], DMs=[["text"], ["b"]])
    assert outcomes(records(book, include_restricted=True)) == ["post", DIRECT]


def test_a_bluesky_author_who_hides_from_the_logged_out(records):
    item = exports.feed_item(POST)
    item["post"]["author"]["labels"] = [{"val": "!no-unauthenticated"}]
    assert outcomes(records(json.dumps({"feed": [item]}))) == [NOT_PUBLIC]


def test_a_protected_accounts_old_archive(records):
    content = "Grailbird.data.tweets_2013_08 = " + json.dumps([TWEET | {"user": PROTECTED}])
    assert outcomes(records(content)) == [FOLLOWERS]


@pytest.mark.parametrize(("last", "outcome"), [("Protect", FOLLOWERS), ("Unprotect", "post")])
def test_an_x_archive_says_whether_its_account_is_protected(records, last, outcome):
    changes = [("2024-02-01", last), ("2024-01-01", "Protect"), ("2023-12-01", "Unprotect")]
    history = [{"protectedHistory": {"protectedAt": at, "action": did}} for at, did in changes]
    members = {
        "data/manifest.js": "",
        "data/tweets.js": script("tweets", [exports.archived_tweet(POST)]),
        "data/protected-history.js": script("protected_history", history),
    }
    assert outcomes(records(zipped(members)))[-1] == outcome


@pytest.mark.parametrize(("value", "outcome"), [("True", FOLLOWERS), ("False", "post")])
def test_an_instagram_export_says_whether_its_account_is_private(records, value, outcome):
    profile = {"string_map_data": {"Private Account": {"href": "", "value": value}}}
    members = {
        "your_instagram_activity/media/posts_1.json": json.dumps([exports.instagram_post(POST)]),
        "personal_information/personal_information/personal_information.json": json.dumps(profile),
    }
    assert outcomes(records(zipped(members)))[-1] == outcome


def test_the_opt_in_is_not_for_a_file_of_several_peoples_restricted_posts(records):
    statuses = [exports.status(replace(POST, author=name)) for name in ("ann", "bob")]
    with pytest.raises(InputError, match="for your own"):
        records(
            json_lines(one | {"visibility": "private"} for one in statuses), include_restricted=True
        )


def test_the_reference_cases(shared, records):
    cases = json.loads((shared / "cases" / "expected.json").read_text())
    cases = [case for case in cases if case["kind"] == "privacy"]
    assert cases
    for case in cases:
        [name], text_column = case["load"], case.get("options", [None])[-1]
        found = records((shared / "cases" / name).read_bytes(), name, text_column=text_column)
        assert outcomes(found).count("post") == case["posts"] < len(found), name
        assert "SECRET" not in str(found)
