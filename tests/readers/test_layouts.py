"""Each row of the table of layouts, with what real files have around their posts."""

import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from benchmarks import exports
from benchmarks.exports import delimited, json_lines, workbook, zipped
from kg_hashtag import Post
from kg_hashtag.errors import InputError
from kg_hashtag.records.posts import LayoutReport, Skipped

WHEN = datetime(2024, 3, 14, 9, 30, tzinfo=UTC)
SECONDS = int(WHEN.timestamp())
TEXT = "Café by the water 🌱 #Été"
ESCAPED = TEXT.encode().decode("latin-1")
POST = Post(TEXT, created_at=WHEN)


def outcomes(records):
    return [record.reason if isinstance(record, Skipped) else record for record in records]


def test_a_facebook_export(records):
    photo = {"data": [{"media": {"uri": "1.jpg", "description": ESCAPED}}]}
    posts = [
        {"timestamp": 1, "data": [], "title": "Ann recommends a place."},
        {"timestamp": SECONDS, "data": [{"update_timestamp": 2}, {"post": ESCAPED}]},
        {"timestamp": SECONDS, "attachments": [photo], "tags": ["Bob"], "title": "Ann added…"},
    ]
    members = {
        "posts/your_posts__check_ins__photos_and_videos_1.json": json.dumps(posts),
        "posts/trash.json": json.dumps({"trash_v2": posts}),
        "groups/group_posts_and_comments.json": json.dumps({"group_posts_v2": posts}),
        "messages/inbox/bob/message_1.json": "never opened",
    }
    found = records(zipped({f"your_facebook_activity/{path}": it for path, it in members.items()}))
    assert outcomes(found) == [
        *["other file"] * 2,
        "file of direct messages",
        "no text",
        POST,
        POST,
    ]
    for name in ("trash_v2", "archive_v2", "group_posts_v2"):
        assert outcomes(records(json.dumps({name: posts[1:]}))) == ["not public"] * 2


@pytest.mark.parametrize(("private", "outcome"), [("False", POST), ("True", "followers only")])
def test_a_threads_export_goes_by_its_own_profile(records, private, outcome):
    media = {"uri": "", "creation_timestamp": SECONDS, "title": ESCAPED, "text_app_post": {}}
    profile = [{"string_map_data": {"Private Account": {"value": private}}}]
    members = {
        "threads/threads_and_replies.json": {"text_post_app_text_posts": [{"media": [media]}]},
        "threads/archived_threads.json": {"text_app_archived_posts": [{"media": [media]}]},
        "threads/personal_information.json": {"text_post_app_text_post_app_profile": profile},
    }
    found = records(zipped({path: json.dumps(it) for path, it in members.items()}))
    assert outcomes(found) == ["other file", "other file", outcome]
    archived = json.dumps(members["threads/archived_threads.json"])
    assert outcomes(records(archived)) == ["not public"]


def test_metas_times_may_be_in_milliseconds(posts):
    media = {"uri": "", "creation_timestamp": SECONDS * 1000, "title": ESCAPED}
    assert posts(json.dumps([{"media": [media]}])) == [POST]


def labelled(picture, **labels):
    media = {"uri": f"media/posts/{picture}.jpg", "creation_timestamp": SECONDS + 2, "title": ""}
    values = [{"label": label, "value": value} for label, value in labels.items()]
    values += [{"label": "Media", "media": [media]}] if picture else []
    return {"timestamp": SECONDS, "media": [], "label_values": [*values, {"title": "", "dict": []}]}


def test_an_instagram_export_of_2026(records):
    items = [
        labelled(1, Caption=ESCAPED, Draft="False"),
        labelled(2, **{"Légende".encode().decode("latin-1"): "No hashtag"}),
        labelled(3, Kuvateksti=ESCAPED),
        labelled(4, Caption=ESCAPED, Draft="True"),
        labelled(5, Caption=ESCAPED, Audience="Close friends"),
        labelled(None, Caption="Someone's post that the user liked", URL="https://example.org"),
    ]
    found = records(zipped({"your_instagram_activity/media/posts.json": json.dumps(items)}))
    assert [post.text for post in found[:3]] == [TEXT, "No hashtag", TEXT]
    assert outcomes(found[3:]) == ["not public", "not public", "not a post"]


