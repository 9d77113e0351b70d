"""Step five: the rules that a list must keep, whatever the model's probabilities say.

They give each candidate its kind, drop near-duplicates, and *hold back* what nobody would post:
that is hidden like a score under the cut-off, and keeps its probability.
"""

import numpy as np

from kg_hashtag.knowledge.topic_graph import CHEERY, GRAVE
from kg_hashtag.methods.ranker.context import NEW, NONE
from kg_hashtag.methods.ranker.pipeline import Shortlists
from kg_hashtag.methods.ranker.tone import ToneModel, is_cheery, is_grave
from kg_hashtag.numeric.arrays import Floats, Ints, Record, Records, Rows
from kg_hashtag.numeric.compiling import compiled, compiled_in_place
from kg_hashtag.numeric.top_k import top_k
from kg_hashtag.text.scanner import HASHTAG

TOPIC, HABIT, NEW_TAG = range(3)
SHOWN, UNLIKELY, RETIRED, JARRING = range(4)
VERDICT = np.dtype(
    [("column", "i4"), ("tag", "i4"), ("chance", "f4"), ("kind", "i4"), ("held_back", "i4")]
)

LEAST_HABIT = 0.15
"""A hashtag with nothing to do with the draft must be at least this likely."""
LEAST_OF_BEST = 0.08
LIKE_SIMILARITY, LIKE_COSINE = 0.15, 0.45
"""From which a post is like the draft, by its terms and by its vector."""
SIGNATURE_SHARE = 0.5
EVENT_DAYS, EVENT_USES, AFTERMATH_DAYS = 14, 2, 30
SHORTEST_STEM, LONGEST_ENDING = 5, 3
ZERO, NINE, E, S = map(ord, "09es")


@compiled
def review(
    lists: Shortlists,
    chances: Floats,
    tone: ToneModel,
    tokens: Rows,
    kinds: Ints,
    letters: Rows,
    depth: int,
) -> tuple[Ints, Records]:
    """For each draft its `depth` best candidates that may be shown, and those held back above them.

    The verdicts of all drafts come end to end, after the number that each has.
    """
    counts, verdicts, total = np.zeros(len(chances), np.int64), np.empty(chances.size, VERDICT), 0
    for draft in range(len(chances)):
        candidates, chance = lists.candidates[draft, : lists.sizes[draft].all], chances[draft]
        _prefer_own(candidates, chance)
        first, shown, best = total, 0, 0.0
        grave = is_grave(tone, lists.summaries[draft])
        for column in top_k(chance, len(candidates)):
            candidate = candidates[column]
            if shown == depth:
                break
            if _repeats_typed(
                candidate,
                tokens.values[tokens.offsets[draft] : tokens.offsets[draft + 1]],
                kinds,
                letters,
            ):
                continue
            if _repeats_better(candidate, candidates, verdicts[first:total]):
                continue
            features, of_draft = lists.features[draft, column], lists.draft_features[draft]
            verdict = verdicts[total]
            verdict.column, verdict.tag, verdict.chance = column, candidate.tag, chance[column]
            verdict.kind, verdict.held_back = _kind(candidate, features, of_draft), SHOWN
            if grave and _jars(tone, candidate, verdict.kind):
                verdict.held_back = JARRING
            elif _has_retired(features, of_draft, lists.summaries[draft], verdict.kind):
                verdict.held_back = RETIRED
            elif verdict.chance < max(LEAST_OF_BEST * best, LEAST_HABIT * (verdict.kind == HABIT)):
                verdict.held_back = UNLIKELY
            else:
                best = max(best, verdict.chance)
            shown += verdict.held_back == SHOWN or verdict.chance < LEAST_OF_BEST * best
            total += 1
        counts[draft] = total - first
    return counts, verdicts[:total]


@compiled_in_place
def _prefer_own(candidates: Records, chances: Floats) -> None:
    """A new hashtag yields its place to the likeliest of the user's that means the same."""
    for column, new in enumerate(candidates):
        if new.tag != NEW:
            continue
        best = NONE
        for own, candidate in enumerate(candidates):
            if candidate.tag != NEW and (best == NONE or chances[own] > chances[best]):
                names_the_same = new.concept != NONE and candidate.concept == new.concept
                if names_the_same or _are_variants(
                    new.letters, new.length, candidate.letters, candidate.length
                ):
                    best = own
        if best != NONE:
            chances[best], chances[column] = max(chances[best], chances[column]), 0


