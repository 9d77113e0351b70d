"""Signals from how a candidate is spelled: like the draft, like other candidates, like a word."""

import numpy as np

from kg_hashtag.index.postings import span_before
from kg_hashtag.methods.ranker.phrases import describe_phrase
from kg_hashtag.methods.ranker.views import CAPITAL, Archive, Batch, Draft, Scratch
from kg_hashtag.numeric.arrays import Flags, Ints, Record, Records
from kg_hashtag.numeric.compiling import compiled, compiled_in_place
from kg_hashtag.numeric.hashing import FIRST_STATE, hash_on, joined_key
from kg_hashtag.records.moments import DAY
from kg_hashtag.text.scanner import WORD

TRIGRAM_SLOTS = 1 << 12
NEWEST_PLAIN_POSTS = 32
ZERO, NINE = map(ord, "09")


@compiled
def measure_letters(
    archive: Archive,
    batch: Batch,
    draft: Draft,
    tags: Ints,
    phrases: Records,
    scratch: Scratch,
    signals: Records,
) -> None:
    in_draft, in_initials = np.zeros(TRIGRAM_SLOTS, np.bool_), np.zeros(TRIGRAM_SLOTS, np.bool_)
    _mark_trigrams(batch, draft, in_draft, in_initials)
    bounds, all_letters = archive.tag_letters
    for row in range(len(tags)):
        signal, letters = signals[row], all_letters[bounds[tags[row]] : bounds[tags[row] + 1]]
        key = hash_on(FIRST_STATE, letters, 0, len(letters))
        _measure_overlap(letters, in_draft, in_initials, signal)
        _measure_year(letters, draft, signal)
        _measure_plain_word(archive, draft, key, scratch, signal)
        for phrase in phrases:
            if phrase.key == key:
                phrase.is_candidate = True
                describe_phrase(batch, phrase, signal)


@compiled
def measure_families(archive: Archive, tags: Ints, signals: Records) -> None:
    """`#Vote2022` and `#VoteNow` lend each other their prior and the author's habit."""
    bounds, letters = archive.tag_letters
    lent = np.zeros((TRIGRAM_SLOTS, 2), np.float32)
    for row in range(len(tags)):
        for at in range(bounds[tags[row]], bounds[tags[row] + 1] - 2):
            slot = _trigram(letters[at], letters[at + 1], letters[at + 2])
            lent[slot, 0] += signals[row].prior
            lent[slot, 1] += signals[row].own_uses_10_posts
    for row in range(len(tags)):
        signal = signals[row]
        part, last_prior, last_habit = 1 / max(1, signal.letters - 3), 0.0, 0.0
        for at in range(bounds[tags[row]], bounds[tags[row] + 1] - 2):
            slot = _trigram(letters[at], letters[at + 1], letters[at + 2])
            prior, habit = lent[slot, 0] - signal.prior, lent[slot, 1] - signal.own_uses_10_posts
            # One shared trigram is chance; two in a row are rarely so.
            signal.family_prior += part * max(0, min(prior, last_prior))
            signal.family_habit += part * max(0, min(habit, last_habit)) / 10
            last_prior, last_habit = prior, habit


@compiled_in_place
def _trigram(first: int, second: int, third: int) -> int:
    return (first * 961 + second * 31 + third) & (TRIGRAM_SLOTS - 1)


@compiled_in_place
def _mark_trigrams(batch: Batch, draft: Draft, in_draft: Flags, in_initials: Flags) -> None:
    """Of the draft with its spaces closed up, and of the initials of its capitalised words."""
    bounds, letters = batch.letters
    before_last = last = before_last_initial = last_initial = 0
    for at in range(batch.tokens.offsets[draft.number], batch.tokens.offsets[draft.number + 1]):
        token = batch.tokens.values[at]
        for letter in letters[bounds[token] : bounds[token + 1]]:
            in_draft[_trigram(before_last, last, letter)] = True
            before_last, last = last, letter
        if batch.cases[token] == CAPITAL:
            initial = letters[bounds[token]]
            in_initials[_trigram(before_last_initial, last_initial, initial)] = True
            before_last_initial, last_initial = last_initial, initial


@compiled_in_place
def _measure_overlap(letters: Ints, in_draft: Flags, in_initials: Flags, signal: Record) -> None:
    run = covered = initials = 0
    for at in range(len(letters) - 2):
        slot = _trigram(letters[at], letters[at + 1], letters[at + 2])
        run = run + 1 if in_draft[slot] else 0
        covered += 4 if run == 2 else int(run > 2)
        initials += in_initials[slot]
        signal.longest_run = max(signal.longest_run, run)
        signal.opening_run += run == at + 1
    signal.letters = len(letters)
    signal.letters_in_draft = min(1, covered / max(len(letters), 1))
    signal.is_initials = 0 < initials == len(letters) - 2


@compiled_in_place
def _measure_year(letters: Ints, draft: Draft, signal: Record) -> None:
    number = digits = 0
    for letter in letters:
        if ZERO <= letter <= NINE and digits < 9:
            number, digits = 10 * number + letter - ZERO, digits + 1
    this_year = 1970 + int(draft.moment / (365.2425 * DAY))
    years_ago = this_year - (number + 2000 if digits == 2 else number)
    signal.has_digits = digits > 0
    signal.names_this_year, signal.names_past_year = -1 <= years_ago <= 0, 0 < years_ago <= 10


@compiled_in_place
def _measure_plain_word(
    archive: Archive, draft: Draft, key: int, scratch: Scratch, signal: Record
) -> None:
    """Posts that say "sleep" show what `#sleep` is about, though they never tag it."""
    start, end = span_before(archive.term_posts, joined_key(key, WORD), draft.horizon)
    posts = archive.term_posts.arena[max(start, end - NEWEST_PLAIN_POSTS) : end]
    signal.plain_posts = end - start
    for post in posts:
        similarity = scratch.closeness[post].similarity
        signal.plain_similarity += similarity / len(posts)
        signal.plain_nearest = max(signal.plain_nearest, similarity)
        signal.posts_since_plain = draft.horizon - post
