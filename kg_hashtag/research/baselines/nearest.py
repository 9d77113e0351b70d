"""The hashtags of similar posts, with older posts counting less: one ballot of the ranker."""

from collections.abc import Sequence
from itertools import islice

from kg_hashtag.index.corpus import Corpus
from kg_hashtag.methods.base import Drafts, Method, NoSettings, Scores
from kg_hashtag.methods.ranker.reasons import reasons
from kg_hashtag.methods.ranker.shortlist import EFFORTS, Shortlister, Shortlists


class Nearest(Method):
    """Scores are each hashtag's share of the similar posts' votes."""

    def __init__(self, corpus: Corpus, settings: NoSettings) -> None:
        super().__init__(corpus, settings)
        self._shortlister = Shortlister({"similar_day": 1})

    def score(self, drafts: Drafts, depth: int) -> list[Scores]:
        lists = self._shortlists(drafts, depth)
        filled = lists.filled()
        keys = lists.keys(self.corpus.index, drafts.tokens, filled)
        scored = zip(keys, lists.signals["prior"][filled].tolist(), strict=True)
        return [dict(islice(scored, count)) for count in lists.counts.tolist()]

    def explain(self, draft: Drafts, keys: Sequence[str]) -> list[list[str]]:
        return reasons(self.corpus, draft, self._shortlists(draft, len(keys)), keys)

    def _shortlists(self, drafts: Drafts, depth: int) -> Shortlists:
        effort = EFFORTS["normal"]
        effort = effort._replace(known_tags=max(depth, effort.known_tags), is_thorough=False)
        return self._shortlister(self.corpus.index, drafts, effort)
