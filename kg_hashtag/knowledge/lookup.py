"""Everything that is known of one word, as a record, and finding a concept by its name."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from kg_hashtag.errors import InputError
from kg_hashtag.knowledge.facts import facts_about
from kg_hashtag.knowledge.reading import read_words
from kg_hashtag.knowledge.sources import Knowledge
from kg_hashtag.knowledge.splitting import Splitter
from kg_hashtag.knowledge.table import IS_A, PART_OF
from kg_hashtag.knowledge.vectors import FIRST, SECOND, WordVectors
from kg_hashtag.knowledge.words import JOINER, closed_up, lemmas_of, spaced
from kg_hashtag.records.knowledge import Concept, Word
from kg_hashtag.text.hashtags import key_of

MOST_LISTED = 12
_NUMBERED = re.compile(r"(?P<word>.+):(?P<number>[0-9]+)")


def look_up(
    knowledge: Knowledge, vectors: WordVectors, text: str, denoted: Mapping[int, float]
) -> Word:
    """Takes a word, a phrase or a hashtag, inflected or not.

    What a hashtag denotes, with the confidence, comes before its other senses.
    """
    lemma, senses = _senses(knowledge, text)
    beside, alike = (vectors.neighbours(lemma, order, MOST_LISTED) for order in (FIRST, SECOND))
    return Word(
        spaced(lemma),
        [
            replace(_described(knowledge, concept, lemma), confidence=denoted.get(concept))
            for concept in dict.fromkeys([*denoted, *senses])
        ],
        [spaced(word) for word in beside],
        [spaced(word) for word in alike],
    )


def iri_named(knowledge: Knowledge, name: str, look: Callable[[str], Word]) -> str:
    """From an IRI, a word that has one sense, or `word:2` for the second sense that is listed."""
    table, name = knowledge.table, name.strip()
    if name in table.iri_numbers:
        return table.iris[table.representatives[table.iri_numbers[name]]]
    numbered = _NUMBERED.fullmatch(name)
    word = numbered["word"] if numbered else name
    senses = {str(number): sense for number, sense in enumerate(look(word).concepts, start=1)}
    if not senses:
        raise InputError(f"No ontology knows {name[:200]!r}. Give a word, or a concept's IRI.")
    if numbered and numbered["number"] in senses:
        return senses[numbered["number"]].iri
    if len(senses) == 1 and not numbered:
        return senses["1"].iri
    choices = (
        f"  {word}:{number}  {sense.label} ({sense.source}) {sense.definition[:60]}".rstrip()
        for number, sense in senses.items()
    )
    raise InputError("\n".join([f"Say which sense of {word!r} you mean:", *choices]))


def _senses(knowledge: Knowledge, text: str) -> tuple[str, list[int]]:
    """With the lemma. A hashtag means first the concepts that it is customary for."""
    lexicon, text = knowledge.lexicon, text.strip()
    tied: list[int] = []
    if text.startswith("#"):
        tied = [*knowledge.hashtag_concepts.get(closed_up(key_of(text)), ())]
        text = " ".join(Splitter(knowledge.table).split(text))
    [lemma] = lemmas_of([text])
    if JOINER not in lemma or lemma not in lexicon:
        [found] = read_words(lexicon, [lemma.split(JOINER)]).texts()
        lemma = found[0] if len(found) == 1 else lemma
    return lemma, [*dict.fromkeys([*tied, *lexicon.senses(lemma)])]


def _described(knowledge: Knowledge, concept: int, lemma: str) -> Concept:
    def named(concepts: list[int]) -> list[str]:
        shown = dict.fromkeys(map(knowledge.label, concepts[:MOST_LISTED]))
        return [label for label in shown if label]

    def labels(relation: int, reverse: bool = False) -> list[str]:
        return named(knowledge.topics.related(concept, relation, reverse))

    def facts(reverse: bool) -> dict[str, list[str]]:
        found = facts_about(knowledge.table, concept, reverse).items()
        return {predicate: shown for predicate, others in found if (shown := named(others))}

    return Concept(
        knowledge.table.iris[concept],
        knowledge.label(concept) or spaced(lemma),
        knowledge.source(concept),
        " ".join(knowledge.lexicon.gloss(concept)),
        [spaced(other) for other in knowledge.lexicon.lemmas(concept) if other != lemma][
            :MOST_LISTED
        ],
        labels(IS_A),
        labels(IS_A, reverse=True),
        labels(PART_OF),
        labels(PART_OF, reverse=True),
        [*knowledge.hashtags.get(concept, ())],
        facts(reverse=False),
        facts(reverse=True),
    )
