"""Asking for hashtags."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from kg_hashtag.engagement.standouts import Standouts
from kg_hashtag.index.blocked import Blocked
from kg_hashtag.index.index import NOBODY, Index
from kg_hashtag.methods.base import Drafts, Method
from kg_hashtag.methods.completing import complete
from kg_hashtag.methods.prepared import Methods
from kg_hashtag.methods.selection import Criteria, answer
from kg_hashtag.records.calendar import Calendar
from kg_hashtag.records.posts import Post
from kg_hashtag.records.suggestions import Room, Suggestion
from kg_hashtag.records.tags import Completion
from kg_hashtag.store.blocks import Blocklist
from kg_hashtag.store.versions import checked_key
from kg_hashtag.text.hashtags import extract, key_of
from kg_hashtag.verbs import requests
from kg_hashtag.verbs.base import OpenFolder, checked_drafts, verb
from kg_hashtag.verbs.calendar_options import CalendarOptions

if TYPE_CHECKING:
    from kg_hashtag.text.platforms import Platform


class SuggestingVerbs(OpenFolder):
    @verb(requests.Suggest)
    def suggest(self, asked: requests.Suggest) -> list[Suggestion]:
        return self._suggestions([Post(asked.text, asked.author, asked.at)], asked)[0]

    @verb(requests.SuggestMany)
    def suggest_many(self, asked: requests.SuggestMany) -> list[list[Suggestion]]:
        posts = [post if isinstance(post, Post) else Post(post) for post in asked.posts]
        return self._suggestions(posts, asked)

    def suggest_calendar(self, drafts: Any, **options: Any) -> Calendar:
        """Hashtags and a finished caption for each row of a spreadsheet or frame, by its platform.

        `options` are the fields of `CalendarOptions`, such as `k`, `captions` and `explain`, and
        those of `ReadOptions`. The result's `content` is the spreadsheet with the new columns.
        """
        # Late, so that the other verbs start sooner.
        from kg_hashtag.disk.opening import name_of
        from kg_hashtag.readers.drafts import read_drafts
        from kg_hashtag.readers.frames import drafts_in
        from kg_hashtag.verbs.calendar import Planning

        wanted, reading = CalendarOptions.apart_from_reading(options)
        is_file = isinstance(drafts, str | os.PathLike) or hasattr(drafts, "seek")
        file = (read_drafts if is_file else drafts_in)(drafts, reading, wanted.platform_column)
        planning = Planning(file, wanted)
        return planning.finished(list(map(self.ask, planning.questions())), name_of(drafts))

    @verb(requests.WhyNoSuggestions)
    def why_no_suggestions(self, asked: requests.WhyNoSuggestions) -> str:
        with self._index() as index:
            criteria = self._selection(asked, k=1, explain=False)
            method = self.corpus.part(Methods).get(asked.method, asked.settings)
            draft = checked_drafts([Post(asked.text, asked.author, asked.at)], index)
            with method.job(draft):
                return _reason(index, method, draft, criteria)

    @verb(requests.Complete)
    def complete(self, asked: requests.Complete) -> list[Completion]:
        key = "" if asked.prefix in ("", "#", "＃") else checked_key(asked.prefix)
        # The hashtag that is being typed is not yet one of the draft's.
        text = re.sub(rf"[#＃]{re.escape(asked.prefix.lstrip('#＃'))}(?!\w)", "", asked.text)
        with self._index() as index:
            draft = checked_drafts([Post(text, asked.author, asked.at)], index)
            method, blocked = self.corpus.part(Methods).get(), self.corpus.part(Blocked).current()
            return complete(method, draft, key, asked.k, blocked)

    @verb(requests.Room)
    def room(self, asked: requests.Room) -> Room:
        from kg_hashtag.text.platforms import platform_named  # Its patterns are slow to make.

        platform, tags = platform_named(asked.platform), [tag.lstrip("#＃") for tag in asked.tags]
        most_tags = platform.most_tags
        return Room(
            platform.name,
            platform.limit,
            platform.limit - platform.length(asked.text),
            None if most_tags is None else most_tags - len(extract(asked.text)),
            {tag: platform.length(f"#{tag}") if platform.allows(tag) else None for tag in tags},
        )

    def _suggestions(
        self, posts: Sequence[Post], asked: requests.Ranking
    ) -> list[list[Suggestion]]:
        with self._index() as index:
            criteria = self._selection(asked, asked.k, asked.explain)
            method = self.corpus.part(Methods).get(asked.method, asked.settings)
            drafts = checked_drafts(posts, index)
            answers = answer(method, drafts, criteria)
            if asked.explain:
                self.corpus.part(Standouts).mention_in(drafts.horizons, answers)
            return answers

    def _selection(self, asked: requests.Choice, k: int, explain: bool) -> Criteria:
        unwanted = [blocked] if (blocked := self.corpus.part(Blocked).current()) else []
        if exclude := asked.exclude:
            entries = map(checked_key, [exclude] if isinstance(exclude, str) else exclude)
            unwanted.append(Blocklist(entries, self.corpus.index.aliases))
        platforms = []
        if asked.platform is not None:
            from kg_hashtag.text.platforms import platforms_named  # Its patterns are slow to make.

            platforms = platforms_named(asked.platform)
        return Criteria(k, asked.min_score, explain, unwanted, platforms, new=asked.new)


def _limits_of(platform: "Platform", text: str) -> str:
    most = platform.most_tags
    hashtags = f" and up to {most} hashtag{'s' * (most > 1)}" if most else ""
    return (
        f"The draft counts {platform.length(text):,} characters on {platform.name},"
        f" and a post may have {platform.limit:,}{hashtags}."
    )


def _reason(index: Index, method: Method, draft: Drafts, criteria: Criteria) -> str:
    """Lift the restrictions one by one, and name the first that made the difference."""
    anywhere = replace(criteria, platforms=())
    if criteria.platforms and answer(method, draft, anywhere)[0]:
        names = " and ".join(platform.name for platform in criteria.platforms)
        limits = (_limits_of(platform, draft.texts[0].rstrip()) for platform in criteria.platforms)
        return " ".join([f"No suitable hashtag is valid on {names} and fits.", *limits])
    if criteria.unwanted and answer(method, draft, replace(anywhere, unwanted=()))[0]:
        return "Every suitable hashtag is blocked or excluded."
    if not criteria.new and answer(method, draft, replace(criteria, new=True))[0]:
        return "Every suitable hashtag is new to your posts, and new ones are turned off."
    best = answer(method, draft, replace(criteria, min_score=0))[0]
    held_back = {one.key for one in method.rate(draft, 1)[0] if one.is_held_back}
    if best and key_of(best[0].tag) in held_back:
        return (
            "The likeliest hashtag is out of date, on another subject, or would jar."
            " Set the minimum score to 0 to see it."
        )
    if not len(index):
        return "No posts with hashtags are loaded. Load some with `kg-hashtag load FILE`."
    if not draft.horizons[0]:
        return "No post with hashtags is older than the draft."
    if index.author_numbers(draft.authors)[0] == NOBODY and not draft.tokens.tag_keys()[0]:
        if not draft.texts[0].strip():
            return "The draft is empty, and there is no known author to go by."
        if (index.words.find(draft.tokens.words()[0]) < 0).all():
            return "No word of the draft occurs in a tagged post, and there is no known author."
    if best:
        return (
            f"No hashtag is likely enough: the best scores {best[0].score:.2g}."
            " Set the minimum score to 0 to see it."
        )
    return "No tagged post points to a hashtag that the draft does not have already."
