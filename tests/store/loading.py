"""Putting records into a store as if a file held them, and looking at the result."""

from datetime import UTC, datetime, timedelta

from kg_hashtag import Post
from kg_hashtag.store.ingest import BATCH_SIZE, Ingest
from kg_hashtag.store.posts import all_posts

NOON = datetime(2024, 5, 1, 12, 0, 7, tzinfo=UTC)
LATER = NOON + timedelta(hours=1)
TWEET = "1785640000000000001"
FULL = "The whole story of the river clean-up, told at length #rivers #volunteers"
FILLER = [Post(f"filler {number}", id=f"f{number}") for number in range(BATCH_SIZE)]


def take(recommender, source, *records):
    with recommender.corpus.store.writing() as write:
        ingest = Ingest(write)
        ingest.take(records, source)
    return ingest.report()


def stored(recommender):
    return list(all_posts(recommender.corpus.store))


def texts(recommender):
    return [post.text for post in stored(recommender)]


def tags(recommender):
    return {each.tag for each in recommender.complete("", k=100)}


def tweet(text, author="ann", created_at=NOON, id=TWEET, **more):
    return Post(text, author, created_at, id, has_platform_id=True, **more)
