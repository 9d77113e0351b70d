"""The most used hashtags, whatever the draft says."""

from collections.abc import Sequence

import numpy as np

from kg_hashtag.methods.base import Drafts, Method, Scores


class Popular(Method):
    """Scores are each hashtag's weight over that of all, with crowded posts damped."""

    def score(self, drafts: Drafts, depth: int) -> list[Scores]:
        index = self.corpus.index
        tags, keys = index.post_tags.items.values, index.tags.names
        weights = index.tag_weights()[index.use_post.values]
        counts, counted = np.zeros(len(keys)), 0
        at_horizon: dict[int, Scores] = {}
        for horizon in np.unique(drafts.horizons).tolist():
            new = slice(counted, index.uses_before(horizon))
            np.add.at(counts, tags[new], weights[new])
            counted, used = new.stop, counts[counts > 0]
            lowest = np.sort(used)[-depth:].min(initial=np.inf)
            total = used.sum()
            best = (counts >= lowest).nonzero()[0].tolist()
            at_horizon[horizon] = {keys[tag]: float(counts[tag] / total) for tag in best}
        return [at_horizon[horizon] for horizon in drafts.horizons.tolist()]

    def explain(self, draft: Drafts, keys: Sequence[str]) -> list[list[str]]:
        index, horizon = self.corpus.index, int(draft.horizons[0])
        limit = index.uses_before(horizon)
        counts = [len(index.tag_uses.before(tag, limit)) for tag in index.tags.find(keys).tolist()]
        return [[f"Used in {count:,} of {horizon:,} tagged posts."] for count in counts]
