"""What requests may hold. Each field is the verb's argument of the same name, within a limit."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from kg_hashtag.errors import InputError
from kg_hashtag.methods.table import DEFAULT_METHOD, METHODS, method_class
from kg_hashtag.records import limits
from kg_hashtag.records.posts import Post
from kg_hashtag.records.reading import Format
from kg_hashtag.records.service import MAX_DRAFTS, MAX_POSTS
from kg_hashtag.records.tags import Period
from kg_hashtag.text.platforms import PLATFORMS

MAX_K = 100
MAX_LISTED_TAGS = 1_000
MAX_SETTINGS = 50
MAX_BUCKETS = 1_000

Text = Annotated[str, Field(max_length=limits.MAX_POST_CHARACTERS)]
Name = Annotated[str, Field(max_length=limits.MAX_NAME_CHARACTERS)]
Tag = Annotated[str, Field(max_length=limits.MAX_TAG_CHARACTERS + len("#"), examples=["coffee"])]
Tags = Annotated[tuple[Tag, ...], Field(max_length=MAX_LISTED_TAGS)]
K = Annotated[int, Field(ge=1, le=MAX_K)]
Settings = Annotated[
    dict[Name, Name | bool | int | float | None] | None, Field(max_length=MAX_SETTINGS)
]
# The verbs refuse other names in words of their own; the lists are for readers of the spec.
MethodName = Annotated[Name, Field(json_schema_extra={"enum": [*METHODS]})]
PlatformName = Annotated[Name, Field(json_schema_extra={"enum": [*PLATFORMS]})]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Draft(Body):
    text: Text
    author: Name | None = None
    at: datetime | None = None


class Options(Body):
    method: MethodName | None = None
    min_score: float | None = None
    settings: Settings = None
    exclude: Tags | Tag = ()
    platform: PlatformName | None = None

    def options(self) -> dict[str, Any]:
        """The arguments that are not about one draft."""
        _refuse_file_settings(self.method or DEFAULT_METHOD, self.settings)
        given = vars(self).items()
        return {name: value for name, value in given if name not in (*Draft.model_fields, "posts")}


class Ranking(Options):
    k: K = 5
    explain: bool = False


class Suggest(Ranking, Draft):
    pass


class WhyNoSuggestions(Options, Draft):
    pass


class PostBody(Body):
    text: Text
    author: Name | None = None
    created_at: datetime | None = None
    id: Name | None = None
    tags: Annotated[tuple[Tag, ...], Field(max_length=limits.MAX_TAGS_PER_POST)] | None = None
    edited_at: datetime | None = None
    has_platform_id: bool = False

    def record(self) -> Post:
        return Post(**vars(self))


PostOrText = Annotated[
    PostBody,
    BeforeValidator(
        lambda post: {"text": post} if isinstance(post, str) else post,
        json_schema_input_type=PostBody | Text,
    ),
]


class SuggestMany(Ranking):
    posts: Annotated[list[PostOrText], Field(max_length=MAX_DRAFTS)]


class Complete(Draft):
    prefix: Tag
    text: Text = ""
    k: K = 5


class Semantic(Body):
    settings: Settings = None

    def arguments(self) -> dict[str, Any]:
        _refuse_file_settings("semantic", self.settings)
        return vars(self)


class Network(Semantic):
    text: Text


class Similar(Semantic):
    first: Text
    second: Text


class Add(Body):
    posts: Annotated[list[PostBody], Field(max_length=MAX_POSTS)]


class Forget(Body):
    post: Text | None = None
    author: Name | None = None
    source: Name | None = None


class Block(Body):
    tags: Tags


class OneTag(Body):
    tag: Tag


class Alias(OneTag):
    target: Tag


class Around(OneTag):
    k: K = 10


class Trending(Body):
    k: K = 10
    at: datetime | None = None
    days: float = 7.0


class History(OneTag):
    period: Period | None = None
    count: Annotated[int, Field(ge=1, le=MAX_BUCKETS)] = 30
    at: datetime | None = None


class Load(Body):
    name: Annotated[str, Field(min_length=1, max_length=255, examples=["posts.csv"])]
    format: Format | None = None
    text_column: Name | None = None
    author_column: Name | None = None
    date_column: Name | None = None
    id_column: Name | None = None
    tags_column: Name | None = None
    day_first: bool | None = None
    encoding: Name | None = None


def _refuse_file_settings(method: str, settings: Settings) -> None:
    """A caller may not name a file of the server's, nor make it download one."""
    if not settings:
        return
    given = {name.replace("-", "_") for name in settings}
    if refused := given.intersection(method_class(method).file_settings):
        raise InputError(
            f"The setting {min(refused)!r} opens files on the server, so it is not taken over HTTP."
            " Use the command or `Recommender`."
        )
