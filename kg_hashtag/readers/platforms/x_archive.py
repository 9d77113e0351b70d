"""An X archive's scripts. Each assigns one JSON value, which is read and never run."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import count

from msgspec import Struct, field
from msgspec.json import Decoder, decode

from kg_hashtag.disk.opening import Content, File, opened
from kg_hashtag.readers.json_values import ITEM, Json, JsonText
from kg_hashtag.readers.layouts import X_ARCHIVE
from kg_hashtag.readers.platforms.x import Entities, Tweet, User, items_of
from kg_hashtag.readers.problems import REPOST, Found, Item, NoPostsError
from kg_hashtag.records.posts import Post, Skipped
from kg_hashtag.records.reading import ReadOptions

_ASSIGNMENT = re.compile(r"\s*(?:window\.YTD|Grailbird\.data)\.([\w.]+)\s*=")
_TWEETS = re.compile(r"(community_)?tweets?(\.part\d+|_\d{4}_\d\d)")
_SCREEN_NAME = re.compile(r'"screen_name"\s*:\s*"(\w+)"')
_LEADING_MENTIONS = re.compile(r"^(@\w+\s+)+")
_CUT_OR_LINK = re.compile("…|http")
_MATCHING_CHARACTERS = 100
_NOTES_IN_A_SECOND = 100

_Notes = dict[int, list["_Note"]]
"""The full texts of long posts, by the second in which they were written."""


class _Core(Entities, gc=False):
    text: str = ""


class _Note(Struct, rename="camel", gc=False):
    created_at: datetime
    core: _Core


class _NoteItem(Struct):
    note: _Note = field(name="noteTweet")


class _AccountItem(Struct):
    account: User


def read(content: Content, options: ReadOptions) -> Iterator[Item]:
    assignment = _ASSIGNMENT.match(content.head_text)
    if not (assignment and _TWEETS.fullmatch(assignment[1])):
        raise NoPostsError(
            f"{content.name} is not the part of an X archive that holds its public posts."
            " Load tweets.js, or the whole archive."
        )
    accounts = [decode(item, type=_AccountItem) for item in _beside(content.file, "account")]
    owner = accounts[0].account if accounts else None
    own_name = owner.username if owner else _name_in_old_archive(content.file)
    notes: _Notes = defaultdict(list)
    for item in _beside(content.file, "note-tweet"):
        note = decode(item, type=_NoteItem).note
        notes[int(note.created_at.timestamp())].append(note)

    decode_tweet = Decoder(Tweet).decode

    def from_item(item: Json) -> list[Item]:
        wrapper = decode_tweet(item)
        tweet = wrapper.tweet or wrapper
        # A script that keeps an archive up to date files a repost under its first author.
        if tweet.retweeted is True and tweet.user and tweet.user.screen_name != own_name:
            return [Skipped(REPOST)]
        items = items_of(tweet, owner)
        if notes and isinstance(items[-1], Found):
            _complete(items[-1].post, notes)
        return items

    content.layouts.append(X_ARCHIVE.report(content.name))
    return _assigned(content).read([(ITEM,)], from_item)


def _assigned(content: Content) -> JsonText:
    return JsonText(content, is_lines=False, start=content.head_text.index("=") + 1)


def _beside(file: File, stem: str) -> Iterator[Json]:
    """The items in all parts of a neighbouring script."""
    for part in count():
        other = file.beside(f"{stem}-part{part}.js" if part else f"{stem}.js")
        if other is None:
            return
        with opened(other) as content:
            yield from _assigned(content).items((ITEM,))


def _name_in_old_archive(file: File) -> str | None:
    if details := file.beside("../user_details.js"):
        with opened(details) as content:
            return name[1] if (name := _SCREEN_NAME.search(content.head_text)) else None
    return None


def _complete(post: Post, notes: _Notes) -> None:
    """A note shares no id with its tweet, only the time and the beginning of the text."""
    is_cut = "…" in post.text or len(post.text) > _MATCHING_CHARACTERS
    if post.created_at is None or not is_cut:
        return
    # A reply's note lacks the leading mentions, and a note's links are shortened anew.
    body = _LEADING_MENTIONS.sub("", post.text)
    start = _CUT_OR_LINK.split(body[:_MATCHING_CHARACTERS])[0]
    second = int(post.created_at.timestamp())
    for near in (second, second - 1, second + 1):
        for note in notes.get(near, [])[:_NOTES_IN_A_SECOND]:
            if (text := _LEADING_MENTIONS.sub("", note.core.text)).startswith(start):
                post.text = post.text.removesuffix(body) + text
                post.tags, post.edited_at = note.core.tags(), post.created_at
                return
