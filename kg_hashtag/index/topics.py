"""A data folder's topic graph, built once for each state of its knowledge."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from kg_hashtag.index.corpus import Corpus
from kg_hashtag.knowledge.sources import Knowledge, built_in, knowledge_of
from kg_hashtag.knowledge.topic_graph import TopicGraph, build_topic_graph
from kg_hashtag.numeric.compiling import shared_checksum


class Topics(NamedTuple):
    graph: TopicGraph
    spellings: list[str]
    """Of the graph's hashtags."""

    @classmethod
    def of(cls, contents: Mapping[str, Any]) -> "Topics":
        return cls(
            TopicGraph(*(contents[name] for name in TopicGraph._fields)), contents["spellings"]
        )


_opened: WeakKeyDictionary[Knowledge, Topics] = WeakKeyDictionary()


@cache
def built_in_topics() -> Topics:
    return Topics.of(build_topic_graph(built_in()))


def topics_of(corpus: Corpus) -> Topics:
    """Folders with the same knowledge share them."""
    knowledge = knowledge_of(corpus.store, corpus.revision)
    if knowledge not in _opened:
        contents = corpus.cached(
            "topics", (knowledge.digests, shared_checksum()), lambda: build_topic_graph(knowledge)
        )
        _opened[knowledge] = Topics.of(contents)
    return _opened[knowledge]
