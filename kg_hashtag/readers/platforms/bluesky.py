"""Bluesky: Jetstream's events, the API's views of posts, and a repository."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from msgspec import Raw, Struct, convert, field
from msgspec.json import Decoder

from kg_hashtag.disk.opening import MEGABYTE, Content
from kg_hashtag.errors import InputError
from kg_hashtag.readers import privacy, problems
from kg_hashtag.readers.counts import count_of
from kg_hashtag.readers.json_values import Json
from kg_hashtag.readers.layouts import BLUESKY_REPOSITORY
from kg_hashtag.readers.problems import Found, Item
from kg_hashtag.records.moments import to_datetime
from kg_hashtag.records.posts import Deletion, Post, Skipped
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.text.folding import fold

POSTS = "app.bsky.feed.post"
REPOSTS = "app.bsky.feed.repost"
MAX_REPOSITORY_BYTES = 512 * MEGABYTE
_MAX_KEY_BYTES = 1024
_NO_HANDLE = "handle.invalid"
"""Stands for every account whose handle no longer resolves."""


class _Feature(Struct, gc=False):
    tag: str | None = None


class _Facet(Struct, gc=False):
    features: list[_Feature] = []


class _Record(Struct, rename="camel", gc=False):
    text: str = ""
    created_at: str | None = None
    facets: list[_Facet] | None = None
    tags: list[str] | None = None

    def found(self, uri: str, author: str, edited_at: datetime | None = None) -> Found:
        # A facet's offsets are often wrong, so its value is all that is used.
        tags = [one.tag for facet in self.facets or () for one in facet.features if one.tag]
        if self.tags:
            typed = set(map(fold, tags))
            tags += [tag for tag in self.tags if fold(tag) not in typed]
        created_at = datetime.fromisoformat(self.created_at) if self.created_at else None
        # A cashtag such as $AAPL is stored as a tag too.
        own_tags = tuple([tag.lstrip("#") for tag in tags if tag[:1] != "$"]) or None
        post = Post(self.text, author, created_at, uri, own_tags, edited_at, has_platform_id=True)
        return Found(post, privacy.PUBLIC)


class _Commit(Struct, gc=False):
    operation: str = ""
    collection: str = ""
    rkey: str = ""
    record: Raw = Raw(b"{}")


class _Account(Struct, gc=False):
    status: str | None = None


class _Event(_Commit, gc=False):
    """Version 1 has a commit inside the event. Version 2 has its fields in a frame's payload."""

    payload: "_Event | None" = None
    did: str = ""
    time_us: int | None = None
    time: datetime | None = None
    commit: _Commit | None = None
    account: _Account | None = None


class _Author(Struct, gc=False):
    handle: str | None = None
    labels: Any = None


class _Reason(Struct, gc=False):
    type: str = field(default="", name="$type")


class _View(Struct, rename="camel", gc=False):
    """A feed's item, the post inside one, or an entry in a list of records."""

    post: "_View | None" = None
    reason: _Reason | None = None
    uri: str = ""
    author: _Author | None = None
    record: _Record | None = None
    value: _Record | None = None
    like_count: Any = None
    repost_count: Any = None


_decode_event = Decoder(_Event, strict=False).decode
_decode_record = Decoder(_Record).decode
_decode_view = Decoder(_View).decode


def from_event(item: Json) -> list[Item]:
    frame = _decode_event(item)
    event = frame.payload or frame
    commit = event.commit or event
    if event.account and event.account.status == "deleted" and event.did:
        return [Deletion(f"at://{event.did}")]
    if commit.collection != POSTS:
        is_repost = commit.collection == REPOSTS and commit.operation == "create"
        return [Skipped(problems.REPOST if is_repost else problems.NOT_A_POST)]
    if not (event.did and commit.rkey):
        raise ValueError("a commit with no did or no rkey")
    uri = f"at://{event.did}/{POSTS}/{commit.rkey}"
    if commit.operation == "delete":
        return [Deletion(uri)]
    edited_at = None
    if commit.operation == "update":
        edited_at = event.time if event.time_us is None else to_datetime(event.time_us)
    return [_decode_record(commit.record).found(uri, event.did, edited_at)]


def from_view(item: Json) -> list[Item]:
    entry = _decode_view(item)
    view = entry.post or entry
    record = view.record or view.value
    if f"/{REPOSTS}/" in view.uri or (entry.reason and entry.reason.type.endswith("reasonRepost")):
        return [Skipped(problems.REPOST)]
    if record is None or f"/{POSTS}/" not in view.uri:
        return [Skipped(problems.NOT_A_POST)]
    did = view.uri.removeprefix("at://").partition("/")[0]
    handle = view.author and view.author.handle
    found = record.found(view.uri, handle if handle and handle != _NO_HANDLE else did)
    found.post.likes, found.post.reposts = count_of(view.like_count), count_of(view.repost_count)
    if view.author and view.author.labels:
        found.audience = privacy.of_fields({"labels": view.author.labels})
    return [found]


def read(content: Content, options: ReadOptions) -> Iterator[Item]:
    """A repository, as "Export my data" saves it."""
    import libipld

    data = content.whole(MAX_REPOSITORY_BYTES, "Load the same posts as JSON Lines.")
    content.layouts.append(BLUESKY_REPOSITORY.report(content.name))
    header, blocks = libipld.decode_car(data)
    try:
        commit = blocks[header["roots"][0]]
        did, entries = commit["did"], sorted(_entries(blocks, commit["data"]))
    except (LookupError, TypeError) as error:
        raise InputError(
            f"{content.name} is not a whole Bluesky repository. Download it again."
        ) from error
    for key, link in entries:
        collection = key.partition("/")[0]
        if collection != POSTS:
            yield Skipped(problems.REPOST if collection == REPOSTS else problems.NOT_A_POST)
            continue
        try:
            yield convert(blocks.get(link), _Record).found(f"at://{did}/{key}", did)
        except ValueError as error:
            yield problems.bad(content.name, (None, key), str(error))


def _entries(blocks: dict[bytes, Any], root: bytes) -> Iterator[tuple[str, bytes]]:
    """Each record's key and block. Only the tree has the keys, each as a change to the last."""
    unvisited = [root]
    while unvisited:
        node = blocks.pop(unvisited.pop())  # Taken out, so that a loop in the tree is an error.
        key = b""
        for entry in node["e"]:
            key = (key[: entry["p"]] + entry["k"])[:_MAX_KEY_BYTES]
            yield key.decode(errors="replace"), entry["v"]
        unvisited += filter(None, [node["l"], *(entry["t"] for entry in node["e"])])
