"""Keyphrase extraction: the draft's own names and rare words become new hashtags.

promise = idf × min(letters, 8) × (1, or 2 for a name, or 3 for one that is surely a name)
"""

from kg_hashtag.methods.ranker.candidates.tally import add_candidate, is_listed
from kg_hashtag.methods.ranker.context import CASELESS, Context, DraftArrays
from kg_hashtag.methods.ranker.steps import NewTagSource
from kg_hashtag.numeric.arrays import Record
from kg_hashtag.numeric.compiling import compiled_in_place
from kg_hashtag.text.scanner import MENTION

MOST = 3
SHORTEST, LONGEST = 3, 40


@compiled_in_place
def _propose(context: Context, _column: int) -> None:
    sizes, candidates = context.sizes, context.candidates
    first = sizes.all
    for _ in range(MOST):
        best, most_promise = -1, 0.0
        for at, phrase in enumerate(context.phrases):
            promise = _promise(context.drafts, phrase)
            if promise > most_promise and not is_listed(candidates[:first], phrase.key):
                taken = False
                for other in candidates[first : sizes.all]:
                    taken |= other.phrase == at
                if not taken:
                    best, most_promise = at, promise
        if best < 0:
            return
        phrase = context.phrases[best]
        candidate = add_candidate(candidates, sizes, phrase.key)
        candidate.phrase = best
        candidate.start, candidate.end = phrase.start, phrase.start + phrase.words


@compiled_in_place
def _promise(drafts: DraftArrays, phrase: Record) -> float:
    token = drafts.tokens.values[phrase.start]
    # A caseless token may be a number, or a fragment of text written without spaces.
    is_whole = drafts.cases[token] != CASELESS or drafts.kinds[token] == MENTION
    fits = SHORTEST <= phrase.letters <= LONGEST
    if not (is_whole and fits and (phrase.is_name or phrase.words == 1)):
        return 0.0
    # A capital that opens a sentence is weaker proof of a name.
    surely_name = phrase.is_name and (drafts.continues[phrase.start] or phrase.words > 1)
    return phrase.idf * (1 + phrase.is_name + surely_name) * min(phrase.letters, 8)


SOURCE = NewTagSource(_propose, MOST, shown_by="phrase_words")
