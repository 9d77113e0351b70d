"""Every stage, cohesion, layer and weight of the semantic methods, each a flat setting."""

from dataclasses import asdict, dataclass, fields
from typing import Annotated, Literal

from msgspec import Meta

Share = Annotated[float, Meta(ge=0, le=1)]
Weight = Annotated[float, Meta(ge=0, le=1_000)]
"""Weights of one group are scaled to sum to 1, and 0 switches a member off."""
Power = Annotated[float, Meta(ge=0, le=4)]


@dataclass(frozen=True)
class Stages:
    """How a text becomes a network."""

    english_only: bool = False
    """Treat posts in other languages as empty."""
    concepts: Annotated[int, Meta(ge=1, le=100)] = 16
    """Only a text's heaviest concepts are used, which bounds the cost of a long one."""
    phrase_credit: Share = 0.5
    """What a phrase gains from each use of one of its words alone."""

    disambiguate: bool = True
    sense_window: Annotated[int, Meta(ge=0, le=50)] = 7
    sense_spelling: Share = 0.0
    """Above 0, the paper's disambiguator chooses, with this share of Jaro-Winkler in its score."""
    sense_prior: Weight = 0.15
    """How much it counts that a sense is common."""

    enrich: bool = True
    enrich_vectors: bool = True
    enrich_similar: bool = True
    enrich_map: bool = True
    enrich_wholes: bool = True
    additions: Annotated[int, Meta(ge=0, le=5)] = 3
    """Words from each list of each enrichment."""
    addition_weight: Share = 0.6

    selection: Literal["contribution", "cfidf", "none"] = "contribution"
    keep: Share = 0.8
    keep_originals: bool = True
    """Never drop a word of the text itself, or its parent: a rare word coheres with nothing."""
    cohesion_lexical: Weight = 0.25
    cohesion_semantic: Weight = 0.25
    cohesion_hierarchical: Weight = 0.25
    cohesion_cooccurrence: Weight = 0.25
    mu: Share = 0.5

    network: bool = True
    """Without it there are no liaison concepts and no relations."""
    path_length: Annotated[int, Meta(ge=0, le=6)] = 3

    def stages(self) -> "Stages":
        """Without the settings of any subclass: equal stages build equal networks."""
        return Stages(**{field.name: getattr(self, field.name) for field in fields(Stages)})


@dataclass(frozen=True)
class Retrieval(Stages):
    candidates: Annotated[int, Meta(ge=1, le=1_000)] = 200
    expand_query: bool = False
    """Weigh the draft's words by salience, and find substitutes for nouns that no post holds."""
    cosine_power: Power = 0.0
    """In ranking, a post's similarity is multiplied by this power of its network's cosine."""
    vote_power: Annotated[float, Meta(ge=0, le=20)] = 0.0
    """A post votes for its hashtags with this power of its similarity. 0: the closest wins."""


@dataclass(frozen=True)
class HybridWeights(Retrieval):
    hybrid_cosine: Weight = 1.0
    hybrid_information: Weight = 1.0
    hybrid_path: Weight = 1.0


@dataclass(frozen=True)
class SemanticSettings(HybridWeights):
    expand_query: bool = True
    cosine_power: Power = 0.25
    vote_power: Annotated[float, Meta(ge=0, le=20)] = 8.0
    coverage: Literal["draft", "post"] = "draft"
    """In ranking, the side whose words are matched in the other."""
    similarity: Literal["layers", "hybrid"] = "layers"
    # Fitted by `python -m benchmarks.semantic --fit`.
    layer_wordnet: Weight = 0.17
    layer_wikipedia: Weight = 0.17
    layer_semantics: Weight = 0.19
    layer_structural: Weight = 0.1
    layer_explicit: Weight = 0.04
    layer_implicit: Weight = 0.04
    layer_maps: Weight = 0.06
    layer_embedding: Weight = 0.24
    delta: Annotated[float, Meta(gt=0.5, le=1)] = 0.9
    """What a matched relation scores; one that is not matched scores the rest."""
    alpha: Share = 0.8
    """What a concept scores for having a map in the draft; one that is only on a map, the rest."""
    embedding_model: str | None = None
    """A folder or a Hugging Face name. Its vectors take the place of the shipped ones."""


@dataclass(frozen=True)
class HybridSettings(HybridWeights):
    selection: Literal["contribution", "cfidf", "none"] = "none"
    network: bool = False


@dataclass(frozen=True)
class TfIdfSettings(Retrieval):
    concepts: Annotated[int, Meta(ge=1, le=100)] = 100
    phrase_credit: Share = 0.0
    disambiguate: bool = False
    enrich: bool = False
    selection: Literal["contribution", "cfidf", "none"] = "none"
    network: bool = False


_SILENCED = {
    "disambiguate=false": ("sense_",),
    "enrich=false": ("enrich_", "additions"),
    "enrich=false network=false": ("addition_weight",),
    "enrich_map=false": ("enrich_wholes",),
    "selection=none": ("keep", "cohesion_", "mu"),
    "selection=cfidf": ("cohesion_", "mu"),
    "cohesion_cooccurrence=0": ("mu",),
    "network=false": ("path_length",),
    "similarity=layers": ("hybrid_",),
    "similarity=hybrid": ("layer_", "coverage", "delta", "alpha", "embedding_model"),
    "layer_explicit=0 layer_implicit=0": ("delta",),
    "layer_maps=0": ("alpha",),
    "layer_embedding=0": ("embedding_model",),
}
"""Choices, and how the names begin of the settings that do nothing beside them."""


def idle_settings(settings: Stages) -> dict[str, str]:
    """The settings that were changed in vain, each with the choice that silences it."""
    values = asdict(settings)
    chosen = {f"{name}={value}".lower().removesuffix(".0") for name, value in values.items()}
    return {
        field.name: choice
        for choice, silenced in _SILENCED.items()
        if chosen.issuperset(choice.split())
        for field in fields(settings)
        if field.name.startswith(silenced) and values[field.name] != field.default
    }


def shares(settings: Stages, group: str, names: tuple[str, ...]) -> dict[str, float]:
    """The weights `group_name`, scaled to sum to 1 unless all are 0."""
    weights = {name: getattr(settings, f"{group}_{name}") for name in names}
    total = sum(weights.values()) or 1
    return {name: weight / total for name, weight in weights.items()}
