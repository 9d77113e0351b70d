"""A corpus's graph: which engine holds it, whether it is stale, and who may overwrite it."""

import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict, replace
from typing import TypeVar

from kg_hashtag.disk.home import scratch_folder
from kg_hashtag.errors import GraphError
from kg_hashtag.graph.embedded import Embedded, require_ladybug
from kg_hashtag.graph.engine import Engine, Parameters, Row, SyncState, edition
from kg_hashtag.graph.folder import (
    FolderRecord,
    ledger_path,
    remove_ledgers,
    sync_lock,
    was_ever_synced,
)
from kg_hashtag.graph.shape import Shape, SyncSettings
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.records.graph import GraphStatus, SyncReport
from kg_hashtag.store.database import Revision

DATASET_VARIABLE = "KG_HASHTAG_DATASET"
PATIENCE_SECONDS = 5
"""How long a question waits for someone else's sync to finish."""

Answer = TypeVar("Answer")


class Graph:
    """A part of a corpus: `corpus.part(Graph)`. It opens nothing until it is asked something."""

    def __init__(self, corpus: Corpus) -> None:
        self.syncs_when_stale = True
        """If False, questions are answered from the last sync."""
        self.followed_shape: Shape | None = None
        """In a replica's copy, the writer's."""
        self._corpus, self._folder = corpus, corpus.folder
        keeps_to_itself = corpus.is_temporary or corpus.is_collection
        self._uri = None if keeps_to_itself else os.environ.get("NEO4J_URI")
        self.dataset = os.environ.get(DATASET_VARIABLE) or "kg-hashtag"
        self._embedded = Embedded(self._folder, self.dataset)
        self._server: Engine | None = None
        self._reader: Graph | None = None
        self._connecting = threading.Lock()
        self._failed_at: Revision | None = None
        self._scratch = ExitStack()
        corpus.on_close.callback(self.close)

    @property
    def engine(self) -> Engine:
        if self._reader:
            return self._reader.engine
        if not self._uri:
            return self._embedded
        from kg_hashtag.graph.server import Server

        with self._connecting:
            self._server = self._server or Server(self._uri, self.dataset)
            return self._server

    @property
    def shape(self) -> Shape:
        """The settings of this folder's last sync, or the defaults."""
        return self.followed_shape or FolderRecord.read(self._folder).shape

    @property
    def is_shared(self) -> bool:
        """Whether it is in Neo4j."""
        return bool(self._uri)

    @property
    def is_only_source(self) -> bool:
        """Whether there is a Neo4j and no local post, as in a stateless replica."""
        return bool(self._uri) and not len(self._corpus.refresh())

    @property
    def source(self) -> str:
        """Tells one dataset in Neo4j from another, without connecting."""
        return f"{self._uri} {os.environ.get('NEO4J_DATABASE', '')} {self.dataset}"

    def read_through(self, reader: "Graph") -> None:
        """Make this the graph of a replica's copy, which never syncs."""
        self._reader, self._uri = reader, reader._uri

    def foreign_state(self) -> SyncState | None:
        """That of the dataset in Neo4j, if other posts than this folder's were synced to it."""
        state = self.engine.state() if self._uri else None
        return state if state and not self._is_ours(state) else None

    def can_answer(self) -> bool:
        """False if the embedded graph needs a sync that fails: no Ladybug, or a full disk."""
        if not self._uri and self._failed_at != self._corpus.revision:
            try:
                self._prepared()
            except GraphError:
                self._failed_at = self._corpus.revision
        return self._failed_at != self._corpus.revision

    def status(self) -> GraphStatus:
        engine = self.engine
        status = GraphStatus(engine.name, engine.location, engine.dataset, "missing")
        if state := engine.state():
            if not state.complete:
                status.state = "incomplete"
            elif not self._is_ours(state):
                status.state = "shared"
            else:
                status.state = "current" if self._is_current(state) else "stale"
            status.revision, status.posts = state.revision.number, state.posts
            status.counts, status.settings = state.counts, asdict(state.shape)
            status.settings["post_text"] = state.post_text
        return status

    def sync(self, settings: SyncSettings | None = None, take_over: bool = False) -> SyncReport:
        """Make the graph reflect the store. Settings that are not given stay as they were."""
        state = None if take_over else self.engine.state()
        if state and not self._is_ours(state):
            raise self._not_ours()
        if not state and self.is_only_source:
            raise GraphError("This data folder has no posts to send to Neo4j. Load some first.")
        written, removed = self._write(settings or SyncSettings(), take_over)
        return SyncReport(self.status(), written, removed)

    def answer(self, ask: Callable[[Engine, SyncState], Answer]) -> Answer:
        """Ask of one whole sync: if another began meanwhile, ask again."""
        if self._reader:
            return self._reader.answer(ask)
        while True:
            state = self._prepared()
            if not state:
                raise GraphError(
                    f"Neo4j at {self.engine.location} has no dataset {self.dataset!r} and this"
                    " data folder has no posts. Run `kg-hashtag graph sync` where the posts are."
                )
            if not self.is_only_source and not self._is_ours(state):
                raise self._not_ours()
            found = ask(self.engine, state)
            if self.engine.state() == state:
                return found

    def run(self, query: str, parameters: Parameters, write: bool) -> list[Row]:
        """A user's own query."""
        self._prepared()
        if not write:
            return self.engine.read(query, parameters)
        with sync_lock(self._folder):
            remove_ledgers(self._folder)
            return self.engine.write(query, parameters)

    def purge(self) -> None:
        """Take what the store has forgotten out of every copy of the graph within reach."""
        if not was_ever_synced(self._folder):
            return
        with sync_lock(self._folder):
            self._embedded.delete()
            remove_ledgers(self._folder)
        record = FolderRecord.read(self._folder)
        unreached = set(record.copies)
        try:
            if self._uri and unreached:
                if (state := self.engine.state()) and self._is_ours(state):
                    self._write(SyncSettings())
                unreached.discard(self._copy_name())
        except GraphError as error:
            logging.getLogger(__name__).warning("%s", error)
        for copy in sorted(unreached):
            logging.getLogger(__name__).warning(
                "Forgotten posts may remain in %s."
                " Run `kg-hashtag graph sync` with NEO4J_URI set to it.",
                copy,
            )

    def close(self) -> None:
        self._embedded.close()
        if self._server:
            self._server.close()
        self._scratch.close()

    def _prepared(self) -> SyncState | None:
        """Sync if that is due and this folder's job, and wait for a sync that is under way."""
        state = self.engine.state()
        if self._needs_sync(state):
            if not self._corpus.store.writable:
                self._move_to_scratch()
            self._write(SyncSettings())
            state = self.engine.state()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while state and not state.complete:
            if time.monotonic() > deadline:
                raise GraphError(
                    "The graph is incomplete: a sync is running or was interrupted."
                    " Try again, or run `kg-hashtag graph sync` where the posts are."
                )
            time.sleep(0.1)
            state = self.engine.state()
        return state

    def _needs_sync(self, state: SyncState | None) -> bool:
        if not state:
            return not self.is_only_source
        if not self._is_ours(state):
            return False
        if self.syncs_when_stale:
            return not self._is_current(state)
        # A graph may lag behind, but may not answer from forgotten posts or an old edition.
        return state.edition != edition() or not self._corpus.store.remembers(state.revision)

    def _is_current(self, state: SyncState) -> bool:
        with self._corpus.lock:
            present = self._corpus.refresh().horizon()
            return state.reflects(self._corpus.revision, present, FolderRecord.read(self._folder))

    def _is_ours(self, state: SyncState) -> bool:
        """Whether the store has grown out of the one that was synced; a diverged copy has not."""
        if not self._uri:
            return True
        with self._corpus.store.reading() as sql:
            known = "SELECT 1 FROM revisions WHERE number = ? AND stamp = ?"
            if sql.execute(known, state.revision).fetchall():
                return True
            [(oldest,)] = sql.execute("SELECT min(number) FROM revisions")
        return state.revision.number < oldest and state.owner == FolderRecord.read(self._folder).id

    def _write(self, settings: SyncSettings, take_over: bool = False) -> tuple[int, int]:
        """How many nodes were written, and how many removed."""
        from kg_hashtag.graph.digests import Ledger
        from kg_hashtag.graph.planning import Plan

        if self._corpus.is_temporary:
            self._move_to_scratch()
        if not self._uri:
            require_ladybug()
        corpus, engine = self._corpus, self.engine
        path = ledger_path(self._folder, engine.name)
        # The corpus is not locked while another sync is awaited, since suggestions need it.
        while True:
            with sync_lock(self._folder):
                held = None if take_over else engine.state()
                record = self._remember(settings, held)
                ledger = Ledger.read(path, held.token) if held else None
            with corpus.lock, corpus.store.reading() as sql:
                present = corpus.refresh().horizon()
                if held and held.reflects(corpus.revision, present, record):
                    return 0, 0
                plan = Plan(corpus, sql, engine, record, held, ledger)
            with sync_lock(self._folder):
                is_overtaken = not take_over and engine.state() != held
                if is_overtaken or not corpus.store.remembers(plan.state.revision):
                    continue
                engine.apply(plan.delta, plan.state)
                if plan.ledger:
                    plan.ledger.write(path, plan.state.token)
                return plan.delta.sizes()

    def _remember(self, settings: SyncSettings, held: SyncState | None) -> FolderRecord:
        """Note the settings and the destination."""
        record = FolderRecord.read(self._folder)
        copies = {*record.copies, self._copy_name()} if self._uri else record.copies
        # Only the setting puts the text back, even if the folder's record was lost.
        post_text = record.post_text and (not held or held.post_text)
        record = replace(
            record,
            shape=settings.applied_to(record.shape),
            copies=tuple(sorted(copies)),
            post_text=post_text if settings.post_text is None else settings.post_text,
        )
        record.write(self._folder)
        return record

    def _move_to_scratch(self) -> None:
        """A read-only or temporary corpus's graph is built elsewhere, until that is closed."""
        with self._corpus.lock:
            if self._folder == self._corpus.folder:
                scratch = self._scratch.enter_context(scratch_folder())
                FolderRecord.read(self._folder).write(scratch)
                self._folder = scratch
                self._embedded.close()
                self._embedded = Embedded(self._folder, self.dataset)

    def _copy_name(self) -> str:
        return f"the dataset {self.dataset!r} of {self.engine.location}"

    def _not_ours(self) -> GraphError:
        return GraphError(
            f"Other posts than this data folder's were synced to {self._copy_name()}. Set"
            f" {DATASET_VARIABLE} to another name, read them from an empty data folder, or"
            " overwrite them with `kg-hashtag graph sync --replace`."
        )
