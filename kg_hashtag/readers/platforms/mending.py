"""What some rows of `layouts` need beyond the paths to their fields."""

import re
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import unquote

from kg_hashtag.readers import paths, privacy
from kg_hashtag.readers.columns import is_set
from kg_hashtag.readers.platforms import x
from kg_hashtag.readers.platforms.meta import unescaped
from kg_hashtag.readers.problems import Audience, Found

Get = Callable[[str], Any]
"""What a record has at a path."""
Mend = Callable[[Found, Get], None]

_QUOTED_LINE_BREAK = re.compile(r'"(\r?\n)"')
_OFFSET = re.compile(r"[-+]?\d{1,4}")
_TELEGRAM_CHATS = {
    "public_channel": privacy.PUBLIC,
    "public_supergroup": privacy.PUBLIC,
    "private_channel": privacy.RESTRICTED,
}


def x_row(found: Found, get: Get) -> None:
    post = found.post
    post.text = x.unescaped(post.text)
    # The link keeps the id whole when a spreadsheet has rounded the id's own column.
    link = get("tweet_permalink|post_link|permalink|tweet_url|post_url")
    if link and (parts := x.STATUS_LINK.match(str(link).strip())):
        post.author, post.id = post.author or (None if parts[1] == "i" else parts[1]), parts[2]
        post.has_platform_id = True


def x_web_app(found: Found, get: Get) -> None:
    post = found.post
    post.text, post.has_platform_id = x.unescaped(post.text), bool(post.id)


def twint(found: Found, get: Get) -> None:
    """Its times are in the zone of whoever ran it. Early versions also wrote Unix time."""
    moment, zone = str(get("created_at")), str(get("timezone") or "").removesuffix(".0")
    if moment.isdecimal():
        found.date = moment
    elif found.date:  # A spreadsheet takes "+0530" for the number 530.
        found.date = f"{found.date} {f'{int(zone):+05}' if _OFFSET.fullmatch(zone) else zone}"


def linkedin(found: Found, get: Get) -> None:
    post = found.post
    # LinkedIn quotes each line of a text, and then the whole text again.
    post.text = _QUOTED_LINE_BREAK.sub(r"\1", post.text)
    if link := get("ShareLink"):
        post.id = unquote(str(link).strip())
        post.has_platform_id = "urn:li:" in post.id


def meta(found: Found, get: Get) -> None:
    found.post.text = unescaped(found.post.text)


def telegram(found: Found, get: Get) -> None:
    post = found.post
    post.likes = post.likes or 0  # A message that nobody reacted to has no list of reactions.
    if post.id and (second := get("date_unixtime")):  # Each chat numbers its messages from 1.
        post.id, post.has_platform_id = f"telegram:{second}/{post.id}", True


def of_telegram_chat(name: str, envelope: Mapping[str, Any]) -> Audience:
    """A whole account's export has its channels among its private chats."""
    if name == "messages":
        return _TELEGRAM_CHATS.get(str(envelope.get("type")), privacy.DIRECT)
    return privacy.PUBLIC if name in ("chats", "list") else privacy.of_list(name, envelope)


def of_tiktok_account(name: str, envelope: Mapping[str, Any]) -> Audience:
    """The same file has the account's messages and settings, which are no marks of its videos."""
    setting = paths.first_at(envelope, ["*", "Settings", "SettingsMap", "Private Account"])
    is_private = is_set(setting) and str(setting).lower() not in ("disabled", "off")
    return privacy.FOLLOWERS if is_private else privacy.PUBLIC