@compiled_in_place
def _repeats_typed(candidate: Record, tokens: Ints, kinds: Ints, letters: Rows) -> bool:
    found = False
    for token in tokens:
        if kinds[token] == HASHTAG:
            typed = letters.values[letters.offsets[token] : letters.offsets[token + 1]]
            found |= _are_variants(candidate.letters, candidate.length, typed, len(typed))
    return found


@compiled_in_place
def _repeats_better(candidate: Record, candidates: Records, better: Records) -> bool:
    found = False
    for verdict in better:
        other = candidates[verdict.column]
        found |= _are_variants(candidate.letters, candidate.length, other.letters, other.length)
    return found


@compiled_in_place
def _are_variants(one: Ints, length: int, other: Ints, other_length: int) -> bool:
    """Whether two hashtags differ only in an ending: `cat` and `cats`, `tegning` and `tegninger`.

    A short stem takes only a plural, a longer one any ending of up to three letters.
    """
    shorter, longer = min(length, other_length), max(length, other_length)
    if longer - shorter > LONGEST_ENDING or length > len(one) or other_length > len(other):
        return False
    stem = 0
    while stem < shorter and one[stem] == other[stem]:
        stem += 1
    if stem < shorter - (shorter >= SHORTEST_STEM) or longer - stem > LONGEST_ENDING:
        return False
    is_plural, has_digit = stem == shorter and longer - stem <= 2, False
    for at in range(stem, longer):
        letter = one[at] if length == longer else other[at]
        is_plural &= letter == (S if at == longer - 1 else E)
        has_digit |= ZERO <= letter <= NINE
    # Only a longer word may change the stem's last letter, as "puppies" does.
    is_inflected = shorter >= SHORTEST_STEM and (stem == shorter or longer > shorter)
    return not has_digit and (is_plural or is_inflected)


@compiled_in_place
def _kind(candidate: Record, features: Record, draft: Record) -> int:
    """A hashtag on most of the author's posts is about the draft only if its own words say so."""
    if candidate.tag == NEW:
        return NEW_TAG
    is_named = features.phrase_words > 0 or features.letters_in_draft >= 0.5
    if is_named or features.name_cosine >= 0.3 or features.activation >= 0.15:
        return TOPIC
    if draft.own_posts:
        share = features.own_uses_100_posts / (min(100, draft.own_posts) + 2)
    else:
        share = features.uses_100_posts / (min(100, draft.posts) + 2)
    has_like_posts = features.nearest >= LIKE_SIMILARITY or features.best_cosine >= LIKE_COSINE
    has_telling_term = features.term_best >= 0.3 and features.terms_met >= 0.2
    return TOPIC if share < SIGNATURE_SHARE and (has_like_posts or has_telling_term) else HABIT


@compiled_in_place
def _has_retired(features: Record, draft: Record, summary: Record, kind: int) -> bool:
    """Whether it names a past year or was one event's, has since gone unused, and is not named."""
    if features.phrase_words or kind == NEW_TAG:
        return False
    days_unused = features.days_since_last + summary.days_past_clock
    if features.names_past_year:
        return days_unused > min(summary.days_into_year, 2 * AFTERMATH_DAYS)
    is_event = (
        features.uses >= EVENT_USES
        and 0 < features.days_since_first - features.days_since_last < EVENT_DAYS
    )
    has_other_times = summary.archive_days - features.days_since_first > AFTERMATH_DAYS or (
        features.days_since_last - draft.days_since_archive > AFTERMATH_DAYS
    )
    is_about_it = kind == TOPIC and (
        features.name_cosine >= 0.3 or features.nearest >= 0.25 or features.activation > 0
    )
    return is_event and has_other_times and days_unused > AFTERMATH_DAYS and not is_about_it


@compiled_in_place
def _jars(tone: ToneModel, candidate: Record, kind: int) -> bool:
    """Grave news takes only grave topics, and the user's sober hashtags that are about it."""
    if candidate.tone == GRAVE:
        return False
    return kind != TOPIC or candidate.tone == CHEERY or is_cheery(tone, candidate)
