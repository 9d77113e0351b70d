"""Following accounts, hashtags and feeds.

These verbs have no requests, and so no routes: no caller of a service may name an address.
"""

import time
from datetime import UTC, datetime
from typing import Annotated

from kg_hashtag.errors import FeedError, InputError
from kg_hashtag.feeds.naming import named
from kg_hashtag.records.arguments import Option, checked
from kg_hashtag.records.feeds import Follow, RefreshReport
from kg_hashtag.store import follows
from kg_hashtag.store.follows import Source
from kg_hashtag.verbs.posts import PostVerbs

_Limit = Annotated[int | None, Option("", least=1, most=10**9)]
_Span = Annotated[float | None, Option("", above=0, most=10**6)]


class FeedVerbs(PostVerbs):
    def follow(
        self,
        source: str,
        *,
        mine: bool = False,
        limit: int | None = None,
        every: float | None = None,
        seconds: float | None = None,
    ) -> RefreshReport:
        """Fetch the public posts of an account, a hashtag or a feed, and keep up with it from now.

        `mine` says that the account is yours, so that its opt-outs from searches do not apply.
        `limit` is how many past posts to read, and `every` the minutes between a service's
        refreshes. After about `seconds` it stops, and leaves the rest to the next refresh.
        """
        from kg_hashtag.feeds import following

        self._before_change(adds_posts=True)
        asked = named(checked("source", source, str))
        wishes = following.Wishes(
            checked("mine", mine, bool),
            checked("limit", limit, _Limit),
            checked("every", every, _Span),
        )
        report = following.follow(
            self.own_corpus.store, asked, wishes, checked("seconds", seconds, _Span)
        )
        self._settle([report])
        if report.error:
            raise FeedError(f"{report.error} {report.source} is followed: `refresh` carries on.")
        return report

    def unfollow(self, source: str) -> Follow:
        """Stop fetching a source. Its posts stay, until `forget(source=...)`."""
        self.find_collection()
        with self.own_corpus.store.writing() as write:
            followed = self._followed_as(source)
            followed.is_followed = False
            follows.define(write, followed)
        return self._described(followed)

    def follows(self, source: str | None = None) -> list[Follow]:
        """List what is followed, or only this source if it is. No server is asked."""
        return list(map(self._described, self._followed(source)))

    def refresh(
        self,
        *sources: str,
        everything: bool = False,
        due: bool = False,
        seconds: float | None = None,
    ) -> list[RefreshReport]:
        """Fetch new posts, edits, deletions and counts, of these sources or of all.

        One that fails has an `error` in its report, and the others are still refreshed.
        `everything` reads every post again, `due` leaves out what was refreshed lately, and
        `seconds` is about how long each may take.
        """
        from kg_hashtag.feeds import following

        everything, due = checked("everything", everything, bool), checked("due", due, bool)
        seconds = checked("seconds", seconds, _Span)
        reports = []
        for chosen in [self._followed_as(one) for one in sources] or self._followed():
            # As it is by now: the ones before it may have taken minutes.
            source = next((one for one in self._followed() if one.name == chosen.name), None)
            if source and not (due and source.due_at() > time.time()):
                store = self.own_corpus.store
                reports.append(following.refresh(store, source, everything, seconds))
        self._settle(reports)
        return reports

    def _settle(self, reports: list[RefreshReport]) -> None:
        if any(report.added or report.edited or report.deleted for report in reports):
            self._after_loading()

    def _followed(self, text: str | None = None) -> list[Source]:
        self.find_collection()
        with self.own_corpus.store.reading() as sql:
            sources = [source for source in follows.all_sources(sql) if source.is_followed]
        if text is None:
            return sources
        return list(filter(named(checked("source", text, str)).is_of, sources))

    def _followed_as(self, text: str) -> Source:
        if found := self._followed(checked("source", text, str)):
            return found[0]
        raise InputError(f"{text:.200} is not followed. See `kg-hashtag follows`.")

    def _described(self, source: Source) -> Follow:
        progress = source.progress
        with self.own_corpus.store.reading() as sql:
            posts, author = follows.count_posts(sql, source), follows.author_of(sql, source)
        return Follow(
            source.name,
            source.kind,
            author,
            source.is_mine,
            posts,
            progress.is_complete,
            datetime.fromtimestamp(progress.refreshed_at, UTC) if progress.refreshed_at else None,
            datetime.fromtimestamp(source.due_at(), UTC),
            progress.error,
        )
