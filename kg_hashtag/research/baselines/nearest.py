"""The hashtags of similar posts, with older posts counting less: one of the ranker's votes."""

from collections.abc import Sequence
from itertools import islice

from kg_hashtag.index.corpus import Corpus
from kg_hashtag.methods.base import Drafts, Method, NoSettings, Scores
from kg_hashtag.methods.ranker.pipeline import EFFORTS, QUICK_GROUPS, QUICK_SOURCES, Pipeline
from kg_hashtag.methods.ranker.reasons import reasons


class Nearest(Method):
    """Scores are each hashtag's share of the similar posts' votes."""

    def __init__(self, corpus: Corpus, settings: NoSettings) -> None:
        super().__init__(corpus, settings)
        effort = EFFORTS["normal"]._replace(
            finds_peers=False, vote_sources=QUICK_SOURCES, new_tag_sources=0, groups=QUICK_GROUPS
        )
        self._pipeline = Pipeline(effort, {"similar_day": 1})

    def score(self, drafts: Drafts, depth: int) -> list[Scores]:
        lists = self._pipeline(self.corpus.index, drafts, depth)
        filled = lists.filled()
        keys = lists.keys(self.corpus.index, drafts.tokens, filled)
        scored = zip(keys, lists.features["prior"][filled].tolist(), strict=True)
        return [dict(islice(scored, count)) for count in lists.sizes["all"].tolist()]

    def explain(self, draft: Drafts, keys: Sequence[str]) -> list[list[str]]:
        return reasons(
            self.corpus, draft, self._pipeline(self.corpus.index, draft, len(keys)), keys
        )
