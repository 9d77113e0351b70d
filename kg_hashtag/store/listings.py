"""The posts that one followed source gave, inside a write."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from kg_hashtag.records.posts import Post
from kg_hashtag.store.connections import IN_LIST, as_list
from kg_hashtag.store.finding import select
from kg_hashtag.store.revisions import Write
from kg_hashtag.store.versions import Version, author_key, fingerprint

_GIVEN = "EXISTS (SELECT 1 FROM origins WHERE origins.row = posts.row AND source = ?)"


class Listing(NamedTuple):
    post: Post
    key: str
    position: str


class Listings:
    def __init__(self, write: Write, source: int) -> None:
        self.source, self._write, self._sql = source, write, write.sql

    def note(self, listed: Sequence[Listing]) -> None:
        """Of posts that have just been stored."""
        rows = {
            (post.id, None if post.has_platform_id else post.text): row
            for row, post in self._with_ids([one.post.id for one in listed if one.post.id])
        }
        self._sql.executemany(
            "INSERT INTO listings VALUES (?1, ?2, ?3, ?4) ON CONFLICT (row, source)"
            " DO UPDATE SET (key, position) = (?3, ?4) WHERE (key, position) != (?3, ?4)",
            [
                (row, self.source, key, position)
                for post, key, position in listed
                if (row := rows.get((post.id, None)) or rows.get((post.id, post.text)))
            ],
        )

    def credit(self, ids: Collection[str], author: str) -> None:
        """Give these posts the author's present name: an export may have a DID or an old one."""
        for row, post in self._with_ids(ids):
            if author_key(post.author) != author_key(author):
                [position] = self._sql.execute("SELECT moment, row FROM posts WHERE row = ?", [row])
                self._sql.execute(
                    "UPDATE posts SET author = ?, fingerprint = ? WHERE row = ?",
                    [author, fingerprint(author, post.created_at, post.text), row],
                )
                self._write.note("edited", [row])
                self._write.changed(position)

    def withdraw(self, rows: set[int]) -> int:
        """Erase these posts, but for those that also came another way. Returns how many went."""
        for table in ("origins", "listings"):
            query = f"DELETE FROM {table} WHERE source = ? AND row {IN_LIST}"
            self._sql.execute(query, [self.source, as_list(list(rows))])
        kept = self._sql.execute(
            f"SELECT row FROM origins WHERE row {IN_LIST}", [as_list(list(rows))]
        )
        orphans = rows.difference(row for (row,) in kept)
        self._write.remove(orphans)
        return len(orphans)

    def posts_by_key(self, keys: Collection[str]) -> dict[str, Version]:
        query = f"SELECT row, key FROM listings WHERE source = ? AND key {IN_LIST}"
        key_of = dict(self._sql.execute(query, [self.source, as_list(list(keys))]))
        posts = select(self._sql, f"row {IN_LIST}", as_list(list(key_of)))
        return {key_of[row]: post for row, post in posts}

    def rows(self) -> set[int]:
        query = "SELECT row FROM origins WHERE source = ?"
        return {row for (row,) in self._sql.execute(query, [self.source])}

    def rows_with_keys(self, keys: Collection[str]) -> set[int]:
        return self._rows_among(f"listings WHERE key {IN_LIST}", keys)

    def rows_by(self, authors: Collection[str | None]) -> set[int]:
        return self._rows_among(f"listings JOIN posts USING (row) WHERE author {IN_LIST}", authors)

    def _rows_among(self, rows: str, values: Collection[str | None]) -> set[int]:
        if not (given := list(filter(None, values))):
            return set()
        found = self._sql.execute(
            f"SELECT row FROM {rows} AND source = ?", [as_list(given), self.source]
        )
        return {row for (row,) in found}

    def _with_ids(self, ids: Collection[str]) -> list[tuple[int, Version]]:
        return select(self._sql, f"id {IN_LIST} AND {_GIVEN}", as_list(list(ids)), self.source)
