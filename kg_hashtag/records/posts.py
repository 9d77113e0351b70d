"""Posts, and what becomes of them on the way into the store."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass(slots=True)
class Post:
    """A post or a draft. Only the text is required; a time without a zone is UTC."""

    text: str
    author: str | None = None
    created_at: datetime | None = None
    id: str | None = None
    """Any name for the post. Unless it `has_platform_id`, other posts may have the same."""
    tags: tuple[str, ...] | None = None
    """The platform's own list, without `#`. When given, it replaces the tags in the text."""
    edited_at: datetime | None = None
    """An edit is never replaced by an earlier version of the same post."""
    has_platform_id: bool = False
    """Whether the platform gave the `id`, and to no other post: no row number, nothing rounded."""
    likes: int | None = None
    reposts: int | None = None
    """Either count replaces a stored post's, unless it is None: unknown, which is not 0."""


@dataclass(slots=True)
class Deletion:
    """A platform's word that the post, or the Bluesky account, with this id is gone."""

    id: str
    is_implied: bool = False
    """By an edit that has a new id, as on X, so that it is no record of its own."""


@dataclass(slots=True)
class Skipped:
    """A record that was left out."""

    reason: str
    """A short fixed phrase, by which the report counts: "repost", "no text"."""
    file: str = ""
    line: int | None = None
    detail: str | None = None
    """What was wrong with a bad record; None for one left out on purpose, such as a repost."""


Record = Post | Deletion | Skipped
END_OF_FILE = Skipped("end of file")
"""Parts the files of a folder or an archive, on the way to the store. It is never counted."""


@dataclass(slots=True)
class LayoutReport:
    """How a file was read, so that a wrong guess shows."""

    file: str
    layout: str
    fields: dict[str, str]
    """For each part of a post, such as "text" or "likes", its column or its path in the record."""
    files: int = 1
    """How many were read in just this way, of which `file` was the first."""
    columns: list[str] = field(default_factory=list, compare=False, repr=False)
    """All that the file has, for `text_column` and the like. Empty for a platform's own format."""


@dataclass(slots=True)
class LoadReport:
    """What one `load` or `add` did. The first three counts describe its input."""

    posts: int = 0
    tagged: int = 0
    distinct_tags: int = 0
    added: int = 0
    edited: int = 0
    deleted: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    """By reason, every record that is not one of the `posts`."""
    problems: list[Skipped] = field(default_factory=list)
    """The first bad records, each with its file, line and reason."""
    undated: int = 0
    """Of the `posts`, those with no time."""
    future: int = 0
    """Of the `posts`, those dated in the future. They count once their time has come."""
    recounted: int = 0
    """Posts from before whose likes or reposts were filled in or changed."""
    layouts: list[LayoutReport] = field(default_factory=list)


@dataclass(slots=True)
class ForgetReport:
    forgotten: int = 0
    kept: int = 0
    """Posts of a forgotten file that stay, because another file or `add` gave them too."""


@dataclass(slots=True)
class Author:
    """Someone whose habits a draft can follow."""

    name: str
    """As in their newest post."""
    tagged_posts: int


@dataclass(slots=True)
class Stats:
    """What a data folder holds."""

    posts: int
    tagged: int
    distinct_tags: int
    authors: int
    first_post: datetime | None
    last_post: datetime | None
    sources: dict[str, int]
    """The number of posts from each loaded file."""
    revision: int
