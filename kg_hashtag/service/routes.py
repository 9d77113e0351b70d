"""Every route: one for each verb's request, the same in Mastodon's shape, files, and status."""

from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from inspect import getdoc
from typing import Any, NamedTuple

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request as Http
from starlette.responses import Response

from kg_hashtag.methods.table import DEFAULT_METHOD, METHODS
from kg_hashtag.records.arguments import values_of
from kg_hashtag.records.calendar import Calendar
from kg_hashtag.records.posts import LoadReport
from kg_hashtag.records.reading import FORMATS
from kg_hashtag.records.service import (
    API,
    JSON_LINES,
    RETRY_KEY,
    Choices,
    Health,
    LoadEvent,
    MastodonDay,
    MastodonTag,
)
from kg_hashtag.service import files
from kg_hashtag.service.calendar import CalendarUpload, calendar
from kg_hashtag.service.failures import Json
from kg_hashtag.service.service import Service
from kg_hashtag.text.platforms import PLATFORMS
from kg_hashtag.verbs import requests
from kg_hashtag.verbs.base import VERBS
from kg_hashtag.verbs.collection_requests import MANAGING
from kg_hashtag.verbs.request import Arguments, Request

MASTODON_DAYS = 7


class NoArguments(Arguments):
    pass


class Route(NamedTuple):
    name: str
    """In the OpenAPI document and the metrics."""
    method: str
    path: str
    respond: Callable[[Service, Http, Any], Awaitable[Response]]
    """Is given the arguments, as an instance of `body` or `query`."""
    result: Any
    """The type of a JSON answer, or the media type of another."""
    body: type | None = None
    query: type = NoArguments
    is_at_root: bool = False
    """It concerns the whole service, so no collection has it."""

    @property
    def description(self) -> str | None:
        return getdoc(self.respond) or getdoc(self.body or self.query)


class OneTag(Arguments):
    """One hashtag, with its last seven days."""

    tag: requests.Tag


def all_routes() -> list[Route]:
    in_mastodons_shape = [
        _route_of(kind)._replace(
            name=f"{kind.verb}_as_mastodon",
            path=f"{API}/mastodon/{kind.verb}",
            respond=_verb_as_mastodon,
            result=list[MastodonTag],
        )
        for kind in (requests.Suggest, requests.Complete, requests.Trending, requests.Related)
    ]
    return [
        *map(_route_of, VERBS),
        *in_mastodons_shape,
        Route("tag_as_mastodon", "GET", f"{API}/mastodon/tag", _tag, MastodonTag, query=OneTag),
        Route("load", "POST", f"{API}/load", files.load, LoadReport, query=files.Upload),
        Route("loading", "GET", f"{API}/loading", files.loading, LoadEvent, query=files.Ticket),
        Route("calendar", "POST", f"{API}/calendar", calendar, Calendar, query=CalendarUpload),
        Route("export", "GET", f"{API}/export", files.export, JSON_LINES),
        Route("choices", "GET", f"{API}/choices", _choices, Choices),
        Route("health", "GET", "/health", _health, Health),
        Route("metrics", "GET", "/metrics", _metrics, "text/plain", is_at_root=True),
        *(_route_of(kind)._replace(respond=_manage, is_at_root=True) for kind in MANAGING),
    ]


def _route_of(kind: type[Request[Any]]) -> Route:
    name, path = kind.verb.replace("-", "_"), f"{API}/{kind.verb}"
    if kind.http_method == "GET":
        return Route(name, "GET", path, _verb, kind.result, query=kind)
    return Route(name, "POST", path, _verb, kind.result, body=kind)


async def _verb(service: Service, http: Http, request: Request[Any]) -> Response:
    found, headers = await service.answer(request, http.headers.get(RETRY_KEY))
    return Json(found, headers=headers)


async def _manage(service: Service, _: Http, request: Request[Any]) -> Response:
    # Not in the queue of writes: a removal waits, and a token must not be remembered for a retry.
    method = getattr(service.recommender, request.verb.replace("-", "_"))
    return Json(await run_in_threadpool(method, **values_of(request)))


async def _verb_as_mastodon(service: Service, http: Http, request: Request[Any]) -> Response:
    """As the route of the same name, but answering with Mastodon's Tag objects."""
    found, _ = await service.answer(request)
    at = vars(request).get("at")
    return Json([await _mastodon_tag(service, http, one.tag, at) for one in found])


async def _tag(service: Service, http: Http, asked: OneTag) -> Response:
    usual_spelling = (await service.answer(requests.History(asked.tag, count=1)))[0].tag
    return Json(await _mastodon_tag(service, http, usual_spelling, None))


async def _mastodon_tag(service: Service, http: Http, tag: str, at: datetime | None) -> MastodonTag:
    """It links to the page, opened at that hashtag."""
    week = requests.History(tag, "day", MASTODON_DAYS, at or datetime.now(UTC))
    history, _ = await service.answer(week)
    days = [
        MastodonDay(str(int(day.start.timestamp())), str(day.uses), str(day.authors))
        for day in reversed(history.buckets)
    ]
    return MastodonTag(tag, str(http.base_url.include_query_params(tag=tag)), days)


async def _choices(service: Service, *_: object) -> Response:
    """The methods, platforms and formats that a request may name."""
    summaries = {name: entry.summary for name, entry in METHODS.items()}
    names = {key: platform.name for key, platform in PLATFORMS.items()}
    most_bytes = service.access.max_upload_bytes
    return Json(Choices(summaries, DEFAULT_METHOD, [*names], most_bytes, names, [*FORMATS]))


async def _health(service: Service, *_: object) -> Response:
    """Answers once the service is ready. At the root it needs no token."""
    return Json(await run_in_threadpool(service.graph.health))


async def _metrics(service: Service, http: Http, _: object) -> Response:
    """For Prometheus."""
    state, kept = await run_in_threadpool(service.graph.health), service.metrics
    kept.store_revision.set(state.revision)
    kept.graph_revision.set(state.graph_revision or 0)
    return Response(
        http.scope["metrics"] + generate_latest(kept.registry), media_type=CONTENT_TYPE_LATEST
    )
