"""What every verb shares: an open data folder, and the way from a call to its request."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from kg_hashtag.disk.home import data_folder, make_private
from kg_hashtag.errors import InputError, KgHashtagError
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.index import Index
from kg_hashtag.methods.base import Drafts
from kg_hashtag.records.posts import Post
from kg_hashtag.store import forgetting
from kg_hashtag.store.versions import BadPostError, check_texts, names_of, optional
from kg_hashtag.verbs.request import Request, Result, request_class, signed

Given = ParamSpec("Given")
Asked = TypeVar("Asked", bound=Request[Any])
Folder = TypeVar("Folder")

VERBS: dict[type[Request[Any]], Callable[[Any, Any], Any]] = {}
"""What answers each request. The service makes a route of each."""
_NO_FOLDER = Path("(temporary)")


def verb(
    build: Callable[Given, Asked],
) -> Callable[[Callable[[Folder, Asked], Result]], Callable[Concatenate[Folder, Given], Result]]:
    """Turn a method that takes a request into one that takes the request's fields."""

    def decorate(
        respond: Callable[[Folder, Asked], Result],
    ) -> Callable[Concatenate[Folder, Given], Result]:
        def method(self: Folder, /, *given: Given.args, **named: Given.kwargs) -> Result:
            return respond(self, build(*given, **named))

        VERBS[request_class(build)] = respond
        return signed(method, build)

    return decorate


class OpenFolder:
    recent_enough: int | None = None
    """An index of this revision or a later one need not catch up. The service's workers set it."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        """Open or create a data folder: this one, `KG_HASHTAG_HOME`, or the platform's."""
        self.corpus = Corpus(None if folder is _NO_FOLDER else data_folder(folder))
        make_private(self.corpus.folder)
        # An erasure that was cut short is finished now or, failing that, by a later command.
        if self.corpus.store.writable:
            with suppress(KgHashtagError):
                self._erase_traces()

    @classmethod
    @contextmanager
    def temporary(cls) -> Iterator[Self]:
        """A recommender that leaves nothing behind, even if it is killed."""
        with cls(_NO_FOLDER) as opened:
            yield opened

    def ask(self, request: Request[Result]) -> Result:
        """Any verb, by its request: the way in for the service and the command."""
        return VERBS[type(request)](self, request)

    def close(self) -> None:
        self.corpus.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _index(self) -> Iterator[Index]:
        """The index, up to date and unchanging until the block ends."""
        with self.corpus.lock:
            corpus, enough = self.corpus, self.recent_enough
            may_lag = enough is not None and corpus.revision.number >= enough
            yield corpus.index if may_lag else corpus.refresh()

    def _erase_traces(self) -> None:
        corpus = self.corpus
        if (erasure := forgetting.pending_erasure(corpus.store)) is None:
            return
        from kg_hashtag.graph import Graph

        corpus.erase_files()
        corpus.part(Graph).purge()
        corpus.store.scrub(erasure)


def checked_drafts(posts: Sequence[Post], index: Index) -> Drafts:
    """Within the limits on posts, and with authors written as the store writes them."""
    try:
        check_texts([post.text for post in posts])
        times = [post.created_at for post in posts]
        if (known := optional(times, "time", datetime)) is not times:
            posts = [
                replace(post, created_at=when) for post, when in zip(posts, known, strict=True)
            ]
        authors = names_of([post.author for post in posts], "author")
    except BadPostError as error:
        raise InputError(f"Cannot use a draft: {error.detail}.") from error
    drafts = Drafts.of(posts, index)
    return drafts if authors == drafts.authors else replace(drafts, authors=authors)
