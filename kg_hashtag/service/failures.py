"""Errors as HTTP answers: one shape, and no word of where the server keeps its files."""

import os
import re
from pathlib import Path

import msgspec
from starlette.exceptions import HTTPException
from starlette.responses import Response

from kg_hashtag.errors import BusyError, GraphError, InputError, KgHashtagError, ServiceError
from kg_hashtag.records.service import Failure

STATUSES = {InputError: 422, BusyError: 503, GraphError: 503}
UNEXPECTED = "The service failed. Its log has the details."


class Json(Response):
    media_type = "application/json"

    def render(self, content: object) -> bytes:
        return msgspec.json.encode(content)


def failure_of(error: KgHashtagError, folder: Path) -> Failure:
    places = "|".join(re.escape(str(place)) for place in (folder.resolve(), folder.absolute()))
    message = re.sub(f"(?:{places}){re.escape(os.sep)}", "", str(error))
    # A layer may have subclasses of its own, which the client does not know.
    kind = next(one for one in type(error).__mro__ if one.__module__ == KgHashtagError.__module__)
    columns = (isinstance(error, InputError) and error.columns) or msgspec.UNSET
    return Failure(kind.__name__, re.sub(places, "the data folder", message), columns)


def answer_to(error: Exception, folder: Path) -> Json:
    if isinstance(error, KgHashtagError):
        statuses = (status for kind, status in STATUSES.items() if isinstance(error, kind))
        return Json(failure_of(error, folder), next(statuses, 500))
    if isinstance(error, HTTPException):
        return refusal(error)
    return refusal(HTTPException(500, UNEXPECTED))


def refusal(error: HTTPException) -> Json:
    kind = InputError if error.status_code in (413, 422) else ServiceError
    return Json(Failure(kind.__name__, error.detail), error.status_code, error.headers)
