"""Writing one source's posts: new and unchanged ones in bulk, the others one by one."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain

from kg_hashtag.records.moments import end_of_present
from kg_hashtag.store import identity, tombstones
from kg_hashtag.store.database import IN_LIST, Write
from kg_hashtag.store.finding import COLUMNS, Stored, holders_of, select, twins_of
from kg_hashtag.store.identity import Match
from kg_hashtag.store.sources import ADDED, Reading, note_origins
from kg_hashtag.store.versions import Version

UNDATED = 0
"""The moment of posts with no time, in a store where no post had one when they came."""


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
    deleted: int = 0
    """Posts from before this load that it deleted."""
    withdrawn: int = 0
    """Posts of the input that are left out because they were deleted."""


class SourceWriter:
    def __init__(self, write: Write, source: int, outcome: Outcome) -> None:
        self._write, self._sql, self._source, self._outcome = write, write.sql, source, outcome
        self._by_add = source == ADDED
        self._given: set[int] = set()
        self._present = end_of_present()
        [(self._clock, self._next_row)] = write.sql.execute(
            "SELECT coalesce((SELECT max(moment) FROM posts WHERE moment < ?), ?),"
            " coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'posts'), 0) + 1",
            [self._present, UNDATED],
        )
        outcome.first_new_row = outcome.first_new_row or self._next_row

    def put(self, copies: list[Version]) -> None:
        copies = self._without_deleted(copies)
        alike = select(
            self._sql,
            "row IN (SELECT (SELECT row FROM posts WHERE fingerprint = value) FROM json_each(?))",
            json.dumps([copy.fingerprint for copy in copies]),
        )
        rows = {version: row for row, version in alike}
        taken: set[int | str | None] = {version.fingerprint for version in rows}
        ids = self._sql.execute(
            "SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM posts WHERE id = value)",
            [json.dumps([copy.id for copy in copies if copy.id and copy.fingerprint not in taken])],
        )
        taken.update(chain.from_iterable(ids))
        new, unchanged, others = list[Stored](), list[Stored](), list[Stored]()
        for entry in enumerate(copies, self._next_row):
            copy = entry[1]
            if not ((copy.id and copy.id in taken) or copy.fingerprint in taken):
                new.append(entry)
            elif copy in rows and not others:  # One of those might change its row first.
                unchanged.append((rows[copy], copy))
            else:
                others.append(entry)
            taken.update((copy.id, copy.fingerprint))
        moments = dict(enumerate(self._moments(copies), self._next_row))
        self._next_row += len(copies)
        self._insert(new, moments)
        self._note(unchanged)
        for row, copy in others:
            if not self._merge(copy):
                self._insert([(row, copy)], moments)

    def delete(self, ids: Sequence[str]) -> None:
        holders = select(self._sql, f"id {IN_LIST}", json.dumps(ids))
        named = [(row, post) for row, post in holders if tombstones.is_named_by_deletions(post)]
        tombstones.bury(self._sql, self._source, ids, [post for _, post in named])
        self._erase(named)

    def finish(self, reading: Reading | None) -> None:
        note_origins(self._sql, self._given, self._source, reading)

    def _without_deleted(self, copies: list[Version]) -> list[Version]:
        if not (buried := tombstones.buried(self._sql, copies)):
            return copies
        for copy, source in buried.items():
            if source is not None:  # Only now may it be known what the deleted id said.
                tombstones.bury(self._sql, source, posts=[copy])
                self._erase(
                    [one for one in twins_of(self._sql, copy) if not one[1].has_platform_id]
                )
        kept = [copy for copy in copies if copy not in buried]
        self._outcome.withdrawn += len(copies) - len(kept)
        return kept

    def _moments(self, copies: list[Version]) -> Iterable[int]:
        """A post with no time stays with the dated one above it in its file, else with the newest.

        One from the future moves no clock.
        """
        for copy in copies:
            when = copy.created_at
            if when is not None and when < self._present:
                self._clock = max(self._clock, when) if self._by_add else when
            yield self._clock if when is None else when

    def _merge(self, copy: Version) -> bool:
        """Into the stored post that it is a version of. False if there is none."""
        matches: dict[Match, list[Stored]] = {level: [] for level in Match}
        for row, held, is_own, replaced in holders_of(self._sql, copy, self._source):
            if not self._by_add and identity.is_outdated(held, copy, replaced):
                self._note([(row, held)])
                return True
            was_added = self._by_add and (is_own or row in self._given)
            level = identity.match(held, copy, by_add=self._by_add, was_added=was_added)
            matches[level].append((row, held))
        sole_edit = matches[Match.EDIT] if len(matches[Match.EDIT]) == 1 else []
        found = (
            matches[Match.PROVEN] or matches[Match.TEXT] or twins_of(self._sql, copy) or sole_edit
        )
        if not found:
            return False
        row, before = found[0]
        if (after := identity.merged(before, copy, by_add=self._by_add)) != before:
            after = self._absorb_twins(row, after)
            self._update(row, before, after)
        self._note([(row, after)])
        return True

    def _absorb_twins(self, row: int, post: Version) -> Version:
        """A post that has gained an author, a time or a text may prove to be another's copy."""
        for other, twin in twins_of(self._sql, post):
            if other != row and identity.times_agree(post.created_at, twin.created_at):
                post = identity.merged(post, twin)
                self._sql.execute(
                    "UPDATE OR IGNORE origins SET row = ? WHERE row = ?", [row, other]
                )
                self._remove(other)
        return post

    def _insert(self, new: list[Stored], moments: dict[int, int]) -> None:
        if not new:
            return
        positions = [(moments[row], row) for row, _ in new]
        values: list[object] = []
        for position, (_, version) in zip(positions, new, strict=True):
            values += position
            values += version
        # OR FAIL spares SQLite a journal for the statement: a failure undoes the whole write.
        marks = ", ".join([f"(?, ?{', ?' * len(Version._fields)})"] * len(new))
        self._sql.execute(
            f"INSERT OR FAIL INTO posts (moment, row, {COLUMNS}) VALUES {marks}", values
        )
        self._note(new)
        self._write.changed(min(positions))
        self._outcome.added += len(new)

    def _update(self, row: int, before: Version, after: Version) -> None:
        [(moment,)] = self._sql.execute("SELECT moment FROM posts WHERE row = ?", [row])
        new_moment = moment if after.created_at is None else after.created_at
        self._sql.execute(
            f"UPDATE posts SET (moment, {COLUMNS}) = (?{', ?' * len(after)}) WHERE row = ?",
            [new_moment, *after, row],
        )
        if (before.text, before.tags) != (after.text, after.tags):
            self._sql.execute(
                "UPDATE origins SET outdated = iif(source = ?, NULL, coalesce(outdated, ?))"
                " WHERE row = ?",
                [self._source, identity.wording_checksum(before.text, before.tags), row],
            )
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
        if posts:
            self._write.needs_erasure = True

    def _remove(self, row: int) -> None:
        [position] = self._sql.execute("SELECT moment, row FROM posts WHERE row = ?", [row])
        self._write.changed(position)
        self._sql.execute("DELETE FROM posts WHERE row = ?", [row])
        self._given.discard(row)
        self._outcome.tags.pop(row, None)
        self._outcome.edited.discard(row)
        self._outcome.added -= row >= self._outcome.first_new_row

    def _note(self, posts: list[Stored]) -> None:
        tags = {row: version.tags for row, version in posts}
        self._outcome.tags |= tags
        self._given.update(tags)
        for row, version in posts:
            if version.created_at is None or version.created_at >= self._present:
                self._outcome.odd_times[row] = version.created_at
