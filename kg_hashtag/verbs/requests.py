"""One typed request for each verb that the library, the service and the client share.

A field is an argument in all three and a flag of the command, and the docstring is their help.
Positional arguments come in the order of the fields: those of the last base class first.
So `Suggest(..., Ranking, Draft)` takes `text, author, at, k, method, min_score`.
"""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from kg_hashtag.methods.table import DEFAULT_METHOD, METHODS
from kg_hashtag.records import graph, knowledge, limits, performance, posts, suggestions, tags
from kg_hashtag.records.arguments import Option
from kg_hashtag.records.posts import ForgetReport, LoadReport, Post
from kg_hashtag.records.settings import Values
from kg_hashtag.records.suggestions import Suggestion
from kg_hashtag.verbs.request import Arguments, Change, Lookup, Request

PLATFORM_NAMES = (
    "x", "mastodon", "bluesky", "instagram", "linkedin", "threads", "tiktok", "facebook",
)  # fmt: skip
"""Of `text.platforms`, whose patterns would add a tenth to the time of `--help`."""
_K_FLAGS = ("-k", "--k")

Text = Annotated[str, Option("A draft.", most=limits.MAX_POST_CHARACTERS)]
Tag = Annotated[str, Option("A hashtag, with or without #.")]
Author = Annotated[str | None, Option("Who writes the draft.", most=limits.MAX_NAME_CHARACTERS)]
At = Annotated[datetime | None, Option("When the draft is written, if not now; UTC if no zone.")]
Until = Annotated[
    datetime | None, Option("Look back from here, not from the newest post; UTC if no zone.")
]
K = Annotated[
    int,
    Option(
        "How many hashtags at most.",
        least=1,
        most=limits.MAX_SUGGESTIONS,
        most_over_http=100,
        flags=_K_FLAGS,
    ),
]
Days = Annotated[float, Option("How far back counts as now.", above=0, most=36_500)]
Settings = Annotated[Values | None, Option("Settings, each by its name.")]

if TYPE_CHECKING:  # Callers may also give dicts or a frame, which are posts once they are checked.
    Posts = Iterable[Any]
    Drafts = Iterable[Any]
else:
    Posts, Drafts = Iterable[Post], Iterable[Post | str]


def _listed(given: Any) -> Any:
    """An iterator can be looked through only once."""
    return list(given) if isinstance(given, Iterator) else given


def _holds_only(given: Any, *kinds: type) -> bool:
    return type(given) in (list, tuple) and all(isinstance(one, kinds) for one in given)


class Draft(Arguments):
    """A post that is being written."""

    text: Text
    author: Author = None
    at: At = None


class Choice(Arguments):
    """Which hashtags may be suggested."""

    method: Annotated[
        str | None, Option(f"How to score; {DEFAULT_METHOD} by default.", choices=(*METHODS,))
    ] = None
    min_score: Annotated[
        float | None, Option("Hide lower scores; 0 shows all. By default the method's own.")
    ] = None
    _: KW_ONLY
    settings: Settings = None
    exclude: Annotated[
        Iterable[str] | str | None,
        Option("Hashtags or patterns to leave out.", most_over_http=1_000),
    ] = ()
    platform: Annotated[
        str | None, Option("Only hashtags that are valid there and fit.", choices=PLATFORM_NAMES)
    ] = None
    new: Annotated[bool, Option("Also offer hashtags that none of the posts has.")] = True


class _Top(Arguments):
    """Apart from `Ranking`, because `k` stands before `method`."""

    k: K = 5


class Ranking(Choice, _Top):
    """What is wanted for each draft."""

    _: KW_ONLY
    explain: Annotated[bool, Option("Say why, for each hashtag.")] = False


class _Drafts(Arguments):
    """Apart from `SuggestMany`, because `posts` stands first."""

    posts: Annotated[Drafts, Option("The drafts.", most_over_http=limits.MAX_DRAFTS)]


class Suggest(Request[list[Suggestion]], Ranking, Draft):
    """The best hashtags for a draft, from the posts before it."""


class SuggestMany(Request[list[list[Suggestion]]], Ranking, _Drafts):
    """`suggest` for each draft, with its own author and time. Much faster than a loop."""

    def __post_init__(self) -> None:
        self._blanks: set[int] = set()
        self.posts = _listed(self.posts)
        if not _holds_only(self.posts, Post, str):
            from kg_hashtag.readers.frames import drafts_in  # Late, since it loads NumPy.

            posts = self.posts = [draft.post for draft in drafts_in(self.posts).drafts]
            self._blanks = {at for at, post in enumerate(posts) if post == Post("")}
        super().__post_init__()

    def finished(self, found: list[list[Suggestion]]) -> list[list[Suggestion]]:
        """A row with no text keeps its place, and gets no hashtags."""
        return [[] if at in self._blanks else one for at, one in enumerate(found)]


class WhyNoSuggestions(Request[str], Choice, Draft):
    """In a sentence or two, why `suggest` gave nothing for these arguments."""


class Complete(Request[list[tags.Completion]]):
    """Finish a hashtag that you have begun, with the likeliest for the draft first."""

    prefix: Annotated[str, Option("The beginning of a hashtag.")]
    text: Text = ""
    author: Author = None
    at: At = None
    k: K = 5


class Room(Request[suggestions.Room]):
    """Measure a draft as a platform does, with any spaces and line breaks at its end."""

    text: Text
    platform: Annotated[str, Option("Where it is to be posted.", choices=PLATFORM_NAMES)]
    _: KW_ONLY
    tags: Annotated[
        Iterable[str], Option("Hashtags to measure as well.", most_over_http=1_000)
    ] = ()


