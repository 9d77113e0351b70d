"""Each verb's requests, written once for both clients. `Recommender` documents the arguments."""

import os
from collections.abc import Callable, Iterable
from datetime import datetime
from pathlib import PurePath
from typing import IO

from kg_hashtag.client import transfers
from kg_hashtag.client.exchange import Exchange, Request, Verb, decoded, fetch, plain, send
from kg_hashtag.records.control import ForgetReport
from kg_hashtag.records.graph import Neighbourhood, RelatedTag
from kg_hashtag.records.knowledge import Network, Similarity
from kg_hashtag.records.posts import LoadReport, Post, Stats
from kg_hashtag.records.service import MAX_DRAFTS, Health
from kg_hashtag.records.settings import Values
from kg_hashtag.records.suggestions import Suggestion
from kg_hashtag.records.tags import Completion, History, Period, Trend


class Verbs:
    @Verb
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
    ) -> Exchange[list[Suggestion]]:
        """The best hashtags for a draft."""
        return send("suggest", list[Suggestion], locals())

    @Verb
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
    ) -> Exchange[list[list[Suggestion]]]:
        """`suggest` for any number of drafts, in as many requests as they take."""
        arguments = plain(locals())
        drafts, answers = arguments["posts"], []
        for start in range(0, len(drafts), MAX_DRAFTS):
            batch = arguments | {"posts": drafts[start : start + MAX_DRAFTS]}
            answers += yield from send("suggest-many", list[list[Suggestion]], batch)
        return answers

    @Verb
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
    ) -> Exchange[str]:
        """A sentence to show in place of an empty list."""
        return send("why-no-suggestions", str, locals())

    @Verb
    def complete(
        self,
        prefix: str,
        text: str = "",
        author: str | None = None,
        at: datetime | None = None,
        k: int = 5,
    ) -> Exchange[list[Completion]]:
        """Hashtags that begin with `prefix`, the likeliest for the draft first."""
        return send("complete", list[Completion], locals())

    @Verb
    def network(self, text: str, *, settings: Values | None = None) -> Exchange[Network]:
        """The concepts of a text and the relations among them."""
        return send("network", Network, locals())

    @Verb
    def similar(
        self, first: str, second: str, *, settings: Values | None = None
    ) -> Exchange[Similarity]:
        """How well the first text covers the second, layer by layer."""
        return send("similar", Similarity, locals())

    @Verb
    def trending(
        self, k: int = 10, at: datetime | None = None, days: float = 7.0
    ) -> Exchange[list[Trend]]:
        """Hashtags that are used more than usual."""
        return fetch("trending", list[Trend], locals())

    @Verb
    def history(
        self, tag: str, period: Period | None = None, count: int = 30, at: datetime | None = None
    ) -> Exchange[History]:
        """A hashtag's use over time."""
        return fetch("history", History, locals())

    @Verb
    def related(self, tag: str, k: int = 10) -> Exchange[list[RelatedTag]]:
        """The hashtags most used with this one, as of the graph's last sync."""
        return fetch("related", list[RelatedTag], locals())

    @Verb
    def neighbours(self, tag: str, k: int = 10) -> Exchange[Neighbourhood]:
        """The graph around a hashtag, as of its last sync."""
        return fetch("neighbours", Neighbourhood, locals())

    @Verb
    def add(self, posts: Iterable[Post]) -> Exchange[LoadReport]:
        """Store posts, all or none. They are on disk, and count, by the time this returns."""
        return send("add", LoadReport, locals())

    @Verb
    def load(
        self,
        file: str | os.PathLike[str],
        /,
        *,
        format: str | None = None,
        source: str | None = None,
        progress: Callable[[int, int], object] | None = None,
        **options: str | bool | None,
    ) -> Exchange[LoadReport]:
        """Upload and load one file or folder of this machine."""
        return transfers.upload(file, source, progress, {"format": format, **options})

    @Verb
    def export(
        self, file: str | os.PathLike[str] | IO[bytes], *, overwrite: bool = False
    ) -> Exchange[int]:
        """Write every post as JSON Lines that `load` reads back, and return their number."""
        return transfers.download(file, overwrite)

    @Verb
    def forget(
        self,
        *,
        post: str | None = None,
        author: str | None = None,
        source: str | os.PathLike[str] | None = None,
    ) -> Exchange[ForgetReport]:
        """Erase the posts that meet every condition given. A `source` is known by its name."""
        source = source and PurePath(source).name
        return send("forget", ForgetReport, locals())

    @Verb
    def block(self, *tags: str) -> Exchange[list[str]]:
        """Never offer these hashtags or patterns. Returns all that is blocked."""
        return send("block", list[str], locals())

    @Verb
    def unblock(self, *tags: str) -> Exchange[list[str]]:
        return send("unblock", list[str], locals())

    @Verb
    def blocks(self) -> Exchange[list[str]]:
        return fetch("blocks", list[str])

    @Verb
    def alias(self, tag: str, target: str) -> Exchange[dict[str, str]]:
        """Count `tag` as `target`. Returns all aliases."""
        return send("alias", dict[str, str], locals())

    @Verb
    def unalias(self, tag: str) -> Exchange[dict[str, str]]:
        return send("unalias", dict[str, str], locals())

    @Verb
    def aliases(self) -> Exchange[dict[str, str]]:
        return fetch("aliases", dict[str, str])

    @Verb
    def stats(self) -> Exchange[Stats]:
        """What the data folder holds. Loaded files are named without their folders."""
        return fetch("stats", Stats)

    @Verb
    def health(self) -> Exchange[Health]:
        """Whether the graph has caught up with the posts."""
        return decoded((yield Request("GET", "/health")), Health)
