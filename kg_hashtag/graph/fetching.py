"""Reading from Neo4j what a replica's copy lacks."""

from kg_hashtag.graph.engine import LAYOUT, Engine, SyncState
from kg_hashtag.store import mirroring
from kg_hashtag.store.database import Write
from kg_hashtag.store.mirroring import PostRow


def has_posts_for_replicas(state: SyncState | None) -> bool:
    return state is not None and state.post_text and state.layout == LAYOUT


class Fetch:
    """Each post bears the revision that last wrote it. Removals show in the number of posts."""

    def __init__(self, held: SyncState | None, last_row: int) -> None:
        """The copy reflects the sync `held`, and has no post beyond `last_row`."""
        self._held, self._last_row = held, last_row
        self._reached = held
        self._posts: dict[int, PostRow] = {}
        self._tables = dict.fromkeys(mirroring.TABLES, b"")
        self._rows: set[int] | None = set()
        """Of all the posts that are to stay, unless none has been removed."""

    def up_to(self, engine: Engine, state: SyncState) -> SyncState:
        """If another sync overtakes this, a second call fetches only what that one wrote."""
        has_posts, since = has_posts_for_replicas(state), -1
        if has_posts and self._reached and _continues(self._reached, state):
            since = self._reached.revision.number
        else:
            self._held, self._posts, self._last_row = None, {}, 0
        if has_posts:
            found = (PostRow(*row["post"]) for row in engine.ask("posts", since=since))
            self._posts |= {post.row: post for post in found if post.row is not None}
        self._reached = state

        known = self._held.counts["Post"] if self._held else 0
        known += sum(row > self._last_row for row in self._posts)
        if has_posts and known != state.counts["Post"]:
            self._rows = set(engine.ask("post_rows")[0]["rows"])
        else:
            self._rows = None if self._held else set(self._posts)

        wanted = state.tables if has_posts else {}
        self._tables = {
            name: _table(engine, name) if name in wanted else b""
            for name in mirroring.TABLES
            if not self._held or self._held.tables.get(name) != wanted.get(name)
        }
        return state

    def write_to(self, write: Write) -> None:
        """If nothing was fetched, that empties the copy."""
        posts, rows = self._posts.values(), self._rows
        if rows is not None:
            mirroring.keep_only(write, rows)
        mirroring.put_posts(write, (post for post in posts if rows is None or post.row in rows))
        for name, packed in self._tables.items():
            mirroring.put_table(write, name, packed)


def _table(engine: Engine, name: str) -> bytes:
    return b"".join(row["content"] for row in engine.ask("table", name=name))


def _continues(earlier: SyncState, later: SyncState) -> bool:
    """Not so if the dataset was replaced, or the server restored from a backup."""
    is_onward = earlier.lineage == later.lineage and earlier.revision <= later.revision
    return is_onward and has_posts_for_replicas(earlier)
