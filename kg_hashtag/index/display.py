"""Which of a hashtag's spellings to show."""

from collections.abc import Sequence

import numpy as np

from kg_hashtag.index.index import AUTHOR_SHIFT, NOBODY, Index
from kg_hashtag.index.postings import Lists, span_before
from kg_hashtag.numeric.arrays import Flags, Ints, Key
from kg_hashtag.numeric.compiling import compiled, compiled_in_place
from kg_hashtag.numeric.jobs import Job

SECONDS_PER_TAG = 5e-5
"""In plain Python."""
RECENT_USES = 32
CAPITALS_WEIGHT = 10
"""`OpenDataDay` wins against up to this many times as many `opendataday`."""


def display(
    index: Index, keys: Sequence[str], authors: Ints | None = None, horizons: Ints | None = None
) -> list[str]:
    """For each key, its author's spelling or else the usual one; the key itself if it is new."""
    known = known_spellings(index, keys, authors, horizons)
    return [spelling or key for key, spelling in zip(keys, known, strict=True)]


def known_spellings(
    index: Index, keys: Sequence[str], authors: Ints | None, horizons: Ints | None
) -> list[str | None]:
    with Job(len(keys) * SECONDS_PER_TAG):
        chosen = _choose(
            index.tags.find(keys),
            np.full(len(keys), NOBODY, dtype=np.int32) if authors is None else authors,
            index.post_tags.offsets.values[
                [len(index)] * len(keys) if horizons is None else horizons
            ],
            index.tag_uses.lists,
            index.author_tag_uses.lists,
            index.use_spelling.values,
            index.spelling_shows_words.values,
            index.spelling_is_alias.values,
        )
    names = index.spellings.names
    return [None if at < 0 else names[at] for at in chosen.tolist()]


@compiled
def _choose(
    tags: Ints,
    authors: Ints,
    limits: Ints,
    tag_uses: Lists,
    author_tag_uses: Lists,
    use_spelling: Ints,
    shows_words: Flags,
    is_alias: Flags,
) -> Ints:
    chosen = np.empty(len(tags), np.int32)
    votes = np.empty((RECENT_USES, 2), np.int32)
    for at in range(len(tags)):
        tag, author = np.int64(tags[at]), np.int64(authors[at])
        usual = _favourite(tag_uses, tag, limits[at], use_spelling, shows_words, is_alias, votes)
        chosen[at] = usual
        if author != NOBODY and usual >= 0:
            key = author << AUTHOR_SHIFT | tag
            own = _favourite(
                author_tag_uses, key, limits[at], use_spelling, shows_words, is_alias, votes
            )
            if own >= 0 and shows_words[own] >= shows_words[usual]:
                chosen[at] = own
    return chosen


@compiled_in_place
def _favourite(
    uses: Lists,
    key: Key,
    limit: int,
    use_spelling: Ints,
    shows_words: Flags,
    is_alias: Flags,
    votes: Ints,
) -> int:
    """The spelling with the most weight among the newest uses, or -1. The newer wins a tie."""
    start, end = span_before(uses, key, limit)
    distinct = 0
    for at in range(end - 1, start - 1, -1):
        if distinct and end - at > RECENT_USES:
            break
        spelling = use_spelling[uses.arena[at]]
        if is_alias[spelling]:
            continue
        place = 0
        while place < distinct and votes[place, 0] != spelling:
            place += 1
        if place == distinct:
            votes[place, 0], votes[place, 1] = spelling, 0
            distinct += 1
        votes[place, 1] += CAPITALS_WEIGHT if shows_words[spelling] else 1
    best = 0
    for place in range(distinct):
        if votes[place, 1] > votes[best, 1]:
            best = place
    return votes[best, 0] if distinct else -1
