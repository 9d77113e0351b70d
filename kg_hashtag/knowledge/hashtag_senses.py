"""What a hashtag may mean: only what all its letters spell, or what it is customary for.

So `#SquidGame` is no squid, and `#HotFlashes` is a hot flash.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from kg_hashtag.knowledge.disambiguation import CONTEXT_FIT, Chosen, choose, in_context
from kg_hashtag.knowledge.lexicon import Lexicon, without_endings
from kg_hashtag.knowledge.priors import (
    ANY_KIND,
    Choices,
    choices_from,
    customary_claims,
    lemma_claims,
)
from kg_hashtag.knowledge.sense_vectors import lemma_vectors
from kg_hashtag.knowledge.sources import Knowledge
from kg_hashtag.knowledge.table import NAME, VERB
from kg_hashtag.knowledge.words import ENGLISH_STOP_WORDS, JOINER, closed_up
from kg_hashtag.numeric.arrays import Floats, Ints

CUSTOMARY_FACTOR = 3.0
FOREIGN_SCORE = -2.0
"""Of an English word's sense, if no post is English: `#Pain` may be bread. A name stays."""


def hashtag_senses(
    knowledge: Knowledge, keys: Sequence[str], contexts: Ints, foreign_shares: Floats
) -> Chosen:
    """By a vector of each one's posts, and the share of them that are in another language."""
    choices = in_context(
        knowledge, _choices(knowledge, keys), contexts, np.full(len(keys), CONTEXT_FIT)
    )
    senses, table = choices.senses, knowledge.table
    is_english = (table.kinds[senses.values] != NAME) & ~knowledge.is_imported[senses.values]
    scores = choices.scores + FOREIGN_SCORE * is_english * foreign_shares[senses.owners()]
    return choose(knowledge, choices._replace(scores=scores))


def has_senses(knowledge: Knowledge, key: str) -> bool:
    letters = closed_up(key)
    return letters in knowledge.hashtag_concepts or any(_spelled(knowledge.lexicon, letters))


def _choices(knowledge: Knowledge, keys: Sequence[str]) -> Choices:
    letters = list(map(closed_up, keys))
    spelled = [[*_spelled(knowledge.lexicon, own)] for own in letters]
    flat = [pair for pairs in spelled for pair in pairs]
    lemmas, kinds = [lemma for lemma, _ in flat], np.array([bits for _, bits in flat], np.int64)
    claims = lemma_claims(knowledge, lemmas, np.ones(len(flat), np.bool_), kinds)
    owners = np.arange(len(keys)).repeat([len(pairs) for pairs in spelled])[claims.owners]

    claims, custom = claims._replace(owners=owners), customary_claims(knowledge, letters)
    claims.weights[np.isin(claims.pairs(), custom.pairs())] *= CUSTOMARY_FACTOR
    words = [pairs[0][0] if pairs else own for pairs, own in zip(spelled, letters, strict=True)]
    return choices_from(knowledge, claims.plus(custom), letters, lemma_vectors(words))


def _spelled(lexicon: Lexicon, letters: str) -> Iterator[tuple[str, int]]:
    """The lemmas that these letters are a form of, each with the kinds that have such a form."""
    if letters in ENGLISH_STOP_WORDS or len(letters) < 2:
        return
    irregular = 1 << VERB if letters.endswith(("ed", "ing")) else ANY_KIND
    forms = {letters: ANY_KIND} | dict.fromkeys(lexicon.table.irregular.get(letters, ()), irregular)
    for base, kind in without_endings(letters):
        # Hashtags are things more than they are sentences: `#Barbecues` is no verb.
        if base not in ENGLISH_STOP_WORDS and not (kind and letters.endswith("s")):
            forms[base] = forms.get(base, 0) | 1 << kind
    others = _lemmas_by_letters(lexicon)
    for form, kinds in forms.items():
        if form in lexicon:
            yield form, kinds
        for lemma in others.get(form, ()):
            yield lemma, kinds


@lru_cache(1)
def _lemmas_by_letters(lexicon: Lexicon) -> dict[str, list[str]]:
    """Those that differ from their letters, by a space or an accent."""
    lemmas: dict[str, list[str]] = {}
    for word in lexicon.table.words:
        if JOINER in word or not word.isascii():
            letters = closed_up(word)
            if letters != word:
                lemmas.setdefault(letters, []).append(word)
    return lemmas
