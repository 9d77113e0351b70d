"""Keeping up with the followed sources, without keeping suggestions waiting.

A refresh parses, writes and may wait for a server, so it runs as the command does, in a process
of its own. That can be ended at any moment, and loses nothing.
"""

import logging
import subprocess
import sys
import threading
import time

from kg_hashtag.errors import KgHashtagError
from kg_hashtag.store import follows
from kg_hashtag.store.database import Store

POLL_SECONDS = 2.0
SECONDS_FOR_A_SOURCE = 30
"""So that one long history does not hold up the others."""
REST_AFTER_FAILURE_SECONDS = 30


class BackgroundRefresh:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._thread = threading.Thread(target=self._run, name="background-refresh", daemon=True)
        self._stopping, self._spawning = threading.Event(), threading.Lock()
        self._child: subprocess.Popen[str] | None = None

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        with self._spawning:
            self._stopping.set()
            if self._child:
                self._child.terminate()
        self._thread.join()

    def _run(self) -> None:
        rest = 0.0
        while self._store.writable and not self._stopping.wait(rest):
            try:
                complaint = self._refresh() if self._is_due() else None
            except KgHashtagError as error:
                complaint = str(error)
            if complaint:
                logging.getLogger(__name__).warning("A refresh failed. %s", complaint)
            rest = REST_AFTER_FAILURE_SECONDS if complaint else POLL_SECONDS

    def _is_due(self) -> bool:
        with self._store.reading() as sql:
            sources = follows.all_sources(sql)
        return any(source.is_followed and source.due_at() <= time.time() for source in sources)

    def _refresh(self) -> str | None:
        """What went wrong, if anything."""
        options = [
            "--due",
            f"--seconds={SECONDS_FOR_A_SOURCE}",
            f"--home={self._store.path.parent}",
        ]
        with self._spawning:
            if self._stopping.is_set():
                return None
            child = self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", "kg_hashtag", "refresh", *options],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                text=True,
            )
        complaint = child.communicate()[1].strip().removeprefix("Error: ")
        if child.returncode and not self._stopping.is_set():
            return complaint or "It was killed."
        return None
