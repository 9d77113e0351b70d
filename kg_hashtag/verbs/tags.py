"""Looking hashtags up."""

from datetime import datetime

from kg_hashtag.errors import InputError
from kg_hashtag.index.blocked import Blocked
from kg_hashtag.index.history import history
from kg_hashtag.index.trends import trending
from kg_hashtag.records.moments import DAY, to_moment
from kg_hashtag.records.tags import History, Trend
from kg_hashtag.store.versions import checked_key
from kg_hashtag.verbs import requests
from kg_hashtag.verbs.base import OpenFolder, verb


class TagVerbs(OpenFolder):
    @verb(requests.Trending)
    def trending(self, asked: requests.Trending) -> list[Trend]:
        with self._index() as index:
            blocked = self.corpus.part(Blocked).current()
            return trending(index, _moment(asked.at), int(asked.days * DAY), asked.k, blocked)

    @verb(requests.History)
    def history(self, asked: requests.History) -> History:
        with self._index() as index:
            key = index.canonical(checked_key(asked.tag))
            if key in self.corpus.part(Blocked).current():
                raise InputError("That hashtag is blocked. Unblock it to see its history.")
            return history(index, key, asked.period, asked.count, _moment(asked.at))


def _moment(at: datetime | None) -> int | None:
    return None if at is None else to_moment(at)
