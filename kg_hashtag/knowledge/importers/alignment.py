"""Finding the WordNet synset, if there is one, that an imported concept stands for."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from kg_hashtag.knowledge.importers.iris import SYNSET_NAME, is_entity, local_name
from kg_hashtag.knowledge.parsed import Parsed, ParsedConcept
from kg_hashtag.knowledge.sources import Knowledge, family_of
from kg_hashtag.knowledge.table import (
    ADJECTIVE,
    ADVERB,
    FOREIGN_RANK,
    NAME,
    NOUN,
    PART_OF,
    SYNONYM,
    VERB,
    Table,
)
from kg_hashtag.knowledge.taxonomy import MOST_ANCESTORS
from kg_hashtag.knowledge.words import JOINER, is_content

LEMMA_EVIDENCE = 2
"""A second shared lemma says more than a shared word of a gloss."""
STEPS_UP = 2
USUAL_ODDS = 2
_KINDS = {"noun": NOUN, "verb": VERB, "adverb": ADVERB}


def align(parsed: Parsed, knowledge: Knowledge) -> list[ParsedConcept]:
    """Link each concept to its synset as a synonym, and return those that have none."""
    concepts, iris = parsed.concepts, knowledge.table.iris
    above, beside = defaultdict(list), defaultdict(list)
    for source, _, target in parsed.facts:
        beside[source].append(concepts[target])
    matched = set()
    for source, relation, target in parsed.links:
        above[source].append(concepts[target])
        if relation == SYNONYM and _is_synset(concepts[target].iri, knowledge.table):
            matched.add(source)
    aligner, unaligned = _Aligner(knowledge), []
    numbers = {concept.iri: number for number, concept in enumerate(concepts) if not concept.label}
    for number, concept in enumerate(concepts.copy()):
        if not concept.label or number in matched:
            continue
        synset = aligner.synset_of(concept, above.get(number, []), beside.get(number, []))
        if synset is None:
            unaligned.append(concept)
            continue
        if numbers.setdefault(iris[synset], len(concepts)) == len(concepts):
            concepts.append(ParsedConcept(iris[synset]))
        parsed.links.append((number, SYNONYM, numbers[iris[synset]]))
    return unaligned


def _is_synset(iri: str, table: Table) -> bool:
    return table.iri_numbers.get(iri, table.synsets) < table.synsets


class _Aligner:
    def __init__(self, knowledge: Knowledge) -> None:
        self._lexicon, self._taxonomy = knowledge.lexicon, knowledge.taxonomy
        self._table = knowledge.table
        self._description = lru_cache(None)(self._describe)

    def synset_of(
        self, concept: ParsedConcept, above: list[ParsedConcept], beside: list[ParsedConcept]
    ) -> int | None:
        """The sense of one of its labels whose description shares most with its own.

        With nothing shared, a label's only sense will do, unless it is a name: the places and
        works that are called after another far outnumber those that WordNet lists.
        `above` and `beside` are what its links and its facts point to.
        """
        for other in above:
            if _is_synset(other.iri, self._table):
                return None  # The ontology has placed it in WordNet already.
        lemmas = [sense.lemma for sense in concept.senses if sense.rank != FOREIGN_RANK]
        # All that is left of `C++` and of `C#` is a letter, which says nothing of either.
        lemmas = [lemma for lemma in lemmas if len(lemma) > 1]
        if lemmas and (named := SYNSET_NAME.fullmatch(local_name(concept.iri))):
            senses = self._senses(lemmas[:1], {_KINDS.get(named[2], ADJECTIVE)})
            return senses[int(named[3]) - 1] if 0 < int(named[3]) <= len(senses) else None
        if is_entity(concept.iri) and lemmas:
            senses = self._senses_of_title(concept, beside)
            if beside and {self._table.kinds[sense] for sense in senses} == {NOUN}:
                return senses[0]  # Its facts fit each of them.
        else:
            senses = self._senses(lemmas, {NAME} if concept.kind == NAME else {NOUN, NAME})
        if not senses:
            return None
        nearby = [sense.lemma for other in above for sense in other.senses]
        own = self._words([*concept.gloss, *lemmas, *nearby]) - self._words(lemmas[-1:])
        evidence = [
            len(own & self._description(sense))
            + LEMMA_EVIDENCE * (len(set(lemmas) & set(self._lexicon.lemmas(sense))) - 1)
            for sense in senses
        ]
        best = senses[evidence.index(max(evidence))]
        if max(evidence) > 0 or family_of(concept.iri) == "ontowordnet":
            return best
        if not family_of(concept.iri) and (concept.gloss or above):
            return None  # The user's own Docker is described, and not as a dock worker.
        is_plain = self._table.kinds[best] != NAME or (concept.kind == NAME and len(lemmas) == 1)
        uses = self._lexicon.senses(self._lexicon.lemma(lemmas[0]))
        others = sum(uses.get(sense, 0) + 1 for sense in senses[1:])
        # A general ontology means a word as most people do; the user's own may well not.
        is_usual = bool(family_of(concept.iri)) and uses.get(best, 0) >= USUAL_ODDS * others
        return best if is_plain and (len(senses) == 1 or is_usual) else None

    def _senses_of_title(self, entity: ParsedConcept, beside: list[ParsedConcept]) -> list[int]:
        """The senses that Wikipedia would give this title.

        It qualifies all but the main sense of a name, calls a person by the full name, and writes
        a common noun in small letters: `Iron_maiden` is the device and `Iron_Maiden` the band.
        """
        lexicon, kinds = self._lexicon, self._table.kinds
        title, name = (entity.senses[at].lemma for at in (0, -1))
        named = dict.fromkeys([*lexicon.named(title), *lexicon.named(name)])
        synsets = [synset for synset in named if synset < self._table.synsets and len(name) > 1]
        if not synsets:
            return []
        qualifier = self._words([title]) - self._words([name])
        may_be_common = entity.label.partition(" (")[0][1:].islower()
        facts = self._words(other.senses[0].lemma for other in beside if other.senses)

        def fits(synset: int) -> bool:
            if kinds[synset] == NAME:
                is_surname = any(full.endswith(JOINER + name) for full in lexicon.lemmas(synset))
                return not (is_surname and "person" in self._kinds_of(synset))
            # `Supergrass` could be the informer, but for its record label and its home town.
            known = self._description(synset) | self._kinds_of(synset)
            return kinds[synset] == NOUN and may_be_common and bool(not facts or facts & known)

        fitting = [one for one in synsets if qualifier <= self._description(one) and fits(one)]
        # "Jazz" is slang for empty talk too, but an article on that would be called otherwise.
        called_so = [one for one in fitting if kinds[one] == NAME or lexicon.lemmas(one)[0] == name]
        return called_so or fitting

    def _kinds_of(self, synset: int) -> set[str]:
        above = self._taxonomy.lineage(synset, MOST_ANCESTORS)
        return {lemma for ancestor, _ in above for lemma in self._lexicon.lemmas(ancestor)}

    def _senses(self, lemmas: list[str], kinds: set[int]) -> list[int]:
        table, lexicon = self._table, self._lexicon
        kinds = kinds | {NAME} if NOUN in kinds else kinds
        # A vocabulary often names its concepts in the plural.
        forms = (lemma if lemma in lexicon else lexicon.lemma(lemma) for lemma in lemmas)
        named = dict.fromkeys(number for form in forms for number in lexicon.named(form))
        return [c for c in named if c < table.synsets and int(table.kinds[c]) in kinds]

    def _describe(self, synset: int) -> set[str]:
        near = [ancestor for ancestor, _ in self._taxonomy.lineage(synset, STEPS_UP)]
        near += self._taxonomy.related(synset, PART_OF)
        lemmas = [lemma for concept in near for lemma in self._lexicon.lemmas(concept)]
        return self._words([*self._lexicon.gloss(synset), *lemmas])

    def _words(self, lemmas: Iterable[str]) -> set[str]:
        words = (word for lemma in lemmas for word in lemma.split(JOINER))
        return {self._lexicon.lemma(word) for word in words if is_content(word)}
