"""Looking up the imported relations that make no hierarchy."""

from collections.abc import Sequence

import numpy as np

from kg_hashtag.knowledge.table import Table


def facts_about(table: Table, concept: int, reverse: bool = False) -> dict[str, list[int]]:
    """By predicate, the concepts that this one or an equivalent points to, or else from."""
    sources, predicates, targets = table.facts
    near, far = table.representatives[[targets, sources] if reverse else [sources, targets]]
    is_about = (near == concept) & (far != concept)
    found: dict[str, list[int]] = {}
    for predicate, other in zip(predicates[is_about].tolist(), far[is_about].tolist(), strict=True):
        found.setdefault(table.predicates[predicate].name, []).append(other)
    return dict(sorted(found.items()))


def facts_among(table: Table, concepts: Sequence[int]) -> list[tuple[int, str, int]]:
    """From, predicate, to; by position among the concepts. Of equal ones the first is named."""
    places = {concept: place for place, concept in reversed([*enumerate(concepts)])}
    ends = table.representatives[[table.facts.sources, table.facts.targets]]
    is_among = np.isin(ends, concepts).all(axis=0) & (ends[0] != ends[1])
    rows = zip(*ends[:, is_among].tolist(), table.facts.predicates[is_among].tolist(), strict=True)
    return sorted({(places[a], table.predicates[at].name, places[b]) for a, b, at in rows})
