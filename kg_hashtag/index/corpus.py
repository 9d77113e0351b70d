"""A data folder: the store, the index kept in step with it, and what else is built from them."""

import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, TypeVar

from kg_hashtag.disk.arrays import Contents, remove
from kg_hashtag.errors import KgHashtagError
from kg_hashtag.index.changing import build_index, catch_up
from kg_hashtag.index.index import Index
from kg_hashtag.index.index_file import SAVE_AFTER_POSTS, IndexFile
from kg_hashtag.index.saving import INDEX_FILE, DerivedFiles, cache_name
from kg_hashtag.store.aliases import resolved_aliases
from kg_hashtag.store.database import Revision, Store, TemporaryStore
from kg_hashtag.store.posts import tagged_posts

NO_REVISION = Revision(-1, "")

Part = TypeVar("Part")


class Corpus:
    """Hold `lock` from `refresh()` until the last read of `index`."""

    def __init__(self, folder: Path | None, *, is_collection: bool = False) -> None:
        self.store = Store(folder) if folder else TemporaryStore()
        self.folder = self.store.path.parent
        self.is_temporary = folder is None
        """A temporary corpus saves no files, and must leave a shared Neo4j alone."""
        self.is_collection = is_collection
        """Its graph is embedded whatever NEO4J_URI says, so that it can meet no other's."""
        self.files = DerivedFiles(self.store)
        self.lock = threading.RLock()
        self.index = Index({})
        self.revision = NO_REVISION
        """The revision of the store that the index reflects."""
        self.on_close = ExitStack()
        """Where a part says what is to be done before the store is closed."""
        self._file, self._is_closed = IndexFile(self.files, self._save_after_rest), False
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
        if self._saves_files():
            self.files.write(name, contents, self.revision, spare)

    def save(self) -> bool:
        """Save the index if that is worth the time, and return whether it was."""
        with self.lock:
            return self._saves_files() and self._file.save(self.index, self.revision)

    def update_file(self) -> bool:
        """If the index is saved, save it anew, which spares each other process the catching up.

        Return whether that was done. If not, the next question will say what is wrong.
        """
        with self.lock, suppress(KgHashtagError):
            if self.files.version(INDEX_FILE):
                self.refresh()
                self._file.unsaved_posts += SAVE_AFTER_POSTS
                return self.save()
        return False

    def erase_files(self) -> None:
        """Leave none that holds a trace of a deleted post."""
        if not self.is_temporary:
            with self.lock:
                self.files.erase(keep_index=self.update_file())

    def close(self) -> None:
        with self.lock:
            self._file.stop_resting()
            self.save()
            self._is_closed = True
            self.on_close.close()
            self._parts.clear()
            self.store.close()
            if self.is_collection:  # Its removal may be waiting, and the index maps a file.
                self.index = Index({})

    def _saves_files(self) -> bool:
        return self.store.writable and not self.is_temporary

    def _save_after_rest(self) -> None:
        with self.lock, suppress(KgHashtagError):
            if not self._is_closed:
                self._file.stop_resting()
                self.refresh()
                self.save()

    def _catch_up(self) -> None:
        # Should this be interrupted, the half-changed index must not pass for a revision.
        store, revision, self.revision = self.store, self.revision, NO_REVISION
        saved = self._file.read(if_new=revision != NO_REVISION)
        with store.reading():
            changes = None
            if saved and saved[1] > revision and (changes := store.changes_since(saved[1])):
                self.index, self._file.unsaved_posts = saved[0], 0
            changes = changes or store.changes_since(revision)
            cost = catch_up(self.index, store, changes) if changes else None
            if cost is None:
                self.index, saved, changes = Index({}), None, None  # Their memory is needed.
                self.index = build_index(tagged_posts(store), resolved_aliases(store))
            self.revision = store.revision()
        if cost is not None:
            self._file.unsaved_posts += cost
        elif store.writable:
            # The old file may hold words of forgotten posts: it goes even if no new one fits.
            with suppress(OSError):
                remove(self.folder / INDEX_FILE)
            self._file.unsaved_posts = len(self.index)
            self._file.stop_resting()
            self.save()
