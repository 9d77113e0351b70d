"""Keeping up with what the collections follow, whether they are open or not, one at a time."""

import logging
import math
import time
from contextlib import closing, suppress
from pathlib import Path

from kg_hashtag.disk.collections import Collections
from kg_hashtag.errors import BusyError, KgHashtagError
from kg_hashtag.service.background_refresh import REST_AFTER_FAILURE_SECONDS, Refreshing, first_due
from kg_hashtag.service.commands import place_options
from kg_hashtag.store.database import FILE_NAME, Store

POLL_SECONDS = 5.0


class CollectionRefresh(Refreshing):
    def __init__(self, home: Path) -> None:
        super().__init__()
        self._home, self._all = home, Collections(home)
        self._due: dict[str, tuple[object, float]] = {}
        """When each is next due, as of a version of its store, which is not opened until then."""

    def _run(self) -> None:
        while not self._stopping.wait(POLL_SECONDS):
            with suppress(KgHashtagError):
                self._due = {name: self._look_after(name) for name in self._all.names()}

    def _look_after(self, name: str) -> tuple[object, float]:
        version = _version_of(self._all.folder(name))
        seen, due_at = self._due.get(name, (None, math.inf))
        if self._stopping.is_set() or (version == seen and time.time() < due_at):
            return seen, due_at
        try:
            complaint, due_at = self._refresh_if_due(name)
        except BusyError:
            return None, 0
        except KgHashtagError as error:
            complaint = str(error)
        if not complaint:
            return version, due_at
        logging.getLogger(__name__).warning("A refresh of %s failed. %s", name, complaint)
        return _version_of(self._all.folder(name)), time.time() + REST_AFTER_FAILURE_SECONDS

    def _refresh_if_due(self, name: str) -> tuple[str | None, float]:
        """What went wrong, if anything, and when it was due."""
        if not (hold := self._all.hold(name, patience=0)):
            return None, math.inf
        with closing(hold):
            with closing(Store(self._all.folder(name))) as store:
                due_at = first_due(store) if store.writable else math.inf
            if due_at > time.time():
                return None, due_at
            return self._refresh(place_options(self._home, name), lambda: hold.is_wanted), due_at


def _version_of(folder: Path) -> object:
    """Another after any write, and None without a store. A mere reader makes an empty log."""
    found = []
    for name in (FILE_NAME, f"{FILE_NAME}-wal"):
        with suppress(OSError):
            if (status := (folder / name).stat()).st_size:
                found.append((status.st_mtime_ns, status.st_size))
    return found or None
