"""Meta's exports of Instagram and Threads, in each of their shapes, and its way to escape text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count, takewhile
from pathlib import PurePath
from typing import Any

from msgspec import Struct
from msgspec.json import Decoder

from kg_hashtag.disk.opening import File, opened
from kg_hashtag.errors import InputError
from kg_hashtag.readers import privacy, problems
from kg_hashtag.readers.columns import is_set, usual_field
from kg_hashtag.readers.counts import count_of
from kg_hashtag.readers.json_values import ITEM, Json, JsonText
from kg_hashtag.readers.paths import ANY
from kg_hashtag.readers.problems import Audience, Found, Item
from kg_hashtag.records.moments import SECOND, to_datetime
from kg_hashtag.records.posts import Post, Skipped

# Labels are in the account's language.
_DRAFT = re.compile(
    "draft|entwurf|brouillon|borrador|rascunho|bozza|concept|taslak|черновик|下書き"
)
_BYTES = re.compile("[\x00-\xff]+")
_INSIGHTS = ("../../logged_information/past_instagram_insights", "../past_instagram_insights")


class _Media(Struct, gc=False):
    uri: str = ""
    title: str | None = None
    creation_timestamp: int | None = None


class _Labelled(Struct, gc=False):
    label: str = ""
    value: Any = None
    media: list[_Media] = []


class _Post(_Media, gc=False):
    media: list[_Media] | None = None
    # Since 2026
    timestamp: int | None = None
    label_values: list[_Labelled] | None = None
    # In a professional account's insights
    media_map_data: dict[str, _Media] | None = None
    string_map_data: dict[str, _Labelled] | None = None


_decode = Decoder(_Post, strict=False).decode


def from_post(item: Json) -> list[Item]:
    post, audience = _decode(item), privacy.PUBLIC
    if post.label_values is not None:
        audience = _from_labels(post, post.label_values)
        if not post.media:  # Posts that the user liked or saved are listed in the same way.
            return [Skipped(problems.NOT_A_POST)]
    elif post.media_map_data:
        post.media = list(post.media_map_data.values())
    # A post with one picture keeps its caption and its time on that picture.
    first = post.media[0] if post.media else post
    caption = post.title or first.title or ""
    if not caption.strip():
        return [Skipped(problems.NO_TEXT)]
    seconds = post.creation_timestamp or first.creation_timestamp or post.timestamp
    if seconds and seconds > 10**11:  # As Meta's other files count, in milliseconds.
        seconds //= 1000
    created_at = to_datetime(seconds * SECOND) if seconds else None
    # There is no id. A picture's name is the same in every export, although its folder is not.
    picture = first.uri.partition("?")[0].rpartition("/")[2]
    id = f"instagram:{seconds}/{picture}" if picture else None
    found = Found(Post(unescaped(caption), None, created_at, id, None, None, bool(id)), audience)
    if post.string_map_data:
        figures = {
            unescaped(label).replace("Instagram", ""): figure.value
            for label, figure in post.string_map_data.items()
        }
        found.post.likes = count_of(usual_field(figures, "likes"))
        found.post.reposts = count_of(usual_field(figures, "reposts"))
    return [found]


def with_neighbours(items: Iterator[Item], file: File) -> Iterator[Item]:
    """Only the insights have counts. And an export may list a post in two shapes, whose times
    differ by seconds: the older shape's is kept, as earlier exports gave it."""
    name = PurePath(file.name).name
    insights = f"{'reels' if name == 'reels.json' else 'posts'}.json"
    counted = _by_picture([file.beside(f"{folder}/{insights}") for folder in _INSIGHTS])
    numbered = takewhile(bool, (file.beside(f"posts_{number}.json") for number in count(1)))
    listed = _by_picture(list(numbered) if name == "posts.json" else [])
    if not (counted or listed):
        return items
    return (_completed(item, counted, listed) for item in items)


def unescaped(text: str) -> str:
    """Meta escapes each byte of UTF-8 as if it were a character."""
    try:
        return (
            text
            if text.isascii()
            else _BYTES.sub(lambda run: run[0].encode("latin-1").decode(), text)
        )
    except UnicodeError:  # Someone has mended it already.
        return text


def _from_labels(post: _Post, labelled: list[_Labelled]) -> Audience:
    """Fills in the fields of the older shape."""
    values = {unescaped(one.label): one.value for one in labelled if isinstance(one.value, str)}
    post.media = [*(post.media or ()), *chain.from_iterable(one.media for one in labelled)]
    tagged = (value for value in values.values() if "#" in value and "://" not in value[:8])
    # With a date beside it, a "description" is taken for a text.
    post.title = post.title or usual_field({"date": None} | values, "text")
    if not (post.title or (post.media and post.media[0].title)):
        post.title = next(tagged, None)
    if any(_DRAFT.fullmatch(label.lower()) and is_set(values[label]) for label in values):
        return privacy.RESTRICTED
    return privacy.of_fields({label: unescaped(value) for label, value in values.items()})


def _completed(item: Item, counted: dict[str, Post], listed: dict[str, Post]) -> Item:
    if type(item) is Found and item.post.id:
        post, picture = item.post, _picture(item.post)
        if twin := listed.get(picture):
            post.id, post.created_at = twin.id, twin.created_at
        if twin := counted.get(picture):
            post.likes, post.reposts = twin.likes, twin.reposts
    return item


def _by_picture(files: list[File | None]) -> dict[str, Post]:
    posts = {}
    for file in filter(None, files):
        # What is wrong with a neighbour is no fault of the file that is being read.
        with suppress(InputError), opened(file) as content:
            text = JsonText(content, is_lines=False)
            path = (ITEM,) if isinstance(text.samples[0], list) else (ANY, ITEM)
            for item in text.read([path], from_post):
                if type(item) is Found and item.post.id:
                    posts[_picture(item.post)] = item.post
    return posts


def _picture(post: Post) -> str:
    return str(post.id).partition("/")[2]
