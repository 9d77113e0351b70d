"""Storing what a refresh has read, in one transaction with how far it has got."""

import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime

from kg_hashtag.feeds.timeline import Entry, Timeline, WholeTimeline
from kg_hashtag.records.feeds import RefreshReport
from kg_hashtag.records.posts import Deletion, Post, Record, Skipped
from kg_hashtag.store import follows, tombstones
from kg_hashtag.store.database import Store
from kg_hashtag.store.identity import is_later_edit
from kg_hashtag.store.ingest import Ingest
from kg_hashtag.store.listings import Listing, Listings
from kg_hashtag.store.revisions import Write
from kg_hashtag.store.unwanted import are_unwanted
from kg_hashtag.store.versions import BadPostError, Version, versions_of

FIRST_INTERVAL_SECONDS, LONGEST_INTERVAL_SECONDS = 2.0, 16.0
"""Between saves. A kill costs that much fetching again, but after each save of old posts every
reader must place them in its index, which takes about as long for a few as for many."""
OPTED_OUT = Skipped("author opted out")
FORGOTTEN = Skipped("forgotten")


class UnfollowedError(Exception):
    """Another command has ended or changed the follow, so nothing more may be stored for it."""


class Batch:
    def __init__(self, store: Store, timeline: Timeline) -> None:
        self.report = RefreshReport(timeline.source.name)
        self._store, self._timeline, self._source = store, timeline, timeline.source
        self._entries: dict[str | int, Entry] = {}
        self._deleted: list[str] = []
        self._is_withdrawn = False
        self._saved_at = self._interval = 0.0

    def add(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self._entries[entry.key or len(self._entries)] = entry

    def delete(self, keys: list[str]) -> None:
        self._deleted += keys

    def withdraw_all(self) -> None:
        """Should the account come back, its history is read anew."""
        self._entries.clear()
        self._is_withdrawn = True
        self._source.start_over()

    def save_if_due(self) -> None:
        if time.monotonic() >= self._saved_at + self._interval:
            self.save()
            longer = 2 * self._interval or FIRST_INTERVAL_SECONDS
            self._interval = min(longer, LONGEST_INTERVAL_SECONDS)

    def save(self) -> None:
        source, entries = self._source, list(self._entries.values())
        source.progress.paused_until = self._timeline.fetcher.paused_until
        with self._store.writing() as write:
            if (number := follows.save_progress(write, source)) is None:
                raise UnfollowedError
            listings = Listings(write, number)
            opted_out = {post.author for entry, post in _posts(entries) if entry.is_opted_out}
            self._put(write, listings, _screened(write, number, entries, opted_out))
            # Only an account's own server can say that a post is deleted everywhere.
            hidden = [entry.key for entry in entries if _is_left_out(entry.record)]
            hidden += [] if source.is_account else self._deleted
            rows = listings.rows_with_keys(hidden) | listings.rows_by(opted_out)
            self.report.deleted += listings.withdraw(
                listings.rows() if self._is_withdrawn else rows
            )
            self.report.author = follows.author_of(write.sql, source)
        self._entries, self._deleted, self._saved_at = {}, [], time.monotonic()

    def _put(self, write: Write, listings: Listings, entries: list[Entry]) -> None:
        source, report = self._source, self.report
        listed = [
            Listing(post, entry.key, entry.position) for entry, post in _posts(entries) if entry.key
        ]
        ids = [one.post.id for one in listed if one.post.id]
        if not self._timeline.marks_edits:
            entries = _with_edits_marked(entries, listings)
        records = [entry.record for entry in entries]
        if source.is_account:
            deleted = listings.posts_by_key(self._deleted).values()
            records += [Deletion(post.id, is_implied=True) for post in deleted if post.id]
        if isinstance(self._timeline, WholeTimeline):  # So a false word of deletion does not last.
            tombstones.unbury_ids(write.sql, listings.source, ids)
        ingest = Ingest(write)
        ingest.take(records, source.name)
        done = ingest.report()
        listings.note(listed)
        if source.progress.author:
            listings.credit(ids, source.progress.author)
        report.added += done.added
        report.edited += done.edited
        report.deleted += done.deleted
        report.recounted += done.recounted
        report.skipped = dict(Counter(report.skipped) + Counter(done.skipped))


def _posts(entries: list[Entry]) -> list[tuple[Entry, Post]]:
    return [(entry, entry.record) for entry in entries if isinstance(entry.record, Post)]


def _is_left_out(record: Record) -> bool:
    """On purpose, as when it is public no more; not because it could not be read."""
    return isinstance(record, Skipped) and record.detail is None


def _screened(
    write: Write, source: int, entries: list[Entry], opted_out: set[str | None]
) -> list[Entry]:
    """With a `Skipped` in place of each post that its author, or the user, does not want kept."""
    posts = _posts(entries)
    screened = [entry for entry in entries if not isinstance(entry.record, Post)]
    unwanted = are_unwanted(write.sql, source, [post for _, post in posts])
    for (entry, post), is_unwanted in zip(posts, unwanted, strict=True):
        record = OPTED_OUT if post.author in opted_out else FORGOTTEN if is_unwanted else post
        screened.append(entry._replace(record=record))
    return screened


def _with_edits_marked(entries: list[Entry], listings: Listings) -> list[Entry]:
    """What a source says now replaces what it said before, even if it only dropped a hashtag."""
    held = listings.posts_by_key([entry.key for entry in entries])
    return [
        entry._replace(record=replace(post, edited_at=datetime.now(UTC)))
        if isinstance(post := entry.record, Post) and _is_unmarked_edit(post, held.get(entry.key))
        else entry
        for entry in entries
    ]


def _is_unmarked_edit(post: Post, before: Version | None) -> bool:
    if before is None:
        return False
    try:
        [after] = versions_of([post])
    except BadPostError:
        return False
    is_reworded = (after.text, after.tags) != (before.text, before.tags)
    return is_reworded and not is_later_edit(before, after)
