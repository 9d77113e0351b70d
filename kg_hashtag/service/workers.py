"""The service's other processes, and the messages that go to and fro on their standard streams.

A message is a pickle after its length. Only the service holds the other ends of those pipes.
"""

import asyncio
import logging
import os
import pickle
import signal
import struct
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from kg_hashtag.errors import KgHashtagError, ServiceError

_LENGTH = struct.Struct("=Q")


def _packed(message: object) -> bytes:
    content = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return _LENGTH.pack(len(content)) + content


class Worker:
    """A process that runs a module, as the front sees it. If it dies, another takes its place."""

    def __init__(
        self, module: str, setup: object, receive: Callable[[Any], None], lost: Callable[[], None]
    ) -> None:
        """`setup` is its first message. `receive` takes its messages, and `lost` its death."""
        self._module, self._setup, self._receive, self._lost = module, setup, receive, lost
        self._process: asyncio.subprocess.Process | None = None
        self._is_finishing = False
        self.ready = asyncio.Event()

    def pid(self) -> int:
        return self._process.pid if self._process else 0

    def send(self, message: object) -> None:
        assert self._process
        assert self._process.stdin
        if not self._process.stdin.is_closing():
            self._process.stdin.write(_packed(message))

    async def finish(self, last_message: object) -> None:
        if self._process and self.ready.is_set():
            self._is_finishing = True
            self.send(last_message)
            await self._process.wait()

    async def run(self, on_ready: Callable[[], None]) -> None:
        """Until it is finished or cancelled, or a process cannot start."""
        try:
            while True:
                await self._start()
                self.ready.set()
                on_ready()
                with suppress(asyncio.IncompleteReadError):
                    while True:
                        self._receive(await self._next_message())
                if self._is_finishing:
                    return
                await self._end()
                self._lost()
                logging.getLogger(__name__).warning("A process of the service died. Replacing it.")
        finally:
            await self._end()

    async def _start(self) -> None:
        pipe = asyncio.subprocess.PIPE
        self._process = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", self._module, stdin=pipe, stdout=pipe
        )
        self.send(self._setup)
        try:
            failure = await self._next_message()
        except asyncio.IncompleteReadError:
            failure = ServiceError("A process of the service could not start. Is memory short?")
        if failure:
            raise failure

    async def _next_message(self) -> Any:
        assert self._process
        assert self._process.stdout
        [length] = _LENGTH.unpack(await self._process.stdout.readexactly(_LENGTH.size))
        return pickle.loads(await self._process.stdout.readexactly(length))

    async def _end(self) -> None:
        self.ready.clear()
        if self._process:
            with suppress(ProcessLookupError):
                self._process.kill()
            await self._process.wait()


class Pipe:
    """The way to the front, as a worker sees it. Any thread may send."""

    def __init__(self) -> None:
        # Whatever else prints, or starts a process, must not get at these two.
        self._incoming, self._outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._sending = threading.Lock()

    def receive(self) -> Any:
        """The next message. If the front was killed, this process ends as abruptly."""
        with suppress(struct.error, EOFError, pickle.UnpicklingError, OSError):
            [length] = _LENGTH.unpack(self._incoming.read(_LENGTH.size))
            return pickle.loads(self._incoming.read(length))
        os._exit(1)

    def send(self, message: object) -> None:
        packed = _packed(message)
        with self._sending, suppress(OSError):
            self._outgoing.write(packed)
            self._outgoing.flush()


def work(main: Callable[[Pipe, Any], None]) -> None:
    """Be a worker. `main` is given the setup, and sends None once it is ready."""
    # A terminal or systemd signals every process, but the front has requests to finish.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    pipe = Pipe()
    try:
        main(pipe, pipe.receive())
    except KgHashtagError as error:
        pipe.send(error)
