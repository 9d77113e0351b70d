"""Step five: the rules that hold whatever the model's probabilities say.

They give each candidate its kind, let the user's own hashtag stand for a new one that means the
same, and *hold back* what nobody would post. That is hidden like a score under the cut-off, and
keeps its probability.
"""

from typing import get_args

import numpy as np

from kg_hashtag.knowledge.topic_graph import CHEERY, GRAVE
from kg_hashtag.methods.ranker.context import NEW, NONE
from kg_hashtag.methods.ranker.pipeline import Shortlists
from kg_hashtag.methods.ranker.tone import ToneModel, is_cheery, is_grave
from kg_hashtag.numeric.arrays import Floats, Ints, Record, Records, record_type
from kg_hashtag.numeric.compiling import compiled, compiled_in_place
from kg_hashtag.numeric.top_k import pop_best
from kg_hashtag.records.suggestions import Kind

KINDS: tuple[Kind, ...] = get_args(Kind)
TOPIC_KIND, HABIT_KIND, NEW_KIND = map(KINDS.index, ("topic", "habit", "new"))
VERDICT = record_type(
    [
        ("loss", "f4"),
        ("kind", "i1"),
        ("is_held_back", "?"),
        ("is_phrase", "?"),
        # As in its CANDIDATE
        ("tag", "i4"),
        ("hashtag", "i4"),
        ("unspaced_word", "i4"),
        ("start", "i4"),
        ("end", "i4"),
    ]
)

NEW_TAG_CALIBRATION = 0.6
"""Accounts that were kept out of training took up new hashtags this much as often as predicted."""
NAME_COSINE, NAME_ACTIVATION = 0.35, 0.15
"""From which a hashtag's own words are about the draft."""
LIKE_SIMILARITY, LIKE_COSINE = 0.15, 0.5
"""From which a post is like the draft, by its terms and by its vector."""
UNLIKE_COSINE = 0.25
RIVAL_COSINE = 0.4
"""From which two names are of one kind, such as two countries."""
PLAIN_PROMISE = 0.8
SIGNATURE_SHARE = 0.5
EVENT_DAYS, AFTERMATH_DAYS = 14, 30


@compiled
def review(
    lists: Shortlists, chances: Floats, tone: ToneModel, depth: int, cut_off: float
) -> tuple[Ints, Records]:
    """Each draft's best candidates: at least `depth`, and up to the first one under the cut-off.

    The verdicts of all drafts come end to end, after the offsets at which each begins.
    """
    offsets, verdicts = np.zeros(len(chances) + 1, np.int64), np.empty(chances.size, VERDICT)
    total = 0
    for number in range(len(chances)):
        sizes, chance, summary = lists.sizes[number], chances[number], lists.summaries[number]
        candidates, of_draft = lists.candidates[number, : sizes.all], lists.draft_features[number]
        grave = is_grave(tone, summary)
        if of_draft.posts:
            for column in range(sizes.known, sizes.all):
                chance[column] *= NEW_TAG_CALIBRATION
        _prefer_own(candidates, sizes.known, chance)
        while total - offsets[number] < depth or -verdicts[total - 1].loss >= cut_off:
            column, best = pop_best(chance)
            if column == NONE:
                break
            candidate, features = candidates[column], lists.features[number, column]
            verdict = verdicts[total]
            _name_source(verdict, candidate)
            is_habit = candidate.tag != NEW and not _is_about_draft(features, of_draft)
            verdict.loss = -best
            verdict.kind = (
                HABIT_KIND if is_habit else NEW_KIND if verdict.tag == NEW else TOPIC_KIND
            )
            verdict.is_held_back = (
                _jars(tone, grave, candidate, features, is_habit)
                or _has_retired(features, summary)
                or (candidate.tag != NEW and _names_another_subject(features, of_draft, summary))
            )
            total += 1
        offsets[number + 1] = total
    return offsets, verdicts[:total]


@compiled_in_place
def _name_source(verdict: Record, candidate: Record) -> None:
    verdict.tag, verdict.hashtag = candidate.tag, candidate.hashtag
    verdict.is_phrase, verdict.unspaced_word = candidate.phrase != NONE, candidate.unspaced_word
    verdict.start, verdict.end = candidate.start, candidate.end


