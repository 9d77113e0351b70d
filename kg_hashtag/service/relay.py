"""One HTTP request on its way between two processes, as the messages of ASGI."""

import asyncio
from collections.abc import Callable
from enum import Enum, auto
from typing import Any

from starlette.types import Message

PIECE_BYTES = 2**17
"""Copying a larger body at once would hold up the front."""


class Kind(Enum):
    """Of a message between the front and the general process. A number and a value follow it."""

    OPEN = auto()
    """A request, with its scope."""
    MESSAGE = auto()
    TAKEN = auto()
    """A piece of a body was passed on, so the next may come."""
    CLOSE = auto()
    WRITING = auto()
    """A write begins, from this revision."""
    WROTE = auto()
    CAUGHT_UP = auto()
    """Plain requests see that write."""
    STOP = auto()


Post = Callable[[tuple[Kind, int, Any]], None]


class Exchange:
    """Either end of a request. A body travels a piece at a time, so neither holds a file whole."""

    def __init__(self, number: int, post: Post) -> None:
        self._number, self._post = number, post
        self._inbox = asyncio.Queue[Message]()
        self._taken = asyncio.Semaphore(0)

    async def send(self, message: Message) -> None:
        body, start = message.get("body", b""), 0
        while len(body) - start > PIECE_BYTES:
            await self._send(
                {**message, "body": body[start : start + PIECE_BYTES], "more_body": True}
            )
            start += PIECE_BYTES
        await self._send({**message, "body": body[start:]} if start else message)

    async def receive(self) -> Message:
        message = await self._inbox.get()
        if message.get("more_body"):
            self._post((Kind.TAKEN, self._number, None))
        return message

    def deliver(self, kind: Kind, message: Message) -> None:
        if kind is Kind.TAKEN:
            self._taken.release()
        else:
            self._inbox.put_nowait(message)

    async def _send(self, message: Message) -> None:
        self._post((Kind.MESSAGE, self._number, message))
        if message.get("more_body"):
            await self._taken.acquire()
