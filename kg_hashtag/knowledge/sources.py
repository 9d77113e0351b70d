"""All that a data folder knows: WordNet, the user's imports and the starter vocabulary."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from importlib import resources
from typing import Literal, NamedTuple, cast
from weakref import WeakKeyDictionary

import numpy as np

from kg_hashtag.knowledge.corrections import Corrections
from kg_hashtag.knowledge.lexicon import Lexicon
from kg_hashtag.knowledge.sense_vectors import SenseVectors
from kg_hashtag.knowledge.table import (
    FROM_IMPORT,
    FROM_STARTER,
    FROM_WORDNET,
    IS_A,
    NAME,
    NOUN,
    SYNONYM,
    Annotation,
    Links,
    Table,
)
from kg_hashtag.knowledge.taxonomy import Taxonomy
from kg_hashtag.knowledge.vectors import WordVectors
from kg_hashtag.knowledge.words import closed_up
from kg_hashtag.numeric.arrays import Flags, Rows, grouped
from kg_hashtag.store import knowledge as stored
from kg_hashtag.store import links
from kg_hashtag.store.database import Revision, Store
from kg_hashtag.text.folding import fold

WORDNET, STARTER = "wordnet", "starter"
"""The built-in ontologies. An import of the same name takes the place of either."""
WORDNET_FILE, STARTER_FILE = "wordnet-3.0.npz", "starter.npz"
_FAMILIES = {
    "wordnet-rdf.princeton.edu/": WORDNET,
    "dbpedia.org/": "dbpedia",
    "ontologydesignpatterns.org/ont/own/": "ontowordnet",
    "loa-cnr.it/ontologies/OWN": "ontowordnet",
    "w3id.org/framester/": "ontowordnet",
    "ontologydesignpatterns.org/ont/d": "dolce",
    "loa-cnr.it/ontologies/": "dolce",
    "loa.istc.cnr.it/": "dolce",
}
LEAST_INFORMATION = 0.38
"""WordNet's concepts with less, such as "object" and "activity", are nobody's subject."""

Tone = Literal["grave", "cheery"]


class Knowledge:
    """Never changes. Everything in it is worked out when first needed.

    Concepts that are equivalent appear here as one, their representative in the table.
    """

    def __init__(
        self,
        wordnet: bytes,
        ontologies: Mapping[str, bytes] = {},
        vectors: Sequence[bytes] = (),
        digests: tuple[tuple[str, str], ...] = (),
        starter: bytes | None = None,
        said: Sequence[links.Correction] = (),
    ) -> None:
        self._packed = wordnet, [*ontologies.values()], starter
        self._packed_vectors, self._said = vectors, said
        self.digests = (*digests, (STARTER, stored.digest_of(starter))) if starter else digests
        """Equal exactly when the knowledge is, also from one release to the next."""
        self._names = [WORDNET, *ontologies, STARTER]

    @cached_property
    def table(self) -> Table:
        return Table(*self._packed)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.table)

    @cached_property
    def taxonomy(self) -> Taxonomy:
        """For measures of similarity. The starter adds concepts to it, but moves no synset.

        It files the guitar under music, which is right for a topic and wrong for a kind.
        """
        table, links = self.table, self.table.links
        from_synset = table.representatives[links.sources] < table.synsets
        return Taxonomy(table, links.where(~from_synset | (links.origins != FROM_STARTER)))

    @cached_property
    def topics(self) -> Taxonomy:
        """For finding what a text is about: every link of every ontology."""
        sources, relations, targets, origins = self.table.links
        # Of several synsets that match a concept, one stands for it. The rest become its kinds.
        is_match = (relations == SYNONYM) & (targets < self.table.synsets)
        sources, targets = np.where(is_match, [targets, sources], [sources, targets])
        relations = np.where(is_match, IS_A, relations)
        return Taxonomy(self.table, Links(sources, relations, targets, origins))

    @cached_property
    def hashtags(self) -> dict[int, dict[str, int]]:
        """A concept's customary hashtags, without `#`, each with its origin. The best is first."""
        corrections = self.corrections
        found: dict[int, dict[str, int]] = {}
        for concepts in corrections.linked.values():
            for concept, tag in concepts.items():
                found.setdefault(concept, {})[tag] = FROM_IMPORT
        for concept, tags in self._annotated("hashtags").items():
            for tag, origin in tags.items():
                key = fold(tag)
                # Suggestions take `#Dogs` and `#Dog` for one hashtag.
                forms = (key, key.removesuffix("s"), f"{key}s") if origin == FROM_STARTER else [key]
                if key not in corrections.linked and not any(
                    corrections.denies(form, concept) for form in forms
                ):
                    found.setdefault(concept, {})[tag] = origin
        return found

    @cached_property
    def hashtag_concepts(self) -> dict[str, dict[int, int]]:
        """The same the other way round, by a hashtag's closed-up letters."""
        found: dict[str, dict[int, int]] = {}
        for concept, tags in self.hashtags.items():
            for tag, origin in tags.items():
                found.setdefault(closed_up(fold(tag)), {}).setdefault(concept, origin)
        return found

    @cached_property
    def corrections(self) -> Corrections:
        return Corrections(self.table, self._said)

    @cached_property
    def cues(self) -> dict[int, dict[str, int]]:
        """The lemmas that signal a concept without naming it, each with its origin."""
        return self._annotated("cues")

    @cached_property
    def tones(self) -> dict[int, Tone]:
        return {at: cast(Tone, next(iter(tones))) for at, tones in self._annotated("tones").items()}

    @cached_property
    def vectors(self) -> list[WordVectors]:
        return [WordVectors.unpacked(content) for content in self._packed_vectors]

    @cached_property
    def sense_vectors(self) -> SenseVectors:
        return SenseVectors(self.lexicon, self.cues)

    @cached_property
    def equivalents(self) -> Rows:
        """For each representative, itself and the labelled concepts that it stands for."""
        table = self.table
        labelled = np.flatnonzero(list(map(bool, table.labels)))
        return grouped(table.representatives[labelled], labelled, table.size)

    @cached_property
    def is_imported(self) -> Flags:
        """For each representative, whether it or an equivalent is from one of the imports."""
        table = self.table
        return np.bincount(table.representatives, table.origins == FROM_IMPORT, table.size) > 0

    @cached_property
    def is_subject(self) -> Flags:
        """For each concept, whether a post could be about it."""
        table = self.table
        is_specific = self.taxonomy.ancestry.information > LEAST_INFORMATION
        found = np.isin(table.kinds, (NOUN, NAME)) & (is_specific | (table.origins != FROM_WORDNET))
        found[[*self.hashtags, *self.cues, *self.tones]] = True
        return found

    def stated_concepts(self, letters: str) -> list[int]:
        """Those that the user has tied to the hashtag with these closed-up letters."""
        concepts = self.hashtag_concepts.get(letters, {})
        return [concept for concept, origin in concepts.items() if origin == FROM_IMPORT]

    def label(self, concept: int) -> str:
        """Empty for a concept that is only referred to."""
        return self.table.labels[concept]

    def source(self, concept: int) -> str:
        """`wordnet`, `starter`, `ontowordnet`, `dolce`, `dbpedia`, or the name of an import."""
        return family_of(self.table.iris[concept]) or self._names[self.table.owners[concept]]

    def _annotated(self, name: Annotation) -> dict[int, dict[str, int]]:
        """Of texts that differ only in spelling, the first stays."""
        representatives = self.table.representatives
        found: dict[int, dict[str, tuple[str, int]]] = {}
        for concept, text, origin in self.table.annotations(name):
            texts = found.setdefault(representatives.item(concept), {})
            texts.setdefault(fold(text), (text, origin))
        return {concept: dict(texts.values()) for concept, texts in found.items()}


