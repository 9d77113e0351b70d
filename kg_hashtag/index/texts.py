"""What the index makes of posts' texts, as they come and go.

A post that comes or goes before others changes the ranks of its terms in those. So its terms'
lists are written anew from there, which corrects the later posts' norms on the way, and shows
which of them may have become a copy or ceased to be one.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kg_hashtag.index.columns import Column
from kg_hashtag.index.copies import find_copies, level_of, may_change
from kg_hashtag.index.index import Index
from kg_hashtag.index.norms import norms, rank_log, rerank
from kg_hashtag.index.post_vectors import packed
from kg_hashtag.index.term_lists import TermLists, fetch, read_newest, seek_in
from kg_hashtag.index.term_postings import Space, lacking_cells, write_after
from kg_hashtag.index.terms import Terms, terms_of
from kg_hashtag.knowledge.embeddings import text_vectors
from kg_hashtag.numeric.arrays import Flags, Ints, Rows
from kg_hashtag.numeric.compiling import compiled, compiled_in_place
from kg_hashtag.numeric.hashing import numbering
from kg_hashtag.records.limits import UNLIMITED
from kg_hashtag.store.posts import BATCH_SIZE
from kg_hashtag.text.scanner import HASHTAG, HOST
from kg_hashtag.text.tokens import inline_hashtags, tokenise

FETCHED_AHEAD = 128


class _LaterPosts(NamedTuple):
    """What is read and written of each post from the `first` on."""

    first: int
    ids: Ints
    norm_sums: Ints
    probe_levels: Ints
    may_be_misjudged: Flags


def add_texts(index: Index, posts: Ints, texts: Sequence[str]) -> None:
    tokens = tokenise(texts)
    words, terms = index.post_words.insert(posts, tokens), terms_of(tokens)
    index.post_vectors.insert(posts, packed(text_vectors(tokens)))
    index.post_inline_tags.insert(posts, inline_hashtags(tokens.rows, tokens.kinds))
    index.term_posts.give_ids(posts)
    for column in _ranked_columns(index):
        column.insert(posts, 0)
    ranks, may_be_misjudged = _toggle(index, posts, terms)
    _judge(index, posts, words, terms, ranks)
    _correct_from(index, int(posts[0]), may_be_misjudged)


def remove_texts(index: Index, posts: Ints) -> None:
    _, terms = index.post_words.words_and_terms(posts)
    _, may_be_misjudged = _toggle(index, posts, terms)
    index.term_posts.drop_unused(terms.keys)
    index.term_posts.drop_ids(posts)
    index.post_words.delete(posts)
    for column in (index.post_vectors, index.post_inline_tags, *_ranked_columns(index)):
        column.delete(posts)
    _correct_from(index, int(posts[0]), np.delete(may_be_misjudged, posts - posts[0]))


def _ranked_columns(index: Index) -> tuple[Column, ...]:
    """Those that depend on the earlier posts."""
    return index.post_norm, index.post_norm_sums, index.post_is_copy, index.post_probe_level


def _judge(index: Index, posts: Ints, words: Rows, terms: Terms, ranks: Ints) -> None:
    earlier = index.term_posts.lists, index.post_words.coded.rows, len(index.words)
    found = find_copies(posts, words, terms, ranks, *earlier)
    index.post_is_copy.values[posts], index.post_probe_level.values[posts] = found


def _correct_from(index: Index, first: int, may_be_misjudged: Flags) -> None:
    index.post_norm.values[first:] = norms(index.post_norm_sums.values[first:], first)
    due = first + may_be_misjudged.nonzero()[0]
    for start in range(0, len(due), BATCH_SIZE):
        posts = due[start : start + BATCH_SIZE]
        words, terms = index.post_words.words_and_terms(posts)
        _judge(index, posts, words, terms, np.zeros(len(terms.keys), np.int32))


def _toggle(index: Index, posts: Ints, terms: Terms) -> tuple[Ints, Flags]:
    """Take the posts out of their terms' lists, or put them in.

    Return the terms' ranks, and which other posts from the first on are to be judged again.
    """
    postings, first = index.term_posts, int(posts[0])
    keys, kinds, offsets, toggled, places = _by_term(terms, posts)
    later = _LaterPosts(
        first,
        postings.ids.values[first:],
        index.post_norm_sums.values[first:],
        index.post_probe_level.values[first:],
        np.zeros(len(postings.ids) - first, np.bool_),
    )
    ranks = np.empty(len(toggled), np.int32)
    postings.write(_rewrite, postings.slots_for(keys), kinds, Rows(offsets, toggled), later, ranks)
    return ranks[places], later.may_be_misjudged


@compiled
def _by_term(terms: Terms, posts: Ints) -> tuple[Ints, Ints, Ints, Ints, Ints]:
    """The distinct terms' keys and kinds, the rows of their posts, and each term's place there."""
    _, keys, places = numbering(terms.keys)
    kinds, last_holders = np.empty(len(keys), np.int8), np.full(len(keys), -1, np.int32)
    offsets = np.zeros(len(keys) + 1, np.int64)
    for text in range(len(posts)):
        for at in range(terms.offsets[text], terms.offsets[text + 1]):
            offsets[places[at]] += last_holders[places[at]] != text
            last_holders[places[at]], kinds[places[at]] = text, terms.kinds[at]
    # A counting sort, which fills each row from its end.
    offsets, last_holders[:] = offsets.cumsum(), -1
    holders = np.empty(offsets[-1], np.int32)
    for text in range(len(posts) - 1, -1, -1):
        for at in range(terms.offsets[text], terms.offsets[text + 1]):
            term = places[at]
            offsets[term] -= last_holders[term] != text
            last_holders[term], places[at] = text, offsets[term]
            holders[places[at]] = posts[text]
    return keys, kinds, offsets, holders, places


@compiled
def _rewrite(
    lists: TermLists,
    space: Space,
    slots: Ints,
    first_term: int,
    kinds: Ints,
    toggled: Rows,
    later: _LaterPosts,
    ranks: Ints,
) -> tuple[int, int]:
    """Write each term's list anew from its first toggled post on. See `TermPostings.write`."""
    held = np.empty(max(len(later.ids) + 1, FETCHED_AHEAD), np.int32)
    ids = np.empty(len(later.ids), np.int32)
    for term in range(first_term, len(slots)):
        if term % FETCHED_AHEAD == 0:
            fetch(lists, slots[term : term + FETCHED_AHEAD], held)
        slot, start, end = slots[term], toggled.offsets[term], toggled.offsets[term + 1]
        cells = lacking_cells(lists, space, slot, end - start)
        if cells:
            return term, cells
        whole = seek_in(lists, lists.entries[slot], UNLIMITED)
        kept = seek_in(lists, lists.entries[slot], toggled.values[start])
        read_newest(lists, whole, held[: whole.posts - kept.posts])
        held[whole.posts - kept.posts] = UNLIMITED
        posts, their_ranks = toggled.values[start:end], ranks[start:end]
        count = _merge(held, posts, kinds[term], kept.posts, later, their_ranks, ids)
        write_after(lists, space, slot, kept, ids[:count])
    return len(slots), 0


