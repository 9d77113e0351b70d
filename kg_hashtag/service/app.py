"""The routes and the page, put together."""

import json
import mimetypes
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.requests import Request as Http
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles

from kg_hashtag.disk.collections import Collections
from kg_hashtag.errors import InputError, KgHashtagError
from kg_hashtag.records.arguments import parsed
from kg_hashtag.service import files
from kg_hashtag.service.background_refresh import BackgroundRefresh
from kg_hashtag.service.collection_refresh import CollectionRefresh
from kg_hashtag.service.failures import Json, answer_to
from kg_hashtag.service.guard import wrong_token
from kg_hashtag.service.open_collections import OpenCollections
from kg_hashtag.service.openapi import openapi_document
from kg_hashtag.service.routes import Route, all_routes
from kg_hashtag.service.service import Service

PAGE = Path(__file__).with_name("page")
_JSON_TYPE = re.compile(r"application/([\w.-]+\+)?json", re.IGNORECASE)


def create_app(service: Service) -> Starlette:
    home, collections = service.recommender.home, OpenCollections(service)
    feeds = BackgroundRefresh(service.recommender.own_corpus.store), CollectionRefresh(home)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        service.graph.start()
        for refresh in feeds:
            refresh.start()
        Collections(home).finish_removals()
        yield
        for refresh in feeds:
            refresh.stop()
        await collections.close()
        service.writer.close()
        service.graph.stop()

    async def translate(_: Http, error: Exception) -> Response:
        return answer_to(error, home)

    app = Starlette(lifespan=lifespan)
    for kind in (KgHashtagError, HTTPException, Exception):
        app.add_exception_handler(kind, translate)
    for route in all_routes():
        respond = partial(_respond, service, collections, route)
        app.add_route(route.path, respond, [route.method], route.name)
    app.add_route("/openapi.json", lambda http: Json(openapi_document(http.scope["root_path"])))
    app.add_route("/", _page)
    mimetypes.add_type("text/javascript", ".js")  # Windows may have it as plain text.
    app.mount("/page", StaticFiles(directory=PAGE))
    return app


async def _page(http: Http) -> Response:
    http.scope["route_name"] = "page"
    return FileResponse(PAGE / "index.html")


async def _respond(
    root: Service, collections: OpenCollections, route: Route, http: Http
) -> Response:
    http.scope["route_name"] = route.name
    if (name := http.scope["collection"]) and route.is_at_root:
        raise HTTPException(404, f"A collection has no {route.path}. Ask at the service's root.")
    async with _arrived(route, http) as asked:
        if not name:
            return await route.respond(root, http, asked)
        return await collections.answer(name, partial(_respond_within, route, http, asked))


async def _respond_within(route: Route, http: Http, asked: object, service: Service) -> Response:
    """Within a collection."""
    if (recommender := service.recommender).own_corpus.is_temporary:
        await run_in_threadpool(recommender.find_collection)
    # Again, now that it cannot be removed: the request may have waited for just that.
    if (token := http.scope["own_token"]) and (
        recommender.own_corpus.is_temporary
        or not Collections(recommender.home).admits(http.scope["collection"], token)
    ):
        raise wrong_token()
    return await route.respond(service, http, asked)


@asynccontextmanager
async def _arrived(route: Route, http: Http) -> AsyncIterator[object]:
    """The arguments, once the whole body is here: a slow caller must keep no collection open."""
    try:
        if route.body:
            yield parsed(route.body, await _json_body(http))
            return
        asked: object = parsed(route.query, http.query_params)
        if isinstance(asked, files.Upload):
            async with files.received(http, asked):
                yield asked
        else:
            if route.method == "POST":
                await http.body()
            yield asked
    except ClientDisconnect as error:
        raise InputError("The request was cut short.") from error


async def _json_body(http: Http) -> dict[str, Any]:
    wanted = "The body must be a JSON object, sent as application/json"
    # A form on another site cannot send this type.
    if not _JSON_TYPE.match(http.headers.get("content-type", "")):
        raise InputError(f"{wanted}.")
    body = await http.body()
    try:
        # Windows tools may write a byte-order mark, or UTF-16.
        return msgspec.json.decode(body.decode(json.detect_encoding(body)), type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"{wanted}: {error}.") from error
