"""One network against many: the layers, and the simpler measures of the baselines.

Four layers compare words in pairs, and take the weighted mean of one side's best matches:

    coverage of the post    sum(w(b) * max(s(a, b) for a in draft) for b in post) / sum(w(b))
    coverage of the draft   sum(w(a) * max(s(a, b) for b in post) ** 3 for a in draft) / sum(w(a))

The first is the paper's. It favours short, vague posts, so ranking uses the second. The other three
layers compare relations. Candidates share most of their nodes, so each is matched only once.
"""

from collections.abc import Sequence

import numpy as np

from kg_hashtag.knowledge.measures import closeness
from kg_hashtag.knowledge.overlaps import Profiles, overlaps, profiles
from kg_hashtag.knowledge.sources import Knowledge
from kg_hashtag.knowledge.table import IS_A, NO_CONCEPT, PART_OF
from kg_hashtag.knowledge.vectors import WordVectors
from kg_hashtag.methods.semantic.network import NODE, TRIPLE_END, Packed, SemanticNetwork, Weights
from kg_hashtag.numeric.arrays import Flags, Floats, Ints, Rows
from kg_hashtag.numeric.compiling import compiled
from kg_hashtag.numeric.hashing import EMPTY, numbering, positions, slot_of

WORD_LAYERS = ("wordnet", "wikipedia", "semantics", "structural")
LAYERS = (*WORD_LAYERS, "explicit", "implicit", "maps")
HYBRID_PARTS = ("cosine", "information", "path")
MATCH_POWER = 3
"""Unrelated words have a similarity of up to a half, which must count for next to nothing."""
_SPREAD = 0x2545F4914F6CDD1D


class NetworkBatch:
    """Several networks end to end, and the distinct nodes among them."""

    def __init__(self, networks: Sequence[Packed]) -> None:
        self._networks = networks
        nodes = np.frombuffer(b"".join([network.nodes for network in networks]), NODE)
        self.sizes = np.array([len(network.nodes) for network in networks]) // NODE.itemsize
        self.offsets = np.concatenate(([0], self.sizes.cumsum()))
        self.weights = nodes["weight"].astype(np.float64)
        self.is_original = nodes["is_original"]
        keys = nodes["word"] + nodes["concept"] * np.int64(_SPREAD)
        self.slots, self.keys, self.numbers = numbering(keys)
        """`numbers` says which distinct node each node is."""
        example = np.empty(len(self.keys), np.intp)
        example[self.numbers] = np.arange(len(nodes))
        self.words, self.concepts = nodes["word"][example], nodes["concept"][example]

    def weighted_means(self, *values: Floats) -> Floats:
        """For each network, a column for each list of values by distinct node."""
        return _means(self.offsets, self.numbers, self.weights, np.stack(values, axis=1))

    def means(self, values: Floats) -> Floats:
        return _means(self.offsets, self.numbers, np.ones_like(self.weights), values[:, None])

    def maxima(self, values: Floats, added_share: float) -> Floats:
        """For each network, the maxima of values by distinct node. Added ones count in part."""
        shares = np.where(self.is_original, 1, added_share).astype(np.float32)
        flat = _maxima(self.offsets, self.numbers, shares, values.reshape(len(values), -1))
        return flat.reshape(-1, *values.shape[1:])

    def shares_of_triples(self, *flags: Flags) -> Floats:
        """For each network, the share of its triples whose ends are both flagged."""
        triples = [network.triples for network in self._networks]
        ends = np.frombuffer(b"".join(triples), TRIPLE_END).reshape(-1, 2)
        counts = np.array([len(packed) for packed in triples]) // (2 * TRIPLE_END.itemsize)
        return _shares(self.offsets, self.numbers, counts, ends, np.stack(flags, axis=1))

    def places_in(self, other: "NetworkBatch") -> Ints:
        """For each distinct node, its number in the other, or EMPTY."""
        return positions(other.slots, other.keys, self.keys)

    def cosines(self, query: "NetworkBatch") -> Floats:
        """Of each network with the query's only one, as vectors of words' weights.

        Senses are left aside, since a few words of context often tell two like ones apart.
        """
        owners, count = Rows(self.offsets, self.numbers).owners(), len(self.sizes)
        slots, words, numbers = numbering(query.words[query.numbers])
        by_word = np.zeros(len(words) + 1)
        np.maximum.at(by_word, numbers, query.weights)
        products = by_word[positions(slots, words, self.words)][self.numbers] * self.weights
        squares = np.bincount(owners, self.weights**2, count) * (query.weights**2).sum()
        lengths = np.sqrt(squares).clip(np.finfo(float).tiny)
        return (np.bincount(owners, products, count) / lengths).clip(0, 1)


