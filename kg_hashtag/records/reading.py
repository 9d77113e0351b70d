"""What a user can say about a file when its content does not."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from kg_hashtag.errors import InputError
from kg_hashtag.records.arguments import Option, check

Format = Literal[
    "jsonl", "json", "csv", "tsv", "xlsx", "text", "x", "mastodon", "bluesky", "instagram",
    "linkedin", "threads", "facebook", "tiktok", "telegram", "rss", "markdown", "parquet",
]  # fmt: skip
FORMATS: tuple[Format, ...] = get_args(Format)


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """Whatever is left as None is found from the content."""

    format: Annotated[
        Format | None, Option("By default found from the content.", choices=FORMATS)
    ] = None
    text_column: Annotated[str | None, Option("The column or field with the text.")] = None
    author_column: Annotated[str | None, Option("The column or field with the author.")] = None
    date_column: Annotated[str | None, Option("The column or field with the date.")] = None
    id_column: Annotated[str | None, Option("The column or field with the post's id.")] = None
    tags_column: Annotated[
        str | None, Option("The column or field with hashtags besides those in the text.")
    ] = None
    day_first: Annotated[
        bool | None,
        Option("How to read a date such as 01/02/2024.", flags=("--day-first/--month-first",)),
    ] = None
    encoding: Annotated[str | None, Option("For text that is not Unicode, such as cp1252.")] = None
    include_restricted: Annotated[
        bool, Option("Also take your own followers-only or protected posts. Never direct messages.")
    ] = False
    likes_column: Annotated[str | None, Option("The column or field with the likes.")] = None
    reposts_column: Annotated[str | None, Option("The column or field with the reposts.")] = None

    def __post_init__(self) -> None:
        check(self)
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise InputError(
                f"There is no encoding {self.encoding!r}. Give a name such as cp1252 or shift_jis."
            ) from None

    def named_columns(self) -> dict[str, str]:
        """For each part of a post whose column was named, that name."""
        names = {
            "text": self.text_column,
            "author": self.author_column,
            "date": self.date_column,
            "id": self.id_column,
            "tags": self.tags_column,
            "likes": self.likes_column,
            "reposts": self.reposts_column,
        }
        return {part: name for part, name in names.items() if name is not None}
