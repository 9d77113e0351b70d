"""Asking for hashtags."""

import math
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from numbers import Real

from kg_hashtag.errors import InputError
from kg_hashtag.index.blocked import Blocked
from kg_hashtag.index.index import NOBODY, Index
from kg_hashtag.methods.base import Drafts, Method
from kg_hashtag.methods.prepared import Methods
from kg_hashtag.methods.selection import Request, answer
from kg_hashtag.records.posts import Post
from kg_hashtag.records.settings import Values
from kg_hashtag.records.suggestions import Suggestion
from kg_hashtag.store.blocks import Blocklist
from kg_hashtag.store.versions import checked_key
from kg_hashtag.text.platforms import platform_named
from kg_hashtag.verbs.base import OpenFolder
from kg_hashtag.verbs.checks import checked_count, checked_drafts


class SuggestingVerbs(OpenFolder):
    def suggest(
        self,
        text: str,
        author: str | None = None,
        at: datetime | None = None,
        k: int = 5,
        method: str | None = None,
        min_score: float | None = None,
        *,
        settings: Values | None = None,
        explain: bool = False,
        exclude: Iterable[str] = (),
        platform: str | None = None,
    ) -> list[Suggestion]:
        """The best hashtags for a draft written `at` (by default now), from earlier posts.

        `exclude` takes hashtags and patterns, as `block` does. With a `platform`, all the
        hashtags are valid there, and together they fit into the post.
        """
        [suggestions] = self.suggest_many(
            [Post(text, author, at)],
            k,
            method,
            min_score,
            settings=settings,
            explain=explain,
            exclude=exclude,
            platform=platform,
        )
        return suggestions

    def suggest_many(
        self,
        posts: Iterable[Post | str],
        k: int = 5,
        method: str | None = None,
        min_score: float | None = None,
        *,
        settings: Values | None = None,
        explain: bool = False,
        exclude: Iterable[str] = (),
        platform: str | None = None,
    ) -> list[list[Suggestion]]:
        """`suggest` for each draft, with its own author and time. Much faster than a loop."""
        if isinstance(posts, str | Post):
            raise InputError("suggest_many takes a list of drafts. For one, use suggest.")
        drafts = [post if isinstance(post, Post) else Post(post) for post in posts]
        with self._index() as index:
            request = self._request(k, min_score, explain, exclude, platform)
            chosen = self.corpus.part(Methods).get(method, settings)
            return answer(chosen, checked_drafts(drafts, index), request)

    def why_no_suggestions(
        self,
        text: str,
        author: str | None = None,
        at: datetime | None = None,
        method: str | None = None,
        min_score: float | None = None,
        *,
        settings: Values | None = None,
        exclude: Iterable[str] = (),
        platform: str | None = None,
    ) -> str:
        """In a sentence or two, why `suggest` gave nothing for these arguments."""
        with self._index() as index:
            request = self._request(1, min_score, False, exclude, platform)
            chosen = self.corpus.part(Methods).get(method, settings)
            return _reason(index, chosen, checked_drafts([Post(text, author, at)], index), request)

    def _request(
        self,
        k: int,
        min_score: float | None,
        explain: bool,
        exclude: Iterable[str],
        platform: str | None,
    ) -> Request:
        if min_score is not None and not (isinstance(min_score, Real) and math.isfinite(min_score)):
            raise InputError("min_score must be a number, such as 0.1. 0 turns the cut-off off.")
        unwanted = [blocked] if (blocked := self.corpus.part(Blocked).current()) else []
        if exclude:
            entries = map(checked_key, [exclude] if isinstance(exclude, str) else exclude)
            unwanted.append(Blocklist(entries, self.corpus.index.aliases))
        chosen = None if platform is None else platform_named(platform)
        return Request(checked_count(k), min_score, explain, unwanted, chosen)


def _reason(index: Index, method: Method, draft: Drafts, request: Request) -> str:
    """Lift the restrictions one by one, and name the first that made the difference."""
    if not len(index):
        return "No posts with hashtags are loaded. Load some with `kg-hashtag load FILE`."
    if not draft.horizons[0]:
        return "No post with hashtags is older than the draft."
    if (platform := request.platform) and answer(method, draft, replace(request, platform=None))[0]:
        used = platform.length(draft.texts[0].rstrip())
        most = f" and up to {platform.most_tags} hashtags" if platform.most_tags else ""
        return (
            f"No suitable hashtag is valid on {platform.name} and fits. The draft counts"
            f" {used:,} characters there, and a post may have {platform.limit:,}{most}."
        )
    if request.unwanted and answer(method, draft, Request(1, request.min_score))[0]:
        return "Every suitable hashtag is blocked or excluded."
    if index.author_numbers(draft.authors)[0] == NOBODY and not draft.tokens.tag_keys()[0]:
        if not draft.texts[0].strip():
            return "The draft is empty, and there is no known author to go by."
        if (index.words.find(draft.tokens.words()[0]) < 0).all():
            return "No word of the draft occurs in a tagged post, and there is no known author."
    if best := answer(method, draft, replace(request, min_score=0))[0]:
        return (
            f"No hashtag is likely enough: the best scores {best[0].score:.2g}."
            " Set the minimum score to 0 to see it."
        )
    return "No tagged post points to a hashtag that the draft does not have already."
