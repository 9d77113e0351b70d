"""JSON: a reader for its layout, run over the place where its posts are."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import lru_cache, partial
from importlib import import_module
from pathlib import PurePath
from typing import Annotated, Any

import msgspec
from msgspec import UNSET, UnsetType
from msgspec.structs import astuple

from kg_hashtag.disk.opening import Content
from kg_hashtag.readers import privacy
from kg_hashtag.readers.fields import Fields
from kg_hashtag.readers.json_values import ITEM, Json, JsonText, Reader
from kg_hashtag.readers.layouts import USUAL, Layout
from kg_hashtag.readers.places import (
    Place,
    author_around,
    is_empty_page,
    known_layout,
    likeliest,
    places_in,
)
from kg_hashtag.readers.problems import Found, Item, NoPostsError, found_or_skipped
from kg_hashtag.readers.rows import from_row, plain_text, with_listed_tags
from kg_hashtag.records.posts import Post, Skipped
from kg_hashtag.records.reading import ReadOptions


class _Usual(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    """The commonest shape, which needs no second look. Any other takes the general route."""

    text: str
    author: str | None = None
    created_at: Annotated[datetime, msgspec.Meta(tz=True)] | None = None
    id: str | int | None = None
    tags: tuple[str, ...] | UnsetType | None = UNSET
    edited_at: datetime | UnsetType | None = UNSET
    has_platform_id: bool = False
    likes: int | None = None
    reposts: int | None = None


_decode_usual = msgspec.json.Decoder(_Usual).decode


def read(content: Content, options: ReadOptions, kind: str = "JSON") -> Iterator[Item]:
    text = JsonText(content, is_lines=options.format == "jsonl" or None)
    places = places_in(text.samples, options.named_columns())
    platform = None if options.format in ("json", "jsonl") else options.format
    if options.text_column is None and (known := known_layout(places, platform)):
        return _in_layout(content, text, places, *known)
    if is_empty_page(places):
        return iter(())
    if options.text_column is None and platform is not None:
        raise NoPostsError(
            f"{content.name} is not in any format of {platform}. Leave out --format."
        )
    place, *others = likeliest(places, content.name)
    fields, path = place.fields(), place.path_as_named
    inside = "".join(f"{step}." for step in path if step != ITEM)
    report = fields.report(content.name, kind, inside)
    if "author" not in report.fields and (outer := author_around(place, places)):
        report.fields["author"] = outer
    content.layouts.append(report)
    reader = _by_fields(fields.layout, place)
    if not place.named and fields.layout is USUAL:
        reader = partial(_from_usual, reader)
    return with_listed_tags(text.read([path], reader, [other.path for other in others]))


def _in_layout(
    content: Content, text: JsonText, places: list[Place], layout: Layout, alike: list[Place]
) -> Iterator[Item]:
    place, *others = alike
    paths = [place.path]
    if layout.records:
        paths = [(*place.path, *one.split("."), ITEM) for one in layout.records.split("|")]
        place = next((one for one in places if one.path in paths and one.samples), place)
    if layout.reader:
        reader = _platforms_reader(layout, place)
        content.layouts.append(layout.report(content.name))
    else:
        reader = _by_fields(layout, place)
        content.layouts.append(place.fields(layout).report(content.name, "JSON"))
    names = " ".join([PurePath(content.name).name, *place.keys])
    is_unpublished = layout.unpublished and re.search(layout.unpublished, names)
    audience = privacy.RESTRICTED if is_unpublished else privacy.PUBLIC
    items = text.read(paths, reader, [other.path for other in others], audience, layout.around)
    if layout.completer:
        return _function(layout.completer)(items, content.file)
    return items if layout.reader else with_listed_tags(items)


def _platforms_reader(layout: Layout, place: Place) -> Reader:
    """It passes over unknown fields, but someone's script may have added marks."""
    reader: Reader = _function(layout.reader)
    own = re.compile(layout.judged_by_reader)
    if not any(privacy.has_marks(one, own) for one in place.objects):
        return reader

    def with_all_marks(item: Json) -> list[Item]:
        items, audience = reader(item), privacy.of_fields(msgspec.json.decode(item))
        for found in items:
            if type(found) is Found:
                found.audience = max(found.audience, audience)
        return items

    return with_all_marks


def _function(name: str) -> Callable[..., Any]:
    module, function = name.split(".")
    return getattr(import_module(f"{__package__}.platforms.{module}"), function)


def _from_usual(otherwise: Reader, item: Json) -> list[Item]:
    try:
        usual = _decode_usual(item)
    except msgspec.ValidationError:
        return otherwise(item)
    text, author, when, id, tags, edited_at, is_vouched, likes, reposts = astuple(usual)
    id = str(id) if type(id) is int else id
    post = Post(text, author, when, id, None, None, is_vouched, likes, reposts)
    if tags is UNSET and edited_at is UNSET:
        if "<" in text:
            post.text = plain_text(text)
        return [found_or_skipped(post, privacy.PUBLIC)]
    if tags is UNSET or edited_at is UNSET:
        return otherwise(item)
    # With every field of `Post`, as `export` writes it, the text and the tags are exact.
    post.tags, post.edited_at = tags, edited_at
    return [Found(post, privacy.PUBLIC)]


def _by_fields(layout: Layout, place: Place) -> Reader:
    fields_for = lru_cache(maxsize=256)(partial(Fields, layout=layout, named=place.named_here))
    takes_strings = not (place.keys and place.path != place.path_as_named)
    is_known = layout.name != USUAL.name

    def from_item(item: Json) -> list[Item]:
        value = msgspec.json.decode(item)
        if isinstance(value, str) and takes_strings and not is_known:
            return [found_or_skipped(Post(value), privacy.PUBLIC)]
        if not isinstance(value, dict):
            raise ValueError("not an object with a text")
        fields, cells = fields_for(tuple(value)), list(value.values())
        audience = fields.audience(cells) if layout.audience else privacy.of_fields(value)
        if fields.columns.text is not None or is_known:
            return [from_row(cells, fields, audience)]
        if audience is privacy.DIRECT:  # Such as a picture in a chat.
            return [Skipped(privacy.REASONS[audience])]
        raise ValueError("no field for the text")

    return from_item
