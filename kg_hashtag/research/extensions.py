"""`paths` with the two extensions of its paper: the category filter and the community boost."""

import csv
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from msgspec import Meta
from scipy.sparse import csr_array

from kg_hashtag.disk.opening import file_at, opened
from kg_hashtag.disk.paths import user_path
from kg_hashtag.errors import InputError
from kg_hashtag.graph.snapshot import Snapshot
from kg_hashtag.index.corpus import Corpus
from kg_hashtag.index.index import NOBODY
from kg_hashtag.methods.base import Drafts, Scores
from kg_hashtag.methods.paths.method import Paths
from kg_hashtag.methods.paths.settings import PathSettings
from kg_hashtag.records.limits import UNLIMITED
from kg_hashtag.store.posts import posts_at
from kg_hashtag.store.versions import author_key
from kg_hashtag.text.folding import fold
from kg_hashtag.text.hashtags import key_of
from kg_hashtag.text.scanner import MENTION
from kg_hashtag.text.tokens import tokenise

POSTS_READ_FOR_MENTIONS = 500

Labels = Sequence[tuple[str, str]]
"""Hashtag keys, each with a category. A hashtag may have several."""


@dataclass(frozen=True)
class ExtendedSettings(PathSettings):
    categories: str | None = None
    """A file of hashtags, each with its category."""
    follows: str | None = None
    """A file of followers, each with someone they follow."""
    community: Annotated[float, Meta(ge=0, le=1000)] | None = None
    """How much contacts count: by default 1 with `follows`, else 0."""


class ExtendedPaths(Paths):
    """With none of the three settings above, this is `Paths`."""

    Settings = ExtendedSettings
    file_settings: ClassVar[tuple[str, ...]] = ("categories", "follows")

    def __init__(self, corpus: Corpus, settings: ExtendedSettings) -> None:
        super().__init__(corpus, settings)
        self._labels = read_categories(settings.categories) if settings.categories else None
        self._filter: CategoryFilter | None = None
        self._boost = bool(settings.follows) if settings.community is None else settings.community
        self._community = Community(corpus, settings.follows) if self._boost else None

    def score_together(self, drafts: Drafts, depth: int) -> list[Scores]:
        if not self._labels and not self._community:
            return super().score_together(drafts, depth)
        if self.graph.is_only_source:
            raise InputError(
                "This data folder has no posts, and Neo4j alone cannot serve categories or"
                " community. Load the posts, or drop the setting."
            )
        found = super().score_together(drafts, UNLIMITED)
        if self._labels:
            snapshot, _ = self.model(drafts)
            if not self._filter or self._filter.snapshot is not snapshot:
                self._filter = CategoryFilter(snapshot, self._labels, self.corpus.index.aliases)
            found = list(map(self._filter.filtered, found, drafts.tokens.words()))
        if self._community:
            horizon = int(drafts.horizons[0])
            shares = {name: self._community.shares(name, horizon) for name in set(drafts.authors)}
            for scores, author in zip(found, drafts.authors, strict=True):
                for key in scores.keys() & shares[author].keys():
                    scores[key] *= 1 + self._boost * shares[author][key]
        return found

    def explain(self, draft: Drafts, keys: Sequence[str]) -> list[list[str]]:
        reasons = super().explain(draft, keys)
        if self._community:
            shares = self._community.shares(draft.authors[0], int(draft.horizons[0]))
            for key, sentences in zip(keys, reasons, strict=True):
                if key in shares:
                    sentences.append(f"Used by {shares[key]:.0%} of the author's contacts.")
        return reasons