def family_of(iri: str) -> str | None:
    """Which of the well-known general ontologies an IRI belongs to."""
    return next((family for part, family in _FAMILIES.items() if part in iri), None)


def shipped(file: str) -> bytes:
    return (resources.files("kg_hashtag.ontologies") / file).read_bytes()


@cache
def starter_digest() -> str:
    """It changes from one release to the next, with no new revision of any store."""
    return stored.digest_of(shipped(STARTER_FILE))


@cache
def built_in() -> Knowledge:
    """What a data folder knows until something is imported or removed."""
    return Knowledge(shipped(WORDNET_FILE), starter=shipped(STARTER_FILE))


@cache
def wordnet_alone() -> Knowledge:
    return Knowledge(shipped(WORDNET_FILE))


def open_knowledge(store: Store, without: Sequence[str] = ()) -> Knowledge:
    """Read the store's knowledge afresh, as it would be without the ontologies of these names."""

    def contents(kind: str) -> dict[str, bytes]:
        found = stored.contents(store, kind)
        return {name: content for name, content in found.items() if name not in without}

    with store.reading():
        digests = tuple(pair for pair in _digests(store) if pair[0] not in without)
        has_starter = STARTER not in (*without, *dict(digests))
        if not digests:
            return built_in() if has_starter else wordnet_alone()
        return Knowledge(
            contents("wordnet").get(WORDNET) or shipped(WORDNET_FILE),
            contents("ontology"),
            [*contents("vectors").values()],
            digests,
            shipped(STARTER_FILE) if has_starter else None,
            links.corrections(store),
        )


def _digests(store: Store) -> tuple[tuple[str, str], ...]:
    """Of the imports and, under a name that none can have, of the corrections."""
    said = links.corrections(store)
    of_corrections = [("", stored.digest_of(repr(said).encode()))] if said else []
    return (*stored.digests(store), *of_corrections)


class _Opened(NamedTuple):
    revision: Revision
    digests: tuple[tuple[str, str], ...]
    knowledge: Knowledge


_opened: WeakKeyDictionary[Store, _Opened] = WeakKeyDictionary()


def knowledge_of(store: Store, revision: Revision | None = None) -> Knowledge:
    """The store's knowledge as it is now: the same object until an import changes it.

    A caller that knows the store's revision spares a query by giving it.
    """
    last = _opened.get(store)
    if last and last.revision == (revision or store.revision()):
        return last.knowledge
    with store.reading():
        digests = _digests(store)
        knowledge = last.knowledge if last and last.digests == digests else open_knowledge(store)
        _opened[store] = _Opened(store.revision(), digests, knowledge)
    return knowledge
