"""Putting posts in, and taking them out."""

import logging
import os
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from heapq import nsmallest
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np

from kg_hashtag.disk.paths import user_path
from kg_hashtag.errors import InputError, KgHashtagError
from kg_hashtag.index.index import NOBODY, Index
from kg_hashtag.numeric.arrays import Ints
from kg_hashtag.records.arguments import checked
from kg_hashtag.records.posts import Author, ForgetReport, LayoutReport, LoadReport, Stats
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.store import export, forgetting, posts
from kg_hashtag.store.ingest import Ingest
from kg_hashtag.store.sources import Reading, source_path
from kg_hashtag.store.versions import author_key
from kg_hashtag.verbs import requests
from kg_hashtag.verbs.base import OpenFolder, verb

if TYPE_CHECKING:
    from kg_hashtag.disk.opening import Given


class PostVerbs(OpenFolder):
    def load(
        self,
        *files: "Given",
        source: str | None = None,
        progress: Callable[[int, int], None] | None = None,
        **options: Any,
    ) -> LoadReport:
        """Load files, archives or folders; "-" is standard input. If one fails, nothing is stored.

        `options` are the fields of `ReadOptions`, such as `format` and `text_column`. `source` is
        a name to use in place of the file's path, and `progress` is told the bytes done and in all.
        """
        # Late, so that the other verbs start sooner.
        from kg_hashtag.disk.opening import name_of, on_disk, size_on_disk, translated
        from kg_hashtag.readers import read

        self._before_change(adds_posts=True)
        reading, source = ReadOptions(**options), checked("source", source, str | None)
        if not all(isinstance(file, str | os.PathLike) or hasattr(file, "seek") for file in files):
            raise InputError("Give each file as an argument of its own: a path, or an open file.")
        if not (progress is None or callable(progress)):
            raise InputError("progress must be a function of the bytes done and in all.")
        with ExitStack() as copies:
            # Before the store is locked, since a pipe may take any time to fill.
            paths = [copies.enter_context(on_disk(file)) for file in files]
            sizes = list(map(size_on_disk, paths))
            done, total = 0, sum(sizes)
            layouts: list[LayoutReport] = []

            def advance(size: int, share: float) -> None:
                if progress:
                    progress(done + round(share * size), total)

            with self.corpus.store.writing() as write:
                ingest = Ingest(write)
                for file, path, size in zip(files, paths, sizes, strict=True):
                    name = source or name_of(file)
                    tell = partial(advance, size)
                    records = read(
                        path, reading, name=name, progress=tell, parted=True, layouts=layouts
                    )
                    origin = source or _origin_of(file)
                    with translated(name):
                        how = Reading.of(path, reading)
                    ingest.take(records, origin, how)
                    advance(size, 1)
                    done += size
        report = ingest.report()
        report.layouts = layouts
        self._after_loading()
        return report

    def _after_loading(self) -> None:
        try:
            self._erase_traces()
        except KgHashtagError as error:
            logging.getLogger(__name__).warning("Traces of deleted posts remain. %s", error)
        self.corpus.refresh()
        self.corpus.save()

    @verb(requests.Add)
    def add(self, asked: requests.Add) -> LoadReport:
        with self.corpus.store.writing() as write:
            ingest = Ingest(write)
            ingest.take(asked.posts)
        return ingest.report()

    @verb(requests.Stats)
    def stats(self, _: requests.Stats) -> Stats:
        with self._index() as index:
            uses = np.bincount(index.post_tags.items.values)
            authors = set(compress(index.authors.names, _tagged_posts_by_author(index)))
        return posts.stats(self.corpus.store, int(np.count_nonzero(uses)), authors)

    @verb(requests.Authors)
    def authors(self, asked: requests.Authors) -> list[Author]:
        letters = author_key(asked.containing)
        with self._index() as index:
            names, counts = index.authors.names, _tagged_posts_by_author(index).tolist()
            found = [at for at, count in enumerate(counts) if count and letters in names[at]]
            most = nsmallest(asked.k, found, key=lambda at: (-counts[at], names[at]))
            newest = [index.author_posts.before(at, len(index))[-1] for at in most]
            spelled = posts.posts_at(self.corpus.store, index.post_row.values[newest].tolist())
            return [
                Author(post.author or names[at], counts[at])
                for at, post in zip(most, spelled, strict=True)
            ]

    @verb(requests.Forget)
    def forget(self, asked: requests.Forget) -> ForgetReport:
        post, author, source = asked.post, asked.author, asked.source
        given = [value for value in (post, author, source) if value is not None]
        if not given or not all(given):
            raise InputError("Name what to forget, as text: a post, an author or a source file.")
        path = None if source is None else source_path(self.corpus.store, source)
        if path is not None and len(given) == 1:
            report = forgetting.forget_source(self.corpus.store, path)
        else:
            report = forgetting.forget_posts(self.corpus.store, post, author, path)
        try:
            self._erase_traces()
        except KgHashtagError as error:
            raise type(error)(f"The posts are deleted, but traces remain. {error}") from error
        return report

    def export(
        self, file: str | os.PathLike[str] | export.Stream, *, overwrite: bool = False
    ) -> int:
        """Write every post as JSON Lines that `load` reads back, and return their number."""
        self._before_answer()
        if isinstance(file, str | os.PathLike):
            return export.export_to_file(self.corpus.store, user_path(file), overwrite=overwrite)
        if not hasattr(file, "write"):
            raise InputError("file must be a path, or a binary file that is open for writing.")
        return export.export_to_stream(self.corpus.store, file)


def _tagged_posts_by_author(index: Index) -> Ints:
    return np.bincount(index.post_author.values - NOBODY)[1:]


def _origin_of(file: "Given") -> str:
    from kg_hashtag.disk.opening import is_standard_input

    if isinstance(file, str | os.PathLike) and not is_standard_input(file):
        return str(user_path(file).resolve())
    return "-"