@compiled_in_place
def _merge(
    held: Ints, toggled: Ints, kind: int, earlier: int, later: _LaterPosts, ranks: Ints, ids: Ints
) -> int:
    """List the ids of the posts that are held or toggled but not both. Return how many there are.

    `held` ends with UNLIMITED, and so many `earlier` posts hold the term too.
    """
    # A draft rarely has its hashtags and links yet, so they add nothing to a post's length.
    adds_to_norm, at, count = kind not in (HASHTAG, HOST), 0, 0
    for change in range(len(toggled) + 1):
        post = int(toggled[change]) if change < len(toggled) else UNLIMITED
        has_new_holders = True  # A previous one for the next post, or a first one for all
        while held[at] < post:
            other = held[at] - later.first
            ids[count] = later.ids[other]
            at, count = at + 1, count + 1
            old, new = rank_log(earlier + at), rank_log(earlier + count)
            if adds_to_norm:
                rerank(later.norm_sums, other, old, new)
            old_level, level = level_of(old), level_of(new)
            if may_change(kind, old_level, level, has_new_holders, later.probe_levels[other]):
                later.may_be_misjudged[other] = True
            has_new_holders = not earlier
        if post == UNLIMITED:
            break
        if held[at] == post:
            at += 1
        else:
            ids[count] = later.ids[post - later.first]
            count += 1
            ranks[change] = earlier + count
            if adds_to_norm:
                rerank(later.norm_sums, post - later.first, 0, rank_log(earlier + count))
    return count
