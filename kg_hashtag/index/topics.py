"""A data folder's topic graph, built once for each state of its knowledge."""

from contextlib import suppress
from functools import cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from filelock import FileLock
from platformdirs import user_cache_path

from kg_hashtag.disk.arrays import Contents, read_arrays, write_arrays
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.knowledge.sources import Knowledge, built_in, knowledge_of
from kg_hashtag.knowledge.topic_building import build_topic_graph
from kg_hashtag.knowledge.topic_graph import TopicGraph
from kg_hashtag.numeric.compiling import shared_checksum


class Topics(NamedTuple):
    graph: TopicGraph
    spellings: list[str]
    """Of the graph's hashtags."""

    @classmethod
    def of(cls, contents: Contents) -> "Topics":
        graph = TopicGraph(*(contents[name] for name in TopicGraph._fields))
        return cls(graph, contents["spellings"])


_opened: WeakKeyDictionary[Knowledge, Topics] = WeakKeyDictionary()


def topics_of(corpus: Corpus) -> Topics:
    knowledge = knowledge_of(corpus.store, corpus.revision)
    if knowledge is built_in():
        return built_in_topics()
    if knowledge not in _opened:
        contents = corpus.cached("topics", _inputs(knowledge), lambda: build_topic_graph(knowledge))
        _opened[knowledge] = Topics.of(contents)
    return _opened[knowledge]


@cache
def built_in_topics() -> Topics:
    """They hold nothing of the user's, so all folders, temporary ones too, share one file."""
    path, inputs = user_cache_path("kg-hashtag") / "topics.bin", _inputs(built_in())
    contents = read_arrays(path)
    if not contents or contents["inputs"] != inputs:
        contents = build_topic_graph(built_in()) | {"inputs": inputs}
        with suppress(OSError), FileLock(path.with_suffix(".lock")):
            write_arrays(path, contents)
    return Topics.of(contents)


def _inputs(knowledge: Knowledge) -> str:
    return repr((knowledge.digests, shared_checksum()))
