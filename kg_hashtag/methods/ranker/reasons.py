"""Why the ranker suggests a hashtag, in plain words and from counts that a reader can check."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.index import Index
from kg_hashtag.index.terms import PAIR, STEM, terms_of
from kg_hashtag.knowledge.words import STOP_WORDS
from kg_hashtag.methods.base import Drafts
from kg_hashtag.methods.ranker.pipeline import Shortlists
from kg_hashtag.numeric.arrays import Ints, Record
from kg_hashtag.store.posts import posts_at
from kg_hashtag.text.folding import fold
from kg_hashtag.text.scanner import HASHTAG, HOST

MOST_TERMS = 3
NEWEST_POSTS = 1_000
LEAST_SHARE, LEAST_LIFT = 0.05, 2
LEAST_OF_BEST = 0.5
"""A term is named only if it is at least this telling, beside the most telling one."""
LEAST_SIMILARITY = 0.08
QUOTE_CHARACTERS = 90


class Term(NamedTuple):
    words: tuple[str, ...]
    frequency: int
    posts: Ints
    """Its newest posts before the draft."""


def reasons(
    corpus: Corpus, draft: Drafts, lists: Shortlists, keys: Sequence[str]
) -> list[list[str]]:
    """For a batch of one draft."""
    index, horizon = corpus.index, int(draft.horizons[0])
    terms = list(_known_terms(index, draft))
    known = lists.candidates["tag"][0, : lists.sizes["known"][0]]
    columns = {tag: column for column, tag in enumerate(known.tolist())}
    explained = []
    for tag in index.tags.find(keys).tolist():
        posts = index.use_post.values[index.tag_uses.before(tag, index.uses_before(horizon))]
        if not len(posts):
            explained.append(["A new hashtag, made from the draft's own words."])
            continue
        sentences = list(_from_terms(terms, posts, horizon))
        if (column := columns.get(tag)) is not None:
            features, about = lists.features[0, column], lists.draft_features[0]
            sentences += _from_spelling(features)
            sentences += _from_nearest(
                corpus, features, lists.candidates[0, column]["nearest_post"]
            )
            sentences += _from_habit(features, about)
            sentences += _from_trend(features, about)
        explained.append(sentences or [f"Used in {len(posts):,} of {horizon:,} tagged posts."])
    return explained


def _known_terms(index: Index, draft: Drafts) -> Iterator[Term]:
    tokens, terms = draft.tokens, terms_of(draft.tokens)
    previous = word = ""
    for key, kind, at in zip(
        terms.keys.tolist(), terms.kinds.tolist(), terms.tokens.tolist(), strict=True
    ):
        spelling = tokens.spellings[tokens.rows.values[at]]
        if kind < PAIR and kind not in (HASHTAG, HOST):
            previous, word = word, spelling
        posts = index.term_posts.before(key, int(draft.horizons[0]))
        words = (previous, word) if kind == PAIR else ("#" * (kind == HASHTAG) + spelling,)
        # Stop words count a little in the score, but would convince no reader.
        if len(posts) and kind != STEM and not STOP_WORDS.issuperset(map(fold, words)):
            yield Term(words, len(posts), posts[-NEWEST_POSTS:])


def _from_terms(terms: list[Term], tag_posts: Ints, horizon: int) -> Iterator[str]:
    telling = []
    for term in terms:
        places = tag_posts.searchsorted(term.posts).clip(max=len(tag_posts) - 1)
        together = np.count_nonzero(tag_posts[places] == term.posts)
        share = together / len(term.posts)
        # A common word meets most hashtags by chance, and must do far better to be a reason.
        by_chance = max(len(tag_posts), term.frequency) / horizon
        if share >= max(LEAST_SHARE, min(1, LEAST_LIFT * by_chance)):
            telling.append((together / (len(term.posts) + 2), together, term))
    quoted: list[str] = []
    used_words: set[str] = set()
    telling.sort(key=lambda entry: (-entry[0], len(entry[2].words)))
    for strength, together, term in telling:
        if len(quoted) == MOST_TERMS or strength < LEAST_OF_BEST * telling[0][0]:
            break
        if used_words.isdisjoint(term.words):
            used_words.update(term.words)
            quoted.append(f"“{' '.join(term.words)}” ({together:,} of {len(term.posts):,} posts)")
    if quoted:
        yield f"It has come with {', '.join(quoted)}."


def _from_spelling(features: Record) -> Iterator[str]:
    if features["phrase_words"]:
        yield "The draft spells it out."
    elif features["letters_in_draft"] >= 0.5:
        yield "The draft spells out much of it."


def _from_nearest(corpus: Corpus, features: Record, post: int) -> Iterator[str]:
    if features["nearest"] >= LEAST_SIMILARITY:
        [found] = posts_at(corpus.store, [corpus.index.post_row.values[post]])
        quote = " ".join(found.text.split())
        if len(quote) > QUOTE_CHARACTERS:
            quote = quote[: QUOTE_CHARACTERS - 1].rstrip() + "…"
        date = f" of {found.created_at:%Y-%m-%d}" if found.created_at else ""
        yield f"A similar post{date} has it: “{quote}”"


def _from_habit(features: Record, about: Record) -> Iterator[str]:
    for window, uses in [
        (10, features["own_uses_10_posts"]),
        (about["own_posts"], features["own_uses"]),
    ]:
        if uses:
            posts = int(min(window, about["own_posts"]))
            yield f"The author used it in {int(uses):,} of their last {posts:,} tagged posts."
            return


def _from_trend(features: Record, about: Record) -> Iterator[str]:
    """Only what stands out from the hashtag's usual share of posts."""
    usual = features["uses"] / about["posts"]
    for span in ("hour", "day", "week"):
        uses, posts = int(features[f"uses_{span}"]), int(about[f"posts_{span}"])
        if uses > 1 and uses / posts > 2 * usual:
            yield f"Trending: in {uses:,} of the {posts:,} tagged posts of the last {span}."
            return
    if features["uses_year_ago"] > max(1, features["uses"] / 5):
        yield f"It was used {int(features['uses_year_ago']):,} times on these days a year ago."
