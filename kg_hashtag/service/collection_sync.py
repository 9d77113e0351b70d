"""A collection's graph is synced when it is asked for, since most collections never ask."""

import threading
from collections.abc import Callable

from kg_hashtag.errors import BusyError
from kg_hashtag.records.service import Health
from kg_hashtag.service.background_sync import FEW_POSTS, BackgroundSync, Found

_small_sync, _large_sync = threading.Lock(), threading.Lock()
"""One of each at a time in all collections, as a sync takes much more memory than its graph."""


class SyncOnDemand(BackgroundSync):
    """It is never started, and so has no thread."""

    def health(self) -> Health:
        revision = self._recommender.own_corpus.store.revision().number
        return Health(revision, "current", revision)

    def answer(self, ask: Callable[[], Found]) -> tuple[Found, int | None]:
        corpus = self._recommender.own_corpus
        posts, revision = len(corpus.refresh()), corpus.revision.number
        is_kept = corpus.store.writable and not corpus.is_temporary
        if is_kept and self._recommender.graph_status().state != "current":
            if posts <= FEW_POSTS:
                with _small_sync:
                    return ask(), revision
            with _large_sync:
                if self._recommender.graph_status().state != "current":
                    self._run_child()
            if self._is_stopping:
                raise BusyError("The collection is being closed. Try again.")
        return ask(), revision
