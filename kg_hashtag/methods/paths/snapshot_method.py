"""What the methods that work from a snapshot of the graph have in common."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, ClassVar, Generic, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from kg_hashtag.graph.shape import Shape
from kg_hashtag.graph.snapshot import Snapshot, graph_snapshots
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.methods.base import Drafts, Method, Scores
from kg_hashtag.methods.paths.routes import DECIMALS
from kg_hashtag.numeric.matrices import Matrix, rows_of
from kg_hashtag.numeric.top_k import top_k_by_row

Model = TypeVar("Model")


class SnapshotMethod(Method, Generic[Model]):
    """Learns a model from the posts before a horizon, and again for each other horizon."""

    from_snapshot: ClassVar[bool] = True

    @abstractmethod
    def learn(self, snapshot: Snapshot) -> Model: ...

    @abstractmethod
    def score_together(self, drafts: Drafts, depth: int) -> list[Scores]:
        """`score` for drafts that have one horizon."""

    def shape(self) -> Shape:
        return self.settings.applied_to(Shape())

    def model(self, drafts: Drafts) -> tuple[Snapshot, Model]:
        snapshots, learned = self.corpus.part(graph_snapshots), self.corpus.part(_learned)
        snapshot = snapshots.at(int(drafts.horizons[0]), self.shape())
        if self not in learned or learned[self][0] is not snapshot:
            # Or each method, with each of its settings, would keep a snapshot of its own alive.
            for method in [one for one, (its, _) in learned.items() if not snapshots.holds(its)]:
                del learned[method]
            learned[self] = snapshot, self.learn(snapshot)
        return learned[self]

    def score(self, drafts: Drafts, depth: int) -> list[Scores]:
        found: dict[int, Scores] = {}
        for horizon in np.unique(drafts.horizons):
            numbers = np.flatnonzero(drafts.horizons == horizon).tolist()
            together = drafts if len(numbers) == len(drafts) else drafts.take(numbers)
            found.update(zip(numbers, self.score_together(together, depth), strict=True))
        return [found[number] for number in range(len(drafts))]


def _learned(_: Corpus) -> WeakKeyDictionary[Method, tuple[Snapshot, Any]]:
    """A part of a corpus: each method's last model, with the snapshot that it is of."""
    return WeakKeyDictionary()


def best_of(scores: Matrix, keys: Sequence[str], depth: int) -> list[Scores]:
    """Each row's `depth` best hashtags. `keys` are in alphabetical order, which breaks ties."""
    values = scores.data.round(DECIMALS)
    offsets, best = top_k_by_row(rows_of(scores), values, depth)
    found = [*zip([keys[tag] for tag in scores.indices[best]], values[best].tolist(), strict=True)]
    return [dict(found[start:end]) for start, end in pairwise(offsets.tolist())]
