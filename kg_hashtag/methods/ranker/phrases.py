"""A draft's words and phrases, as parts of known hashtags and as the makings of new ones."""

import numpy as np

from kg_hashtag.index.postings import span_before
from kg_hashtag.methods.ranker.views import CAPITAL, CASELESS, Archive, Batch, Draft
from kg_hashtag.numeric.arrays import Floats, Record, Records
from kg_hashtag.numeric.compiling import compiled, compiled_in_place
from kg_hashtag.numeric.hashing import FIRST_STATE, hash_on
from kg_hashtag.text.scanner import MENTION, WORD

SHORTEST_NEW_TAG, LONGEST_NEW_TAG = 3, 40

PHRASE = np.dtype(
    [
        ("key", "i8"),
        ("start", "i4"),  # a position in the batch's tokens
        ("words", "i4"),
        ("letters", "i4"),
        ("capitals", "i4"),
        ("rarity", "f4"),  # of its rarest word
        ("in_tags", "i4"),  # the uses of hashtags that it is part of
        ("is_name", "?"),  # a whole run of capitalised words
        ("is_candidate", "?"),  # it spells a shortlisted tag
    ],
    align=True,
)


@compiled
def find_phrases(
    archive: Archive, batch: Batch, draft: Draft, token_rarity: Floats, longest: int
) -> Records:
    """Single words, names, and any other phrase that is part of a known hashtag."""
    first, last = batch.tokens.offsets[draft.number], batch.tokens.offsets[draft.number + 1]
    tokens, (bounds, letters) = batch.tokens.values, batch.letters
    phrases = np.empty(longest * (last - first), PHRASE)
    count = 0
    for start in range(first, last):
        key, length, capitals, rarity = FIRST_STATE, 0, 0, 0.0
        opens_name = not (batch.continues[start] and batch.cases[tokens[start - 1]] == CAPITAL)
        for at in range(start, min(last, start + longest)):
            token, words = tokens[at], at - start + 1
            if batch.kinds[token] not in (WORD, MENTION):
                break
            key = hash_on(key, letters, bounds[token], bounds[token + 1])
            length += bounds[token + 1] - bounds[token]
            capitals += batch.cases[token] == CAPITAL and (at == start or batch.continues[at])
            rarity = max(rarity, token_rarity[at])
            name_goes_on = (
                at + 1 < last and batch.continues[at + 1] and batch.cases[tokens[at + 1]] == CAPITAL
            )
            is_name = capitals == words and opens_name and not name_goes_on
            first_use, last_use = span_before(archive.part_uses, key, draft.use_horizon)
            if length > 1 and (words == 1 or is_name or last_use > first_use):
                phrase = phrases[count]
                phrase.key, phrase.start, phrase.words, phrase.letters = key, start, words, length
                phrase.capitals, phrase.rarity, phrase.in_tags = (
                    capitals,
                    rarity,
                    last_use - first_use,
                )
                phrase.is_name, phrase.is_candidate = is_name, False
                count += 1
    return phrases[:count]


@compiled
def promise_as_new_tags(batch: Batch, phrases: Records) -> Floats:
    """A first guess, which favours rare, long words and names. Zero rules a phrase out."""
    promise = np.zeros(len(phrases), np.float32)
    for at in range(len(phrases)):
        phrase = phrases[at]
        token = batch.tokens.values[phrase.start]
        # A caseless token may be a number, or a fragment of text written without spaces.
        is_whole = batch.cases[token] != CASELESS or batch.kinds[token] == MENTION
        fits = SHORTEST_NEW_TAG <= phrase.letters <= LONGEST_NEW_TAG
        if is_whole and fits and not phrase.is_candidate and (phrase.is_name or phrase.words == 1):
            # A capital that opens a sentence is weaker proof of a name.
            surely_name = phrase.is_name and (batch.continues[phrase.start] or phrase.words > 1)
            promise[at] = (
                phrase.rarity * (1 + phrase.is_name + surely_name) * min(phrase.letters, 8)
            )
    return promise


@compiled_in_place
def describe_phrase(batch: Batch, phrase: Record, signal: Record) -> None:
    signal.letters, signal.phrase_words = phrase.letters, phrase.words
    signal.phrase_capitals = phrase.capitals / phrase.words
    signal.phrase_is_mention = batch.kinds[batch.tokens.values[phrase.start]] == MENTION
    signal.phrase_is_name = phrase.is_name
    signal.phrase_opens = not batch.continues[phrase.start]
    signal.phrase_rarity, signal.phrase_in_tags = phrase.rarity, phrase.in_tags
