"""Ontologies, semantic networks and similarity."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, cast

from kg_hashtag.errors import InputError
from kg_hashtag.methods.prepared import Methods
from kg_hashtag.records.knowledge import Network, Ontology, Similarity, Word
from kg_hashtag.records.posts import Post
from kg_hashtag.records.settings import Values
from kg_hashtag.store import knowledge as stored
from kg_hashtag.verbs.base import OpenFolder
from kg_hashtag.verbs.checks import checked_drafts

if TYPE_CHECKING:
    from kg_hashtag.methods.semantic.method import Semantic

MAX_NAME_CHARACTERS = 100


class KnowledgeVerbs(OpenFolder):
    """Each imports what it needs when called, so that other verbs do not pay for it."""

    def load_ontology(self, file: str | os.PathLike[str], name: str | None = None) -> Ontology:
        """Import an ontology, facts, text for word vectors, or a WordNet folder.

        It replaces an import of the same name. Nothing is stored unless the whole file is read.
        """
        from kg_hashtag.knowledge.importers.loading import import_file
        from kg_hashtag.knowledge.sources import open_knowledge

        store, path = self.corpus.store, Path(file).expanduser().absolute()
        with store.writing():
            pass  # A read-only folder is refused now, not after an hour of reading.
        chosen = self._name_for(path, name)
        report, content = import_file(path, chosen, open_knowledge(store, without=chosen))
        with store.writing() as write:
            stored.put(write, report, content)
        return report

    def ontologies(self) -> list[Ontology]:
        """The WordNet in use, and every import."""
        from kg_hashtag.knowledge.sources import WORDNET, built_in, report_on

        found = stored.reports(self.corpus.store)
        if all(report.name != WORDNET for report in found):
            found.append(report_on(built_in().table, WORDNET, "wordnet", None))
        return sorted(found, key=lambda report: report.name != WORDNET)

    def remove_ontology(self, name: str) -> None:
        """Every answer is then as it was before the import."""
        names = [report.name for report in stored.reports(self.corpus.store)]
        if name not in names:
            choice = f"Choose from: {', '.join(names)}." if names else "Nothing is imported."
            raise InputError(f"There is no import named {name!r}. {choice}")
        with self.corpus.store.writing() as write:
            stored.remove(write, name)

    def word(self, text: str) -> Word:
        """The senses, relations and neighbours of a word, a phrase or a hashtag."""
        from kg_hashtag.knowledge.lookup import look_up
        from kg_hashtag.methods.semantic.snapshots import Snapshots

        with self._index() as index:
            [horizon] = checked_drafts([Post(text)], index).horizons.tolist()
            snapshot = self.corpus.part(Snapshots).at(horizon)
            return look_up(snapshot.knowledge, snapshot.vectors, text)

    def network(self, text: str, *, settings: Values | None = None) -> Network:
        """The semantic network of a text. The settings are those of the method `semantic`."""
        with self._index() as index:
            [horizon] = checked_drafts([Post(text)], index).horizons.tolist()
            workshop, [network] = self._semantic(settings).networks([text], horizon)
            return network.record(workshop.snapshot.knowledge)

    def similar(self, first: str, second: str, *, settings: Values | None = None) -> Similarity:
        """How well the first text covers the second, layer by layer."""
        with self._index() as index:
            horizon, _ = checked_drafts([Post(first), Post(second)], index).horizons.tolist()
            return self._semantic(settings).similarity(first, second, horizon)

    def _semantic(self, settings: Values | None) -> "Semantic":
        return cast("Semantic", self.corpus.part(Methods).get("semantic", settings))

    def _name_for(self, path: Path, given: str | None) -> str:
        from kg_hashtag.knowledge.sources import WORDNET

        if path.is_dir():
            return WORDNET
        name = path.name.lstrip(".").partition(".")[0] if given is None else given
        if name == WORDNET or not (0 < len(name) <= MAX_NAME_CHARACTERS and name.isprintable()):
            raise InputError(
                f"{name!r} cannot be the name of this import. Give another with --name."
            )
        for report in stored.reports(self.corpus.store):
            if given is None and report.name == name and report.file != str(path):
                raise InputError(
                    f"The name {name!r} is taken by {report.file}."
                    f" Give --name {name} to replace that, or another name to keep both."
                )
        return name
