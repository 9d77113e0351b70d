"""A long `suggest-many` is answered in parts, so that other requests get turns in between."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kg_hashtag.index.corpus import Corpus
from kg_hashtag.methods.table import DEFAULT_METHOD, method_class
from kg_hashtag.records.bounds import check_recounts
from kg_hashtag.records.posts import Post
from kg_hashtag.verbs.base import checked_drafts
from kg_hashtag.verbs.requests import SuggestMany

PART_CHARACTERS = 200_000
DRAFT_CHARACTERS = 100
"""An empty draft costs as much as this many more characters do."""
SLOWER = 25
"""With reasons or by another method, a part is this many times smaller."""


def in_parts(asked: SuggestMany, corpus: Corpus) -> list[tuple[list[int], SuggestMany]]:
    """Each with the places of its drafts. One that is past a bound is refused before any work."""
    posts = [post if isinstance(post, Post) else Post(post) for post in asked.posts]
    method, order = asked.method or DEFAULT_METHOD, list(range(len(posts)))
    if method_class(method).from_snapshot:
        with corpus.lock:
            horizons = checked_drafts(posts, corpus.refresh()).horizons.tolist()
        check_recounts(set(horizons))
        order.sort(key=horizons.__getitem__)  # So that each snapshot is made once.
    is_quick = method == DEFAULT_METHOD and not asked.explain
    parts = _filled(posts, order, PART_CHARACTERS // (1 if is_quick else SLOWER))
    return [(places, replace(asked, posts=[posts[at] for at in places])) for places in parts]


def _filled(posts: Sequence[Post], order: list[int], characters: int) -> Iterator[list[int]]:
    part, size = list[int](), 0
    for place in order:
        if size >= characters:
            yield part
            part, size = [], 0
        part.append(place)
        size += len(posts[place].text) + DRAFT_CHARACTERS
    yield part
