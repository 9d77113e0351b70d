"""The two clients: the same calls over httpx, blocking or awaited, with timeouts and retries."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import aclosing, closing
from typing import IO, Any, Concatenate, Generic, ParamSpec, Self, TypeVar

import httpx
import tenacity

from kg_hashtag.client import calls
from kg_hashtag.client.calls import Call, File, Progress
from kg_hashtag.errors import InputError
from kg_hashtag.records.calendar import Calendar
from kg_hashtag.records.collections import PATH_PREFIX, checked_name
from kg_hashtag.records.posts import LoadReport
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.records.service import DEFAULT_PORT, Health, is_loopback
from kg_hashtag.verbs import collection_requests, requests
from kg_hashtag.verbs.request import Request, Result, signed

Given = ParamSpec("Given")
Http = TypeVar("Http", httpx.Client, httpx.AsyncClient)

PAUSES = tenacity.wait_exponential(multiplier=0.15, max=30) + tenacity.wait_random(0, 0.1)


def _blocking(
    build: Callable[Given, Request[Result]],
) -> Callable[Concatenate["Client", Given], Result]:
    def method(self: "Client", /, *given: Given.args, **named: Given.kwargs) -> Result:
        request = build(*given, **named)
        return calls.result_of(request, [self._send(call) for call in calls.calls_for(request)])

    return signed(method, build)


def _awaited(
    build: Callable[Given, Request[Result]],
) -> Callable[Concatenate["AsyncClient", Given], Coroutine[Any, Any, Result]]:
    async def method(self: "AsyncClient", /, *given: Given.args, **named: Given.kwargs) -> Result:
        request = build(*given, **named)
        return calls.result_of(request, [await self._send(one) for one in calls.calls_for(request)])

    return signed(method, build)


class _Connection(Generic[Http]):
    _http_class: type[Http]

    def __init__(
        self,
        url: str = f"http://127.0.0.1:{DEFAULT_PORT}",
        *,
        collection: str | None = None,
        token: str | None = None,
        timeout: float | None = 30.0,
        retries: int = 2,
    ) -> None:
        """`timeout` is the seconds of silence after which an attempt is given up."""
        address = _address(url)
        self._prefix = "" if collection is None else PATH_PREFIX + checked_name(collection)
        self._stop = tenacity.stop_after_attempt(retries + 1)
        self._headers: dict[Any, Any] = {"User-Agent": "kg-hashtag"}
        if token:
            self._headers[b"Authorization"] = f"Bearer {token}".encode()
        self._extensions = {"timeout": httpx.Timeout(timeout).as_dict()}
        self._urls: dict[str, httpx.URL] = {}
        self._http: Http = self._http_class(
            base_url=address,
            # Reading the system's certificates takes as long as fifty calls.
            verify=address.scheme == "https",
            # A proxy named in the environment has no business with drafts sent to this machine.
            trust_env=not is_loopback(address.host),
        )

    def _policy(self, call: Call) -> dict[str, Any]:
        retry = tenacity.retry_if_exception(call.may_retry)
        return {"retry": retry, "stop": self._stop, "wait": PAUSES, "reraise": True}

    def _request(self, call: Call, content: Any) -> httpx.Request:
        """Not by `build_request`, which parses the address three times for every call."""
        if call.path not in self._urls:
            path = call.path if call.is_at_root else self._prefix + call.path
            self._urls[call.path] = self._http.build_request(call.method, path).url
        return httpx.Request(
            call.method,
            self._urls[call.path],
            params=call.query or None,
            headers={**self._headers, **call.headers},
            cookies=self._http.cookies,
            content=content,
            extensions=self._extensions,
        )


class Client(_Connection[httpx.Client]):
    """A running service, with `Recommender`'s verbs, results and errors. Threads may share one.

    with Client("http://127.0.0.1:8765") as client:
        client.suggest("A draft that needs hashtags")
    """

    _http_class = httpx.Client

    suggest = _blocking(requests.Suggest)
    suggest_many = _blocking(requests.SuggestMany)
    why_no_suggestions = _blocking(requests.WhyNoSuggestions)
    complete = _blocking(requests.Complete)
    room = _blocking(requests.Room)
    network = _blocking(requests.Network)
    similar = _blocking(requests.Similar)
    hashtags = _blocking(requests.Hashtags)
    ontologies = _blocking(requests.Ontologies)
    word = _blocking(requests.Word)
    trending = _blocking(requests.Trending)
    history = _blocking(requests.History)
    performance = _blocking(requests.Performance)
    related = _blocking(requests.Related)
    neighbours = _blocking(requests.Neighbours)
    collections = _blocking(collection_requests.Collections)
    remove_collection = _blocking(collection_requests.RemoveCollection)
    issue_token = _blocking(collection_requests.IssueToken)
    revoke_token = _blocking(collection_requests.RevokeToken)
    add = _blocking(requests.Add)
    forget = _blocking(requests.Forget)
    stats = _blocking(requests.Stats)
    authors = _blocking(requests.Authors)
    block = _blocking(requests.Block.of)
    unblock = _blocking(requests.Unblock.of)
    blocks = _blocking(requests.Blocks)
    alias = _blocking(requests.Alias)
    unalias = _blocking(requests.Unalias)
    aliases = _blocking(requests.Aliases)

    def load(
        self,
        file: File,
        /,
        *,
        source: str | None = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> LoadReport:
        """Upload and load one file or folder of this machine, with the fields of `ReadOptions`."""
        with calls.upload(file, source, progress, ReadOptions(**options)) as call:
            return calls.report_of(self._send(call))

    def suggest_calendar(self, drafts: File, **options: Any) -> Calendar:
        """Hashtags and a finished caption for each row of a spreadsheet of this machine."""
        return calls.decoded(self._send(calls.calendar_call(drafts, options)).answer, Calendar)

    def export(self, file: File | IO[bytes], *, overwrite: bool = False) -> int:
        """Write every post as JSON Lines that `load` reads back, and return their number."""
        with calls.download(file, overwrite) as call:
            return self._send(call).lines

    def health(self) -> Health:
        """Whether the graph has caught up with the posts."""
        return calls.decoded(self._send(Call("GET", "/health")).answer, Health)

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _send(self, call: Call) -> Call:
        with calls.translated(self._http.base_url):
            tenacity.Retrying(**self._policy(call))(self._attempt, call)
        return call

    def _attempt(self, call: Call) -> None:
        request = self._request(call, call.body() if callable(call.body) else call.body)
        with closing(self._http.send(request, stream=True)) as response:
            if call.sink and response.is_success:
                for piece in response.iter_bytes():
                    call.receive(piece)
            else:
                call.answer = response.read()
                response.raise_for_status()


class AsyncClient(_Connection[httpx.AsyncClient]):
    """`Client` for asyncio: every verb is awaited."""

    _http_class = httpx.AsyncClient

    suggest = _awaited(requests.Suggest)
    suggest_many = _awaited(requests.SuggestMany)
    why_no_suggestions = _awaited(requests.WhyNoSuggestions)
    complete = _awaited(requests.Complete)
    room = _awaited(requests.Room)
    network = _awaited(requests.Network)
    similar = _awaited(requests.Similar)
    hashtags = _awaited(requests.Hashtags)
    ontologies = _awaited(requests.Ontologies)
    word = _awaited(requests.Word)
    trending = _awaited(requests.Trending)
    history = _awaited(requests.History)
    performance = _awaited(requests.Performance)
    related = _awaited(requests.Related)
    neighbours = _awaited(requests.Neighbours)
    collections = _awaited(collection_requests.Collections)
    remove_collection = _awaited(collection_requests.RemoveCollection)
    issue_token = _awaited(collection_requests.IssueToken)
    revoke_token = _awaited(collection_requests.RevokeToken)
    add = _awaited(requests.Add)
    forget = _awaited(requests.Forget)
    stats = _awaited(requests.Stats)
    authors = _awaited(requests.Authors)
    block = _awaited(requests.Block.of)
    unblock = _awaited(requests.Unblock.of)
    blocks = _awaited(requests.Blocks)
    alias = _awaited(requests.Alias)
    unalias = _awaited(requests.Unalias)
    aliases = _awaited(requests.Aliases)

    async def load(
        self,
        file: File,
        /,
        *,
        source: str | None = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> LoadReport:
        with calls.upload(file, source, progress, ReadOptions(**options)) as call:
            return calls.report_of(await self._send(call))

    async def suggest_calendar(self, drafts: File, **options: Any) -> Calendar:
        call = await self._send(calls.calendar_call(drafts, options))
        return calls.decoded(call.answer, Calendar)

    async def export(self, file: File | IO[bytes], *, overwrite: bool = False) -> int:
        with calls.download(file, overwrite) as call:
            return (await self._send(call)).lines

    async def health(self) -> Health:
        return calls.decoded((await self._send(Call("GET", "/health"))).answer, Health)

    async def close(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _send(self, call: Call) -> Call:
        with calls.translated(self._http.base_url):
            await tenacity.AsyncRetrying(**self._policy(call))(self._attempt, call)
        return call

    async def _attempt(self, call: Call) -> None:
        content = _off_the_loop(call.body()) if callable(call.body) else call.body
        request = self._request(call, content)
        async with aclosing(await self._http.send(request, stream=True)) as response:
            if call.sink and response.is_success:
                async for piece in response.aiter_bytes():
                    call.receive(piece)
            else:
                call.answer = await response.aread()
                response.raise_for_status()


async def _off_the_loop(pieces: Iterator[bytes]) -> AsyncIterator[bytes]:
    while piece := await asyncio.to_thread(next, pieces, b""):
        yield piece


def _address(url: str) -> httpx.URL:
    try:
        address = httpx.URL(url)
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host:
        raise InputError(f"Give the service's address in the form http://127.0.0.1:{DEFAULT_PORT}.")
    return address
