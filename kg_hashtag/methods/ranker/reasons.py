"""Why the ranker suggests a hashtag, in plain words and from counts that a reader can check."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.display import display
from kg_hashtag.index.index import AUTHOR_SHIFT, Index
from kg_hashtag.index.terms import PAIR, STEM, terms_of
from kg_hashtag.index.topics import Topics
from kg_hashtag.knowledge.embeddings import NO_WORD, embeddings, word_numbers
from kg_hashtag.knowledge.sources import knowledge_of
from kg_hashtag.knowledge.words import STOP_WORDS, is_noise
from kg_hashtag.methods.base import Drafts
from kg_hashtag.methods.ranker.context import FRAGMENT, NONE, case_of
from kg_hashtag.methods.ranker.links import link_in_words
from kg_hashtag.methods.ranker.pipeline import Shortlists
from kg_hashtag.methods.ranker.review import LIKE_COSINE, LIKE_SIMILARITY, NAME_COSINE
from kg_hashtag.numeric.arrays import Ints, Record
from kg_hashtag.store.posts import posts_at
from kg_hashtag.text.scanner import HASHTAG, HOST, WORD
from kg_hashtag.text.tokens import Tokens, tokenise
from kg_hashtag.text.unspaced import unspaced_words

MOST_TERMS = 3
NEWEST_POSTS = 1_000
LEAST_SHARE, LEAST_LIFT = 0.05, 2
LEAST_OF_BEST = 0.5
"""A term is named only if it is at least this telling, beside the most telling one."""
LEAST_SALIENCE = 0.5
QUOTE_CHARACTERS = 90


class Term(NamedTuple):
    words: tuple[str, ...]
    posts: Ints
    """All that hold it, before the draft."""


def reasons(
    corpus: Corpus, topics: Topics, draft: Drafts, lists: Shortlists, keys: Sequence[str]
) -> list[list[str]]:
    """For a batch of one draft."""
    index, horizon = corpus.index, int(draft.horizons[0])
    terms, of_draft = list(_nameable_terms(index, draft)), lists.draft_features[0]
    listed = lists.keys(index, topics, draft, 0)
    explained = []
    for key in keys:
        tag = index.tags.numbers.get(key, NONE)
        posts = index.use_post.values[index.tag_uses.before(tag, index.uses_before(horizon))]
        sentences = list(_from_terms(terms, posts, horizon)) if len(posts) else []
        if key in listed:
            candidate, features = (
                lists.candidates[0, listed.index(key)],
                lists.features[0, listed.index(key)],
            )
            sentences = [
                *_from_knowledge(corpus, topics, draft, key, candidate, features),
                *sentences,
                *_from_like_post(corpus, candidate, features),
                *_from_habit(features, of_draft),
                *_from_trend(index, posts, horizon, features, of_draft),
            ]
        explained.append(sentences or [f"Used in {len(posts):,} of {horizon:,} tagged posts."])
    return explained


def _from_knowledge(
    corpus: Corpus, topics: Topics, draft: Drafts, key: str, candidate: Record, features: Record
) -> Iterator[str]:
    """What ties the hashtag's own words to the draft."""
    uses = _uses(corpus.index, draft, key)
    is_customary = features["customary_rank"] > 0
    if features["phrase_words"]:
        if uses:
            yield "The draft spells it out."
        elif is_customary:
            yield "The draft spells it out, and it is a customary hashtag."
        else:
            yield "A new hashtag, made from the draft's own words."
    elif features["activation"] or features["resemblance"]:
        knowledge = knowledge_of(corpus.store, corpus.revision)
        link = link_in_words(knowledge, topics.graph, draft.tokens, candidate)
        yield f"{link}, and {uses or 'this is one of its customary hashtags'}."
    elif features["letters_in_draft"] >= 0.5:
        yield "The draft spells out much of it."
    elif features["name_cosine"] >= NAME_COSINE or not uses:
        yield "Its words are close in meaning to the draft's."


def _uses(index: Index, draft: Drafts, key: str) -> str:
    """Such as "you tagged 12 posts #cat"; empty for a new hashtag."""
    tag, limit = index.tags.numbers.get(key, NONE), index.uses_before(int(draft.horizons[0]))
    author = int(index.author_numbers(draft.authors)[0])
    everyone = len(index.tag_uses.before(tag, limit))
    if not everyone:
        return ""
    own = everyone if len(index.authors.numbers) < 2 else 0
    if author >= 0:
        own = len(index.author_tag_uses.before(author << AUTHOR_SHIFT | tag, limit))
    [spelling] = display(index, [key], horizons=draft.horizons)
    if own:
        return f"you tagged {_posts(own)} #{spelling}"
    return f"#{spelling} is on {_posts(everyone)}"


