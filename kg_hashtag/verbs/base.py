"""What every verb shares: an open data folder, and the way from a call to its request."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar

from kg_hashtag.disk.collections import Collections
from kg_hashtag.disk.holds import Hold
from kg_hashtag.disk.home import data_folder, make_private
from kg_hashtag.errors import InputError, KgHashtagError
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.index import Index
from kg_hashtag.methods.base import Drafts
from kg_hashtag.records.collections import checked_name
from kg_hashtag.records.posts import Post
from kg_hashtag.store import forgetting
from kg_hashtag.store.versions import BadPostError, check_texts, names_of, optional
from kg_hashtag.verbs.request import Change, Request, Result, request_class, signed
from kg_hashtag.verbs.requests import Add, Around, Choice, Forget, Unalias, Unblock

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

    def __init__(
        self, folder: str | os.PathLike[str] | None = None, *, collection: str | None = None
    ) -> None:
        """Open or create a data folder: this one, `KG_HASHTAG_HOME`, or the platform's.

        A `collection` is a separate set of posts within it, which is made by its first write.
        """
        self.collection = None if collection is None else checked_name(collection)
        self.replica: Replica | None = None
        self._hold: Hold | None = None
        self._closing = ExitStack()
        if self.collection:
            self.home = data_folder(folder)
            self._open_collection(self.collection)
            return
        self._take(own := Corpus(None if folder is _NO_FOLDER else data_folder(folder)))
        self.home = own.folder
        if os.environ.get("NEO4J_URI") and not own.is_temporary:
            from kg_hashtag.graph.replica import Replica as Follower

            self.replica = Follower(own, _erase_traces)
        self._finish_erasure()

    @property
    def corpus(self) -> Corpus:
        """The posts that answer: the folder's own, or a replica's copy of the writer's."""
        return (self.replica and self.replica.corpus) or self.own_corpus

    @property
    def is_being_removed(self) -> bool:
        """Whether the removal of this collection waits for `close`."""
        return bool(self._hold and self._hold.is_wanted)

    @classmethod
    @contextmanager
    def temporary(cls) -> Iterator[Self]:
        """A recommender that leaves nothing behind, even if it is killed."""
        with cls(_NO_FOLDER) as opened:
            yield opened

    def ask(self, request: Request[Result]) -> Result:
        """Any verb, by its request: the way in for the service and the command."""
        return VERBS[type(request)](self, request)

    def find_collection(self) -> None:
        """Open the collection if another program has made it meanwhile, as every verb does."""
        self._reach_collection(make=False)

    def close(self) -> None:
        self._closing.close()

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
        if self.collection:
            # Taking something away makes no collection, least of all one that was just removed.
            takes_away = isinstance(request, Forget | Unblock | Unalias)
            self._reach_collection(make=isinstance(request, Change) and not takes_away)
        if not self.replica:
            return
        if isinstance(request, Change):
            self._before_change(adds_posts=isinstance(request, Add))
        else:
            is_paths = isinstance(request, Choice) and request.method == "paths"
            self._before_answer(needs_posts=not (is_paths or isinstance(request, Around)))

    def _before_answer(self, needs_posts: bool = True) -> None:
        """A replica catches up. A method that is no `@verb` calls this or the next itself."""
        self.find_collection()
        if self.replica:
            self.replica.prepare_answer(needs_posts)

    def _before_change(self, adds_posts: bool = False) -> None:
        self._reach_collection(make=True)
        if self.replica:
            self.replica.refuse_change(adds_posts)

    def _take(self, corpus: Corpus) -> None:
        self._closing.callback(corpus.close)
        make_private(corpus.folder)
        self.own_corpus = corpus

    def _open_collection(self, name: str) -> None:
        """Until it is made, an empty corpus that is nowhere on disk stands in for it."""
        if hold := (collections := Collections(self.home)).hold(name):
            self._take(self._held_corpus(hold, name))
            self._finish_erasure()
        else:
            collections.refuse_in_replica(name)
            self._take(Corpus(None))

    def _reach_collection(self, make: bool) -> None:
        """Leave the stand-in for the collection itself, if there is one."""
        if not (name := self.collection) or not (stand_in := self.own_corpus).is_temporary:
            return
        collections = Collections(self.home)
        with stand_in.lock:
            if not self._hold and (hold := (collections.make if make else collections.hold)(name)):
                corpus = self._held_corpus(hold, name)
                corpus.lock = stand_in.lock  # Other threads may be waiting for it.
                self._take(corpus)

    def _held_corpus(self, hold: Hold, name: str) -> Corpus:
        try:
            corpus = Corpus(Collections(self.home).folder(name), is_collection=True)
        except BaseException:
            hold.close()
            raise
        self._hold = hold
        self._closing.callback(hold.close)
        return corpus

    def _let_go(self) -> None:
        """Of the collection, so that it can be removed."""
        with (lock := self.own_corpus.lock):
            self.close()
            self._hold, stand_in = None, Corpus(None)
            stand_in.lock = lock
            self._take(stand_in)

    def _finish_erasure(self) -> None:
        """One that was cut short is finished now or, failing that, by a later command."""
        if self.own_corpus.store.writable:
            with suppress(KgHashtagError):
                self._erase_traces()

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
