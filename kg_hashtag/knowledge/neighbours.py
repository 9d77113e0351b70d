"""The words that an ontology puts closest to a word."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from kg_hashtag.knowledge.measures import closeness
from kg_hashtag.knowledge.sources import Knowledge
from kg_hashtag.knowledge.table import IS_A, NO_CONCEPT, PART_OF
from kg_hashtag.numeric.arrays import Floats, Ints

LARGEST_FAMILY = 40
"""A concept with more children or parts than this is too general to make them relatives."""
LEMMAS_EACH = 3
MOST_STEPS = 3
LEAST_INFORMATION = 0.4
"""Of an ancestor whose descendants are kin: `tree` and `bird` have this much, `animal` has not."""


class Kin(NamedTuple):
    """Words, each with the sense in which it is kin, and how close that is."""

    lemmas: list[str]
    concepts: Ints
    closeness: Floats


def relatives(knowledge: Knowledge, concept: int) -> list[str]:
    """Lemmas of the concept itself, then of its parents, wholes, children, parts and siblings."""
    if concept == NO_CONCEPT:
        return []
    related, lemmas = knowledge.taxonomy.related, knowledge.lexicon.lemmas
    parents = related(concept, IS_A)
    families = [
        related(concept, IS_A, True),
        related(concept, PART_OF, True),
        *(related(parent, IS_A, True) for parent in parents),
    ]
    near = [concept, *parents, *related(concept, PART_OF)]
    near += [member for family in families if len(family) <= LARGEST_FAMILY for member in family]
    # `lemon` is a relative of `jalopy` only in a sense that a post will hardly mean.
    return list(
        dict.fromkeys(
            lemma
            for member in near
            for lemma in lemmas(member)[:LEMMAS_EACH]
            if member in islice(knowledge.lexicon.senses(lemma), 2)
        )
    )


def kin(knowledge: Knowledge, concept: int) -> Kin:
    """All within a few steps of the concept's specific ancestors, with Lin's similarity to it."""
    taxonomy = knowledge.taxonomy
    information, children = taxonomy.ancestry.information, taxonomy.relation(IS_A, reverse=True)
    above = [ancestor for ancestor, _ in taxonomy.lineage(concept, MOST_STEPS)]
    levels = [np.array([at for at in above if information[at] >= LEAST_INFORMATION], np.int32)]
    for _ in range(MOST_STEPS):
        levels.append(np.unique(children.take(levels[-1]).values))
    members = np.unique(np.concatenate(levels))
    lin = closeness(taxonomy.ancestry, np.array([concept], np.int32), members).lin[:, 0]
    words = knowledge.lexicon.lemma_rows.take(members)
    lemmas = [knowledge.table.words[word] for word in words.values.tolist()]
    return Kin(lemmas, members[words.owners()], lin[words.owners()])
