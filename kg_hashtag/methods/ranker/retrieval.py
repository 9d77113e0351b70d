"""Step one: the draft's terms and phrases, and the earlier posts that bear on it.

A *neighbour* is a post that shares a term with the draft, or is among its author's or everyone's
last posts. Its similarity is the cosine of two binary TF-IDF vectors:

    similarity = Σ idf(term)² / (|draft| |post|),  over the shared terms

Only each term's newest posts are read, which bounds the work however large the archive.
"""

import numpy as np

from kg_hashtag.index.index import NOBODY
from kg_hashtag.index.postings import first_at_least, newest_before, span_before
from kg_hashtag.index.term_lists import read_newest, seek
from kg_hashtag.index.terms import PAIR, idf
from kg_hashtag.knowledge.language import ENGLISH_STOP_WORD
from kg_hashtag.methods.ranker.context import (
    CAPITAL,
    DraftArrays,
    IndexArrays,
    Query,
    Scratch,
    is_own,
)
from kg_hashtag.methods.ranker.prefetching import prefetch_later_row, prefetch_terms
from kg_hashtag.numeric.arrays import Floats, Ints, Record, Records, record_type
from kg_hashtag.numeric.compiling import compiled_in_place, compiled_part
from kg_hashtag.numeric.hashing import FIRST_STATE, empty_slots, hash_on, number_keys
from kg_hashtag.records.moments import DAY
from kg_hashtag.text.scanner import MENTION, WORD

OWN_POSTS = 60
LATEST_POSTS = 40
LONGEST_SILENCE = 30 * DAY
PEER_POSTS, PEER_TAGS, PEER_USES = 12, 2, 12
USUAL_TERMS = 30
"""A draft with fewer terms has more posts read for each."""
TRACE = 1e-6
"""The similarity of a neighbour that shares no term: zero marks a post that is no neighbour."""

MATCH = record_type([("term", "i4"), ("start", "i4"), ("end", "i4"), ("idf", "f4")])
"""A term of the batch, and where its newest posts are among the matched ones."""
PHRASE = record_type(
    [
        ("key", "i8"),
        ("start", "i4"),  # a position in the batch's tokens
        ("words", "i4"),
        ("letters", "i4"),
        ("capitals", "i4"),
        ("idf", "f4"),  # of its rarest word
        ("in_tags", "i4"),  # the uses of hashtags that it is part of
        ("is_name", "?"),  # a whole run of capitalised words
    ],
    align=True,
)


@compiled_in_place
def query_of(index: IndexArrays, drafts: DraftArrays, number: int) -> Query:
    horizon, moment = drafts.horizons[number], drafts.moments[number]
    newest = index.post_moment[horizon - 1] if horizon else moment
    return Query(
        number,
        drafts.tokens.offsets[number],
        drafts.tokens.offsets[number + 1],
        np.int64(drafts.authors[number]),
        horizon,
        index.post_tags.offsets[horizon],
        moment,
        min(max(moment, newest), newest + LONGEST_SILENCE),
    )


