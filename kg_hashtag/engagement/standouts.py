"""The hashtags whose posts clearly got more or fewer likes, for explanations to mention.

Finding them reads every post, so they are kept in the cache, and a large folder finds them again
only when enough has changed to matter.
"""

from collections.abc import Iterable
from itertools import compress

from kg_hashtag.engagement.comparison import compare
from kg_hashtag.engagement.performance import record_of, uses_among
from kg_hashtag.engagement.standings import standings_of
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.saving import cache_name
from kg_hashtag.numeric.arrays import Ints
from kg_hashtag.records.moments import now
from kg_hashtag.records.performance import TagPerformance
from kg_hashtag.records.suggestions import Suggestion
from kg_hashtag.store.counted import counted_posts, number_with_likes
from kg_hashtag.store.database import Revision
from kg_hashtag.text.hashtags import key_of

EXACT_UP_TO_POSTS = 10_000
TOLERATED_CHANGE = 0.01
"""The share of a larger folder's posts with likes that may have changed since the last look."""
_FILE = cache_name("standouts", 1)
"""Raise the number when the same posts would give other sentences."""


class Standouts:
    """A part of the corpus. Use it with the corpus locked and refreshed."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._sentences: dict[str, str] = {}
        self._revision = Revision(-1, "")
        self._changes_left = self._posts = 0
        if found := corpus.files.read(_FILE):
            saved, self._revision = found
            self._adopt(saved["sentences"], saved["posts"])

    def mention_in(self, horizons: Ints, answers: Iterable[list[Suggestion]]) -> None:
        """A draft that is dated back is told nothing, since the evidence holds its future."""
        if self._revision != self._corpus.revision:
            self._catch_up()
        for suggestions in compress(answers, horizons >= self._corpus.index.horizon(now())):
            for suggestion in suggestions:
                if sentence := self._sentences.get(key_of(suggestion.tag)):
                    suggestion.reasons += (sentence,)

    def _catch_up(self) -> None:
        corpus = self._corpus
        changes = corpus.store.changes_since(self._revision)
        if changes:
            changed = [*changes.added, *changes.edited, *changes.recounted]
            self._changes_left -= number_with_likes(corpus.store, changed)
            self._changes_left -= min(len(changes.removed), self._posts)
        if not changes or changes.aliases_changed or self._changes_left < 0:
            self._adopt(*_find(corpus))
            corpus.write(_FILE, {"sentences": self._sentences, "posts": self._posts})
        self._revision = corpus.revision

    def _adopt(self, sentences: dict[str, str], posts: int) -> None:
        self._sentences, self._posts = sentences, posts
        self._changes_left = int(TOLERATED_CHANGE * posts) if posts > EXACT_UP_TO_POSTS else 0


def _find(corpus: Corpus) -> tuple[dict[str, str], int]:
    """A sentence for the key of each standout, and the number of posts with likes."""
    posts = counted_posts(corpus.store, "likes")
    standings = standings_of(posts)
    comparison = compare(standings, *uses_among(corpus.index, standings))
    clear = comparison.is_clear.nonzero()[0].tolist()
    found = (
        record_of(comparison, at, corpus.index.tags.names[comparison.tags[at]]) for at in clear
    )
    return {standout.tag: _sentence(standout) for standout in found}, len(posts.rows)


def _sentence(standout: TagPerformance) -> str:
    return (
        f"Goes with {'more' if standout.verdict == 'better' else 'fewer'} likes, which it may not"
        f" cause: {standout.posts:,} posts with it beat {standout.beats:.0%} of their author's"
        " posts of about the same time."
    )
