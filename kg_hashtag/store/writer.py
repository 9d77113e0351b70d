"""Writing one source's posts: new and unchanged ones in bulk, the others one by one."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

from kg_hashtag.store import identity, tombstones
from kg_hashtag.store.connections import IN_LIST, as_list
from kg_hashtag.store.counts import UNCOUNTED, Counts, inherit_counts, recount
from kg_hashtag.store.finding import COLUMNS, Finder, Stored, select
from kg_hashtag.store.outcome import Outcome
from kg_hashtag.store.revisions import Position, Write
from kg_hashtag.store.sources import ADDED, Origins, Reading
from kg_hashtag.store.versions import Version, author_key

UNDATED = 0
"""The moment of posts with no time, in a store where no post had one when they came."""


class SourceWriter:
    def __init__(
        self, write: Write, source: int, reading: Reading | None, outcome: Outcome
    ) -> None:
        self._write, self._sql, self._source, self._outcome = write, write.sql, source, outcome
        self._by_add, self._next_row = source == ADDED, write.next_row()
        self._origins = Origins(write.sql, source, reading, self._next_row)
        self._find = Finder(write.sql, self._origins, by_add=self._by_add)
        self._edits: dict[Version, Position] = {}
        """They wait for the end of a file, which may show that their id is several posts'."""
        self._counts: dict[Version, Counts] = {}
        """Of the copies that are in hand or waiting."""
        [(self._clock,)] = write.sql.execute(
            "SELECT coalesce((SELECT max(moment) FROM posts WHERE moment < ?), ?)",
            [outcome.present, UNDATED],
        )

    def put(self, copies: list[Version], counts: dict[Version, Counts]) -> None:
        self._counts |= counts
        copies = self._without_deleted(copies)
        moments, rows = self._moments(copies), range(self._next_row, self._next_row + len(copies))
        self._next_row = rows.stop
        is_new, unchanged, others = self._sorted_out(copies)
        self._insert(
            [*compress(copies, is_new)], [*compress(moments, is_new)], [*compress(rows, is_new)]
        )
        self._meet(unchanged)
        for at in others:
            copy, moment, row = copies[at], moments[at], rows[at]
            if found := self._find.same_post(copy):
                self._merge(copy, *found)
            elif not (found := self._find.edited_post(copy)):
                self._insert([copy], [moment], [row])
            elif self._by_add:
                self._merge(copy, *found)
            else:
                self._edits.setdefault(copy, (moment, row))
        for copy in counts:
            if copy not in self._edits:
                del self._counts[copy]

    def delete(self, ids: Sequence[str]) -> None:
        holders = dict(select(self._sql, f"id {IN_LIST}", as_list(ids)))
        for account in (id for id in ids if id == tombstones.account_of(id)):
            holders.update(select(self._sql, "id > ? AND id < ?", f"{account}/", f"{account}0"))
        named = [
            (row, post)
            for row, post in holders.items()
            if tombstones.is_named_by_any_source(post) or self._origins.source_gave(row)
        ]
        tombstones.bury_ids(self._sql, self._source, ids)
        for row, post in named:
            tombstones.bury_content(self._sql, self._source, post, row)
        self._erase(named)

    def end_file(self) -> None:
        if self._edits:
            self._apply_edits()
        self._origins.begin_file(self._next_row)
        self._edits.clear()
        self._counts.clear()

    def _sorted_out(self, copies: list[Version]) -> tuple[list[bool], list[Stored], list[int]]:
        """Which are plainly new, those that are stored just as they are, and where the others are.

        A copy is plainly new if no post, stored or before it, has its id or its fingerprint.
        """
        rows, taken = self._find.screen(copies)
        is_new, unchanged, others = [True] * len(copies), list[Stored](), list[int]()
        for at, copy in enumerate(copies):
            id, fingerprint = copy.id, copy.fingerprint
            if (id and id in taken) or fingerprint in taken:
                is_new[at] = False
                if not others and (row := rows.get(copy)):  # One of those might change it first.
                    unchanged.append((row, copy))
                else:
                    others.append(at)
            taken.add(id)
            taken.add(fingerprint)
        return is_new, unchanged, others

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
                moment, row = self._edits[copy]
                self._insert([copy], [moment], [row])

    def _without_deleted(self, copies: list[Version]) -> list[Version]:
        if not (buried := tombstones.buried(self._sql, copies, self._source)):
            return copies
        for copy, source in buried.items():
            if source is not None:  # Only now may it be known what the deleted id said.
                tombstones.bury_content(self._sql, source, copy)
                self._erase([one for one in self._find.twins(copy) if not one[1].has_platform_id])
        kept = [copy for copy in copies if copy not in buried]
        self._outcome.withdrawn += len(copies) - len(kept)
        return kept

    def _moments(self, copies: list[Version]) -> list[int]:
        """A post with no time stays with the dated one above it in its file, else with the newest.

        One from the future moves no clock.
        """
        clock, present, moments = self._clock, self._outcome.present, []
        for copy in copies:
            when = copy.created_at
            if when is not None and when < present:
                clock = max(clock, when) if self._by_add else when
            moments.append(clock if when is None else when)
        self._clock = clock
        return moments

    def _insert(self, posts: list[Version], moments: list[int], rows: list[int]) -> None:
        if not posts:
            return
        columns: dict[str, Sequence[object]] = {"moment": moments, "row": rows}
        columns.update(zip(Version._fields, zip(*posts, strict=True), strict=True))
        if self._counts:
            counts = [self._counts.get(post, UNCOUNTED) for post in posts]
            columns["likes"], columns["reposts"] = zip(*counts, strict=True)
        self._sql.execute(*_insertion(columns))
        self._origins.note_new(rows)
        self._write.changed(min(zip(moments, rows, strict=True)))
        self._outcome.add(posts)

    def _meet(self, unchanged: list[Stored]) -> None:
        if unchanged:
            self._origins.note([row for row, _ in unchanged])
            self._outcome.meet(unchanged)
            self._recount(unchanged)

    def _merge(self, copy: Version, row: int, before: Version) -> None:
        self._outcome.meet([(row, before)])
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
        self._origins.note([row], None if copy.created_at == after.created_at else copy.created_at)

    def _absorb_twins(self, row: int, post: Version) -> Version:
        """A post that has gained an author, a time or a text may prove to be another's copy."""
        for other, twin in self._find.untold_twins(post):
            if other != row and identity.times_agree(post.created_at, twin.created_at):
                post = identity.merged(post, twin)
                self._origins.keep_time(other, twin.created_at)
                for table in ("origins", "outdated"):
                    moved = f"UPDATE OR IGNORE {table} SET row = ? WHERE row = ?"
                    self._sql.execute(moved, [row, other])
                inherit_counts(self._write, row, other)
                self._remove([(other, twin)])
        return post

    def _recount(self, posts: list[Stored]) -> None:
        counts = self._counts
        if counts and (given := {row: counts[copy] for row, copy in posts if copy in counts}):
            for row in recount(self._write, given):
                if row < self._outcome.first_new_row:
                    self._outcome.recounted.add(row)

    def _update(self, row: int, before: Version, after: Version) -> None:
        [(moment,)] = self._sql.execute("SELECT moment FROM posts WHERE row = ?", [row])
        new_moment = moment if after.created_at is None else after.created_at
        self._sql.execute(
            f"UPDATE posts SET (moment, {COLUMNS}) = (?{', ?' * len(after)}) WHERE row = ?",
            [new_moment, *after, row],
        )
        if after.created_at != before.created_at:
            self._origins.keep_time(row, before.created_at)
        self._write.note("edited", [row])
        self._outcome.change(before, after)
        if after._replace(id=before.id, has_platform_id=before.has_platform_id) != before:
            self._write.changed((min(moment, new_moment), row))
            if row < self._outcome.first_new_row:
                self._outcome.edited.add(row)

    def _erase(self, posts: list[Stored]) -> None:
        for row, _ in posts:
            self._outcome.withdrawn += self._outcome.holds(row)
            self._outcome.deleted += row < self._outcome.first_new_row
        self._remove(posts)

    def _remove(self, posts: list[Stored]) -> None:
        self._write.remove(row for row, _ in posts)
        for row, post in posts:
            self._outcome.remove(row, post)


def _insertion(columns: dict[str, Sequence[object]]) -> tuple[str, list[object]]:
    """One statement for all the posts. An empty column is left out: None is slow to bind."""
    posts = len(columns["row"])
    empty = (None,) * posts
    columns = {name: cells for name, cells in columns.items() if cells != empty}
    values: list[object] = [None] * (posts * len(columns))
    for place, cells in enumerate(columns.values()):
        values[place :: len(columns)] = cells
    marks = ", ".join([f"({', '.join('?' * len(columns))})"] * posts)
    # OR FAIL spares SQLite a journal for the statement: a failure undoes the whole write.
    return f"INSERT OR FAIL INTO posts ({', '.join(columns)}) VALUES {marks}", values


def _claim(edit: Version) -> object:
    return edit.id, author_key(edit.author), edit.created_at, edit.edited_at
