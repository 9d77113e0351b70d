"""Collections: separate sets of posts under one data folder and one service."""

import re
from dataclasses import dataclass
from typing import TypeGuard

from kg_hashtag.errors import InputError

PATH_PREFIX = "/c/"
"""Over HTTP, a collection has the page and the routes under `/c/NAME/`."""
TOKEN_PREFIX = "kgc_"
"""Tells a collection's token from any other, also after it is revoked."""

# Capitals are refused and not folded, or an app's users Bob and bob would share their posts.
_NAME = re.compile("[a-z0-9][a-z0-9_-]{0,63}")


@dataclass(slots=True)
class Collection:
    name: str
    has_token: bool


def is_name(name: object) -> TypeGuard[str]:
    return isinstance(name, str) and _NAME.fullmatch(name) is not None


def checked_name(name: object) -> str:
    """Such a name is the same in a path, in an address, and on a disk that ignores case."""
    if not is_name(name):
        raise InputError(
            f"{name!a:.80} cannot name a collection. Use up to 64 of a-z, 0-9, - and _,"
            " beginning with a letter or a digit."
        )
    return name
