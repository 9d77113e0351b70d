"""A calendar comes as a file, and goes back with its hashtags. Nothing of it is stored."""

import io
from dataclasses import field, fields, make_dataclass
from functools import partial
from typing import Annotated, Any
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request as Http
from starlette.responses import Response

from kg_hashtag.errors import InputError
from kg_hashtag.readers.drafts import read_spreadsheet
from kg_hashtag.records.arguments import Option, values_of
from kg_hashtag.records.bounds import bounded
from kg_hashtag.records.calendar import Calendar
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.service.batches import in_parts
from kg_hashtag.service.failures import Json
from kg_hashtag.service.files import check_name
from kg_hashtag.service.service import Service
from kg_hashtag.verbs.calendar import Planning
from kg_hashtag.verbs.calendar_options import CalendarOptions
from kg_hashtag.verbs.request import Arguments


class _Named(Arguments):
    name: Annotated[str, Option("The file's name, without a folder.", most=255)]


CalendarUpload = make_dataclass(
    "CalendarUpload",
    [
        (one.name, one.type, field(default=one.default))
        for one in (*fields(CalendarOptions), *fields(ReadOptions), *fields(_Named))
        if one.name != "settings"  # A query cannot hold a mapping.
    ],
    kw_only=True,
)


async def calendar(service: Service, http: Http, upload: Any) -> Response:
    """Give back the spreadsheet in the body, with hashtags for each row's own platform.

    The answer is the new file or, with `Accept: application/json`, each row and the file in Base64.
    """
    options = values_of(upload)
    options["exclude"] = http.query_params.getlist("exclude")
    check_name(name := options.pop("name"))
    wanted, reading = CalendarOptions.apart_from_reading(options)
    read = partial(_read, service, await http.body(), name, wanted, reading)
    planning: Planning = await run_in_threadpool(service.readers.give_way, read)
    answers = [(await service.answer(question))[0] for question in planning.questions()]
    finish = partial(planning.finished, answers, name)
    done: Calendar = await run_in_threadpool(service.readers.give_way, finish)
    if Json.media_type in http.headers.get("accept", ""):
        return Json(done)
    return Response(
        done.content,
        headers={"Content-Disposition": f"attachment; filename*=utf-8''{quote(done.name or name)}"},
        media_type="application/octet-stream",
    )


def _read(
    service: Service, body: bytes, name: str, wanted: CalendarOptions, reading: ReadOptions
) -> Planning:
    with bounded():
        file = read_spreadsheet(io.BytesIO(body), name, reading, wanted.platform_column)
    if file is None:
        raise InputError(f"{name} is not a spreadsheet. Save the calendar as .xlsx or CSV.")
    planning = Planning(file, wanted)
    # The bound on dated drafts is for the whole calendar, not for each of its platforms.
    in_parts(planning.as_one_question(), service.recommender.corpus)
    return planning
