"""The collections that the routes have open: opened on demand, and closed when idle or wanted."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TypeVar

from anyio import CancelScope

from kg_hashtag.errors import BusyError, KgHashtagError
from kg_hashtag.recommender import Recommender
from kg_hashtag.service.queues import Remembered
from kg_hashtag.service.service import Service
from kg_hashtag.store.database import Revision

MOST_OPEN = 16
"""Each takes up to ten file descriptors, and macOS allows a process 256."""
IDLE_SECONDS = 60
LOOK_SECONDS = 0.2
"""So often is an open collection looked at, to see whether its removal waits."""
CLOSED_WITH_WRITES, WRITES_OF_CLOSED = 1_000, 10
"""How many closed collections keep the answers to their last writes for a retry, and how many."""

Answer = TypeVar("Answer")


class _Place:
    """One collection, from its first request until it is closed."""

    def __init__(self) -> None:
        self.opened = asyncio.Future[Service]()
        self.requests: set[CancelScope] = set()
        self.used_at = time.monotonic()
        self.is_leaving = asyncio.Event()

    @property
    def is_idle(self) -> bool:
        if self.requests or not self.opened.done():
            return False
        return not self.opened.result().writer.is_busy


class OpenCollections:
    def __init__(self, root: Service) -> None:
        self._root = root
        self._places: OrderedDict[str, _Place] = OrderedDict()
        """Those that take requests, the one that was used longest ago first."""
        self._room = asyncio.Semaphore(MOST_OPEN)
        self._threads = ThreadPoolExecutor(MOST_OPEN, "collections")
        self._keepers: dict[str, asyncio.Task[None]] = {}
        """The newest task that opens and closes each."""
        self._writes: OrderedDict[str, tuple[Revision, Remembered]] = OrderedDict()

    async def answer(self, name: str, respond: Callable[[Service], Awaitable[Answer]]) -> Answer:
        if not (place := self._places.get(name)):
            place = self._places[name] = _Place()
            keeper = asyncio.create_task(self._keep(name, place, self._keepers.get(name)))
            keeper.add_done_callback(partial(self._drop_keeper, name))
            self._keepers[name] = keeper
        self._places.move_to_end(name)
        # Such a scope waits for the request's threads, so none outlasts the open collection.
        with CancelScope() as request:
            place.requests.add(request)
            try:
                self._make_room()
                return await respond(await asyncio.shield(place.opened))
            finally:
                place.requests.remove(request)
                place.used_at = time.monotonic()
                self._make_room()
        raise BusyError(f"The collection {name!r} is being removed.")

    async def close(self) -> None:
        for name, place in list(self._places.items()):
            self._send_off(name, place)
        await asyncio.gather(*self._keepers.values(), return_exceptions=True)
        self._threads.shutdown()

    def _make_room(self) -> None:
        if (excess := len(self._places) - MOST_OPEN) > 0:
            for name, place in [pair for pair in self._places.items() if pair[1].is_idle][:excess]:
                self._send_off(name, place)

    def _send_off(self, name: str, place: _Place) -> None:
        """A later request opens the collection anew."""
        if not place.is_leaving.is_set():
            del self._places[name]
            place.is_leaving.set()

    def _drop_keeper(self, name: str, keeper: asyncio.Task[None]) -> None:
        if self._keepers.get(name) is keeper:
            del self._keepers[name]

    async def _keep(self, name: str, place: _Place, earlier: asyncio.Task[None] | None) -> None:
        # Holds that overlap in one process pass for one, and could keep a removal out for ever.
        if earlier:
            await asyncio.wait([earlier])
        loop = asyncio.get_running_loop()
        async with self._room:
            try:
                service, revision = await loop.run_in_executor(self._threads, self._open, name)
            except Exception as error:
                self._send_off(name, place)
                place.opened.set_exception(error)
                return
            # At another revision it may be a new collection, to which those answers are strange.
            closed_at, writes = self._writes.pop(name, (None, Remembered()))
            if closed_at == revision:
                service.writer.recent = writes
            place.opened.set_result(service)
            with self._root.metrics.open_collections.track_inprogress():
                await self._watch(name, place, service)
                self._keep_writes(name, service)
                await loop.run_in_executor(self._threads, _close, service)

    async def _watch(self, name: str, place: _Place, service: Service) -> None:
        """Until it is to be closed, and nothing uses it."""
        while not place.is_leaving.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(place.is_leaving.wait(), LOOK_SECONDS)
            has_rested = place.is_idle and time.monotonic() > place.used_at + IDLE_SECONDS
            if has_rested or service.recommender.is_being_removed:
                self._send_off(name, place)
            elif place.is_idle:
                self._make_room()  # A write may have outlasted its request.
        for request in place.requests:
            request.cancel()
        service.graph.stop()
        while not place.is_idle:
            await asyncio.sleep(LOOK_SECONDS / 10)

    def _open(self, name: str) -> tuple[Service, Revision]:
        recommender = Recommender(self._root.recommender.home, collection=name)
        return self._root.for_collection(recommender), recommender.corpus.store.revision()

    def _keep_writes(self, name: str, service: Service) -> None:
        if (writes := service.writer.recent) and not service.recommender.is_being_removed:
            with suppress(KgHashtagError):
                last = Remembered([*writes.items()][-WRITES_OF_CLOSED:])
                self._writes[name] = service.recommender.corpus.store.revision(), last
            if len(self._writes) > CLOSED_WITH_WRITES:
                self._writes.popitem(last=False)


def _close(service: Service) -> None:
    with service.recommender:
        service.writer.close()
