"""The index: tagged posts numbered in time order, and the lists that lead to them.

A *horizon* is a number of posts. Everything a draft is told comes from the posts before its
horizon, which is why one index serves the present, replays the past and cannot leak the future.
A *use* is one hashtag in one post; uses are numbered in time order too.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from kg_hashtag.index.columns import Column, RowsColumn, Vocabulary
from kg_hashtag.index.copies import find_copies
from kg_hashtag.index.postings import Postings
from kg_hashtag.index.terms import norms, terms_of
from kg_hashtag.knowledge.embeddings import hashtag_vectors, text_vectors
from kg_hashtag.numeric.arrays import Floats, Ints, Rows, code_points, offsets_of
from kg_hashtag.numeric.byte_vectors import DIMENSIONS
from kg_hashtag.numeric.hashing import letter_keys
from kg_hashtag.records.moments import end_of_present
from kg_hashtag.store.database import Position
from kg_hashtag.store.posts import TaggedPosts
from kg_hashtag.store.versions import author_key
from kg_hashtag.text.folding import bare_letters, fold
from kg_hashtag.text.hashtags import parts_of, shows_words
from kg_hashtag.text.scanner import HASHTAG, HOST, WORD
from kg_hashtag.text.tokens import Tokens, inline_hashtags, tokenise

NOBODY = -1
FULL_WEIGHT_TAGS = 5
"""A post with more hashtags shares the weight of this many among them."""
AUTHOR_SHIFT = 32
"""The key of an author's uses of a tag is `author << AUTHOR_SHIFT | tag`."""


