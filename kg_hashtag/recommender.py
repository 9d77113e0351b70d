"""The library's front door."""

from kg_hashtag.verbs.collections import CollectionVerbs
from kg_hashtag.verbs.feeds import FeedVerbs
from kg_hashtag.verbs.graph import GraphVerbs
from kg_hashtag.verbs.knowledge import KnowledgeVerbs
from kg_hashtag.verbs.suggesting import SuggestingVerbs
from kg_hashtag.verbs.tags import TagVerbs


class Recommender(
    FeedVerbs, SuggestingVerbs, TagVerbs, GraphVerbs, KnowledgeVerbs, CollectionVerbs
):
    """A data folder of posts, and every question that can be asked of it.

        with Recommender("folder") as recommender:
            recommender.load("archive.zip")
            recommender.suggest("A draft that needs hashtags")

    Threads may share one, and several processes may open the same folder.
    """
