"""A file of posts, loaded once, on which methods answer through the code that serves."""

import os
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Self

import numpy as np

from kg_hashtag.errors import InputError
from kg_hashtag.evaluation.corpora import Imports, imports_in, temporary_corpus, with_spam
from kg_hashtag.evaluation.metrics import DEPTH, Answer, Run, results_of
from kg_hashtag.evaluation.protocols import Query, Round, queries_of, rounds_of
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.methods.base import Drafts
from kg_hashtag.methods.prepared import Methods
from kg_hashtag.methods.selection import Criteria, answer
from kg_hashtag.methods.table import DEFAULT_METHOD, method_class
from kg_hashtag.readers import read
from kg_hashtag.records.evaluation import Plan, Protocol, Result
from kg_hashtag.records.posts import LoadReport, Post, Record
from kg_hashtag.records.settings import Values, parse_settings
from kg_hashtag.store.posts import posts_at
from kg_hashtag.text.hashtags import key_of


@dataclass(frozen=True)
class System:
    """A method with its settings."""

    method: str = DEFAULT_METHOD
    settings: Values = field(default_factory=dict)

    def __str__(self) -> str:
        return " ".join([self.method, *(f"{key}={value}" for key, value in self.settings.items())])


class Testbed:
    """Made by `open`, and good for any number of evaluations.

    with Testbed.open("posts.jsonl") as testbed:
        [result] = testbed.evaluate([System("paths", {"hops": 3})], Plan(validation=True))
    """

    __test__ = False  # The name would make pytest collect it.

    def __init__(self, corpus: Corpus, report: LoadReport, imports: Imports) -> None:
        self.corpus, self.report, self.imports = corpus, report, imports
        index = corpus.index
        with corpus.store.reading() as sql:
            undated = sql.execute("SELECT row FROM posts WHERE created_at IS NULL").fetchall()
        # Times that are all the same say nothing, so the file's order stands in for them.
        self.has_times = len(np.unique(index.post_moment.values[: index.horizon()])) > 1
        self._is_dated = ~np.isin(index.post_row.values, undated) & self.has_times

    @classmethod
    @contextmanager
    def open(
        cls, source: str | os.PathLike[str] | Iterable[Record], home: Path | None = None
    ) -> Iterator[Self]:
        """Load a file, or posts, into a folder that is deleted afterwards.

        Methods know the ontologies and word vectors of the data folder `home`, but not its posts.
        """
        records = read(source) if isinstance(source, str | os.PathLike) else source
        imports = imports_in(home) if home else []
        with temporary_corpus(records, imports) as (corpus, report):
            yield cls(corpus, report, imports)

    def evaluate(self, systems: Sequence[System | Run], plan: Plan | None = None) -> list[Result]:
        """A result for each system; the first is the baseline of the others.

        A `Run` holds answers given elsewhere, in the order of `queries(plan)`.
        """
        ours, plan = [system for system in systems if isinstance(system, System)], plan or Plan()
        protocol = plan.protocol or default_protocol(ours)
        queries, made = self.run(ours, replace(plan, protocol=protocol))
        runs = [made.pop(0) if isinstance(system, System) else system for system in systems]
        return results_of(runs, queries, protocol)

    def run(self, systems: Sequence[System], plan: Plan) -> tuple[list[Query], list[Run]]:
        """The queries, and each system's answers to them."""
        queries: list[Query] = []
        runs = [Run(str(system)) for system in systems]
        for asked in self.rounds(plan):
            new = queries_of(self.corpus, asked, plan)
            queries += new
            with self._corpus_for(asked, plan) as corpus:
                drafts = _drafts(new, asked, corpus)
                for system, run in zip(systems, runs, strict=True):
                    _extend(run, system, corpus, drafts)
        return queries, runs

    def rounds(self, plan: Plan) -> list[Round]:
        if not 0 <= plan.spam <= 1:
            raise InputError("The share of spam must lie between 0 and 1.")
        plan = replace(plan, protocol=plan.protocol or Protocol.LIVE)
        return rounds_of(self.corpus.index, self._is_dated, plan)

    def queries(self, plan: Plan) -> list[Query]:
        rounds = self.rounds(plan)
        return [query for asked in rounds for query in queries_of(self.corpus, asked, plan)]

    def posts(self, numbers: Iterable[int] | None = None) -> list[Post]:
        """The tagged posts with these numbers, or all of them."""
        rows = self.corpus.index.post_row.values
        chosen = rows if numbers is None else rows[list(numbers)]
        return posts_at(self.corpus.store, chosen.tolist())

    def known_posts(self, asked: Round, plan: Plan) -> list[Post]:
        """The posts that the round's horizons count."""
        posts = self.posts(asked.known)
        visible = int(asked.horizons.min())
        return with_spam(posts, plan.spam, visible, plan.seed) if plan.spam else posts

    @contextmanager
    def _corpus_for(self, asked: Round, plan: Plan) -> Iterator[Corpus]:
        """Where horizons cannot hide the queries, a new corpus that never held them."""
        if asked.known is None and not plan.spam:
            yield self.corpus
            return
        posts = self.known_posts(asked, plan)
        # Horizons count these posts, so no two may be taken for copies of one.
        for number, post in enumerate(posts):
            post.id = str(number)
        with temporary_corpus(posts, self.imports) as (corpus, _):
            yield corpus


