"""A popularity prior from outside the archive: how often people at large use each candidate.

Beside a word's own frequency this is its keyphraseness, which tells `#Coffee` from `#Knee`.
"""

from kg_hashtag.knowledge.customs import EVERYDAY, LABELLED
from kg_hashtag.methods.ranker.context import Context
from kg_hashtag.methods.ranker.steps import COUNT, FeatureGroup
from kg_hashtag.numeric.compiling import compiled_step
from kg_hashtag.numeric.hashing import EMPTY, slot_of


@compiled_step
def _measure(context: Context, _column: int) -> None:
    slots, keys, uses = context.customs.slots, context.customs.keys, context.customs.uses
    for row in range(context.sizes.all):
        at, features = (
            slots[slot_of(slots, keys, context.candidates[row].key)],
            context.features[row],
        )
        if at != EMPTY:
            features.everyday_uses, features.labelled_uses = uses[at, EVERYDAY], uses[at, LABELLED]


GROUP = FeatureGroup(_measure, {"everyday_uses": COUNT, "labelled_uses": COUNT})
