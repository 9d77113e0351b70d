"""One loopback server that answers as Mastodon, Bluesky's AppView and a blog are documented to.

Its `posts` are the truth, which a test changes. `faults` stand in for the next replies.
"""

import gzip
import json
import re
import threading
from bisect import bisect_left
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

FIRST_DAY = datetime(2024, 1, 1, 9, tzinfo=UTC)
DID = "did:plc:aaaaaaaaaaaaaaaaaaaaaaaa"
NOT_FOUND = {"error": "Record not found"}


@dataclass
class Said:
    """A post, as its platform has it."""

    number: int
    text: str
    author: str = "ann"
    likes: int = 0
    visibility: str = "public"
    edited_at: datetime | None = None
    is_repost: bool = False

    @property
    def time(self):
        return FIRST_DAY + timedelta(minutes=7 * self.number, seconds=1)


@dataclass
class Answer:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut_at: int | None = None
    """Hang up after so many bytes of the body."""
    has_length: bool = True

    def __post_init__(self):
        if not isinstance(self.body, bytes):
            self.body = (
                self.body if isinstance(self.body, str) else json.dumps(self.body)
            ).encode()


class Platforms:
    def __init__(self):
        self.posts = {}
        self.profiles = {name: {"indexable": True, "discoverable": True} for name in ("ann", "bob")}
        self.handle, self.labels, self.declaration = "ann.example.test", [], None
        self.documents = {}
        """Other answers, by path."""
        self.faults = []
        """Each is a pattern for the address, and what makes its answer from the right one."""
        self.requests = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.platforms = self
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.host}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def post(self, count=1, text="Counted {} birds by the river #birds", **others):
        first = next(reversed(self.posts), 0) + 1
        for number in range(first, first + count):
            self.posts[number] = Said(number, text.format(number), **others)

    def fail(self, pattern, answer, times=1):
        self.faults += [(pattern, answer if callable(answer) else lambda _: answer)] * times

    def answer(self, address, headers):
        self.requests.append(address)
        parts = urlsplit(address)
        right = self._route(unquote(parts.path), dict(parse_qsl(parts.query)), headers)
        for at, (pattern, spoil) in enumerate(self.faults):
            if re.search(pattern, address):
                del self.faults[at]
                return spoil(right)
        return right

    def _route(self, path, query, headers):
        if (document := self.documents.get(path)) is not None:
            is_known = headers.get("If-None-Match", "none") == document.headers.get("ETag")
            return Answer(status=304) if is_known else document
        match path.split("/")[1:]:
            case ["api", "v1", "accounts", "lookup"]:
                return self._account(query["acct"].lower())
            case ["api", "v1", "accounts", id]:
                return self._account(id.removeprefix("id-"))
            case ["api", "v1", "accounts", id, "statuses"]:
                return self._statuses(path, query, lambda post: f"id-{post.author}" == id)
            case ["api", "v1", "timelines", "tag", tag]:
                return self._statuses(path, query, lambda post: f"#{tag.lower()}" in post.text)
            case ["api", "v1", "statuses", id]:
                post = self.posts.get(int(id))
                is_shown = post and not self.profiles[post.author].get("suspended")
                return Answer(self.status(post)) if is_shown else Answer(NOT_FOUND, 404)
            case ["xrpc", "app.bsky.actor.getProfile"] if query["actor"] in (DID, self.handle):
                return Answer(self._profile())
            case ["xrpc", "app.bsky.actor.getProfile"]:
                return Answer({"error": "InvalidRequest", "message": "Profile not found"}, 400)
            case ["xrpc", "com.atproto.repo.getRecord"] if self.declaration:
                return Answer({"value": self.declaration})
            case ["xrpc", "com.atproto.repo.getRecord"]:
                return Answer({"error": "RecordNotFound"}, 400)
            case ["xrpc", "app.bsky.feed.getAuthorFeed"]:
                return self._author_feed(query)
            case ["xrpc", "app.bsky.feed.getPostThread"]:
                if post := self.posts.get(int(query["uri"].rpartition("/")[2])):
                    return Answer({"thread": self.item(post)})
                return Answer({"error": "NotFound", "message": "Post not found"}, 400)
        return Answer("<html>Not here</html>", 404, {"Content-Type": "text/html"})

    def _newest(self, below, count, is_listed):
        numbers, found = list(self.posts), []
        for at in reversed(range(bisect_left(numbers, int(below)) if below else len(numbers))):
            if is_listed(post := self.posts[numbers[at]]):
                found.append(post)
                if len(found) == count:
                    break
        return found

    # Mastodon

    def account(self, name):
        url = f"{self.url}/@{name}"
        return {"id": f"id-{name}", "acct": name, "url": url, "note": "", **self.profiles[name]}

    def status(self, post):
        tags = re.findall(r"#(\w+)", post.text)
        link = r'<a href="/tags/\1" class="mention hashtag" rel="tag">#<span>\1</span></a>'
        return {
            "id": str(post.number),
            "uri": f"{self.url}/users/{post.author}/statuses/{post.number}",
            "url": f"{self.url}/@{post.author}/{post.number}",
            "created_at": _iso(post.time + timedelta(milliseconds=250)),
            "edited_at": post.edited_at and _iso(post.edited_at),
            "visibility": post.visibility,
            "spoiler_text": "",
            "content": "<p>" + re.sub(r"#(\w+)", link, escape(post.text, quote=False)) + "</p>",
            "reblog": None,
            "account": self.account(post.author),
            "tags": [{"name": tag.lower(), "url": f"{self.url}/tags/{tag}"} for tag in tags],
            "favourites_count": post.likes,
            "reblogs_count": 0,
        }

    def outbox(self):
        """As in the account's archive."""
        actor, everyone = f"{self.url}/users/ann", ["https://www.w3.org/ns/activitystreams#Public"]
        notes = [
            {"id": status["uri"], "type": "Note", "to": everyone, "published": _iso(post.time)}
            | {"content": status["content"], "url": status["url"]}
            for post in self.posts.values()
            for status in [self.status(post)]
        ]
        items = [{"type": "Create", "actor": actor, "to": everyone, "object": one} for one in notes]
        return {"type": "OrderedCollection", "orderedItems": items}

    def _account(self, name):
        return Answer(self.account(name)) if name in self.profiles else Answer(NOT_FOUND, 404)

    def _statuses(self, path, query, is_listed):
        def is_shown(post):
            return is_listed(post) and not self.profiles[post.author].get("suspended")

        posts = self._newest(query.get("max_id"), min(int(query.get("limit", 20)), 40), is_shown)
        links = (
            {"Link": f'<{self.url}{path}?max_id={posts[-1].number}>; rel="next"'} if posts else {}
        )
        return Answer(list(map(self.status, posts)), headers=links)

    # Bluesky

    def item(self, post):
        facets = [
            {"features": [{"$type": "app.bsky.richtext.facet#tag", "tag": tag}]}
            for tag in re.findall(r"#(\w+)", post.text)
        ]
        when = _iso(FIRST_DAY - timedelta(days=400) if post.is_repost else post.time)
        record = {"$type": "app.bsky.feed.post", "text": post.text, "createdAt": when}
        view = {
            "uri": f"at://{DID}/app.bsky.feed.post/{post.number}",
            "author": self._profile(),
            "record": record | {"facets": facets},
            "indexedAt": when,
            "likeCount": post.likes,
            "repostCount": 0,
        }
        reason = {"$type": "app.bsky.feed.defs#reasonRepost", "indexedAt": _iso(post.time)}
        return {"post": view} | ({"reason": reason} if post.is_repost else {})

    def _profile(self):
        return {"did": DID, "handle": self.handle, "labels": [{"val": val} for val in self.labels]}

    def _author_feed(self, query):
        limit = int(query.get("limit", 50))
        if limit > 100:
            return Answer({"error": "InvalidRequest", "message": "limit is above 100"}, 400)
        posts = self._newest(query.get("cursor"), limit, lambda post: post.author == "ann")
        cursor = {"cursor": str(posts[-1].number)} if len(posts) == limit else {}
        return Answer({"feed": list(map(self.item, posts)), **cursor})

    # A blog

    def publish(self, path="/feed.xml", numbers=None, older=None, form="rss"):
        """Put these posts, or all, in a feed, and give its address."""
        posts = [self.posts[number] for number in sorted(numbers or self.posts, reverse=True)]
        atom = "http://www.w3.org/2005/Atom"
        link = f'<link xmlns="{atom}" rel="next" href="{older}"/>' if older else ""
        if form == "rss":
            items = "".join(
                f"<item><guid>{self.url}/entry/{post.number}</guid>"
                f"<pubDate>{post.time:%a, %d %b %Y %H:%M:%S} GMT</pubDate>"
                f"<description>{escape(post.text)}</description></item>"
                for post in posts
            )
            text = f'<rss version="2.0"><channel><title>Birds</title>{link}{items}</channel></rss>'
        else:
            items = "".join(
                f"<entry><id>tag:blog.example,2024:{post.number}</id>"
                f"<published>{_iso(post.time)}</published>"
                f"<updated>{_iso(post.edited_at or post.time)}</updated>"
                f"<content>{escape(post.text)}</content></entry>"
                for post in posts
            )
            text = f'<feed xmlns="{atom}"><author><name>Ann</name></author>{link}{items}</feed>'
        self.documents[path] = Answer(text, headers={"ETag": f'"{hash(text)}"'})
        return self.url + path


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        answer = self.server.platforms.answer(self.path, self.headers)
        if callable(answer):  # It writes what it likes.
            self.close_connection = True
            answer(self.wfile)
            return
        body, headers = answer.body, dict(answer.headers)
        is_plain = not body or answer.cut_at is not None or "Content-Encoding" in headers
        if not is_plain and "gzip" in self.headers.get("Accept-Encoding", ""):
            body, headers["Content-Encoding"] = gzip.compress(body, 1), "gzip"
        self.send_response_only(answer.status)
        for name, value in (
            headers | {"Content-Length": len(body)} if answer.has_length else headers
        ).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: answer.cut_at])
        self.close_connection = answer.cut_at is not None or not answer.has_length

    def handle(self):
        with suppress(ConnectionError):
            super().handle()


def _iso(when):
    return when.isoformat(timespec="milliseconds").replace("+00:00", "Z")
