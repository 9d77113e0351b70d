"""The answer to a draft."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Kind = Literal["topic", "habit", "new"]


@dataclass(slots=True)
class Suggestion:
    """A hashtag for a draft."""

    tag: str
    """The display spelling, without `#`."""
    score: float
    """For the default method, the probability that the draft's author would use the tag."""
    reasons: tuple[str, ...] = ()
    """Plain sentences, filled in when `explain=True`."""
    kind: Kind = "topic"
    """`topic`: used before, and about this draft. `habit`: the author adds it whatever the post
    says. `new`: in none of the posts."""


@dataclass(slots=True)
class Room:
    """A draft against a platform's limits, as that platform counts."""

    platform: str
    """Its name as people write it."""
    limit: int
    left: int
    """Characters. Below 0, the draft is too long."""
    hashtags_left: int | None
    """None where their number has no limit."""
    lengths: dict[str, int | None]
    """Of each hashtag that was asked about, with its `#`. None if it is not valid there."""


def in_one_line(suggestions: Iterable[Suggestion]) -> str:
    return " ".join(f"#{suggestion.tag}" for suggestion in suggestions)
