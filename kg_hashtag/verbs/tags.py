"""Looking hashtags up."""

import re
from datetime import datetime
from numbers import Real

from kg_hashtag.errors import InputError
from kg_hashtag.index.blocked import Blocked
from kg_hashtag.index.history import UNITS, history
from kg_hashtag.index.trends import trending
from kg_hashtag.methods.completing import complete
from kg_hashtag.methods.prepared import Methods
from kg_hashtag.records.moments import DAY
from kg_hashtag.records.posts import Post
from kg_hashtag.records.tags import Completion, History, Period, Trend
from kg_hashtag.store.versions import checked_key
from kg_hashtag.verbs.base import OpenFolder
from kg_hashtag.verbs.checks import checked_count, checked_drafts, checked_moment

MOST_DAYS = 36_500


class TagVerbs(OpenFolder):
    def complete(
        self,
        prefix: str,
        text: str = "",
        author: str | None = None,
        at: datetime | None = None,
        k: int = 5,
    ) -> list[Completion]:
        """The likeliest hashtags that begin with `prefix`, for this draft, author and time."""
        key = "" if prefix in ("", "#", "＃") else checked_key(prefix)
        if isinstance(text, str):
            # The hashtag that is being typed is not yet one of the draft's.
            text = re.sub(rf"[#＃]{re.escape(prefix.lstrip('#＃'))}(?!\w)", "", text)
        with self._index() as index:
            draft = checked_drafts([Post(text, author, at)], index)
            method, blocked = self.corpus.part(Methods).get(), self.corpus.part(Blocked).current()
            return complete(method, draft, key, checked_count(k), blocked)

    def trending(self, k: int = 10, at: datetime | None = None, days: float = 7.0) -> list[Trend]:
        """The hashtags that rose most in the `days` before `at`, or up to the newest post."""
        if not (isinstance(days, Real) and 0 < days <= MOST_DAYS):
            raise InputError(f"days must be a number above 0 and up to {MOST_DAYS:,}.")
        with self._index() as index:
            blocked = self.corpus.part(Blocked).current()
            return trending(index, checked_moment(at), int(days * DAY), checked_count(k), blocked)

    def history(
        self, tag: str, period: Period | None = None, count: int = 30, at: datetime | None = None
    ) -> History:
        """A hashtag's uses and authors in the `count` periods up to `at`, or to the newest post.

        By default the period is the shortest, from a day up, that shows the hashtag's whole life.
        """
        if period is not None and period not in UNITS:
            raise InputError(f"There is no period {period!r}. Choose from: {', '.join(UNITS)}.")
        with self._index() as index:
            key = index.canonical(checked_key(tag))
            if key in self.corpus.part(Blocked).current():
                raise InputError("That hashtag is blocked. Unblock it to see its history.")
            return history(index, key, period, checked_count(count, "count"), checked_moment(at))
