"""Writing one source's posts: new and unchanged ones in bulk, the others one by one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from kg_hashtag.records.moments import end_of_present
from kg_hashtag.store import identity, tombstones
from kg_hashtag.store.connections import IN_LIST, as_list
from kg_hashtag.store.counts import UNCOUNTED, Counts, recount
from kg_hashtag.store.finding import COLUMNS, Finder, Stored, select
from kg_hashtag.store.revisions import Position, Write
from kg_hashtag.store.sources import ADDED, Reading, note_origins
from kg_hashtag.store.versions import Version, author_key

UNDATED = 0
"""The moment of posts with no time, in a store where no post had one when they came."""

Placed = tuple[Position, Version]
"""A copy, and where it will stand if it is a new post."""


@dataclass
class Outcome:
    """What the sources of one load have done so far."""

    tags: dict[int, str] = field(default_factory=dict)
    """For the row of each surviving post of the input, its hashtags."""
    odd_times: dict[int, int | None] = field(default_factory=dict)
    """Likewise its time, if that is missing or in the future."""
    first_new_row: int = 0
    added: int = 0
    edited: set[int] = field(default_factory=set)
    recounted: set[int] = field(default_factory=set)
    deleted: int = 0
    """Posts from before this load that it deleted."""
    withdrawn: int = 0
    """Posts of the input that are left out because they were deleted."""


class SourceWriter:
    def __init__(
        self, write: Write, source: int, reading: Reading | None, outcome: Outcome
    ) -> None:
        self._write, self._sql, self._source, self._outcome = write, write.sql, source, outcome
        self._reading, self._by_add = reading, source == ADDED
        self._given: dict[int, int | None] = {}
        """The rows that the present file gave, each with the time that it gave."""
        self._find = Finder(write.sql, self._given, by_add=self._by_add)
        self._edits: dict[Version, Position] = {}
        """They wait for the end of a file, which may show that their id is several posts'."""
        self._counts: dict[Version, Counts] = {}
        """Of the copies that are in hand or waiting."""
        self._present = end_of_present()
        [(self._clock, self._next_row)] = write.sql.execute(
            "SELECT coalesce((SELECT max(moment) FROM posts WHERE moment < ?), ?),"
            " coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'posts'), 0) + 1",
            [self._present, UNDATED],
        )
        outcome.first_new_row = outcome.first_new_row or self._next_row

    def put(self, copies: list[Version], counts: dict[Version, Counts]) -> None:
        """A copy is plainly new if no post, stored or before it, has its id or its fingerprint."""
        self._counts |= counts
        copies = self._without_deleted(copies)
        rows, taken = self._find.screen(copies)
        new, others, unchanged = list[Placed](), list[Placed](), list[Stored]()
        for placed in zip(self._positions(copies), copies, strict=True):
            copy = placed[1]
            if not ((copy.id and copy.id in taken) or copy.fingerprint in taken):
                new.append(placed)
            elif copy in rows and not others:  # One of those might change its row first.
                unchanged.append((rows[copy], copy))
            else:
                others.append(placed)
            taken.update((copy.id, copy.fingerprint))
        self._insert(new)
        self._note(unchanged)
        self._recount(unchanged)
        for position, copy in others:
            if found := self._find.same_post(copy):
                self._merge(copy, *found)
            elif not (found := self._find.edited_post(copy)):
                self._insert([(position, copy)])
            elif self._by_add:
                self._merge(copy, *found)
            else:
                self._edits.setdefault(copy, position)
        for copy in counts:
            if copy not in self._edits:
                del self._counts[copy]

    def delete(self, ids: Sequence[str]) -> None:
        holders = dict(select(self._sql, f"id {IN_LIST}", as_list(ids)))
        for account in (id for id in ids if id == tombstones.account_of(id)):
            holders.update(select(self._sql, "id > ? AND id < ?", f"{account}/", f"{account}0"))
        named = [one for one in holders.items() if tombstones.is_named_by_deletions(one[1])]
        tombstones.bury_ids(self._sql, self._source, ids)
        for row, post in named:
            tombstones.bury_content(self._sql, self._source, post, row)
        self._erase(named)

    def end_file(self) -> None:
        if self._edits:
            self._apply_edits()
        note_origins(self._sql, self._given, self._source, self._reading)
        self._given.clear()
        self._edits.clear()
        self._counts.clear()

    def _apply_edits(self) -> None:
        """Two texts that claim to be the same version of a post are two posts."""
        edits = self._without_deleted(list(self._edits))
        claims = Counter(map(_claim, edits))
        for copy in edits:
            found = self._find.same_post(copy)
            if not found and claims[_claim(copy)] == 1:
                found = self._find.edited_post(copy)
            if found:
                self._merge(copy, *found)
            else:
                self._insert([(self._edits[copy], copy)])

    def _without_deleted(self, copies: list[Version]) -> list[Version]:
        if not (buried := tombstones.buried(self._sql, copies)):
            return copies
        for copy, source in buried.items():
            if source is not None:  # Only now may it be known what the deleted id said.
                tombstones.bury_content(self._sql, source, copy)
                self._erase([one for one in self._find.twins(copy) if not one[1].has_platform_id])
        kept = [copy for copy in copies if copy not in buried]
        self._outcome.withdrawn += len(copies) - len(kept)
        return kept

    def _positions(self, copies: list[Version]) -> Iterable[Position]:
        """A post with no time stays with the dated one above it in its file, else with the newest.

        One from the future moves no clock.
        """
        for copy in copies:
            when = copy.created_at
            if when is not None and when < self._present:
                self._clock = max(self._clock, when) if self._by_add else when
            yield self._clock if when is None else when, self._next_row
            self._next_row += 1

    def _merge(self, copy: Version, row: int, before: Version) -> None:
        self._recount([(row, copy)])
        if copy != before and self._find.is_outdated(copy, row, before):
            copy = copy._replace(text=before.text, tags=before.tags, edited_at=before.edited_at)
        if (after := identity.merged(before, copy, by_add=self._by_add)) != before:
            if (after.fingerprint, after.created_at) != (before.fingerprint, before.created_at):
                after = self._absorb_twins(row, after)
            self._update(row, before, after)
        for wording in {(it.text, it.tags) for it in (before, copy)} - {(after.text, after.tags)}:
            checksum = identity.wording_checksum(*wording)
            self._sql.execute("INSERT OR IGNORE INTO outdated VALUES (?, ?)", [row, checksum])
        self._note([(row, after)])
        self._given[row] = copy.created_at

    def _absorb_twins(self, row: int, post: Version) -> Version:
        """A post that has gained an author, a time or a text may prove to be another's copy."""
        for other, twin in self._find.twins(post):
            if other != row and identity.times_agree(post.created_at, twin.created_at):
                post = identity.merged(post, twin)
                for table in ("origins", "outdated"):
                    moved = f"UPDATE OR IGNORE {table} SET row = ? WHERE row = ?"
                    self._sql.execute(moved, [row, other])
                self._sql.execute(
                    "UPDATE posts SET (likes, reposts) = (SELECT coalesce(posts.likes, likes),"
                    " coalesce(posts.reposts, reposts) FROM posts AS twin WHERE row = ?)"
                    " WHERE row = ?",
                    [other, row],
                )
                self._write.note("recounted", [row])
                self._remove(other)
        return post

    def _insert(self, new: list[Placed]) -> None:
        if not new:
            return
        values: list[object] = []
        counts, columns = self._counts, f"moment, row, {COLUMNS}"
        for position, version in new:
            values += position
            values += version
            if counts:
                values += counts.get(version, UNCOUNTED)
        columns += ", likes, reposts" if counts else ""
        marks = ", ".join([f"(?{', ?' * columns.count(',')})"] * len(new))
        # OR FAIL spares SQLite a journal for the statement: a failure undoes the whole write.
        self._sql.execute(f"INSERT OR FAIL INTO posts ({columns}) VALUES {marks}", values)
        self._note([(row, version) for (_, row), version in new])
        self._write.changed(min(new)[0])
        self._outcome.added += len(new)

    def _recount(self, posts: list[Stored]) -> None:
        if counts := self._counts:
            given = {row: counts[copy] for row, copy in posts if copy in counts}
            rows = recount(self._write, given) if given else []
            self._outcome.recounted.update(row for row in rows if row < self._outcome.first_new_row)

    def _update(self, row: int, before: Version, after: Version) -> None:
        [(moment,)] = self._sql.execute("SELECT moment FROM posts WHERE row = ?", [row])
        new_moment = moment if after.created_at is None else after.created_at
        self._sql.execute(
            f"UPDATE posts SET (moment, {COLUMNS}) = (?{', ?' * len(after)}) WHERE row = ?",
            [new_moment, *after, row],
        )
        self._write.note("edited", [row])
        self._outcome.odd_times.pop(row, None)
        if after._replace(id=before.id, has_platform_id=before.has_platform_id) != before:
            self._write.changed((min(moment, new_moment), row))
            if row < self._outcome.first_new_row:
                self._outcome.edited.add(row)

    def _erase(self, posts: list[Stored]) -> None:
        for row, _ in posts:
            self._outcome.withdrawn += row in self._outcome.tags
            self._outcome.deleted += row < self._outcome.first_new_row
            self._remove(row)

    def _remove(self, row: int) -> None:
        self._write.remove([row])
        self._given.pop(row, None)
        self._outcome.tags.pop(row, None)
        self._outcome.edited.discard(row)
        self._outcome.recounted.discard(row)
        self._outcome.added -= row >= self._outcome.first_new_row

    def _note(self, posts: list[Stored]) -> None:
        tags, given, present = self._outcome.tags, self._given, self._present
        for row, version in posts:
            tags[row] = version.tags
            given[row] = when = version.created_at
            if when is None or when >= present:
                self._outcome.odd_times[row] = when


def _claim(edit: Version) -> object:
    return edit.id, author_key(edit.author), edit.created_at, edit.edited_at
