"""A collection's graph is synced when it is asked for, since most collections never ask.

An open graph takes 40 MB however small it is, and a sync keeps hundreds that it has freed. So the
graph is closed after each answer, and every sync has a process of its own.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from kg_hashtag.errors import BusyError
from kg_hashtag.graph import Graph
from kg_hashtag.records.graph import GraphStatus
from kg_hashtag.records.service import Health
from kg_hashtag.service.background_sync import FEW_POSTS, BackgroundSync, Found

MOST_OPEN = 4

_open_graphs = threading.Semaphore(MOST_OPEN)
_small_sync, _large_sync = threading.Lock(), threading.Lock()
"""One of each at a time, so that a small collection waits for no large one."""


class SyncOnDemand(BackgroundSync):
    """It is never started, and so has no thread."""

    def health(self) -> Health:
        revision = self._recommender.own_corpus.store.revision().number
        return Health(revision, "current", revision)

    def answer(self, ask: Callable[[], Found]) -> tuple[Found, int | None]:
        corpus = self._recommender.own_corpus
        if corpus.is_temporary:
            return ask(), self.health().revision
        if corpus.store.writable:  # Or a write that comes during a sync would start another here.
            self._recommender.answer_from_last_sync()
        with self._syncing:
            with self._opened() as status:
                # In a read-only folder the verb itself builds the graph, somewhere else.
                if status.state == "current" or not corpus.store.writable:
                    return ask(), status.revision or corpus.revision.number
            is_large = len(corpus.refresh()) > FEW_POSTS
            with _large_sync if is_large else _small_sync:
                self._run_child(gives_way=is_large)
            if self._is_stopping:
                raise BusyError("The collection is being closed. Try again.")
            with self._opened() as status:
                return ask(), status.revision

    @contextmanager
    def _opened(self) -> Iterator[GraphStatus]:
        with _open_graphs, closing(self._recommender.own_corpus.part(Graph).engine):
            yield self._recommender.graph_status()
