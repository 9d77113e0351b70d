"""What every verb shares: an open data folder, and the way from a call to its request."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar

from kg_hashtag.disk.home import data_folder, make_private
from kg_hashtag.errors import InputError, KgHashtagError
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.index import Index
from kg_hashtag.methods.base import Drafts
from kg_hashtag.records.posts import Post
from kg_hashtag.store import forgetting
from kg_hashtag.store.versions import BadPostError, check_texts, names_of, optional
from kg_hashtag.verbs.request import Change, Request, Result, request_class, signed
from kg_hashtag.verbs.requests import Add, Around, Choice

if TYPE_CHECKING:
    from kg_hashtag.graph.replica import Replica

Given = ParamSpec("Given")
Asked = TypeVar("Asked", bound=Request[Any])
Folder = TypeVar("Folder", bound="OpenFolder")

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
        def prepared(self: Folder, request: Asked) -> Result:
            self._prepare(request)
            return request.finished(respond(self, request))

        def method(self: Folder, /, *given: Given.args, **named: Given.kwargs) -> Result:
            return prepared(self, build(*given, **named))

        VERBS[request_class(build)] = prepared
        return signed(method, build)

    return decorate


class OpenFolder:
    recent_enough: int | None = None
    """An index of this revision or a later one need not catch up. The service's workers set it."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        """Open or create a data folder: this one, `KG_HASHTAG_HOME`, or the platform's."""
        self.own_corpus = own = Corpus(None if folder is _NO_FOLDER else data_folder(folder))
        make_private(own.folder)
        self.replica: Replica | None = None
        if os.environ.get("NEO4J_URI") and not own.is_temporary:
            from kg_hashtag.graph.replica import Replica as Follower

            self.replica = Follower(own, _erase_traces)
        # An erasure that was cut short is finished now or, failing that, by a later command.
        if own.store.writable:
            with suppress(KgHashtagError):
                self._erase_traces()

    @property
    def corpus(self) -> Corpus:
        """The posts that answer: the folder's own, or a replica's copy of the writer's."""
        return (self.replica and self.replica.corpus) or self.own_corpus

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
        self.own_corpus.close()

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

    def _prepare(self, request: Request[Any]) -> None:
        if not self.replica:
            return
        if isinstance(request, Change):
            self._before_change(adds_posts=isinstance(request, Add))
        else:
            is_paths = isinstance(request, Choice) and request.method == "paths"
            self._before_answer(needs_posts=not (is_paths or isinstance(request, Around)))

    def _before_answer(self, needs_posts: bool = True) -> None:
        """A replica catches up. A method that is no `@verb` calls this or the next itself."""
        if self.replica:
            self.replica.prepare_answer(needs_posts)

    def _before_change(self, adds_posts: bool = False) -> None:
        if self.replica:
            self.replica.refuse_change(adds_posts)

    def _erase_traces(self) -> None:
        _erase_traces(self.own_corpus)


def _erase_traces(corpus: Corpus) -> None:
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