def evaluate(
    file: str | os.PathLike[str], systems: Sequence[System] = (System(),), plan: Plan | None = None
) -> list[Result]:
    """Measure each system on a file of posts. Nothing is stored."""
    with Testbed.open(file) as testbed:
        return testbed.evaluate(systems, plan)


def systems_of(methods: Sequence[str], values: Values) -> list[System]:
    """Give each setting to the methods that have it. Mistakes show now, not after a long load."""
    kinds = {method: method_class(method).Settings for method in methods}
    owners = {
        name: [
            method
            for method, kind in kinds.items()
            if name.replace("-", "_") in {setting.name for setting in fields(kind)}
        ]
        for name in values
    }
    systems = []
    for method, kind in kinds.items():
        # A setting that nobody has goes to all, and the first refuses it by name.
        own = {name: values[name] for name in values if method in (owners[name] or kinds)}
        parse_settings(kind, own, method)
        systems.append(System(method, own))
    return systems


def default_protocol(systems: Iterable[System]) -> Protocol:
    """Live would have a method that works from a snapshot rebuild it for every query."""
    kinds = [method_class(system.method) for system in systems]
    from_snapshot = any(kind.from_snapshot for kind in kinds)
    return Protocol.BLOCKS if from_snapshot else Protocol.LIVE


def _drafts(queries: Sequence[Query], asked: Round, corpus: Corpus) -> Drafts:
    drafts = Drafts.of([query.draft for query in queries], corpus.index)
    # A query that may learn from later posts is asked as if written just after the last of them.
    moments = drafts.moments
    if asked.known is not None and len(asked.known):
        moments = np.maximum(moments, corpus.index.post_moment.values[-1] + 1)
    return replace(drafts, moments=moments, horizons=asked.horizons)


def _extend(run: Run, system: System, corpus: Corpus, drafts: Drafts) -> None:
    started = time.process_time()
    with corpus.lock:
        method = corpus.part(Methods).get(system.method, system.settings)
        stages_before = Counter(method.stage_seconds)
        found = answer(method, drafts, Criteria(DEPTH, min_score=0))
    run.cpu_seconds = (run.cpu_seconds or 0) + time.process_time() - started
    for stage, seconds in method.stage_seconds.items():
        run.stage_seconds[stage] = run.stage_seconds.get(stage, 0) + seconds - stages_before[stage]
    run.answers += [
        Answer([key_of(one.tag) for one in best], best[0].score if best else None) for best in found
    ]
