"""Methods in which each word of a draft adds a row of scores, whatever the other words are."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from kg_hashtag.graph.counting import Matrix
from kg_hashtag.graph.snapshot import Snapshot
from kg_hashtag.methods.base import Drafts, Scores
from kg_hashtag.methods.paths.snapshots import SnapshotMethod, best_of
from kg_hashtag.methods.paths.source import DECIMALS

WORDS_SHOWN = 3


class WordByWord(SnapshotMethod[Matrix]):
    """The model is a matrix of terms by hashtags."""

    def for_author(self, parts: Matrix, snapshot: Snapshot, author: str | None) -> Matrix:
        """Some rows of the model, as they count for this author."""
        return parts

    def score_together(self, drafts: Drafts, depth: int) -> list[Scores]:
        snapshot, parts = self.model(drafts)
        held = snapshot.indicator(drafts.tokens.words())
        by_author = defaultdict(list)
        for number, author in enumerate(drafts.authors):
            by_author[author].append(number)
        found: dict[int, Scores] = {}
        for author, numbers in by_author.items():
            own = held[numbers]
            terms = np.unique(own.indices)
            scores = own[:, terms] @ self.for_author(parts[terms], snapshot, author)
            scores.data = scores.data.round(DECIMALS)
            found.update(zip(numbers, best_of(scores, snapshot.keys, depth), strict=True))
        return [found[number] for number in range(len(drafts))]

    def explain(self, draft: Drafts, keys: Sequence[str]) -> list[list[str]]:
        snapshot, parts = self.model(draft)
        terms = snapshot.indicator(draft.tokens.words()).indices
        added = self.for_author(parts[terms], snapshot, draft.authors[0])
        return [
            [
                f"“{snapshot.terms[terms[at]]}” adds {column[at]:.3g}."
                for at in np.argsort(-column, kind="stable")[:WORDS_SHOWN]
                if column[at] > 0
            ]
            for column in added[:, [snapshot.key_numbers[key] for key in keys]].toarray().T
        ]
