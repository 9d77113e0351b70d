"""The saved index: when to write it, and when to take up one that another process wrote."""

import threading
import time
from collections.abc import Callable

from kg_hashtag.index.index import Index
from kg_hashtag.index.saving import INDEX_FILE, SPARE, DerivedFiles, adopt_columns, saved_columns
from kg_hashtag.store.database import Revision

SAVE_AFTER_POSTS = 1_000
"""Fewer unsaved posts than this are quicker to append at each start than to save."""
SMALL_SAVE_AFTER_POSTS, SMALL_SAVE_AFTER_SHARE = 20, 1 / 300
"""A small index is saved sooner, since it may be built without machine code."""
REST = 30
"""After saving a small change to a large index, no other is saved for this many times as long."""
SLOW_SECONDS = 0.01


class IndexFile:
    """For use with the corpus locked."""

    def __init__(self, files: DerivedFiles, save_later: Callable[[], None]) -> None:
        self.unsaved_posts = 0
        """What the file lacks takes as long to make up for as appending this many."""
        self._files, self._save_later = files, save_later
        self._version: object = None
        self._resting_until = 0.0
        self._timer: threading.Timer | None = None

    def read(self, *, if_new: bool) -> tuple[Index, Revision] | None:
        seen, self._version = self._version, self._files.version(INDEX_FILE)
        if not (if_new and seen == self._version) and (found := self._files.read(INDEX_FILE)):
            saved, revision = found
            if adopt_columns(index := Index(saved["aliases"]), saved):
                return index, revision
        return None

    def save(self, index: Index, revision: Revision) -> bool:
        """If that is worth the time, now or after a rest. Return whether it was done now."""
        least = max(SMALL_SAVE_AFTER_POSTS, SMALL_SAVE_AFTER_SHARE * len(index))
        if self.unsaved_posts < min(least, SAVE_AFTER_POSTS):
            return False
        is_small_change = 2 * self.unsaved_posts < len(index)
        if (rest := self._resting_until - time.monotonic()) > 0:
            self._timer = self._timer or _started(threading.Timer(rest, self._save_later))
            return False
        self.stop_resting()
        began = time.thread_time()
        contents = {**saved_columns(index), "aliases": index.aliases}
        is_saved = self._files.write(INDEX_FILE, contents, revision, SPARE)
        if is_small_change and (seconds := time.thread_time() - began) > SLOW_SECONDS:
            self._resting_until = time.monotonic() + REST * seconds
        if is_saved:
            self._version = self._files.version(INDEX_FILE)
        self.unsaved_posts = 0
        return is_saved

    def stop_resting(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._resting_until, self._timer = 0.0, None


def _started(timer: threading.Timer) -> threading.Timer:
    timer.daemon = True
    timer.start()
    return timer
