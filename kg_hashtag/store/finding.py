"""Finding the stored post that a copy is a version of. `identity` judges each pair."""

import sqlite3
from collections.abc import Sequence

from kg_hashtag.records.moments import DAY
from kg_hashtag.store import identity
from kg_hashtag.store.connections import IN_LIST, as_list
from kg_hashtag.store.identity import PRECISIONS, precision, wording_checksum
from kg_hashtag.store.sources import Origins
from kg_hashtag.store.versions import Version

COLUMNS = ", ".join(Version._fields)
MOST_HOLDERS = 100
"""An id that more posts share names none in a file, and with `add` only the author's own."""

Stored = tuple[int, Version]
"""A row and what it holds."""


def select(sql: sqlite3.Connection, condition: str, *parameters: object) -> list[Stored]:
    rows = sql.execute(f"SELECT row, {COLUMNS} FROM posts WHERE {condition}", parameters)
    return [(row[0], Version._make(row[1:])) for row in rows]


class Finder:
    """For the copies of one source."""

    def __init__(self, sql: sqlite3.Connection, origins: Origins, *, by_add: bool) -> None:
        self._sql, self._origins, self._by_add = sql, origins, by_add

    def screen(self, copies: Sequence[Version]) -> tuple[dict[Version, int], set[object]]:
        """In bulk: the rows of some that are stored as they are, and the ids and fingerprints
        without which a copy is plainly new."""
        one_each = "SELECT (SELECT row FROM posts WHERE fingerprint = value) FROM json_each(?)"
        fingerprints = as_list([copy.fingerprint for copy in copies])
        rows = {post: row for row, post in select(self._sql, f"row IN ({one_each})", fingerprints)}
        taken: set[object] = {post.fingerprint for post in rows}
        ids = [copy.id for copy in copies if copy.id and copy.fingerprint not in taken]
        taken.update(ids[at] for at in self._places_of(ids, "posts WHERE id = value"))
        if not self._by_add and self._exists("outdated"):
            wordings = [wording_checksum(copy.text, copy.tags) for copy in copies]
            places = self._places_of(wordings, "outdated WHERE wording = value")
            taken.update(copies[at].fingerprint for at in places)
        return rows, taken

    def same_post(self, copy: Version) -> Stored | None:
        """By the surest evidence: an id that proves it, an id and a text, or the content."""
        holders = self._holders(copy)
        for row, held in holders:
            both_by_add = self._by_add and self._origins.source_gave(row)
            if identity.is_proven(held, copy, both_by_add=both_by_add):
                return row, held
        found = (
            [one for one in holders if identity.is_copy(one[1], copy)]
            or self.untold_twins(copy)
            or self._later_versions(copy)
        )
        return found[0] if found else None

    def edited_post(self, copy: Version) -> Stored | None:
        """The one post with its id, author and time, if either is an edit of the other."""
        match [one for one in self._holders(copy) if identity.may_be_edited(one[1], copy)]:
            case [(row, held)] if self._by_add or any(map(identity.shows_edits, (held, copy))):
                return row, held
        return None

    def twins(self, post: Version) -> list[Stored]:
        """A few posts with the same author, text and time, at the coarser precision.

        Two posts with no time are twins only if one of them has no id.
        """

        def where(condition: str, *parameters: object) -> list[Stored]:
            alike = f"fingerprint = ? AND text = ? AND {condition} LIMIT 2"
            return select(self._sql, alike, post.fingerprint, post.text, *parameters)

        if (when := post.created_at) is None:
            found = where("created_at IS NULL AND (id IS NULL) IN (1, ?)", bool(post.id))
        else:
            coarser = as_list([when - when % unit for unit in PRECISIONS])
            found = where(f"created_at {IN_LIST} ORDER BY created_at DESC", coarser)
            found += where("created_at > ? AND created_at < ?", when, when + precision(when))
        return [one for one in found if identity.same_author(one[1], post)]

    def untold_twins(self, post: Version) -> list[Stored]:
        """Those that the present file does not tell from it."""
        return [one for one in self.twins(post) if not self._is_told_apart(post, *one)]

    def is_outdated(self, copy: Version, row: int, held: Version) -> bool:
        """Whether its wording has given way there. `add`, or a later edit, may bring one back."""
        if self._by_add or identity.is_later_edit(held, copy):
            return False
        wording = wording_checksum(copy.text, copy.tags)
        return self._exists("outdated WHERE row = ? AND wording = ?", row, wording)

    def _is_told_apart(self, copy: Version, row: int, held: Version) -> bool:
        """One file has one precision, so there midnight is a time like any other."""
        if not self._origins.file_gave(row):
            return False
        has_other_id = copy.has_platform_id and held.has_platform_id and copy.id != held.id
        has_other_time = self._origins.time_given(row, held.created_at) != copy.created_at
        return bool(has_other_id or has_other_time)

    def _later_versions(self, copy: Version) -> list[Stored]:
        """The posts that it was a copy of, until they were reworded."""
        found = select(
            self._sql,
            "row IN (SELECT row FROM outdated WHERE wording = ?)"
            " AND coalesce(abs(created_at - ?), 0) < ?",
            *(wording_checksum(copy.text, copy.tags), copy.created_at, DAY),
        )
        return [
            (row, held)
            for row, held in found
            if identity.was_one_post(held, copy) and self.is_outdated(copy, row, held)
        ]

    def _holders(self, copy: Version) -> list[Stored]:
        """The posts with its id."""
        if not self._exists("posts WHERE id = ?", copy.id, more_than=MOST_HOLDERS):
            return select(self._sql, "id = ?", copy.id)
        own = "id = ? AND lower(ltrim(author, '@')) IS lower(ltrim(?, '@'))"
        return select(self._sql, own, copy.id, copy.author) if self._by_add else []

    def _exists(self, rows: str, *parameters: object, more_than: int = 0) -> bool:
        query = f"SELECT 1 FROM {rows} LIMIT 1 OFFSET {more_than}"
        return bool(self._sql.execute(query, parameters).fetchall())

    def _places_of(self, values: Sequence[object], rows: str) -> list[int]:
        """Where in the list each `value` stands for which there are such rows."""
        query = f"SELECT key FROM json_each(?) WHERE EXISTS (SELECT 1 FROM {rows})"
        return [at for (at,) in self._sql.execute(query, [as_list(values)])]
