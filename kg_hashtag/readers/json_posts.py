"""JSON: whose it is, and where in it the posts are.

What has no platform's shape is read as objects whose fields have the usual names, or bare strings.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from importlib import import_module
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import UNSET, UnsetType

from kg_hashtag.disk.opening import Content
from kg_hashtag.readers import privacy
from kg_hashtag.readers.columns import find_columns, missing_column
from kg_hashtag.readers.json_values import ITEM, MAX_PATH, SAMPLES, Json, JsonText, Path, Reader
from kg_hashtag.readers.problems import Found, Item, NoPostsError, found_or_skipped
from kg_hashtag.readers.rows import from_row, with_listed_tags
from kg_hashtag.records.posts import Post, Skipped
from kg_hashtag.records.reading import ReadOptions


class Shape(NamedTuple):
    """A platform's kind of item."""

    format: str
    reader: str
    """A module in `platforms`, and its function from one JSON item to `problems.Item`s."""
    marks: list[str]
    """An item has this shape if it has all the fields in any one of these."""


_X_V1 = ["tweet.id_str", "id_str user.screen_name", "id_str entities", "delete.status.id_str"]
_X_V2 = [
    "text edit_history_tweet_ids",
    "text edit_history_post_ids",
    "text referenced_tweets",
    "text referenced_posts",
    "text public_metrics",
    "text __twarc",
    "text author_id conversation_id",
    "data.text data.edit_history_tweet_ids",
    "data.text data.edit_history_post_ids",
    "data.text data.author_id",
    "data.text includes.users",
    "data.text meta.result_count",
]
SHAPES = [
    Shape("x", "x.from_api", [*_X_V1, *_X_V2]),
    Shape("mastodon", "mastodon.from_activity", ["type actor object"]),
    Shape("mastodon", "mastodon.from_status", ["uri content account.acct"]),
    Shape("bluesky", "bluesky.from_event", ["did time_us", "payload.did payload.seq"]),
    Shape("bluesky", "bluesky.from_view", ["post.uri post.record", "uri record", "uri cid value"]),
    Shape("instagram", "instagram.from_post", ["media.uri media.creation_timestamp"]),
]

_PLATFORMS_OWN_FIELDS = {
    "x": "^(user|author|protected|status)$|type$",
    "mastodon": "^(type|to|cc|visibility)$",
    "bluesky": "^(author|labels|kind|status)$|[tT]ype$",
    "instagram": "type$",
}
"""Names of `privacy`'s marks that a platform's reader judges itself, or that mean nothing there."""

_Places = dict[Path, list[Any]]
"""The top level and every list below it, outermost first, each with some of its items."""


