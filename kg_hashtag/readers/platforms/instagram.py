"""Instagram's JSON export: posts, reels and videos."""

from contextlib import suppress

from msgspec import Struct
from msgspec.json import Decoder

from kg_hashtag.readers import problems
from kg_hashtag.readers.json_values import Json
from kg_hashtag.readers.privacy import PUBLIC
from kg_hashtag.readers.problems import Found, Item
from kg_hashtag.records.moments import SECOND, to_datetime
from kg_hashtag.records.posts import Post, Skipped


class _Media(Struct, gc=False):
    uri: str = ""
    title: str | None = None
    creation_timestamp: int | None = None


class _Post(_Media, gc=False):
    media: list[_Media] = []


_decode = Decoder(_Post, strict=False).decode


def from_post(item: Json) -> list[Item]:
    post = _decode(item)
    # A post with one picture keeps its caption and its time on that picture.
    first = post.media[0] if post.media else post
    caption = post.title or first.title or ""
    if not caption.strip():
        return [Skipped(problems.NO_TEXT)]
    with suppress(UnicodeError):  # The export escapes each byte of UTF-8 as if it were a character.
        caption = caption.encode("latin-1").decode()
    seconds = post.creation_timestamp or first.creation_timestamp
    created_at = to_datetime(seconds * SECOND) if seconds else None
    # There is no id. A picture's name is the same in every export, although its folder is not.
    picture = first.uri.partition("?")[0].rpartition("/")[2]
    id = f"instagram:{seconds}/{picture}" if picture else None
    return [Found(Post(caption, None, created_at, id, has_platform_id=bool(id)), PUBLIC)]
