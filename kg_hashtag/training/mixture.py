"""What the ranker is trained on: which archives are asked which drafts, and how often."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

import numpy as np

from kg_hashtag.index.index import Index
from kg_hashtag.index.topics import built_in_topics
from kg_hashtag.methods.ranker.pipeline import EFFORTS
from kg_hashtag.records.moments import DAY
from kg_hashtag.training.archives import TaggedPost, reshaped, single_authors, with_flood
from kg_hashtag.training.examples import Examples, Replay, index_of
from kg_hashtag.training.invented import World
from kg_hashtag.training.questions import NO_AUTHOR, UNDATED_DRAFT, Draft, Question, question_of
from kg_hashtag.training.strangers import (
    Labelled,
    as_asked_of,
    draw,
    labelled_drafts,
    mixed_archives,
    real_drafts,
)

SEED = 0
EXAMPLES_PER_ROOT_POST = 220
"""A corpus's examples grow with the root of its size, so that no large one drowns the others."""
MOST_EXAMPLES = 70_000
FLOODS, FLOOD_SHARE, FLOODED_POSTS = 8, 0.03, 5_000
ACCOUNT_POSTS, MOST_STRETCHES = 300, 7
"""An account is replayed from several starts, as if it began there."""
AUTHORS = 50
"""How many of a corpus's authors are replayed as accounts."""
CORPUS_INLINE, ACCOUNT_INLINE = 0.05, 0.8
CORPUS_STRANGERS, AUTHOR_STRANGERS, ACCOUNT_STRANGERS = 0.03, 0.6, 1.0
"""Strangers' drafts, for each of the archive's own."""
STRANGERS_EACH = 80
AFTER_SILENCE = 0.3
"""The share of strangers' drafts that come long after the archive's last post."""
INVENTED_SHARE, QUESTIONS_PER_WORLD = 0.12, 5
MIXED_ARCHIVES, EMPTY_FOLDER_POSTS, EMPTY_FOLDER_REPEATS = 600, 10_000, 6


@dataclass
class Mixture:
    replay: Replay
    labelled: Sequence[Labelled]
    everyday: Sequence[Draft] = ()
    scale: float = 1
    """Below 1, it takes fewer examples from the corpora."""
    random: np.random.Generator = field(default_factory=lambda: np.random.default_rng(SEED))

    def of_corpus(self, posts: list[TaggedPost]) -> Iterator[Examples]:
        random = self.random
        budget = min(MOST_EXAMPLES, EXAMPLES_PER_ROOT_POST * math.sqrt(len(posts)), 2 * len(posts))
        budget *= self.scale
        for archive, share in reshaped(posts, random):
            asked = np.sort(random.permutation(len(archive))[: math.ceil(budget * share)])
            yield from self._replayed(archive, asked.tolist(), CORPUS_INLINE, CORPUS_STRANGERS, [])
        for account in single_authors(posts, ACCOUNT_POSTS, int(AUTHORS * self.scale), random):
            yield from self._replayed(
                account, range(len(account)), ACCOUNT_INLINE, AUTHOR_STRANGERS, []
            )
        for _ in range(FLOODS):
            end = int(random.integers(len(posts) // 2, len(posts)))
            count = math.ceil(budget * FLOOD_SHARE / FLOODS)
            yield from self._flooded(posts[max(0, end - FLOODED_POSTS) : end], count)
        chance = Random(int(random.integers(2**31)))
        for _ in range(int(budget * INVENTED_SHARE / QUESTIONS_PER_WORLD)):
            world = World(chance)
            index = index_of(world.archive())
            yield from self.replay(
                index, (world.question(len(index)) for _ in range(QUESTIONS_PER_WORLD))
            )

    def of_accounts(self, accounts: Sequence[list[TaggedPost]]) -> Iterator[Examples]:
        drafts = [real_drafts(posts[:ACCOUNT_POSTS]) for posts in accounts]
        for number, posts in enumerate(accounts):
            # As many of each, so that no busy account stands for all strangers.
            others = [
                draft
                for at, own in enumerate(drafts)
                if at != number
                for draft in own[:STRANGERS_EACH]
            ]
            yield from self._of_empty_folder(drafts[number])
            last_start = max(len(posts) - ACCOUNT_POSTS, len(posts) // 2)
            stretches = min(MOST_STRETCHES, 3 + len(posts) // ACCOUNT_POSTS)
            for start in np.linspace(0, last_start, stretches, dtype=int).tolist():
                stretch = posts[start : start + ACCOUNT_POSTS]
                asked = range(len(stretch))
                yield from self._replayed(
                    stretch, asked, ACCOUNT_INLINE, ACCOUNT_STRANGERS, [others] * 3
                )
            yield from self._flooded(posts[:ACCOUNT_POSTS], ACCOUNT_POSTS // 20)

    def of_newcomers(self) -> Iterator[Examples]:
        """An empty folder, and small accounts that are made of the labelled drafts."""
        drafts = self._labelled_drafts * EMPTY_FOLDER_REPEATS
        drafts += [
            self.everyday[at]
            for at in self.random.permutation(len(self.everyday))[:EMPTY_FOLDER_POSTS]
        ]
        yield from self._of_empty_folder(drafts)
        for posts, drafts in mixed_archives(self.labelled, MIXED_ARCHIVES, self.random):
            index, author = index_of(posts), posts[0].author
            asked = (as_asked_of(one, index, len(posts)) for one in drafts)
            yield from self.replay(
                index, (Question(one, author, UNDATED_DRAFT, len(posts)) for one in asked)
            )

    def _of_empty_folder(self, drafts: Iterable[Draft]) -> Iterator[Examples]:
        return self.replay(Index({}), (Question(one, None, UNDATED_DRAFT, 0) for one in drafts))

    def _replayed(
        self,
        posts: Sequence[TaggedPost],
        asked: Iterable[int],
        keeps_inline: float,
        strangers: float,
        pools: list[list[Draft]],
    ) -> Iterator[Examples]:
        index, random, questions = index_of(posts), self.random, []
        all_pools = [pool for pool in (*pools, self.everyday, self._labelled_drafts) if pool]
        for number in asked:
            question = question_of(posts[number], number, index, keeps_inline, random)
            questions.append(question)
            if random.random() < strangers:
                silence = int(2_000 ** random.random() * DAY) * (random.random() < AFTER_SILENCE)
                stranger = as_asked_of(draw(all_pools, random), index, question.horizon)
                questions.append(
                    question._replace(draft=stranger, moment=question.moment + silence)
                )
        return self.replay(index, questions)

    def _flooded(self, posts: Sequence[TaggedPost], count: int) -> Iterator[Examples]:
        """The archive's last posts, asked after a stranger has flooded it, and often by nobody."""
        kept = max(len(posts) - count, len(posts) // 2)
        archive, random = with_flood(posts[:kept], self.random), self.random
        index, moment = index_of(archive), archive[-1].moment
        questions = []
        for post in posts[kept:]:
            draft = question_of(post, 0, index, CORPUS_INLINE, random).draft
            author = None if random.random() < 5 * NO_AUTHOR else post.author
            questions.append(Question(draft, author, max(moment, post.moment), len(archive)))
        return self.replay(index, questions)

    @cached_property
    def _labelled_drafts(self) -> list[Draft]:
        return [one.draft for one in self.labelled]


def mixture_for(effort: str, everyday: Sequence[TaggedPost]) -> Mixture:
    replay = Replay(EFFORTS[effort], built_in_topics())
    return Mixture(replay, labelled_drafts()[0], real_drafts(everyday))
