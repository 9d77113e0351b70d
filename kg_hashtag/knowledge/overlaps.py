"""How close two words are by what they share: neighbours of both orders, and synonyms."""

from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import JaroWinkler

from kg_hashtag.knowledge.vectors import Vectors
from kg_hashtag.numeric.arrays import Floats, Ints, Rows
from kg_hashtag.numeric.compiling import compiled
from kg_hashtag.numeric.hashing import EMPTY, places_by_key, slot_of

FAMILIES = 3
"""Of a word's features: first-order neighbours, second-order ones, and its synset's lemmas."""


class Profiles(NamedTuple):
    """The features of several words, each numbered `FAMILIES * word + family`."""

    offsets: Ints
    features: Ints
    information: Floats
    sizes: Ints
    """For each word, how many features it has of each family."""
    totals: Floats
    """For each word, the sum of its features' information."""


def jaro_winkler(left: list[str], right: list[str]) -> Floats:
    return process.cdist(left, right, scorer=JaroWinkler.similarity, dtype=np.float32)


@compiled
def cooccurrence(first: Vectors, rows: Ints, reverse_share: float) -> Floats:
    """For each pair, min(1, 2 (f(a, b) + μ f(b, a)) / ((1 + μ) (f(a) + f(b)))). -1 is no row."""
    met, totals = np.zeros((len(rows), len(rows)), np.float32), np.zeros(len(rows))
    for a, row in enumerate(rows):
        if row >= 0:
            for at in range(first.offsets[row], first.offsets[row + 1]):
                count, neighbour = first.counts[at], first.neighbours[at]
                totals[a] += count
                for b in range(len(rows)):
                    met[a, b] += count * (rows[b] == neighbour)
    found = np.zeros_like(met)
    for a in range(len(rows)):
        for b in range(len(rows)):
            together = (met[a, b] + reverse_share * met[b, a]) / (1 + reverse_share)
            if together > 0:
                found[a, b] = min(1.0, 2 * together / (totals[a] + totals[b]))
    return found


@compiled
def profiles(orders: tuple[Vectors, Vectors], lemmas: Rows, rows: Ints, concepts: Ints) -> Profiles:
    """For words with these rows among the vectors and these concepts; -1 stands for none."""
    sizes = np.zeros((len(rows), FAMILIES), np.int32)
    for word in range(len(rows)):
        row, concept = rows[word], concepts[word]
        if row >= 0:
            sizes[word, 0] = orders[0].offsets[row + 1] - orders[0].offsets[row]
            sizes[word, 1] = orders[1].offsets[row + 1] - orders[1].offsets[row]
        if concept >= 0:
            sizes[word, 2] = lemmas.offsets[concept + 1] - lemmas.offsets[concept]
    offsets = np.zeros(len(rows) + 1, np.int64)
    for word in range(len(rows)):
        offsets[word + 1] = offsets[word] + sizes[word, 0] + sizes[word, 1] + sizes[word, 2]
    features, information = np.empty(offsets[-1], np.int32), np.zeros(offsets[-1], np.float32)
    totals, ends = np.zeros(len(rows)), offsets.copy()
    for family, (bounds, neighbours, _, values) in enumerate(orders):
        for word in range(len(rows)):
            for step in range(sizes[word, family]):
                at, to = bounds[rows[word]] + step, ends[word] + step
                features[to], information[to] = FAMILIES * neighbours[at] + family, values[at]
                totals[word] += values[at]
            ends[word] += sizes[word, family]
    for word in range(len(rows)):
        for step in range(sizes[word, 2]):
            lemma = lemmas.values[lemmas.offsets[concepts[word]] + step]
            features[ends[word] + step] = FAMILIES * lemma + 2
    return Profiles(offsets, features, information, sizes, totals)


@compiled
def overlaps(left: Profiles, right: Profiles) -> tuple[Floats, Floats]:
    """Two matrices of right by left.

    Lin's (1998) is the information in the shared features over that in all features of both.
    The other is the mean of the three families' Jaccard indices.
    """
    size = len(left.totals)
    owners = np.repeat(np.arange(size), left.offsets[1:] - left.offsets[:-1])
    slots, distinct, found = places_by_key(left.features.astype(np.int64))
    offsets, places = found.offsets, found.values
    lin = np.zeros((len(right.totals), size), np.float32)
    jaccard, common = np.zeros(lin.shape, np.float32), np.zeros((size, FAMILIES), np.int32)
    for word in range(len(lin)):
        shares_some = False
        for at in range(right.offsets[word], right.offsets[word + 1]):
            feature = slots[slot_of(slots, distinct, np.int64(right.features[at]))]
            if feature == EMPTY:
                continue
            shares_some = True
            for entry in range(offsets[feature], offsets[feature + 1]):
                other, theirs = owners[places[entry]], left.information[places[entry]]
                common[other, right.features[at] % FAMILIES] += 1
                if theirs > 0 and right.information[at] > 0:
                    total = left.totals[other] + right.totals[word]
                    lin[word, other] += (theirs + right.information[at]) / total
        if not shares_some:
            continue
        for other in range(size):
            for family in range(FAMILIES):
                both = common[other, family]
                if both:
                    either = left.sizes[other, family] + right.sizes[word, family] - both
                    jaccard[word, other] += both / either / FAMILIES
                    common[other, family] = 0
    return lin, jaccard
