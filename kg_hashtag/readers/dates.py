"""Dates as exports and people write them, with no guess between day and month."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import cache, lru_cache
from typing import cast
from zoneinfo import ZoneInfo, available_timezones

from kg_hashtag.errors import InputError
from kg_hashtag.readers.columns import BLANKS
from kg_hashtag.readers.problems import BAD_DATE, Found, Item, bad, located, shown
from kg_hashtag.records.moments import to_datetime
from kg_hashtag.records.posts import Record

MAX_WAITING_RECORDS = 200_000
"""How far to read on for a date that shows the order of day and month."""

MONTH = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
_MONTH_NUMBER = {name: f"{number:02}" for number, name in enumerate(MONTH.split("|"), 1)}
_AMERICAN_ZONES = {"ET": "New_York", "CT": "Chicago", "MT": "Denver", "PT": "Los_Angeles"}
"""Short for standard or daylight time, whichever holds, and so not in the tz database."""
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)

_NO_DATE = {*BLANKS, "tbd", "tba", "?", "none", '""'}
_NUMBER = re.compile(r"\d+([.,]\d+)?([eE]\+?\d+)?")
_TIME_WITH_POINT = re.compile(r"(?<=\d )(\d\d?)\.([0-5]\d)()$")
_TIME = re.compile(r"(?<![\d:])(\d\d?):([0-5]\d)(?::([0-6]\d(?:[.,]\d+)?))?(?![\d:])")
# With the weekday before it, in any language
_IN_FIGURES = re.compile(
    r"(?:^[^\W\d]+\.?,? |(?<![\d:]))"
    r"(\d{4}|\d\d?)[-/.年 ] ?(\d\d?)[-/.月 ] ?(\d{4}|\d\d?)(?![\d:])[.日]?"
)
_MONTH_IS_CLEAR = re.compile(rf"\d{{8}}[T ,]|{MONTH}", re.I)
# dateutil reads "GMT+2" as POSIX does, as two hours behind.
_NOISE = re.compile(r"(GMT|UTC) ?(?=[+-]\d)|\(.*\)|·")


class AmbiguousDateError(ValueError):
    """Day and month could be either way round."""


class UnclearZoneError(ValueError):
    """An abbreviation with several meanings, such as IST, or with none."""


def dated(items: Iterable[Item], name: str, day_first: bool | None) -> Iterator[Record]:
    """In order. From an ambiguous date on, records wait until another date settles it."""
    dates = Dates(day_first)
    waiting: list[Record | Found] = []

    def finished(item: Record | Found) -> Record | Found:
        if not isinstance(item, Found):
            return item
        try:
            item.post.created_at = dates.parse(item.date)
        except AmbiguousDateError:
            return item
        except UnclearZoneError as error:
            detail = f"the zone {error} is unknown or ambiguous; write its offset, such as +05:30"
            return bad(name, item.place, detail, BAD_DATE)
        except ValueError:
            detail = f"{shown(item.date)} is not a date such as 2024-01-31 17:30"
            return bad(name, item.place, detail, BAD_DATE)
        if dates.is_contradicted:
            raise InputError(
                f"{located(name, item.place)}: {shown(item.date)} has day and month the other way"
                " round from earlier dates. Correct the file, or give --day-first or --month-first."
            )
        return item.post

    for item in items:
        record = item.post if type(item) is Found and item.date is None else finished(item)
        if not waiting and not isinstance(record, Found):
            yield record
            continue
        waiting.append(record)
        if dates.knows_order:
            yield from cast(Iterator[Record], map(finished, waiting))
            waiting = []
        elif len(waiting) > MAX_WAITING_RECORDS:
            break
    if waiting and isinstance(first := waiting[0], Found):
        raise InputError(
            f"{located(name, first.place)}: {shown(first.date)} could have the day or the month"
            " first. Give --day-first or --month-first."
        )


class Dates:
    """The dates of one file. One such as 27/01/2024 shows how to read 01/02/2024."""

    def __init__(self, day_first: bool | None = None) -> None:
        self._given = day_first
        self._seen: set[bool] = set()
        self._relied_on_order = False
        self._half_day = lru_cache(maxsize=2**14)(self._start_of)

    @property
    def knows_order(self) -> bool:
        return self._given is not None or len(self._seen) == 1

    @property
    def is_contradicted(self) -> bool:
        """Whether a date was read in an order that another date has since gone against."""
        return self._relied_on_order and len(self._seen) > 1

    def parse(self, value: object) -> datetime:
        """In UTC unless the value says otherwise. Raises ValueError."""
        try:
            when = self._parse(value)
            if when.tzinfo is None:
                return when.replace(tzinfo=UTC)
            when.astimezone(UTC)  # Fails for an offset of over a day, or past the calendar's end.
        except ArithmeticError as error:
            raise ValueError(value) from error
        return when

    def _parse(self, value: object) -> datetime:
        """dateutil takes 20 µs for a date, as long as the rest of a post's load. So it is shown
        each layout once: the time, and a day that is in figures, are put in afterwards."""
        if isinstance(value, datetime):
            return value
        if not isinstance(value, str | int | float | date) or len(text := str(value)) > 100:
            raise ValueError(value)
        if text[4:5] == "-":
            with suppress(ValueError):
                return datetime.fromisoformat(text)
        if len(text) == 30:
            with suppress(ValueError):
                return from_x(text)
        if text[:1] in ("'", '"'):  # As a table made from JSON may keep them.
            return self._parse(text.strip("'\""))
        text = " ".join(text.split())
        if _NUMBER.fullmatch(text):
            return _from_number(float(text.replace(",", ".")))
        if not (time := _TIME.search(text) or _TIME_WITH_POINT.search(text)):
            return self._half_day(text)
        half, hour = divmod(int(time[1]), 12)
        start = self._half_day(f"{text[: time.start()]}{12 * half}:00{text[time.end() :]}")
        seconds = float(time[3].replace(",", ".")) if time[3] else 0
        return start + timedelta(0, 3600 * hour + 60 * int(time[2]) + seconds)

    def _start_of(self, text: str) -> datetime:
        if not (figures := _IN_FIGURES.search(text)):
            return _by_dateutil(text)
        any_day = _by_dateutil(f"{text[: figures.start()]}1 Jan 2000 {text[figures.end() :]}")
        return datetime.combine(self._day(*figures.groups()), any_day.timetz())

    def _day(self, first: str, second: str, last: str) -> date:
        if len(first) == 4:
            return date(int(first), int(second), int(last))
        year = int(last) + (0 if len(last) == 4 else 1900 if int(last) > 68 else 2000)
        day, month = int(first), int(second)
        day_first = self._given
        if day_first is None and day != month:
            if max(day, month) > 12:
                when = date(year, min(day, month), max(day, month))
                self._seen.add(day > month)
                return when
            if not self.knows_order:
                raise AmbiguousDateError
            [day_first], self._relied_on_order = self._seen, True
        return date(year, month, day) if day_first else date(year, day, month)


def is_undated(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and cell.strip().lower() in _NO_DATE)


def is_date(cell: object) -> bool:
    """With day and month in either order."""
    try:
        Dates().parse(cell)
    except ValueError as error:
        return isinstance(error, AmbiguousDateError)
    return True


def from_x(text: str) -> datetime:
    """X's own form, "Mon Jun 10 09:00:00 +0000 2024", or the ISO form of its other formats.

    dateutil would double the time to load an archive.
    """
    if len(text) == 30 and (month := _MONTH_NUMBER.get(text[4:7])):
        text = f"{text[26:]}-{month}-{text[8:10]}T{text[11:19]}{text[20:25]}"
    return datetime.fromisoformat(text)


def _from_number(number: float) -> datetime:
    if 20_000 < number < 80_000:  # A spreadsheet's count of days, 1954 to 2119.
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if 1900_01_01 <= number <= 2099_12_31:
        return datetime.fromisoformat(str(int(number)))
    if 1900_01_01_000000 <= number <= 2099_12_31_235959:
        return datetime.strptime(str(int(number)), "%Y%m%d%H%M%S")
    for per_second in (1, 10**3, 10**6, 10**9):
        if 1e8 < number / per_second < 1e10:  # 1973 to 2286
            return to_datetime(round(number * (10**6 / per_second)))
    raise ValueError(number)


@lru_cache(maxsize=2**14)
def _by_dateutil(text: str) -> datetime:
    from dateutil.parser import parse

    text = _NOISE.sub("", text)
    when = parse(text, default=datetime.min, tzinfos=_zone)
    # dateutil fills in whatever is missing: the year 1, a day in the first week, or a guess.
    has_day = when.day > 7 or when == parse(text, default=datetime(1, 1, 15), tzinfos=_zone)
    if when.year == 1 or not has_day or not _MONTH_IS_CLEAR.search(text):
        raise ValueError(text)
    return when


def _zone(name: str | None, offset: int | None) -> tzinfo | int:
    """A zone, or its seconds ahead of UTC."""
    if name is None or offset is not None:
        return offset or 0
    if name in _AMERICAN_ZONES:
        return ZoneInfo(f"America/{_AMERICAN_ZONES[name]}")
    if name not in _usual_offsets():
        raise UnclearZoneError(name)
    return _usual_offsets()[name]


@cache
def _usual_offsets() -> dict[str | None, int]:
    """What each abbreviation means in at least two thirds of the tz database's zones with it."""
    uses: dict[str | None, Counter[int]] = defaultdict(Counter)
    for zone in map(ZoneInfo, available_timezones()):
        for when in (datetime(2024, 1, 15, tzinfo=zone), datetime(2024, 7, 15, tzinfo=zone)):
            uses[when.tzname()][int((when.utcoffset() or timedelta()).total_seconds())] += 1
    return {
        name: offset
        for name, offsets in uses.items()
        for offset, zones in offsets.items()
        if 3 * zones >= 2 * offsets.total()
    }
