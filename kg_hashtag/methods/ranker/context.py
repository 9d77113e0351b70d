"""What the compiled steps read and write. They can take only arrays, numbers and named tuples."""

from functools import cache
from typing import NamedTuple

import numpy as np

from kg_hashtag.index.index import NOBODY, Index
from kg_hashtag.index.postings import Lists
from kg_hashtag.index.term_lists import TermLists
from kg_hashtag.index.terms import Terms, terms_of
from kg_hashtag.knowledge.customs import Customs
from kg_hashtag.knowledge.embeddings import word_numbers
from kg_hashtag.knowledge.language import stop_word_kinds
from kg_hashtag.knowledge.topic_graph import TopicGraph
from kg_hashtag.methods.base import Drafts
from kg_hashtag.numeric.arrays import (
    Flags,
    Floats,
    Ints,
    Key,
    Record,
    Records,
    Rows,
    code_points,
    offsets_of,
    record_type,
)
from kg_hashtag.numeric.byte_vectors import DIMENSIONS
from kg_hashtag.numeric.compiling import compiled_in_place
from kg_hashtag.records.moments import DAY
from kg_hashtag.text.characters import LETTER, classify
from kg_hashtag.text.folding import bare_letters, fold
from kg_hashtag.text.scanner import HASHTAG
from kg_hashtag.text.unspaced import unspaced_words

FRAGMENT, CASELESS, SMALL, CAPITAL = range(4)
"""How a token begins. A FRAGMENT is a number, a sign, or a piece of a script without spaces."""
NEW = NONE = -1
"""In place of a tag that the posts do not hold, and of any other missing number."""
TRIGRAM_SLOTS = 1 << 12

CLOSENESS = record_type([("similarity", "f4"), ("term_weight", "f4")])
TERM_COUNTS = record_type([("posts", "f4"), ("day", "f4"), ("month", "f4"), ("own", "f4")])
TRIGRAM = record_type([("in_draft", "i4"), ("in_initials", "i4"), ("prior", "f4"), ("habit", "f4")])
CANDIDATE = record_type(
    [
        ("key", "i8"),  # of its bare letters
        ("singular_key", "i8"),  # of those without a final s
        ("vector", "i1", DIMENSIONS),
        # Where it comes from. One of these four is set.
        ("tag", "i4"),
        ("hashtag", "i4"),  # of the topic graph
        ("phrase", "i4"),
        ("unspaced_word", "i4"),
        ("start", "i4"),  # of the phrase, among the batch's tokens
        ("end", "i4"),
        # What the features found, for its review and its reasons
        ("nearest_post", "i4"),  # by its terms
        ("closest_post", "i4"),  # by its vector
        ("concept", "i4"),
        ("tone", "i4"),
        ("mentioned_concept", "i4"),  # where the way to that concept starts
        ("mention_start", "i4"),
        ("mention_end", "i4"),
        ("mention_kind", "i4"),
    ]
)
SIZES = record_type([("voted", "i4"), ("known", "i4"), ("all", "i4")])
"""The tags with a vote, the shortlisted ones, and those together with the new ones."""
SUMMARY = record_type(
    [
        ("vector", "i1", DIMENSIONS),
        ("length", "f4"),  # of the sum that the vector is the direction of
        ("is_english", "i4"),
        ("known_words", "f4"),  # the share of its words that have a vector
        ("concepts", "i4"),  # how many it reaches
        ("best_promise", "f4"),
        ("subject_promise", "f4"),  # the best of a topic that its words name
        ("name_promise", "f4"),  # ... if that is a name
        # The highest among its grave topics
        ("grave_promise", "f4"),
        ("grave_activation", "f4"),
        ("grave_cosine", "f4"),
        ("grave_word", "f4"),  # the cosine with a single word
        ("grave_phrase", "f4"),  # the strength of a mention of several words
        # Its place in time
        ("days_past_clock", "f4"),
        ("days_into_year", "f4"),
        ("archive_days", "f4"),  # from the first post to the clock
        ("idle_days", "f4"),  # from the last one
    ]
)
"""What is known of a draft, beyond its features."""


