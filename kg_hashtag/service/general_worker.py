"""The process that runs every route, at a low priority, for the requests that are not plain."""

import asyncio
import gc
import logging
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from anyio import CancelScope
from starlette.types import Message, Scope

from kg_hashtag.recommender import Recommender
from kg_hashtag.service.app import create_app
from kg_hashtag.service.guard import Access
from kg_hashtag.service.queues import Outcome, Readers
from kg_hashtag.service.relay import Exchange, Kind
from kg_hashtag.service.service import Service
from kg_hashtag.service.warming import warm_up
from kg_hashtag.service.workers import Pipe, work

NICENESS = 10


class General(Readers):
    def __init__(self, pipe: Pipe, recommender: Recommender, access: Access) -> None:
        self._pipe, self._recommender = pipe, recommender
        self._app = create_app(Service(recommender, access, readers=self))
        self._open: dict[int, tuple[Exchange, asyncio.Task[None]]] = {}
        self._begun: dict[int, CancelScope] = {}
        self._writes: dict[int, asyncio.Event] = {}
        self._stopping = asyncio.Event()

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        async with self._app.router.lifespan_context(self._app):
            # What is loaded by now stays; looking through it for garbage would pause requests.
            gc.freeze()
            self._pipe.send(None)
            threading.Thread(target=self._listen, args=[loop], daemon=True).start()
            await self._stopping.wait()

    def hold(self, write: int) -> None:
        self._pipe.send((Kind.WRITING, write, self._recommender.corpus.store.revision().number))

    async def catch_up(self, write: int) -> None:
        self._writes[write] = caught_up = asyncio.Event()
        self._pipe.send((Kind.WROTE, write, None))
        await caught_up.wait()

    def give_way(self, work: Callable[[], Outcome]) -> Outcome:
        # In a thread for the purpose, since one that has lowered its priority cannot raise it.
        with ThreadPoolExecutor(1, initializer=_use_idle_cores_only) as thread:
            return thread.submit(work).result()

    def _listen(self, loop: asyncio.AbstractEventLoop) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            while True:
                loop.call_soon_threadsafe(self._take, *self._pipe.receive())

    def _take(self, kind: Kind, number: int, value: Any) -> None:
        if kind is Kind.OPEN:
            exchange = Exchange(number, self._pipe.send)
            task = asyncio.create_task(self._answer(number, value, exchange))
            task.add_done_callback(lambda _: self._close(number))
            self._open[number] = exchange, task
        elif kind is Kind.CAUGHT_UP:
            self._writes.pop(number).set()
        elif kind is Kind.STOP:
            self._stopping.set()
        elif number in self._open:
            exchange, task = self._open[number]
            # A batch whose caller has gone is dropped. A write that is queued still happens.
            if kind is Kind.CLOSE:
                self._begun.get(number, task).cancel()
            else:
                exchange.deliver(kind, value)

    async def _answer(self, number: int, scope: Scope, exchange: Exchange) -> None:
        async def send(message: Message) -> None:
            await exchange.send({**message, "route_name": scope.get("route_name", "other")})

        try:
            # Unlike a cancelled task, it waits for its threads, and keeps their collection open.
            with CancelScope() as self._begun[number]:
                await self._app(scope, exchange.receive, send)
        except Exception:
            logging.getLogger(__name__).exception("A request failed.")

    def _close(self, number: int) -> None:
        del self._open[number]
        self._begun.pop(number, None)
        self._pipe.send((Kind.CLOSE, number, None))


def _use_idle_cores_only() -> None:
    """Unlike a merely nice thread, it gives up its core the moment a request comes."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def _main(pipe: Pipe, setup: tuple[Path, Access]) -> None:
    folder, access = setup
    if sys.platform != "win32":
        os.nice(NICENESS)  # Before any thread starts, since on Linux each has its own.
    with Recommender(folder) as recommender:
        warm_up(recommender)
        asyncio.run(General(pipe, recommender, access).run())


if __name__ == "__main__":
    work(_main)
