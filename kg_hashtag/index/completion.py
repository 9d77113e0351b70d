"""The hashtags that begin with a prefix, and how much everyone and one author use each."""

import numpy as np

from kg_hashtag.index.index import FULL_WEIGHT_TAGS, NOBODY, Index
from kg_hashtag.index.postings import Lists, span_before
from kg_hashtag.numeric.arrays import Floats, Ints, Rows, code_points
from kg_hashtag.numeric.compiling import compiled
from kg_hashtag.records.moments import DAY
from kg_hashtag.text.folding import bare_letters

HALF_WEIGHT_AGE = DAY
RECENT_USES = 300
RECENT_POSTS = 2_000
REPEAT_WEIGHT = 0.1
"""What a use counts when its author has a newer one: many voices outweigh one loud voice."""


def begins_with(key: str, prefix: str) -> bool:
    """Accents and underscores may be left out, but those that are typed must match."""
    return key.startswith(prefix) or bare_letters(key).startswith(prefix)


def tags_beginning_with(index: Index, prefix: str) -> Ints:
    """Also the hashtags that have an alias with the prefix."""
    letters = bare_letters(prefix)
    tags = _rows_beginning_with(index.tag_letters.rows, code_points([letters]).values)
    if letters != prefix:
        names = index.tags.names
        tags = tags[[begins_with(names[tag], prefix) for tag in tags.tolist()]]
    targets = [target for key, target in index.aliases.items() if begins_with(key, prefix)]
    return np.setdiff1d(np.append(tags, index.tags.find(targets)), [-1]) if targets else tags


def general_use(index: Index, tags: Ints, horizon: int) -> tuple[Floats, Ints]:
    """For each tag, a count of its authors in which the recent weigh more, and its uses."""
    return _general_use(
        tags,
        index.tag_uses.lists,
        horizon,
        index.use_post.values,
        index.post_tags.offsets.values,
        index.post_moment.values,
        index.post_author.values,
        len(index.authors),
    )


def own_use(index: Index, tags: Ints, author: int, horizon: int) -> Floats:
    """For each tag, a count of this author's uses in which the recent weigh more."""
    posts = index.author_posts.before(author, horizon)[-RECENT_POSTS:]
    if not len(posts):
        return np.zeros(len(tags))
    used, moments = index.post_tags.rows.take(posts), index.post_moment.values[posts]
    weights = _weight(moments[-1] - moments, np.diff(used.offsets))
    return np.bincount(used.values, weights[used.owners()], len(index.tags))[tags].astype(float)


@compiled
def _weight(age: Ints, tags_in_post: Ints) -> Floats:
    return np.minimum(1, FULL_WEIGHT_TAGS / tags_in_post) / (1 + age / HALF_WEIGHT_AGE)


@compiled
def _rows_beginning_with(rows: Rows, prefix: Ints) -> Ints:
    matches = np.zeros(len(rows.offsets) - 1, np.bool_)
    for row in range(len(matches)):
        start, same = rows.offsets[row], 0
        if rows.offsets[row + 1] - start >= len(prefix):
            while same < len(prefix) and rows.values[start + same] == prefix[same]:
                same += 1
        matches[row] = same == len(prefix)
    return matches.nonzero()[0]


@compiled
def _general_use(
    tags: Ints,
    tag_uses: Lists,
    horizon: int,
    use_post: Ints,
    first_use: Ints,
    post_moment: Ints,
    post_author: Ints,
    authors: int,
) -> tuple[Floats, Ints]:
    weights, uses = np.zeros(len(tags)), np.zeros(len(tags), np.int64)
    last_counted_for = np.full(authors, -1, np.int32)
    for at in range(len(tags)):
        start, end = span_before(tag_uses, tags[at], first_use[horizon])
        uses[at] = end - start
        for place in range(end - 1, max(start, end - RECENT_USES) - 1, -1):
            post = use_post[tag_uses.arena[place]]
            # Ages run from the newest post, so that an archive that ended years ago still ranks.
            age = post_moment[horizon - 1] - post_moment[post]
            weight = _weight(age, first_use[post + 1] - first_use[post])
            author = post_author[post]
            if author != NOBODY:
                weight *= REPEAT_WEIGHT if last_counted_for[author] == at else 1
                last_counted_for[author] = at
            weights[at] += weight
    return weights, uses