class Comparison:
    """Each measure has a row for each candidate."""

    def __init__(
        self,
        knowledge: Knowledge,
        vectors: WordVectors,
        query: Packed,
        candidates: Sequence[Packed],
    ) -> None:
        self._knowledge, self._vectors = knowledge, vectors
        self._query, self._candidates = NetworkBatch([query]), NetworkBatch(candidates)
        self._twins = self._candidates.places_in(self._query)
        self._in_query = self._twins != EMPTY

    def post_coverage(self) -> Floats:
        """A column for each of WORD_LAYERS. A word of the draft matches itself in any sense."""
        query, posts = self._query, self._candidates
        is_same = self._in_query | np.isin(
            posts.words, query.words[query.numbers[query.is_original]]
        )
        best = (pairs.max(axis=1, initial=0) for pairs in self._pairs(query))
        return posts.weighted_means(*(np.where(is_same, 1, found) for found in best))

    def draft_coverage(self, words: Weights, added_share: float) -> Floats:
        """A column for each of WORD_LAYERS. A word matches itself whatever its sense."""
        draft = NetworkBatch([SemanticNetwork(words).packed])
        same = (draft.words[:, None] == self._candidates.words).nonzero()
        pairs = np.stack(self._pairs(draft), axis=1)
        pairs[same[1], :, same[0]] = 1
        best = self._candidates.maxima(pairs, added_share)
        return best**MATCH_POWER @ draft.weights / draft.weights.sum()

    def relations(self, delta: float, alpha: float) -> Floats:
        """A column for each of the other LAYERS."""
        query, candidates, in_query = self._query, self._candidates, self._in_query
        # A network holds every relation among its nodes, so a triple is there if both ends are.
        concepts = numbering(query.concepts.astype(np.int64))[:2]
        has_concept = positions(*concepts, candidates.concepts.astype(np.int64)) != EMPTY
        by_triple = (
            1 - delta + (2 * delta - 1) * candidates.shares_of_triples(has_concept, in_query)
        )
        found = np.hstack((by_triple, candidates.means(self._on_maps(alpha))))
        return found * (candidates.sizes * query.sizes > 0)[:, None]

    def cosines(self, words: Weights | None = None) -> Floats:
        """With the query, or with these words in its place."""
        other = self._query if words is None else NetworkBatch([SemanticNetwork(words).packed])
        return self._candidates.cosines(other)

    def hybrid(self) -> Floats:
        """A column for each of HYBRID_PARTS."""
        ancestry, candidates = self._knowledge.taxonomy.intrinsic_ancestry, self._candidates
        pairs = closeness(ancestry, self._query.concepts, candidates.concepts)
        information = pairs.shared.max(axis=1, initial=0).astype(np.float64)
        path = np.where(self._in_query, 1, pairs.path.max(axis=1, initial=0))
        return np.column_stack((self.cosines(), candidates.weighted_means(information, path)))

    def _pairs(self, draft: NetworkBatch) -> list[Floats]:
        """For each of WORD_LAYERS, a matrix of the candidates' distinct nodes by the draft's."""
        posts = self._candidates
        in_taxonomy = closeness(self._knowledge.taxonomy.ancestry, draft.concepts, posts.concepts)
        lin, jaccard = overlaps(self._profiles(draft), self._profiles(posts))
        return [in_taxonomy.jiang_conrath, lin, jaccard, in_taxonomy.structural]

    def _profiles(self, networks: NetworkBatch) -> Profiles:
        vectors, lemmas = self._vectors, self._knowledge.lexicon.lemma_rows
        return profiles(vectors.orders, lemmas, vectors.rows_of(networks.words), networks.concepts)

    def _on_maps(self, alpha: float) -> Floats:
        """For each distinct node of the candidates, its mean score over the four relations."""
        query, taxonomy, lexicon = self._query, self._knowledge.taxonomy, self._knowledge.lexicon
        slots, keys, numbers = numbering(self._candidates.words)
        known = (query.concepts != NO_CONCEPT).nonzero()[0]
        concepts = query.concepts[known]
        total = np.zeros(len(numbers))
        for one_step in (
            taxonomy.relation(IS_A, reverse=True).take(concepts),
            taxonomy.relation(IS_A).take(concepts),
            taxonomy.relation(PART_OF).take(concepts),
            Rows(np.arange(len(concepts) + 1), concepts),
        ):
            has_map = np.zeros(len(query.keys) + 1, np.bool_)
            has_map[known], on_map = _map(
                one_step,
                concepts,
                query.words[known],
                lexicon.lemma_rows,
                lexicon.keys,
                slots,
                keys,
            )
            total += np.where(has_map[self._twins], alpha, (1 - alpha) * on_map[numbers])
        return total / 4


