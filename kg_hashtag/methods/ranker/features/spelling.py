"""Character trigram overlap between each candidate and the draft, and the year that it names.

The draft is read with its spaces closed up, and as the initials of its capitalised words. One
shared trigram is chance, so letters count as covered only from two in a row.
"""

from kg_hashtag.methods.ranker.context import (
    CAPITAL,
    TRIGRAM_SLOTS,
    Context,
    DraftArrays,
    Query,
)
from kg_hashtag.methods.ranker.steps import COUNT, FLAG, FRACTION, FeatureGroup
from kg_hashtag.numeric.arrays import Ints, Record, Records
from kg_hashtag.numeric.compiling import compiled_in_place, compiled_step
from kg_hashtag.records.moments import DAY

ZERO, NINE = map(ord, "09")
YEAR_DAYS = 365.2425


@compiled_in_place
def trigram(first: int, second: int, third: int) -> int:
    return (first * 961 + second * 31 + third) & (TRIGRAM_SLOTS - 1)


@compiled_step
def _measure(context: Context, _column: int) -> None:
    query, (bounds, all_letters) = context.query, context.indexed.tag_letters
    _mark_trigrams(context.drafts, query, context.trigrams)
    for row in range(context.sizes.known):
        tag, features = context.candidates[row].tag, context.features[row]
        letters = all_letters[bounds[tag] : bounds[tag + 1]]
        _measure_overlap(letters, context.trigrams, query.number + 1, features)
        _measure_year(letters, query.moment, features)


@compiled_in_place
def _mark_trigrams(drafts: DraftArrays, query: Query, trigrams: Records) -> None:
    """Each draft of a batch leaves a mark of its own, so none need be cleared."""
    (bounds, letters), mark = drafts.letters, query.number + 1
    before_last = last = before_last_initial = last_initial = 0
    for token in drafts.tokens.values[query.first_token : query.end_token]:
        for letter in letters[bounds[token] : bounds[token + 1]]:
            trigrams[trigram(before_last, last, letter)].in_draft = mark
            before_last, last = last, letter
        if drafts.cases[token] == CAPITAL:
            initial = letters[bounds[token]]
            trigrams[trigram(before_last_initial, last_initial, initial)].in_initials = mark
            before_last_initial, last_initial = last_initial, initial


@compiled_in_place
def _measure_overlap(letters: Ints, trigrams: Records, mark: int, features: Record) -> None:
    run = covered = initials = 0
    for at in range(len(letters) - 2):
        marks = trigrams[trigram(letters[at], letters[at + 1], letters[at + 2])]
        run = run + 1 if marks.in_draft == mark else 0
        covered += 4 if run == 2 else int(run > 2)
        initials += marks.in_initials == mark
        features.longest_run = max(features.longest_run, run)
        features.opening_run += run == at + 1
    features.letters = len(letters)
    features.letters_in_draft = min(1, covered / max(len(letters), 1))
    features.is_initials = 0 < initials == len(letters) - 2


@compiled_in_place
def _measure_year(letters: Ints, moment: int, features: Record) -> None:
    number = digits = 0
    for letter in letters:
        if ZERO <= letter <= NINE and digits < 9:
            number, digits = 10 * number + letter - ZERO, digits + 1
    this_year = 1970 + int(moment / (YEAR_DAYS * DAY))
    years_ago = this_year - (number + 2000 if digits == 2 else number)
    features.has_digits = digits > 0
    features.names_this_year, features.names_past_year = -1 <= years_ago <= 0, 0 < years_ago <= 10


GROUP = FeatureGroup(
    _measure,
    {
        "letters": COUNT,
        "letters_in_draft": FRACTION,
        "longest_run": COUNT,
        "opening_run": COUNT,
        "is_initials": FLAG,
        "has_digits": FLAG,
        "names_this_year": FLAG,
        "names_past_year": FLAG,
    },
)
