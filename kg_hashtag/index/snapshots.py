"""How anything that is built from the posts knows whether it still holds.

It keeps a *watermark*: the store's revision when it was built, and the horizon that it read up to.
The store notes the first post that each revision changed, so a later one may leave it untouched.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Generic, TypeVar

from kg_hashtag.index.corpus import Corpus
from kg_hashtag.store.database import Revision

Built = TypeVar("Built")

ROUND_BITS = 3


def round_size(posts: int) -> int:
    """With few significant bits, so it seldom changes and holds over four fifths of the posts."""
    spare_bits = max(0, posts.bit_length() - ROUND_BITS)
    return posts >> spare_bits << spare_bits


@dataclass(frozen=True)
class Watermark:
    """Its methods need the corpus locked and refreshed."""

    revision: Revision
    horizon: int

    def intact_posts(self, corpus: Corpus) -> int:
        """How many of the posts that were read, from the first on, are still as they were."""
        return min(self.horizon, corpus.unchanged_posts(self.revision))


class Snapshots(Generic[Built]):
    """The last few results of `build(horizon, *settings)`, each kept while its posts are intact."""

    def __init__(self, corpus: Corpus, build: Callable[..., Built], most: int = 2) -> None:
        self._corpus, self._build, self._most = corpus, build, most
        self._revision = corpus.revision
        self._kept: dict[tuple[int, Hashable], Built] = {}

    def at(self, horizon: int, *settings: Hashable) -> Built:
        corpus, key = self._corpus, (horizon, settings)
        if self._revision != corpus.revision:
            intact = Watermark(self._revision, len(corpus.index)).intact_posts(corpus)
            self._kept = {held: kept for held, kept in self._kept.items() if held[0] <= intact}
            self._revision = corpus.revision
        # The most recently used is the last.
        snapshot = self._kept.pop(key) if key in self._kept else self._build(horizon, *settings)
        self._kept = dict([*self._kept.items(), (key, snapshot)][-self._most :])
        return snapshot

    def holds(self, built: Built) -> bool:
        return any(kept is built for kept in self._kept.values())
