"""JSON of no known platform: objects whose fields have the usual names, or bare strings."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Annotated, Any

import msgspec
from msgspec import UNSET, UnsetType

from kg_hashtag.readers.columns import Columns, find_columns, missing_column
from kg_hashtag.readers.files import Content
from kg_hashtag.readers.json_values import ITEM, Json, JsonText, Path, explained, repaired
from kg_hashtag.readers.problems import NoPostsError, Place, bad, post_or_skipped
from kg_hashtag.readers.rows import Undated, dated, from_row
from kg_hashtag.records.posts import Post, Record
from kg_hashtag.records.reading import ReadOptions


class _Usual(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    """The commonest shape, which needs no second look. Any other takes the general route."""

    text: str
    author: str | None = None
    created_at: Annotated[datetime, msgspec.Meta(tz=True)] | None = None
    id: str | None = None
    tags: tuple[str, ...] | UnsetType | None = UNSET
    edited_at: datetime | UnsetType | None = UNSET
    has_platform_id: bool = False


def read(
    text: JsonText, places: list[tuple[Path, list[Any]]], content: Content
) -> Iterator[Record]:
    return dated(_posts(text.items(_path_of_posts(places, content)), content), content)


def _posts(items: Iterable[tuple[Place, Json]], content: Content) -> Iterator[Record | Undated]:
    decode_usual = msgspec.json.Decoder(_Usual).decode
    may_be_usual = not content.options.named_columns()
    for place, item in items:
        if may_be_usual:
            try:
                usual = decode_usual(item)
            except (ValueError, RecursionError):
                pass
            else:
                post = Post(usual.text, usual.author, usual.created_at, usual.id)
                post.has_platform_id = usual.has_platform_id
                if usual.tags is UNSET and usual.edited_at is UNSET:
                    yield post_or_skipped(post)
                    continue
                # With every field of `Post`, as `export` writes it, the tags are exact.
                if usual.tags is not UNSET and usual.edited_at is not UNSET:
                    post.tags, post.edited_at = usual.tags, usual.edited_at
                    yield post
                    continue
        try:
            yield _post(_decoded(item), place, content)
        except (ValueError, RecursionError) as error:
            yield bad(content.name, place, explained(error))


def _decoded(item: Json) -> Any:
    try:
        return msgspec.json.decode(item)
    except ValueError:
        return msgspec.json.decode(repaired(item))


def _post(value: Any, place: Place, content: Content) -> Record | Undated:
    if isinstance(value, str):
        return post_or_skipped(Post(value))
    if not isinstance(value, dict):
        raise ValueError("not an object with a text")
    columns = find_columns(tuple(value), content.options)
    if columns.text is None:
        raise ValueError("no field for the text")
    return from_row(list(value.values()), columns, place)


def _path_of_posts(places: list[tuple[Path, list[Any]]], content: Content) -> Path:
    """The outermost place where objects have a text."""
    options, top = content.options, places[0][1]
    if top == [[]]:
        return (ITEM,)
    # One object with a "message" and a list is an API's envelope sooner than a post.
    if len(top) == 1 and isinstance(top[0], dict) and _may_be_envelope(top[0], options):
        places = places[1:] + places[:1]
    names = []
    for path, samples in places:
        objects = [sample for sample in samples if isinstance(sample, dict)]
        names.append(list({name: None for sample in objects for name in sample}))
        if any(_has_text(sample, find_columns(tuple(sample), options)) for sample in objects):
            if complaint := missing_column(names[-1], options):
                raise NoPostsError(f"{content.name} {complaint}")
            return path
        if path in ((), (ITEM,)) and samples and all(isinstance(one, str) for one in samples):
            return path
    complaint = missing_column(max(names, key=len), options) or "has no text in its text field."
    raise NoPostsError(f"{content.name} {complaint}")


def _may_be_envelope(value: dict[str, Any], options: ReadOptions) -> bool:
    return "text" not in value and find_columns(tuple(value), options).author is None


def _has_text(sample: dict[str, Any], columns: Columns) -> bool:
    return columns.text is not None and not isinstance(
        list(sample.values())[columns.text], list | dict
    )
