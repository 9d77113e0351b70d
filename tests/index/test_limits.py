"""The arithmetic of an index as large as can be, in one that only starts there."""

import numpy as np
import pytest

from kg_hashtag import Recommender
from kg_hashtag.errors import StoreError
from kg_hashtag.index.index import Index
from kg_hashtag.index.places import END, LARGEST_ARENA
from kg_hashtag.index.term_lists import CELL
from tests.streams import draft_of, stream

PAPERS_POSTS = 36_600_000
POSTS = stream(900)


def answers(recommender):
    recommender.add(POSTS[10:])
    recommender.corpus.refresh()
    recommender.add(POSTS[:10])
    recommender.forget(post=POSTS[400].id)
    drafts = [draft_of(post) for post in POSTS[::45]]
    return recommender.suggest_many(drafts, 10, min_score=0, explain=True)


def start_late(index: Index, arena, cells_used):
    """As if so many cells were taken, 2 GB by the posts' words, and ids by the paper's posts."""
    terms, words = index.term_posts, index.post_words.coded
    terms.arena.adopt(arena)
    terms.vacant.values[END] = cells_used
    terms.post_of_id.adopt(np.zeros(PAPERS_POSTS + len(POSTS), np.int32))
    terms.post_of_id.resize(PAPERS_POSTS)
    words.items.adopt(arena.view(np.int8)[: 2**32])
    words.items.resize(2**31 - 1_000)
    words.offsets.values[0] = len(words.items)


@pytest.mark.parametrize("cells_used", [2**32 // CELL, LARGEST_ARENA - 200_000])
def test_answers_are_the_same_past_every_32_bit_offset(largest_arena, cells_used):
    with Recommender.temporary() as usual, Recommender.temporary() as late:
        start_late(index := late.corpus.refresh(), largest_arena, cells_used)
        assert answers(late) == answers(usual)
        assert late.corpus.index is index and len(index.post_words.coded.items) > 2**31


def test_a_full_index_is_refused_before_its_places_overflow(largest_arena):
    with Recommender.temporary() as recommender:
        start_late(recommender.corpus.refresh(), largest_arena, LARGEST_ARENA - 1_000)
        recommender.add(POSTS)
        with pytest.raises(StoreError, match="index is full"):
            recommender.corpus.refresh()
