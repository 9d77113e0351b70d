"""One refresh of one source: which pages to read, and which posts to ask after.

Timelines are read from the top down. What is still unread is kept as `Stretch`es, so the history,
the posts since last time, and the rest of a refresh that was killed are all one thing: a gap.
Edits, counts and deletions show in no list of new posts. They are found by reading everything
again, round after round, a few pages to each refresh.
"""

import math
import random
import time
from contextlib import suppress
from datetime import UTC, datetime

from msgspec import structs

from kg_hashtag.errors import FeedError
from kg_hashtag.feeds.fetching import PostponedError, site_of
from kg_hashtag.feeds.saving import Batch, UnfollowedError
from kg_hashtag.feeds.timeline import Entry, Page, Timeline, WholeTimeline, WithdrawnError
from kg_hashtag.records.feeds import RefreshReport
from kg_hashtag.store import follows
from kg_hashtag.store.database import Store
from kg_hashtag.store.follows import BOTTOM, TOP, Stretch

FEWEST_PAGES_READ_AGAIN = 4
LONGEST_ROUND_SECONDS = 7 * 86_400
MOST_FRUITLESS_PAGES = 25
MOST_FALSE_ALARMS = 10
"""If so many unlisted posts prove to be there, it was the list that was at fault."""
ASKED_BETWEEN_CHECKS = 20


class Refresh:
    def __init__(self, store: Store, timeline: Timeline) -> None:
        self._store, self._timeline = store, timeline
        self._source, self._progress = timeline.source, timeline.source.progress
        self._batch = Batch(store, timeline)
        self._seen: set[str] = set()
        self._covered: list[tuple[str, str]] = []
        """The ranges of positions that the pages so far have listed in full."""
        self._fruitless_pages = self._false_alarms = 0
        timeline.fetcher.before_waiting = self._batch.save

    def run(self, *, everything: bool = False, newest: Page | None = None) -> RefreshReport:
        """`newest` is the first page, if the source has just been checked and that one fetched."""
        progress, report = self._progress, self._batch.report
        progress.is_complete = False
        with suppress(UnfollowedError):
            try:
                self._catch_up(everything, newest)
            except PostponedError:
                if self._seen:
                    progress.failures, progress.error = 0, None
            except FeedError as error:
                if isinstance(error, WithdrawnError) and not self._source.is_mine:
                    self._batch.withdraw_all()
                progress.failures += 1
                progress.error = report.error = str(error)
            else:
                progress.is_complete, progress.failures, progress.error = True, 0, None
                progress.refreshed_at = time.time()
            self._batch.save()
            report.is_complete = progress.is_complete
        report.requests = self._timeline.fetcher.requests
        if not report.is_complete and progress.paused_until > time.time():
            report.paused_until = datetime.fromtimestamp(progress.paused_until, UTC)
        return report

    def _catch_up(self, everything: bool, newest: Page | None) -> None:
        timeline, progress, author = self._timeline, self._progress, self._progress.author
        if newest is None:
            timeline.check()
        if everything or progress.author != author:
            self._source.start_over()
        is_first = progress.newest is None
        page = newest or timeline.page(None)
        down_to = progress.newest or progress.floor
        progress.newest = max([down_to, *(entry.position for entry in page.entries)])
        head = Stretch(down_to=down_to)
        progress.gaps[:0] = self._take(head, page)
        while progress.gaps:
            self._batch.save_if_due()
            gap = progress.gaps[0]
            progress.gaps[:1] = self._take(gap, timeline.page(gap.cursor))
        if not isinstance(timeline, WholeTimeline):
            return
        self._ask_after_unlisted(timeline)
        if page.older and not is_first:
            self._read_again(timeline, Stretch(page.older, _lowest(page.entries), progress.floor))

    def _read_again(self, timeline: WholeTimeline, start: Stretch) -> None:
        """More pages the longer it has been, so that a round takes a week at most."""
        progress = self._progress
        with self._store.reading() as sql:
            pages = follows.count_posts(sql, self._source) / timeline.page_size
        share = (time.time() - (progress.refreshed_at or time.time())) / LONGEST_ROUND_SECONDS
        for _ in range(max(FEWEST_PAGES_READ_AGAIN, math.ceil(pages * share))):
            stretch = progress.round or start
            rest = self._take(stretch, timeline.page(stretch.cursor))
            self._ask_after_unlisted(timeline)
            progress.round = rest[0] if rest else None
            if not rest:
                return
            self._batch.save_if_due()

    def _take(self, stretch: Stretch, page: Page) -> list[Stretch]:
        """Add a stretch's next page to the batch, and give what is left of the stretch, if any."""
        progress = self._progress
        below = min(stretch.below, _lowest(page.entries))
        self._fruitless_pages = self._fruitless_pages + 1 if below == stretch.below else 0
        if self._fruitless_pages > MOST_FRUITLESS_PAGES:
            raise FeedError(f"The pages of {site_of(self._source.address)} lead nowhere.")
        self._count_history(page.entries)
        self._batch.add(one for one in page.entries if not BOTTOM < one.position < progress.floor)
        self._seen.update(entry.key for entry in page.entries)
        is_last = page.older in (None, stretch.cursor)
        self._covered.append((BOTTOM if is_last else below, stretch.below))
        if is_last or below <= max(stretch.down_to, progress.floor):
            return []
        return [structs.replace(stretch, cursor=page.older, below=below)]

    def _count_history(self, entries: list[Entry]) -> None:
        """Set the floor once as many entries have been read as were wanted."""
        progress = self._progress
        older = sorted(one.position for one in entries if BOTTOM < one.position < progress.oldest)
        if progress.wanted is None or not older:
            return
        if len(older) < progress.wanted:
            progress.wanted, progress.oldest = progress.wanted - len(older), older[0]
            return
        last = older[-progress.wanted]
        with self._store.reading() as sql:  # What a greater limit once gave is still kept up.
            held = follows.listed_between(sql, self._source, BOTTOM, last)
        progress.floor, progress.wanted = min(held.values(), default=last), None

    def _ask_after_unlisted(self, timeline: WholeTimeline) -> None:
        """To be missing from a page is no proof: only the server's word on the post itself is."""
        with self._store.reading() as sql:
            held = [follows.listed_between(sql, self._source, *span) for span in self._covered]
        self._covered.clear()
        unlisted = list(set().union(*held) - self._seen)
        random.shuffle(unlisted)  # Or the same false alarms could always stand before a deletion.
        for start in range(0, len(unlisted), ASKED_BETWEEN_CHECKS):
            keys = unlisted[start : start + ASKED_BETWEEN_CHECKS]
            if gone := [key for key in keys if self._is_gone(timeline, key)]:
                timeline.check()  # The posts of an account that was just suspended seem deleted.
                self._batch.delete(gone)

    def _is_gone(self, timeline: WholeTimeline, key: str) -> bool:
        if self._false_alarms >= MOST_FALSE_ALARMS:
            return False
        self._seen.add(key)
        if entry := timeline.look_up(key):
            self._batch.add([entry])
            self._false_alarms += 1
        return entry is None


def _lowest(entries: list[Entry]) -> str:
    return min((entry.position for entry in entries if entry.position), default=TOP)
