"""The process that speaks HTTP. It holds no index and runs no verb, so nothing can stall it.

Threads would not do: a slow request is mostly Python, and would keep the others from the GIL.
"""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from starlette.exceptions import HTTPException
from starlette.types import Message, Receive, Scope, Send

from kg_hashtag.service.guard import Access, route_path
from kg_hashtag.service.quick_lane import KINDS, LARGEST_BODY_BYTES, QuickLane
from kg_hashtag.service.relay import Exchange, Kind
from kg_hashtag.service.workers import Worker

_JSON = (b"content-type", b"application/json")
_CLOSED: Message = {"type": "closed"}


class Front:
    """An ASGI app. Plain requests go to the quick lane, and all others to the general process."""

    def __init__(self, folder: Path, access: Access, workers: int) -> None:
        self.lane = QuickLane(folder, workers)
        self.general = Worker(
            "kg_hashtag.service.general_worker", (folder, access), self._take, self._lose_general
        )
        self._exchanges: dict[int, Exchange] = {}
        self._numbers = count()
        self._tasks: set[asyncio.Task[None]] = set()
        self._running: list[asyncio.Task[None]] = []

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        first = await receive()
        if _may_be_plain(scope):
            while first.get("more_body"):
                first = {
                    **(later := await receive()),
                    "body": first["body"] + later.get("body", b""),
                }
            path, body = route_path(scope), first.get("body", b"")
            if answer := await self.lane.answer(scope["collection"], (path, body)):
                scope["route_name"] = KINDS[path].verb
                headers = [(b"content-length", b"%d" % len(answer)), _JSON]
                await send({"type": "http.response.start", "status": 200, "headers": headers})
                return await send({"type": "http.response.body", "body": answer})
        return await self._relay(scope, first, receive, send)

    async def start(self, on_failure: Callable[[], None]) -> None:
        """One worker goes first, so that the others find what it had to compile or index."""
        first, *others = self.lane.workers
        for group in ([first], [*others, self.general]):
            for worker in group:
                self._running.append(asyncio.create_task(worker.run(self.lane.hand_out)))
                self._running[-1].add_done_callback(lambda _: on_failure())
            for worker in group:
                ready = asyncio.create_task(worker.ready.wait())
                await asyncio.wait([ready, *self._running], return_when=asyncio.FIRST_COMPLETED)
                if not ready.done():
                    await self.stop()

    async def stop(self) -> None:
        """Let the general process finish the write it has begun. Raises any worker's failure."""
        await self.general.finish((Kind.STOP, 0, None))
        running, self._running = self._running, []
        for task in running:
            task.cancel()
        for outcome in await asyncio.gather(*running, return_exceptions=True):
            if isinstance(outcome, Exception):
                raise outcome

    async def _relay(self, scope: Scope, first: Message, receive: Receive, send: Send) -> None:
        await self.general.ready.wait()
        number, post = next(self._numbers), self.general.send
        self._exchanges[number] = exchange = Exchange(number, post)
        post((Kind.OPEN, number, scope))
        asking = asyncio.create_task(_pass_on(first, receive, exchange))
        asking.add_done_callback(lambda _: exchange.deliver(Kind.MESSAGE, _CLOSED))
        has_begun = False
        try:
            while (message := await exchange.receive()) is not _CLOSED:
                scope["route_name"], has_begun = message.pop("route_name"), True
                await send(message)
                if message["type"] == "http.response.body" and not message.get("more_body"):
                    return
            if asking.done():
                asking.result()  # The caller has gone, or sent too much.
            if not has_begun:
                raise HTTPException(503, "The request was cut short. Try again.")
        finally:
            asking.cancel()
            if self._exchanges.pop(number, None):
                post((Kind.CLOSE, number, None))

    def _take(self, message: tuple[Kind, int, Any]) -> None:
        kind, number, value = message
        if kind is Kind.WRITING:
            self.lane.hold(number, value)
        elif kind is Kind.WROTE:
            acknowledge = partial(self.general.send, (Kind.CAUGHT_UP, number, None))
            self._in_background(self.lane.catch_up(number, acknowledge))
        elif exchange := self._exchanges.get(number):
            exchange.deliver(kind, _CLOSED if kind is Kind.CLOSE else value)

    def _lose_general(self) -> None:
        while self._exchanges:
            self._exchanges.popitem()[1].deliver(Kind.MESSAGE, _CLOSED)
        for task in self._tasks:
            task.cancel()
        self.lane.forget_writes()

    def _in_background(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)


def _may_be_plain(scope: Scope) -> bool:
    if scope["method"] != "POST" or route_path(scope) not in KINDS:
        return False
    headers = dict(scope["headers"])
    is_small = 0 < int(headers.get(b"content-length", 0)) <= LARGEST_BODY_BYTES
    return is_small and headers.get(_JSON[0], b"").startswith(_JSON[1])


async def _pass_on(message: Message, receive: Receive, exchange: Exchange) -> None:
    """The caller's messages, until it hangs up."""
    while message["type"] != "http.disconnect":
        await exchange.send(message)
        message = await receive()
