"""Keeping the graph in step with the store, without keeping suggestions waiting.

A large sync is seconds of Python, so it runs in a process of its own, at a low priority.
In a replica it is the store's copy that is kept in step, with the graph.
"""

import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from kg_hashtag.errors import GraphError, KgHashtagError
from kg_hashtag.graph import Graph
from kg_hashtag.recommender import Recommender
from kg_hashtag.records.graph import GraphStatus
from kg_hashtag.records.service import Health
from kg_hashtag.service import commands
from kg_hashtag.store.forgetting import pending_erasure

POLL_SECONDS = 1.0
REPLICA_POLL_SECONDS, ERASURE_POLL_SECONDS = 0.2, 0.05
LONGEST_LAG_SECONDS = 300
"""A sync waits for a pause in the writes, but no longer than this."""
REST_PER_SECOND_OF_SYNC = 4
REST_AFTER_FAILURE_SECONDS = 30
NICENESS = 15
FEW_POSTS = 2_000
"""So few are synced in less time than a process takes to start."""

Found = TypeVar("Found")


class BackgroundSync:
    def __init__(self, recommender: Recommender) -> None:
        self._recommender, self._store = recommender, recommender.own_corpus.store
        self._thread = threading.Thread(target=self._run, name="background-sync", daemon=True)
        self._wake = threading.Event()
        self._syncing, self._spawning = threading.Lock(), threading.Lock()
        self._child: subprocess.Popen[str] | None = None
        self._is_stopping = self._is_failing = self._is_wanted = False
        self._rest_until = 0.0
        self._revision: int | None = None
        self._level_with: int | None = None
        """The revision of the store at which no sync was found due."""

    def start(self) -> None:
        self._recommender.answer_from_last_sync()
        self._thread.start()

    def stop(self) -> None:
        with self._spawning:
            self._is_stopping = True
            if self._child:
                self._child.terminate()
        self._wake.set()
        if self._thread.ident:
            self._thread.join()

    def hurry(self) -> None:
        """Sync at once: someone has loaded a file and is waiting to see it."""
        self._is_wanted = True
        self._wake.set()

    def health(self) -> Health:
        revision = self._store.revision().number
        if (replica := self._recommender.replica) and replica.state:
            followed = replica.state.revision.number
            return Health(followed, "failing" if self._is_failing else "current", followed)
        if self._is_failing:
            return Health(revision, "failing", self._revision)
        return Health(
            revision, "current" if self._level_with == revision else "behind", self._revision
        )

    def answer(self, ask: Callable[[], Found]) -> tuple[Found, int | None]:
        """A graph verb's answer, with the revision of the store that it reflects."""
        while True:
            status = self._recommender.graph_status()
            if status.state == "missing":
                # Left to itself, the verb would build even a large graph in this process.
                self._is_wanted = True
                self._sync()
                status = self._recommender.graph_status()
            found = ask()
            if self._recommender.graph_status().revision == status.revision:
                return found, status.revision

    def _run(self) -> None:
        seen, level_at, is_hurried = None, time.monotonic(), True
        while not self._is_stopping:
            if self._follow():
                self._wake.wait(REPLICA_POLL_SECONDS)
                self._wake.clear()
                continue
            try:
                revision, now = self._store.revision(), time.monotonic()
                has_waited = revision == seen or now > level_at + LONGEST_LAG_SECONDS
                seen = revision
                if is_hurried or (has_waited and now > self._rest_until):
                    self._sync()
                    level_at = now
            except KgHashtagError as error:
                logging.getLogger(__name__).warning("The graph is not synced. %s", error)
                self._is_failing = True
                self._rest_until = time.monotonic() + REST_AFTER_FAILURE_SECONDS
            is_hurried = self._wake.wait(POLL_SECONDS)
            self._wake.clear()

    def _follow(self) -> bool:
        """Tell whether this is a replica. One that cannot reach Neo4j answers from its copy."""
        if not (replica := self._recommender.replica):
            return False
        try:
            if replica.follow():
                self._is_failing = False
        except KgHashtagError as error:
            if replica.state and not self._is_failing:
                logging.getLogger(__name__).warning("The replica is not following. %s", error)
                self._is_failing = True
        return bool(replica.state)

    def _sync(self) -> None:
        """If one is due."""
        with self._syncing:
            if self._look():
                start = time.monotonic()
                if len(self._recommender.own_corpus.refresh()) <= FEW_POSTS:
                    self._recommender.sync_graph()
                else:
                    self._run_child()
                self._is_failing = False
                end = time.monotonic()
                self._rest_until = end + REST_PER_SECOND_OF_SYNC * (end - start)
                self._look()

    def _look(self) -> bool:
        """Note the graph's state, and tell whether a sync is due."""
        revision = self._store.revision().number
        status = self._recommender.graph_status()
        is_due = self._is_due(status)
        self._revision, self._level_with = status.revision, None if is_due else revision
        self._is_failing &= is_due
        return is_due

    def _is_due(self, status: GraphStatus) -> bool:
        if not self._store.writable or status.state in ("current", "shared"):
            return False
        posts = len(self._recommender.own_corpus.refresh())
        # A large embedded graph is not built for a service whose callers never ask for it.
        if (status.engine, status.state) == ("embedded", "missing") and posts > FEW_POSTS:
            return self._is_wanted
        # A folder without posts may be a replica, which leaves Neo4j to the folder that has them.
        return status.state == "stale" or posts > 0

    def _run_child(self, gives_way: bool = True) -> None:
        while child := self._spawn(gives_way):
            with child:
                errors = self._errors_of(child)
            if errors is None:
                time.sleep(POLL_SECONDS)
            elif child.returncode and not self._is_stopping:
                complaint = errors.rpartition("\n")[2].removeprefix("Error: ")
                raise GraphError(complaint or "The sync was killed.")
            else:
                return

    def _errors_of(self, child: "subprocess.Popen[str]") -> str | None:
        """None if it was ended for an erasure, which would wait for it only to delete its file.

        A sync to Neo4j is let finish, since it would leave the graph incomplete.
        """
        store = (corpus := self._recommender.own_corpus).store
        is_shared, unfinished = corpus.part(Graph).is_shared, pending_erasure(store)

        def is_erasing() -> bool:
            return not is_shared and pending_erasure(store) not in (None, unfinished)

        if (errors := commands.errors_of(child, is_erasing, ERASURE_POLL_SECONDS)) is None:
            child.kill()
        return errors

    def _spawn(self, gives_way: bool) -> "subprocess.Popen[str] | None":
        place = commands.place_options(self._recommender.home, self._recommender.collection)
        with self._spawning:
            if self._is_stopping:
                return None
            child = self._child = commands.start("graph", "sync", *place)
        with suppress(OSError):
            if gives_way and sys.platform == "linux":
                # Unlike a merely nice process, it gives up its core the moment a request comes.
                os.sched_setscheduler(child.pid, os.SCHED_IDLE, os.sched_param(0))
            elif gives_way and sys.platform != "win32":
                os.setpriority(os.PRIO_PROCESS, child.pid, NICENESS)
        return child
