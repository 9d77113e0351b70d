"""The store's formats: making the newest, and upgrading an older one to it.

A store is upgraded inside its first write. Until then it is read as it is, which takes neither
free space nor the right to write.
"""

import sqlite3
from importlib import resources

from kg_hashtag.store.identity import wording_checksum
from kg_hashtag.store.tombstones import digest
from kg_hashtag.store.versions import is_post_uri

FORMAT_VERSION = 3
SCHEMA = {
    "posts": 1,
    "control": 1,
    "knowledge": 1,
    "changes": 3,
    "follows": 3,
    "links": 3,
}
"""The files in `schema/` that make a new store, each with the format in which it first came."""


def format_of(sql: sqlite3.Connection) -> int:
    """0 for a new file."""
    [(version,)] = sql.execute("PRAGMA user_version")
    return version


def upgrade(sql: sqlite3.Connection) -> None:
    """To the newest format, inside the open transaction."""
    if (version := format_of(sql)) == FORMAT_VERSION:
        return
    sql.create_function("digest", 1, digest)
    sql.create_function("is_post_uri", 1, is_post_uri)
    sql.create_function("wording_checksum", 2, wording_checksum)
    steps = [f"upgrade-from-{older}" for older in range(version, FORMAT_VERSION) if version]
    for name in steps + [name for name, since in SCHEMA.items() if since > version]:
        script = resources.files(__package__).joinpath(f"schema/{name}.sql").read_text("utf-8")
        # One by one, since `executescript` would commit.
        for statement in script.split(";\n"):
            sql.execute(statement)
    sql.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