class IndexArrays(NamedTuple):
    """The arrays of an `Index`, under the same names."""

    post_moment: Ints
    post_author: Ints
    post_norm: Floats
    post_is_copy: Flags
    post_inline_tags: Ints
    post_vectors: Ints
    post_tags: Rows
    use_post: Ints
    tag_letters: Rows
    tag_vectors: Ints
    term_posts: TermLists
    author_posts: Lists
    tag_uses: Lists
    author_tag_uses: Lists
    part_uses: Lists
    authors: int
    """How many there are."""

    @classmethod
    def of(cls, index: Index) -> "IndexArrays":
        return cls(
            index.post_moment.values,
            index.post_author.values,
            index.post_norm.values,
            index.post_is_copy.values,
            index.post_inline_tags.values,
            index.post_vectors.values,
            index.post_tags.rows,
            index.use_post.values,
            index.tag_letters.rows,
            index.tag_vectors.values,
            index.term_posts.lists,
            index.author_posts.lists,
            index.tag_uses.lists,
            index.author_tag_uses.lists,
            index.part_uses.lists,
            len(index.authors),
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
    words: Ints
    stop_words: Ints
    """For each distinct token, its number among the word vectors, and its kind as a stop word."""
    first_unspaced: Ints
    unspaced_letters: Rows
    """Each draft's whole words in scripts without spaces: where they begin, and their letters."""

    @classmethod
    def of(cls, drafts: Drafts, index: Index) -> "DraftArrays":
        tokens = drafts.tokens
        typed_tags = np.full(len(tokens.kinds), NONE, dtype=np.int32)
        if typed := (tokens.kinds == HASHTAG).nonzero()[0].tolist():
            typed_tags[typed] = index.tags.find(
                [index.canonical(tokens.folded[at]) for at in typed]
            )
        unspaced = list(map(unspaced_words, drafts.texts))
        return cls(
            index.author_numbers(drafts.authors),
            drafts.moments,
            drafts.horizons,
            terms_of(tokens),
            tokens.rows,
            tokens.continues,
            tokens.kinds,
            tokens.letters,
            np.array([case_of(word[0]) for word in tokens.spellings], np.int8),
            typed_tags,
            word_numbers(tokens),
            stop_word_kinds(tokens.folded),
            offsets_of(map(len, unspaced)),
            code_points([bare_letters(fold(word)) for words in unspaced for word in words]),
        )


@cache
def case_of(letter: str) -> int:
    if letter.islower() or letter.isupper():
        return CAPITAL if letter.isupper() else SMALL
    return CASELESS if classify(code_points([letter]).values)[0] == LETTER else FRAGMENT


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
    concept_place: Ints
    """For each concept, one more than its place among those that the draft reaches."""

    @classmethod
    def of(cls, index: IndexArrays, graph: TopicGraph) -> "Scratch":
        # Room to spare, so that a growing index rarely needs new scratch space.
        return cls(
            np.zeros(2 * len(index.post_moment), dtype=CLOSENESS),
            np.zeros(2 * len(index.tag_vectors), dtype=np.int32),
            np.zeros(2 * index.authors + 1, dtype=np.float32),
            np.zeros(len(graph.concepts), dtype=np.int16),
        )

    def fits(self, index: IndexArrays, graph: TopicGraph) -> bool:
        return (
            len(index.post_moment) <= len(self.closeness)
            and len(index.tag_vectors) <= len(self.place)
            and index.authors < len(self.affinity)
            and len(graph.concepts) <= len(self.concept_place)
        )


class Tally(NamedTuple):
    """A row for each tag that has a vote, and a column for each kind of vote."""

    tags: Ints
    votes: Floats
    totals: Floats
    """For each column, all the votes cast."""
    weights: Floats
    worths: Floats
    """For each column, its weight in a prior, and what one vote adds to one."""
    priors: Floats


class Meaning(NamedTuple):
    """What `understanding/` finds in a draft."""

    word_vectors: Ints
    salience: Floats
    noun_shares: Floats
    """These three are by token. The last is how surely the word, as written, names a thing."""
    concepts: Records
    """An ACTIVATION for each concept that it reaches."""
    concept_place: Ints
    topic_cosines: Floats


class Context(NamedTuple):
    """All that a step knows of one draft, and where it writes."""

    indexed: IndexArrays
    """Not `index`, which every tuple has as a method."""
    graph: TopicGraph
    customs: Customs
    drafts: DraftArrays
    query: Query
    matches: Records
    matched: Ints
    phrases: Records
    voters: Ints
    """These four are what `retrieval.py` found."""
    meaning: Meaning
    summary: Record
    scratch: Scratch
    tally: Tally
    term_counts: Records
    trigrams: Records
    offers: Ints
    offer_scores: Floats
    word_posts: Ints
    post_vectors: Ints
    vector_sum: Floats
    """These seven are work space."""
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
