"""What the index makes of posts' hashtags, as they come and go."""

from collections.abc import Sequence

import numpy as np

from kg_hashtag.index.index import AUTHOR_SHIFT, Index
from kg_hashtag.index.renumbering import REMOVED, inserting, removing
from kg_hashtag.knowledge.embeddings import hashtag_vectors
from kg_hashtag.numeric.arrays import Ints, Rows, code_points, offsets_of
from kg_hashtag.numeric.hashing import letter_keys
from kg_hashtag.text.folding import bare_letters, fold
from kg_hashtag.text.hashtags import parts_of, shows_words
from kg_hashtag.text.tokens import tokenise


def add_uses(index: Index, posts: Ints, lines: Sequence[str]) -> None:
    """Each post's hashtags as typed, one to a line. The posts have their authors already."""
    spellings = _add_spellings(index, "\n".join(lines).split("\n"))
    typed = Rows(offsets_of(line.count("\n") + 1 for line in lines), spellings)
    # A hashtag typed twice in a post, or beside its alias, is one use.
    pairs = typed.owners().astype(np.int64) << 32 | index.spelling_tag.values[spellings]
    is_first = np.zeros(len(pairs), dtype=np.bool_)
    is_first[np.unique(pairs, return_index=True)[1]] = True
    typed = typed.where(is_first)

    tags = index.spelling_tag.values[typed.values]
    index.post_tags.insert(posts, Rows(typed.offsets, tags))
    uses = index.post_tags.places(posts).astype(np.int32)
    moved = inserting(uses, len(index.use_spelling))
    index.use_spelling.insert(uses, typed.values)
    _note_posts(index, int(posts[0]))
    authors = index.post_author.values[posts[typed.owners()]].astype(np.int64)
    parts = index.spelling_parts.rows.take(typed.values)
    index.tag_uses.insert(tags.astype(np.int64), uses, moved)
    index.author_tag_uses.insert(authors << AUTHOR_SHIFT | tags, uses, moved)
    index.part_uses.insert(parts.values, uses[parts.owners()], moved)


def remove_uses(index: Index, posts: Ints) -> None:
    """With every spelling and hashtag that no other post uses."""
    uses = index.post_tags.places(posts)
    moved = removing(uses, len(index.use_spelling))
    index.post_tags.delete(posts)
    index.use_spelling.delete(uses)
    _note_posts(index, int(posts[0]))
    index.author_tag_uses.renumber(moved)
    index.part_uses.renumber(moved)
    tags = np.sort(index.tag_uses.renumber(moved))
    index.tags.erase(tags)
    index.tag_letters.clear(tags)
    index.tag_vectors.values[tags] = 0
    _erase_unused_spellings(index)


def _erase_unused_spellings(index: Index) -> None:
    """Also those that were only ever typed beside another of their hashtag."""
    is_unused = index.spelling_tag.values != REMOVED
    is_unused[index.use_spelling.values] = False
    spellings = is_unused.nonzero()[0]
    index.spellings.erase(spellings)
    index.spelling_parts.clear(spellings)
    index.spelling_tag.values[spellings] = REMOVED
    index.spelling_shows_words.values[spellings] = index.spelling_is_alias.values[spellings] = False


def _note_posts(index: Index, first_post: int) -> None:
    later = Rows(index.post_tags.offsets.values[first_post:], index.post_tags.items.values)
    index.use_post.resize(int(later.offsets[0]))
    index.use_post.extend(first_post + later.owners())


def _add_spellings(index: Index, typed: list[str]) -> Ints:
    numbers = index.spellings.add(typed)
    if new := index.spellings.names[len(index.spelling_tag) :]:
        known_tags, own_keys = len(index.tags), list(map(fold, new))
        index.spelling_tag.extend(index.tags.add([index.canonical(key) for key in own_keys]))
        index.spelling_is_alias.extend([key in index.aliases for key in own_keys])
        letters = code_points(list(map(bare_letters, index.tags.names[known_tags:])))
        index.tag_letters.extend(letters)
        index.tag_vectors.extend(hashtag_vectors(letters))
        index.spelling_shows_words.extend([shows_words(spelling) for spelling in new])
        # The whole spelling is a part too, which as a hashtag stays one token in any script.
        parts = tokenise([" ".join([f"#{spelling}", *parts_of(spelling)]) for spelling in new])
        keys = letter_keys(parts.letters)[parts.rows.values]
        index.spelling_parts.extend(Rows(parts.rows.offsets, keys))
    return numbers
