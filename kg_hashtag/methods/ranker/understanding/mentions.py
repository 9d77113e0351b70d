"""Dictionary matching: the phrases of the draft that label a concept.

A phrase counts as written, and with its last word in its dictionary form.
"""

from kg_hashtag.knowledge.embeddings import (
    NO_WORD,
    PLURAL_S,
    Embeddings,
)
from kg_hashtag.knowledge.topic_graph import (
    TopicGraph,
    entry_of,
)
from kg_hashtag.methods.ranker.context import DraftArrays
from kg_hashtag.numeric.arrays import Floats, Records, record_type
from kg_hashtag.numeric.compiling import compiled_in_place
from kg_hashtag.numeric.hashing import EMPTY, FIRST_STATE, hash_on
from kg_hashtag.text.scanner import HASHTAG, WORD

LONGEST_LABEL = 4
MOST_MENTIONS = 2 * LONGEST_LABEL
"""That can start at one token."""
INNER_WEIGHT = 0.25
"""Of a label inside a longer one: a hot dog is hardly a dog."""

MENTION = record_type(
    [
        ("start", "i4"),  # among the batch's tokens
        ("end", "i4"),
        ("entry", "i4"),  # in the topic graph
        ("salience", "f4"),
        ("weight", "f4"),
        ("is_noun_form", "?"),  # as written, or a plural
    ]
)


@compiled_in_place
def find_mentions(
    words: Embeddings,
    graph: TopicGraph,
    drafts: DraftArrays,
    first: int,
    salience: Floats,
    mentions: Records,
) -> int:
    """Fill `mentions`, and return how many there are."""
    (bounds, letters), tokens, last = drafts.letters, drafts.tokens.values, first + len(salience)
    count = 0
    for start in range(first, last):
        state, all_salience = FIRST_STATE, 0.0
        for at in range(start, min(last, start + LONGEST_LABEL)):
            token, word = tokens[at], drafts.words[tokens[at]]
            is_hashtag = drafts.kinds[token] == HASHTAG
            if not (drafts.kinds[token] == WORD or (is_hashtag and at == start)):
                break
            if at > start and not drafts.continues[at] and bounds[token + 1] - bounds[token] > 2:
                break  # Punctuation ends a phrase, but not the apostrophe of "'s" or "'re".
            ends_in_s = (
                bounds[token + 1] > bounds[token] and letters[bounds[token + 1] - 1] == PLURAL_S
            )
            written = base = hash_on(state, letters, bounds[token], bounds[token + 1])
            if word != NO_WORD:
                lemma, (starts, all_letters) = words.bases[word], words.letters
                base = hash_on(state, all_letters, starts[lemma], starts[lemma + 1])
            elif ends_in_s:
                base = hash_on(state, letters, bounds[token], bounds[token + 1] - 1)
            state, all_salience = written, all_salience + salience[at - first]
            for form, key in enumerate((written, base)):
                entry = EMPTY if form and base == written else entry_of(graph, key)
                if entry != EMPTY and not _is_repeat(mentions[:count], entry):
                    mention = mentions[count]
                    mention.start, mention.end, mention.entry = start, at + 1, entry
                    mention.salience, mention.weight = all_salience, 1.0
                    mention.is_noun_form = key == written or ends_in_s
                    count += 1
            if is_hashtag:
                break
    for mention in mentions[:count]:
        for other in mentions[:count]:
            is_longer = other.end - other.start > mention.end - mention.start
            if is_longer and other.start <= mention.start and mention.end <= other.end:
                mention.weight = INNER_WEIGHT
    return count


@compiled_in_place
def _is_repeat(earlier: Records, entry: int) -> bool:
    found = False
    for mention in earlier:
        found |= mention.entry == entry
    return found
