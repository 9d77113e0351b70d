"""The path sums two ways: by Cypher on either engine, and as products of sparse matrices."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from scipy.sparse import csr_array

from kg_hashtag.graph.engine import Engine
from kg_hashtag.graph.snapshot import Snapshot, TermFacts
from kg_hashtag.methods.base import Scores
from kg_hashtag.methods.paths.routes import DECIMALS, Scorer, Step, Words
from kg_hashtag.methods.paths.settings import Scoring
from kg_hashtag.methods.paths.snapshot_method import best_of
from kg_hashtag.numeric.matrices import Matrix, matrix_of, rows_of


class CypherScorer(Scorer):
    def __init__(self, engine: Engine, scoring: Scoring) -> None:
        super().__init__(scoring)
        self._engine = engine

    def scores(self, texts: Sequence[Words], depth: int) -> list[Scores]:
        return [self._scores(pivots) if (pivots := self.pivots(words)) else {} for words in texts]

    def facts(self, words: Words) -> Iterable[TermFacts]:
        return [TermFacts(**row) for row in self._engine.ask("term_facts", terms=words)]

    def steps(self, nodes: Sequence[str], keys: Sequence[str], last: bool) -> Iterable[Step]:
        names = [node.removeprefix("#") for node in nodes]
        return [Step(**row) for row in self._engine.ask("steps", names=names, keys=keys, last=last)]

    def smoothing_steps(self, pivots: Words, keys: Sequence[str]) -> Iterable[Step]:
        return [Step(**row) for row in self._engine.ask("smoothing_steps", terms=pivots, keys=keys)]

    def _scores(self, pivots: Words) -> Scores:
        hops, smoothing = self.scoring.hops, self.scoring.smoothing
        shares = {"paths" if hops < 3 else "paths_by_length": 1 - smoothing, "smoothing": smoothing}
        totals: Scores = defaultdict(float)
        for query, share in shares.items():
            if share:
                beta = float(self.scoring.beta)
                for row in self._engine.ask(query, {"hops": hops}, terms=pivots, beta=beta):
                    # Ladybug collects no rows into null.
                    for key, score in zip(row["keys"] or [], row["scores"] or [], strict=True):
                        totals[key] += share * score
        return {
            key: score for key, total in totals.items() if (score := round(total, DECIMALS)) > 0
        }


class MatrixScorer(Scorer):
    """For batches, for the past, and for another shape than the database has."""

    def __init__(self, snapshot: Snapshot, scoring: Scoring) -> None:
        super().__init__(scoring)
        self.snapshot, self._terms = snapshot, len(snapshot.terms)
        # First, so that too many pairs are refused before any other work.
        self._steps_to_tags = snapshot.steps[:, self._terms :]

    def scores(self, texts: Sequence[Words], depth: int) -> list[Scores]:
        snapshot, smoothing = self.snapshot, self.scoring.smoothing
        pivots = snapshot.indicator([self.pivots(words) for words in texts])
        starts = matrix_of(rows_of(pivots), snapshot.nodes)
        sums = self.path_sums(starts) * (1 - smoothing)
        if smoothing:
            sums += starts @ snapshot.tagged_steps * smoothing
        return best_of(sums, snapshot.keys, depth)

    def path_sums(self, starts: Matrix) -> Matrix:
        """From rows of weights on nodes to rows of decayed sums on hashtags, never forming P²."""
        steps, to_tags, decay = self.snapshot.steps, self._steps_to_tags, self.scoring.decay
        sums = one_hop = starts @ to_tags
        if self.scoring.hops >= 2:
            reached = starts @ steps
            sums = sums + reached @ to_tags * decay(2)
        if self.scoring.hops == 3:
            # Take off the walks t-x-t-h and t-h-x-h; t-h-t-h is among both.
            returning = self._there_and_back.sum(axis=1)
            paths = (
                reached @ steps @ to_tags
                - starts.multiply(returning) @ to_tags
                - one_hop.multiply(returning[self._terms :])
                + starts @ self._there_and_back[:, self._terms :].multiply(to_tags)
            )
            sums = sums + paths * decay(3)
        return csr_array(sums)

    def facts(self, words: Words) -> Iterable[TermFacts]:
        numbers, facts = self.snapshot.term_numbers, self.snapshot.term_facts
        return [facts[numbers[word]] for word in words if word in numbers]

    def steps(self, nodes: Sequence[str], keys: Sequence[str], last: bool) -> Iterable[Step]:
        if last:
            return self._steps_into(self._steps_to_tags, nodes, keys)
        found = self.snapshot.steps[[self._number(node) for node in nodes]].tocoo()
        return [
            Step(nodes[row], self._name(column), float(weight))
            for row, column, weight in zip(*found.coords, found.data, strict=True)
        ]

    def smoothing_steps(self, pivots: Words, keys: Sequence[str]) -> Iterable[Step]:
        return self._steps_into(self.snapshot.tagged_steps, pivots, keys)

    @cached_property
    def _there_and_back(self) -> Matrix:
        return csr_array(self.snapshot.steps.multiply(self.snapshot.steps.T))

    def _steps_into(self, edges: Matrix, nodes: Words, keys: Sequence[str]) -> Iterator[Step]:
        tags = [self.snapshot.key_numbers[key] for key in keys]
        found = edges[[self._number(node) for node in nodes]][:, tags].tocoo()
        for row, column, weight in zip(*found.coords, found.data, strict=True):
            yield Step(nodes[row], f"#{keys[column]}", float(weight))

    def _number(self, node: str) -> int:
        if node.startswith("#"):
            return self._terms + self.snapshot.key_numbers[node[1:]]
        return self.snapshot.term_numbers[node]

    def _name(self, number: int) -> str:
        if number < self._terms:
            return self.snapshot.terms[number]
        return f"#{self.snapshot.keys[number - self._terms]}"
