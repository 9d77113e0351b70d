"""Checks on the arguments that several verbs share."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from numbers import Integral

from kg_hashtag.errors import InputError
from kg_hashtag.index.index import Index
from kg_hashtag.methods.base import Drafts
from kg_hashtag.records.limits import MAX_SUGGESTIONS
from kg_hashtag.records.moments import to_moment
from kg_hashtag.records.posts import Post
from kg_hashtag.store.versions import BadPostError, check_texts, check_types, names_of


def checked_count(count: int, name: str = "k") -> int:
    if not isinstance(count, int | Integral) or not 1 <= count <= MAX_SUGGESTIONS:
        raise InputError(f"{name} must be a whole number from 1 to {MAX_SUGGESTIONS:,}.")
    return int(count)


def checked_moment(at: datetime | None) -> int | None:
    if not isinstance(at, datetime | None):
        raise InputError(f"at must be a datetime, not {type(at).__name__}.")
    return None if at is None else to_moment(at)


def checked_drafts(posts: Sequence[Post], index: Index) -> Drafts:
    """Within the limits on posts, and with authors written as the store writes them."""
    try:
        check_texts([post.text for post in posts])
        check_types([post.created_at for post in posts], "time", datetime, type(None))
        authors = names_of([post.author for post in posts], "author")
    except BadPostError as error:
        raise InputError(f"Cannot use a draft: {error.detail}.") from error
    drafts = Drafts.of(posts, index)
    return drafts if authors == drafts.authors else replace(drafts, authors=authors)
