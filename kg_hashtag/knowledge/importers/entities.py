"""DBpedia's entities, which a file of facts gives nothing but the titles of their articles."""

from collections import defaultdict

from kg_hashtag.knowledge.importers.iris import is_entity
from kg_hashtag.knowledge.lexicon import Lexicon
from kg_hashtag.knowledge.parsed import Parsed, ParsedConcept
from kg_hashtag.knowledge.table import NAME
from kg_hashtag.knowledge.words import JOINER, is_content

MOST_GLOSS_WORDS = 24


def describe(parsed: Parsed, unaligned: list[ParsedConcept], lexicon: Lexicon) -> None:
    """Give the entities that WordNet lacks what it takes to tell when a post means one.

    This comes after alignment, which would take a band from Chicago for the city.
    """
    concepts = parsed.concepts
    outward, inward = defaultdict(list), defaultdict(list)
    for source, _, target in [*sorted(parsed.links), *sorted(parsed.facts)]:
        outward[concepts[source].iri].append(concepts[target])
        inward[concepts[target].iri].append(concepts[source])
    for entity in unaligned:
        if not (is_entity(entity.iri) and entity.senses):
            continue
        title, *other_names = entity.senses
        # `Love_(album)` keeps "love album", and lays no claim to every "love".
        entity.senses = [title, *(s for s in other_names if not _is_everyday(s.lemma, lexicon))]
        if not entity.gloss:
            near = [entity, *outward[entity.iri], *inward[entity.iri][:MOST_GLOSS_WORDS]]
            words = (word for one in near if one.senses for word in _title_words(one))
            entity.gloss = [*dict.fromkeys(filter(is_content, words))][:MOST_GLOSS_WORDS]


def _title_words(concept: ParsedConcept) -> list[str]:
    return concept.senses[0].lemma.split(JOINER)


def _is_everyday(word: str, lexicon: Lexicon) -> bool:
    """Whether it is a stop word, or occurs in WordNet's tagged texts as other than a name."""
    senses, kinds = lexicon.senses(lexicon.lemma(word)), lexicon.table.kinds
    return not is_content(word) or any(uses and kinds[at] != NAME for at, uses in senses.items())
