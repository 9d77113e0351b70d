"""A Mastodon account or hashtag, through the server's API and without a login."""

import re
from urllib.parse import quote

import httpx
import msgspec
from msgspec import Raw, Struct

from kg_hashtag.feeds.fetching import Fetcher, RefusedError, Reply, site_of, within_site
from kg_hashtag.feeds.timeline import (
    Entry,
    Page,
    WholeTimeline,
    WithdrawnError,
    entries_of,
    public_record,
)
from kg_hashtag.readers.platforms.mastodon import from_status, handle_of
from kg_hashtag.store.follows import Source

_LONGEST_ID = 32
# In a profile's HTML, a hashtag's word may stand in an element of its own.
_NO_COLLECTING = re.compile(r"#(<span>)?no_?(bots?|index|search|archive)\b", re.IGNORECASE)


class _Account(Struct):
    id: str
    acct: str
    url: str | None = None
    note: str | None = None
    indexable: bool | None = None
    discoverable: bool | None = None
    noindex: bool | None = None
    suspended: bool | None = None

    def opt_out(self) -> str | None:
        """In words, if there is one."""
        if self.indexable is False or self.noindex:
            return "keeps its posts out of searches"
        if self.discoverable is False:
            return "keeps out of discovery"
        return "asks not to be collected" if _NO_COLLECTING.search(self.note or "") else None


class _Status(Struct):
    id: str
    account: _Account


class _Link(Struct):
    rel: str = ""
    href: str = ""


class _WebFinger(Struct):
    links: list[_Link]


class _Statuses(WholeTimeline):
    page_size = 40
    marks_edits = True

    def look_up(self, key: str) -> Entry | None:
        try:
            return self.fetcher.get(
                self._api("statuses", key), lambda reply: self._entry(reply.body)
            )
        except RefusedError as refusal:
            if refusal.status in (404, 410) and refusal.code:
                return None
            raise

    def _api(self, *path: str) -> str:
        return "/".join([self.source.address, "api/v1", *(quote(part, "") for part in path)])

    def _page_at(self, address: str, cursor: str | None, **query: str) -> Page:
        query |= {"limit": str(self.page_size)} | ({"max_id": cursor} if cursor else {})
        return self.fetcher.get(address, self._page, query)

    def _page(self, reply: Reply) -> Page:
        items = msgspec.json.decode(reply.body, type=list[Raw])
        entries = entries_of(items, self._entry, self.source)
        # Only the cursor is taken from the link, which could lead anywhere. Proxies may drop it.
        query = reply.links.get("next", {}).get("url", "").partition("?")[2]
        linked = httpx.QueryParams(query).get("max_id")
        return Page(
            entries, linked or next((one.key for one in reversed(entries) if one.key), None)
        )

    def _entry(self, item: bytes) -> Entry:
        status = msgspec.json.decode(item, type=_Status)
        record = public_record(from_status(item))
        is_opted_out = not self.source.is_mine and status.account.opt_out() is not None
        # Ids sort by length, then as text.
        return Entry(status.id, status.id.rjust(_LONGEST_ID), record, is_opted_out)


class MastodonAccount(_Statuses):
    def check(self) -> None:
        source = self.source
        account = self.fetcher.get_json(self._api("accounts", source.key), _Account)
        if account.suspended:
            raise WithdrawnError(f"{source.name} is suspended or deleted.")
        if not source.is_mine and (opt_out := account.opt_out()):
            raise WithdrawnError(f"{source.name} {opt_out}. If it is yours, follow it with --mine.")
        source.progress.author = handle_of(account.acct, account.url or source.address)

    def page(self, cursor: str | None) -> Page:
        address = self._api("accounts", self.source.key, "statuses")
        return self._page_at(address, cursor, exclude_reblogs="true")


class MastodonHashtag(_Statuses):
    def page(self, cursor: str | None) -> Page:
        return self._page_at(self._api("timelines", "tag", self.source.key), cursor)


def find_account(fetcher: Fetcher, server: str, name: str) -> Source:
    domain = site_of(server)
    try:
        account = _look_up(fetcher, server, name)
    except RefusedError as refusal:
        if refusal.code:
            raise
        # No API answered: a handle's domain may leave its accounts to another server.
        server = _server_of(fetcher, server, name)
        account = _look_up(fetcher, server, name)
    return Source(f"@{account.acct}@{domain}", "mastodon account", server, account.id)


def _look_up(fetcher: Fetcher, server: str, name: str) -> _Account:
    return fetcher.get_json(f"{server}/api/v1/accounts/lookup", _Account, acct=name)


def _server_of(fetcher: Fetcher, domain: str, name: str) -> str:
    resource = f"acct:{name}@{site_of(domain)}"
    found = fetcher.get_json(f"{domain}/.well-known/webfinger", _WebFinger, resource=resource)
    profile = next((link.href for link in found.links if link.rel == "self"), "")
    url = within_site(httpx.URL(domain), httpx.URL(domain), profile)
    return f"{url.scheme}://{site_of(url)}"
