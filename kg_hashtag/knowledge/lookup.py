"""Everything that is known of one word, as a record."""

from kg_hashtag.knowledge.facts import facts_about
from kg_hashtag.knowledge.reading import read_words
from kg_hashtag.knowledge.sources import Knowledge
from kg_hashtag.knowledge.splitting import Splitter
from kg_hashtag.knowledge.table import IS_A, PART_OF
from kg_hashtag.knowledge.vectors import FIRST, SECOND, WordVectors
from kg_hashtag.knowledge.words import JOINER, lemmas_of, spaced
from kg_hashtag.records.knowledge import Concept, Word
from kg_hashtag.text.folding import fold
from kg_hashtag.text.hashtags import key_of

MOST_LISTED = 12


def look_up(knowledge: Knowledge, vectors: WordVectors, text: str) -> Word:
    """Takes a word, a phrase or a hashtag, inflected or not.

    A hashtag means first the concepts that it is customary for.
    """
    lexicon, text = knowledge.lexicon, text.strip()
    tied = []
    if text.startswith("#"):
        key = key_of(text)
        tied = [concept for concept, tags in knowledge.hashtags.items() if key in map(fold, tags)]
        text = " ".join(Splitter(knowledge.table).split(text))
    [lemma] = lemmas_of([text])
    if JOINER not in lemma or lemma not in lexicon:
        [found] = read_words(lexicon, [lemma.split(JOINER)]).texts()
        lemma = found[0] if len(found) == 1 else lemma
    beside, alike = (vectors.neighbours(lemma, order, MOST_LISTED) for order in (FIRST, SECOND))
    concepts = dict.fromkeys([*tied, *lexicon.senses(lemma)])
    return Word(
        spaced(lemma),
        [_described(knowledge, concept, lemma) for concept in concepts],
        [spaced(word) for word in beside],
        [spaced(word) for word in alike],
    )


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
