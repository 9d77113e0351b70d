"""Keyphrase extraction: the draft's own names and key words become new hashtags, in any language.

    keyness = idf × min(letters, 8) × salience × (1, or 2 for a name, or 3 for one that surely is)

Stop words are left out, and so are English words that are neither names nor nouns. A script without
spaces offers the words that `text/unspaced.py` finds.
"""

from kg_hashtag.knowledge.embeddings import NO_WORD
from kg_hashtag.knowledge.language import CONTENT_WORD
from kg_hashtag.methods.ranker.candidates.tally import add_candidate, is_listed, without_plural
from kg_hashtag.methods.ranker.context import FRAGMENT, Context
from kg_hashtag.methods.ranker.steps import NewTagSource
from kg_hashtag.numeric.arrays import Record
from kg_hashtag.numeric.byte_vectors import add_vector, take_direction
from kg_hashtag.numeric.compiling import compiled_in_place, compiled_step
from kg_hashtag.numeric.hashing import FIRST_STATE, hash_on
from kg_hashtag.numeric.top_k import pop_best
from kg_hashtag.text.scanner import MENTION

MOST = 4
SHORTEST, LONGEST = 3, 40
LEAST_NOUN_SHARE = 0.4
UNSPACED_KEYNESS = 4.0
"""For each letter of such a word."""


@compiled_step
def _propose(context: Context, _column: int) -> None:
    drafts, sizes, offer_scores = context.drafts, context.sizes, context.offer_scores
    phrases = context.phrases[: len(offer_scores) // 2]
    for at, phrase in enumerate(phrases):
        offer_scores[at] = _keyness(context, phrase)
    first_word, end_word = (
        drafts.first_unspaced[context.query.number],
        drafts.first_unspaced[context.query.number + 1],
    )
    words = min(end_word - first_word, len(offer_scores) // 2)
    bounds, letters = drafts.unspaced_letters
    for at in range(words):
        word = first_word + at
        offer_scores[len(phrases) + at] = UNSPACED_KEYNESS * (bounds[word + 1] - bounds[word])

    end = sizes.all + MOST
    while sizes.all < end:
        best, _ = pop_best(offer_scores[: len(phrases) + words])
        if best < 0:
            return
        word = first_word + best - len(phrases)
        is_phrase = best < len(phrases)
        key = (
            phrases[best].key
            if is_phrase
            else hash_on(FIRST_STATE, letters, bounds[word], bounds[word + 1])
        )
        if is_listed(context.candidates[: sizes.all], key):
            continue
        candidate = add_candidate(context.candidates, sizes, key)
        if is_phrase:
            _make_of_phrase(context, candidate, best)
        else:
            candidate.unspaced_word = word - first_word


@compiled_in_place
def _keyness(context: Context, phrase: Record) -> float:
    drafts, salience = context.drafts, context.meaning.salience
    token, place = drafts.tokens.values[phrase.start], phrase.start - context.query.first_token
    fits = SHORTEST <= phrase.letters <= LONGEST and (
        drafts.cases[token] != FRAGMENT or drafts.kinds[token] == MENTION
    )
    is_content = phrase.words > 1 or drafts.stop_words[token] == CONTENT_WORD
    if not (fits and is_content and (phrase.is_name or phrase.words == 1)):
        return 0.0
    # A capital that opens a sentence is weaker proof of a name.
    surely_name = phrase.is_name and (drafts.continues[phrase.start] or phrase.words > 1)
    keyness = phrase.idf * (1 + phrase.is_name + surely_name) * min(phrase.letters, 8)
    if phrase.words > 1 or place >= len(salience):
        return keyness
    is_english_word = context.summary.is_english and drafts.words[token] != NO_WORD
    if (
        is_english_word
        and not surely_name
        and context.meaning.noun_shares[place] < LEAST_NOUN_SHARE
    ):
        return 0.0
    return keyness * max(0.5, salience[place])


@compiled_in_place
def _make_of_phrase(context: Context, candidate: Record, number: int) -> None:
    phrase, meaning, drafts = context.phrases[number], context.meaning, context.drafts
    candidate.phrase, state, (bounds, letters) = number, FIRST_STATE, drafts.letters
    candidate.start, candidate.end = phrase.start, phrase.start + phrase.words
    for at in range(candidate.start, candidate.end):
        candidate.singular_key = without_plural(state, drafts.letters, drafts.tokens.values[at])
        state = hash_on(
            state, letters, bounds[drafts.tokens.values[at]], bounds[drafts.tokens.values[at] + 1]
        )
        place = at - context.query.first_token
        if place < len(meaning.salience):
            add_vector(context.vector_sum, meaning.word_vectors[place], meaning.salience[place])
    take_direction(context.vector_sum, candidate.vector)


SOURCE = NewTagSource(_propose, MOST, shown_by="phrase_words")
