"""RSS and Atom, and the exports of WordPress and Blogger, which are written in them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import urlsplit
from xml.etree.ElementTree import Element, ParseError, fromstring, tostring

from kg_hashtag.disk.opening import MEGABYTE, Content, translated
from kg_hashtag.errors import InputError
from kg_hashtag.readers import articles, markup, privacy, problems
from kg_hashtag.readers.dates import Dates
from kg_hashtag.readers.layouts import FEED
from kg_hashtag.readers.platforms import mastodon
from kg_hashtag.readers.problems import Audience, Found, Item, NoPostsError
from kg_hashtag.readers.rows import with_listed_tags
from kg_hashtag.records.posts import Deletion, Post, Skipped
from kg_hashtag.records.reading import ReadOptions

MAX_BYTES = 256 * MEGABYTE

_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]* encoding=["'](?!(?i:utf))([\w-]+)""")
# Those of an attached picture; and a status or a type that is not a blog's
_OF_OTHER_MEANING = re.compile(r"/mrss|^(?!.*(wordpress|blogger))(.*})?(status|type)$")
_ABSOLUTE = re.compile(r"[a-z][a-z0-9+.-]*:\S")
_NAME_AFTER_ADDRESS = re.compile(r"\S+@\S+ \((.+)\)")
_MASTODON_LINK = re.compile(r"(https?://[^/]+)/@([^/@]+)/(\d+)")
_MASTODON_WARNING = re.compile(r"^<p><strong>[^<]*</strong> ?(.*?)</p><hr ?/?>", re.S)
_MASTODON_EMOJI = re.compile(r'<img [^<>]*alt="(:\w+:)"[^<>]*>')
_MASTODON_CHOICE = re.compile(r"<input [^<>]*> ?|</(?:radio|checkbox)>(?=</p>)")
_BLUESKY_LINK = re.compile(r"https://bsky\.app/profile/([^/]+)")
_BLUESKY_NOTICE = "[contains quote post or other embedded content]"


class _Fields:
    """An element's children by their local names, which mean the same in each dialect."""

    def __init__(self, element: Element) -> None:
        self.element = element
        self._named: dict[str, list[Element]] = {}
        for child in element:
            if not _OF_OTHER_MEANING.search(child.tag):
                self._named.setdefault(_name(child), []).append(child)

    def all(self, names: str) -> list[Element]:
        return [element for name in names.split() for element in self._named.get(name, ())]

    def first(self, names: str) -> Element | None:
        return next((one for one in self.all(names) if len(one) or (one.text or "").strip()), None)

    def text(self, names: str) -> str:
        element = self.first(names)
        return "" if element is None else "".join(element.itertext()).strip()

    def link(self) -> str:
        pages = (one for one in self.all("link") if one.get("rel", "alternate") == "alternate")
        return self.text("link") or next((one.get("href", "") for one in pages), "")

    def author(self) -> str:
        person = self.first("creator author")
        if person is None:
            return ""
        name = _Fields(person).text("name") or (person.text or "").strip()
        return named[1] if (named := _NAME_AFTER_ADDRESS.fullmatch(name)) else name

    def labels(self) -> list[str]:
        return [one.get("term") or one.text or "" for one in self.all("category subject")]


def read(content: Content, options: ReadOptions) -> Iterator[Item]:
    data = content.whole(MAX_BYTES, "Export fewer posts at a time.")
    content.layouts.append(FEED.report(content.name))
    is_marked = options.encoding or content.encoding != "utf-8"
    return from_document(data, content.name, content.encoding if is_marked else None)


def from_document(data: bytes, name: str, encoding: str | None = None) -> Iterator[Item]:
    """Raises `InputError` for anything but a whole feed. Dates are left to `dates.dated`."""
    declared = _DECLARED_ENCODING.match(data)
    with translated(name):
        text = data.decode(encoding or (declared[1].decode() if declared else "utf-8-sig"))
    return with_listed_tags(_entries(_parsed(text, name), name))


def _parsed(text: str, name: str) -> Element:
    try:
        root = fromstring(text.lstrip())
    except ParseError as error:
        raise InputError(
            f"{name} is not valid XML: {error}. Correct it or, if it is cut short, get a new copy."
        ) from error
    if _name(root) not in ("rss", "feed", "RDF"):
        raise NoPostsError(f"{name} is not an RSS or Atom feed. Export JSON or CSV instead.")
    return root


