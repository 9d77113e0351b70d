"""The corpora that an evaluation builds and throws away."""

import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from kg_hashtag.index.corpus import Corpus
from kg_hashtag.records.knowledge import Ontology
from kg_hashtag.records.limits import MAX_POST_CHARACTERS, MAX_TAGS_PER_POST
from kg_hashtag.records.posts import LoadReport, Post, Record
from kg_hashtag.store import knowledge
from kg_hashtag.store.database import FILE_NAME, Store
from kg_hashtag.store.ingest import Ingest

CAMPAIGN_TAGS = 10
TAGS_ADDED = 3

Imports = Sequence[tuple[Ontology, bytes]]
"""Ontologies and word vectors, as a store keeps them."""


def imports_in(folder: Path) -> Imports:
    if not (folder / FILE_NAME).exists():
        return []
    with closing(Store(folder)) as store, store.reading():
        reports = knowledge.reports(store)
        return [(one, knowledge.contents(store, one.kind)[one.name]) for one in reports]


@contextmanager
def temporary_corpus(
    records: Iterable[Record], imports: Imports
) -> Iterator[tuple[Corpus, LoadReport]]:
    with closing(Corpus(None)) as corpus:
        with corpus.store.writing() as write:
            for ontology, content in imports:
                knowledge.put(write, ontology, content)
            ingest = Ingest(write)
            ingest.take(records, source="evaluation")
        corpus.refresh()
        yield corpus, ingest.report()


def with_spam(posts: Sequence[Post], share: float, visible: int, seed: int) -> list[Post]:
    """Add some of a campaign's hashtags to this share of the posts.

    The campaign is drawn from the first `visible` posts, so that no hashtag is seen early.
    """
    generator = random.Random(seed)
    known = sorted({tag for post in posts[:visible] for tag in post.tags or ()})
    campaign = generator.sample(known, min(CAMPAIGN_TAGS, len(known)))

    def spoiled(post: Post) -> Post:
        added = generator.choices(campaign, k=TAGS_ADDED)
        text = " #".join([post.text, *added])[:MAX_POST_CHARACTERS]
        return replace(post, text=text, tags=(*(post.tags or ()), *added)[:MAX_TAGS_PER_POST])

    return [spoiled(post) if known and generator.random() < share else post for post in posts]
