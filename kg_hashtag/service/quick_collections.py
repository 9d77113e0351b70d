"""The collections that a quick worker has open. It takes only those that open at once."""

import threading
import time
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from kg_hashtag.disk.collections import Collections
from kg_hashtag.errors import KgHashtagError
from kg_hashtag.knowledge.sources import built_in, knowledge_of
from kg_hashtag.recommender import Recommender
from kg_hashtag.store.database import FILE_NAME

MOST_OPEN = 32
"""Each takes six file descriptors."""
IDLE_SECONDS = 60
LOOK_SECONDS = 0.2
LARGEST_STORE_BYTES = 16 * 2**20
"""Indexing a larger one, should that be needed, would hold up every other collection."""


class QuickCollections:
    def __init__(self, home: Path) -> None:
        self._home, self._all = home, Collections(home)
        self._open: OrderedDict[str, tuple[Recommender, float]] = OrderedDict()
        """Each with when it was last used, the earliest first."""
        self._in_use = threading.Condition()
        threading.Thread(target=self._close_unwanted, daemon=True).start()

    @contextmanager
    def use(self, name: str) -> Iterator[Recommender | None]:
        """None leaves its questions to the general process."""
        with self._in_use:
            try:
                recommender = self._if_quick(name)
            except (KgHashtagError, OSError):
                recommender = None
            yield recommender

    def _if_quick(self, name: str) -> Recommender | None:
        if _stored_bytes(self._all.folder(name)) > LARGEST_STORE_BYTES:
            return None
        if not (recommender := self._open[name][0] if name in self._open else self._opened(name)):
            return None
        self._open[name] = recommender, time.monotonic()
        self._open.move_to_end(name)
        if len(self._open) > MOST_OPEN:
            self._close(next(iter(self._open)))
        # Knowledge of its own takes seconds to prepare, and much more memory.
        return recommender if knowledge_of(recommender.corpus.store) is built_in() else None

    def _opened(self, name: str) -> Recommender | None:
        """Waits for no removal."""
        if not (hold := self._all.hold(name, patience=0)):
            return None
        with closing(hold):
            self._in_use.notify()
            return Recommender(self._home, collection=name)

    def _close_unwanted(self) -> None:
        with self._in_use:
            while True:
                self._in_use.wait(LOOK_SECONDS if self._open else None)
                long_ago = time.monotonic() - IDLE_SECONDS
                for name, (recommender, used_at) in list(self._open.items()):
                    if used_at < long_ago or recommender.is_being_removed:
                        self._close(name)

    def _close(self, name: str) -> None:
        with suppress(KgHashtagError):
            self._open.pop(name)[0].close()


def _stored_bytes(folder: Path) -> int:
    size = (folder / FILE_NAME).stat().st_size
    with suppress(FileNotFoundError):
        size += (folder / f"{FILE_NAME}-wal").stat().st_size
    return size