def test_instagrams_shapes_are_one_post_with_the_counts_of_its_insights(recommender, saved, posts):
    older = exports.instagram_post(replace(POST, id="1"))
    figures = {"Instagram Likes": {"value": "1,531"}, "Shares": {"value": "2"}, "Saves": {}}
    insights = [
        {"media_map_data": {"Media Thumbnail": media}, "string_map_data": figures}
        for media in (older["media"][0], {"uri": "deleted.jpg", "title": "Gone"})
    ]
    members = {
        "your_instagram_activity/media/posts.json": [labelled(1, Caption=ESCAPED)],
        "your_instagram_activity/media/posts_1.json": [older],
        "logged_information/past_instagram_insights/posts.json": {"organic_insights": insights},
    }
    export = zipped({path: json.dumps(it) for path, it in members.items()})
    first, second = posts(export)
    assert first == second
    assert (first.created_at, first.likes, first.reposts) == (WHEN, 1531, 2)
    assert recommender.load(saved(export)).posts == 1


@pytest.mark.parametrize(("private", "outcome"), [(False, POST), (True, "followers only")])
def test_an_instagram_export_of_2020(records, private, outcome):
    item = [{"caption": TEXT, "taken_at": WHEN.isoformat(), "path": "photos/1.jpg"}]
    members = {
        "media.json": json.dumps(dict.fromkeys(["stories", "photos", "direct", "videos"], item)),
        "profile.json": json.dumps({"private_account": private}),
        "seen_content.json": "{}",
    }
    assert outcomes(records(zipped(members)))[2:] == [outcome] * 2


@pytest.mark.parametrize("section", [("Video", "Videos"), ("Post", "Posts")])
def test_a_tiktok_export(records, section):
    video = {"Date": "2024-03-14 09:30:00", "Likes": "4", "WhoCanView": "Everyone", "Title": TEXT}
    videos = [video, video | {"WhoCanView": "Only you"}, video | {"Title": "N/A"}]
    chat = {"Chat History with bob:": [{"Date": video["Date"], "From": "bob", "Content": "Hi"}]}

    def export(private, videos):
        document = {
            "Your Activity": {"Watch History": {"VideoList": [video]}},
            "Direct Message": {"Direct Messages": {"ChatHistory": chat}},
            "App Settings": {"Settings": {"SettingsMap": {"Private Account": private}}},
            section[0]: {"Deleted": {"PostList": [video]}, section[1]: {"VideoList": videos}},
        }
        return outcomes(records(json.dumps(document, indent=1)))

    assert export("Disabled", videos) == [replace(POST, likes=4), "not public", "no text"]
    assert export("Enabled", videos[:1]) == ["followers only"]
    assert export("Disabled", None) == []


def test_a_telegram_export(records):
    message = {"id": 2, "type": "message", "date": "2024-03-14T10:30:00", "from": "Notes"}
    message |= {
        "date_unixtime": str(SECONDS),
        "text": [TEXT[:-4], {"type": "hashtag", "text": "#Été"}],
    }
    reactions = [{"emoji": "👍", "count": 3}, {"emoji": "🔥", "count": 1}]
    messages = [
        message | {"type": "service", "text": ""},
        message | {"reactions": reactions},
        message | {"forwarded_from": "Other"},
    ]
    post = Post(TEXT, "Notes", WHEN, f"telegram:{SECONDS}/2", has_platform_id=True, likes=4)
    channel = {"name": "Notes", "type": "public_channel", "id": 1, "messages": messages}
    assert outcomes(records(json.dumps(channel))) == ["no text", post, "repost"]
    kinds = ["personal_chat", "saved_messages", "private_channel", "public_channel", None]
    chats = [{"type": kind, "messages": messages[1:2]} for kind in kinds]
    account = json.dumps({"personal_information": {"username": "@ann"}, "chats": {"list": chats}})
    direct = "direct message"
    assert outcomes(records(account)) == [direct, direct, "not public", post, direct]
    assert outcomes(records(account, include_restricted=True)) == [
        direct,
        direct,
        post,
        post,
        direct,
    ]


MENU = {"feed_demotion_control": {"followup_options": [{"text": "Hide this", "id": "hide"}]}}
SCRAPED = {
    "Instagram": lambda private: {
        "user": {"username": "ann", "is_private": private},
        "taken_at": SECONDS,
        "caption": {"text": TEXT, "created_at": SECONDS + 1},
        "like_count": 4,
        "clips_metadata": {"ig_artist": {"is_private": True}},
    },
    "Instagram's GraphQL": lambda private: {
        "owner": {"username": "ann", "is_private": private},
        "taken_at_timestamp": SECONDS,
        "edge_media_to_caption": {"edges": [{"node": {"text": TEXT}}]},
        "edge_liked_by": {"count": 4},
    },
    "TikTok": lambda private: {
        "author": {"uniqueId": "ann", "nickname": "Ann", "privateAccount": private},
        "createTime": str(SECONDS),
        "desc": TEXT,
        "stats": {"diggCount": 4, "playCount": 90},
        "music": {"private": True},
    },
    "X": lambda private: {
        "core": {
            "user_results": {
                "result": {"core": {"screen_name": "ann"}, "privacy": {"protected": private}}
            }
        },
        "legacy": exports.tweet(replace(POST, text="Cut…", id="7")) | {"favorite_count": 4},
        "note_tweet": {"note_tweet_results": {"result": {"text": TEXT}}},
    },
}


