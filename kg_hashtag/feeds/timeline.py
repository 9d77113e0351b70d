"""What every kind of source is to a refresh: pages of entries, newest first."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from datetime import datetime
from typing import ClassVar, NamedTuple

from msgspec import Raw

from kg_hashtag.errors import FeedError
from kg_hashtag.feeds.fetching import Fetcher
from kg_hashtag.readers import privacy, problems
from kg_hashtag.readers.problems import Found, Item
from kg_hashtag.records.moments import now, to_moment
from kg_hashtag.records.posts import Record
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.store.follows import BOTTOM, Source

PUBLIC_ONLY = ReadOptions()


class Entry(NamedTuple):
    key: str
    """What the server knows it by. Empty if nothing tells it from the others."""
    position: str
    """Sorts as the server does, oldest first. `BOTTOM` if it has no place in time."""
    record: Record
    is_opted_out: bool = False
    """Whether its author wants none of their posts collected."""


class Page(NamedTuple):
    entries: list[Entry]
    older: str | None
    """The cursor of the next page, unless this is the last."""


class WithdrawnError(FeedError):
    """The server says that an account is closed, or that its owner has opted out."""


class Timeline(ABC):
    marks_edits: ClassVar[bool] = False
    """Whether each edit comes with its time."""

    def __init__(self, source: Source, fetcher: Fetcher) -> None:
        self.source, self.fetcher = source, fetcher

    def check(self) -> None:  # noqa: B027
        """For an account: note its present name, or raise `WithdrawnError`."""

    @abstractmethod
    def page(self, cursor: str | None) -> Page:
        """The newest one, if there is no cursor."""


class WholeTimeline(Timeline):
    """One that lists all its posts, so that a post that it no longer lists may be deleted."""

    page_size: ClassVar[int]

    @abstractmethod
    def look_up(self, key: str) -> Entry | None:
        """None only if the server says, of this very post, that it has none such."""


def entries_of(items: list[Raw], read: Callable[[bytes], Entry], source: Source) -> list[Entry]:
    """An item that cannot be read costs its page nothing else."""
    entries = []
    for item in items:
        try:
            entries.append(read(bytes(item)))
        except (ValueError, OverflowError) as error:
            entries.append(Entry("", BOTTOM, problems.bad(source.name, (None, ""), str(error))))
    return entries


def public_record(items: list[Item]) -> Record:
    """Of what a platform's reader made of one item."""
    found, *_ = privacy.admitted(items, privacy.PUBLIC, "", PUBLIC_ONLY)
    return found.post if isinstance(found, Found) else found


def position_at(when: datetime) -> str:
    return f"{min(max(to_moment(when), 0), now()):020}"
