"""Starting to follow a source, and refreshing one."""

from contextlib import closing
from typing import NamedTuple

import httpx

from kg_hashtag.errors import InputError
from kg_hashtag.feeds import bluesky, mastodon
from kg_hashtag.feeds.fetching import Fetcher, RefusedError, site_of
from kg_hashtag.feeds.naming import Named
from kg_hashtag.feeds.refreshing import Refresh
from kg_hashtag.feeds.syndication import Feed
from kg_hashtag.feeds.timeline import Page, Timeline
from kg_hashtag.records.feeds import HISTORY_OF_A_HASHTAG, Kind, RefreshReport
from kg_hashtag.store import follows
from kg_hashtag.store.database import Store
from kg_hashtag.store.follows import Source

TIMELINES: dict[Kind, type[Timeline]] = {
    "mastodon account": mastodon.MastodonAccount,
    "mastodon hashtag": mastodon.MastodonHashtag,
    "bluesky account": bluesky.BlueskyAccount,
    "feed": Feed,
}


class Wishes(NamedTuple):
    """What is not given stays as it was."""

    mine: bool
    limit: int | None
    minutes: float | None


def follow(store: Store, asked: Named, wishes: Wishes, seconds: float | None) -> RefreshReport:
    """A new source is stored only once its first page has been read."""
    try:
        httpx.URL(asked.address).host  # noqa: B018
    except (httpx.InvalidURL, UnicodeError) as error:
        raise InputError(f"{asked.address!r:.100} is no address. Check its host.") from error
    with store.reading() as sql:
        known = follows.all_sources(sql)
    if source := next((one for one in known if one.is_followed and asked.is_of(one)), None):
        _apply(wishes, source)
        with store.writing() as write:
            follows.define(write, source)
        return refresh(store, source, everything=False, seconds=seconds)
    with closing(Fetcher(seconds, _pause_at(asked.address, known))) as fetcher:
        try:
            timeline, newest = _open(_find(asked, fetcher), wishes, known, fetcher)
        except RefusedError as refusal:
            if not (refusal.status == 404 and asked.url and asked.kind.startswith("mastodon")):
                raise
            timeline, newest = _open(Source(asked.url, "feed", asked.url), wishes, known, fetcher)
        with store.writing() as write:
            follows.define(write, timeline.source)
        return Refresh(store, timeline).run(newest=newest)


def refresh(store: Store, source: Source, everything: bool, seconds: float | None) -> RefreshReport:
    with store.reading() as sql:
        paused_until = _pause_at(source.address, follows.all_sources(sql))
    with closing(Fetcher(seconds, paused_until)) as fetcher:
        return Refresh(store, TIMELINES[source.kind](source, fetcher)).run(everything=everything)


def _find(asked: Named, fetcher: Fetcher) -> Source:
    if asked.kind == "mastodon account":
        return mastodon.find_account(fetcher, asked.address, asked.key)
    if asked.kind == "bluesky account":
        return bluesky.find_account(fetcher, asked.address, asked.key)
    limit = HISTORY_OF_A_HASHTAG if asked.kind == "mastodon hashtag" else None
    source = Source(asked.name, asked.kind, asked.address, asked.key, limit=limit)
    source.start_over()
    return source


def _open(
    found: Source, wishes: Wishes, known: list[Source], fetcher: Fetcher
) -> tuple[Timeline, Page]:
    """One that was followed before, under whatever name, carries on from where it was."""
    source = next((one for one in known if one.place == found.place), found)
    _apply(wishes, source)
    timeline = TIMELINES[source.kind](source, fetcher)
    timeline.check()
    return timeline, timeline.page(None)


def _apply(wishes: Wishes, source: Source) -> None:
    if wishes.mine and source.kind == "mastodon hashtag":
        raise InputError(f"{source.name} is many people's. Only an account or a feed can be yours.")
    source.is_followed, source.is_mine = True, source.is_mine or wishes.mine
    source.minutes = wishes.minutes or source.minutes
    if wishes.limit not in (None, source.limit):
        source.limit = wishes.limit
        source.start_over()


def _pause_at(address: str, sources: list[Source]) -> float:
    """A server's pause holds for every source on it."""
    neighbours = (one for one in sources if site_of(one.address) == site_of(address))
    return max((one.progress.paused_until for one in neighbours), default=0)
