"""Imported knowledge in the store: one row for each ontology or set of word vectors."""

import hashlib

import msgspec

from kg_hashtag.records.knowledge import Ontology
from kg_hashtag.store.database import Store, Write


def digest_of(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=16).hexdigest()


def put(write: Write, ontology: Ontology, content: bytes) -> None:
    """Replace whatever has this name."""
    report = msgspec.json.encode(ontology).decode()
    write.sql.execute(
        "INSERT OR REPLACE INTO ontologies VALUES (?, ?, ?, ?, ?)",
        [ontology.name, ontology.kind, digest_of(content), report, content],
    )


def remove(write: Write, name: str) -> None:
    write.sql.execute("DELETE FROM ontologies WHERE name = ?", [name])


def reports(store: Store) -> list[Ontology]:
    with store.reading() as sql:
        rows = sql.execute("SELECT report FROM ontologies ORDER BY name")
        return [msgspec.json.decode(report, type=Ontology) for (report,) in rows]


def digests(store: Store) -> tuple[tuple[str, str], ...]:
    """Names and digests, which are equal for two stores exactly when their imports are."""
    with store.reading() as sql:
        return tuple(sql.execute("SELECT name, digest FROM ontologies ORDER BY name"))


def contents(store: Store, kind: str) -> dict[str, bytes]:
    with store.reading() as sql:
        query = "SELECT name, content FROM ontologies WHERE kind = ? ORDER BY name"
        return dict(sql.execute(query, [kind]))
