"""Hashtags that are never suggested."""

import fnmatch
import re
from collections.abc import Iterable, Mapping

from kg_hashtag.errors import InputError
from kg_hashtag.store.aliases import resolved_aliases
from kg_hashtag.store.database import Store
from kg_hashtag.store.versions import checked_key
from kg_hashtag.text.hashtags import key_of

_WILDCARD = re.compile(r"[*?[]")


class Blocklist:
    """Hashtags and shell-style patterns, in any case and with or without `#`.

    A hashtag stands for all its aliases too. A pattern does not reach from an alias to its
    target: `*2016` leaves `recycling` alone, even if `recycling2016` counts as it.
    """

    def __init__(self, entries: Iterable[str] = (), aliases: Mapping[str, str] | None = None):
        self.entries = sorted(set(map(key_of, entries)))
        self._aliases = aliases or {}
        self._keys = {self._aliases.get(entry, entry) for entry in self.entries}
        patterns = [fnmatch.translate(entry) for entry in self.entries if _WILDCARD.search(entry)]
        self._pattern = re.compile("|".join(patterns)) if patterns else None

    def __bool__(self) -> bool:
        return bool(self.entries)

    def __contains__(self, key: str) -> bool:
        target = self._aliases.get(key, key)
        if target in self._keys:
            return True
        return self._pattern is not None and any(map(self._pattern.match, {key, target}))


def block(store: Store, entries: Iterable[str]) -> None:
    rows = [[checked_key(entry)] for entry in entries]
    with store.writing() as write:
        write.sql.executemany("INSERT OR IGNORE INTO blocks VALUES (?)", rows)


def unblock(store: Store, entries: Iterable[str]) -> None:
    """A hashtag is unblocked under whichever of its aliases it was blocked."""
    with store.writing() as write:
        targets, blocked = resolved_aliases(store), blocklist(store)
        for key in map(checked_key, entries):
            target = targets.get(key, key)
            same = [[entry] for entry in blocked.entries if targets.get(entry, entry) == target]
            if not same and key in blocked:
                pattern = next(
                    each for each in blocked.entries if key in Blocklist([each], targets)
                )
                raise InputError(f"{key!r} is blocked by the pattern {pattern!r}. Unblock that.")
            write.sql.executemany("DELETE FROM blocks WHERE entry = ?", same)


def blocklist(store: Store) -> Blocklist:
    with store.reading() as sql:
        entries = [entry for (entry,) in sql.execute("SELECT entry FROM blocks")]
        return Blocklist(entries, resolved_aliases(store) if entries else None)