class CategoryFilter:
    """Multinomial naive Bayes, add-one smoothed, learned from posts with a labelled hashtag."""

    def __init__(self, snapshot: Snapshot, labels: Labels, aliases: Mapping[str, str]) -> None:
        self.snapshot = snapshot
        self._of_key: dict[str, set[str]] = {}
        for key, category in labels:
            if (target := aliases.get(key, key)) in snapshot.key_numbers:
                self._of_key.setdefault(target, set()).add(category)
        self._names = sorted(set().union(*self._of_key.values()))

        terms = len(snapshot.terms)
        members = np.zeros((len(snapshot.keys), len(self._names)))
        for key, categories in self._of_key.items():
            members[snapshot.key_numbers[key]] = [name in categories for name in self._names]
        posts = (snapshot.holds[:, terms:] @ csr_array(members)).sign()
        counts = (snapshot.holds[:, :terms].T @ posts).toarray()
        self._is_evidence = counts.any(axis=1)
        totals = counts.sum(axis=0) + self._is_evidence.sum()
        self._log_likelihoods = np.log((counts + 1) / totals.clip(1)) * self._is_evidence[:, None]
        self._log_priors = np.log(posts.sum(axis=0))

    def category(self, words: Sequence[str]) -> str | None:
        """None if no labelled post has any of the words."""
        terms = self.snapshot.indicator([words]).indices
        if not self._is_evidence[terms].any():
            return None
        return self._names[(self._log_priors + self._log_likelihoods[terms].sum(axis=0)).argmax()]

    def filtered(self, scores: Scores, words: Sequence[str]) -> Scores:
        """Hashtags with no label stay."""
        if not (category := self.category(words)):
            return scores
        return {
            key: score
            for key, score in scores.items()
            if category in self._of_key.get(key, [category])
        }


class Community:
    """An author's contacts are those they follow or, with no such file, those they mention."""

    def __init__(self, corpus: Corpus, follows_file: str | None) -> None:
        self._corpus = corpus
        self._follows: dict[str, set[str]] | None = None
        if follows_file:
            self._follows = defaultdict(set)
            for follower, followed in read_pairs(follows_file, "follower", "followed"):
                self._follows[author_key(follower)].add(author_key(followed))

    def shares(self, author: str | None, horizon: int) -> dict[str, float]:
        """For each hashtag, the share of the contacts who used it before the horizon."""
        index, name = self._corpus.index, author_key(author)
        if self._follows is None:
            contacts = self._mentioned(name, horizon) - {name}
        else:
            contacts = self._follows.get(name, set()) - {name}
        users = np.zeros(len(index.tags))
        for contact in index.author_numbers(list(contacts)).tolist():
            if contact != NOBODY:
                posts = index.author_posts.before(contact, horizon)
                users[np.unique(index.post_tags.rows.take(posts).values)] += 1
        keys = index.tags.names
        return {keys[tag]: float(users[tag]) / len(contacts) for tag in users.nonzero()[0].tolist()}

    def _mentioned(self, author: str, horizon: int) -> set[str]:
        index = self._corpus.index
        [number] = index.author_numbers([author]).tolist()
        if number == NOBODY:
            return set()
        newest = index.author_posts.before(number, horizon)[-POSTS_READ_FOR_MENTIONS:]
        posts = posts_at(self._corpus.store, index.post_row.values[newest].tolist())
        tokens = tokenise([post.text for post in posts])
        return {author_key(tokens.spellings[at]) for at in np.flatnonzero(tokens.kinds == MENTION)}


def read_categories(file: str) -> Labels:
    return [(key_of(tag), fold(name)) for tag, name in read_pairs(file, "hashtag", "category")]


def read_pairs(file: str, first: str, second: str) -> list[tuple[str, str]]:
    """The columns with these two headings or, if there are none, the file's only two."""
    with opened(file_at(user_path(file), file)) as content:
        separator = max(",;\t", key=content.head_text.count)
        reader = csv.reader(content.lines(), delimiter=separator, skipinitialspace=True)
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    for number, cells in rows:
        headings = [cell.lower() for cell in cells]
        if first in headings and second in headings:
            places = headings.index(first), headings.index(second)
            rows = [
                (line, [row[place] for place in places if place < len(row)])
                for line, row in rows
                if line > number
            ]
            break
    pairs = []
    for number, cells in rows:
        values = [cell for cell in cells if cell]
        if len(values) == 2:
            pairs.append((values[0], values[1]))
        elif values:
            raise InputError(f"{file}, line {number}: expected two columns, {first} and {second}.")
    if not pairs:
        raise InputError(f"{file} is empty. It needs two columns, {first} and {second}.")
    return pairs
