"""A data folder: the store, the index kept in step with it, and what else is built from them."""

import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, TypeVar

from kg_hashtag.disk.arrays import Contents, remove
from kg_hashtag.index.index import Index
from kg_hashtag.index.saving import (
    INDEX_FILE,
    SPARE,
    DerivedFiles,
    adopt_columns,
    cache_name,
    saved_columns,
)
from kg_hashtag.numeric.jobs import Job
from kg_hashtag.store import posts
from kg_hashtag.store.aliases import resolved_aliases
from kg_hashtag.store.database import Revision, Store, TemporaryStore

SAVE_AFTER_POSTS = 1_000
"""Fewer unsaved posts than this are quicker to append at each start than to save."""

SECONDS_PER_CHARACTER = 4e-6
"""To index in plain Python."""

Part = TypeVar("Part")


class Corpus:
    """Hold `lock` from `refresh()` until the last read of `index`."""

    def __init__(self, folder: Path | None) -> None:
        self.store = Store(folder) if folder else TemporaryStore()
        self.folder = self.store.path.parent
        self.is_temporary = folder is None
        """A temporary corpus saves no files, and must leave a shared Neo4j alone."""
        self.files = DerivedFiles(self.store)
        self.lock = threading.RLock()
        self.index = Index({})
        self.revision = Revision(-1, "")
        """The revision of the store that the index reflects."""
        self.on_close = ExitStack()
        """Where a part says what is to be done before the store is closed."""
        self._unsaved_posts = 0
        self._parts: dict[Callable[[Corpus], Any], Any] = {}

    def refresh(self) -> Index:
        """Bring the index up to date with every write so far, from any process."""
        with self.lock:
            if self.store.revision() != self.revision:
                self._catch_up()
            return self.index

    def part(self, build: Callable[["Corpus"], Part]) -> Part:
        """The one `build(corpus)`, such as the graph: made on first use, and then kept."""
        with self.lock:
            if build not in self._parts:
                self._parts[build] = build(self)
            return self._parts[build]

    def unchanged_posts(self, revision: Revision) -> int:
        """How many of the index's first posts were the same at another revision."""
        if revision == self.revision:
            return len(self.index)
        with self.store.reading():
            if not (self.store.remembers(revision) and self.store.remembers(self.revision)):
                return 0
            start = self.store.first_change_since(min(revision, self.revision))
        return self.index.length_before(start) if start else len(self.index)

    def cached(
        self, kind: str, inputs: object, build: Callable[[], Contents], posts: int = 0
    ) -> Contents:
        """What `build` makes of the inputs and the first so many posts, from the cache if there."""
        name = cache_name(kind, (inputs, posts))
        if (found := self.files.read(name)) and self.unchanged_posts(found[1]) >= posts:
            return found[0]
        self.write(name, contents := build())
        return contents

    def write(self, name: str, contents: Contents, spare: float = 0) -> None:
        """Save what has been built from the index as it is now."""
        if self.store.writable and not self.is_temporary:
            self.files.write(name, contents, self.revision, spare)

    def save(self) -> None:
        """Save the index if that is worth the time."""
        with self.lock:
            if self._unsaved_posts >= SAVE_AFTER_POSTS:
                contents = {**saved_columns(self.index), "aliases": self.index.aliases}
                self.write(INDEX_FILE, contents, SPARE)
                self._unsaved_posts = 0

    def close(self) -> None:
        with self.lock:
            self.save()
            self.on_close.close()
            self._parts.clear()
            self.store.close()

    def _saved_index(self) -> tuple[Index, Revision] | None:
        if found := self.files.read(INDEX_FILE):
            saved, revision = found
            if adopt_columns(index := Index(saved["aliases"]), saved):
                return index, revision
        return None

    def _catch_up(self) -> None:
        store = self.store
        with store.reading():
            # Should this be interrupted, the half-changed index must not pass for a revision.
            index, revision, self.revision = self.index, self.revision, Revision(-1, "")
            if not store.remembers(revision):
                index, revision = self._saved_index() or (index, revision)
                self._unsaved_posts = 0
            rebuild = not store.remembers(revision)
            if rebuild:
                index, self._unsaved_posts = Index(resolved_aliases(store)), 0
            if start := posts.BEGINNING if rebuild else store.first_change_since(revision):
                index.truncate(start)
                for batch in posts.tagged_posts(store, start):
                    with Job(sum(map(len, batch.texts)) * SECONDS_PER_CHARACTER):
                        index.extend(batch)
                    self._unsaved_posts += len(batch.rows)
            self.index, self.revision = index, store.revision()
        if rebuild and store.writable:
            # The old file may hold words of forgotten posts: it goes even if no new one fits.
            with suppress(OSError):
                remove(self.folder / INDEX_FILE)
            self.save()