@pytest.mark.parametrize("platform", SCRAPED)
@pytest.mark.parametrize("wrapper", [None, "data", "node"])
def test_what_scrapers_save_from_a_web_app(records, platform, wrapper):
    items = [SCRAPED[platform](private) | MENU for private in (False, True)]
    lines = ({"timestamp_collected": 1, wrapper: item} if wrapper else item for item in items)
    post, private = records(json_lines(lines))
    assert (post.text, post.author, post.created_at, post.likes) == (TEXT, "ann", WHEN, 4)
    assert private == Skipped("followers only")


def test_metas_escapes_are_undone_beside_typed_text_and_only_once(posts):
    items = [{"timestamp": 1e9, "data": [{"post": text}]} for text in (f"’{ESCAPED}", TEXT)]
    assert [post.text for post in posts(json.dumps(items))] == [f"’{TEXT}", TEXT]


def test_meta_business_suite(records):
    header = ["Post ID", "Page name", "Title", "Description", "Publish time", "Is share", "Date"]
    rows = [
        [*header, "Reactions, Comments and Shares", "Reactions", "Shares"],
        ["1", "Fern", TEXT, "", "03/14/2024 09:30", "0", "Lifetime", "9", "4", "1"],
        ["1", "Fern", "A video", TEXT, "03/14/2024 09:30", "0", "03/20/2024", "9", "4", "1"],
        ["2", "Fern", "Theirs", "", "03/14/2024 09:30", "1", "Lifetime", "9", "4", "1"],
    ]
    post = Post(TEXT, "Fern", WHEN, "1", likes=4, reposts=1)
    assert outcomes(records(delimited(rows))) == [post, post, "repost"]


def test_hootsuites_bulk_upload_has_no_header(posts):
    rows = [["14/03/2024 09:30", TEXT], ["14/03/2024 09:30", TEXT, "https://example.org"]]
    assert posts(delimited(rows), "plan.csv") == [POST] * 2
    padded = f"sep=,\nMarch\n14/03/2024 09:30, {TEXT}, https://example.org\n"
    assert posts(padded, "plan.csv") == [POST]
    assert posts(workbook(Plan=[[WHEN.replace(tzinfo=None), TEXT]])) == [POST]
    with pytest.raises(InputError, match="add a row of them"):
        posts(delimited([[*rows[0], "private"]]), "plan.csv")


@pytest.mark.parametrize(
    ("created_at", "zone"),
    [("2024-03-14 15:00:00 India Standard Time", "+0530"), ("", 530), (SECONDS * 1000, "IST")],
)
def test_twint_writes_local_times(records, created_at, zone):
    tweet = {"conversation_id": 1, "created_at": created_at, "date": "2024-03-14"}
    tweet |= {"time": "15:00:00", "timezone": zone, "tweet": TEXT, "likes_count": 4}
    tweets = [tweet | {"retweet": False}, tweet | {"retweet": True}]
    for content in (json_lines(tweets), delimited([tweets[0], *map(dict.values, tweets)])):
        assert outcomes(records(content)) == [replace(POST, likes=4), "repost"]


def test_the_report_names_each_layout_and_its_fields_once(recommender, saved):
    for name in "ab":
        saved("Texto,Fecha,Me gusta\nUno,2024-03-14,4\n", f"all/{name}.csv")
    file = saved(json.dumps([{"timestamp": SECONDS, "data": [{"post": "One"}]}]), "all/c.json")
    table, facebook = recommender.load(file.parent).layouts
    fields = {"text": "Texto", "date": "Fecha", "likes": "Me gusta"}
    assert table == LayoutReport(str(file.with_name("a.csv")), "CSV with usual names", fields, 2)
    fields = {"text": "data.*.post", "date": "timestamp"}
    assert facebook == LayoutReport(str(file), "Facebook export", fields)


def test_the_report_names_an_author_from_around_the_posts(recommender, saved):
    file = saved(json.dumps({"data": {"handle": "ann", "posts": [{"text": "One"}]}}))
    [layout] = recommender.load(file).layouts
    assert layout.fields == {"text": "data.posts.text", "author": "data.handle"}


@pytest.mark.parametrize("format", exports.WRITERS)
def test_every_format_is_reported(recommender, saved, format):
    file = saved(exports.WRITERS[format]([replace(POST, author="ann", id="7")]))
    [layout] = recommender.load(file).layouts
    assert layout.fields["text"]
