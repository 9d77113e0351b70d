"""A data folder with no posts of its own, which answers from those that a writer syncs to Neo4j.

It keeps a copy of the writer's store, row for row, as a data folder within its own. So every
method works on it unchanged, and the processes of a service share one copy.
"""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress

import msgspec
from filelock import FileLock

from kg_hashtag.disk.arrays import remove
from kg_hashtag.disk.home import REPLICA_FOLDER
from kg_hashtag.errors import GraphError, InputError
from kg_hashtag.graph.engine import LAYOUT, SyncState
from kg_hashtag.graph.fetching import Fetch, has_posts_for_replicas
from kg_hashtag.graph.graph import DATASET_VARIABLE, Graph
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.store import mirroring
from kg_hashtag.store.database import Revision

LOCK_NAME = "replica.lock"
REST_AFTER_FAILURE_SECONDS = 5
"""For so long, questions are answered from the copy without trying Neo4j again."""


class Position(msgspec.Struct):
    """What a copy is a copy of."""

    source: str
    state: SyncState


class Replica:
    def __init__(self, own: Corpus, erase_traces: Callable[[Corpus], None]) -> None:
        self._own, self._graph, self._erase_traces = own, own.part(Graph), erase_traces
        self.folder = own.folder / REPLICA_FOLDER
        self.state: SyncState | None = None
        """Of the sync that the copy reflects. None while the folder is no replica."""
        self._copy: Corpus | None = None
        self._read_at: Revision | None = None
        self._opening, self._following = threading.Lock(), threading.Lock()
        self._rest_until = 0.0
        self._has_own_posts = False
        self._look()

    @property
    def corpus(self) -> Corpus | None:
        """The writer's posts, if there is a copy of them."""
        return self._copy if has_posts_for_replicas(self.state) else None

    def prepare_answer(self, needs_posts: bool) -> None:
        """Catch up, unless a service does that. What the graph alone answers begins no copy."""
        self._look()
        if not self.state:
            if needs_posts:
                self.follow()
        elif self._graph.syncs_when_stale and time.monotonic() > self._rest_until:
            try:
                self.follow()
            except GraphError as error:
                self._rest_until = time.monotonic() + REST_AFTER_FAILURE_SECONDS
                logging.getLogger(__name__).warning("The answer may be out of date. %s", error)
        if needs_posts and self.state and not self.corpus:
            raise self._without_posts(self.state)

    def refuse_change(self, adds_posts: bool) -> None:
        """Until it has begun a copy, a folder may still be given posts of its own."""
        self._look()
        is_replica = bool(self.state)
        if not (is_replica or adds_posts or self._has_own_posts):
            with suppress(GraphError):
                is_replica = bool(self._graph.foreign_state())
        if is_replica:
            raise InputError(
                f"This is a replica of the dataset {self._graph.dataset!r} in Neo4j, so make the"
                " change where the posts are. To give this data folder posts of its own, load"
                f" them with NEO4J_URI unset or with another {DATASET_VARIABLE}."
            )

    def follow(self) -> bool:
        """Bring the copy up to the last whole sync, and tell whether this is a replica."""
        self._look()
        if self._has_own_posts:
            return False
        state = self._graph.foreign_state()
        if state != self.state and not (self.state and state and not state.complete):
            with self._following, ExitStack() as locks:
                if self._own.store.writable:
                    locks.enter_context(FileLock(self._own.folder / LOCK_NAME, mode=0o600))
                self._look()  # Another process may have done it meanwhile.
                if state != self.state:
                    self._update(state)
        if self._copy:
            self._erase_traces(self._copy)
        return bool(self.state)

    def _update(self, state: SyncState | None) -> None:
        """With no state the dataset is gone, and so the copy is emptied."""
        copy = self._opened()
        with copy.store.reading() as sql:
            fetch = Fetch(self.state, mirroring.last_row(sql))
        if state:
            state = self._graph.answer(fetch.up_to)
        with copy.store.writing() as write:
            write.skip_to(state.revision.number if state else 0)
            fetch.write_to(write)
            position = state and Position(self._graph.source, state)
            mirroring.set_position(write, msgspec.json.encode(position))
        self._look()
        copy.refresh()
        copy.save()

    def _look(self) -> None:
        """Find out, without asking Neo4j, whether there is a copy and what it reflects."""
        if self._has_own_posts:
            return
        with self._own.store.reading() as sql:
            self._has_own_posts = mirroring.last_row(sql) > 0
        if self._has_own_posts:
            self.state = None
            with suppress(OSError):
                remove(self.folder)
        elif self._copy or self.folder.exists():
            copy = self._opened()
            with copy.store.reading() as sql:
                if (revision := copy.store.revision()) != self._read_at:
                    self.state, self._read_at = self._state_in(mirroring.position(sql)), revision
                    if self.state:
                        self._graph_of_copy.followed_shape = self.state.shape

    def _state_in(self, saved: bytes) -> SyncState | None:
        with suppress(msgspec.DecodeError):
            position = msgspec.json.decode(saved, type=Position)
            return position.state if position.source == self._graph.source else None
        return None

    def _opened(self) -> Corpus:
        with self._opening:
            if not self._copy:
                copy = Corpus(self.folder if self._own.store.writable else None)
                self._graph_of_copy = copy.part(Graph)
                self._graph_of_copy.read_through(self._graph)
                self._own.on_close.callback(copy.close)
                self._copy = copy
            return self._copy

    def _without_posts(self, state: SyncState) -> GraphError:
        cause = "without the text of its posts"
        remedy = "Run `kg-hashtag graph sync --set post_text=true` where the posts are"
        if state.layout != LAYOUT:
            cause = "by another release of kg-hashtag"
            remedy = "Use one release on all machines, and sync again where the posts are"
        return GraphError(
            f"The dataset {self._graph.dataset!r} was synced {cause}, so a replica serves only"
            f" the method `paths`, `related`, `neighbours` and `cypher`. {remedy}."
        )