class Semantic(Arguments):
    """Asked of the method `semantic`, with its settings."""

    method: ClassVar[str] = "semantic"
    _: KW_ONLY
    settings: Settings = None


class Network(Request[knowledge.Network], Semantic):
    """Show the concepts of a text and the relations among them."""

    text: Text


class Similar(Request[knowledge.Similarity], Semantic):
    """Score how well the first text covers the second, layer by layer."""

    first: Text
    second: Text


class Hashtags(Lookup[list[tags.TagSummary]]):
    """List your hashtags, each with its uses, its trend and how its posts did."""

    k: Annotated[
        int, Option("How many hashtags at most.", least=1, most_over_http=1_000, flags=_K_FLAGS)
    ] = 30
    _: KW_ONLY
    containing: Annotated[str, Option("Only hashtags with these letters in them.")] = ""
    order: Annotated[tags.Order, Option("What comes first.")] = "uses"
    days: Days = 30.0


class Ontologies(Lookup[list[knowledge.Ontology]]):
    """List the WordNet in use, every import, and the starter vocabulary."""


class Word(Lookup[knowledge.Word]):
    """Show a word's senses, their relations, and the words that go with it.

    The concept that a hashtag denotes in these posts comes first, and has a `confidence`.
    """

    text: Annotated[
        str,
        Option(
            "A word, a phrase or a #hashtag.",
            most=limits.MAX_POST_CHARACTERS,
            most_over_http=1_000,
        ),
    ]


class Trending(Lookup[list[tags.Trend]]):
    """List the hashtags that are used more than usual."""

    k: K = 10
    at: Until = None
    days: Days = 7.0


class History(Lookup[tags.History]):
    """Chart a hashtag's uses and authors over time."""

    tag: Tag
    period: Annotated[
        tags.Period | None,
        Option("By default the shortest, from a day up, that shows the hashtag's whole life."),
    ] = None
    count: Annotated[int, Option("How many periods.", least=1, most=1_000)] = 30
    at: Until = None


class Performance(Lookup[performance.Performance]):
    """List hashtags by how their posts did against the same author's posts of about that time.

    This shows association, not cause.
    """

    k: K = 20
    _: KW_ONLY
    measure: Annotated[performance.Measure, Option("What to compare.")] = "likes"
    author: Annotated[
        str | None, Option("Only this author's posts.", most=limits.MAX_NAME_CHARACTERS)
    ] = None
    tag: Annotated[str | None, Option("Only this hashtag, with or without #.")] = None


class Around(Arguments):
    """Of one hashtag. A service names in a header the revision that its answer reflects."""

    tag: Tag
    k: K = 10


class Related(Lookup[list[graph.RelatedTag]], Around):
    """List the hashtags most often used together with one."""


class Neighbours(Lookup[graph.Neighbourhood], Around):
    """Nodes and edges to draw around a hashtag: up to `k` hashtags, terms and concepts each."""


class Add(Change[LoadReport]):
    """Store posts, all or none. They are on disk, and count, by the time this returns."""

    posts: Annotated[Posts, Option("The posts.", most_over_http=10_000)]

    def __post_init__(self) -> None:
        self._left_out = Counter[str]()
        self.posts = _listed(self.posts)
        if not _holds_only(self.posts, Post):
            from kg_hashtag.readers.frames import posts_in  # Late, since it loads NumPy.

            self.posts, self._left_out = posts_in(self.posts)
        super().__post_init__()

    def finished(self, found: LoadReport) -> LoadReport:
        found.skipped = dict(self._left_out + Counter(found.skipped))
        return found


class Forget(Change[ForgetReport]):
    """Erase for good the posts that meet every condition given.

    A source alone keeps the posts that also came another way.
    """

    _: KW_ONLY
    post: Annotated[str | None, Option("A post's id, or its whole text.")] = None
    author: Annotated[str | None, Option("All posts by this author.")] = None
    source: Annotated[
        str | os.PathLike[str] | None, Option("All posts from this file, as `stats` lists it.")
    ] = None


class Stats(Lookup[posts.Stats]):
    """Show what the data folder holds. Hashtags joined by an alias count as one."""


class Authors(Lookup[list[posts.Author]]):
    """List the authors of posts with hashtags, those with the most first."""

    k: Annotated[
        int, Option("How many authors at most.", least=1, most_over_http=1_000, flags=_K_FLAGS)
    ] = 30
    _: KW_ONLY
    containing: Annotated[str, Option("Only names with these letters in them.")] = ""


class _Patterns(Arguments):
    """Python takes them one to an argument: `block("ad*", "*2016")`."""

    tags: Annotated[
        Iterable[str], Option("Hashtags or patterns such as 'ad*'.", most_over_http=1_000)
    ]

    @classmethod
    def of(cls, *tags: str) -> Self:
        return cls(tags)


class Block(Change[list[str]], _Patterns):
    """Never offer these hashtags. Gives all that is blocked."""


class Unblock(Change[list[str]], _Patterns):
    """Offer these hashtags again. Gives all that is still blocked."""


class Blocks(Lookup[list[str]]):
    """List what is blocked."""


class Alias(Change[dict[str, str]]):
    """Count one hashtag as another, in past and future posts. Gives all aliases."""

    tag: Annotated[str, Option("The variant, such as a misspelling.")]
    target: Annotated[str, Option("The hashtag to offer in its place.")]


class Unalias(Change[dict[str, str]]):
    """Let a hashtag count for itself again. Gives the remaining aliases."""

    tag: Tag


class Aliases(Lookup[dict[str, str]]):
    """List the aliases."""
