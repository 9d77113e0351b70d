"""Bluesky: Jetstream's events and the API's views of posts."""

from datetime import datetime

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

from kg_hashtag.readers import problems
from kg_hashtag.readers.json_values import Json
from kg_hashtag.records.moments import to_datetime
from kg_hashtag.records.posts import Deletion, Post, Record, Skipped
from kg_hashtag.text.folding import fold

POSTS = "app.bsky.feed.post"
REPOSTS = "app.bsky.feed.repost"


class _Feature(Struct, gc=False):
    tag: str | None = None


class _Facet(Struct, gc=False):
    features: list[_Feature] = []


class PostRecord(Struct, rename="camel", gc=False):
    text: str = ""
    created_at: str | None = None
    facets: list[_Facet] | None = None
    tags: list[str] | None = None

    def as_record(self, uri: str, author: str, edited_at: datetime | None = None) -> Record:
        # A facet's offsets are often wrong, so its value is all that is used.
        tags = [one.tag for facet in self.facets or () for one in facet.features if one.tag]
        if self.tags:
            typed = set(map(fold, tags))
            tags += [tag for tag in self.tags if fold(tag) not in typed]
        created_at = datetime.fromisoformat(self.created_at) if self.created_at else None
        own_tags = tuple([tag.lstrip("#") for tag in tags]) or None
        return Post(self.text, author, created_at, uri, own_tags, edited_at)


class _Commit(Struct, gc=False):
    operation: str
    collection: str
    rkey: str
    record: Raw = Raw(b"{}")


class _Event(Struct, gc=False):
    did: str
    time_us: int
    commit: _Commit | None = None


class _Author(Struct, gc=False):
    handle: str | None = None


class _Reason(Struct, gc=False):
    type: str = field(default="", name="$type")


class _View(Struct, gc=False):
    """A feed's item, the post inside one, or an entry in a list of records."""

    post: "_View | None" = None
    reason: _Reason | None = None
    uri: str = ""
    author: _Author | None = None
    record: PostRecord | None = None
    value: PostRecord | None = None


_decode_event = Decoder(_Event, strict=False).decode
_decode_record = Decoder(PostRecord).decode
_decode_view = Decoder(_View).decode


def from_event(item: Json) -> list[Record]:
    event = _decode_event(item)
    commit = event.commit
    if commit is None or commit.collection != POSTS:
        is_repost = commit and commit.collection == REPOSTS and commit.operation == "create"
        return [Skipped(problems.REPOST if is_repost else problems.NOT_A_POST)]
    uri = f"at://{event.did}/{POSTS}/{commit.rkey}"
    if commit.operation == "delete":
        return [Deletion(uri)]
    edited_at = to_datetime(event.time_us) if commit.operation == "update" else None
    return [_decode_record(commit.record).as_record(uri, event.did, edited_at)]


def from_view(item: Json) -> list[Record]:
    entry = _decode_view(item)
    view = entry.post or entry
    record = view.record or view.value
    if f"/{REPOSTS}/" in view.uri or (entry.reason and entry.reason.type.endswith("reasonRepost")):
        return [Skipped(problems.REPOST)]
    if record is None or f"/{POSTS}/" not in view.uri:
        return [Skipped(problems.NOT_A_POST)]
    did = view.uri.removeprefix("at://").partition("/")[0]
    return [record.as_record(view.uri, (view.author and view.author.handle) or did)]
