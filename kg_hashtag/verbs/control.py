"""Deciding what may be suggested, and what is kept."""

import os
from pathlib import Path

import numpy as np

from kg_hashtag.errors import InputError, KgHashtagError
from kg_hashtag.records.control import ForgetReport
from kg_hashtag.records.posts import Stats
from kg_hashtag.store import aliases, blocks, export, forgetting, posts
from kg_hashtag.store.sources import source_path
from kg_hashtag.verbs import requests
from kg_hashtag.verbs.base import OpenFolder, verb


class ControlVerbs(OpenFolder):
    @verb(requests.Stats)
    def stats(self, _: requests.Stats) -> Stats:
        with self._index() as index:
            uses = np.bincount(index.post_tags.items.values)
        return posts.stats(self.corpus.store, int(np.count_nonzero(uses)))

    @verb(requests.Block.of)
    def block(self, asked: requests.Block) -> list[str]:
        blocks.block(self.corpus.store, asked.tags)
        return self.blocks()

    @verb(requests.Unblock.of)
    def unblock(self, asked: requests.Unblock) -> list[str]:
        blocks.unblock(self.corpus.store, asked.tags)
        return self.blocks()

    @verb(requests.Blocks)
    def blocks(self, _: requests.Blocks) -> list[str]:
        return blocks.blocklist(self.corpus.store).entries

    @verb(requests.Alias)
    def alias(self, asked: requests.Alias) -> dict[str, str]:
        aliases.alias(self.corpus.store, asked.tag, asked.target)
        return self.aliases()

    @verb(requests.Unalias)
    def unalias(self, asked: requests.Unalias) -> dict[str, str]:
        aliases.unalias(self.corpus.store, asked.tag)
        return self.aliases()

    @verb(requests.Aliases)
    def aliases(self, _: requests.Aliases) -> dict[str, str]:
        return aliases.given_aliases(self.corpus.store)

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
        if isinstance(file, str | os.PathLike):
            return export.export_to_file(self.corpus.store, Path(file), overwrite=overwrite)
        return export.export_to_stream(self.corpus.store, file)
