"""Posts written out as each platform would export them, for benchmarks and tests.

Every post needs an author, a time and a numeric id. Items are padded to about the size that they
have in real exports, since skipping unwanted fields is most of a reader's work.
"""

import csv
import hashlib
import html
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import libipld
import openpyxl
import pyarrow.parquet

from kg_hashtag import Post

Json = dict[str, Any]
PUBLIC = "https://www.w3.org/ns/activitystreams#Public"
_TAG = re.compile(r"(?<!\S)#(\w*[^\W\d]\w*)")


def padding(size: int) -> Json:
    return {f"unused_field_{number}": "of twenty characters" for number in range(size // 44)}


def json_lines(items: Iterable[object]) -> bytes:
    return "".join(json.dumps(item) + "\n" for item in items).encode()


def zipped(members: dict[str, bytes | str]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return data.getvalue()


def delimited(rows: Iterable[Sequence[object]], separator: str = ",") -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode()


def workbook(**sheets: Iterable[Sequence[object]]) -> bytes:
    book, data = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def script(name: str, items: list[Json]) -> str:
    return f"window.YTD.{name}.part0 = {json.dumps(items, indent=2)}"


def generic(post: Post) -> Json:
    return {"id": post.id, "text": post.text, "author": post.author, "created_at": _iso(post)}


def tweet(post: Post) -> Json:
    return {
        "id_str": post.id,
        "full_text": html.escape(post.text, quote=False),
        "created_at": f"{post.created_at:%a %b %d %H:%M:%S +0000 %Y}",
        "entities": {"hashtags": [{"text": tag} for tag in _TAG.findall(post.text)]},
    }


def archived_tweet(post: Post) -> Json:
    edit_info = {"initial": {"editTweetIds": [post.id]}}
    return {"tweet": tweet(post) | {"edit_info": edit_info} | padding(600)}


def tweet_v1(post: Post) -> Json:
    return tweet(post) | {"user": {"screen_name": post.author} | padding(1500)} | padding(2000)


def tweet_v2(post: Post) -> Json:
    data = {
        "id": post.id,
        "text": html.escape(post.text, quote=False),
        "created_at": _iso(post),
        "author_id": "1",
        "edit_history_tweet_ids": [post.id],
        "entities": {"hashtags": [{"tag": tag} for tag in _TAG.findall(post.text)]},
    }
    user = {"id": "1", "username": post.author} | padding(800)
    return {"data": data | padding(1500), "includes": {"users": [user]}}


def activity(post: Post) -> Json:
    actor = f"https://social.example/users/{post.author}"
    note = {
        "id": f"{actor}/statuses/{post.id}",
        "published": _iso(post),
        "to": [PUBLIC],
        "content": _html(post.text),
        "tag": [{"type": "Hashtag", "name": f"#{tag.lower()}"} for tag in _TAG.findall(post.text)],
    }
    return {"type": "Create", "actor": actor, "object": note | padding(1200)}


def status(post: Post) -> Json:
    account = {"acct": post.author, "url": f"https://social.example/@{post.author}"}
    return {
        "uri": activity(post)["object"]["id"],
        "created_at": _iso(post),
        "visibility": "public",
        "content": _html(post.text),
        "account": account | padding(2000),
        "tags": [{"name": tag.lower()} for tag in _TAG.findall(post.text)],
    } | padding(1000)


def bluesky_record(post: Post) -> Json:
    facets = [{"features": [{"tag": tag}]} for tag in _TAG.findall(post.text)]
    return {"text": post.text, "createdAt": _iso(post), "facets": facets} | padding(200)


def event(post: Post) -> Json:
    commit = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": post.id}
    record = bluesky_record(post)
    return {"did": "did:plc:example", "time_us": 1, "commit": commit | {"record": record}}


def feed_item(post: Post) -> Json:
    uri = f"at://did:plc:example/app.bsky.feed.post/{post.id}"
    view = {"uri": uri, "author": {"handle": post.author}, "record": bluesky_record(post)}
    return {"post": view | padding(2000)}


def repository(posts: Sequence[Post]) -> bytes:
    """A CAR file whose tree is one node."""
    blocks = []

    def add(value: Json) -> bytes:
        block = libipld.encode_dag_cbor(value)
        link = b"\x01\x71\x12\x20" + hashlib.sha256(block).digest()
        blocks.append(link + block)
        return link

    entries = [
        {"p": 0, "k": f"app.bsky.feed.post/{post.id}".encode(), "t": None}
        | {"v": add(bluesky_record(post))}
        for post in posts
    ]
    root = add({"did": "did:plc:example", "data": add({"l": None, "e": entries})})
    header = libipld.encode_dag_cbor({"roots": [root], "version": 1})
    return b"".join(_varint(len(block)) + block for block in [header, *blocks])


def instagram_post(post: Post) -> Json:
    media = {
        "uri": f"media/posts/{post.id}.jpg",
        "creation_timestamp": _seconds(post),
        "title": post.text.encode().decode("latin-1"),
    }
    return {"media": [media | padding(300)]}


def facebook_post(post: Post) -> Json:
    text = post.text.encode().decode("latin-1")
    return {"timestamp": _seconds(post), "data": [{"post": text}], "title": "Ann shared a post."}


def telegram_channel(posts: Sequence[Post]) -> bytes:
    messages = [
        {"id": post.id, "type": "message", "date_unixtime": str(_seconds(post))}
        | {"from": post.author, "text": post.text, "text_entities": [{"text": post.text}]}
        for post in posts
    ]
    return json.dumps({"type": "public_channel", "messages": messages}, indent=1).encode()


def scraped_post(post: Post) -> Json:
    """From Instagram's web app, as Zeeschuimer saves it."""
    caption, user = {"text": post.text} | padding(500), {"username": post.author} | padding(800)
    data = {"id": post.id, "taken_at": _seconds(post), "caption": caption, "user": user}
    return {"source_platform": "instagram.com", "data": data | padding(2000)}


def rss(posts: Sequence[Post]) -> bytes:
    items = (
        f"<item><guid>urn:post:{post.id}</guid><author>{post.author}</author>"
        f"<pubDate>{post.created_at:%a, %d %b %Y %H:%M:%S +0000}</pubDate>"
        f"<description>{html.escape(_html(post.text))}</description></item>"
        for post in posts
    )
    return f"<rss><channel>{''.join(items)}</channel></rss>".encode()


def parquet(posts: Sequence[Post]) -> bytes:
    header, *rows = table(posts)
    data = io.BytesIO()
    columns = dict(zip(header, zip(*rows, strict=True), strict=True))
    pyarrow.parquet.write_table(pyarrow.table(columns), data)
    return data.getvalue()


def table(posts: Sequence[Post]) -> list[list[object]]:
    rows: list[list[object]] = [["id", "text", "author", "date"]]
    return rows + [
        [post.id, post.text, post.author, post.created_at and post.created_at.replace(tzinfo=None)]
        for post in posts
    ]


def shares(posts: Sequence[Post]) -> bytes:
    link = "https://www.linkedin.com/feed/update/urn%3Ali%3Ashare%3A"
    rows = [
        [date, f"{link}{id}", str(text).replace("\n", '"\n"'), "MEMBER_NETWORK"]
        for id, text, _, date in table(posts)[1:]
    ]
    return delimited([["Date", "ShareLink", "ShareCommentary", "Visibility"], *rows])


def _document(item: Callable[[Post], Json], key: str = "") -> Callable[[Sequence[Post]], bytes]:
    def write(posts: Sequence[Post]) -> bytes:
        items = list(map(item, posts))
        return json.dumps({key: items} if key else items, indent=1).encode()

    return write


def _lines(item: Callable[[Post], Json]) -> Callable[[Sequence[Post]], bytes]:
    return lambda posts: json_lines(map(item, posts))


WRITERS: dict[str, Callable[[Sequence[Post]], bytes]] = {
    "JSON Lines": _lines(generic),
    "JSON Lines, more fields": _lines(lambda post: generic(post) | {"likes": 3, "lang": "en"}),
    "JSON array": _document(generic),
    "CSV": lambda posts: delimited(table(posts)),
    "xlsx": lambda posts: workbook(Posts=table(posts)),
    "Plain text": lambda posts: "".join(" ".join(p.text.split()) + "\n" for p in posts).encode(),
    "X archive": lambda posts: zipped(
        {"data/tweets.js": script("tweets", list(map(archived_tweet, posts)))}
    ),
    "X API v1.1": _lines(tweet_v1),
    "X API v2": _lines(tweet_v2),
    "Mastodon archive": lambda posts: zipped(
        {"outbox.json": _document(activity, "orderedItems")(posts)}
    ),
    "Mastodon API": _document(status),
    "Bluesky Jetstream": _lines(event),
    "Bluesky feed": _document(feed_item, "feed"),
    "Bluesky CAR": repository,
    "Instagram": _document(instagram_post),
    "LinkedIn": shares,
    "Facebook": _document(facebook_post),
    "Telegram": telegram_channel,
    "Zeeschuimer": _lines(scraped_post),
    "RSS": rss,
    "Parquet": parquet,
}


def _iso(post: Post) -> str:
    return f"{post.created_at:%Y-%m-%dT%H:%M:%SZ}"


def _seconds(post: Post) -> int | None:
    return post.created_at and int(post.created_at.timestamp())


def _html(text: str) -> str:
    link = r'<a href="https://social.example/tags/\1" rel="tag">#<span>\1</span></a>'
    return "<p>" + _TAG.sub(link, html.escape(text, quote=False)).replace("\n", "<br />") + "</p>"


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
