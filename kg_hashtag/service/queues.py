"""Where requests wait: drafts for the next batch, and writes for their turn."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from kg_hashtag.errors import InputError
from kg_hashtag.records.posts import Post
from kg_hashtag.records.suggestions import Suggestion

REMEMBERED_WRITES = 10_000

Outcome = TypeVar("Outcome")
Answer = Callable[[list[Post]], list[list[Suggestion]]]
Waiting = list[tuple[Post, asyncio.Future[list[Suggestion]]]]


class Batcher:
    """Drafts that arrive together are answered together, which is much cheaper for each.

    No draft waits for company: a batch is whatever came while the last was being answered.
    """

    def __init__(self) -> None:
        self._waiting: dict[Hashable, Waiting] = {}
        self._tasks: dict[Hashable, asyncio.Task[None]] = {}

    async def suggest(self, draft: Post, options: Hashable, answer: Answer) -> list[Suggestion]:
        """Callers with equal `options` may be served by one another's `answer`."""
        future: asyncio.Future[list[Suggestion]] = asyncio.Future()
        self._waiting.setdefault(options, []).append((draft, future))
        if options not in self._tasks:
            self._tasks[options] = asyncio.create_task(self._drain(options, answer))
        return await asyncio.shield(future)

    async def _drain(self, options: Hashable, answer: Answer) -> None:
        while batch := self._waiting.pop(options, None):
            await _settle(batch, answer)
        del self._tasks[options]


async def _settle(batch: Waiting, answer: Answer) -> None:
    try:
        answers = await asyncio.to_thread(answer, [draft for draft, _ in batch])
    except Exception as error:
        if isinstance(error, InputError) and len(batch) > 1:
            # One caller's bad draft must not fail the others.
            for alone in batch:
                await _settle([alone], answer)
        else:
            for _, future in batch:
                future.set_exception(error)
    else:
        for (_, future), found in zip(batch, answers, strict=True):
            future.set_result(found)


class Writer:
    """Writes take turns in one thread, so however many queue up, reads still get theirs."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "writer")
        self._recent: OrderedDict[Hashable, asyncio.Future[Any]] = OrderedDict()

    def start(
        self, write: Callable[[], Outcome], key: Hashable | None = None
    ) -> asyncio.Future[Outcome]:
        """Queue a write, unless one with this key is under way or has succeeded."""
        if (future := self._recent.get(key)) is None:
            future = asyncio.get_running_loop().run_in_executor(self._thread, write)
            if key is not None:
                self._remember(key, future)
        return asyncio.shield(future)

    def close(self) -> None:
        """Finish the write that has begun. None of the others was acknowledged."""
        self._thread.shutdown(cancel_futures=True)

    def _remember(self, key: Hashable, future: asyncio.Future[Any]) -> None:
        def drop_if_failed(_: object) -> None:
            if future.cancelled() or future.exception():
                self._recent.pop(key, None)

        self._recent[key] = future
        future.add_done_callback(drop_if_failed)
        if len(self._recent) > REMEMBERED_WRITES:
            self._recent.popitem(last=False)