def _nameable_terms(index: Index, draft: Drafts) -> Iterator[Term]:
    """Other terms count a little in the score, but would convince no reader."""
    tokens, terms, horizon = draft.tokens, terms_of(draft.tokens), int(draft.horizons[0])
    row, is_nameable = tokens.rows.values.tolist(), _nameable_tokens(tokens)
    for key, kind, at in zip(
        terms.keys.tolist(), terms.kinds.tolist(), terms.tokens.tolist(), strict=True
    ):
        named = row[at - (kind == PAIR) : at + 1]
        is_phrase = kind != PAIR or (
            tokens.continues[at] and tokens.kinds[named[0]] not in (HASHTAG, HOST)
        )
        if kind != STEM and is_phrase and all(is_nameable[token] for token in named):
            words = tuple("#" * (kind == HASHTAG) + tokens.spellings[token] for token in named)
            yield Term(words, index.term_posts.before(key, horizon))
    for word in unspaced_words(draft.texts[0]):
        keys = terms_of(tokenise([word])).keys.tolist()
        yield Term(
            (word,), reduce(np.intersect1d, (index.term_posts.before(key, horizon) for key in keys))
        )


def _nameable_tokens(tokens: Tokens) -> list[bool]:
    salience = embeddings().salience
    return [
        kind != WORD
        or not (
            word in STOP_WORDS
            or is_noise(word)
            or case_of(word[0]) == FRAGMENT
            or (number != NO_WORD and salience[number] < LEAST_SALIENCE)
        )
        for word, kind, number in zip(
            tokens.folded, tokens.kinds.tolist(), word_numbers(tokens).tolist(), strict=True
        )
    ]


def _from_terms(terms: list[Term], tag_posts: Ints, horizon: int) -> Iterator[str]:
    telling = []
    for words, all_posts in terms:
        posts = all_posts[-NEWEST_POSTS:]
        places = tag_posts.searchsorted(posts).clip(max=len(tag_posts) - 1)
        together = np.count_nonzero(tag_posts[places] == posts)
        # A common word meets most hashtags by chance, and must do far better to be a reason.
        by_chance = max(len(tag_posts), len(all_posts)) / horizon
        if together and together / len(posts) >= max(LEAST_SHARE, min(1, LEAST_LIFT * by_chance)):
            telling.append((together / (len(posts) + 2), words, together, len(posts)))
    quoted: list[str] = []
    used_words: set[str] = set()
    telling.sort(key=lambda entry: (-entry[0], len(entry[1])))
    for strength, words, together, count in telling:
        if len(quoted) == MOST_TERMS or strength < LEAST_OF_BEST * telling[0][0]:
            break
        if used_words.isdisjoint(words):
            used_words.update(words)
            quoted.append(f"“{' '.join(words)}” ({together:,} of {_posts(count)})")
    if quoted:
        yield f"It has come with {', '.join(quoted)}."


def _from_like_post(corpus: Corpus, candidate: Record, features: Record) -> Iterator[str]:
    by_terms, by_meaning = (
        features["nearest"] / LIKE_SIMILARITY,
        features["best_cosine"] / LIKE_COSINE,
    )
    if max(by_terms, by_meaning) >= 1:
        post = candidate["nearest_post" if by_terms > by_meaning else "closest_post"]
        [found] = posts_at(corpus.store, [corpus.index.post_row.values[post]])
        quote = " ".join(found.text.split())
        if len(quote) > QUOTE_CHARACTERS:
            quote = quote[: QUOTE_CHARACTERS - 1].rstrip() + "…"
        date = f" of {found.created_at:%Y-%m-%d}" if found.created_at else ""
        yield f"A similar post{date} has it: “{quote}”"


def _from_habit(features: Record, of_draft: Record) -> Iterator[str]:
    for window, uses in [
        (10, features["own_uses_10_posts"]),
        (of_draft["own_posts"], features["own_uses"]),
    ]:
        if uses:
            posts = int(min(window, of_draft["own_posts"]))
            yield f"You used it in {int(uses):,} of your last {_posts(posts, 'tagged ')}."
            return


def _from_trend(
    index: Index, tag_posts: Ints, horizon: int, features: Record, of_draft: Record
) -> Iterator[str]:
    """Only what stands out from the hashtag's usual share of posts, and never by borrowed dates."""
    is_dated = index.post_is_dated.values
    if not features["uses"] or not is_dated[tag_posts].all():
        return
    usual = features["uses"] / of_draft["posts"]
    for span in ("hour", "day", "week"):
        uses, posts = int(features[f"uses_{span}"]), int(of_draft[f"posts_{span}"])
        if uses > 1 and uses / posts > 2 * usual and is_dated[horizon - posts : horizon].all():
            yield f"Trending: in {uses:,} of the {posts:,} tagged posts of the last {span}."
            return
    if features["uses_year_ago"] > max(1, features["uses"] / 5):
        yield f"It was used {int(features['uses_year_ago']):,} times on these days a year ago."


def _posts(count: int, adjective: str = "") -> str:
    return f"{count:,} {adjective}post{'s' * (count != 1)}"
