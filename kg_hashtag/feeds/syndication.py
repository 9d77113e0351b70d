"""An RSS or Atom feed: a window on the newest posts, perhaps with links to older pages."""

import logging
import re
from collections import Counter
from urllib.parse import urljoin

import httpx
from selectolax.lexbor import LexborHTMLParser

from kg_hashtag.errors import FeedError
from kg_hashtag.feeds.fetching import RefusedError, Reply, within_site
from kg_hashtag.feeds.timeline import PUBLIC_ONLY, Entry, Page, Timeline, position_at
from kg_hashtag.readers import privacy
from kg_hashtag.readers.dates import dated
from kg_hashtag.readers.syndication import from_document
from kg_hashtag.records.posts import Deletion, Post, Record, Skipped
from kg_hashtag.store.follows import BOTTOM

_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
_LINK = re.compile(rb"<(?:\w{1,20}:)?(link\s[^<>]{0,2000}>)")
_WEB_PAGE = re.compile(rb"\W*(!doctype html|html)", re.IGNORECASE)
_TO_OLDER = "[rel=next], [rel=prev-archive]"  # RFC 5005
_TO_FEED = "[rel=alternate][type*=rss], [rel=alternate][type*=atom]"


class Feed(Timeline):
    def page(self, cursor: str | None) -> Page:
        if cursor is None:
            progress = self.source.progress
            address = progress.moved_to or self.source.address
            return self.fetcher.get(address, self._newest_page, headers=progress.validators)
        try:
            return self.fetcher.get(cursor, self._page)
        except RefusedError as refusal:
            if refusal.status in (404, 410):  # A last page may still link to a next.
                return Page([], None)
            raise

    def _newest_page(self, reply: Reply) -> Page:
        if reply.status == 304:
            return Page([], None)
        page, progress = self._page(reply), self.source.progress
        progress.validators = {
            question: value
            for answer, question in _VALIDATORS.items()
            if (value := reply.headers.get(answer)) and value.isascii()
        }
        if reply.has_moved:
            progress.moved_to = str(reply.url)
        return page

    def _page(self, reply: Reply) -> Page:
        name = self.source.name
        if _WEB_PAGE.match(reply.body):
            link = _first_link(reply.body, _TO_FEED)
            remedy = f"Its feed is {urljoin(str(reply.url), link)}" if link else "It names none."
            raise FeedError(f"{name} is a web page, not a feed. {remedy:.300}")
        items = privacy.admitted(from_document(reply.body, name), privacy.PUBLIC, name, PUBLIC_ONLY)
        entries = list(map(_entry, dated(items, name, None)))
        uses = Counter(entry.key for entry in entries if isinstance(entry.record, Post))
        entries = [one._replace(key="") if uses[one.key] > 1 else one for one in entries]
        return Page(entries, self._older(reply))

    def _older(self, reply: Reply) -> str | None:
        if link := _first_link(reply.body, _TO_OLDER):
            try:
                return str(within_site(httpx.URL(self.source.address), reply.url, link))
            except FeedError as error:
                if self.source.progress.newest is None:
                    logging.getLogger(__name__).warning("Older posts are left out. %s", error)
        return None


def _entry(record: Record) -> Entry:
    if isinstance(record, Deletion):  # A feed may take back only what it gave itself.
        return Entry(record.id, BOTTOM, Skipped("deletion notice"))
    if isinstance(record, Skipped):
        return Entry("", BOTTOM, record)
    position = position_at(record.created_at) if record.created_at else BOTTOM
    if record.id and not record.has_platform_id:  # A link, which other entries may have too.
        return Entry(f"{record.id} {position}", position, record)
    return Entry(record.id or "", position, record)


def _first_link(document: bytes, selector: str) -> str | None:
    """Among the `link` elements of a feed or a web page."""
    links = b"".join(b"<" + tag for tag in _LINK.findall(document)).decode(errors="replace")
    found = LexborHTMLParser(links).css_first(selector)
    return found.attributes.get("href") if found else None
