"""One account's attempt to take over: the same hashtag on copy after copy.

Neither speed nor number gives that away, since people post live from events and sign all that
they write with one hashtag. Nor do copies alone, since announcements are repeated.
"""

import numpy as np

from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.index import AUTHOR_SHIFT, NOBODY, Index
from kg_hashtag.index.snapshots import Snapshots
from kg_hashtag.numeric.arrays import Flags

MOST_COPIES = 50
MOST_COPIED_SHARE = 0.75


def floods(corpus: Corpus) -> Snapshots[Flags]:
    """A part of a corpus, which keeps `in_floods` for the last horizons."""
    return Snapshots(corpus, lambda horizon: in_floods(corpus.index, horizon))


def in_floods(index: Index, horizon: int) -> Flags:
    """Which posts before the horizon carry a hashtag that their author floods.

    To flood it is to exceed both limits above with it. The folder's main account, which has the
    most other posts, has nobody to take it from and never does.
    """
    authors, is_flood = index.post_author.values[:horizon], np.zeros(horizon, np.bool_)
    copies = index.post_is_copy.values[:horizon].nonzero()[0]
    tags = index.post_tags.rows.take(copies)
    keys = authors[copies].astype(np.int64)[tags.owners()] << AUTHOR_SHIFT | tags.values
    keys, counts = np.unique(keys, return_counts=True)
    is_suspect = (counts > MOST_COPIES) & (keys >> AUTHOR_SHIFT != NOBODY)
    for key, count in zip(keys[is_suspect].tolist(), counts[is_suspect].tolist(), strict=True):
        uses = index.author_tag_uses.before(key, index.uses_before(horizon))
        if count > MOST_COPIED_SHARE * len(uses):
            is_flood[index.use_post.values[uses]] = True
    if is_flood.any():
        others = authors if is_flood.all() else authors[~is_flood]
        is_flood &= authors != np.bincount(others - NOBODY).argmax() + NOBODY
    return is_flood
