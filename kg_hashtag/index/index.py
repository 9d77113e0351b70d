"""The index: tagged posts numbered in time order, and the lists that lead to them.

A *horizon* is a number of posts. Everything a draft is told comes from the posts before its
horizon, which is why one index serves the present, replays the past and cannot leak the future.
A *use* is one hashtag in one post; uses are numbered in time order too.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from kg_hashtag.index.columns import Column, Columns, RowsColumn, Vocabulary
from kg_hashtag.index.post_vectors import HALF, unpacked
from kg_hashtag.index.post_words import PostWords
from kg_hashtag.index.postings import Postings
from kg_hashtag.index.term_postings import TermPostings
from kg_hashtag.numeric.arrays import Floats, Ints
from kg_hashtag.numeric.byte_vectors import DIMENSIONS
from kg_hashtag.records.moments import end_of_present
from kg_hashtag.store.revisions import Position
from kg_hashtag.store.versions import author_key

NOBODY = -1
FULL_WEIGHT_TAGS = 5
"""A post with more hashtags shares the weight of this many among them."""
AUTHOR_SHIFT = 32
"""The key of an author's uses of a tag is `author << AUTHOR_SHIFT | tag`."""


class Index(Columns):
    """`changing.py` fills it."""

    def __init__(self, aliases: Mapping[str, str]) -> None:
        self.aliases = aliases
        self.tags = Vocabulary()
        self.spellings = Vocabulary()
        self.authors = Vocabulary()

        self.post_row = Column(np.int64)
        self.post_moment = Column(np.int64)
        self.post_is_dated = Column(np.bool_)
        self.post_is_copy = Column(np.bool_)
        self.post_probe_level = Column(np.int8)
        self.post_author = Column(np.int32)
        self.post_norm = Column(np.float32)
        self.post_norm_sums = Column(np.int32, np.empty((0, 3)))
        self.post_vectors = Column(np.int8, np.empty((0, HALF)))
        self.post_inline_tags = Column(np.uint8)
        self.post_words = PostWords()
        self.post_tags = RowsColumn(offset_type=np.int32)

        self.use_post = Column(np.int32)
        self.use_spelling = Column(np.int32)
        self.tag_letters = RowsColumn()
        self.tag_vectors = Column(np.int8, np.empty((0, DIMENSIONS)))
        self.spelling_tag = Column(np.int32)
        self.spelling_shows_words = Column(np.bool_)
        self.spelling_is_alias = Column(np.bool_)
        self.spelling_parts = RowsColumn(np.int64)

        self.term_posts = TermPostings()
        self.author_posts = Postings()
        self.tag_uses = Postings()
        self.author_tag_uses = Postings()
        self.part_uses = Postings()

    def __len__(self) -> int:
        return len(self.post_row)

    @property
    def words(self) -> Vocabulary:
        return self.post_words.vocabulary

    def horizon(self, moment: int | None = None) -> int:
        """The number of posts strictly before `moment`, or up to the present."""
        return int(
            self.post_moment.values.searchsorted(end_of_present() if moment is None else moment)
        )

    def dated_posts(self, horizon: int) -> Ints:
        """Those with a time of their own. The others' moments only give them a place."""
        return self.post_is_dated.values[:horizon].nonzero()[0]

    def length_before(self, position: Position) -> int:
        moment, row = position
        first, last = self.horizon(moment), self.horizon(moment + 1)
        return first + int(self.post_row.values[first:last].searchsorted(row))

    def uses_before(self, horizon: int) -> int:
        return int(self.post_tags.offsets.values[horizon])

    def is_used(self, key: str, horizon: int) -> bool:
        tag = self.tags.numbers.get(key)
        return tag is not None and len(self.tag_uses.before(tag, self.uses_before(horizon))) > 0

    def canonical(self, key: str) -> str:
        """The key that this one counts as."""
        return self.aliases.get(key, key)

    def author_numbers(self, authors: Sequence[str | None]) -> Ints:
        """NOBODY for a missing or unknown author."""
        numbers = self.authors.numbers
        number_of = {author: numbers.get(author_key(author), NOBODY) for author in set(authors)}
        return np.array([number_of[author] for author in authors], dtype=np.int32)

    def vectors_of(self, posts: Ints) -> Ints:
        return unpacked(self.post_vectors.values[posts])

    def tag_weights(self) -> Floats:
        """For each post, how much each of its hashtags counts."""
        return np.minimum(1, FULL_WEIGHT_TAGS / np.diff(self.post_tags.offsets.values))
