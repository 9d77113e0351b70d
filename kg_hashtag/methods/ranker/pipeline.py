"""From a batch of drafts to each one's candidates, with their features. Start reading at `_run`."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple, TypeVar

import numpy as np

from kg_hashtag.index.index import Index
from kg_hashtag.index.postings import span_before
from kg_hashtag.index.topics import Topics
from kg_hashtag.knowledge.customs import Customs, customs
from kg_hashtag.knowledge.embeddings import Embeddings, embeddings
from kg_hashtag.knowledge.topic_graph import TopicGraph
from kg_hashtag.methods.base import Drafts
from kg_hashtag.methods.ranker.candidates import NEW_TAG_SOURCES, VOTE_SOURCES
from kg_hashtag.methods.ranker.candidates.tally import set_priors, shortlist, strike_typed_tags
from kg_hashtag.methods.ranker.context import (
    CANDIDATE,
    NEW,
    NONE,
    SIZES,
    SUMMARY,
    TERM_COUNTS,
    TRIGRAM,
    TRIGRAM_SLOTS,
    Context,
    DraftArrays,
    IndexArrays,
    Query,
    Scratch,
    Tally,
    age_in_days,
)
from kg_hashtag.methods.ranker.features import GROUPS
from kg_hashtag.methods.ranker.features.spelling import YEAR_DAYS
from kg_hashtag.methods.ranker.retrieval import (
    choose_voters,
    find_neighbours,
    find_peers,
    find_phrases,
    match_terms,
    query_of,
)
from kg_hashtag.methods.ranker.steps import COUNT, FRACTION, SHARE, SIMILARITY, bits_of, in_turn
from kg_hashtag.methods.ranker.understanding import no_meaning, understand
from kg_hashtag.numeric.arrays import Flags, Floats, Ints, Record, Records, record_type
from kg_hashtag.numeric.byte_vectors import DIMENSIONS
from kg_hashtag.numeric.compiling import by_reference, compiled, compiled_in_place
from kg_hashtag.numeric.top_k import top_k
from kg_hashtag.records.moments import DAY
from kg_hashtag.text.folding import fold
from kg_hashtag.text.unspaced import unspaced_words

Entry = TypeVar("Entry")

MOST_OFFERS = 512
"""How many hashtags a source of new ones may choose from."""
MOST_WORD_POSTS = 64
"""How many of a word's posts a step may read."""
NO_VECTORS = np.empty((0, DIMENSIONS), np.int8)
NO_TOPICS = Topics(TopicGraph.empty(), [])

VOTES = {name: weight for one in VOTE_SOURCES.values() for name, weight in one.votes.items()}
CANDIDATE_SCALES = (
    {f"{name}_share": SHARE for name in VOTES}
    | {"prior": SIMILARITY}
    | {name: scale for group in GROUPS.values() for name, scale in group.of_candidate.items()}
)
DRAFT_SCALES = (
    {f"{name}_total": SHARE for name in VOTES}
    | {"terms": COUNT, "known_terms": FRACTION, "norm": COUNT}
    | {"typed_tags": COUNT, "best_similarity": SIMILARITY}
    | {name: scale for group in GROUPS.values() for name, scale in group.of_draft.items()}
)
"""Every feature, in the order of its record."""


def _record(per_vote: str, scales: Mapping[str, float]) -> np.dtype[np.void]:
    named = [(name, np.float32) for name in list(scales)[len(VOTES) :]]
    return record_type([(per_vote, np.float32, len(VOTES)), *named])


FEATURES, DRAFT_FEATURES = _record("shares", CANDIDATE_SCALES), _record("totals", DRAFT_SCALES)


