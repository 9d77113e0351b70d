"""The method `paths`: which graph answers, and what is done with its scores."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple, TypeVar

from kg_hashtag.errors import InputError
from kg_hashtag.graph import Graph
from kg_hashtag.graph.around import blocked_in
from kg_hashtag.graph.engine import Engine, SyncState
from kg_hashtag.graph.shape import UNLIMITED, Shape
from kg_hashtag.graph.snapshot import Snapshot
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.methods.base import Drafts, Scores
from kg_hashtag.methods.paths.categories import CategoryFilter, read_categories
from kg_hashtag.methods.paths.community import Community
from kg_hashtag.methods.paths.database import Database
from kg_hashtag.methods.paths.reasons import describe_routes
from kg_hashtag.methods.paths.settings import PathSettings
from kg_hashtag.methods.paths.snapshots import SnapshotMethod
from kg_hashtag.methods.paths.twin import Twin
from kg_hashtag.numeric.arrays import Ints
from kg_hashtag.records.moments import SECOND, now
from kg_hashtag.store.blocks import blocklist

JUST_NOW = 60 * SECOND
"""A draft dated no longer ago than this was written now."""

Answer = TypeVar("Answer")


class Learned(NamedTuple):
    twin: Twin
    categories: CategoryFilter | None


class Paths(SnapshotMethod[Learned]):
    """Scores are sums of path weights over the draft's pivots, not probabilities."""

    Settings = PathSettings
    file_settings: ClassVar[tuple[str, ...]] = ("categories", "follows")

    def __init__(self, corpus: Corpus, settings: PathSettings) -> None:
        super().__init__(corpus, settings)
        self._graph, self._scoring = corpus.part(Graph), settings.scoring()
        self._labels = read_categories(settings.categories) if settings.categories else None
        self._boost = bool(settings.follows) if settings.community is None else settings.community
        self._community = Community(corpus, settings.follows) if self._boost else None

    def shape(self) -> Shape:
        return self.settings.applied_to(self._graph.shape)

    def learn(self, snapshot: Snapshot) -> Learned:
        labels, aliases = self._labels, self.corpus.index.aliases
        categories = CategoryFilter(snapshot, labels, aliases) if labels else None
        return Learned(Twin(snapshot, self._scoring), categories)

    def score_together(self, drafts: Drafts, depth: int) -> list[Scores]:
        texts = drafts.tokens.words()
        if self._labels or self._community:
            depth = UNLIMITED
        if self._uses_database(drafts):
            found = self._ask(drafts, lambda source, state: _allowed(source, state, drafts, depth))
        else:
            found = self.model(drafts)[1].twin.scores(texts, depth)
        if self._labels and (categories := self.model(drafts)[1].categories):
            found = list(map(categories.filtered, found, texts))
        if self._community:
            horizon = int(drafts.horizons[0])
            shares = {name: self._community.shares(name, horizon) for name in set(drafts.authors)}
            for scores, author in zip(found, drafts.authors, strict=True):
                for key in scores.keys() & shares[author].keys():
                    scores[key] *= 1 + self._boost * shares[author][key]
        return found

    def explain(self, draft: Drafts, keys: Sequence[str]) -> list[list[str]]:
        [words], local = draft.tokens.words(), blocklist(self.corpus.store)
        is_blocked: Callable[[str], bool] = local.__contains__
        if self._uses_database(draft):
            routes, is_blocked = self._ask(
                draft, lambda source, state: (source.routes(words, keys), blocked_in(state, local))
            )
        else:
            routes = self.model(draft)[1].twin.routes(words, keys)
        reasons = describe_routes(self, draft, routes, keys, is_blocked)
        if self._community:
            shares = self._community.shares(draft.authors[0], int(draft.horizons[0]))
            for key, sentences in zip(keys, reasons, strict=True):
                if key in shares:
                    sentences.append(f"Used by {shares[key]:.0%} of the author's contacts.")
        return reasons

    def spell(self, drafts: Drafts, owners: Ints, keys: Sequence[str]) -> list[str]:
        if not keys or not self._graph.is_only_source:
            return super().spell(drafts, owners, keys)
        rows = self._graph.engine.ask("spellings", keys=sorted(set(keys)))
        displays = {row["key"]: row["display"] for row in rows}
        return [displays.get(key, key) for key in keys]

    def _uses_database(self, drafts: Drafts) -> bool:
        graph, engine = self._graph, self.settings.engine
        if graph.is_only_source:
            if engine == "matrix" or self._labels or self._community:
                raise InputError(
                    "This data folder has no posts, and Neo4j alone cannot serve categories,"
                    " community or engine=matrix. Load the posts, or drop the setting."
                )
            return True
        if engine == "matrix" or drafts.horizons[0] != self.corpus.index.horizon():
            return False
        if engine == "cypher":
            return True
        # A sync pays only if the graph is kept, and a batch is faster in matrices.
        is_worthwhile = len(drafts) == 1 and not self.corpus.is_temporary
        return (is_worthwhile or not graph.syncs_when_stale) and self.shape() == graph.shape

    def _ask(self, drafts: Drafts, ask: Callable[[Database, SyncState], Answer]) -> Answer:
        def checked(engine: Engine, state: SyncState) -> Answer:
            if self.settings.applied_to(state.shape) != state.shape:
                raise InputError(
                    "The graph was synced with other settings. Change them with"
                    " `kg-hashtag graph sync --set`, or use engine=matrix where the posts are."
                )
            earliest = drafts.moments.min()
            if earliest <= state.newest_moment and earliest < now() - JUST_NOW:
                raise InputError(
                    "The graph holds posts from after the draft's date."
                    " Leave the date out, or ask where the posts are."
                )
            return ask(Database(engine, self._scoring), state)

        return self._graph.answer(checked)


def _allowed(source: Database, state: SyncState, drafts: Drafts, depth: int) -> list[Scores]:
    """Without what only the graph may know to be blocked, or to be an alias of a typed hashtag."""
    found = source.scores(drafts.tokens.words(), depth)
    for scores, typed in zip(found, drafts.tokens.tag_keys(), strict=True):
        blocked = [key for key in scores if key in state.blocklist] if state.blocks else []
        for key in (*blocked, *typed):
            scores.pop(state.aliases.get(key, key), None)
    return found
