"""Keeping an index in step with the store. However it came by its posts, it answers alike.

Every change is posts that are removed and posts that are inserted. An edit is both, and an alias
is both for the posts' hashtags alone.
"""

from collections.abc import Iterable, Mapping

import numpy as np

from kg_hashtag.index.index import NOBODY, Index
from kg_hashtag.index.renumbering import inserting, removing
from kg_hashtag.index.texts import add_texts, remove_texts
from kg_hashtag.index.uses import add_uses, remove_uses
from kg_hashtag.numeric.arrays import Ints
from kg_hashtag.numeric.jobs import Job
from kg_hashtag.store.aliases import resolved_aliases
from kg_hashtag.store.database import Store
from kg_hashtag.store.posts import TaggedPosts, tagged_posts_at
from kg_hashtag.store.revisions import Changes
from kg_hashtag.store.versions import author_key

POSTS_AFFECTED = 30
"""A change among older posts takes about as long as appending this many."""
ALWAYS_AFFORDABLE = 1_000
MOSTLY_NEW = 20
"""Past this, the posts held are a tenth of all, and reading the store in order is quicker."""
SECONDS_PER_POST, SECONDS_PER_CHARACTER = 1e-3, 5e-6
"""To append in plain Python."""


def build_index(batches: Iterable[TaggedPosts], aliases: Mapping[str, str]) -> Index:
    index = Index(aliases)
    for batch in batches:
        _insert(index, _numbers_for(index, batch), batch)
    return index


def catch_up(index: Index, store: Store, changes: Changes) -> int | None:
    """Return about how many posts could have been appended in that time.

    None, with the index left in no state to be used, once a new one proves to be quicker.
    """
    affordable, spent = max(len(index) // 2, ALWAYS_AFFORDABLE), 0
    if len(changes.added) > MOSTLY_NEW * affordable:
        return None
    if rows := changes.removed + changes.edited:
        posts: Ints = np.isin(index.post_row.values, rows).nonzero()[0]
        if (spent := _cost(index, posts)) > affordable:
            return None
        with Job(spent * SECONDS_PER_POST):
            _remove(index, posts)
    if changes.aliases_changed:
        spent += _change_aliases(index, store)
    length = len(index)
    for batch in tagged_posts_at(store, changes.edited + changes.added):
        posts = _numbers_for(index, batch)
        cost = _cost(index, posts[posts - np.arange(len(posts)) < len(index)])
        if cost and (spent := spent + cost) > affordable:
            return None
        with Job(cost * SECONDS_PER_POST):
            _insert(index, posts, batch)
    return spent + len(index) - length


def _cost(index: Index, posts: Ints) -> int:
    """All later posts move up, and some of them are read again."""
    later = len(index) - int(posts[0]) if len(posts) else 0
    return later // 100 + min(later, POSTS_AFFECTED * len(posts))


def _numbers_for(index: Index, batch: TaggedPosts) -> Ints:
    """Those that the posts will have."""
    older, length = np.full(len(batch.rows), len(index)), len(index)
    newest = (index.post_moment.values[-1], index.post_row.values[-1]) if length else ()
    for at, position in enumerate(zip(batch.moments, batch.rows, strict=True)):
        if position > newest:
            break
        older[at] = index.length_before(position)
    return older + np.arange(len(older))


def _insert(index: Index, posts: Ints, batch: TaggedPosts) -> None:
    index.authors.add(list(filter(None, map(author_key, dict.fromkeys(batch.authors)))))
    authors, moved = index.author_numbers(batch.authors), inserting(posts, len(index))
    signed, numbers = authors[authors != NOBODY], posts[authors != NOBODY]
    index.post_author.insert(posts, authors)
    index.post_moment.insert(posts, batch.moments)
    index.post_is_dated.insert(posts, batch.dated)
    index.post_row.insert(posts, batch.rows)
    with Job(sum(map(len, batch.texts)) * SECONDS_PER_CHARACTER):
        index.author_posts.insert(signed.astype(np.int64), numbers.astype(np.int32), moved)
        add_texts(index, posts, batch.texts)
        add_uses(index, posts, batch.tags)


def _remove(index: Index, posts: Ints) -> None:
    if len(posts):
        index.authors.erase(np.sort(index.author_posts.renumber(removing(posts, len(index)))))
        for column in (index.post_author, index.post_moment, index.post_is_dated, index.post_row):
            column.delete(posts)
        remove_texts(index, posts)
        remove_uses(index, posts)


def _change_aliases(index: Index, store: Store) -> int:
    """Return the cost, as `_cost` counts it."""
    old, index.aliases = index.aliases, resolved_aliases(store)
    keys = {key for key in {*old, *index.aliases} if old.get(key) != index.aliases.get(key)}
    tags = index.tags.find([old.get(key, key) for key in keys])
    uses = np.isin(index.post_tags.items.values, tags)
    if not len(posts := np.unique(index.use_post.values[uses]).astype(np.int64)):
        return 0
    batches = tagged_posts_at(store, index.post_row.values[posts].tolist())
    cost = (len(index) - int(posts[0])) // 100 + len(posts) // 10
    with Job(cost * SECONDS_PER_POST):
        remove_uses(index, posts)
        add_uses(index, posts, [line for batch in batches for line in batch.tags])
    return cost