class Effort(NamedTuple):
    """What bounds the work on one draft, however large the archive."""

    reach: int
    """The newest posts read for each term."""
    voters: int
    known_tags: int
    longest_phrase: int
    finds_peers: bool
    understands: bool
    vote_sources: int
    new_tag_sources: int
    groups: int
    """These three have a bit for each entry of their table, which says whether it runs."""

    @property
    def new_tags(self) -> int:
        return sum(source.most for source in _chosen(NEW_TAG_SOURCES, self.new_tag_sources))

    @property
    def votes(self) -> list[str]:
        return [name for one in _chosen(VOTE_SOURCES, self.vote_sources) for name in one.votes]

    def features(self) -> list[str]:
        """Those that it measures."""
        unused = [
            *(f"{name}_{end}" for name in VOTES.keys() - self.votes for end in ("share", "total")),
            *(
                n
                for one in _chosen(GROUPS, ~self.groups)
                for n in (*one.of_candidate, *one.of_draft)
            ),
        ]
        return [name for name in (*CANDIDATE_SCALES, *DRAFT_SCALES) if name not in unused]

    def limited_to(self, features: Collection[str]) -> "Effort":
        """Without the steps that a model of these features knows nothing of."""
        votes = [n for n, one in VOTE_SOURCES.items() if f"{min(one.votes)}_share" in features]
        new_tags = [n for n, one in NEW_TAG_SOURCES.items() if one.shown_by in features]
        groups = [n for n, one in GROUPS.items() if min(one.of_candidate) in features]
        return self._replace(
            understands=self.understands and bool({"meaning", "concept"}.intersection(groups)),
            vote_sources=self.vote_sources & bits_of(VOTE_SOURCES, votes),
            new_tag_sources=self.new_tag_sources & bits_of(NEW_TAG_SOURCES, new_tags),
            groups=self.groups & bits_of(GROUPS, groups),
        )


def _chosen(table: Mapping[str, Entry], bits: int) -> list[Entry]:
    return [entry for place, entry in enumerate(table.values()) if bits >> place & 1]


EVERY_STEP = -1
QUICK_SOURCES = bits_of(VOTE_SOURCES, ["similar posts", "habit", "recent posts", "spelled"])
QUICK_GROUPS = bits_of(GROUPS, ["nearest", "trend", "habit"])
EFFORTS = {
    "normal": Effort(120, 500, 32, 4, True, True, EVERY_STEP, EVERY_STEP, EVERY_STEP),
    "low": Effort(12, 40, 8, 1, False, False, QUICK_SOURCES, 0, QUICK_GROUPS),
}


class Shortlists(NamedTuple):
    """A row for each draft, of which the first `sizes["all"]` columns are filled."""

    sizes: Records
    summaries: Records
    candidates: Records
    features: Records
    draft_features: Records

    def filled(self) -> Flags:
        return np.arange(self.candidates.shape[1]) < self.sizes["all"][:, None]

    def keys(self, index: Index, topics: Topics, drafts: Drafts, draft: int) -> list[str]:
        """Of one draft's candidates."""
        candidates, names = self.candidates[draft, : self.sizes["all"][draft]], index.tags.names
        return [
            index.canonical(fold(new_spelling(topics, drafts, draft, candidates[at])))
            if tag == NEW
            else names[tag]
            for at, tag in enumerate(candidates["tag"].tolist())
        ]


def new_spelling(topics: Topics, drafts: Drafts, draft: int, candidate: Record) -> str:
    """A phrase is closed up, with capitals to mark its words: "lake District" is `LakeDistrict`."""
    if (hashtag := candidate["hashtag"]) != NONE:
        return topics.spellings[hashtag]
    if (word := candidate["unspaced_word"]) != NONE:
        return unspaced_words(drafts.texts[draft])[word]
    tokens = drafts.tokens
    phrase = tokens.rows.values[candidate["start"] : candidate["end"]].tolist()
    words = (tokens.spellings[token].removeprefix("@") for token in phrase)
    return "".join(word.capitalize() if word.islower() else word for word in words)


