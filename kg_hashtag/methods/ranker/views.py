"""What the compiled steps read and write: the index, a batch of drafts, and scratch space."""

from typing import NamedTuple

import numpy as np

from kg_hashtag.index.index import Index
from kg_hashtag.index.postings import Lists
from kg_hashtag.index.terms import Terms, terms_of
from kg_hashtag.methods.base import Drafts
from kg_hashtag.numeric.arrays import Flags, Floats, Ints, Key, Records, Rows
from kg_hashtag.text.scanner import HASHTAG

CLOSENESS = np.dtype([("similarity", np.float32), ("term_votes", np.float32)])

CASELESS, SMALL, CAPITAL = range(3)
"""How a token begins."""


class Archive(NamedTuple):
    """The arrays of an `Index`, under the same names."""

    post_moment: Ints
    post_author: Ints
    post_norm: Floats
    post_tags: Rows
    use_post: Ints
    tag_letters: Rows
    term_posts: Lists
    author_posts: Lists
    tag_uses: Lists
    author_tag_uses: Lists
    part_uses: Lists

    @classmethod
    def of(cls, index: Index) -> "Archive":
        return cls(
            index.post_moment.values,
            index.post_author.values,
            index.post_norm.values,
            index.post_tags.rows,
            index.use_post.values,
            index.tag_letters.rows,
            index.term_posts.lists,
            index.author_posts.lists,
            index.tag_uses.lists,
            index.author_tag_uses.lists,
            index.part_uses.lists,
        )


class Batch(NamedTuple):
    """Drafts as numbers. The token arrays are those of `Tokens`."""

    authors: Ints
    moments: Ints
    horizons: Ints
    terms: Terms
    tokens: Rows
    continues: Flags
    kinds: Ints
    letters: Rows
    cases: Ints
    typed_tags: Ints
    """For each distinct token, its tag if it is a known hashtag, else -1."""

    @classmethod
    def of(cls, drafts: Drafts, index: Index) -> "Batch":
        tokens = drafts.tokens
        typed_tags = np.full(len(tokens.kinds), -1, dtype=np.int32)
        if typed := (tokens.kinds == HASHTAG).nonzero()[0].tolist():
            typed_tags[typed] = index.tags.find(
                [index.canonical(tokens.folded[at]) for at in typed]
            )
        return cls(
            index.author_numbers(drafts.authors),
            drafts.moments,
            drafts.horizons,
            terms_of(tokens),
            tokens.rows,
            tokens.continues,
            tokens.kinds,
            tokens.letters,
            np.array(
                [word[0].islower() + CAPITAL * word[0].isupper() for word in tokens.spellings],
                np.int8,
            ),
            typed_tags,
        )


class Draft(NamedTuple):
    """One draft of a batch."""

    number: int
    author: Key
    horizon: int
    use_horizon: int
    """The number of uses before the horizon."""
    moment: int
    clock: int
    """Ages count back from here: the draft's moment, but never long after the archive's end."""


class Scratch(NamedTuple):
    """Lookups by post, tag and author. They are all zero between drafts."""

    closeness: Records
    """For each post, a CLOSENESS to the draft."""
    place: Ints
    """For each tag, one more than its row in the tally, and later in the shortlist."""
    kinship: Floats
    """For each author, how alike they tag to the draft's. The last entry is NOBODY's."""

    @classmethod
    def of(cls, index: Index) -> "Scratch":
        # Room to spare, so that a growing index rarely needs new scratch space.
        return cls(
            np.zeros(2 * len(index), dtype=CLOSENESS),
            np.zeros(2 * len(index.tags), dtype=np.int32),
            np.zeros(2 * len(index.authors) + 1, dtype=np.float32),
        )

    def fits(self, index: Index) -> bool:
        return (
            len(index) <= len(self.closeness)
            and len(index.tags) <= len(self.place)
            and len(index.authors) < len(self.kinship)
        )
