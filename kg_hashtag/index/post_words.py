"""Each post's tokens, from which its words and its terms can be had again without its text."""

import numpy as np

from kg_hashtag.index.columns import Column, Columns, RowsColumn, Vocabulary
from kg_hashtag.index.terms import Terms, terms_of_letters
from kg_hashtag.index.varints import decoded, encoded
from kg_hashtag.numeric.arrays import Ints, Rows, code_points
from kg_hashtag.text.folding import bare_letters
from kg_hashtag.text.scanner import WORD
from kg_hashtag.text.tokens import Tokens


class PostWords(Columns):
    """In the vocabulary, a token that is no word begins with its kind, as a control character."""

    def __init__(self) -> None:
        self.vocabulary = Vocabulary()
        self.kinds = Column(np.int8)
        self.uses = Column(np.int32)
        self.coded = RowsColumn(np.int8)

    @property
    def rows(self) -> Rows:
        """The words of every post. They are decoded at each call."""
        return self._words(decoded(self.coded.rows))

    def take(self, posts: Ints) -> Rows:
        """The words of these posts."""
        return self._words(decoded(self.coded.rows.take(posts)))

    def words_and_terms(self, posts: Ints) -> tuple[Rows, Terms]:
        tokens, names = decoded(self.coded.rows.take(posts)), self.vocabulary.names
        is_used = np.zeros(len(names), np.bool_)
        is_used[tokens.values] = True
        used = is_used.nonzero()[0]
        places = np.empty(len(names), np.int32)
        places[used] = np.arange(len(used))
        kinds = self.kinds.values[used]
        folded = zip(used.tolist(), (kinds != WORD).tolist(), strict=True)
        letters = code_points([bare_letters(names[at][is_marked:]) for at, is_marked in folded])
        terms = terms_of_letters(Rows(tokens.offsets, places[tokens.values]), kinds, letters)
        return self._words(tokens), terms

    def insert(self, posts: Ints, tokens: Tokens) -> Rows:
        """Return their words."""
        names = tokens.folded.copy()
        marked = (tokens.kinds != WORD).nonzero()[0]
        for at, kind in zip(marked.tolist(), tokens.kinds[marked].tolist(), strict=True):
            names[at] = chr(kind) + names[at]
        numbers = self.vocabulary.add(names)
        self.kinds.resize(len(self.vocabulary))
        self.kinds.values[numbers] = tokens.kinds
        self.uses.extend(np.zeros(len(self.vocabulary) - len(self.uses), np.int32))
        rows = Rows(tokens.rows.offsets, numbers[tokens.rows.values])
        np.add.at(self.uses.values, rows.values, np.int32(1))
        self.coded.insert(posts, encoded(rows))
        return self._words(rows)

    def delete(self, posts: Ints) -> None:
        """With every token that only they held."""
        held = decoded(self.coded.rows.take(posts)).values
        np.subtract.at(self.uses.values, held, np.int32(1))
        self.vocabulary.erase(np.unique(held[self.uses.values[held] == 0]))
        self.coded.delete(posts)

    def _words(self, tokens: Rows) -> Rows:
        # The few others are counted, since a number for each word would outweigh the words.
        is_word = self.kinds.values[tokens.values] == WORD
        others = (~is_word).nonzero()[0]
        return Rows(tokens.offsets - others.searchsorted(tokens.offsets), tokens.values[is_word])
