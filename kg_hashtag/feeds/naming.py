"""From what a user types to the source that it names."""

import os
import re
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from kg_hashtag.errors import InputError
from kg_hashtag.records.feeds import BLUESKY_VARIABLE, Kind
from kg_hashtag.records.service import is_loopback
from kg_hashtag.store.follows import Source

APP_VIEW = "https://public.api.bsky.app"
LONGEST_NAME = 2_000
_HOST = r"(?P<host>[\w-]+(\.[\w-]+)*(:\d+)?)"
_USER = r"(?P<key>\w+([.-]+\w+)*?)"
_TAG = r"(?P<key>[^\s/?#@.]+)"
_SITE = rf"(?P<scheme>https?)://{_HOST}"
_ACTOR = r"(?P<key>did:[a-z]+:[\w.:%-]+|([a-z0-9-]+\.)+[a-z][a-z0-9-]*)"
# The platforms' own RSS holds less than their APIs, and says nothing of opt-outs.
_FORMS: dict[str, Kind] = {
    rf"@?{_USER}@{_HOST}": "mastodon account",
    rf"https?://[^/]+/@{_USER}@{_HOST}": "mastodon account",
    rf"{_SITE}/(@|users/){_USER}(\.rss)?": "mastodon account",
    rf"#{_TAG}@{_HOST}": "mastodon hashtag",
    rf"{_SITE}/tags/{_TAG}(\.rss)?": "mastodon hashtag",
    rf"(@|at://)?{_ACTOR}": "bluesky account",
    rf"https://bsky\.app/profile/{_ACTOR}(/rss)?": "bluesky account",
}


class Named(NamedTuple):
    """What the text alone says, before any server is asked."""

    name: str
    kind: Kind
    address: str
    key: str = ""
    url: str | None = None
    """If one was given. Should no Mastodon answer there, it may yet be a feed's."""

    def is_of(self, source: Source) -> bool:
        if "feed" in (self.kind, source.kind):
            return source.name == self.url
        names = [source.name, *([f"@{source.progress.author}"] if source.is_account else [])]
        return self.name.casefold() in map(str.casefold, [*names, source.key])


def named(text: str) -> Named:
    text = text.strip()
    if re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?/", text):  # As a browser shows an address.
        text = f"{_scheme_for(text)}://{text}"
    if text.isprintable() and " " not in text and len(text) <= LONGEST_NAME:
        url = _checked_url(text) if re.match("(?i)https?://", text) else None
        for form, kind in _FORMS.items():
            if parts := re.fullmatch(form, text.removesuffix("/"), re.IGNORECASE):
                return _of_parts(kind, parts.groupdict())._replace(url=url)
        if url:
            return Named(url, "feed", url, url=url)
    raise InputError(
        f"Cannot tell what {text!r:.100} names. Give an account (@ann@mastodon.example or"
        " ann.bsky.social), a hashtag ('#birds@mastodon.example') or a feed's address."
    )


def _of_parts(kind: Kind, parts: dict[str, str]) -> Named:
    key = parts["key"]
    if kind == "bluesky account":
        app_view = _checked_url(os.environ.get(BLUESKY_VARIABLE) or APP_VIEW).rstrip("/")
        return Named(key if key.startswith("did:") else f"@{key}", kind, app_view, key)
    host, key = parts["host"].lower(), unquote(key)
    server = _checked_url(f"{parts.get('scheme', _scheme_for(host)).lower()}://{host}")
    return Named(f"{'@' if kind == 'mastodon account' else '#'}{key}@{host}", kind, server, key)


def _scheme_for(address: str) -> str:
    return "http" if is_loopback(re.split("[:/]", address)[0]) else "https"


def _checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_valid = bool((parts.hostname or "").encode("idna")) and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise InputError(f"{url!r:.100} is no address. Check its host and port.")
    if parts.username is not None:
        raise InputError("Only public posts are fetched. Give an address with no login in it.")
    return url.partition("#")[0]
