"""The earlier posts that bear on a draft: those that share its terms, its author or its moment."""

import numpy as np

from kg_hashtag.index.index import NOBODY
from kg_hashtag.index.postings import first_at_least, span_before
from kg_hashtag.index.terms import PAIR, rarity
from kg_hashtag.methods.ranker.views import Archive, Batch, Draft, Scratch
from kg_hashtag.numeric.arrays import Floats, Ints, Record, Records
from kg_hashtag.numeric.compiling import compiled, compiled_in_place
from kg_hashtag.numeric.hashing import empty_slots, number_keys
from kg_hashtag.records.moments import DAY

OWN_POSTS = 60
LATEST_POSTS = 40
LONGEST_SILENCE = 30 * DAY
KIN_POSTS, KIN_TAGS, KIN_USES = 12, 2, 12
USUAL_TERMS = 30
"""A draft with fewer terms has more posts read for each."""
TRACE = 1e-6
"""The closeness of a neighbour that shares no term: zero marks a post that is no neighbour."""

MATCH = np.dtype([("term", "i4"), ("start", "i4"), ("end", "i4"), ("rarity", "f4")])
"""A term of the batch, and the stretch of its postings that is read."""


@compiled_in_place
def draft_of(archive: Archive, batch: Batch, number: int) -> Draft:
    horizon, moment = batch.horizons[number], batch.moments[number]
    newest = archive.post_moment[horizon - 1]
    clock = min(max(moment, newest), newest + LONGEST_SILENCE)
    uses = archive.post_tags.offsets[horizon]
    return Draft(number, np.int64(batch.authors[number]), horizon, uses, moment, clock)


@compiled_in_place
def age_in_days(archive: Archive, draft: Draft, post: int) -> np.float32:
    return np.float32(draft.clock - archive.post_moment[post]) * np.float32(1 / DAY)


@compiled_in_place
def is_own(archive: Archive, draft: Draft, post: int) -> bool:
    return (archive.post_author[post] == draft.author) & (draft.author != NOBODY)


@compiled
def match_terms(
    archive: Archive, batch: Batch, draft: Draft, reach: int, about: Record, token_rarity: Floats
) -> Records:
    """The draft's distinct terms that earlier posts hold, each with about `reach` newest posts."""
    terms, lists = batch.terms, archive.term_posts
    first, last = terms.offsets[draft.number], terms.offsets[draft.number + 1]
    keys = terms.keys[first:last]
    numbers, _ = number_keys(empty_slots(len(keys)), np.empty(len(keys), np.int64), 0, keys)
    matches = np.empty(len(keys), MATCH)
    reach = int(reach * min(max(1, USUAL_TERMS / (len(keys) + 1)), 8))
    count = distinct = 0
    squares = 1.0
    for term in range(first, last):
        if numbers[term - first] < distinct:
            continue
        distinct += 1
        start, end = span_before(lists, terms.keys[term], draft.horizon)
        weight = rarity(end - start, draft.horizon)
        squares += weight**2
        if terms.kinds[term] < PAIR:
            token_rarity[terms.tokens[term]] = weight
        if end > start:
            # A common term says little, so few of its posts are worth reading.
            read = max(reach // 4, int(reach * min(1, weight / 5) ** 2))
            match = matches[count]
            match.term, match.rarity = term, weight
            match.start, match.end = max(start, end - read), end
            count += 1
    about.terms, about.known_terms, about.norm = distinct, count / max(distinct, 1), squares**0.5
    return matches[:count]


@compiled_in_place
def find_neighbours(
    archive: Archive, draft: Draft, matches: Records, scratch: Scratch, about: Record, posts: Ints
) -> int:
    """List the neighbours in `posts`, set their closeness, and return how many there are."""
    closeness, count = scratch.closeness, 0
    for post in range(max(0, draft.horizon - LATEST_POSTS), draft.horizon):
        count = _meet(closeness, posts, count, post, TRACE, 0.0)
    start, end = span_before(archive.author_posts, draft.author, draft.horizon)
    for at in range(max(start, end - OWN_POSTS), end):
        count = _meet(closeness, posts, count, archive.author_posts.arena[at], TRACE, 0.0)
    for match in matches:
        square, vote = match.rarity**2 + TRACE, match.rarity / (match.end - match.start + 1)
        for post in archive.term_posts.arena[match.start : match.end]:
            count = _meet(closeness, posts, count, post, square, vote)
    best, norm = np.float32(0), about.norm
    for post in posts[:count]:
        closeness[post].similarity /= norm * archive.post_norm[post]
        best = max(best, closeness[post].similarity)
    about.best_similarity = best
    return count


@compiled_in_place
def _meet(
    closeness: Records, posts: Ints, count: int, post: int, square: float, vote: float
) -> int:
    close = closeness[post]
    # Written every time and kept the first time: a branch here would be mispredicted too often.
    posts[count] = post
    count += close.similarity == 0
    close.similarity += np.float32(square)
    close.term_votes += np.float32(vote)
    return count


@compiled_in_place
def find_kin(archive: Archive, draft: Draft, scratch: Scratch, kin: Ints) -> int:
    """List who used this author's last hashtags at about the same time, and set their kinship."""
    tags, uses, kinship, count = archive.post_tags, archive.tag_uses, scratch.kinship, 0
    start, end = span_before(archive.author_posts, draft.author, draft.horizon)
    for post in archive.author_posts.arena[max(start, end - KIN_POSTS) : end]:
        for use in range(
            tags.offsets[post], min(tags.offsets[post + 1], tags.offsets[post] + KIN_TAGS)
        ):
            first, last = span_before(uses, np.int64(tags.values[use]), draft.use_horizon)
            middle = first_at_least(uses.arena, first, last, use)
            for other in uses.arena[max(first, middle - KIN_USES) : min(last, middle + KIN_USES)]:
                author = archive.post_author[archive.use_post[other]]
                if author != NOBODY and author != draft.author:
                    kin[count] = author
                    count += kinship[author] == 0
                    kinship[author] += (1 - kinship[author]) * 0.3
    return count
