"""Ontologies, semantic networks and similarity."""

import os
from typing import TYPE_CHECKING, cast

from kg_hashtag.index.index import Index
from kg_hashtag.methods.prepared import Methods
from kg_hashtag.records.arguments import checked
from kg_hashtag.records.knowledge import Concept, Network, Ontology, Similarity, Word
from kg_hashtag.records.posts import Post
from kg_hashtag.records.settings import Values
from kg_hashtag.text.hashtags import key_of
from kg_hashtag.verbs import requests
from kg_hashtag.verbs.base import OpenFolder, checked_drafts, verb

if TYPE_CHECKING:
    from kg_hashtag.methods.semantic.method import Semantic


class KnowledgeVerbs(OpenFolder):
    """Each imports what it needs when called, so that other verbs do not pay for it."""

    def load_ontology(self, file: str | os.PathLike[str], name: str | None = None) -> Ontology:
        """Import an ontology, facts, text for word vectors, or a WordNet folder.

        It replaces an import of the same name. Nothing is stored unless the whole file is read.
        The word `starter` brings back the starter vocabulary.
        """
        from kg_hashtag.knowledge import catalogue

        self._before_change()
        file, name = checked("file", file, str), checked("name", name, str | None)
        return catalogue.load(self.corpus.store, file, name)

    @verb(requests.Ontologies)
    def ontologies(self, _: requests.Ontologies) -> list[Ontology]:
        from kg_hashtag.knowledge import catalogue

        return catalogue.listed(self.corpus.store)

    def remove_ontology(self, name: str) -> None:
        """Every answer is then as it was before the import. `starter` can be removed too."""
        from kg_hashtag.knowledge import catalogue

        self._before_change()
        catalogue.remove(self.corpus.store, checked("name", name, str))

    @verb(requests.Word)
    def word(self, asked: requests.Word) -> Word:
        from kg_hashtag.index.meanings import Meanings
        from kg_hashtag.knowledge.lookup import look_up
        from kg_hashtag.methods.semantic.cache import Networks

        text = asked.text
        with self._index() as index:
            vectors = self.corpus.part(Networks).vectors(_horizon(text, index))
            meanings = self.corpus.part(Meanings).refresh()
            is_hashtag = text.strip().startswith("#")
            denoted = meanings.of_hashtag(index.canonical(key_of(text))) if is_hashtag else {}
            return look_up(meanings.knowledge, vectors, text, denoted)

    def link(self, tag: str, concept: str) -> list[Concept]:
        """Say what a hashtag means, for the graph and for suggestions. Returns all that it does.

        `concept` is an IRI, a word with one sense, or `word:2` for the second that `word` lists.
        """
        self._before_change()
        return self._correct(tag, checked("concept", concept, str), denotes=True)

    def unlink(self, tag: str, concept: str | None = None) -> list[Concept]:
        """Say that a hashtag does not mean this concept, or any. Returns what it still means."""
        self._before_change()
        return self._correct(tag, checked("concept", concept, str | None), denotes=False)

    @verb(requests.Network)
    def network(self, asked: requests.Network) -> Network:
        with self._index() as index:
            horizon = _horizon(asked.text, index)
            return self._semantic(asked.settings).network(asked.text, horizon)

    @verb(requests.Similar)
    def similar(self, asked: requests.Similar) -> Similarity:
        with self._index() as index:
            horizon = _horizon(asked.first, index)
            return self._semantic(asked.settings).similarity(asked.first, asked.second, horizon)

    def _correct(self, tag: str, concept: str | None, denotes: bool) -> list[Concept]:
        from kg_hashtag.knowledge import catalogue
        from kg_hashtag.knowledge.lookup import iri_named
        from kg_hashtag.knowledge.sources import knowledge_of
        from kg_hashtag.store.links import EVERY_CONCEPT

        store = self.corpus.store
        iri = (
            EVERY_CONCEPT if concept is None else iri_named(knowledge_of(store), concept, self.word)
        )
        catalogue.correct(store, checked("tag", tag, str), iri, denotes)
        return [found for found in self.word(f"#{key_of(tag)}").concepts if found.confidence]

    def _semantic(self, settings: Values | None) -> "Semantic":
        return cast("Semantic", self.corpus.part(Methods).get("semantic", settings))


def _horizon(text: str, index: Index) -> int:
    """How many posts there are to go by, for a text that is written now."""
    return int(checked_drafts([Post(text)], index).horizons[0])
