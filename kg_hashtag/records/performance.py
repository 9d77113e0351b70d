"""How the posts with a hashtag did, against their authors' other posts."""

from dataclasses import dataclass
from typing import Literal

Measure = Literal["likes", "reposts"]
Verdict = Literal["better", "worse", "unclear"]


@dataclass(slots=True)
class TagPerformance:
    """A hashtag's posts, each set against the same author's posts of about the same time."""

    tag: str
    """The display spelling, without `#`."""
    posts: int
    beats: float
    """The share of those other posts that its posts beat, a tie counting half. 0.5 is usual."""
    low: float
    high: float
    """The interval of `beats`: 95%, and wider for the number of hashtags that were tested."""
    verdict: Verdict
    """`unclear` if the interval holds 0.5."""


@dataclass(slots=True)
class Performance:
    """Hashtags by how their posts did. It shows association, and not cause."""

    measure: Measure
    hashtags: list[TagPerformance]
    """Those with the most evidence either way, the best first."""
    posts: int
    """How many posts could be compared, tagged or not."""
    tested: int
    """How many hashtags are on enough of them."""
    note: str
    """How to read the list, or why it is empty."""
