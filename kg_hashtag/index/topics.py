"""A data folder's topic graph, built once for each state of its knowledge."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from kg_hashtag.disk.arrays import Contents, shipped_arrays
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.index import Index
from kg_hashtag.knowledge.sources import Knowledge, built_in, knowledge_of
from kg_hashtag.knowledge.topic_graph import TopicGraph
from kg_hashtag.numeric.arrays import Ints
from kg_hashtag.numeric.compiling import shared_checksum
from kg_hashtag.numeric.jobs import Job

FILE = "topics.bin"


class Topics(NamedTuple):
    graph: TopicGraph
    spellings: list[str]
    """Of the graph's hashtags."""
    corrected: Sequence[tuple[str, Ints]] = ()
    """The keys that `ontology link` or `unlink` has named, each with the vector of its meaning."""

    @classmethod
    def of(cls, contents: Contents) -> "Topics":
        like = TopicGraph.empty()._asdict()  # A file does not keep the class of its records.
        graph = TopicGraph(*(contents[name].view(empty.dtype) for name, empty in like.items()))
        corrected = zip(contents.get("corrected", ()), contents.get("meanings", ()), strict=True)
        return cls(graph, contents["spellings"], list(corrected))

    @contextmanager
    def correcting(self, index: Index) -> Iterator[None]:
        """Lend the index those vectors, in place of what the hashtags' letters suggest."""
        rows, tags = index.tag_vectors.values, index.tags.numbers
        lent = {tags[key]: vector for key, vector in self.corrected if key in tags}
        own = rows[[*lent]]
        try:
            for tag, vector in lent.items():
                rows[tag] = vector
            yield
        finally:
            rows[[*lent]] = own


_opened: WeakKeyDictionary[Knowledge, Topics] = WeakKeyDictionary()


def topics_of(corpus: Corpus) -> Topics:
    knowledge = knowledge_of(corpus.store, corpus.revision)
    if knowledge is built_in():
        return built_in_topics()
    if knowledge not in _opened:
        inputs = repr((knowledge.digests, shared_checksum()))
        contents = corpus.cached("topics", inputs, lambda: _built(knowledge))
        _opened[knowledge] = Topics.of(contents)
    return _opened[knowledge]


@cache
def built_in_topics() -> Topics:
    return Topics.of(shipped_arrays(FILE))


def _built(knowledge: Knowledge) -> dict[str, Any]:
    from kg_hashtag.knowledge.topic_building import build_topic_graph

    with Job(math.inf):
        return build_topic_graph(knowledge)
