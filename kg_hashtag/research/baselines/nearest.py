"""The hashtags of similar posts, with older posts counting less: one of the ranker's votes."""

from collections.abc import Sequence

from kg_hashtag.index.corpus import Corpus
from kg_hashtag.methods.base import Drafts, Method, NoSettings, Scores
from kg_hashtag.methods.ranker.pipeline import EFFORTS, NO_TOPICS, Pipeline
from kg_hashtag.methods.ranker.reasons import reasons


class Nearest(Method):
    """Scores are each hashtag's share of the similar posts' votes."""

    def __init__(self, corpus: Corpus, settings: NoSettings) -> None:
        super().__init__(corpus, settings)
        normal = EFFORTS["normal"]
        effort = EFFORTS["low"]._replace(
            reach=normal.reach, voters=normal.voters, known_tags=normal.known_tags
        )
        self._pipeline = Pipeline(effort, {"similar_day": 1})

    def score(self, drafts: Drafts, depth: int) -> list[Scores]:
        index = self.corpus.index
        lists = self._pipeline(index, NO_TOPICS, drafts, depth)
        return [
            dict(zip(lists.keys(index, NO_TOPICS, drafts, draft), priors, strict=False))
            for draft, priors in enumerate(lists.features["prior"].tolist())
        ]

    def explain(self, draft: Drafts, keys: Sequence[str]) -> list[list[str]]:
        lists = self._pipeline(self.corpus.index, NO_TOPICS, draft, len(keys))
        return reasons(self.corpus, NO_TOPICS, draft, lists, keys)
