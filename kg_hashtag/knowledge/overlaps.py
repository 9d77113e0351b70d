"""How close two words are by what they share: neighbours of both orders, and synonyms."""

from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import JaroWinkler

from kg_hashtag.knowledge.vectors import Vectors
from kg_hashtag.numeric.arrays import Floats, Ints, Rows
from kg_hashtag.numeric.compiling import compiled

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
def best_overlaps(left: Profiles, right: Profiles) -> tuple[Floats, Floats]:
    """Each right-hand word's best match on the left, by two measures.

    Lin's (1998) is the information in the shared features over that in all features of both.
    The other is the mean of the three families' Jaccard indices.
    """
    size, highest = len(left.totals), 0
    for feature in left.features:
        highest = max(highest, feature)
    # For each feature, a linked list of its places on the left, counted from 1.
    heads, nexts = np.zeros(highest + 2, np.int32), np.empty(len(left.features), np.int32)
    owners = np.empty(len(nexts), np.int32)
    for word in range(size):
        for at in range(left.offsets[word], left.offsets[word + 1]):
            nexts[at], owners[at] = heads[left.features[at]], word
            heads[left.features[at]] = at + 1

    lin, jaccard = np.zeros(len(right.totals)), np.zeros(len(right.totals))
    common, shared = np.zeros((size, FAMILIES), np.int32), np.zeros(size)
    touched, last_touched_by = np.empty(size, np.int32), np.full(size, -1, np.int32)
    for word in range(len(lin)):
        count = 0
        for at in range(right.offsets[word], right.offsets[word + 1]):
            link = heads[min(right.features[at], highest + 1)]
            while link:
                other = owners[link - 1]
                if last_touched_by[other] != word:
                    touched[count], last_touched_by[other] = other, word
                    count += 1
                common[other, right.features[at] % FAMILIES] += 1
                if left.information[link - 1] > 0 and right.information[at] > 0:
                    shared[other] += left.information[link - 1] + right.information[at]
                link = nexts[link - 1]
        for at in range(count):
            other, indices = touched[at], 0.0
            if shared[other]:
                lin[word] = max(
                    lin[word], shared[other] / (left.totals[other] + right.totals[word])
                )
            for family in range(FAMILIES):
                both = common[other, family]
                if both:
                    indices += both / (left.sizes[other, family] + right.sizes[word, family] - both)
                common[other, family] = 0
            jaccard[word], shared[other] = max(jaccard[word], indices / FAMILIES), 0
    return lin, jaccard
