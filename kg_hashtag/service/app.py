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
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.requests import Request as Http
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles

from kg_hashtag.errors import InputError, KgHashtagError
from kg_hashtag.records.arguments import parsed
from kg_hashtag.service.failures import Json, answer_to
from kg_hashtag.service.openapi import openapi_document
from kg_hashtag.service.routes import Route, all_routes
from kg_hashtag.service.service import Service

PAGE = Path(__file__).with_name("page")
_JSON_TYPE = re.compile(r"application/([\w.-]+\+)?json", re.IGNORECASE)


def create_app(service: Service) -> Starlette:
    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        service.graph.start()
        service.feeds.start()
        yield
        service.feeds.stop()
        service.writer.close()
        service.graph.stop()

    async def translate(_: Http, error: Exception) -> Response:
        return answer_to(error, service.recommender.own_corpus.folder)

    app = Starlette(lifespan=lifespan)
    for kind in (KgHashtagError, HTTPException, Exception):
        app.add_exception_handler(kind, translate)
    for route in all_routes():
        app.add_route(route.path, partial(_respond, service, route), [route.method], route.name)
    app.add_route("/openapi.json", lambda _: Json(openapi_document()))
    app.add_route("/", _page)
    mimetypes.add_type("text/javascript", ".js")  # Windows may have it as plain text.
    app.mount("/page", StaticFiles(directory=PAGE))
    return app


async def _page(http: Http) -> Response:
    http.scope["route_name"] = "page"
    return FileResponse(PAGE / "index.html")


async def _respond(service: Service, route: Route, http: Http) -> Response:
    http.scope["route_name"] = route.name
    try:
        if route.body:
            asked: object = parsed(route.body, await _json_body(http))
        else:
            asked = parsed(route.query, http.query_params)
        return await route.respond(service, http, asked)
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
