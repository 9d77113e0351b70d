"""Syncing and exploring the graph, which is imported late so that other verbs start sooner."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from kg_hashtag.errors import InputError
from kg_hashtag.index.blocked import Blocked
from kg_hashtag.index.related import related
from kg_hashtag.records.arguments import checked
from kg_hashtag.records.graph import GraphStatus, Neighbourhood, RelatedTag, SyncReport
from kg_hashtag.records.settings import Values, parse_settings
from kg_hashtag.store.versions import checked_key
from kg_hashtag.verbs import requests
from kg_hashtag.verbs.base import OpenFolder, verb

if TYPE_CHECKING:
    from kg_hashtag.graph import Graph
    from kg_hashtag.graph.around import Around

Found = TypeVar("Found")


class GraphVerbs(OpenFolder):
    """The graph is in Neo4j if `NEO4J_URI` is set, else in the data folder."""

    def sync_graph(self, settings: Values | None = None, *, replace: bool = False) -> SyncReport:
        """Bring the graph up to date. Settings such as `window` hold until they are changed.

        `replace` overwrites a Neo4j dataset that was synced from other posts.
        """
        from kg_hashtag.graph.shape import SyncSettings

        self._reach_collection(make=bool(settings))
        return self._graph.sync(parse_settings(SyncSettings, settings, "The sync"), replace)

    def graph_status(self) -> GraphStatus:
        """Which revision of the store the graph reflects, and what it holds. Never syncs."""
        return self._graph.status()

    def answer_from_last_sync(self) -> None:
        """From now on, leave a stale graph as it is until `sync_graph` is called somewhere.

        A graph that is missing, or that holds forgotten posts, is still synced.
        """
        self._graph.syncs_when_stale = False

    @verb(requests.Related)
    def related(self, asked: requests.Related) -> list[RelatedTag]:
        with self._index() as index:
            if len(index):
                key, blocked = index.canonical(checked_key(asked.tag)), self.corpus.part(Blocked)
                return related(index, key, asked.k, blocked.current())
        if not self._graph.is_only_source:
            return []
        return self._around(asked, lambda around, k: around.related(k))

    @verb(requests.Neighbours)
    def neighbours(self, asked: requests.Neighbours) -> Neighbourhood:
        if self.collection and self.own_corpus.is_temporary:
            return Neighbourhood()
        return self._around(asked, lambda around, k: around.neighbours(k))

    def cypher(
        self, query: str, parameters: Mapping[str, Any] | None = None, write: bool = False
    ) -> list[dict[str, Any]]:
        """The rows of one query. `$dataset` is always bound.

        Even a reading query can open local files, so never pass on one from a stranger.
        """
        from kg_hashtag.graph.queries import parameter_names, statements_of

        statements = statements_of(checked("query", query, str))
        if not isinstance(parameters, Mapping | None):
            raise InputError("parameters must be a mapping of names to values.")
        values = dict(parameters or {})
        if len(statements) != 1:
            raise InputError(f"Give one Cypher statement, not {len(statements)}.")
        if missing := parameter_names(statements[0]) - values.keys() - {"dataset"}:
            raise InputError(
                f"The query needs ${min(missing)}. Give it as a parameter: -p {min(missing)}=VALUE."
            )
        return self._graph.run(statements[0], values, write)

    @property
    def _graph(self) -> "Graph":
        from kg_hashtag.graph import Graph

        self.find_collection()
        return self.own_corpus.part(Graph)

    def _around(self, asked: requests.Around, look: Callable[["Around", int], Found]) -> Found:
        from kg_hashtag.graph.around import Around

        store, key, k = self.corpus.store, checked_key(asked.tag), asked.k
        return self._graph.answer(lambda engine, state: look(Around(engine, state, store, key), k))
