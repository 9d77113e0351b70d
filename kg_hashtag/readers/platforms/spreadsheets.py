"""What the spreadsheets of X and LinkedIn need beyond their columns' names."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any
from urllib.parse import unquote

from kg_hashtag.readers.columns import Columns, plain_name
from kg_hashtag.readers.platforms import x
from kg_hashtag.records.posts import Post

Adjustment = Callable[[Post, Sequence[Any]], None]
"""Corrects a post from its row."""

_QUOTED_LINE_BREAK = re.compile(r'"(\r?\n)"')


def adjustment_for(header: Sequence[str], columns: Columns) -> Adjustment | None:
    names = set(map(plain_name, header))
    if "sharecommentary" in names:
        return partial(_from_linkedin, columns.link)
    if names & {"tweetid", "tweettext"} or {"postid", "posttext"} <= names:
        return partial(_from_x, columns.link)
    return None


def _from_x(link: int | None, post: Post, cells: Sequence[Any]) -> None:
    post.text = x.unescaped(post.text)
    # The link keeps the id whole when a spreadsheet has rounded the id's own column.
    if link is not None and (found := x.STATUS_LINK.match(str(cells[link]).strip())):
        post.author, post.id = post.author or (None if found[1] == "i" else found[1]), found[2]
        post.has_platform_id = True


def _from_linkedin(link: int | None, post: Post, cells: Sequence[Any]) -> None:
    # LinkedIn quotes each line of a text, and then the whole text again.
    post.text = _QUOTED_LINE_BREAK.sub(r"\1", post.text)
    if link is not None:
        post.id = unquote(str(cells[link]).strip()) or None
        post.has_platform_id = "urn:li:" in (post.id or "")
