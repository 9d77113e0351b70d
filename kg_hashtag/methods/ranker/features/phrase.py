"""Keyphrase features: the form and the place of the draft's phrase that spells each candidate."""

from kg_hashtag.methods.ranker.context import NONE, Context
from kg_hashtag.methods.ranker.steps import COUNT, FLAG, FeatureGroup
from kg_hashtag.numeric.compiling import compiled_step
from kg_hashtag.text.scanner import MENTION


@compiled_step
def _measure(context: Context, _column: int) -> None:
    drafts = context.drafts
    for row in range(context.sizes.all):
        candidate, features = context.candidates[row], context.features[row]
        if candidate.unspaced_word != NONE:
            word = drafts.first_unspaced[context.query.number] + candidate.unspaced_word
            bounds = drafts.unspaced_letters.offsets
            features.letters, features.phrase_words = bounds[word + 1] - bounds[word], 1
        for at, phrase in enumerate(context.phrases):
            if phrase.key == candidate.key and candidate.phrase in (NONE, at):
                features.letters, features.phrase_words = phrase.letters, phrase.words
                features.phrase_capitals = phrase.capitals / phrase.words
                first_token = drafts.tokens.values[phrase.start]
                features.phrase_is_mention = drafts.kinds[first_token] == MENTION
                features.phrase_is_name = phrase.is_name
                features.phrase_opens = not drafts.continues[phrase.start]
                features.phrase_idf, features.phrase_in_tags = phrase.idf, phrase.in_tags


GROUP = FeatureGroup(
    _measure,
    {
        "phrase_words": COUNT,
        "phrase_capitals": FLAG,
        "phrase_is_mention": FLAG,
        "phrase_is_name": FLAG,
        "phrase_opens": FLAG,  # a sentence or a line
        "phrase_idf": COUNT,
        "phrase_in_tags": COUNT,
    },
)
