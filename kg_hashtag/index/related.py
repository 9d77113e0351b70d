"""The hashtags that share posts with one. Counted when asked, from that hashtag's posts alone."""

from heapq import heapify, heappop
from itertools import islice

import numpy as np

from kg_hashtag.index.display import display
from kg_hashtag.index.index import Index
from kg_hashtag.records.graph import RelatedTag
from kg_hashtag.store.blocks import Blocklist


def related(index: Index, key: str, k: int, blocked: Blocklist) -> list[RelatedTag]:
    """Those with the most posts in common first, and equals in alphabetical order."""
    if (tag := index.tags.numbers.get(key)) is None:
        return []
    horizon, names = index.horizon(), index.tags.names
    posts = index.use_post.values[index.tag_uses.before(tag, index.uses_before(horizon))]
    used = index.post_tags.rows.take(posts).values
    others, counts = np.unique(used[used != tag], return_counts=True)
    heap = [*zip((-counts).tolist(), (names[other] for other in others.tolist()), strict=True)]
    heapify(heap)
    ranked = (heappop(heap) for _ in others)
    best = list(islice(((name, -loss) for loss, name in ranked if name not in blocked), k))
    spellings = display(index, [name for name, _ in best], None, np.full(len(best), horizon))
    return [
        RelatedTag(spelling, count / len(posts), count)
        for spelling, (_, count) in zip(spellings, best, strict=True)
    ]
