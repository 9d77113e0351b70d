"""Keeping up with the followed sources, without keeping suggestions waiting.

A refresh parses, writes and may wait for a server, so it runs as the command does, in a process
of its own. That can be ended at any moment, and loses nothing.
"""

import logging
import math
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable

from kg_hashtag.errors import KgHashtagError
from kg_hashtag.service import commands
from kg_hashtag.store import follows
from kg_hashtag.store.database import Store

POLL_SECONDS = 2.0
LOOK_SECONDS = 0.2
"""So often is it asked whether a running refresh must end."""
SECONDS_FOR_A_SOURCE = 30
"""So that one long history does not hold up the others."""
REST_AFTER_FAILURE_SECONDS = 30


def first_due(store: Store) -> float:
    """When the next followed source is to be refreshed, in seconds since 1970."""
    with store.reading() as sql:
        sources = follows.all_sources(sql)
    return min((source.due_at() for source in sources if source.is_followed), default=math.inf)


class Refreshing(ABC):
    """A thread that starts refreshes."""

    def __init__(self) -> None:
        self._thread = threading.Thread(target=self._run, name="background-refresh", daemon=True)
        self._stopping = threading.Event()

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    @abstractmethod
    def _run(self) -> None: ...

    def _refresh(
        self, place: list[str], must_end: Callable[[], bool] = lambda: False
    ) -> str | None:
        """What went wrong, if anything."""
        options = ["--due", f"--seconds={SECONDS_FOR_A_SOURCE}", *place]
        with commands.start("refresh", *options) as child:
            said = commands.errors_of(
                child, lambda: self._stopping.is_set() or must_end(), LOOK_SECONDS
            )
            if said is None:
                child.terminate()
                return None
        return (said.removeprefix("Error: ") or "It was killed.") if child.returncode else None


class BackgroundRefresh(Refreshing):
    """Of the data folder's own sources."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store

    def _run(self) -> None:
        rest, place = 0.0, commands.place_options(self._store.path.parent, None)
        while self._store.writable and not self._stopping.wait(rest):
            try:
                complaint = self._refresh(place) if first_due(self._store) <= time.time() else None
            except KgHashtagError as error:
                complaint = str(error)
            if complaint:
                logging.getLogger(__name__).warning("A refresh failed. %s", complaint)
            rest = REST_AFTER_FAILURE_SECONDS if complaint else POLL_SECONDS
