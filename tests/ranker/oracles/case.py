"""A draft after its posts, and what retrieval finds in them."""

import math
import re
from datetime import timedelta
from functools import cached_property
from itertools import pairwise

from tests.ranker.oracles.understanding import Meaning
from tests.ranker.oracles.vectors import post_vector

HOUR, DAY, YEAR = timedelta(hours=1), timedelta(days=1), timedelta(days=365.25)
TRACE = 1e-6


def tags_of(post):
    return list(dict.fromkeys(re.findall(r"#(\w+)", post.text.lower())))


def terms_of(text):
    tokens = re.findall(r"[#@]?\w+", text.lower())
    plain = [token for token in tokens if token[0] != "#"]
    kinds = {"#": "typed", "@": "mention"}
    return (
        {(kinds.get(token[0], "word"), token) for token in tokens}
        | {("pair", pair) for pair in pairwise(plain)}
        | {("stem", word[:5]) for word in plain if len(word) >= 5 and word[0] != "@"}
    )


def idf(holders, posts):
    return math.log((posts + 1.5) / (holders + 0.5))


class Case:
    """A draft after its posts, which are named by their numbers."""

    def __init__(self, posts, draft, copies):
        self.copies = copies
        self.posts, self.draft, self.count = posts, draft, len(posts)
        self.tags = [tags_of(post) for post in posts]
        self.terms = [terms_of(post.text) for post in posts]
        self.own = [n for n, post in enumerate(posts) if post.author == draft.author]
        self.clock = min(draft.created_at, posts[-1].created_at + 30 * DAY)
        self.holders = {term: self.holding(term) for term in terms_of(draft.text)}
        self.idf = {term: idf(len(held), self.count) for term, held in self.holders.items()}
        self.known = [term for term, held in self.holders.items() if held]
        self.norm = math.sqrt(1 + sum(weight**2 for weight in self.idf.values()))
        self.latest = range(max(0, self.count - 40), self.count)
        self.neighbours = set(self.latest).union(self.own[-60:], *self.holders.values())
        self.meaning = Meaning(draft.text)

    def holding(self, term):
        return [n for n, terms in enumerate(self.terms) if term in terms]

    def carrying(self, tag):
        return [n for n, tags in enumerate(self.tags) if tag in tags]

    def days(self, n):
        return (self.clock - self.posts[n].created_at) / DAY

    def weight(self, n):
        return min(1, 5 / len(self.tags[n]))

    @cached_property
    def vectors(self):
        return [post_vector(post.text) for post in self.posts]

    @cached_property
    def similarity(self):
        found = []
        for n, terms in enumerate(self.terms):
            seen = [
                sum(t in other for other in self.terms[: n + 1]) for t in terms if t[0] != "typed"
            ]
            norm = math.sqrt(1 + sum(idf(holders, n) ** 2 for holders in seen))
            shared = sum(self.idf[term] ** 2 + TRACE for term in self.known if term in terms)
            traces = TRACE * ((n in self.latest) + (n in self.own[-60:]))
            found.append((shared + traces) / (self.norm * norm))
        return found

    @cached_property
    def affinity(self):
        """By post: how alike its author tags to the draft's."""
        by_author = {}
        for n in self.own[-12:]:
            for tag in self.tags[n][:2]:
                uses = self.carrying(tag)
                for other in uses[max(0, uses.index(n) - 12) : uses.index(n) + 12]:
                    author = self.posts[other].author
                    by_author[author] = 0.3 + 0.7 * by_author.get(author, 0)
        by_author.pop(self.draft.author, None)
        return [by_author.get(post.author, 0) for post in self.posts]

    @cached_property
    def phrases(self):
        """Letters, words, whether it opens the draft, and its rarest word's IDF."""
        words = re.findall(r"[#@]?\w+", self.draft.text)
        found = []
        for start in range(len(words)):
            for end in range(start + 1, min(len(words), start + 4) + 1):
                if not any("#" in word for word in words[start:end]):
                    lower = [word.lower() for word in words[start:end]]
                    rarest = max(self.idf["mention" if w[0] == "@" else "word", w] for w in lower)
                    found.append(("".join(lower).replace("@", ""), words[start:end], start, rarest))
        return found

    def uses_with_part(self, letters):
        return [
            typed.lower()
            for post in self.posts
            for typed in re.findall(r"#(\w+)", post.text)
            if letters
            in map(str.lower, [typed, *re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", typed)])
        ]

    def is_name(self, start, words):
        """A whole run of capitalised words."""
        all_words = re.findall(r"[#@]?\w+", self.draft.text)
        around = all_words[max(0, start - 1) : start] + all_words[start + len(words) :][:1]
        return all(word[0].isupper() for word in words) and not any(w[0].isupper() for w in around)