class Batch(NamedTuple):
    """All that is read for a batch of drafts."""

    indexed: IndexArrays
    graph: TopicGraph
    words: Embeddings
    customs: Customs
    drafts: DraftArrays
    vectors: Ints
    """If there are any, they stand for the drafts' own, except where they are zero."""

    @classmethod
    def of(
        cls, index: Index, topics: Topics, drafts: Drafts, vectors: Ints = NO_VECTORS
    ) -> "Batch":
        arrays = IndexArrays.of(index), topics.graph, embeddings(), customs()
        return cls(*arrays, DraftArrays.of(drafts, index), vectors)


class Pipeline:
    """Several threads may run it at once. It keeps scratch space for as many."""

    def __init__(self, effort: Effort, vote_weights: Mapping[str, float] = VOTES) -> None:
        self.effort = effort
        weights = np.array([vote_weights.get(name, 0) * (name in effort.votes) for name in VOTES])
        self._weights = (weights / weights.sum()).astype(np.float32)
        self._new_tags = effort.new_tags
        self._spare_scratch: list[Scratch] = []

    def __call__(
        self, index: Index, topics: Topics, drafts: Drafts, known_tags: int = 0
    ) -> Shortlists:
        return self.run(Batch.of(index, topics, drafts), range(len(drafts)), known_tags)

    def width(self, known_tags: int) -> int:
        return max(known_tags, self.effort.known_tags) + self._new_tags

    def run(self, batch: Batch, part: range, known_tags: int) -> Shortlists:
        """For a part of the drafts, with at least `known_tags` places for the posts' hashtags."""
        effort, shape = self.effort, (len(part), self.width(known_tags))
        if known_tags > effort.known_tags:
            effort = effort._replace(known_tags=known_tags)
        lists = Shortlists(
            np.zeros(len(part), SIZES),
            np.zeros(len(part), SUMMARY),
            np.zeros(shape, CANDIDATE),
            np.zeros(shape, FEATURES),
            np.zeros(len(part), DRAFT_FEATURES),
        )
        if len(batch.vectors):
            lists.summaries["vector"] = batch.vectors[part.start : part.stop]
        scratch = self._scratch(batch)
        _run(batch, part.start, effort, self._weights, scratch, lists)
        self._spare_scratch.append(scratch)  # Not if the run was cut short, and left it unclean.
        return lists

    def _scratch(self, batch: Batch) -> Scratch:
        with suppress(IndexError):
            if (spare := self._spare_scratch.pop()).fits(batch.indexed, batch.graph):
                return spare
        return Scratch.of(batch.indexed, batch.graph)


_first_columns = list(accumulate((len(one.votes) for one in VOTE_SOURCES.values()), initial=0))
_cast_votes = in_turn([source.run for source in VOTE_SOURCES.values()], _first_columns)
_add_new_tags = in_turn([source.run for source in NEW_TAG_SOURCES.values()])
_measure_features = in_turn([group.run for group in GROUPS.values()])


