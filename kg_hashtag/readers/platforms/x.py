"""X: tweets as the archive and both versions of the API write them."""

import re
from operator import attrgetter
from typing import Any

from msgspec import Struct, field
from msgspec.json import Decoder

from kg_hashtag.readers import privacy, problems
from kg_hashtag.readers.counts import count_of
from kg_hashtag.readers.dates import from_x
from kg_hashtag.readers.json_values import Json
from kg_hashtag.readers.problems import Found, Item
from kg_hashtag.records.posts import Deletion, Post, Skipped

STATUS_LINK = re.compile(r"https?://(?:\w+\.)?(?:twitter|x)\.com/(\w+)/status/(\d+)")


class _Hashtag(Struct, gc=False):
    text: str = ""
    tag: str = ""


class Entities(Struct, gc=False):
    hashtags: list[_Hashtag] | None = None

    def tags(self) -> tuple[str, ...] | None:
        return tuple([one.text or one.tag for one in self.hashtags]) if self.hashtags else None


class _Text(Struct, gc=False):
    text: str = ""
    full_text: str = ""
    entities: Entities | None = None


class User(Struct, gc=False):
    id: str | float | None = None
    screen_name: str | None = None
    username: str | None = None
    protected: Any = None


class _Present(Struct, gc=False):
    """An object whose fields do not matter."""


class _Versions(Struct, gc=False):
    ids: list[str] = field(default_factory=list, name="editTweetIds")


class _Edit(Struct, gc=False):
    initial: _Versions | None = field(default=None, name="editControlInitial")


class _EditInfo(Struct, gc=False):
    initial: _Versions | None = None
    edit: _Edit | None = None


class _EditHistory(Struct, gc=False):
    edit_tweet_ids: list[str] = []


class _Reference(Struct, gc=False):
    type: str = ""


class _Metrics(Struct, gc=False):
    like_count: Any = None
    retweet_count: Any = None
    repost_count: Any = None


class _Notice(Struct, gc=False):
    id_str: str


class _Delete(Struct, gc=False):
    status: _Notice | None = None


class _Marks(_Text, gc=False):
    """What circles, subscriptions, direct messages and people's own scripts add to a tweet."""

    limited_actions: Any = None
    trusted_friends_info_result: Any = None
    ext_trusted_friends_metadata: Any = None
    exclusivity_info: Any = None
    event_type: Any = None
    dm_conversation_id: Any = None
    sender_id: Any = None
    sender: Any = None
    recipient_id: Any = None
    recipient: Any = None
    protected: Any = None
    visibility: Any = None


_MARKS = _Marks.__struct_fields__[len(_Text.__struct_fields__) :]
_marks_of = attrgetter(*_MARKS)


class Tweet(_Marks, gc=False):
    """The fields of every generation. An archive wraps each tweet in one more object."""

    id_str: str | None = None
    id: str | int | float | None = None
    created_at: str | None = None
    # Archives and API v1.1
    tweet: "Tweet | None" = None
    user: User | None = None
    extended_tweet: _Text | None = None
    retweeted_status: _Present | None = None
    edit_info: _EditInfo | None = None
    edit_history: _EditHistory | None = None
    delete: _Delete | None = None
    retweeted: Any = None
    favorite_count: Any = None
    retweet_count: Any = None
    # API v2, which has come to say "post" for "tweet"
    author_id: str | None = None
    author: User | None = None
    note_tweet: _Text | None = None
    referenced_tweets: list[_Reference] | None = None
    edit_history_tweet_ids: list[str] | None = None
    note_post: _Text | None = None
    referenced_posts: list[_Reference] | None = None
    edit_history_post_ids: list[str] | None = None
    public_metrics: _Metrics | None = None

    def versions(self) -> list[str]:
        """The ids of all versions, oldest first: on X, each edit is a new tweet."""
        if info := self.edit_info:
            versions = info.initial or (info.edit and info.edit.initial)
            return versions.ids if versions else []
        if self.edit_history:
            return self.edit_history.edit_tweet_ids
        return self.edit_history_tweet_ids or self.edit_history_post_ids or []


class _Includes(Struct, gc=False):
    users: list[User] = []


class _Response(Tweet, gc=False):
    """A page of tweets, a stream's event with one, or a tweet by itself."""

    data: list[Tweet] | Tweet | None = None
    includes: _Includes | None = None


_decode_response = Decoder(_Response).decode


def from_api(item: Json) -> list[Item]:
    response = _decode_response(item)
    tweets = (response.tweet or response) if response.data is None else response.data
    users = {user.id: user for user in response.includes.users} if response.includes else {}
    records: list[Item] = []
    for tweet in tweets if isinstance(tweets, list) else [tweets]:
        if tweet.delete and tweet.delete.status:
            records.append(Deletion(tweet.delete.status.id_str))
        else:
            records += items_of(tweet, users.get(tweet.author_id))
    return records


def items_of(tweet: Tweet, listed: User | None) -> list[Item]:
    """A deletion for each earlier version, and last the post or the reason to skip it.

    `listed` is the author, where the file names one apart from the tweet.
    """
    id = tweet.id_str or (str(tweet.id) if isinstance(tweet.id, str | int) else None)
    whole = tweet.note_tweet or tweet.note_post or tweet.extended_tweet or tweet
    text = whole.full_text or whole.text
    if not text:
        return [Skipped(problems.NO_TEXT if id else problems.NOT_A_POST)]
    references = tweet.referenced_tweets or tweet.referenced_posts
    if (
        text.startswith(problems.REPOST_START)
        or tweet.retweeted_status is not None
        or (references and any(other.type in ("retweeted", "reposted") for other in references))
    ):
        return [Skipped(problems.REPOST)]
    earlier = tweet.versions()[:-1]
    records: list[Item] = [Deletion(version, is_implied=True) for version in earlier]
    if id in earlier:
        return [*records, Skipped(problems.EARLIER_VERSION)]
    created_at = from_x(tweet.created_at) if tweet.created_at else None
    tags = whole.entities.tags() if whole.entities else None
    user = tweet.user or tweet.author or listed or User()
    author = user.screen_name or user.username or (listed and listed.username) or tweet.author_id
    post = Post(unescaped(text), author, created_at, id, tags, has_platform_id=bool(id))
    if metrics := tweet.public_metrics:
        reposts = metrics.retweet_count if metrics.repost_count is None else metrics.repost_count
        post.likes, post.reposts = count_of(metrics.like_count), count_of(reposts)
    else:
        post.likes, post.reposts = count_of(tweet.favorite_count), count_of(tweet.retweet_count)
    if whole is not tweet:
        # Other files cut a long post short. As the later version, this one is never replaced.
        post.edited_at = created_at
    marks, protected = _marks_of(tweet), user.protected or (listed and listed.protected)
    if protected or any(marks):
        fields = dict(zip(_MARKS, marks, strict=True), user={"protected": protected})
        return [*records, Found(post, privacy.of_fields(fields))]
    return [*records, Found(post, privacy.PUBLIC)]


def unescaped(text: str) -> str:
    """X escapes just these three; a full HTML decoder would also change "&copy=1" in a link."""
    if "&" not in text:
        return text
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
