"""The method `paths`: which graph answers, and what is done with its scores."""

import math
from collections.abc import Callable, Sequence
from typing import TypeVar

from kg_hashtag.errors import InputError
from kg_hashtag.graph import Graph
from kg_hashtag.graph.around import blocked_in
from kg_hashtag.graph.engine import Engine, SyncState
from kg_hashtag.graph.shape import Shape
from kg_hashtag.graph.snapshot import Snapshot
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.methods.base import Drafts, Scores
from kg_hashtag.methods.paths.routes import describe_routes
from kg_hashtag.methods.paths.scorers import CypherScorer, MatrixScorer
from kg_hashtag.methods.paths.settings import PathSettings
from kg_hashtag.methods.paths.snapshot_method import SnapshotMethod
from kg_hashtag.numeric.arrays import Ints
from kg_hashtag.numeric.jobs import Job
from kg_hashtag.records.moments import SECOND, now
from kg_hashtag.store.blocks import blocklist

JUST_NOW = 60 * SECOND
"""A draft dated no longer ago than this was written now."""

Answer = TypeVar("Answer")


class Paths(SnapshotMethod[MatrixScorer]):
    """Scores are sums of path weights over the draft's pivots, not probabilities."""

    Settings = PathSettings

    def __init__(self, corpus: Corpus, settings: PathSettings) -> None:
        super().__init__(corpus, settings)
        self.graph, self._scoring = corpus.part(Graph), settings.scoring()

    def shape(self) -> Shape:
        return self.settings.applied_to(self.graph.shape)

    def learn(self, snapshot: Snapshot) -> MatrixScorer:
        return MatrixScorer(snapshot, self._scoring)

    def job(self, drafts: Drafts) -> Job:
        """So that a draft which a synced graph answers loads no machine code."""
        return Job(0)

    def score(self, drafts: Drafts, depth: int) -> list[Scores]:
        drafts.tokens.words()  # A small job, where a sync or a snapshot is never one.
        with Job(math.inf):
            return super().score(drafts, depth)

    def score_together(self, drafts: Drafts, depth: int) -> list[Scores]:
        if self._uses_database(drafts):
            return self._ask(drafts, lambda scorer, state: _allowed(scorer, state, drafts, depth))
        return self.model(drafts)[1].scores(drafts.tokens.words(), depth)

    def explain(self, draft: Drafts, keys: Sequence[str]) -> list[list[str]]:
        [words], local = draft.tokens.words(), blocklist(self.corpus.store)
        is_blocked: Callable[[str], bool] = local.__contains__
        with Job(math.inf):
            if self._uses_database(draft):
                routes, is_blocked = self._ask(
                    draft,
                    lambda scorer, state: (scorer.routes(words, keys), blocked_in(state, local)),
                )
            else:
                routes = self.model(draft)[1].routes(words, keys)
        return describe_routes(self, draft, routes, keys, is_blocked)

    def spell(self, drafts: Drafts, owners: Ints, keys: Sequence[str]) -> list[str]:
        if not keys or not self.graph.is_only_source:
            return super().spell(drafts, owners, keys)
        rows = self.graph.engine.ask("spellings", keys=sorted(set(keys)))
        displays = {row["key"]: row["display"] for row in rows}
        return [displays.get(key, key) for key in keys]

    def _uses_database(self, drafts: Drafts) -> bool:
        graph, engine = self.graph, self.settings.engine
        if graph.is_only_source:
            if engine == "matrix":
                raise InputError(
                    "This data folder has no posts, and Neo4j alone cannot serve engine=matrix."
                    " Load the posts, or drop the setting."
                )
            return True
        is_present = drafts.horizons[0] == self.corpus.index.horizon()
        if engine == "cypher" and not is_present:
            raise InputError(
                "engine=cypher answers from all posts up to now, and this draft may see others."
                " Leave its date out, or drop the setting."
            )
        if engine != "auto" or not is_present:
            return engine == "cypher"
        # A sync pays only if the graph is kept, and a batch is faster in matrices.
        is_worthwhile = len(drafts) == 1 and not self.corpus.is_temporary
        is_preferred = is_worthwhile or not graph.syncs_when_stale
        return is_preferred and self.shape() == graph.shape and graph.can_answer()

    def _ask(self, drafts: Drafts, ask: Callable[[CypherScorer, SyncState], Answer]) -> Answer:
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
            return ask(CypherScorer(engine, self._scoring), state)

        return self.graph.answer(checked)


def _allowed(scorer: CypherScorer, state: SyncState, drafts: Drafts, depth: int) -> list[Scores]:
    """Without what only the graph may know to be blocked, or to be an alias of a typed hashtag."""
    found = scorer.scores(drafts.tokens.words(), depth)
    for scores, typed in zip(found, drafts.tokens.tag_keys(), strict=True):
        blocked = [key for key in scores if key in state.blocklist] if state.blocks else []
        for key in (*blocked, *typed):
            scores.pop(state.aliases.get(key, key), None)
    return found
