"""Followed sources, and what a refresh did."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

Kind = Literal["mastodon account", "mastodon hashtag", "bluesky account", "feed"]

BLUESKY_VARIABLE = "KG_HASHTAG_BLUESKY_URL"
MINUTES_BETWEEN_REFRESHES = 15.0
HISTORY_OF_A_HASHTAG = 2_000
"""How many past posts are read by default: a hashtag may have millions."""


@dataclass(slots=True)
class Follow:
    """A source that is followed."""

    source: str
    """Its name, as `stats` lists it and `unfollow`, `refresh` and `forget` take it."""
    kind: Kind
    author: str | None
    """The account's name, or that of a feed's only author: the one to give `suggest`."""
    mine: bool
    posts: int
    is_complete: bool
    """If not, there are posts that the next refresh has yet to fetch."""
    refreshed_at: datetime | None
    """When a refresh last ended without an error."""
    due_at: datetime
    """When a service, or `refresh(due=True)`, next fetches it."""
    error: str | None
    """Of the last refresh."""


@dataclass(slots=True)
class RefreshReport:
    """What one refresh of one source did. Its changes are stored even if it ended in an `error`."""

    source: str
    author: str | None = None
    added: int = 0
    edited: int = 0
    deleted: int = 0
    """Posts that their author deleted, hid or opted out of."""
    recounted: int = 0
    """Posts whose likes or reposts changed."""
    skipped: dict[str, int] = field(default_factory=dict)
    """By reason, what was read and left out."""
    requests: int = 0
    is_complete: bool = False
    """If not, the next refresh carries on from where this one stopped."""
    paused_until: datetime | None = None
    """The server has asked for no requests before then."""
    error: str | None = None
