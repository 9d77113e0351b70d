"""A recommender as many callers use it at once, none of whom may learn or name a path."""

from collections import Counter
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any

import msgspec
from starlette.concurrency import run_in_threadpool

from kg_hashtag.errors import InputError
from kg_hashtag.methods.table import DEFAULT_METHOD, method_class
from kg_hashtag.recommender import Recommender
from kg_hashtag.records.arguments import values_of
from kg_hashtag.records.bounds import bounded
from kg_hashtag.records.service import REVISION_HEADER, LoadEvent
from kg_hashtag.records.settings import Values
from kg_hashtag.service.background_sync import BackgroundSync
from kg_hashtag.service.batches import in_parts
from kg_hashtag.service.collection_sync import SyncOnDemand
from kg_hashtag.service.guard import Access
from kg_hashtag.service.metrics import Metrics
from kg_hashtag.service.queues import Readers, Writer
from kg_hashtag.verbs import requests
from kg_hashtag.verbs.request import Change, Request


class Service:
    """Of the data folder's own posts, or of one collection's."""

    def __init__(
        self,
        recommender: Recommender,
        access: Access,
        readers: Readers,
        metrics: Metrics | None = None,
    ) -> None:
        self.recommender, self.access, self.readers = recommender, access, readers
        self.graph = (SyncOnDemand if recommender.collection else BackgroundSync)(recommender)
        self.metrics = metrics or Metrics()
        # Quick workers catch up with a collection at its next question.
        self.writer = Writer(Readers() if recommender.collection else readers)
        self.uploads: dict[str, LoadEvent] = {}
        """The latest that came with a ticket, by that."""

    def for_collection(self, recommender: Recommender) -> "Service":
        return Service(recommender, self.access, self.readers, self.metrics)

    async def answer(
        self, request: Request[Any], retry_key: str | None = None
    ) -> tuple[Any, dict[str, str]]:
        """The verb's result, and the headers that go with it."""
        if isinstance(request, requests.Choice | requests.Semantic):
            _refuse_file_settings(request.method or DEFAULT_METHOD, request.settings)
        ask = partial(self._ask, request)
        match request:
            case requests.SuggestMany():
                return await self._suggest_in_parts(request), {}
            case requests.Choice() | requests.Semantic() | requests.Word() | requests.Ontologies():
                return await run_in_threadpool(self.readers.give_way, ask), {}
            case requests.Related() if await run_in_threadpool(self._needs_no_graph):
                revision: int | None = self.recommender.corpus.revision.number
                return await run_in_threadpool(ask), {REVISION_HEADER: str(revision)}
            case requests.Around():
                found, revision = await run_in_threadpool(self.graph.answer, ask)
                return found, {REVISION_HEADER: str(revision)}
            case Change():
                # A caller who reuses a key for another verb or body must not lose that write.
                write = retry_key, request.verb, msgspec.json.encode(values_of(request))
                return await self.writer.start(ask, hash(write) if retry_key else None), {}
        return await run_in_threadpool(ask), {}

    async def _suggest_in_parts(self, asked: requests.SuggestMany) -> list[Any]:
        found: dict[int, Any] = {}
        for places, part in await run_in_threadpool(in_parts, asked, self.recommender.corpus):
            answers = await run_in_threadpool(self.readers.give_way, partial(self._ask, part))
            found.update(zip(places, answers, strict=True))
        return [found[place] for place in range(len(found))]

    def _ask(self, request: Request[Any]) -> Any:
        if isinstance(request, requests.Forget) and request.source:
            request.source = self._path_of(str(request.source))
        # Without settings, the work is what the folder's owner has chosen.
        with bounded() if vars(request).get("settings") else nullcontext():
            if self.recommender.collection and vars(request).get("method") == "paths":
                found, _ = self.graph.answer(partial(self.recommender.ask, request))
            else:
                found = self.recommender.ask(request)
        if isinstance(request, requests.Add):
            self.metrics.posts_added.inc(found.added)
        if isinstance(request, requests.Stats):
            sources = Counter[str]()
            for path, posts in found.sources.items():
                sources[PurePath(path).name] += posts
            return replace(found, sources=dict(sources))
        if isinstance(request, requests.Ontologies):
            return [replace(one, file=one.file and PurePath(one.file).name) for one in found]
        return found

    def _needs_no_graph(self) -> bool:
        """For `related`. Only Neo4j can know of posts that the index lacks."""
        return len(self.recommender.corpus.refresh()) > 0 or bool(self.recommender.collection)

    def _path_of(self, name: str) -> str:
        """Looked up among the loaded files, so that a caller's text is never used as a path."""
        paths = [path for path in self.recommender.stats().sources if PurePath(path).name == name]
        if not paths:
            raise InputError(
                f"No file named {name!r:.300} was loaded. `stats` lists those that were."
            )
        if len(paths) > 1:
            raise InputError(
                f"{len(paths)} loaded files are named {name!r}."
                " Give the path of one to `kg-hashtag forget` on the server."
            )
        return paths[0]


def _refuse_file_settings(method: str, settings: Values | None) -> None:
    """A caller may not name a file of the server's, nor make it download one."""
    for name in settings or ():
        if name.replace("-", "_") in method_class(method).file_settings:
            raise InputError(
                f"The setting {name!r} opens files on the server, so it is not taken over HTTP."
                " Use the command or `Recommender`."
            )