@compiled_part
def match_terms(
    index: IndexArrays, drafts: DraftArrays, query: Query, reach: int, token_idf: Floats
) -> tuple[Records, Ints, int, float]:
    """The distinct terms that earlier posts hold, each with about `reach` newest posts.

    Also those posts, the number of all distinct terms, and the length of the draft's vector.
    """
    terms = drafts.terms
    first, last = terms.offsets[query.number], terms.offsets[query.number + 1]
    keys = terms.keys[first:last]
    prefetch_terms(index.term_posts, keys)
    numbers, _ = number_keys(empty_slots(len(keys)), np.empty(len(keys), np.int64), 0, keys)
    matches = np.empty(len(keys), MATCH)
    reach = int(reach * min(max(1, USUAL_TERMS / (len(keys) + 1)), 8))
    matched = np.empty(len(keys) * min(reach, query.horizon), np.int32)
    count = distinct = end = 0
    squares = 1.0
    for term in range(first, last):
        if numbers[term - first] < distinct:
            continue
        distinct += 1
        earlier = seek(index.term_posts, terms.keys[term], query.horizon)
        weight = idf(earlier.posts, query.horizon)
        squares += weight**2
        if terms.kinds[term] < PAIR:
            token_idf[terms.tokens[term]] = weight
        if earlier.posts:
            # A common term says little, so few of its posts are worth reading.
            read = max(reach // 4, int(reach * min(1, weight / 5) ** 2))
            match = matches[count]
            match.term, match.idf = term, weight
            start, end = end, end + min(read, earlier.posts)
            match.start, match.end = start, end
            read_newest(index.term_posts, earlier, matched[start:end])
            count += 1
    return matches[:count], matched[:end], distinct, squares**0.5


@compiled_part
def find_phrases(
    index: IndexArrays, drafts: DraftArrays, query: Query, token_idf: Floats, longest: int
) -> Records:
    """Single words, names, and any other phrase that is part of a known hashtag."""
    tokens, (bounds, letters), last = drafts.tokens.values, drafts.letters, query.end_token
    continues = drafts.continues
    phrases = np.empty(longest * (last - query.first_token), PHRASE)
    count = 0
    for start in range(query.first_token, last):
        key, length, capitals, highest_idf = FIRST_STATE, 0, 0, 0.0
        opens_name = not (continues[start] and _is_capitalised(drafts, start - 1))
        for at in range(start, min(last, start + longest)):
            token, words = tokens[at], at - start + 1
            if drafts.kinds[token] not in (WORD, MENTION):
                break
            key = hash_on(key, letters, bounds[token], bounds[token + 1])
            length += bounds[token + 1] - bounds[token]
            capitals += _is_capitalised(drafts, at) and (at == start or continues[at])
            highest_idf = max(highest_idf, token_idf[at])
            name_goes_on = at + 1 < last and continues[at + 1] and _is_capitalised(drafts, at + 1)
            is_name = capitals == words and opens_name and not name_goes_on
            first_use, last_use = span_before(index.part_uses, key, query.use_horizon)
            if length > 1 and (words == 1 or is_name or last_use > first_use):
                phrase = phrases[count]
                phrase.key, phrase.start, phrase.words, phrase.letters = key, start, words, length
                phrase.capitals, phrase.idf, phrase.is_name = capitals, highest_idf, is_name
                phrase.in_tags = last_use - first_use
                count += 1
    return phrases[:count]


@compiled_in_place
def _is_capitalised(drafts: DraftArrays, at: int) -> bool:
    """A stop word that opens a sentence is no part of the name after it."""
    token = drafts.tokens.values[at]
    return drafts.cases[token] == CAPITAL and (
        drafts.continues[at] or drafts.stop_words[token] != ENGLISH_STOP_WORD
    )


@compiled_in_place
def find_neighbours(
    index: IndexArrays,
    query: Query,
    matches: Records,
    matched: Ints,
    norm: float,
    closeness: Records,
    posts: Ints,
) -> int:
    """List the neighbours in `posts`, set their closeness, and return how many there are."""
    count = 0
    for post in range(max(0, query.horizon - LATEST_POSTS), query.horizon):
        count = _meet(closeness, posts, count, post, TRACE, 0.0)
    for post in newest_before(index.author_posts, query.author, query.horizon, OWN_POSTS):
        count = _meet(closeness, posts, count, post, TRACE, 0.0)
    for match in matches:
        square, weight = match.idf**2 + TRACE, match.idf / (match.end - match.start + 1)
        for at in range(match.start, match.end):
            prefetch_later_row(closeness, matched, at)
            count = _meet(closeness, posts, count, matched[at], square, weight)
    for post in posts[:count]:
        closeness[post].similarity /= np.float32(norm) * index.post_norm[post]
    return count


@compiled_in_place
def _meet(
    closeness: Records, posts: Ints, count: int, post: int, square: float, weight: float
) -> int:
    close: Record = closeness[post]
    # Written every time and kept the first time: a branch here would be mispredicted too often.
    posts[count] = post
    count += close.similarity == 0
    close.similarity += np.float32(square)
    close.term_weight += np.float32(weight)
    return count


@compiled_in_place
def choose_voters(
    index: IndexArrays, query: Query, posts: Ints, closeness: Records, most: int, strengths: Floats
) -> int:
    """Move about `most` of the strongest neighbours to the front, and return how many are there.

    The author's and everyone's last posts come first in `posts`, and always stay.
    """
    own = newest_before(index.author_posts, query.author, query.horizon, OWN_POSTS)
    first, end = min(len(posts), LATEST_POSTS + len(own)), len(posts)
    for at in range(first, end):
        post = posts[at]
        close = closeness[post]
        freshness = np.float32(300) / np.float32(300 + query.horizon - post)
        boost = np.float32(1) + freshness + np.float32(is_own(query, index.post_author[post]))
        strengths[at] = close.similarity * boost + close.term_weight * np.float32(0.02)
    # Dropping those below the mean, round by round, is much quicker than sorting.
    while end - first > most:
        new_end = _partition_by_mean(posts, strengths, first, end)
        if new_end in (first, end):  # All are equally strong.
            return first + most
        end = new_end
    return end


@compiled_in_place
def _partition_by_mean(posts: Ints, strengths: Floats, first: int, end: int) -> int:
    """Lomuto's partition without a branch: the stronger posts come first. Return where they end."""
    mean = np.float32(0)
    for at in range(first, end):
        mean += strengths[at]
    mean /= np.float32(end - first)
    border = first
    for at in range(first, end):
        # Each post is swapped to the border, which then moves past it only if it is strong. The
        # weak ones stay listed, since their closeness must be cleared, but need no strength.
        posts[at], posts[border] = posts[border], posts[at]
        strengths[border] = strengths[at]
        border += strengths[border] > mean
    return border


@compiled_in_place
def find_peers(index: IndexArrays, query: Query, scratch: Scratch, peers: Ints) -> int:
    """List who used this author's last hashtags at about the same time, and set their affinity."""
    (offsets, tags), uses, affinity, count = index.post_tags, index.tag_uses, scratch.affinity, 0
    for post in newest_before(index.author_posts, query.author, query.horizon, PEER_POSTS):
        for use in range(offsets[post], min(offsets[post + 1], offsets[post] + PEER_TAGS)):
            first, last = span_before(uses, np.int64(tags[use]), query.use_horizon)
            middle = first_at_least(uses.arena, first, last, use)
            for other in uses.arena[max(first, middle - PEER_USES) : min(last, middle + PEER_USES)]:
                author = index.post_author[index.use_post[other]]
                if author != NOBODY and author != query.author:
                    peers[count] = author
                    count += affinity[author] == 0
                    affinity[author] += (1 - affinity[author]) * 0.3
    return count
