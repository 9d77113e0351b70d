"""What the compiled steps read and write. They can take only arrays, numbers and named tuples."""

from typing import NamedTuple

import numpy as np

from kg_hashtag.index.index import NOBODY, Index
from kg_hashtag.index.postings import Lists
from kg_hashtag.index.terms import Terms, terms_of
from kg_hashtag.methods.base import Drafts
from kg_hashtag.numeric.arrays import Flags, Floats, Ints, Key, Record, Records, Rows
from kg_hashtag.numeric.compiling import compiled_in_place
from kg_hashtag.records.moments import DAY
from kg_hashtag.text.scanner import HASHTAG

CASELESS, SMALL, CAPITAL = range(3)
"""How a token begins."""
NEW = NONE = -1
"""In place of a tag that the posts do not hold, and of any other missing number."""
TRIGRAM_SLOTS = 1 << 12

CLOSENESS = np.dtype([("similarity", "f4"), ("term_weight", "f4")])
TERM_COUNTS = np.dtype([("posts", "f4"), ("day", "f4"), ("month", "f4"), ("own", "f4")])
TRIGRAM = np.dtype([("in_draft", "i4"), ("in_initials", "i4"), ("prior", "f4"), ("habit", "f4")])
CANDIDATE = np.dtype(
    [
        ("key", "i8"),  # of its bare letters
        ("tag", "i4"),  # or NEW
        ("phrase", "i4"),  # for a new one, the phrase of the draft that it is made of
        ("start", "i4"),  # and where that lies among the batch's tokens
        ("end", "i4"),
        ("nearest_post", "i4"),
    ],
    align=True,
)
SIZES = np.dtype([("voted", "i4"), ("known", "i4"), ("all", "i4")])
"""The tags with a vote, the shortlisted ones, and those together with the new ones."""


class IndexArrays(NamedTuple):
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
    def of(cls, index: Index) -> "IndexArrays":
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


class DraftArrays(NamedTuple):
    """A batch of drafts as numbers. The token arrays are those of `Tokens`."""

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
    """For each distinct token, its tag if it is a known hashtag, else NONE."""

    @classmethod
    def of(cls, drafts: Drafts, index: Index) -> "DraftArrays":
        tokens = drafts.tokens
        typed_tags = np.full(len(tokens.kinds), NONE, dtype=np.int32)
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


class Query(NamedTuple):
    """One draft of a batch."""

    number: int
    first_token: int
    end_token: int
    author: Key
    horizon: int
    use_horizon: int
    """The number of uses before the horizon."""
    moment: int
    clock: int
    """Ages count back from here: the draft's moment, but never long after the archive's end."""


class Scratch(NamedTuple):
    """Lookups that are all zero between drafts."""

    closeness: Records
    """For each post, its CLOSENESS to the draft."""
    place: Ints
    """For each tag, one more than its row in the tally, and later in the shortlist."""
    affinity: Floats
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
            and len(index.authors) < len(self.affinity)
        )


class Tally(NamedTuple):
    """A row for each tag that has a vote, and a column for each kind of vote."""

    tags: Ints
    votes: Floats
    totals: Floats
    """For each column, all the votes cast."""
    worths: Floats
    """For each column, what one vote adds to a prior."""


class Context(NamedTuple):
    """All that a step knows of one draft, and where it writes."""

    indexed: IndexArrays
    drafts: DraftArrays
    query: Query
    matches: Records
    phrases: Records
    voters: Ints
    """These three are what `retrieval.py` found."""
    scratch: Scratch
    tally: Tally
    term_counts: Records
    trigrams: Records
    """These two are work space."""
    sizes: Record
    candidates: Records
    features: Records
    """One record for each candidate."""
    draft_features: Record


@compiled_in_place
def age_in_days(query: Query, moment: int) -> np.float32:
    return np.float32(query.clock - moment) * np.float32(1 / DAY)


@compiled_in_place
def is_own(query: Query, author: int) -> bool:
    return (author == query.author) & (author != NOBODY)