@compiled_in_place
def _prefer_own(candidates: Records, known: int, chances: Floats) -> None:
    """A new hashtag yields its place to the likeliest of the user's that names the same concept."""
    for new in range(known, len(candidates)):
        best, concept = NONE, candidates[new].concept
        for own in range(known if concept != NONE else 0):
            if candidates[own].concept == concept and (
                best == NONE or chances[own] > chances[best]
            ):
                best = own
        if best != NONE:
            chances[best], chances[new] = max(chances[best], chances[new]), 0


@compiled_in_place
def _is_about_draft(features: Record, of_draft: Record) -> bool:
    """A hashtag on most of the author's posts is about the draft only if its own words are."""
    if _names_draft(features):
        return True
    has_like_words = features.nearest >= LIKE_SIMILARITY or (
        features.term_best >= 0.3 and features.terms_met >= 0.2
    )
    # Where the words have vectors, those tell whether the shared ones are more than "my" and "the".
    has_no_vectors = not of_draft.is_english or of_draft.known_words < 1
    has_like_words &= has_no_vectors or features.best_cosine >= UNLIKE_COSINE
    return not _is_signature(features, of_draft) and (
        has_like_words or features.best_cosine >= LIKE_COSINE
    )


@compiled_in_place
def _is_signature(features: Record, of_draft: Record) -> bool:
    if of_draft.own_posts:
        return features.own_uses_100_posts >= SIGNATURE_SHARE * (min(100, of_draft.own_posts) + 2)
    return features.uses_100_posts >= SIGNATURE_SHARE * (min(100, of_draft.posts) + 2)


@compiled_in_place
def _names_another_subject(features: Record, of_draft: Record, summary: Record) -> bool:
    """Whether it is a known topic's, and the draft plainly names a different one.

    Shared words mislead then: "Day 1 in Seoul" is like the posts from Tokyo, and not `#Japan`.
    """
    is_unreached = features.customary_rank > 0 and not (features.activation or features.resemblance)
    if not is_unreached or features.phrase_words or _is_signature(features, of_draft):
        return False
    is_rival = (
        features.topic_is_name
        and summary.name_promise >= PLAIN_PROMISE
        and features.word_cosine >= RIVAL_COSINE
    )
    is_unlike = max(features.name_cosine, features.mean_cosine) < UNLIKE_COSINE
    return is_rival or (summary.subject_promise >= PLAIN_PROMISE and is_unlike)


@compiled_in_place
def _names_draft(features: Record) -> bool:
    is_spelled = features.phrase_words > 0 or features.letters_in_draft >= 0.5
    return (
        is_spelled or features.name_cosine >= NAME_COSINE or features.activation >= NAME_ACTIVATION
    )


@compiled_in_place
def _has_retired(features: Record, summary: Record) -> bool:
    """Whether its time has passed, unless the draft brings it up.

    One that names a past year retires unless it was used lately, in this year. An event's was used
    for a fortnight at most, in an archive that shows other times, and retires a month later.
    """
    days_unused = features.days_since_last + summary.days_past_clock
    if features.names_past_year:
        is_alive = days_unused < min(summary.days_into_year, 2 * AFTERMATH_DAYS)
        return not (is_alive or features.phrase_words > 0)
    is_event = 0 < features.days_since_first - features.days_since_last < EVENT_DAYS
    days_before = summary.archive_days - features.days_since_first
    days_after = features.days_since_last - summary.idle_days
    is_over = days_unused > AFTERMATH_DAYS and max(days_before, days_after) > AFTERMATH_DAYS
    is_brought_up = _names_draft(features) or features.nearest >= 2 * LIKE_SIMILARITY
    return is_event and is_over and not is_brought_up


@compiled_in_place
def _jars(
    tone: ToneModel, grave: bool, candidate: Record, features: Record, is_habit: bool
) -> bool:
    """Grave news takes only grave topics, and the user's sober hashtags that are about it.

    A grave topic's hashtag is offered anew only if words of the draft lead to it.
    """
    if candidate.tone == GRAVE:
        return candidate.tag == NEW and features.activation < NAME_ACTIVATION
    if not grave:
        return False
    return (
        candidate.tag == NEW or is_habit or candidate.tone == CHEERY or is_cheery(tone, candidate)
    )
