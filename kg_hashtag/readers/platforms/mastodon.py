"""Mastodon and its kin: an archive's activities and the API's statuses."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from html import escape
from typing import Any

from msgspec import Struct, field
from msgspec.json import Decoder

from kg_hashtag.readers import markup, privacy, problems
from kg_hashtag.readers.counts import count_of
from kg_hashtag.readers.json_values import Json
from kg_hashtag.readers.problems import Audience, Found, Item
from kg_hashtag.records.posts import Deletion, Post, Skipped
from kg_hashtag.text.folding import bare_letters, fold

_NAME_IN_ADDRESS = re.compile(r"/@([^/]+)/")
_QUOTE_LINK = "quote-inline"
"""The class of the "RE: link" that a server adds for apps that cannot show a quoted post."""


class _Tag(Struct, gc=False):
    name: str = ""
    type: str = "Hashtag"


class _Choice(Struct, gc=False):
    name: str = ""
    title: str = ""


class _Note(Struct, gc=False):
    id: str
    url: str | None = None
    summary: str | None = None
    content: str | None = None
    published: datetime | None = None
    updated: datetime | None = None
    to: list[str] | str = []
    cc: list[str] | str = []
    tag: list[_Tag] | _Tag | None = None
    one_of: list[_Choice] | None = field(default=None, name="oneOf")
    any_of: list[_Choice] | None = field(default=None, name="anyOf")
    likes: Any = None
    shares: Any = None


class _Activity(Struct, gc=False):
    type: str
    actor: str
    object: _Note | str


class _Account(Struct, gc=False):
    acct: str
    url: str = ""


class _Reblog(Struct, gc=False):
    pass


class _Poll(Struct, gc=False):
    options: list[_Choice] = []


class _Status(Struct, gc=False):
    uri: str
    content: str
    account: _Account
    spoiler_text: str | None = None
    created_at: datetime | None = None
    edited_at: datetime | None = None
    visibility: str = "public"
    reblog: _Reblog | None = None
    tags: list[_Tag] = []
    poll: _Poll | None = None
    favourites_count: Any = None
    reblogs_count: Any = None


_decode_activity = Decoder(_Activity).decode
_decode_status = Decoder(_Status).decode


def from_activity(item: Json) -> list[Item]:
    activity = _decode_activity(item)
    note = activity.object
    if activity.type == "Announce":
        return [Skipped(problems.REPOST)]
    if activity.type == "Delete":
        return [Deletion(note if isinstance(note, str) else note.id)]
    if activity.type not in ("Create", "Update") or isinstance(note, str):
        return [Skipped(problems.NOT_A_POST)]
    # A newer account's address ends in a number, but those of its posts show its name.
    named = _NAME_IN_ADDRESS.search(note.url or "")
    author = handle_of(named[1] if named else activity.actor.rpartition("/")[2], activity.actor)
    html = _whole(note.summary, note.content or "", note.one_of or note.any_of)
    post = Post(html, author, note.published, note.id, edited_at=note.updated)
    post.likes, post.reposts = count_of(note.likes), count_of(note.shares)
    tags = [note.tag] if isinstance(note.tag, _Tag) else note.tag or []
    names = [tag.name for tag in tags if tag.type == "Hashtag"]
    return [from_html(post, names, privacy.of_addressees((note.to, note.cc)))]


def from_status(item: Json) -> list[Item]:
    status = _decode_status(item)
    if status.reblog is not None:
        return [Skipped(problems.REPOST)]
    author = handle_of(status.account.acct, status.account.url or status.uri)
    html = _whole(status.spoiler_text, status.content, status.poll.options if status.poll else None)
    post = Post(html, author, status.created_at, status.uri, edited_at=status.edited_at)
    post.likes, post.reposts = count_of(status.favourites_count), count_of(status.reblogs_count)
    names = [tag.name for tag in status.tags]
    return [from_html(post, names, privacy.of_visibility(status.visibility))]


def handle_of(name: str, address: str) -> str:
    """With its server, which the API leaves out for its own accounts."""
    server = address.partition("//")[2].partition("/")[0]
    return name if "@" in name else f"{name}@{server}"


def from_html(post: Post, listed: Sequence[str], audience: Audience) -> Item:
    """For a post whose text is still HTML, with the hashtags that its server lists."""
    page = markup.page_of(post.text)
    for quote in reversed(page.css(f".{_QUOTE_LINK}")) if _QUOTE_LINK in post.text else ():
        quote.decompose()
    post.text = page.text().strip()
    if not post.text:
        return Skipped(problems.NO_TEXT)
    # The links have the author's spelling. The list loses case and accents, but may have more.
    links = [link.text() for link in page.tags("a")] if "#" in post.text else []
    tags = [link[1:] for link in links if link.startswith("#") and " " not in link]
    linked = set(map(_as_listed, tags))
    tags += [name.lstrip("#") for name in listed if _as_listed(name) not in linked]
    post.tags, post.has_platform_id = tuple(tags) or None, bool(post.id)
    return Found(post, audience)


def _whole(warning: str | None, html: str, choices: list[_Choice] | None) -> str:
    """All that the author wrote: a content warning, the text and a poll's choices."""
    if warning:
        html = f"<p>{escape(warning)}</p>{html}"
    if choices:
        html += f"<p>{'<br>'.join(escape(one.name or one.title) for one in choices)}</p>"
    return html


@lru_cache(maxsize=2**14)
def _as_listed(tag: str) -> str:
    return bare_letters(fold(tag))
