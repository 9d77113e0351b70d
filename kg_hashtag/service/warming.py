"""Doing beforehand what the first request would otherwise wait for."""

from contextlib import suppress

from kg_hashtag.errors import GraphError
from kg_hashtag.numeric import jobs
from kg_hashtag.recommender import Recommender
from kg_hashtag.records.posts import Post

_DRAFT = "A first draft about coffee"


def warm_up(recommender: Recommender) -> None:
    """Open the index, and load the compiled loops that plain requests and changes need."""
    jobs.expect_many_jobs()
    with Recommender.temporary() as scratch:
        for number in range(2):
            scratch.add([Post(f"{_DRAFT} {number} #Coffee", "ann")])
            scratch.suggest(_DRAFT, "ann", min_score=0, explain=True)
        scratch.forget(author="ann")
        scratch.suggest(_DRAFT)
    # A replica starts even if Neo4j has no posts for it yet. Its callers are told why.
    with suppress(GraphError):
        catch_up(recommender)
        recommender.suggest(_DRAFT, explain=True)
        recommender.suggest(_DRAFT, settings={"effort": "low"})
        recommender.complete("c", _DRAFT)


def catch_up(recommender: Recommender) -> None:
    """With the store, and with all that is derived from it only when first asked for."""
    index = recommender.corpus.refresh()
    for vocabulary in (index.words, index.spellings):
        vocabulary.find([])
    recommender.suggest(_DRAFT)
