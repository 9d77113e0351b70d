"""The processes that answer plain requests, as the front deals with them.

Each has its own index. After a write they catch up in turn, so one is always there to answer:
from the state before the write until its caller is told, and from the state after it ever since.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from kg_hashtag.records.service import API
from kg_hashtag.service.workers import Worker
from kg_hashtag.verbs import requests
from kg_hashtag.verbs.request import Request

KINDS: dict[str, type[Request[Any]]] = {
    f"{API}/{kind.verb}": kind for kind in (requests.Suggest, requests.Complete)
}
LARGEST_BODY_BYTES = 4096
LARGEST_BATCH = 32

Question = tuple[str, bytes]
"""A path and a body."""
Addressed = tuple[str | None, Question]
"""With the collection that it is for."""
Answers = list[bytes | None]


class QuickWorker(Worker):
    def __init__(self, folder: Path, on_idle: Callable[[], None]) -> None:
        super().__init__("kg_hashtag.service.quick_worker", folder, self._deliver, self._give_up)
        self._on_idle = on_idle
        self._jobs: deque[Callable[[Answers], None]] = deque()

    @property
    def is_idle(self) -> bool:
        return self.ready.is_set() and not self._jobs

    def ask(
        self, questions: list[Addressed], recent_enough: int | None, then: Callable[[Answers], None]
    ) -> None:
        self._jobs.append(then)
        self.send((questions, recent_enough))

    def catch_up(self) -> asyncio.Future[Answers]:
        done = asyncio.Future[Answers]()
        self.ask([], None, partial(_settle, done))
        return done

    def _deliver(self, answers: Answers) -> None:
        self._jobs.popleft()(answers)
        self._on_idle()

    def _give_up(self) -> None:
        while self._jobs:
            self._jobs.popleft()([])


class QuickLane:
    def __init__(self, folder: Path, workers: int) -> None:
        self.workers = [QuickWorker(folder, self.hand_out) for _ in range(workers)]
        self._waiting: deque[tuple[Addressed, asyncio.Future[bytes | None]]] = deque()
        self._writes: dict[int, int] = {}
        """For each write that is not yet acknowledged, the revision that it began from."""
        self._catching_up = asyncio.Lock()

    def answer(self, collection: str | None, question: Question) -> asyncio.Future[bytes | None]:
        """In JSON, or None if the request turns out not to be plain."""
        future = asyncio.Future[bytes | None]()
        self._waiting.append(((collection, question), future))
        self.hand_out()
        return future

    def hand_out(self) -> None:
        """No request waits for company: a batch is whatever came while all were busy."""
        for worker in self.workers:
            if self._waiting and worker.is_idle:
                size = min(len(self._waiting), LARGEST_BATCH)
                questions, futures = zip(
                    *(self._waiting.popleft() for _ in range(size)), strict=True
                )
                recent_enough = min(self._writes.values(), default=None)
                worker.ask(list(questions), recent_enough, partial(_settle_each, futures))

    def hold(self, write: int, revision: int) -> None:
        self._writes[write] = revision

    async def catch_up(self, write: int, acknowledge: Callable[[], None]) -> None:
        async with self._catching_up:
            if ready := self._ready():
                await ready[-1].catch_up()
            others = [one.catch_up() for one in self._ready() if one not in ready[-1:]]
            self._writes.pop(write, None)
            acknowledge()
            await asyncio.gather(*others)

    def forget_writes(self) -> None:
        self._writes.clear()

    def _ready(self) -> list[QuickWorker]:
        return [worker for worker in self.workers if worker.ready.is_set()]


def _settle(future: asyncio.Future[Any], result: object) -> None:
    if not future.done():
        future.set_result(result)


def _settle_each(futures: tuple[asyncio.Future[bytes | None], ...], answers: Answers) -> None:
    """There are no answers from a worker that died."""
    for future, answer in zip(futures, answers or [None] * len(futures), strict=True):
        _settle(future, answer)