class _Usual(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    """The commonest shape, which needs no second look. Any other takes the general route."""

    text: str
    author: str | None = None
    created_at: Annotated[datetime, msgspec.Meta(tz=True)] | None = None
    id: str | None = None
    tags: tuple[str, ...] | UnsetType | None = UNSET
    edited_at: datetime | UnsetType | None = UNSET
    has_platform_id: bool = False
    likes: int | None = None
    reposts: int | None = None


_decode_usual = msgspec.json.Decoder(_Usual).decode


def read(content: Content, options: ReadOptions) -> Iterator[Item]:
    text = JsonText(content, is_lines=options.format == "jsonl" or None)
    places = _places(text.samples)
    platform = None if options.format in ("json", "jsonl") else options.format
    if options.text_column is None:
        for path, samples in places.items():
            for shape in SHAPES:
                if platform in (None, shape.format) and _fits(shape, samples):
                    alike = [other for other in places if _fits(shape, places[other])]
                    return text.read(path, _reader_of(shape, samples), _beside(path, alike))
        if platform is not None:
            raise NoPostsError(
                f"{content.name} is not in any format of {platform}. Leave out --format."
            )
    path, *others = _paths_of_posts(places, content.name, options)
    reader = partial(_from_fields if options.named_columns() else _from_usual, options)
    return with_listed_tags(text.read(path, reader, _beside(path, others)))


def _reader_of(shape: Shape, samples: list[Any]) -> Reader:
    """A platform's reader passes over unknown fields, but someone's script may have added marks."""
    module, function = shape.reader.split(".")
    reader: Reader = getattr(import_module(f"{__package__}.platforms.{module}"), function)
    own = re.compile(_PLATFORMS_OWN_FIELDS[shape.format])
    if not any(isinstance(one, dict) and privacy.has_marks(one, own) for one in samples):
        return reader

    def with_all_marks(item: Json) -> list[Item]:
        items, audience = reader(item), privacy.of_fields(msgspec.json.decode(item))
        for found in items:
            if type(found) is Found:
                found.audience = max(found.audience, audience)
        return items

    return with_all_marks


def _from_usual(options: ReadOptions, item: Json) -> list[Item]:
    try:
        usual = _decode_usual(item)
    except msgspec.ValidationError:
        return _from_fields(options, item)
    post = Post(
        usual.text, usual.author, usual.created_at, usual.id, None, None, usual.has_platform_id
    )
    post.likes, post.reposts = usual.likes, usual.reposts
    if usual.tags is UNSET and usual.edited_at is UNSET:
        return [found_or_skipped(post, privacy.PUBLIC)]
    if usual.tags is UNSET or usual.edited_at is UNSET:
        return _from_fields(options, item)
    # With every field of `Post`, as `export` writes it, the tags are exact.
    post.tags, post.edited_at = usual.tags, usual.edited_at
    return [Found(post, privacy.PUBLIC)]


def _from_fields(options: ReadOptions, item: Json) -> list[Item]:
    value = msgspec.json.decode(item)
    if isinstance(value, str):
        return [found_or_skipped(Post(value), privacy.PUBLIC)]
    if not isinstance(value, dict):
        raise ValueError("not an object with a text")
    columns, audience = find_columns(tuple(value), options), privacy.of_fields(value)
    if columns.text is not None:
        return [from_row(list(value.values()), columns, audience)]
    if audience is privacy.DIRECT:  # Such as a picture in a chat.
        return [Skipped(privacy.REASONS[audience])]
    raise ValueError("no field for the text")


def _places(values: list[Any]) -> _Places:
    places: _Places = {}
    level: _Places = {(): values}
    for _ in range(MAX_PATH):
        below: _Places = {}
        for path, samples in level.items():
            if not path or path[-1] == ITEM:
                places[path] = samples[:SAMPLES]
            for sample in samples[:SAMPLES]:
                if isinstance(sample, list):
                    below.setdefault((*path, ITEM), []).extend(sample)
                elif isinstance(sample, dict):
                    for key, value in sample.items():
                        if isinstance(value, list | dict):
                            below.setdefault((*path, key), []).append(value)
        level = below
    return places


def _fits(shape: Shape, samples: list[Any]) -> bool:
    marks = [[field.split(".") for field in mark.split()] for mark in shape.marks]
    objects = [sample for sample in samples if isinstance(sample, dict)]
    names = set().union(*objects)
    return any(
        all(_has(sample, field) for field in mark)
        for mark in marks
        if all(field[0] in names for field in mark)
        for sample in objects
    )


def _has(value: Any, keys: list[str]) -> bool:
    for key in keys:
        value = value[0] if isinstance(value, list) and value else value
        if not isinstance(value, dict) or key not in value:
            return False
        value = value[key]
    return True


def _paths_of_posts(places: _Places, name: str, options: ReadOptions) -> list[Path]:
    """The places where objects have a text, the likeliest first."""
    top = places[()]
    if top == [[]]:
        return [(ITEM,)]
    names = {
        path: list({key: None for one in samples if isinstance(one, dict) for key in one})
        for path, samples in places.items()
    }
    paths = [
        path
        for path, samples in places.items()
        if any(_has_text(sample, options) for sample in samples)
        or (path in ((), (ITEM,)) and samples and all(isinstance(one, str) for one in samples))
    ]
    if not paths:
        complaint = missing_column(max(names.values(), key=len), options)
        raise NoPostsError(f"{name} {complaint or 'has no text in its text field.'}")
    # One object with a "message" and a list is an API's envelope sooner than a post.
    author = find_columns(tuple(names[()]), options).author
    is_envelope = len(top) == 1 and "text" not in names[()] and author is None
    paths.sort(key=lambda path: (is_envelope and not path, any(map(privacy.of_part, path))))
    if names[paths[0]] and (complaint := missing_column(names[paths[0]], options)):
        raise NoPostsError(f"{name} {complaint}")
    return paths


def _has_text(sample: Any, options: ReadOptions) -> bool:
    at = find_columns(tuple(sample), options).text if isinstance(sample, dict) else None
    return at is not None and not isinstance(list(sample.values())[at], list | dict)


def _beside(path: Path, others: list[Path]) -> list[Path]:
    """Those that lie neither in the items at `path` nor around them."""
    return [other for other in others if other[: len(path)] != path[: len(other)]]