class Index:
    def __init__(self, aliases: Mapping[str, str]) -> None:
        self.aliases = aliases
        self.tags = Vocabulary()
        self.spellings = Vocabulary()
        self.authors = Vocabulary()
        self.words = Vocabulary()

        self.post_row = Column(np.int64)
        self.post_moment = Column(np.int64)
        self.post_is_dated = Column(np.bool_)
        self.post_is_copy = Column(np.bool_)
        self.post_author = Column(np.int32)
        self.post_norm = Column(np.float32)
        self.post_vectors = Column(np.int8, np.empty((0, DIMENSIONS)))
        self.post_inline_tags = Column(np.uint8)
        self.post_words = RowsColumn()
        self.post_tags = RowsColumn()

        self.use_post = Column(np.int32)
        self.use_spelling = Column(np.int32)
        self.tag_letters = RowsColumn()
        self.tag_vectors = Column(np.int8, np.empty((0, DIMENSIONS)))
        self.spelling_tag = Column(np.int32)
        self.spelling_shows_words = Column(np.bool_)
        self.spelling_is_alias = Column(np.bool_)
        self.spelling_parts = RowsColumn(np.int64)

        self.term_posts = Postings()
        self.author_posts = Postings()
        self.tag_uses = Postings()
        self.author_tag_uses = Postings()
        self.part_uses = Postings()

    def __len__(self) -> int:
        return len(self.post_row)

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

    def tag_weights(self) -> Floats:
        """For each post, how much each of its hashtags counts."""
        return np.minimum(1, FULL_WEIGHT_TAGS / np.diff(self.post_tags.offsets.values))

    def extend(self, posts: TaggedPosts) -> None:
        """Append posts that are no older than the newest one held."""
        numbers = np.arange(len(self), len(self) + len(posts.rows), dtype=np.int32)
        self.authors.add(list(filter(None, map(author_key, dict.fromkeys(posts.authors)))))
        authors = self.author_numbers(posts.authors)
        known = authors != NOBODY
        self.author_posts.extend(authors[known].astype(np.int64), numbers[known])
        self._extend_texts(tokenise(posts.texts), numbers)
        self._extend_tags(posts.tags, numbers, authors)
        self.post_author.extend(authors)
        self.post_moment.extend(posts.moments)
        self.post_is_dated.extend(posts.dated)
        self.post_row.extend(posts.rows)

    def truncate(self, start: Position) -> None:
        """Drop the posts from `start` on, so that they can be appended anew."""
        length = self.length_before(start)
        if length == len(self):
            return
        uses = self.uses_before(length)
        for postings in (self.term_posts, self.author_posts):
            postings.truncate(length)
        for postings in (self.tag_uses, self.author_tag_uses, self.part_uses):
            postings.truncate(uses)
        for column in (self.post_row, self.post_moment, self.post_author, self.post_norm):
            column.resize(length)
        for column in (
            self.post_is_dated,
            self.post_is_copy,
            self.post_vectors,
            self.post_inline_tags,
        ):
            column.resize(length)
        for column in (self.use_post, self.use_spelling):
            column.resize(uses)
        self.post_words.truncate(length)
        self.post_tags.truncate(length)

    def _extend_texts(self, tokens: Tokens, numbers: Ints) -> None:
        is_word = tokens.kinds == WORD
        word_of = np.zeros(len(is_word), dtype=np.int32)
        word_of[is_word] = self.words.add(
            [tokens.folded[at] for at in is_word.nonzero()[0].tolist()]
        )
        words = tokens.of_kind(WORD)
        self.post_words.extend(Rows(words.offsets, word_of[words.values]))
        self.post_vectors.extend(text_vectors(tokens))
        self.post_inline_tags.extend(inline_hashtags(tokens.rows, tokens.kinds))

        terms = terms_of(tokens)
        posts_with_term = self.term_posts.extend(terms.keys, numbers.repeat(np.diff(terms.offsets)))
        # A draft rarely has its hashtags and links yet, so they add nothing to a post's length.
        posts_with_term[(terms.kinds == HASHTAG) | (terms.kinds == HOST)] = 0
        self.post_norm.extend(norms(terms.offsets, posts_with_term, len(self)))
        earlier = self.term_posts.lists, self.post_words.rows, len(self.words)
        self.post_is_copy.extend(find_copies(terms, posts_with_term, len(self), *earlier))

    def _extend_tags(self, lines: Sequence[str], numbers: Ints, authors: Ints) -> None:
        spellings = self._add_spellings("\n".join(lines).split("\n"))
        typed = Rows(offsets_of(line.count("\n") + 1 for line in lines), spellings)
        # A hashtag typed twice in a post, or beside its alias, is one use.
        pairs = typed.owners().astype(np.int64) << 32 | self.spelling_tag.values[spellings]
        is_first = np.zeros(len(pairs), dtype=np.bool_)
        is_first[np.unique(pairs, return_index=True)[1]] = True
        typed = typed.where(is_first)

        owners, tags = typed.owners(), self.spelling_tag.values[typed.values]
        uses = np.arange(len(self.use_post), len(self.use_post) + len(tags), dtype=np.int32)
        self.use_post.extend(numbers[owners])
        self.use_spelling.extend(typed.values)
        self.post_tags.extend(Rows(typed.offsets, tags))
        self.tag_uses.extend(tags.astype(np.int64), uses)
        self.author_tag_uses.extend(authors[owners].astype(np.int64) << AUTHOR_SHIFT | tags, uses)
        parts = self.spelling_parts.rows.take(typed.values)
        self.part_uses.extend(parts.values, uses[parts.owners()])

    def _add_spellings(self, typed: list[str]) -> Ints:
        numbers = self.spellings.add(typed)
        if new := self.spellings.names[len(self.spelling_tag) :]:
            known_tags, own_keys = len(self.tags), list(map(fold, new))
            self.spelling_tag.extend(self.tags.add([self.canonical(key) for key in own_keys]))
            self.spelling_is_alias.extend([key in self.aliases for key in own_keys])
            letters = code_points(list(map(bare_letters, self.tags.names[known_tags:])))
            self.tag_letters.extend(letters)
            self.tag_vectors.extend(hashtag_vectors(letters))
            self.spelling_shows_words.extend([shows_words(spelling) for spelling in new])
            # The whole spelling is a part too, which as a hashtag stays one token in any script.
            parts = tokenise([" ".join([f"#{spelling}", *parts_of(spelling)]) for spelling in new])
            keys = letter_keys(parts.letters)[parts.rows.values]
            self.spelling_parts.extend(Rows(parts.rows.offsets, keys))
        return numbers
