"""One `load` or `add`: records in, a report out."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby, islice
from operator import is_

from kg_hashtag.errors import InputError
from kg_hashtag.records.posts import END_OF_FILE, Deletion, LoadReport, Post, Record, Skipped
from kg_hashtag.store.counts import Counts, counts_of
from kg_hashtag.store.outcome import Outcome
from kg_hashtag.store.rereading import EarlierReading, Fate
from kg_hashtag.store.revisions import Write
from kg_hashtag.store.sources import Reading, number_source
from kg_hashtag.store.versions import BATCH_SIZE, BadPostError, Version, names_of, versions_of
from kg_hashtag.store.writer import SourceWriter

MOST_PROBLEMS = 100


class Ingest:
    """Lives inside one transaction."""

    def __init__(self, write: Write) -> None:
        self._write = write
        self._outcome = Outcome(write.next_row())
        self._report = LoadReport()
        self._copies = self._bad_records = 0

    def take(
        self, records: Iterable[Record], source: str | None = None, reading: Reading | None = None
    ) -> None:
        """Store what a file holds. Without a `source`, a bad post is an InputError."""
        number = number_source(self._write.sql, source)
        added_before, bad_before = self._outcome.added, self._bad_records
        earlier = EarlierReading.take_back(self._write, number, reading) if reading else None
        writer = SourceWriter(self._write, number, reading, self._outcome)
        for is_end, file in groupby(records, partial(is_, END_OF_FILE)):
            for batch in () if is_end else _batches(file):
                posts = [record for record in batch if isinstance(record, Post)]
                if len(posts) < len(batch):
                    writer.delete(list(self._deleted_ids(batch, source)))
                copies, counts = self._checked(posts, source)
                self._copies += len(copies)
                if earlier:
                    earlier.compare(copies)
                writer.put(copies, counts)
            writer.end_file()
        if not earlier:
            return
        # A post whose text was read again is reported as edited, or not at all, but not as added.
        edited, same = earlier.count(Fate.EDITED), earlier.count(Fate.SAME)
        self._outcome.added = max(added_before, self._outcome.added - edited - same)
        self._report.edited += edited
        if self._bad_records > bad_before:  # They may stand in what these options could not read.
            writer = SourceWriter(self._write, number, reading, Outcome(self._write.next_row()))
            for counts in earlier.unread():
                writer.put(list(counts), counts)
            writer.end_file()
        else:
            self._outcome.deleted += earlier.count(Fate.UNREAD)
        earlier.close()

    def report(self) -> LoadReport:
        """Call it once, at the end."""
        report, outcome = self._report, self._outcome
        outcome.fill_in(report)
        repeats = self._copies - outcome.withdrawn - report.posts
        for reason, count in {"deleted": outcome.withdrawn, "duplicate": repeats}.items():
            if count:
                report.skipped[reason] = report.skipped.get(reason, 0) + count
        return report

    def _deleted_ids(self, batch: list[Record], source: str | None) -> Iterator[str]:
        """Counts the skipped records on the way."""
        for record in batch:
            if isinstance(record, Skipped):
                self._skip(record)
            elif isinstance(record, Deletion):
                try:
                    yield from filter(None, names_of([record.id], "id"))
                    if not record.is_implied:
                        self._skip(Skipped("deletion notice"))
                except BadPostError as error:
                    self._refuse(error, "a deletion", source)
            elif not isinstance(record, Post):
                raise InputError(f"Expected a Post, not {type(record).__name__}.")

    def _checked(
        self, posts: list[Post], source: str | None
    ) -> tuple[list[Version], dict[Version, Counts]]:
        """The good posts. A batch with a bad one is halved until that one stands alone."""
        try:
            copies = versions_of(posts)
            return copies, dict(zip(copies, counts_of(posts), strict=False))
        except BadPostError as error:
            if len(posts) == 1:
                self._refuse(error, f"the post {str(posts[0].id or posts[0].text)[:40]!r}", source)
                return [], {}
        half = len(posts) // 2
        first, second = self._checked(posts[:half], source), self._checked(posts[half:], source)
        return first[0] + second[0], first[1] | second[1]

    def _refuse(self, error: BadPostError, what: str, source: str | None) -> None:
        if source is None:
            raise InputError(f"Cannot add {what}: {error.detail}. Nothing was stored.") from error
        self._skip(Skipped(error.reason, source, detail=f"{what}: {error.detail}"))

    def _skip(self, record: Skipped) -> None:
        report = self._report
        report.skipped[record.reason] = report.skipped.get(record.reason, 0) + 1
        self._bad_records += record.detail is not None
        if record.detail is not None and len(report.problems) < MOST_PROBLEMS:
            report.problems.append(record)


def _batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    stream = iter(records)
    while batch := list(islice(stream, BATCH_SIZE)):
        yield batch
