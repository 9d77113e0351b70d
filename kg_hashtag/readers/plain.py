"""Plain text: one post to a line."""

from collections.abc import Iterator

from kg_hashtag.disk.opening import Content
from kg_hashtag.readers.layouts import LINES
from kg_hashtag.readers.privacy import PUBLIC
from kg_hashtag.readers.problems import Item, found_or_skipped
from kg_hashtag.records.posts import Post
from kg_hashtag.records.reading import ReadOptions


def read(content: Content, options: ReadOptions) -> Iterator[Item]:
    content.layouts.append(LINES.report(content.name))
    texts = filter(None, map(str.strip, content.lines()))
    return (found_or_skipped(Post(text), PUBLIC) for text in texts)
