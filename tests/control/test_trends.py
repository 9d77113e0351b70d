"""`trending` and `history`."""

from datetime import UTC, datetime, timedelta

import pytest

from kg_hashtag import Post
from kg_hashtag.errors import InputError

MONDAY = datetime(2024, 5, 20, tzinfo=UTC)
HOUR, DAY = timedelta(hours=1), timedelta(days=1)


def counts(history):
    return [(bucket.start, bucket.uses, bucket.authors) for bucket in history.buckets]


def test_a_trend_is_a_rise_among_many_authors(recommender):
    recommender.add(
        Post("#always", f"writer{number}", MONDAY - day * DAY)
        for day in range(60)
        for number in range(10)
    )
    recommender.add(Post("#eclipse", f"writer{number}", MONDAY) for number in range(8))
    recommender.add(Post(f"{number} #buynow", "bot", MONDAY) for number in range(30))
    recommender.add([Post("#once", "ann", MONDAY), Post("#future", "ann", datetime(2099, 1, 1))])
    trends = [(each.tag, each.uses, each.authors, each.expected) for each in recommender.trending()]
    assert trends == [("eclipse", 8, 8, 0), ("buynow", 30, 1, 0)]
    assert recommender.trending(at=MONDAY) == recommender.trending(at=MONDAY + 30 * DAY) == []


def test_a_post_with_thirty_tags_counts_less_for_each(recommender):
    crowd = " ".join(f"#crowd{number}" for number in range(30))
    recommender.add(Post(crowd, f"writer{number}", MONDAY) for number in range(6))
    recommender.add(Post("#crowded", f"writer{number}", MONDAY) for number in range(2))
    assert recommender.trending()[0].tag == recommender.complete("crowd")[0].tag == "crowded"


def test_expected_uses_are_whole_where_posts_are_crowded(recommender):
    crowd = " ".join(f"#crowd{number}" for number in range(30))
    recommender.add(Post(text, "ann", MONDAY - 30 * DAY) for text in (crowd, "#other"))
    recommender.add(Post(crowd, f"writer{number}", MONDAY) for number in range(4))
    [trend] = recommender.trending(k=1)
    assert (trend.uses, trend.expected) == (4, 2)


def test_without_dates_the_last_posts_are_the_present(recommender):
    recommender.add(Post(f"{number} #{'new' if number > 85 else 'old'}") for number in range(90))
    assert [each.tag for each in recommender.trending()] == ["new"]
    assert recommender.history("new").buckets == []


def test_undated_posts_are_not_counted_under_their_neighbours_date(recommender):
    recommender.add(Post("#rain", f"writer{number}", MONDAY) for number in range(2))
    recommender.add(Post(f"{number} #rain #timeless", f"writer{number}") for number in range(9))
    assert [(each.tag, each.uses) for each in recommender.trending()] == [("rain", 2)]
    assert counts(recommender.history("rain", "day", 1)) == [(MONDAY, 2, 2)]
    assert counts(recommender.history("timeless", "day", 1)) == [(MONDAY, 0, 0)]


def test_a_date_borrowed_from_an_untagged_post_is_not_charted(recommender):
    recommender.add([Post("no tags", "ann", MONDAY), Post("one #rain"), Post("two #rain")])
    assert recommender.history("rain").buckets == recommender.trending(at=MONDAY + DAY) == []


def test_history_counts_uses_and_distinct_authors(recommender):
    recommender.add(
        [
            Post("one #Rain #rain", "ann", MONDAY - 2 * DAY),
            Post("two #rain", "ann", MONDAY),
            Post("three #rain", "@Ann", MONDAY + HOUR),
            Post("four #rain", None, MONDAY + 2 * HOUR),
            Post("five #rain", "bob", MONDAY + 3 * HOUR),
        ]
    )
    daily = [(MONDAY - 2 * DAY, 1, 1), (MONDAY - DAY, 0, 0), (MONDAY, 4, 2)]
    assert counts(recommender.history("#RAIN", "day", 3)) == daily
    assert counts(recommender.history("rain", "week", 2)) == [(MONDAY - 7 * DAY, 1, 1), daily[2]]
    assert counts(recommender.history("rain", "month", 1)) == [(MONDAY.replace(day=1), 5, 2)]
    assert counts(recommender.history("rain", "day", 1, MONDAY + HOUR)) == [(MONDAY, 1, 1)]
    assert counts(recommender.history("unknown", "day", 1)) == [(MONDAY, 0, 0)]
    assert [recommender.history("rain", count=n).period for n in (3, 2)] == ["day", "week"]


@pytest.mark.parametrize("at", [datetime.min, datetime.max])
@pytest.mark.parametrize("period", ["hour", "week", "year"])
def test_the_ends_of_the_calendar(recommender, at, period):
    assert recommender.history("rain", period, 1000, at).buckets[-1].start.year == at.year


def test_bad_arguments_are_named(recommender):
    for call in [
        lambda: recommender.trending(days=0),
        lambda: recommender.trending(days=float("nan")),
        lambda: recommender.trending(k=0),
        lambda: recommender.history("rain", "fortnight"),
        lambda: recommender.history("rain", count=10**9),
        lambda: recommender.history(""),
        lambda: recommender.complete(None),
        lambda: recommender.complete("a", text=None),
    ]:
        with pytest.raises(InputError):
            call()