@compiled
def _run(
    batch: Batch,
    first_draft: int,
    effort: Effort,
    vote_weights: Floats,
    scratch: Scratch,
    lists: Shortlists,
) -> None:
    index, graph = by_reference(batch.indexed), by_reference(batch.graph)
    words, uses = by_reference(batch.words), by_reference(batch.customs)
    drafts = by_reference(batch.drafts)
    closeness, tags = scratch.closeness, len(scratch.place)
    posts, strengths = np.empty(len(closeness) + 1, np.int32), np.empty(len(closeness), np.float32)
    peers = np.empty(len(scratch.affinity), np.int32)
    voted, priors = np.empty(tags, np.int32), np.empty(tags, np.float32)
    votes, worths = np.empty((tags, len(vote_weights)), np.float32), np.empty_like(vote_weights)
    token_idf = np.zeros(len(drafts.tokens.values), np.float32)
    term_counts = np.zeros(effort.known_tags + 2, TERM_COUNTS)
    trigrams = np.zeros(TRIGRAM_SLOTS, TRIGRAM)
    offers, offer_scores = np.empty(MOST_OFFERS, np.int32), np.empty(MOST_OFFERS, np.float32)
    word_posts = np.empty(MOST_WORD_POSTS, np.int32)
    post_vectors = np.empty((2, DIMENSIONS), np.int8)
    vector_sum, meaning = np.zeros(DIMENSIONS, np.float32), no_meaning(scratch.concept_place)
    for number in range(len(lists.sizes)):
        query, summary = query_of(index, drafts, first_draft + number), lists.summaries[number]
        sizes, of_draft = lists.sizes[number], lists.draft_features[number]

        # 1. Retrieval and understanding
        matches, matched, terms, norm = match_terms(index, drafts, query, effort.reach, token_idf)
        phrases = find_phrases(index, drafts, query, token_idf, effort.longest_phrase)
        if effort.understands:
            meaning = understand(words, graph, drafts, query, scratch.concept_place, summary)
        has_clue = _has_clue(index, query, matches, phrases) or summary.concepts > 0
        count = 0
        if has_clue:
            count = find_neighbours(index, query, matches, matched, norm, closeness, posts)
        neighbours = posts[:count]
        voters = choose_voters(index, query, neighbours, closeness, effort.voters, strengths)
        peer_count = find_peers(index, query, scratch, peers) if effort.finds_peers else 0
        of_draft.terms, of_draft.known_terms, of_draft.norm = (
            terms,
            len(matches) / max(terms, 1),
            norm,
        )
        for post in neighbours:
            of_draft.best_similarity = max(of_draft.best_similarity, closeness[post].similarity)
        _place_in_time(index, query, summary)
        tally = Tally(voted, votes, of_draft.totals, vote_weights, worths, priors)
        context = Context(
            index, graph, uses, drafts, query, matches, matched, phrases, neighbours[:voters],
            meaning, summary, scratch, tally, term_counts, trigrams, offers, offer_scores,
            word_posts, post_vectors, vector_sum, sizes, lists.candidates[number],
            lists.features[number], of_draft,
        )  # fmt: skip

        # 2. Candidates
        _cast_votes(context, effort.vote_sources * has_clue)
        set_priors(tally, sizes.voted)
        strike_typed_tags(by_reference(context))
        shortlist(by_reference(context), top_k(priors[: sizes.voted], effort.known_tags))
        _add_new_tags(context, effort.new_tag_sources * (has_clue or effort.understands))

        # 3. Features
        _measure_features(context, effort.groups)

        _clear(
            scratch,
            context.candidates[: sizes.known],
            meaning.concepts,
            neighbours,
            peers[:peer_count],
        )


@compiled_in_place
def _has_clue(index: IndexArrays, query: Query, matches: Records, phrases: Records) -> bool:
    """With no known term, author or concept, any of the posts' hashtags would be a blind guess."""
    start, end = span_before(index.author_posts, query.author, query.horizon)
    clues = end - start + len(matches)
    for phrase in phrases:
        clues += phrase.in_tags
    return clues > 0


@compiled_in_place
def _place_in_time(index: IndexArrays, query: Query, summary: Record) -> None:
    summary.days_past_clock = (query.moment - query.clock) / DAY
    summary.days_into_year = query.moment / DAY % YEAR_DAYS
    if query.horizon:
        summary.archive_days = age_in_days(query, index.post_moment[0])
        summary.idle_days = age_in_days(query, index.post_moment[query.horizon - 1])


@compiled_in_place
def _clear(
    scratch: Scratch, candidates: Records, concepts: Records, neighbours: Ints, peers: Ints
) -> None:
    for candidate in candidates:
        scratch.place[candidate.tag] = 0
    for entry in concepts:
        scratch.concept_place[entry.concept] = 0
    for post in neighbours:
        scratch.closeness[post].similarity = scratch.closeness[post].term_weight = 0
    for author in peers:
        scratch.affinity[author] = 0
