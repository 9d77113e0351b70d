"""The knowledge as the default method reads it: flat arrays that compiled code can walk.

    letters --label--> concept --link--> broader concept --> its names as hashtags

A *label* is any letters that point to a concept: a lemma, a cue or a customary hashtag. A *topic*
is a concept that has cues, hashtags or a tone. Letters are found by the key of their bare form,
with spaces closed up, so "ice cream" and `#IceCream` are one.
"""

from typing import NamedTuple

import numpy as np

from kg_hashtag.numeric.arrays import Ints, Records, record_type
from kg_hashtag.numeric.byte_vectors import DIMENSIONS
from kg_hashtag.numeric.compiling import compiled_in_place
from kg_hashtag.numeric.hashing import slot_of

LEMMA, SENSE, CUE, HASHTAG_LABEL = range(4)
"""Kinds of label. A SENSE is a lemma of a general ontology, which gives most words several."""
PLAIN, GRAVE, CHEERY = range(3)
NO_TOPIC = -1
ANY_WORDS = 0

LABEL = record_type(
    [
        ("concept", "i4"),
        ("weight", "f4"),
        ("kind", "i1"),
        ("words", "i1"),  # or ANY_WORDS
        ("is_english", "?"),
        ("place", "i1"),  # of a hashtag among its concept's
    ],
)
LINK = record_type([("parent", "i4"), ("weight", "f4"), ("relation", "i4")])
CONCEPT = record_type([("first_link", "i4"), ("first_name", "i4"), ("topic", "i4"), ("word", "i4")])
"""Its links and names end where the next concept's begin. `word` numbers its lemma's vector."""
TOPIC = record_type([("concept", "i4"), ("first_hashtag", "i4"), ("is_name", "?"), ("tone", "i1")])
HASHTAG = record_type(
    [
        ("key", "i8"),
        ("vector", "i1", DIMENSIONS),
        ("is_english", "?"),
    ],
)


class TopicGraph(NamedTuple):
    slots: Ints
    keys: Ints
    first_labels: Ints
    """With these three, a key leads to a stretch of `labels`."""
    labels: Records
    concepts: Records
    links: Records
    names: Ints
    """The keys that a hashtag for each concept would have."""
    topics: Records
    """Those that are names come last."""
    grave_topics: Ints
    topic_vectors: Ints
    hashtags: Records

    @classmethod
    def empty(cls) -> "TopicGraph":
        """For a caller that must pass one and will not read it."""
        dtypes = (np.int32, np.int64, np.int64, LABEL, CONCEPT, LINK, np.int64, TOPIC, np.int64)
        arrays = [np.empty(0, dtype) for dtype in dtypes]
        return cls._make([*arrays, np.empty((0, DIMENSIONS), np.int8), np.empty(0, HASHTAG)])


@compiled_in_place
def entry_of(graph: TopicGraph, key: int) -> int:
    """Its labels begin at `graph.first_labels[entry]`. EMPTY if it has none."""
    return graph.slots[slot_of(graph.slots, graph.keys, key)]
