"""A Bluesky account, through an AppView's public API."""

from datetime import datetime

import msgspec
from msgspec import Raw, Struct

from kg_hashtag.feeds.fetching import Fetcher, RefusedError, Reply
from kg_hashtag.feeds.timeline import (
    Entry,
    Page,
    WholeTimeline,
    WithdrawnError,
    entries_of,
    position_at,
    public_record,
)
from kg_hashtag.readers.platforms.bluesky import from_view
from kg_hashtag.records.posts import Post
from kg_hashtag.store.follows import Source

_DECLARATION = "app.bsky.actor.contentVisibilityDeclaration"
_CLOSED = ("AccountDeactivated", "AccountTakedown", "Profile not found")


class _Label(Struct):
    val: str = ""
    neg: bool = False


class _Profile(Struct):
    did: str
    handle: str
    labels: list[_Label] = []


class _Declaration(Struct, rename="camel"):
    hide_from_algorithmic_recommendations: bool = False


class _Declared(Struct):
    value: _Declaration


class _Post(Struct, rename="camel"):
    uri: str
    indexed_at: datetime


class _Reason(Struct, rename="camel"):
    indexed_at: datetime | None = None
    """Of a repost."""


class _Item(Struct):
    post: _Post
    reason: _Reason | None = None


class _Feed(Struct):
    feed: list[Raw]
    cursor: str | None = None


class _Thread(Struct):
    thread: Raw


class _Absence(Struct, rename="camel"):
    not_found: bool = False


class BlueskyAccount(WholeTimeline):
    page_size = 100

    def check(self) -> None:
        source = self.source
        try:
            profile = _profile(self.fetcher, source.address, source.key)
        except RefusedError as refusal:
            if refusal.status == 400 and {refusal.code, refusal.detail}.intersection(_CLOSED):
                raise WithdrawnError(f"{source.name} is deactivated or deleted.") from refusal
            raise
        if any(label.val == "!no-unauthenticated" and not label.neg for label in profile.labels):
            raise WithdrawnError(
                f"{source.name} shows its posts only to people who are logged in."
                " If it is yours, load its export."
            )
        if not source.is_mine and self._keeps_out_of_recommendations():
            raise WithdrawnError(
                f"{source.name} keeps out of recommendations."
                " If it is yours, follow it with --mine."
            )
        source.progress.author = _name_of(profile)

    def page(self, cursor: str | None) -> Page:
        query = {"actor": self.source.key, "limit": self.page_size}
        query |= {"cursor": cursor} if cursor else {}
        return self.fetcher.get(self._api("app.bsky.feed.getAuthorFeed"), self._page, query)

    def look_up(self, key: str) -> Entry | None:
        """As a thread, since `getPosts` merely leaves out what it cannot give."""
        query = {"uri": key, "depth": 0, "parentHeight": 0}
        try:
            return self.fetcher.get(self._api("app.bsky.feed.getPostThread"), self._thread, query)
        except RefusedError as refusal:
            if refusal.code == "NotFound":
                return None
            raise

    def _keeps_out_of_recommendations(self) -> bool:
        address = self._api("com.atproto.repo.getRecord")
        record = {"repo": self.source.key, "collection": _DECLARATION, "rkey": "self"}
        try:
            declaration = self.fetcher.get_json(address, _Declared, **record).value
        except RefusedError as refusal:
            if refusal.status in (400, 404, 501):  # Most accounts have made none.
                return False
            raise
        return declaration.hide_from_algorithmic_recommendations

    def _api(self, method: str) -> str:
        return f"{self.source.address}/xrpc/{method}"

    def _page(self, reply: Reply) -> Page:
        page = msgspec.json.decode(reply.body, type=_Feed)
        return Page(entries_of(page.feed, self._entry, self.source), page.cursor or None)

    def _thread(self, reply: Reply) -> Entry | None:
        thread = bytes(msgspec.json.decode(reply.body, type=_Thread).thread)
        is_gone = msgspec.json.decode(thread, type=_Absence).not_found
        return None if is_gone else self._entry(thread)

    def _entry(self, item: bytes) -> Entry:
        listed = msgspec.json.decode(item, type=_Item)
        record = public_record(from_view(item))
        if listed.reason and listed.reason.indexed_at:
            # With no key, since people repost their own posts too.
            return Entry("", position_at(listed.reason.indexed_at), record)
        # A post stands at the earlier of the time that it claims and the time that it arrived.
        claimed = record.created_at if isinstance(record, Post) else None
        times = filter(None, [claimed, listed.post.indexed_at])
        return Entry(listed.post.uri, min(map(position_at, times)), record)


def find_account(fetcher: Fetcher, app_view: str, actor: str) -> Source:
    """By its handle or its DID. It is followed by the DID, since a handle can pass to another."""
    profile = _profile(fetcher, app_view, actor)
    name = _name_of(profile)
    return Source(
        name if name == profile.did else f"@{name}", "bluesky account", app_view, profile.did
    )


def _profile(fetcher: Fetcher, app_view: str, actor: str) -> _Profile:
    return fetcher.get_json(f"{app_view}/xrpc/app.bsky.actor.getProfile", _Profile, actor=actor)


def _name_of(profile: _Profile) -> str:
    return profile.did if profile.handle == "handle.invalid" else profile.handle
