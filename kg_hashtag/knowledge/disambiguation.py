"""Which sense is meant, and how surely: the one rule for hashtags, terms, posts and networks.

    score(sense) = prior + CONTEXT_FIT × (cos(sense, context) - OTHER_USE × cos(word, context))

A word's context is partly the words around it and partly the archive's posts that hold it.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from kg_hashtag.knowledge.priors import ANY_KIND, Choices, word_choices
from kg_hashtag.knowledge.reading import Reading
from kg_hashtag.knowledge.sense_vectors import Sums, cosines, summed
from kg_hashtag.knowledge.sources import Knowledge
from kg_hashtag.knowledge.table import NO_CONCEPT, VERB
from kg_hashtag.numeric.arrays import Flags, Floats, Ints, Rows, ranges
from kg_hashtag.numeric.byte_vectors import UNIT, as_bytes

CONTEXT_FIT, ARCHIVE_SHARE = 11.0, 0.4
OTHER_USE = 0.6
"""A context that suits the word, and none of its senses, speaks for a use that they lack."""
WINDOW, SENSE_WEIGHT = 7, 1.5
RULED_OUT = -20.0
UNLIKE, ALIKE = 0.4, 0.8
"""Cosines of two senses. WordNet splits hairs: a doubt between like senses is hardly one."""

Archive = Callable[[Sequence[str]], Sums]
"""For each lemma, the sum of the vectors of posts that hold it."""


class Chosen(NamedTuple):
    concepts: Ints
    """The likeliest, however unsure. NO_CONCEPT where there is no sense to choose."""
    confidences: Floats


def choose(knowledge: Knowledge, choices: Choices) -> Chosen:
    """The confidence is the probability of the best sense, and of others so far as they agree."""
    senses, owners = choices.senses.values, choices.senses.owners()
    odds, of_none = _odds(choices)
    concepts = np.full(len(of_none), NO_CONCEPT, np.int32)
    winners = (odds == 1).nonzero()[0][::-1]
    concepts[owners[winners]] = senses[winners]
    vectors = knowledge.sense_vectors.holding(senses)
    likeness = (cosines(vectors, senses, vectors, concepts[owners]) - UNLIKE) / (ALIKE - UNLIKE)
    likeness[winners] = 1
    agreeing = np.bincount(owners, odds * likeness.clip(0, 1), len(concepts))
    return Chosen(concepts, agreeing / (of_none + np.bincount(owners, odds, len(concepts))))


def in_context(knowledge: Knowledge, choices: Choices, contexts: Ints, fits: Floats) -> Choices:
    """With a vector for each row, and how much it counts there."""
    senses, owners = choices.senses, choices.senses.owners()
    vectors = knowledge.sense_vectors.holding(senses.values)
    rows = np.arange(len(contexts))
    usual = OTHER_USE * cosines(contexts, rows, choices.words.directions, rows)
    found = cosines(contexts, owners, vectors, senses.values) - usual[owners]
    return choices._replace(scores=choices.scores + fits[owners] * found)


def senses_in_archive(knowledge: Knowledge, lemmas: Sequence[str], archive: Archive) -> Chosen:
    """What each English lemma mostly means there."""
    choices = word_choices(knowledge, lemmas, np.ones(len(lemmas), np.bool_))
    fits = np.full(len(lemmas), CONTEXT_FIT)
    return choose(knowledge, in_context(knowledge, choices, archive(lemmas).directions, fits))


class Disambiguator:
    """For the lemmas of one reading."""

    def __init__(
        self, knowledge: Knowledge, reading: Reading, archive: Archive, kinds: Ints | int = ANY_KIND
    ) -> None:
        self._knowledge, self._offsets = knowledge, reading.rows.offsets
        # A lemma has one entry for English texts, and another for the rest.
        both = 2 * reading.rows.values + reading.english[reading.rows.owners()]
        is_met = np.bincount(both) > 0
        entries = is_met.nonzero()[0]
        self.entries: Ints = (is_met.cumsum(dtype=np.int32) - 1)[both]
        """For each word of the reading, its row in `lemmas` and `priors`."""
        self.lemmas = [reading.lemmas[at] for at in (entries // 2).tolist()]
        self._english = entries % 2 == 1
        kinds = np.broadcast_to(kinds, len(reading.lemmas))[entries // 2]
        self.priors = word_choices(knowledge, self.lemmas, self._english, kinds)
        self._archive = archive(self.lemmas)

    def senses_at(
        self,
        places: Ints,
        window: int = WINDOW,
        prior_weight: float = 1,
        is_no_verb: Flags | None = None,
    ) -> Chosen:
        """Of the words at these places among all of the reading's."""
        knowledge, entries = self._knowledge, self.entries[places]
        priors = self.priors._replace(scores=prior_weight * self.priors.scores)
        # Where the archive is silent, the text speaks alone.
        shares, fits = ARCHIVE_SHARE * (self._archive.lengths > 0), CONTEXT_FIT * self._english
        choices = in_context(knowledge, priors, self._archive.directions, fits * shares)
        mixed = _with_likely_senses(knowledge, choices)
        contexts = contexts_at(Rows(self._offsets, self.entries), mixed, places, window)
        fits = (fits * (1 - shares))[entries]
        choices = in_context(knowledge, choices.take(entries), contexts, fits)
        if is_no_verb is not None:
            senses = choices.senses
            is_verb = knowledge.table.kinds[senses.values] == VERB
            choices.scores[is_verb & is_no_verb[places][senses.owners()]] += RULED_OUT
        return choose(knowledge, choices)


def contexts_at(texts: Rows, vectors: Sums, places: Ints, window: int) -> Ints:
    """A vector of the other words around each place. The nearer a word, the more it counts."""
    owners = texts.offsets.searchsorted(places, "right") - 1
    starts = np.maximum(texts.offsets[owners], places - window)
    lengths = np.minimum(texts.offsets[owners + 1], places + window + 1) - starts
    around, centres = ranges(starts, lengths), places.repeat(lengths)
    words = texts.values[around]
    weights = vectors.lengths[words] / np.sqrt(np.abs(around - centres).clip(1))
    weights *= words != texts.values[centres]
    rows = Rows(np.concatenate(([0], lengths.cumsum())), words)
    return summed(rows, vectors.directions, weights).directions


def _with_likely_senses(knowledge: Knowledge, choices: Choices) -> Sums:
    """The words' vectors, drawn toward their senses', so that senses support each other.

    "server" alone says little of "bug", but one of its definitions shares "computer" with one of
    that word's.
    """
    senses, owners, (odds, _) = choices.senses, choices.senses.owners(), _odds(choices)
    vectors = knowledge.sense_vectors.holding(senses.values)
    expected = summed(senses, vectors, odds / np.bincount(owners, odds)[owners]).totals()
    mixed = choices.words.directions / np.float32(UNIT) + SENSE_WEIGHT * expected
    return choices.words._replace(directions=as_bytes(mixed))


def _odds(choices: Choices) -> tuple[Floats, Floats]:
    """Of each sense, and for each row of none, against the row's best sense."""
    owners, best = choices.senses.owners(), np.full(len(choices.words.lengths), -np.inf)
    np.maximum.at(best, owners, choices.scores)
    return np.exp(choices.scores - best[owners]), np.exp(-best.clip(-100, None))
