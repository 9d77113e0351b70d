"""The routes, their OpenAPI document, the page and the guards, put together."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect
from starlette.requests import Request as Http
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles

from kg_hashtag.errors import InputError, KgHashtagError
from kg_hashtag.recommender import Recommender
from kg_hashtag.records.arguments import parsed, struct_of
from kg_hashtag.records.service import JSON_LINES, RETRY_KEY, Failure
from kg_hashtag.service.failures import Json, answer_to
from kg_hashtag.service.guard import Access, Guard
from kg_hashtag.service.metrics import Stopwatch
from kg_hashtag.service.routes import Route, all_routes
from kg_hashtag.service.service import REVISION_HEADER, Service

PAGE = Path(__file__).with_name("page")


def create_app(recommender: Recommender, access: Access) -> Starlette:
    service = Service(recommender, access)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        service.graph.start()
        yield
        service.writer.close()
        service.graph.stop()

    async def translate(_: Http, error: Exception) -> Response:
        return answer_to(error, recommender.corpus.folder)

    app = Starlette(lifespan=lifespan)
    for kind in (KgHashtagError, HTTPException, Exception):
        app.add_exception_handler(kind, translate)
    for route in all_routes():
        app.add_route(route.path, partial(_respond, service, route), [route.method], route.name)
    app.add_route("/openapi.json", lambda _: Json(_openapi()))
    app.add_route("/", lambda _: FileResponse(PAGE / "index.html"))
    mimetypes.add_type("text/javascript", ".js")  # Windows may have it as plain text.
    app.mount("/page", StaticFiles(directory=PAGE))

    # The last one added is the first to see a request.
    app.add_middleware(Guard, access=access)
    if access.origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=access.origins,
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization", RETRY_KEY],
            expose_headers=[REVISION_HEADER],
        )
    app.add_middleware(Stopwatch, metrics=service.metrics)
    return app


async def _respond(service: Service, route: Route, http: Http) -> Response:
    http.scope["route_name"] = route.name
    try:
        given = await _json_body(http) if route.body else dict(http.query_params)
        kind = route.body or route.query
        return await route.respond(service, http, kind and parsed(kind, given, over_http=True))
    except ClientDisconnect as error:
        raise InputError("The request was cut short.") from error


async def _json_body(http: Http) -> dict[str, Any]:
    wanted = "The body must be a JSON object, sent as application/json"
    # A form on another site cannot send this type.
    if not http.headers.get("content-type", "").lower().startswith("application/json"):
        raise InputError(f"{wanted}.")
    try:
        # Some Windows tools begin with a byte-order mark.
        return msgspec.json.decode((await http.body()).decode("utf-8-sig"), type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"{wanted}: {error}.") from error


@cache
def _openapi() -> dict[str, Any]:
    schemas: dict[str, Any] = {}

    def described(kind: Any) -> dict[str, Any]:
        [schema], used = msgspec.json.schema_components(
            [kind], ref_template="#/components/schemas/{name}"
        )
        schemas.update(used)
        return {"application/json": {"schema": schema}}

    refusal = {"description": "The cause and the remedy.", "content": described(Failure)}
    paths = {}
    for route in all_routes():
        content = described(route.result) if route.result else {JSON_LINES: {}, "text/plain": {}}
        answers = {
            "200": {"description": "Done.", "content": content},
            "4XX": refusal,
            "5XX": refusal,
        }
        operation: dict[str, Any] = {
            "operationId": route.name,
            "description": route.description,
            "responses": answers,
        }
        if route.body:
            operation["requestBody"] = {
                "required": True,
                "content": described(struct_of(route.body, True)),
            }
        elif route.method == "POST":
            operation["requestBody"] = {
                "content": {
                    "application/octet-stream": {"schema": {"type": "string", "format": "binary"}}
                }
            }
            content[JSON_LINES] = {}
        if route.query:
            [query] = msgspec.json.schema(struct_of(route.query, True))["$defs"].values()
            operation["parameters"] = [
                {
                    "name": name,
                    "in": "query",
                    "required": name in query["required"],
                    "schema": schema,
                }
                for name, schema in query["properties"].items()
            ]
        paths[route.path] = {route.method.lower(): operation}
    about = "A service that has a token wants it as `Authorization: Bearer TOKEN`."
    info = {"title": "kg-hashtag", "version": version("kg-hashtag"), "description": about}
    return {"openapi": "3.1.0", "info": info, "paths": paths, "components": {"schemas": schemas}}
