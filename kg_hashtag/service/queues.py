"""Where writes wait for their turn."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from typing import Any, TypeVar

REMEMBERED_WRITES = 10_000

Outcome = TypeVar("Outcome")
Remembered = OrderedDict[Hashable, asyncio.Future[Any]]
"""Writes by their retry keys, the oldest first."""


class Readers:
    """Other processes that answer from the same folder. A service in one process has none."""

    def hold(self, write: int) -> None:
        """Let them go on answering from the store as it is now."""

    async def catch_up(self, write: int) -> None:
        """Wait until their answers reflect the write."""

    def give_way(self, work: Callable[[], Outcome]) -> Outcome:
        """Do work that may be long, on no core that they want."""
        return work()


class Writer:
    """Writes take turns in one thread, so however many queue up, reads still get theirs."""

    def __init__(self, readers: Readers) -> None:
        self._readers, self._numbers = readers, count()
        self._thread = ThreadPoolExecutor(1, "writer")
        self._under_way: set[asyncio.Future[Any]] = set()
        self.recent = Remembered()

    @property
    def is_busy(self) -> bool:
        return bool(self._under_way)

    def start(
        self, write: Callable[[], Outcome], key: Hashable | None = None
    ) -> asyncio.Future[Outcome]:
        """Queue a write, unless one with this key is under way or has succeeded."""
        if (future := self.recent.get(key)) is None:
            self._under_way.add(future := asyncio.create_task(self._write(write)))
            future.add_done_callback(self._under_way.discard)
            if key is not None:
                self._remember(key, future)
        return asyncio.shield(future)

    def close(self) -> None:
        """Finish the write that has begun. None of the others was acknowledged."""
        self._thread.shutdown(cancel_futures=True)

    async def _write(self, write: Callable[[], Outcome]) -> Outcome:
        number = next(self._numbers)

        def in_turn() -> Outcome:
            self._readers.hold(number)
            return write()

        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, in_turn)
        finally:
            await self._readers.catch_up(number)

    def _remember(self, key: Hashable, future: asyncio.Future[Any]) -> None:
        def drop_if_failed(_: object) -> None:
            if future.cancelled() or future.exception():
                self.recent.pop(key, None)

        self.recent[key] = future
        future.add_done_callback(drop_if_failed)
        if len(self.recent) > REMEMBERED_WRITES:
            self.recent.popitem(last=False)
