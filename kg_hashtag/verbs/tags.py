"""Looking hashtags up, blocking them and joining them."""

from datetime import datetime

from kg_hashtag.engagement.overview import overview
from kg_hashtag.engagement.performance import performance
from kg_hashtag.errors import InputError
from kg_hashtag.index.blocked import Blocked
from kg_hashtag.index.history import history
from kg_hashtag.index.trends import trending
from kg_hashtag.records.moments import DAY, to_moment
from kg_hashtag.records.performance import Performance
from kg_hashtag.records.tags import History, TagSummary, Trend
from kg_hashtag.store import aliases, blocks
from kg_hashtag.store.versions import checked_key
from kg_hashtag.text.hashtags import key_of
from kg_hashtag.verbs import requests
from kg_hashtag.verbs.base import OpenFolder, verb


class TagVerbs(OpenFolder):
    @verb(requests.Hashtags)
    def hashtags(self, asked: requests.Hashtags) -> list[TagSummary]:
        letters = key_of(asked.containing)
        with self._index():
            blocked = self.corpus.part(Blocked).current()

            def is_wanted(key: str) -> bool:
                return letters in key and key not in blocked

            return overview(self.corpus, asked.order, int(asked.days * DAY), asked.k, is_wanted)

    @verb(requests.Trending)
    def trending(self, asked: requests.Trending) -> list[Trend]:
        with self._index():
            blocked = self.corpus.part(Blocked).current()
            return trending(self.corpus, _moment(asked.at), int(asked.days * DAY), asked.k, blocked)

    @verb(requests.History)
    def history(self, asked: requests.History) -> History:
        with self._index() as index:
            key = index.canonical(checked_key(asked.tag))
            if key in self.corpus.part(Blocked).current():
                raise InputError("That hashtag is blocked. Unblock it to see its history.")
            return history(index, key, asked.period, asked.count, _moment(asked.at))

    @verb(requests.Performance)
    def performance(self, asked: requests.Performance) -> Performance:
        with self._index() as index:
            blocked = self.corpus.part(Blocked).current()
            only = None if asked.tag is None else index.canonical(checked_key(asked.tag))
            if only is not None and only in blocked:
                raise InputError("That hashtag is blocked. Unblock it to see how its posts did.")

            def is_wanted(key: str) -> bool:
                return only in (None, key) and key not in blocked

            return performance(self.corpus, asked.measure, asked.author, asked.k, is_wanted)

    @verb(requests.Block.of)
    def block(self, asked: requests.Block) -> list[str]:
        blocks.block(self.corpus.store, asked.tags)
        return self.blocks()

    @verb(requests.Unblock.of)
    def unblock(self, asked: requests.Unblock) -> list[str]:
        blocks.unblock(self.corpus.store, asked.tags)
        return self.blocks()

    @verb(requests.Blocks)
    def blocks(self, _: requests.Blocks) -> list[str]:
        return blocks.blocklist(self.corpus.store).entries

    @verb(requests.Alias)
    def alias(self, asked: requests.Alias) -> dict[str, str]:
        aliases.alias(self.corpus.store, asked.tag, asked.target)
        self.corpus.update_file()
        return self.aliases()

    @verb(requests.Unalias)
    def unalias(self, asked: requests.Unalias) -> dict[str, str]:
        aliases.unalias(self.corpus.store, asked.tag)
        self.corpus.update_file()
        return self.aliases()

    @verb(requests.Aliases)
    def aliases(self, _: requests.Aliases) -> dict[str, str]:
        return aliases.given_aliases(self.corpus.store)


def _moment(at: datetime | None) -> int | None:
    return None if at is None else to_moment(at)
