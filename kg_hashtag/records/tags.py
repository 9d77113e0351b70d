"""What is known of a hashtag's use. Every `tag` is a display spelling, without `#`."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from kg_hashtag.records.performance import TagPerformance

Period = Literal["hour", "day", "week", "month", "year"]
Order = Literal["uses", "newest", "name"]
Direction = Literal["rising", "steady", "falling", "quiet"]


@dataclass(slots=True)
class Completion:
    """A hashtag that begins with what was typed."""

    tag: str
    score: float
    """From 0 to 1: its share of the evidence for all hashtags with the prefix."""
    uses: int


@dataclass(slots=True)
class Trend:
    """A hashtag that is used more than usual."""

    tag: str
    score: float
    """How far its use exceeds the expected, in standard deviations."""
    uses: int
    authors: int
    expected: float
    """The uses it would have had at its earlier share of posts."""


@dataclass(slots=True)
class Bucket:
    """One hour, day, week, month or year of a hashtag, in UTC. Weeks begin on Monday."""

    start: datetime
    uses: int
    authors: int
    """Distinct known authors."""


@dataclass(slots=True)
class History:
    """A hashtag's use over time."""

    tag: str
    period: Period
    buckets: list[Bucket]
    """Oldest first, with the empty ones."""
    uses: int = 0
    """With the undated ones and those before the first bucket. 0 for a hashtag that no post has."""


@dataclass(slots=True)
class TagSummary:
    """One of the posts' hashtags."""

    tag: str
    uses: int
    last_used: datetime | None
    """None if its newest post has no date."""
    recent_uses: int
    trend: Direction | None
    """The recent uses against those before. None if no post is older than the recent ones."""
    performance: TagPerformance | None
    """By likes. None if too few of its posts have any."""
