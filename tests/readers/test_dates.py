from datetime import UTC, datetime

import pytest

from kg_hashtag.errors import InputError
from kg_hashtag.readers.dates import Dates

EVENING = datetime(2024, 1, 27, 17, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "written",
    [
        "2024-01-27T17:30:00Z",
        "2024-01-27 18:30 +0100",
        "2024-01-27 17:30:00 UTC",
        "2024/1/27 17:30",
        "2024年1月27日 17:30",
        "20240127T173000Z",
        "20240127173000",
        "27.01.2024, 17:30",
        "27-01-24 17.30",
        "1/27/2024 5:30 PM",
        "1/27/24 5:30\u202fp.m.",
        "1/27/2024 12:30 PM EST",
        "2024-01-27 12:30 CDT",
        "2024-01-27 11:30:00 AM CST",
        "27.01.2024 18:30 CET",
        "28 Jan 2024 02:30 JST",
        "27 Jan 2024 23:00 IST +0530",
        "1/27/2024 9:30 AM PT",
        "Sat 27/01/2024 17:30",
        "sam. 27/01/2024 17:30:00,000",
        "Sat Jan 27 12:30:00 EST -0500 2024",
        "27 January 2024 17:30",
        "27-Jan-24 17:30",
        "January 27th, 2024 at 5:30pm",
        "Sat Jan 27 17:30:00 +0000 2024",
        "Sat Jan 27 2024 19:30:00 GMT+0200 (Eastern European Time)",
        "Sat, 27 Jan 2024 17:30:00 GMT",
        "5:30 PM · Jan 27, 2024",
        "17:30 27/01/2024",
        "Sat Jan 27 17:30:00 2024",
        "27/01/2024 23:00:00.000 +05:30",
        1706376600,
        "1706376600000",
        45318.729166667,
    ],
)
def test_spellings_of_one_moment(written):
    assert Dates().parse(written) == EVENING


@pytest.mark.parametrize("layout", ["%m/%d/%Y %I:%M:%S %p", "%d %B %Y, %H:%M:%S", "%Y/%m/%d %X"])
def test_every_hour_of_a_day(layout):
    dates, times = Dates(), [EVENING.replace(hour=hour, second=59) for hour in range(24)]
    assert [dates.parse(time.strftime(layout)) for time in times] == times


def test_days_without_a_time():
    assert Dates().parse("Sat, Sep 26, 2026") == datetime(2026, 9, 26, tzinfo=UTC)
    assert Dates().parse("1 Jan 2026") == datetime(2026, 1, 1, tzinfo=UTC)
    assert Dates().parse("03/03/2026") == datetime(2026, 3, 3, tzinfo=UTC)


@pytest.mark.parametrize(
    "written",
    [
        "soon",
        "17:30",
        "March 2024",
        "March 5",
        "Sat March 2024",
        "2024",
        "31/02/2024",
        "2024-13-01",
        "0001-01-01T00:00+05:00",
        "1e999",
        "Jan 1e308 2024",
        "27/01/2024 25:00",
        True,
        [2024],
    ],
)
def test_nothing_is_made_up_for_what_is_no_date(written):
    with pytest.raises(ValueError):
        Dates().parse(written)


def test_an_american_zone_follows_daylight_time():
    for written in ("7/27/2024 1:30 PM ET", "Jul 27, 2024 12:30 CT"):
        assert Dates().parse(written) == EVENING.replace(month=7)


@pytest.mark.parametrize("zone", ["IST", "XYZ"])
def test_an_unclear_zone_is_never_guessed(records, zone):
    _, unclear = records(f"text,date\na,2024-01-27 17:30\nb,2024-01-27 17:30 {zone}\n")
    assert (unclear.reason, unclear.line) == ("bad date", 3)
    assert f"the zone {zone} is unknown or ambiguous; write its offset" in unclear.detail


def months(posts, dates, **options):
    content = "text,date\n" + "".join(f"post,{date}\n" for date in dates)
    return [post.created_at.month for post in posts(content, **options)]


def test_day_and_month_are_never_guessed(posts):
    dates = ["2024-06-01", "01/02/2024", "03/04/2024"]
    with pytest.raises(InputError, match=r"line 3: '01/02/2024'.*--day-first or --month-first"):
        months(posts, dates)
    assert months(posts, dates, day_first=True) == [6, 2, 4]
    assert months(posts, dates, day_first=False) == [6, 1, 3]


def test_a_later_date_settles_the_order_of_earlier_ones(posts):
    assert months(posts, ["01/02/2024", "2024-06-01", "27/03/2024", "05/04/2024"]) == [2, 6, 3, 4]
    assert months(posts, ["01/02/2024", "03/27/2024"]) == [1, 3]


@pytest.mark.parametrize(
    "dates",
    [["27/01/2024", "01/02/2024", "01/27/2024"], ["27/01/2024", "01/27/2024", "01/02/2024"]],
)
def test_a_file_with_both_orders_settles_nothing(posts, dates):
    with pytest.raises(InputError, match="--day-first"):
        months(posts, dates)
