"""Mastodon: an archive's activities and the API's statuses."""

import re
from datetime import datetime
from functools import lru_cache

from msgspec import Struct
from msgspec.json import Decoder
from selectolax.lexbor import LexborHTMLParser

from kg_hashtag.readers import privacy, problems
from kg_hashtag.readers.json_values import Json
from kg_hashtag.readers.problems import Audience, Found, Item
from kg_hashtag.records.posts import Deletion, Post, Skipped
from kg_hashtag.text.folding import bare_letters, fold

MAX_ELEMENTS = 5_000
"""In one post's HTML, whose parsing takes time quadratic in the depth."""

_NAME_IN_ADDRESS = re.compile(r"/@([^/]+)/")
_BREAK = re.compile(r"<br\s*/?>|</li>")
_PARAGRAPH_END = re.compile(r"</(?:p|blockquote|pre|h\d)>")


class _Tag(Struct, gc=False):
    name: str = ""
    type: str = "Hashtag"


class _Note(Struct, gc=False):
    id: str
    url: str | None = None
    content: str | None = None
    published: datetime | None = None
    updated: datetime | None = None
    to: list[str] | str = []
    cc: list[str] | str = []
    tag: list[_Tag] = []


class _Activity(Struct, gc=False):
    type: str
    actor: str
    object: _Note | str


class _Account(Struct, gc=False):
    acct: str
    url: str = ""


class _Reblog(Struct, gc=False):
    pass


class _Status(Struct, gc=False):
    uri: str
    content: str
    account: _Account
    created_at: datetime | None = None
    edited_at: datetime | None = None
    visibility: str = "public"
    reblog: _Reblog | None = None
    tags: list[_Tag] = []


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
    author = _handle(named[1] if named else activity.actor.rpartition("/")[2], activity.actor)
    post = Post(note.content or "", author, note.published, note.id, edited_at=note.updated)
    return [_from_html(post, note.tag, privacy.of_addressees((note.to, note.cc)))]


def from_status(item: Json) -> list[Item]:
    status = _decode_status(item)
    if status.reblog is not None:
        return [Skipped(problems.REPOST)]
    author = _handle(status.account.acct, status.account.url or status.uri)
    post = Post(status.content, author, status.created_at, status.uri, edited_at=status.edited_at)
    return [_from_html(post, status.tags, privacy.of_visibility(status.visibility))]


def _handle(name: str, address: str) -> str:
    """With its server, which the API leaves out for its own accounts."""
    server = address.partition("//")[2].partition("/")[0]
    return name if "@" in name else f"{name}@{server}"


def _from_html(post: Post, listed: list[_Tag], audience: Audience) -> Item:
    if post.text.count("<") > 2 * MAX_ELEMENTS:
        raise ValueError(f"its HTML has over {MAX_ELEMENTS:,} elements")
    page = LexborHTMLParser(_PARAGRAPH_END.sub("\n\n", _BREAK.sub("\n", post.text)))
    post.text = page.text().strip()
    if not post.text:
        return Skipped(problems.NO_TEXT)
    # The links have the author's spelling. The list loses case and accents, but may have more.
    links = [link.text() for link in page.tags("a")] if "#" in post.text else []
    tags = [link[1:] for link in links if link.startswith("#") and " " not in link]
    linked = set(map(_as_listed, tags))
    for tag in listed:
        if tag.type == "Hashtag" and _as_listed(tag.name) not in linked:
            tags.append(tag.name.lstrip("#"))
    post.tags, post.has_platform_id = tuple(tags) or None, True
    return Found(post, audience)


@lru_cache(maxsize=2**14)
def _as_listed(tag: str) -> str:
    return bare_letters(fold(tag))
