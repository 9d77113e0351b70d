"""The experiments of Jaderyan and Khotanlou (2019)."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from kg_hashtag.evaluation.testbed import System
from kg_hashtag.methods.semantic.layers import LAYERS
from kg_hashtag.methods.semantic.settings import idle_settings
from kg_hashtag.methods.table import method_class
from kg_hashtag.records.evaluation import Plan, Protocol
from kg_hashtag.records.settings import parse_settings
from kg_hashtag.research.experiments.study import Chapter, Study, Trial, above, below, level

AS_PUBLISHED: dict[str, Any] = {
    "english_only": True,
    "sense_spelling": 0.5,
    "sense_prior": 0,
    "enrich_wholes": False,
    "keep_originals": False,
    "expand_query": False,
    "cosine_power": 0,
    "vote_power": 0,
}
"""The settings in which this product's defaults depart from the paper."""
PUBLISHED_LAYERS: dict[str, Any] = {f"layer_{name}": 1 for name in LAYERS} | {
    "layer_embedding": 0,
    "coverage": "post",
}
METHODS = ("semantic", "hybrid", "tfidf")
COHESIONS = ("cooccurrence", "semantic", "hierarchical", "lexical")
LAYER_GROUPS = {
    "no IC-structural": ("semantics", "structural"),
    "no maps": ("maps",),
    "no Wikipedia": ("wikipedia",),
    "no WordNet": ("wordnet",),
    "no relations": ("explicit", "implicit"),
}


def chapter(plan: Plan) -> Chapter:
    plan = replace(plan, protocol=Protocol.LEAVE_ONE_OUT)
    return Chapter(
        "Semantic networks",
        "Jaderyan and Khotanlou (2019), “Automatic Hashtag Recommendation in Social Networking and"
        " Microblogging Platforms Using a Knowledge-Intensive Content-based Approach”. The paper's"
        " settings under leave-one-out, with equal weights, since it publishes none.",
        [*_methods(plan), *_ablations(plan)],
    )


def _trial(plan: Plan, method: str = "semantic", **settings: Any) -> Trial:
    values = AS_PUBLISHED | (PUBLISHED_LAYERS if method == "semantic" else {}) | settings
    idle = idle_settings(parse_settings(method_class(method).Settings, values, method))
    return Trial(System(method, {name: values[name] for name in values if name not in idle}), plan)


def _methods(plan: Plan) -> Iterator[Study]:
    trial = partial(_trial, plan)
    trials = {method: trial(method) for method in METHODS}
    yield Study(
        "Methods",
        "The full method against its two baselines, which find and rank posts as it does.",
        trials,
        {
            "The full method beats Hybrid and TF-IDF": [
                *above("P@1", "semantic", "hybrid", "tfidf"),
                *above("R@5", "semantic", "hybrid", "tfidf"),
            ]
        },
        "lengths",
    )
    yield Study(
        "Time by stage",
        "Processor time for a query, with the networks of candidate posts that it is the first to"
        " meet. The paper has 56 ms for TF-IDF, 115 for Hybrid and 346 for the full method.",
        trials,
        {},
        "stages",
    )
    yield Study(
        "Enrichment",
        "Each method with and without the words that knowledge adds.",
        {
            "semantic enriched": trials["semantic"],
            "semantic plain": trial("semantic", enrich=False),
            "hybrid enriched": trials["hybrid"],
            "hybrid plain": trial("hybrid", enrich=False),
            "tfidf enriched": trial("tfidf", enrich=True),
            "tfidf plain": trials["tfidf"],
        },
        {
            f"Enrichment helps {method}": above("R@5", f"{method} enriched", f"{method} plain")
            for method in METHODS
        },
    )


def _ablations(plan: Plan) -> Iterator[Study]:
    trial = partial(_trial, plan)
    network_layers = _off("layer", "explicit", "implicit", "maps")
    yield Study(
        "Parts replaced",
        "Hybrid's similarity for the seven layers; CF-IDF for the contribution score; and vectors,"
        " enriched from WordNet and word vectors only, for the network.",
        {
            "full": trial(),
            "hybrid similarity": trial(similarity="hybrid"),
            "CF-IDF selection": trial(selection="cfidf"),
            "no network": trial(network=False, enrich_map=False, **network_layers),
        },
        {
            "The seven layers beat Hybrid's similarity": above("P@1", "full", "hybrid similarity"),
            "The contribution score selects better than CF-IDF": above(
                "R@5", "full", "CF-IDF selection"
            ),
            "The network beats plain vectors": above("R@5", "full", "no network"),
        },
    )
    yield Study(
        "Cohesions",
        "Concepts selected by one kind of cohesion alone.",
        {
            **{
                name: trial(**_off("cohesion", *(other for other in COHESIONS if other != name)))
                for name in COHESIONS
            },
            "CF-IDF selection": trial(selection="cfidf"),
        },
        {
            "Co-occurrence is the best cohesion": above("R@5", *COHESIONS),
            "Semantic and hierarchical cohesion beat lexical": below(
                "R@5", "lexical", "semantic", "hierarchical"
            ),
            "Lexical cohesion is about as good as CF-IDF": level(
                "R@5", "lexical", "CF-IDF selection"
            ),
        },
    )
    yield Study(
        "Layers",
        "One group of layers switched off, and the others scaled up to fill its weight.",
        {
            "full": trial(),
            **{label: trial(**_off("layer", *names)) for label, names in LAYER_GROUPS.items()},
        },
        {
            "The IC-structural layers matter most": below("R@5", "no IC-structural", "full")
            + below("R@5", *LAYER_GROUPS),
            "Concept maps matter more than the Wikipedia and WordNet layers": below(
                "R@5", "no maps", "no Wikipedia", "no WordNet"
            ),
        },
    )


def _off(group: str, *names: str) -> dict[str, Any]:
    return {f"{group}_{name}": 0 for name in names}
