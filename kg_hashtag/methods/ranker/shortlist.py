"""From a batch of drafts to each one's candidates, with their signals."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from kg_hashtag.index.index import Index
from kg_hashtag.index.postings import span_before
from kg_hashtag.methods.base import Drafts
from kg_hashtag.methods.ranker.association import measure_association
from kg_hashtag.methods.ranker.ballots import (
    WIDTH,
    Tally,
    best_rows,
    choose_voters,
    count_phrase_votes,
    count_votes,
    declare_result,
    empty_tally,
)
from kg_hashtag.methods.ranker.letters import measure_families, measure_letters
from kg_hashtag.methods.ranker.neighbours import draft_of, find_kin, find_neighbours, match_terms
from kg_hashtag.methods.ranker.phrases import describe_phrase, find_phrases, promise_as_new_tags
from kg_hashtag.methods.ranker.signals import BALLOTS, CANDIDATE, DRAFT
from kg_hashtag.methods.ranker.usage import measure_company, measure_habit, measure_trend
from kg_hashtag.methods.ranker.views import Archive, Batch, Draft, Scratch
from kg_hashtag.numeric.arrays import Flags, Floats, Ints, Record, Records
from kg_hashtag.numeric.compiling import compiled, compiled_in_place
from kg_hashtag.text.tokens import Tokens

NEW = -1
"""In place of a tag: the candidate is a phrase of the draft."""
ORIGIN = np.dtype([("nearest_post", "i4"), ("phrase_start", "i4"), ("phrase_end", "i4")])


class Effort(NamedTuple):
    """What bounds the work on one draft, however large the archive."""

    reach: int
    """The newest posts read for each term."""
    voters: int
    known_tags: int
    new_tags: int
    longest_phrase: int
    is_thorough: bool
    """Whether to measure more than ballots, trend and habit."""


EFFORTS = {"normal": Effort(120, 500, 32, 3, 4, True), "low": Effort(12, 40, 8, 0, 1, False)}


class Shortlists(NamedTuple):
    """A row for each draft, of which the first `counts` columns are filled."""

    counts: Ints
    tags: Ints
    origins: Records
    signals: Records
    about: Records

    def keys(self, index: Index, tokens: Tokens, chosen: Flags) -> list[str]:
        """The keys of the candidates that `chosen` marks, row after row."""
        tags, names = self.tags[chosen], index.tags.names
        keys = [names[tag] for tag in tags.tolist()]
        if new := (tags == NEW).nonzero()[0].tolist():
            for at, (_, start, end) in zip(new, self.origins[chosen][new].tolist(), strict=True):
                words = [tokens.folded[token] for token in tokens.rows.values[start:end].tolist()]
                keys[at] = index.canonical("".join(words).removeprefix("@"))
        return keys

    def filled(self) -> Flags:
        return np.arange(self.tags.shape[1]) < self.counts[:, None]


class Shortlister:
    """Keeps its scratch space from one batch to the next."""

    def __init__(self, says: Mapping[str, float] = BALLOTS) -> None:
        self._says = np.array(
            [says.get(name, 0) / sum(says.values()) for name in BALLOTS], np.float32
        )
        self._scratch: Scratch | None = None

    def __call__(self, index: Index, drafts: Drafts, effort: Effort) -> Shortlists:
        if self._scratch is None or not self._scratch.fits(index):
            self._scratch = Scratch.of(index)
        shape = (len(drafts), effort.known_tags + effort.new_tags)
        lists = Shortlists(
            np.zeros(len(drafts), np.int32),
            np.full(shape, NEW, np.int32),
            np.zeros(shape, ORIGIN),
            np.zeros(shape, CANDIDATE),
            np.zeros(len(drafts), DRAFT),
        )
        _fill(Archive.of(index), Batch.of(drafts, index), effort, self._says, self._scratch, lists)
        return lists


@compiled
def _fill(
    archive: Archive,
    batch: Batch,
    effort: Effort,
    says: Floats,
    scratch: Scratch,
    lists: Shortlists,
) -> None:
    posts = np.empty(len(scratch.closeness) + 1, np.int32)
    strengths, ballot = np.empty(len(posts), np.float32), np.empty(WIDTH, np.float32)
    kin, tally = np.empty(len(scratch.kinship), np.int32), empty_tally(len(scratch.place))
    token_rarity = np.zeros(len(batch.tokens.values), np.float32)
    for number in range(len(batch.horizons)):
        if not batch.horizons[number]:
            continue
        draft, about = draft_of(archive, batch, number), lists.about[number]
        matches = match_terms(archive, batch, draft, effort.reach, about, token_rarity)
        phrases = find_phrases(archive, batch, draft, token_rarity, effort.longest_phrase)
        if not _has_clue(archive, draft, matches, phrases):
            continue
        neighbours = find_neighbours(archive, draft, matches, scratch, about, posts)
        kin_count = find_kin(archive, draft, scratch, kin) if effort.is_thorough else 0

        voters = choose_voters(
            archive, draft, posts[:neighbours], scratch, effort.voters, strengths
        )
        rows = count_votes(archive, draft, posts[:voters], scratch, about, tally, ballot)
        rows = count_phrase_votes(archive, draft, phrases, scratch, about, tally, rows)
        declare_result(tally, rows, about, says, ballot)
        _strike_typed_tags(batch, number, scratch, tally, about)
        best = best_rows(tally.priors[:rows], effort.known_tags)
        _enlist(tally, rows, best, scratch, lists, number)

        tags, signals = lists.tags[number, : len(best)], lists.signals[number, : len(best)]
        measure_trend(archive, draft, tags, signals, about)
        measure_habit(archive, draft, tags, scratch, signals, about)
        if effort.is_thorough:
            measure_company(archive, draft, tags, scratch, signals)
            measure_association(archive, batch, draft, matches, scratch, signals)
            measure_letters(archive, batch, draft, tags, phrases, scratch, signals)
            measure_families(archive, tags, signals)
            for at in best_rows(promise_as_new_tags(batch, phrases), effort.new_tags):
                _enlist_phrase(batch, phrases[at], lists, number)

        for tag in tags:
            scratch.place[tag] = 0
        for post in posts[:neighbours]:
            scratch.closeness[post].similarity = scratch.closeness[post].term_votes = 0
        for author in kin[:kin_count]:
            scratch.kinship[author] = 0


@compiled_in_place
def _has_clue(archive: Archive, draft: Draft, matches: Records, phrases: Records) -> bool:
    """With no known term and no known author, any answer would be a blind guess."""
    start, end = span_before(archive.author_posts, draft.author, draft.horizon)
    clues = end - start + len(matches)
    for phrase in phrases:
        clues += phrase.in_tags
    return clues > 0


@compiled_in_place
def _strike_typed_tags(
    batch: Batch, number: int, scratch: Scratch, tally: Tally, about: Record
) -> None:
    for at in range(batch.tokens.offsets[number], batch.tokens.offsets[number + 1]):
        tag = batch.typed_tags[batch.tokens.values[at]]
        if tag >= 0 and scratch.place[tag]:
            about.typed_tags += 1
            tally.priors[scratch.place[tag] - 1] = 0


@compiled_in_place
def _enlist(
    tally: Tally, rows: int, best: Ints, scratch: Scratch, lists: Shortlists, number: int
) -> None:
    """Copy the best rows to the shortlist, and point `scratch.place` at it instead."""
    for row in range(rows):
        scratch.place[tally.entries[row].tag] = 0
    for column in range(len(best)):
        entry, signal = tally.entries[best[column]], lists.signals[number, column]
        lists.tags[number, column], scratch.place[entry.tag] = entry.tag, column + 1
        lists.origins[number, column].nearest_post = entry.nearest_post
        signal.prior = tally.priors[best[column]]
        signal.nearest, signal.nearest_own = entry.nearest, entry.nearest_own
        for ballot in range(WIDTH):
            signal.shares[ballot] = tally.votes[best[column], ballot]
    lists.counts[number] = len(best)


@compiled_in_place
def _enlist_phrase(batch: Batch, phrase: Record, lists: Shortlists, number: int) -> None:
    column = lists.counts[number]
    describe_phrase(batch, phrase, lists.signals[number, column])
    origin = lists.origins[number, column]
    origin.phrase_start, origin.phrase_end = phrase.start, phrase.start + phrase.words
    lists.counts[number] += 1
