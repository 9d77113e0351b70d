"""What each platform allows: which hashtags work there, and how it measures a post."""

import unicodedata
from collections.abc import Callable
from typing import NamedTuple

import regex

from kg_hashtag.errors import InputError

LINK_LENGTH = 23
"""What X and Mastodon count for a link, however long it is."""

_GRAPHEME = regex.compile(r"\X")
_EMOJI = regex.compile(r"\p{Emoji_Presentation}|\p{Emoji}[\ufe0f\u20e3\p{Emoji_Modifier}]")
_NARROW_ON_X = regex.compile(r"[\x00-\u10ff\u2000-\u200d\u2010-\u201f\u2032-\u2037]")
_LINK = regex.compile(r"(?i)(?<![a-z0-9])https?://\S*[\w/=#]")
# Past its first label, twitter-text lets a link hold only ASCII, accented Latin and Cyrillic.
_IN_X_LINK = r"[!-~\u00c0-\u024f\u0400-\u04ff]*[a-z0-9_/=#\u00c0-\u024f\u0400-\u04ff]"
_LINK_ON_X = regex.compile(rf"(?i)(?<![a-z0-9])https?://(?:[\w-]++\.(?=[a-z0-9]))?{_IN_X_LINK}")
_BARE_DOMAIN = regex.compile(
    rf"(?i)(?<![a-z0-9_@#.-])(?:[a-z0-9-]++\.)+[a-z]{{2,}}(?![a-z0-9_])(?:/{_IN_X_LINK})?"
)
_MENTIONED_SERVER = regex.compile(r"(?<![\w/])(@\w++)@[\w.-]*\w")


class Platform(NamedTuple):
    name: str
    limit: int
    measure: Callable[[str], int]
    tag_pattern: "regex.Pattern[str]"
    most_tags: int | None = None

    def length(self, text: str) -> int:
        # Splitting a long run of flags into characters is quadratic, and such a text cannot fit.
        return len(text) if len(text) > 10 * self.limit else self.measure(text)

    def allows(self, tag: str) -> bool:
        return self.tag_pattern.fullmatch(tag) is not None


def _length_on_x(text: str) -> int:
    """An emoji counts 2 however it is composed, as does a character of most Asian scripts."""
    text, links = _LINK_ON_X.subn("", unicodedata.normalize("NFC", text))
    # X links a bare domain only if it knows the ending. Counting the longer reading always fits.
    text = _BARE_DOMAIN.sub(lambda found: found[0].ljust(LINK_LENGTH), text)
    weights = (
        2 if _EMOJI.match(cluster) else 2 * len(cluster) - len(_NARROW_ON_X.findall(cluster))
        for cluster in _GRAPHEME.findall(text)
    )
    return links * LINK_LENGTH + sum(weights)


def _length_on_mastodon(text: str) -> int:
    """The server in a mention is free."""
    text, links = _LINK.subn("", text)
    return links * LINK_LENGTH + _graphemes(_MENTIONED_SERVER.sub(r"\1", text))


def _length_on_bluesky(text: str) -> int:
    return _graphemes(_LINK.sub(_as_bluesky_shows, text))


def _as_bluesky_shows(link: "regex.Match[str]") -> str:
    """Its app keeps a link's host, and at most 16 characters of the rest."""
    host, rest = regex.split(r"(?=[/?#]|$)", link[0].partition("://")[2], maxsplit=1)
    return host + (f"{rest[:13]}..." if len(rest) > 15 else "" if rest == "/" else rest)


def _length_on_threads(text: str) -> int:
    """An emoji counts its bytes in UTF-8."""
    return sum(
        len(cluster.encode()) if _EMOJI.match(cluster) else len(cluster)
        for cluster in _GRAPHEME.findall(text)
    )


def _graphemes(text: str) -> int:
    return len(_GRAPHEME.findall(text))


def _utf16_units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


_X_TAG = (
    r"(?=.*[\p{L}\p{M}])[\p{L}\p{M}\p{Nd}_\u200c\u200d\ua67e\u05be\u05f3\u05f4\uff5e\u301c"
    r"\u309b\u309c\u30a0\u30fb\u3003\u0f0b\u0f0c\u00b7]+"
)
_MASTODON_TAG = r"(?=.*\p{L})\w([\w\u00b7\u30fb\u200c]*\w)?"
_BLUESKY_TAG = r"(?!.*\s)(?=.*[^\d\p{P}])\X{1,64}(?<!\p{P})"
_INSTAGRAM_TAG = r"[\w\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}]+"
_PLAIN_TAG = regex.compile(r"(?=.*\p{L})[\p{L}\p{M}\p{Nd}_]+")
"""For a platform that publishes no rule: what works everywhere."""
_THREADS_TAG = rf"(?!.{{51}}){_PLAIN_TAG.pattern}"

PLATFORMS = {
    "x": Platform("X", 280, _length_on_x, regex.compile(_X_TAG)),
    "mastodon": Platform("Mastodon", 500, _length_on_mastodon, regex.compile(_MASTODON_TAG)),
    "bluesky": Platform("Bluesky", 300, _length_on_bluesky, regex.compile(_BLUESKY_TAG)),
    "instagram": Platform("Instagram", 2200, _utf16_units, regex.compile(_INSTAGRAM_TAG), 5),
    "linkedin": Platform("LinkedIn", 3000, _utf16_units, _PLAIN_TAG),
    "threads": Platform("Threads", 500, _length_on_threads, regex.compile(_THREADS_TAG), 1),
    # Its app takes 4,000, but the API, through which schedulers post, does not.
    "tiktok": Platform("TikTok", 2200, _utf16_units, _PLAIN_TAG, 5),
    "facebook": Platform("Facebook", 63_206, _utf16_units, _PLAIN_TAG),
}
_OTHER_NAMES = {
    "x": "twitter tweet tweets tw ツイッター",
    "mastodon": "masto toot fediverse",
    "bluesky": "bsky",
    "instagram": "ig insta インスタ インスタグラム",
    "linkedin": "li",
    "tiktok": "tt",
    "facebook": "fb",
}
KEYS = {name: key for key in PLATFORMS for name in [key, *_OTHER_NAMES.get(key, "").split()]}
"""By each name that people give a platform, its key in `PLATFORMS`."""


def platform_named(name: str) -> Platform:
    return PLATFORMS[_key_of(name)]


def platforms_named(names: str) -> list[Platform]:
    return [PLATFORMS[key] for key in keys_named(names)]


def keys_named(names: str) -> list[str]:
    """Of a post that goes to one platform, or to several: "x,bluesky"."""
    return list(dict.fromkeys(map(_key_of, names.split(","))))


def _key_of(name: str) -> str:
    if (key := KEYS.get(name.strip().lower())) is None:
        raise InputError(f"There is no platform {name!r:.80}. Choose from: {', '.join(PLATFORMS)}.")
    return key
