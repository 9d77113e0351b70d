"""A data folder's hashtags, by how their posts did."""

from collections.abc import Callable
from itertools import islice

import numpy as np

from kg_hashtag.engagement.comparison import FEWEST_POSTS, Comparison, compare
from kg_hashtag.engagement.standings import USUAL, Standings, standings_of
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.display import display
from kg_hashtag.index.index import Index
from kg_hashtag.numeric.arrays import Ints
from kg_hashtag.records.performance import Measure, Performance, TagPerformance, Verdict
from kg_hashtag.store.counted import counted_posts

CAUTION = (
    "This is association, not cause: a post's subject decides both its hashtags and its {measure}."
)


def performance(
    corpus: Corpus, measure: Measure, author: str | None, k: int, is_wanted: Callable[[str], bool]
) -> Performance:
    """The `k` wanted hashtags with the most evidence. All are tested, whichever are wanted."""
    index, posts = corpus.index, counted_posts(corpus.store, measure, author)
    standings = standings_of(posts)
    comparison = compare(standings, *uses_among(index, standings))
    keys = [index.tags.names[tag] for tag in comparison.tags]
    by_evidence = sorted(range(len(keys)), key=lambda at: (-comparison.z_scores[at], keys[at]))
    chosen = list(islice((at for at in by_evidence if is_wanted(keys[at])), k))
    chosen.sort(key=lambda at: -comparison.beats[at])
    spellings = display(index, [keys[at] for at in chosen])
    hashtags = [record_of(comparison, at, tag) for at, tag in zip(chosen, spellings, strict=True)]
    if hashtags:
        note = CAUTION.format(measure=measure)
    elif len(posts.rows):
        note = (
            f"Too few posts to tell. A hashtag needs {FEWEST_POSTS} with known {measure}, each"
            " with others by its author before and after it. The newest two days do not count yet."
        )
    else:
        note = (
            f"No post{' by that author' if author else ''} has a date and known {measure}."
            " Load an export that has them: posts that are stored already then get theirs."
        )
    return Performance(measure, hashtags, len(standings.rows), len(keys), note)


def uses_among(index: Index, standings: Standings) -> tuple[Ints, Ints]:
    """For each use of a hashtag, the position of its post among the standings, and the hashtag."""
    _, carriers, posts = np.intersect1d(
        standings.rows, index.post_row.values, assume_unique=True, return_indices=True
    )
    used = index.post_tags.rows.take(posts)
    return carriers[used.owners()], used.values


def record_of(comparison: Comparison, at: int, tag: str) -> TagPerformance:
    _, posts, beats, low, high, _ = (column[at].item() for column in comparison)
    verdict: Verdict = "better" if low > USUAL else "worse" if high < USUAL else "unclear"
    return TagPerformance(tag, posts, beats, low, high, verdict)