@compiled
def _map(
    one_step: Rows, concepts: Ints, words: Ints, lemmas: Rows, keys: Ints, slots: Ints, wanted: Ints
) -> tuple[Flags, Flags]:
    """Which nodes have some lemma one step away, and which wanted words are such a lemma."""
    has_map, on_map = np.zeros(len(words), np.bool_), np.zeros(len(wanted), np.bool_)
    for node in range(len(words)):
        for step in range(one_step.offsets[node], one_step.offsets[node + 1]):
            concept = one_step.values[step]
            for at in range(lemmas.offsets[concept], lemmas.offsets[concept + 1]):
                key = keys[lemmas.values[at]]
                if concept != concepts[node] or key != words[node]:
                    has_map[node] = True
                    place = slots[slot_of(slots, wanted, key)]
                    if place != EMPTY:
                        on_map[place] = True
    return has_map, on_map


@compiled
def _means(offsets: Ints, numbers: Ints, weights: Floats, values: Floats) -> Floats:
    found = np.zeros((len(offsets) - 1, values.shape[1]))
    for network in range(len(found)):
        for column in range(values.shape[1]):
            total = weight = 0.0
            for at in range(offsets[network], offsets[network + 1]):
                total += weights[at] * values[numbers[at], column]
                weight += weights[at]
            found[network, column] = total / weight if weight else 0.0
    return found


@compiled
def _maxima(offsets: Ints, numbers: Ints, shares: Floats, values: Floats) -> Floats:
    found = np.zeros((len(offsets) - 1, values.shape[1]), np.float32)
    for network in range(len(found)):
        for at in range(offsets[network], offsets[network + 1]):
            best, row, share = found[network], values[numbers[at]], shares[at]
            for column in range(len(row)):
                best[column] = max(best[column], share * row[column])
    return found


@compiled
def _shares(offsets: Ints, numbers: Ints, counts: Ints, ends: Ints, flags: Flags) -> Floats:
    found = np.zeros((len(counts), flags.shape[1]))
    start = 0
    for network, count in enumerate(counts):
        for column in range(flags.shape[1]):
            first, matched = offsets[network], 0
            for at in range(start, start + count):
                source, target = numbers[first + ends[at, 0]], numbers[first + ends[at, 1]]
                matched += flags[source, column] & flags[target, column]
            found[network, column] = matched / max(1, count)
        start += count
    return found
