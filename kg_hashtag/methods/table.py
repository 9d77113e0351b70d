"""Every method by name. Help, HTTP, evaluation and the contract tests all read this table."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from kg_hashtag.errors import InputError

if TYPE_CHECKING:
    from kg_hashtag.methods.base import Method


class Entry(NamedTuple):
    location: str
    """`module:Class` under `kg_hashtag`, imported only when the method is asked for."""
    summary: str


DEFAULT_METHOD = "ranker"
METHODS = {
    "ranker": Entry(
        "methods.ranker.method:Ranker",
        "a learned ranking of words, meaning, concepts, habit and trend",
    ),
    "paths": Entry(
        "research.extensions:ExtendedPaths", "decayed paths through the co-occurrence graph"
    ),
    "semantic": Entry(
        "methods.semantic.method:Semantic", "semantic networks, compared in eight layers"
    ),
    "popular": Entry("research.baselines.popular:Popular", "the most used hashtags"),
    "nearest": Entry("research.baselines.nearest:Nearest", "the hashtags of similar, recent posts"),
    "vote": Entry("research.baselines.word_by_word:Vote", "each word votes for its usual hashtags"),
    "sum": Entry("research.baselines.word_by_word:Sum", "summed co-occurrence counts"),
    "promo-vote": Entry(
        "research.baselines.word_by_word:PromoVote", "votes, weighted by rank and frequency"
    ),
    "promo-sum": Entry(
        "research.baselines.word_by_word:PromoSum", "sums, weighted by rank and frequency"
    ),
    "bayes": Entry(
        "research.baselines.word_by_word:PersonalisedBayes", "naive Bayes on words and author"
    ),
    "rules": Entry("research.baselines.rules:Rules", "association rules"),
    "rules-graph": Entry(
        "research.baselines.rules:RulesGraph", "association rules, widened by the graph"
    ),
    "tfidf": Entry("research.baselines.vector_space:TfIdf", "the nearest posts by TF-IDF cosine"),
    "hybrid": Entry(
        "research.baselines.vector_space:Hybrid", "cosine and WordNet on enriched vectors"
    ),
}


def method_class(name: str) -> "type[Method]":
    if name not in METHODS:
        raise InputError(f"There is no method {name!r}. Choose from: {', '.join(METHODS)}.")
    module, class_name = METHODS[name].location.split(":")
    return getattr(import_module(f"kg_hashtag.{module}"), class_name)
