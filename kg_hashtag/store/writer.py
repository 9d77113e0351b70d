"""Writing one source's posts: new and unchanged ones in bulk, the others one by one."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from kg_hashtag.records.moments import end_of_present
from kg_hashtag.store import merging
from kg_hashtag.store.database import Write
from kg_hashtag.store.posts import UNDATED
from kg_hashtag.store.sources import ADDED, STANDARD_INPUT, number_source
from kg_hashtag.store.versions import Version

_COLUMNS = ", ".join(Version._fields)
_IN_LIST = "IN (SELECT value FROM json_each(?))"
_ONE_FOR_EACH_FINGERPRINT = (
    "row IN (SELECT (SELECT row FROM posts WHERE fingerprint = value"
    " ORDER BY id IS NULL DESC LIMIT 1) FROM json_each(?))"
)

Stored = tuple[int, Version]
"""A row and what it holds."""


@dataclass
class Outcome:
    """What the sources of one load have done so far."""

    tags: dict[int, str] = field(default_factory=dict)
    """For the row of each surviving post of the input, its hashtags."""
    first_new_row: int | None = None
    added: int = 0
    edited: set[int] = field(default_factory=set)
    deleted: int = 0
    """Posts from before this load that it deleted."""
    withdrawn: int = 0
    """Posts of the input that are left out because they were deleted."""

    def is_new(self, row: int) -> bool:
        return self.first_new_row is not None and row >= self.first_new_row


class SourceWriter:
    def __init__(self, write: Write, path: str | None, outcome: Outcome) -> None:
        self._write, self._sql, self._outcome = write, write.sql, outcome
        self._source = number_source(write.sql, path)
        self._present = end_of_present()
        [(self._clock, self._next_row)] = write.sql.execute(
            "SELECT coalesce((SELECT max(moment) FROM posts WHERE moment < ?), ?),"
            " coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'posts'), 0) + 1",
            [self._present, UNDATED],
        )
        outcome.first_new_row = outcome.first_new_row or self._next_row
        # Standard input is a different file each time: only this run's rows are its own.
        self._own_from_row = self._next_row if path == STANDARD_INPUT else 0
        # Edits wait for the end, so that a file with a post's whole history nets out to nothing.
        self._edits: dict[int, Version] = {}
        self._copies = self._unchanged = self._changed = 0

    def put(self, copies: list[Version]) -> None:
        copies = self._without_deleted(copies)
        by_id = self._with_ids([copy.id for copy in copies if copy.id])
        stored = {version.id or version.fingerprint: (row, version) for row, version in by_id}
        if not all(copy.id for copy in copies) or self._exists("posts WHERE id IS NULL"):
            alike = self._select(
                _ONE_FOR_EACH_FINGERPRINT, json.dumps([copy.fingerprint for copy in copies])
            )
            stored |= {version.fingerprint: (row, version) for row, version in alike}

        taken: set[str | int | None] = set(stored)
        new, unchanged, others = [], [], []
        for entry in enumerate(copies, self._next_row):
            copy = entry[1]
            if not ((copy.id and copy.id in taken) or copy.fingerprint in taken):
                new.append(entry)
                taken.update((copy.id, copy.fingerprint))
                continue
            known = stored.pop(copy.id or copy.fingerprint, None)
            if known and known[1] == copy:
                unchanged.append(known)
            else:
                others.append(entry)
        moments = dict(enumerate(self._moments(copies), self._next_row))
        self._next_row += len(copies)
        self._copies += len(copies)
        self._unchanged += len(unchanged)
        self._changed += len(others)
        self._insert(new, moments)
        self._note_origins(unchanged)
        for row, copy in others:
            self._put_one(row, copy, moments)

    def delete(self, ids: Sequence[str]) -> None:
        outcome = self._outcome
        tombstones = [(post_id, self._source) for post_id in ids]
        self._sql.executemany("INSERT OR IGNORE INTO tombstones VALUES (?, ?)", tombstones)
        for row, version in self._with_ids([*ids, *map(self._qualified, ids)]):
            if merging.is_worldwide(version.id or "") or self._is_own(row):
                self._sql.execute("DELETE FROM posts WHERE row = ?", [row])
                self._edits.pop(row, None)
                outcome.edited.discard(row)
                outcome.withdrawn += outcome.tags.pop(row, None) is not None
                if outcome.is_new(row):
                    outcome.added -= 1
                else:
                    outcome.deleted += 1
                    self._write.needs_rebuild = True

    def finish(self) -> None:
        for row, version in self._edits.items():
            [(moment, *columns)] = self._sql.execute(
                f"SELECT moment, {_COLUMNS} FROM posts WHERE row = ?", [row]
            )
            if (before := Version(*columns)) != version:
                self._update(row, moment, before, version)

    def _without_deleted(self, copies: list[Version]) -> list[Version]:
        if not self._exists("tombstones"):
            return copies
        tombstones = self._sql.execute(
            f"SELECT id, source FROM tombstones WHERE id {_IN_LIST}",
            [json.dumps([copy.id for copy in copies])],
        )
        gone = {id for id, by in tombstones if by == self._source or merging.is_worldwide(id)}
        kept = [copy for copy in copies if copy.id not in gone]
        self._outcome.withdrawn += len(copies) - len(kept)
        return kept

    def _moments(self, copies: list[Version]) -> Iterable[int]:
        """A post with no time stays with the dated one above it in its file, else with the newest.

        One from the future moves no clock.
        """
        for copy in copies:
            when = copy.created_at
            if when is not None and when < self._present:
                self._clock = max(self._clock, when) if self._source == ADDED else when
            yield self._clock if when is None else when

    def _put_one(self, free_row: int, copy: Version, moments: dict[int, int]) -> None:
        ids = [copy.id, self._qualified(copy.id)] if copy.id else []
        holders = self._with_ids(ids)
        match = self._match(copy, holders)
        taken = [held.id for _, held in holders]
        free_id = next((post_id for post_id in ids if post_id not in taken), None)
        if not match:
            self._insert([(free_row, copy._replace(id=free_id))], moments)
            return
        row, held = match
        if free_id and not held.id:
            held = held._replace(id=free_id)
            self._sql.execute("UPDATE posts SET id = ? WHERE row = ?", [free_id, row])
        origins = dict(self._sql.execute("SELECT source, outdated FROM origins WHERE row=?", [row]))
        by_hand = self._source == ADDED
        self._edits[row] = merging.merged(
            held,
            copy,
            corrects=by_hand or (len(origins) == 1 and self._is_own(row)),
            is_outdated=not by_hand and origins.get(self._source) == merging.wording_checksum(copy),
        )
        self._note_origins([(row, self._edits[row])])

    def _match(self, copy: Version, holders: list[Stored]) -> Stored | None:
        """The stored post that the copy is a version of. `holders` are those with its id."""
        holders = sorted(holders, key=lambda holder: holder[1].text != copy.text)
        for row, held in holders:
            if merging.is_worldwide(copy.id or "") or (self._source == ADDED and self._is_own(row)):
                return row, held
        for row, held in holders:
            if merging.has_same_content(held, copy):
                return row, held
        # Two ids are two posts, unless this one's id is only a number that others use too.
        twin = self._twin(copy, with_any_id=bool(holders) or not copy.id)
        return twin or next((one for one in holders if self._is_same_post(*one, copy)), None)

    def _is_same_post(self, row: int, held: Version, copy: Version) -> bool:
        # A folder or a workbook is one source, in which each file or sheet may count from 1.
        same_path = row not in self._outcome.tags and self._is_own(row)
        same_file = self._unchanged >= self._changed or self._copies == 1
        return merging.is_same_post(held, copy, same_path=same_path, same_file=same_file)

    def _twin(self, copy: Version, *, with_any_id: bool) -> Stored | None:
        """A stored post with the same author, time and text."""
        alike = self._select(
            "fingerprint = ? AND (id IS NULL) IN (1, ?)", copy.fingerprint, not with_any_id
        )
        return next((twin for twin in alike if merging.has_same_content(twin[1], copy)), None)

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
            f"INSERT OR FAIL INTO posts (moment, row, {_COLUMNS}) VALUES {marks}", values
        )
        self._note_origins(new)
        self._write.changed(min(positions))
        self._outcome.added += len(new)

    def _update(self, row: int, moment: int, before: Version, after: Version) -> None:
        new_moment = moment if after.created_at is None else after.created_at
        self._sql.execute(
            f"UPDATE posts SET (moment, {_COLUMNS}) = (?{', ?' * len(after)}) WHERE row = ?",
            [new_moment, *after, row],
        )
        if (replaced := merging.wording_checksum(before)) != merging.wording_checksum(after):
            self._sql.execute(
                "UPDATE origins SET outdated = iif(source = ?, NULL, coalesce(outdated, ?))"
                " WHERE row = ?",
                [self._source, replaced, row],
            )
        self._write.changed((min(moment, new_moment), row))
        if not self._outcome.is_new(row):
            self._outcome.edited.add(row)

    def _note_origins(self, posts: list[Stored]) -> None:
        tags = {row: version.tags for row, version in posts}
        self._outcome.tags |= tags
        self._sql.execute(
            "INSERT OR IGNORE INTO origins (row, source) SELECT value, ? FROM json_each(?)",
            [self._source, json.dumps(list(tags))],
        )

    def _with_ids(self, ids: Sequence[str]) -> list[Stored]:
        return list(self._select(f"id {_IN_LIST}", json.dumps(ids)))

    def _select(self, condition: str, *parameters: Any) -> Iterator[Stored]:
        """Rows as they will be once this source's edits are written."""
        query = f"SELECT row, {_COLUMNS} FROM posts WHERE {condition}"
        for row in self._sql.execute(query, parameters):
            yield row[0], self._edits.get(row[0]) or Version._make(row[1:])

    def _is_own(self, row: int) -> bool:
        given_here = self._exists("origins WHERE row = ? AND source = ?", row, self._source)
        return given_here and row >= self._own_from_row

    def _exists(self, rows: str, *parameters: Any) -> bool:
        return bool(self._sql.execute(f"SELECT 1 FROM {rows} LIMIT 1", parameters).fetchall())

    def _qualified(self, post_id: str) -> str:
        return merging.qualified(post_id, self._source)
