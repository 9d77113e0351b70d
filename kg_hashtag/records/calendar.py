"""A calendar of planned posts, with their hashtags."""

from dataclasses import dataclass

from kg_hashtag.records.posts import Post, Skipped
from kg_hashtag.records.suggestions import Suggestion


@dataclass(slots=True)
class CalendarRow:
    """One planned post."""

    draft: Post
    """Its text ends with the hashtags that the row lists in a column of their own."""
    place: str
    """Where it stands in a spreadsheet, such as "line 4, sheet 'March'"."""
    platforms: list[str]
    """Those whose rules it was fitted to."""
    suggestions: list[Suggestion]
    caption: str
    """The draft and its suggestions. Empty if the draft alone is over a platform's limit."""
    note: str
    """What to look at before posting, if anything."""


@dataclass(slots=True)
class Calendar:
    rows: list[CalendarRow]
    problems: list[Skipped]
    """The rows that could not be read. They too are in `content`, with nothing added."""
    columns: list[str]
    """The spreadsheet's own headings."""
    name: str | None = None
    """For the new file: `plan-tagged.xlsx`. None if the drafts were in no spreadsheet."""
    content: bytes | None = None
    """The whole spreadsheet, with the new columns after its own."""
