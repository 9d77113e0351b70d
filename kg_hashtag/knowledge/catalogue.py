"""Loading, listing, removing and correcting the knowledge of a data folder."""

import os

from kg_hashtag.disk.paths import user_path
from kg_hashtag.errors import InputError
from kg_hashtag.knowledge.parsed import Parsed, report_on
from kg_hashtag.knowledge.sources import (
    STARTER,
    STARTER_FILE,
    WORDNET,
    WORDNET_FILE,
    open_knowledge,
    shipped,
)
from kg_hashtag.knowledge.table import SYNONYM, Table
from kg_hashtag.records.knowledge import Ontology
from kg_hashtag.store import knowledge as stored
from kg_hashtag.store import links
from kg_hashtag.store.aliases import resolved_aliases
from kg_hashtag.store.database import Store
from kg_hashtag.store.versions import checked_key
from kg_hashtag.text.hashtags import extract

MAX_NAME_CHARACTERS = 100
NO_STARTER = Ontology(STARTER, "ontology")
"""The starter vocabulary is removed by putting this empty import in its place."""


def load(store: Store, file: str | os.PathLike[str], name: str | None = None) -> Ontology:
    """Import a file or a WordNet folder. The bare word `starter` brings back the built-in one."""
    with store.writing():
        pass  # A read-only folder is refused now, not after an hour of reading.
    path = user_path(file)
    if str(path) == STARTER and name in (None, STARTER) and not path.is_file():
        _checked_name(store, name, STARTER, None)
        with store.writing() as write:
            stored.remove(write, STARTER)
        return _built_in_report(STARTER)

    # rdflib is slow to import, and only reading a file needs it.
    from kg_hashtag.knowledge.importers.loading import import_file

    path = path.absolute()
    stem = path.name.lstrip(".").partition(".")[0]
    name = WORDNET if path.is_dir() else _checked_name(store, name, stem, str(path))
    # What is stored must not depend on the starter, which changes with each release.
    report, content = import_file(path, name, open_knowledge(store, without=(name, STARTER)))
    with store.writing() as write:
        stored.put(write, report, content)
    return report


def listed(store: Store) -> list[Ontology]:
    """WordNet, the imports, and the starter vocabulary unless it is removed."""
    imports = {report.name: report for report in stored.reports(store)}
    wordnet, starter = (
        imports.pop(name) if name in imports else _built_in_report(name)
        for name in (WORDNET, STARTER)
    )
    return [report for report in (wordnet, *imports.values(), starter) if report != NO_STARTER]


def remove(store: Store, name: str) -> None:
    files = _removable(store)
    if name not in files:
        choice = f"Choose from: {', '.join(files)}." if files else "Nothing is imported."
        raise InputError(f"There is no import named {name!r}. {choice}")
    with store.writing() as write:
        if files[name]:
            stored.remove(write, name)
        else:
            stored.put(write, NO_STARTER, Parsed([], []).packed())


def correct(store: Store, tag: str, iri: str, denotes: bool) -> None:
    """Link a hashtag to a concept, or unlink it. An alias stands for its target."""
    key = checked_key(tag)
    spelling = tag.strip().lstrip("#＃")
    if extract(f"#{spelling}") != [spelling]:
        raise InputError(f"{tag!r} is not a hashtag. Give one, in full and with no pattern.")
    if target := resolved_aliases(store).get(key):
        key = spelling = target
    links.correct(store, links.Correction(key, iri, spelling, denotes))


def _removable(store: Store) -> dict[str, str | None]:
    """Names with their files. The built-in starter has none."""
    reports = stored.reports(store)
    files = {STARTER: None} | {report.name: report.file for report in reports}
    if NO_STARTER in reports:
        del files[STARTER]
    return files


def _checked_name(store: Store, given: str | None, default: str, file: str | None) -> str:
    name = default if given is None else given
    if name == WORDNET or not (0 < len(name) <= MAX_NAME_CHARACTERS and name.isprintable()):
        raise InputError(f"{name!r} cannot be the name of this import. Give another with --name.")
    holder = _removable(store).get(name, file)
    if given is None and holder != file:
        raise InputError(
            f"The name {name!r} is taken by {holder or 'the built-in vocabulary'}."
            f" Give --name {name} to replace that, or another name to keep both."
        )
    return name


def _built_in_report(name: str) -> Ontology:
    if name == WORDNET:
        return report_on(shipped(WORDNET_FILE), name, "wordnet")
    report = report_on(shipped(STARTER_FILE), name, "ontology")
    links = Table(shipped(STARTER_FILE)).links
    report.aligned = len(set(links.sources[links.relations == SYNONYM].tolist()))
    return report
