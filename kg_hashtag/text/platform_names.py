"""The platforms that a calendar's cell names: "IG Reel + FB", "X (Twitter)", "Linked In"."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import OSA

from kg_hashtag.text.folding import fold
from kg_hashtag.text.platforms import KEYS, PLATFORMS

LONGEST_CELL = 200
_BETWEEN_NAMES = re.compile(r"[,;/|+&\n、]|\s(?:and|und|et|y|e)\s", re.IGNORECASE)
_WORD = re.compile(r"[a-z0-9]+|[^\W_a-z0-9]+")
_LONG_NAMES = [name for name in [*PLATFORMS, "twitter"] if len(name) > 5]
"""Long enough that a word one letter off is a slip, and not another word."""


class Named(NamedTuple):
    known: tuple[str, ...]
    """Keys of `PLATFORMS`."""
    unknown: tuple[str, ...]
    """As they were written."""


@lru_cache(maxsize=1024)
def named_in(cell: str) -> Named:
    parts = filter(_WORD.search, _BETWEEN_NAMES.split(cell[:LONGEST_CELL]))
    keys_of = {part.strip(): _keys_in(part) for part in parts}
    known = dict.fromkeys(key for keys in keys_of.values() for key in keys)
    return Named(tuple(known), tuple(part for part, keys in keys_of.items() if not keys))


def _keys_in(part: str) -> list[str]:
    words = _WORD.findall(fold(part))
    words += map("".join, pairwise(words.copy()))  # "Tik Tok"
    # Slips come second, since "X thread" is not on Threads.
    names = [word for word in words if word in KEYS] or [
        name for name in _LONG_NAMES for word in words if OSA.distance(word, name) == 1
    ]
    return [KEYS[name] for name in names]
