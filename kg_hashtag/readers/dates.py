"""Dates as exports and people write them, with no guess between day and month."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

from kg_hashtag.records.moments import to_datetime

_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
_MONTH_NUMBER = {name: f"{number:02}" for number, name in enumerate(_MONTHS.split(), 1)}
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3))
# Only abbreviations that mean one thing: IST, BST and CST each name several zones.
_ZONE_HOURS = {
    "UTC": 0, "GMT": 0, "Z": 0, "CET": 1, "CEST": 2, "JST": 9,
    "EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}  # fmt: skip

_NUMBER = re.compile(r"\d+([.,]\d+)?([eE]\+?\d+)?")
_IN_FIGURES = re.compile(
    r"(?:[^\W\d]+\.?,? )?(\d{4}|\d\d?)[-/.年 ] ?(\d\d?)[-/.月 ] ?(\d{4}|\d\d?)[.日]?"
)
_CLOCK = re.compile(
    r"""
    (?:T|\b) (?P<hour>\d\d?)
    (?: :(?P<minute>\d\d) (?: :(?P<second>\d\d(?:\.\d+)?) )? | (?=[ ]?[aApP]\.?[mM]) )
    (?: [ ]?(?P<half>[aApP])\.?[mM]\.? )?
    (?: [ ]?(?P<zone>[A-Z]{1,4})\b )?
    (?: [ ]?(?P<sign>[+-])(?P<zone_hours>\d\d?):?(?P<zone_minutes>\d\d)? )?
    (?: [ ]\(.*\) )?
    """,
    re.VERBOSE,
)
_CLOCK_WITH_POINT = re.compile(r"(?<=\d \d\d)\.(?=\d\d$)|(?<=\d \d)\.(?=\d\d$)")
_MONTH_NAME = re.compile(_MONTHS.replace(" ", "|"), re.IGNORECASE)


class AmbiguousDateError(ValueError):
    """Day and month could be either way round."""


class Dates:
    """The dates of one file. One such as 27/01/2024 shows how to read 01/02/2024."""

    def __init__(self, day_first: bool | None = None) -> None:
        self._given = day_first
        self._seen: set[bool] = set()
        self._relied_on_order = False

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
        if isinstance(value, datetime):
            return value
        if not isinstance(value, str | int | float | date) or len(text := str(value)) > 100:
            raise ValueError(value)
        if text[4:5] == "-":
            with suppress(ValueError):
                return datetime.fromisoformat(text)
        text = " ".join(text.split())
        if _NUMBER.fullmatch(text):
            return _from_number(float(text.replace(",", ".")))
        with suppress(ValueError):
            return from_x(text)
        text = _CLOCK_WITH_POINT.sub(":", text)
        if clock := _CLOCK.search(text):
            text = (text[: clock.start()] + text[clock.end() :]).strip(" ,·-")
        figures = _IN_FIGURES.fullmatch(text)
        day = self._day(*figures.groups()) if figures else _day_in_words(text)
        return _at(day, clock) if clock else day

    def _day(self, first: str, second: str, last: str) -> datetime:
        if len(first) == 4:
            return datetime(int(first), int(second), int(last))
        year = int(last) + (0 if len(last) == 4 else 1900 if int(last) > 68 else 2000)
        day, month = int(first), int(second)
        day_first = self._given
        if day_first is None and day != month:
            if max(day, month) > 12:
                when = datetime(year, min(day, month), max(day, month))
                self._seen.add(day > month)
                return when
            if not self.knows_order:
                raise AmbiguousDateError
            [day_first], self._relied_on_order = self._seen, True
        return datetime(year, month, day) if day_first else datetime(year, day, month)


def from_x(text: str) -> datetime:
    """X's own form, "Mon Jun 10 09:00:00 +0000 2024", or the ISO form of its other formats."""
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


def _at(day: datetime, clock: re.Match[str]) -> datetime:
    hour, minute = int(clock["hour"]), int(clock["minute"] or 0)
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] in "pP" else 0)
    if (zone := clock["zone"] or "UTC") not in _ZONE_HOURS:
        raise ValueError(zone)
    ahead = 60 * int(clock["zone_hours"] or 0) + int(clock["zone_minutes"] or 0)
    ahead = (-ahead if clock["sign"] == "-" else ahead) + 60 * _ZONE_HOURS[zone]
    seconds = float(clock["second"] or 0) - 60 * ahead
    return day.replace(hour=hour, minute=minute) + timedelta(seconds=seconds)


@lru_cache(maxsize=2**14)
def _day_in_words(text: str) -> datetime:
    from dateutil import parser

    # With no name of a month to go by, dateutil would guess.
    if not _MONTH_NAME.search(text):
        raise ValueError(text)
    # A default fills in whatever is missing, so a whole date is one that two defaults agree on.
    first, second = (parser.parse(text, default=default, ignoretz=True) for default in _DEFAULTS)
    if first != second:
        raise ValueError(text)
    return first
