"""The user's corrections of what hashtags mean."""

from typing import NamedTuple

from kg_hashtag.store.database import Store
from kg_hashtag.store.formats import SCHEMA, format_of

EVERY_CONCEPT = ""


class Correction(NamedTuple):
    key: str
    iri: str
    spelling: str
    denotes: bool


def corrections(store: Store) -> tuple[Correction, ...]:
    with store.reading() as sql:
        if format_of(sql) < SCHEMA["links"]:
            return ()
        rows = sql.execute("SELECT * FROM hashtag_links ORDER BY key, iri")
        return tuple(Correction(*row)._replace(denotes=bool(row[-1])) for row in rows)


def correct(store: Store, correction: Correction) -> None:
    """It replaces what was said of this hashtag and this concept, or all of them."""
    with store.writing() as write:
        if correction.iri == EVERY_CONCEPT:
            write.sql.execute("DELETE FROM hashtag_links WHERE key = ?", [correction.key])
        write.sql.execute("REPLACE INTO hashtag_links VALUES (?, ?, ?, ?)", correction)
