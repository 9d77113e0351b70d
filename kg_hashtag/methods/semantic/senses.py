"""The paper's disambiguator: the sense whose gloss is spelled most like the words around."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import NamedTuple

from kg_hashtag.knowledge.lexicon import Lexicon
from kg_hashtag.knowledge.overlaps import jaro_winkler
from kg_hashtag.knowledge.table import NO_CONCEPT
from kg_hashtag.knowledge.vectors import FIRST, WordVectors
from kg_hashtag.knowledge.words import is_content
from kg_hashtag.methods.semantic.settings import Stages

NEIGHBOURS = 3
"""How many of a word's first-order neighbours go into a bag with it."""
REMEMBERED_BAGS = 50_000


class Bag(NamedTuple):
    counts: Counter[str]
    length: float


class GlossOverlap:
    def __init__(self, lexicon: Lexicon, vectors: WordVectors, stages: Stages) -> None:
        self._lexicon, self._vectors, self._stages = lexicon, vectors, stages
        self._widened = lru_cache(REMEMBERED_BAGS)(self._widen)
        self._sense_bag = lru_cache(REMEMBERED_BAGS)(self._bag_of_sense)

    def sense_at(self, lemmas: Sequence[str], at: int, english: bool) -> int:
        senses = self._lexicon.contenders(lemmas[at], english)
        if len(senses) < 2 or not english:
            return next(iter(senses), NO_CONCEPT)
        return self.choose(senses, lemmas[:at], lemmas[at + 1 :])

    def choose(self, senses: dict[int, int], before: Sequence[str], after: Sequence[str]) -> int:
        """Takes senses with their uses, the likeliest first. A tie goes to the likelier."""
        window = self._stages.sense_window
        context = self._bag([*before[max(0, len(before) - window) :], *after[:window]])
        # The user's own sense comes first with no uses, and must not lose for that.
        uses = [*accumulate(reversed(senses.values()), max)][::-1]
        best, best_score = NO_CONCEPT, -math.inf
        for rank, sense in enumerate(senses):
            prior = self._stages.sense_prior * math.log((uses[rank] + 1) / (rank + 1))
            if prior + 1 <= best_score:
                break
            score = prior + self.fit(self._sense_bag(sense), context)
            if score > best_score:
                best, best_score = sense, score
        return best

    def fit(self, sense: Bag, context: Bag) -> float:
        """The bags' cosine, mixed with how nearly the context spells each word of the sense."""
        if not (sense.length and context.length):
            return 0.0
        shared = sense.counts.keys() & context.counts.keys()
        product = sum(sense.counts[word] * context.counts[word] for word in shared)
        cosine, share = product / (sense.length * context.length), self._stages.sense_spelling
        spelling = jaro_winkler([*sense.counts], [*context.counts]).max(axis=1).mean()
        return (1 - share) * cosine + share * float(spelling)

    def _bag_of_sense(self, concept: int) -> Bag:
        lexicon = self._lexicon
        gloss = (lexicon.lemma(word) for word in lexicon.gloss(concept) if is_content(word))
        return self._bag(chain(lexicon.lemmas(concept), gloss))

    def _bag(self, lemmas: Iterable[str]) -> Bag:
        counts = Counter(chain.from_iterable(map(self._widened, lemmas)))
        return Bag(counts, math.hypot(*counts.values()))

    def _widen(self, lemma: str) -> list[str]:
        return [lemma, *self._vectors.neighbours(lemma, FIRST, NEIGHBOURS)]