def _entries(root: Element, name: str) -> Iterator[Item]:
    top = _Fields(root)
    feed = _Fields(channels[0]) if (channels := top.all("channel")) else top
    for gone in top.all("deleted-entry"):  # RFC 6721
        yield Deletion(gone.get("ref", ""))
    # RSS 1.0 has its items beside the channel.
    for number, entry in enumerate(feed.all("item entry") or top.all("item"), 1):
        place = None, f"entry {number}"
        try:
            item = _from_entry(_Fields(entry), feed)
        except (ValueError, RecursionError) as error:
            item = problems.bad(name, place, str(error))
        if type(item) is Found:
            item.place = place
        yield item


def _from_entry(entry: _Fields, feed: _Fields) -> Item:
    if not _is_post(entry):
        return Skipped(problems.NOT_A_POST)
    id, link = entry.text("guid id"), entry.link()
    if id.startswith("at://"):
        item = _from_bluesky(entry, id, link)
    elif feed.text("generator").startswith("Mastodon"):
        item = _from_mastodon(entry, link)
    else:
        item = _from_blog(entry, feed, id, link)
    if type(item) is Found:
        published = entry.text("pubDate published issued date")
        updated = entry.text("updated modified")
        item.date = published or updated or None
        if updated and updated != published:
            with suppress(ValueError):
                item.post.edited_at = Dates().parse(updated)
    return item


def _from_blog(entry: _Fields, feed: _Fields, id: str, link: str) -> Item:
    title = _prose(entry.first("title"))
    body = _prose(entry.first("encoded content description summary"))
    body = body or entry.element.findtext("{*}group/{*}description", "").strip()  # On YouTube
    site = feed.link()
    author = entry.author() or feed.author() or urlsplit(site).hostname
    # A bare number is the post's own only within its site, and several posts may have one link.
    own_id = id if _ABSOLUTE.match(id) else f"{site}#{id}" if id and site else ""
    post = Post(articles.text_of(title, body), author, id=own_id or id or link or None)
    post.has_platform_id = bool(own_id)
    found = problems.found_or_skipped(post, _audience(entry))
    if type(found) is Found:
        found.more_tags = articles.as_hashtags(entry.labels())
    return found


def _from_mastodon(entry: _Fields, link: str) -> Item:
    """With the text, author and id that the archive and the API give the same post."""
    html = _MASTODON_WARNING.sub(r"<p>\1</p>", entry.text("description"))
    html = _MASTODON_CHOICE.sub("", _MASTODON_EMOJI.sub(r"\1", html))
    post = Post(html.replace("</radio>", "<br>").replace("</checkbox>", "<br>"), id=link or None)
    if parts := _MASTODON_LINK.fullmatch(link):
        post.author = mastodon.handle_of(parts[2], link)
        post.id = f"{parts[1]}/users/{parts[2]}/statuses/{parts[3]}"
    return mastodon.from_html(post, entry.labels(), privacy.PUBLIC)


def _from_bluesky(entry: _Fields, uri: str, link: str) -> Item:
    text = entry.text("description").removesuffix(_BLUESKY_NOTICE).rstrip()
    profile = _BLUESKY_LINK.match(link)
    post = Post(text, profile[1] if profile else None, id=uri, has_platform_id=True)
    return problems.found_or_skipped(post, privacy.PUBLIC)


def _is_post(entry: _Fields) -> bool:
    """A blog's export also holds its pages, pictures, comments and settings."""
    kinds = [label.rpartition("#")[2] for label in entry.labels() if "/kind#" in label]
    kinds += [entry.text("post_type type").lower() or "post"]
    return set(kinds) == {"post"}


def _audience(entry: _Fields) -> Audience:
    is_draft = any(_Fields(control).text("draft") == "yes" for control in entry.all("control"))
    is_published = entry.text("status").lower() in ("", "publish", "live")
    is_open = is_published and not is_draft and not entry.text("post_password")
    return privacy.PUBLIC if is_open else privacy.RESTRICTED


def _prose(element: Element | None) -> str:
    """Atom says whether a text is HTML. In RSS a body is, and a title may be."""
    if element is None:
        return ""
    kind = element.get("type", "text" if "Atom}" in element.tag else "html")
    if len(element):
        for inner in element.iter():
            inner.tag = _name(inner)
        return markup.prose_of((element.text or "") + "".join(map(_written, element)))
    return markup.prose_of(element.text or "") if "html" in kind else (element.text or "").strip()


def _written(element: Element) -> str:
    return tostring(element, "unicode", method="html")


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]
