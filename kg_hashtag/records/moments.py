"""Time as the store and the index keep it: whole microseconds since 1970, UTC."""

import time
from datetime import UTC, datetime, timedelta

SECOND = 1_000_000
HOUR = 3600 * SECOND
DAY = 24 * HOUR

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_WIDEST_ZONE = 14 * HOUR


def to_moment(when: datetime) -> int:
    return ((when if when.tzinfo else when.replace(tzinfo=UTC)) - _EPOCH) // _MICROSECOND


def to_datetime(moment: int) -> datetime:
    return _EPOCH + timedelta(microseconds=int(moment))


def now() -> int:
    return time.time_ns() // 1000


def end_of_present() -> int:
    """Posts dated before this have happened: a local time read as UTC can seem hours ahead."""
    return now() + _WIDEST_ZONE
