"""Drafts from outside an archive. Without them, a model believes that every draft is on topic."""

from collections.abc import Iterator, Sequence
from importlib import resources
from typing import NamedTuple

import numpy as np

from kg_hashtag.index.index import Index
from kg_hashtag.records.moments import DAY
from kg_hashtag.text.hashtags import key_of
from kg_hashtag.training.archives import TaggedPost
from kg_hashtag.training.questions import UNDATED_DRAFT, Draft, before_closing_tags

FAVOURITES = 3
FAVOURITE_CHANCE, FITTING_CHANCE = 0.6, 0.3
"""That its author would use one of a labelled draft's first hashtags, or one of the others."""
ADOPTION = 0.4
VALIDATION_PART = 6
LEAST_WORDS = 3
MOST_ARCHIVE_POSTS = 300


class Labelled(NamedTuple):
    """A model-written draft, with the hashtags that fit it, the best first."""

    text: str
    tags: list[str]

    @property
    def draft(self) -> Draft:
        truth: dict[str, float] = {}
        for place, key in reversed(list(enumerate(map(key_of, self.tags)))):
            # A label gives either the singular or the plural, and means both.
            truth |= dict.fromkeys((f"{key}s", key.removesuffix("s")), FITTING_CHANCE)
            truth[key] = FAVOURITE_CHANCE if place < FAVOURITES else FITTING_CHANCE
        return Draft(self.text, truth)


def labelled_rows(name: str) -> list[list[str]]:
    text = (resources.files(__package__) / "labelled" / name).read_text(encoding="utf-8")
    return [line.split("\t") for line in text.splitlines() if not line.startswith("#")]


def labelled_drafts() -> tuple[list[Labelled], list[Labelled]]:
    """Those to train on, and those to tune on."""
    drafts = [Labelled(text, tags.split()) for text, tags in labelled_rows("fitting.tsv")]
    kept = [draft for at, draft in enumerate(drafts) if at % VALIDATION_PART]
    return kept, drafts[::VALIDATION_PART]


def real_drafts(posts: Sequence[TaggedPost]) -> list[Draft]:
    drafts = filter(None, map(before_closing_tags, posts))
    return [draft for draft in drafts if len(draft.text.split()) >= LEAST_WORDS]


def draw(pools: Sequence[Sequence[Draft]], random: np.random.Generator) -> Draft:
    pool = pools[int(random.integers(len(pools)))]
    return pool[int(random.integers(len(pool)))]


def as_asked_of(draft: Draft, index: Index, horizon: int) -> Draft:
    """People with hashtags of their own are slower to take up new ones than the draft's author."""
    truth = draft.truth.items()
    return draft._replace(
        truth={
            key: chance * (1 if index.is_used(key, horizon) else ADOPTION) for key, chance in truth
        }
    )


def mixed_archives(
    labelled: Sequence[Labelled], count: int, random: np.random.Generator
) -> Iterator[tuple[list[TaggedPost], list[Draft]]]:
    """Accounts of someone with a few interests, each with further drafts on those interests.

    Their drafts share few words with their posts, so only knowledge finds the right hashtags.
    """
    by_tag: dict[str, list[Labelled]] = {}
    for one in labelled:
        for tag in one.tags:
            by_tag.setdefault(tag, []).append(one)
    interests = [drafts for drafts in by_tag.values() if len(drafts) >= 4]
    for _ in range(count):
        chosen = random.choice(len(interests), int(20 ** random.random()) + 1)
        drafts = list({one.text: one for at in chosen for one in interests[at]}.values())
        drafts = [drafts[at] for at in random.permutation(len(drafts))[:MOST_ARCHIVE_POSTS]]
        written = max(1, int(len(drafts) * random.uniform(0.2, 0.8)))
        step, author = int(random.choice([0, 1, 3, 10]) * DAY), random.choice([None, "someone"])  # type: ignore[arg-type]
        signature = ["MyOwnSignature"] * (random.random() < 0.25)
        posts = []
        for row, one in enumerate(drafts[:written]):
            draft = one.draft
            used = [tag for tag in one.tags if random.random() < draft.truth[key_of(tag)]]
            tags = [*(used or one.tags[:1]), *signature]
            moment = UNDATED_DRAFT - (written - row) * step if step else 0
            posts.append(
                TaggedPost(row, moment, author, " #".join([one.text, *tags]), "\n".join(tags))
            )
        always = dict.fromkeys(map(key_of, signature), 1.0)
        yield posts, [Draft(one.text, {**one.draft.truth, **always}) for one in drafts[written:]]
