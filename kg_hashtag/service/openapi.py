"""The OpenAPI document: the table of routes, with msgspec's schemas of their types."""

from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec

from kg_hashtag.records.arguments import struct_of
from kg_hashtag.records.service import JSON_LINES, RETRY_KEY, Failure
from kg_hashtag.service.routes import Route, all_routes
from kg_hashtag.verbs.request import Change

Section = dict[str, Any]

_ABOUT = (
    "A service that has a token wants it as `Authorization: Bearer TOKEN`."
    " Each collection has its own routes under `/c/NAME`, and may have its own token."
)
_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
_TIMES = {"at", "created_at", "edited_at", "first_post", "last_post", "last_used", "start"}


def openapi_document(prefix: str = "") -> Section:
    """Of the service, or of the collection under this prefix."""
    return _document(False) | {"servers": [{"url": prefix}]} if prefix else _document(True)


@cache
def _document(is_of_root: bool) -> Section:
    schemas: Section = {}
    routes = [route for route in all_routes() if is_of_root or not route.is_at_root]
    paths = {route.path: {route.method.lower(): _operation(route, schemas)} for route in routes}
    info = {"title": "kg-hashtag", "version": version("kg-hashtag"), "description": _ABOUT}
    return {"openapi": "3.1.0", "info": info, "paths": paths, "components": {"schemas": schemas}}


def _operation(route: Route, schemas: Section) -> Section:
    def json_of(kind: Any) -> Section:
        place = "#/components/schemas/{name}"
        [schema], used = msgspec.json.schema_components([kind], ref_template=place)
        schemas.update({name: _with_times(one) for name, one in used.items()})
        return {"application/json": {"schema": schema}}

    content = {route.result: {}} if isinstance(route.result, str) else json_of(route.result)
    refusal = {"description": "The cause and the remedy.", "content": json_of(Failure)}
    answer = {"description": "The result.", "content": content}
    operation: Section = {
        "operationId": route.name,
        "description": route.description,
        "parameters": _parameters(route),
        "responses": {"200": answer, "4XX": refusal, "5XX": refusal},
    }
    if route.body:
        operation["requestBody"] = {
            "required": True,
            "content": json_of(struct_of(route.body, over_http=True)),
        }
    elif route.method == "POST":  # An upload, which may be answered with its progress or a file.
        operation["requestBody"] = {"content": _FILE}
        content |= {JSON_LINES: {}} if route.name == "load" else _FILE
    return operation


def _parameters(route: Route) -> list[Section]:
    if route.body and issubclass(route.body, Change):
        return [{"name": RETRY_KEY, "in": "header", "schema": {"type": "string"}}]
    [query] = msgspec.json.schema(struct_of(route.query, over_http=True))["$defs"].values()
    return [
        {"name": name, "in": "query", "required": name in query["required"], "schema": schema}
        for name, schema in _with_times(query)["properties"].items()
    ]


def _with_times(record: Section) -> Section:
    """msgspec describes a time that may lack a zone as any text."""
    for name in _TIMES.intersection(record.get("properties", ())):
        field = record["properties"][name]
        field.get("anyOf", [field])[0]["format"] = "date-time"
    return record
