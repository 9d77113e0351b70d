"""Small archives of made-up words, drawn from a wide range of simple rules.

Real posts never show the plainest cases: one text repeated, a hashtag on every post, topics loaded
one after another. A model that has not met them answers them wildly, and they are just what a
newcomer tries first.
"""

import random
import string
from typing import NamedTuple

from kg_hashtag.records.moments import DAY, SECOND
from kg_hashtag.text.hashtags import key_of
from kg_hashtag.training.archives import TaggedPost
from kg_hashtag.training.questions import Draft, Question

MOST_POSTS, MOST_TOPICS, MOST_AUTHORS = 3_000, 40, 40
START = 18_000 * DAY


class Topic(NamedTuple):
    words: list[str]
    tags: list[str]


class World:
    """One draw of the rules."""

    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self._words_per_topic = self._up_to(30)
        self._spelled_rate = self._rate(0.5)
        self._rivalry = self._rate(0.3)
        self._topics: list[Topic] = []
        for _ in range(self._up_to(MOST_TOPICS)):
            self._topics.append(self._topic())
        skew = chance.uniform(0, 2)
        self._popularity = [(rank + 1) ** -skew for rank in range(len(self._topics))]
        self._fillers = [self._word() for _ in range(self._up_to(300))]
        self._topic_words, self._filler_words = self._up_to(6), self._up_to(12) - 1
        self._is_numbered = chance.random() < 0.4
        self._authors = [self._word() for _ in range(self._up_to(MOST_AUTHORS))]
        self._has_authors = chance.random() < 0.6
        self._signatures = {author: self._word().title() for author in self._authors}
        self._signature_rate, self._loyalty = self._rate(0.3), self._rate(0.3)
        self._noise, self._second_tag_rate = self._rate(0.3), self._rate(0.5)
        self._step = chance.choice([0, 0, 1, int(SECOND * 10 ** chance.uniform(0, 6))])

    def archive(self) -> list[TaggedPost]:
        count = self._up_to(MOST_POSTS if self._chance.random() < 0.3 else 100) + 1
        posts = [self._post() for _ in range(count)]
        if self._chance.random() < 0.4:
            posts.sort(key=lambda post: post[2][0])
        return [
            TaggedPost(row, self._moment(row), author, " #".join([text, *tags]), "\n".join(tags))
            for row, (author, text, tags) in enumerate(posts)
        ]

    def question(self, posts: int) -> Question:
        """A further post, asked after the whole archive and often with fewer words."""
        chance = self._chance
        author, text, tags = self._post(is_brief=chance.random() < 0.4)
        moment = (self._moment(posts) or START) + chance.choice([0, self._up_to(2_000) * DAY])
        author = author if chance.random() < 0.6 else None
        return Question(Draft(text, dict.fromkeys(map(key_of, tags), 1.0)), author, moment, posts)

    def _post(self, *, is_brief: bool = False) -> tuple[str | None, str, list[str]]:
        chance = self._chance
        writer = chance.randrange(len(self._authors))
        author = self._authors[writer]
        topic, stray = chance.choices(self._topics, self._popularity, k=2)
        if chance.random() < self._loyalty:
            topic = self._topics[writer % len(self._topics)]
        words = chance.choices(topic.words, k=self._up_to(2) if is_brief else self._topic_words)
        words += chance.choices(self._fillers, k=0 if is_brief else self._filler_words)
        if self._words_per_topic > 3:
            chance.shuffle(words)
        if self._is_numbered and not is_brief:
            words.append(str(chance.randrange(10**6)))
        first, second = (stray if chance.random() < self._noise else topic).tags
        tags = [first, *[second] * (chance.random() < self._second_tag_rate)]
        if chance.random() < self._signature_rate:
            tags.append(self._signatures[author])
        return author if self._has_authors else None, " ".join(words), tags

    def _topic(self) -> Topic:
        words = [self._word() for _ in range(self._words_per_topic)]
        is_spelled = self._chance.random() < self._spelled_rate
        # Rival hashtags for the same words, which only their use can tell apart.
        if self._topics and self._chance.random() < self._rivalry:
            words, is_spelled = self._chance.choice(self._topics).words, False
        return Topic(words, [words[0] if is_spelled else self._word(), self._word()])

    def _moment(self, row: int) -> int:
        return START + row * self._step if self._step else 0

    def _word(self) -> str:
        return "".join(self._chance.choices(string.ascii_lowercase, k=self._chance.randint(3, 11)))

    def _up_to(self, most: int) -> int:
        """From 1, with each order of magnitude equally likely."""
        return int((most + 1) ** self._chance.random())

    def _rate(self, presence: float) -> float:
        return self._chance.random() if self._chance.random() < presence else 0
