"""Working out what a sync must write, at a cost that follows what has changed."""

import secrets
import sqlite3
from dataclasses import replace

import numpy as np

from kg_hashtag.graph.concept_nodes import ConceptNodes
from kg_hashtag.graph.delta import Delta
from kg_hashtag.graph.digests import LEDGER_LABELS, Digests, Ledger
from kg_hashtag.graph.engine import Engine, Reading, SyncState, edition
from kg_hashtag.graph.folder import FolderRecord
from kg_hashtag.graph.post_nodes import author_nodes, post_nodes, uses_of
from kg_hashtag.graph.snapshot import Snapshot
from kg_hashtag.graph.word_nodes import WordNodes
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.display import display
from kg_hashtag.index.meanings import Meanings
from kg_hashtag.knowledge.sources import knowledge_of
from kg_hashtag.store import mirroring
from kg_hashtag.store.blocks import blocklist
from kg_hashtag.store.knowledge import digest_of
from kg_hashtag.store.revisions import Changes

READ_AGAIN_AFTER_SHARE = 0.1
"""Senses follow the archive, but all posts are read again only once this share has changed."""


class Plan:
    """Made with the corpus locked and refreshed, and inside one reading of its store."""

    def __init__(
        self,
        corpus: Corpus,
        sql: sqlite3.Connection,
        engine: Engine,
        record: FolderRecord,
        held: SyncState | None,
        ledger: Ledger | None,
    ) -> None:
        """`held` is the graph's state, unless the dataset is to be replaced."""
        self._corpus, self._sql, self._engine, self._index = corpus, sql, engine, corpus.index
        self.state = self._wanted_state(record, held)
        self.delta = Delta()
        self.ledger: Ledger | None = None
        """The one to keep after the sync, unless it stays the same."""

        is_sound = held and held.complete and held.edition == edition()
        # The store's changes do not list the posts that stay when one of their files is forgotten.
        is_sound = held and is_sound and {*held.sources} <= {*self.state.sources}
        changes = corpus.store.changes_since(held.revision) if held and is_sound else None
        if changes is None or changes.removed:
            ledger = None
        # A file keeps traces of what is deleted in it, and is quickly built anew.
        self.delta.is_whole = engine.name == "embedded" and not (
            held and ledger and held.post_text == record.post_text
        )
        if not held or changes is None or self.delta.is_whole:
            self._plan_tables(dict.fromkeys(mirroring.TABLES, "unknown"))
            self._plan_nodes(None, Changes(), None)
            return
        self.delta.counts = held.counts
        self._plan_tables(held.tables)
        if changes != Changes() or _node_inputs(held) != _node_inputs(self.state):
            self._plan_nodes(held, changes, ledger)
        else:
            self.state = replace(self.state, reading=held.reading, token=held.token)

    def _wanted_state(self, record: FolderRecord, held: SyncState | None) -> SyncState:
        corpus, index, posts = self._corpus, self._index, self._index.horizon()
        knowledge = digest_of(repr(knowledge_of(corpus.store).digests).encode())
        has_replicas = record.post_text and self._engine.name == "neo4j"
        return SyncState(
            owner=record.id,
            revision=corpus.revision,
            posts=posts,
            newest_moment=int(index.post_moment.values[posts - 1]) if posts else 0,
            shape=record.shape,
            blocks=blocklist(corpus.store).entries,
            aliases=dict(index.aliases),
            counts={},
            edition=edition(),
            post_text=record.post_text,
            reading=Reading(knowledge),
            tables=mirroring.table_digests(self._sql) if has_replicas else {},
            sources=mirroring.sources(self._sql),
            lineage=(held and held.lineage) or secrets.token_hex(8),
            token=secrets.token_hex(8),
        )

    def _plan_tables(self, held: dict[str, str]) -> None:
        wanted = self.state.tables
        self.delta.tables = {
            name: mirroring.packed_table(self._sql, name) if name in wanted else b""
            for name in mirroring.TABLES
            if held.get(name) != wanted.get(name)
        }

    def _plan_nodes(self, held: SyncState | None, changes: Changes, ledger: Ledger | None) -> None:
        """Without a `held` state to start from, every node is compared."""
        index, state, removed = self._index, self.state, self.delta.removed
        digests = ledger.digests if ledger else {one: self._digests(one) for one in LEDGER_LABELS}
        snapshot = Snapshot(index, state.posts, state.shape)
        displays = display(index, snapshot.keys, None, np.full(len(snapshot.keys), state.posts))
        words = WordNodes(snapshot, displays, digests)
        concepts = ConceptNodes(self._corpus.part(Meanings).refresh())
        reads_all = self._note_reading(held, changes, concepts.meanings.basis)

        rows = None if reads_all or not held else self._touched_rows(held, changes, words)
        posts = mirroring.post_rows(self._sql, rows)
        compared = self._digests("Post", rows).compared_with([post.row for post in posts])
        uses = uses_of(posts, snapshot, state.aliases, state.newest_moment)
        written = post_nodes(
            posts, compared, uses, concepts, state.revision.number, state.post_text
        )
        terms, term_digests = words.term_nodes(concepts, reads_all)
        hashtags, hashtag_digests = words.hashtag_nodes(concepts, reads_all)
        removed |= {"Post": compared.others, "Term": words.terms.others}
        removed["Hashtag"] = words.hashtags.others

        is_everyone = reads_all or bool(changes.edited or changes.removed)
        spellings = mirroring.author_spellings(self._sql) if is_everyone else []
        authors, author_digests, removed["Author"] = author_nodes(
            spellings or [post.author for post in posts], digests["Author"], is_everyone
        )

        if rows is not None:
            linked = ledger.linked if ledger else self._still_linked(rows, words, concepts)
            concepts.is_linked[linked] = True
        meant, concept_digests, removed["Concept"] = concepts.nodes(digests["Concept"], reads_all)

        self.delta.written = [authors, meant, hashtags, terms, written]
        kept = author_digests, concept_digests, hashtag_digests, term_digests
        self.ledger = Ledger(
            dict(zip(LEDGER_LABELS, kept, strict=True)), concepts.is_linked.nonzero()[0]
        )

    def _note_reading(self, held: SyncState | None, changes: Changes, basis: str) -> bool:
        """Whether every post is compared, and every meaning worked out again."""
        now = self.state.reading._replace(basis=basis)
        if held and (held.reading.knowledge, held.post_text) == (
            now.knowledge,
            self.state.post_text,
        ):
            changed = len(changes.added) + len(changes.edited) + len(changes.removed)
            last = held.reading._replace(posts_since=held.reading.posts_since + changed)
            if (
                last.basis == basis
                or last.posts_since < READ_AGAIN_AFTER_SHARE * held.counts["Post"]
            ):
                self.state = replace(self.state, reading=last)
                return False
        self.state = replace(self.state, reading=now)
        return True

    def _touched_rows(self, held: SyncState, changes: Changes, words: WordNodes) -> list[int]:
        """The posts that have changed or come due, and those whose USES lead elsewhere now."""
        index, state = self._index, self.state
        keys = {*words.hashtags.others, *np.compress(words.hashtags.is_new, words.hashtags.names)}
        for key, _ in held.aliases.items() ^ state.aliases.items():
            keys.add(index.canonical(key))
        tags = index.post_tags.rows
        is_touched = np.zeros(len(index), np.bool_)
        is_touched[index.use_post.values[np.isin(tags.values, index.tags.find(list(keys)))]] = True
        is_touched[index.horizon(held.newest_moment + 1) : state.posts] = True
        rows = index.post_row.values[is_touched].tolist()
        return sorted(
            {*rows, *changes.added, *changes.edited, *changes.recounted, *changes.removed}
        )

    def _still_linked(self, rows: list[int], words: WordNodes, concepts: ConceptNodes) -> list[int]:
        """The concepts that the nodes which this sync leaves alone lead to."""
        keys = [*words.hashtags.others, *words.touched_keys()]
        [found] = self._engine.ask("linked", rows=rows, terms=words.terms.others, keys=keys)
        numbers = concepts.meanings.knowledge.table.iri_numbers
        return [numbers[iri] for iri in found["iris"] if iri in numbers]

    def _digests(self, label: str, names: list[int] | None = None) -> Digests:
        is_empty = self.delta.is_whole or names == []
        return Digests.none() if is_empty else Digests.read(self._engine, label, names)


def _node_inputs(state: SyncState) -> object:
    """What the nodes depend on, besides the posts and the aliases."""
    return state.posts, state.shape, state.post_text, state.reading.knowledge
