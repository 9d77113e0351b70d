"""The arguments for a calendar, which the library, the command, HTTP and the client share."""

from collections.abc import Mapping
from dataclasses import KW_ONLY
from typing import Annotated, Any, Self

from kg_hashtag.records.arguments import Option, arguments_of
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.verbs.request import Arguments
from kg_hashtag.verbs.requests import At, Author, Ranking


class Circumstances(Arguments):
    """Of the draft, or of those in a calendar that do not give their own."""

    author: Author = None
    at: At = None


class CalendarColumns(Arguments):
    _: KW_ONLY
    captions: Annotated[
        bool, Option("Also write each finished caption, within its platform's limit.")
    ] = False
    platform_column: Annotated[str | None, Option("The column with each row's platform.")] = None


class CalendarOptions(CalendarColumns, Ranking, Circumstances):
    """What is wanted for a calendar. `platform` is for the rows that name none."""

    @classmethod
    def apart_from_reading(cls, options: Mapping[str, Any]) -> tuple[Self, ReadOptions]:
        of_reading = {name: options[name] for name in options.keys() & arguments_of(ReadOptions)}
        own = {name: value for name, value in options.items() if name not in of_reading}
        return cls(**own), ReadOptions(**of_reading)
