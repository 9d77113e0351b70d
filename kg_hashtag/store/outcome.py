"""What one load has done so far, in a few bits a post: a file may hold tens of millions."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from kg_hashtag.records.moments import end_of_present
from kg_hashtag.records.posts import LoadReport
from kg_hashtag.store.versions import Version
from kg_hashtag.text.hashtags import key_of

_BLOCK = 256


class RowSet:
    """A set of rows as a bitmap, in blocks, so that it is small for few rows and for many."""

    def __init__(self) -> None:
        self._blocks: defaultdict[int, int] = defaultdict(int)

    def __contains__(self, row: int) -> bool:
        return bool(self._blocks.get(row // _BLOCK, 0) >> row % _BLOCK & 1)

    def __len__(self) -> int:
        return sum(map(int.bit_count, self._blocks.values()))

    def add(self, row: int) -> None:
        self._blocks[row // _BLOCK] |= 1 << row % _BLOCK

    def discard(self, row: int) -> None:
        self._blocks[row // _BLOCK] &= ~(1 << row % _BLOCK)


class Outcome:
    """It describes the input's posts as they now stand: each once, and without the deleted."""

    def __init__(self, first_new_row: int) -> None:
        self.first_new_row = first_new_row
        self.present = end_of_present()
        self.added = 0
        self.edited, self.recounted = RowSet(), RowSet()
        self.deleted = 0
        """Posts from before this load that it deleted."""
        self.withdrawn = 0
        """Posts of the input that are left out because they were deleted."""
        self._met = RowSet()
        """The posts from before that the input holds too."""
        self._spellings: Counter[str] = Counter()
        self._posts = self._tagged = self._undated = self._future = 0

    def holds(self, row: int) -> bool:
        return row >= self.first_new_row or row in self._met

    def add(self, posts: Sequence[Version]) -> None:
        self.added += len(posts)
        self._count(posts, +1)

    def meet(self, stored: Sequence[tuple[int, Version]]) -> None:
        unmet = {row: post for row, post in stored if not self.holds(row)}
        for row in unmet:
            self._met.add(row)
        self._count(list(unmet.values()), +1)

    def change(self, before: Version, after: Version) -> None:
        """Of a post that it holds."""
        self._count([before], -1)
        self._count([after], +1)

    def remove(self, row: int, post: Version) -> None:
        if self.holds(row):
            self._count([post], -1)
        self.added -= row >= self.first_new_row
        self.edited.discard(row)
        self.recounted.discard(row)

    def fill_in(self, report: LoadReport) -> None:
        report.posts, report.tagged = self._posts, self._tagged
        report.distinct_tags = len(set(map(key_of, +self._spellings)))
        report.added, report.deleted = self.added, self.deleted
        report.edited += len(self.edited)
        report.recounted = len(self.recounted)
        report.undated, report.future = self._undated, self._future

    def _count(self, posts: Sequence[Version], sign: int) -> None:
        times = [when for post in posts if (when := post.created_at) is not None]
        lines = [tags for post in posts if (tags := post.tags)]
        self._posts += sign * len(posts)
        self._tagged += sign * len(lines)
        self._undated += sign * (len(posts) - len(times))
        if times and max(times) >= self.present:
            self._future += sign * sum(when >= self.present for when in times)
        if lines:
            count = self._spellings.update if sign > 0 else self._spellings.subtract
            count("\n".join(lines).split("\n"))
