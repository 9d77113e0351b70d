"""The table of layouts: how each platform and tool arranges its posts, in JSON or in a table.

To support another, add a row. Fields are given by their `paths`; `a|b` is the first that is filled.
A part that a row does not give is found by its usual names in `columns`, unless it is given as "".
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from kg_hashtag.readers import paths, privacy
from kg_hashtag.readers.columns import position_of
from kg_hashtag.readers.platforms import mending
from kg_hashtag.records.posts import LayoutReport


@dataclass(frozen=True, eq=False)
class Layout:
    name: str
    marks: str = ""
    """It is known by having all the fields in any one of these groups."""
    fields: Mapping[str, str] = field(default_factory=dict)
    format: str = ""
    """The value of --format that insists on it."""
    records: str = ""
    """The lists of posts inside what has the marks. Otherwise each post has them."""
    audience: str = ""
    """The only inner fields that say who may see a post. Otherwise `privacy` judges them all."""
    around: privacy.ListJudge = privacy.of_list
    unpublished: str = ""
    """A pattern for the names of files and lists whose posts only their author can see."""
    mend: mending.Mend | None = None
    """Does what paths cannot."""

    reader: str = ""
    """For a layout with edits and deletions, or in which speed counts: a function in `platforms`
    from one JSON item to `problems.Item`s. Then `fields` only tells the user what it reads."""
    judged_by_reader: str = ""
    """A pattern for those of `privacy`'s marks that it judges itself, or that mean nothing here."""
    completer: str = ""
    """A function in `platforms` that adds to the items what neighbouring files say of them."""

    def report(self, file: str) -> LayoutReport:
        return LayoutReport(file, self.name, dict(self.fields))

    def fits_objects(self, objects: Sequence[dict[str, Any]], keys: set[str]) -> bool:
        groups = ([mark.split(".") for mark in group.split()] for group in self.marks.split("|"))
        return any(
            all(paths.has(one, steps) for steps in group)
            for group in groups
            if all(steps[0] in keys for steps in group)
            for one in objects
        )

    def fits_header(self, header: tuple[str, ...]) -> bool:
        groups = map(str.split, self.marks.split("|"))
        return any(all(position_of(header, mark) is not None for mark in one) for one in groups)


# Known by their kind of file, or by their cells
USUAL = Layout("usual names")
LINES = Layout("plain text", fields={"text": "each line"})
HOOTSUITE = Layout("Hootsuite bulk upload", fields={"text": "column 2", "date": "column 1"})
MARKDOWN = Layout("Markdown", fields={"text": "title and body", "id": "", "tags": ""})
BLUESKY_REPOSITORY = Layout("Bluesky repository", fields={"text": "text", "date": "createdAt"})
FEED = Layout(
    "RSS or Atom",
    fields={"text": "title and content", "date": "pubDate|published", "tags": "category"},
)

_X_V1 = "tweet.id_str|id_str user.screen_name|id_str entities|delete.status.id_str"
_X_V2 = (
    "text edit_history_tweet_ids|text edit_history_post_ids|text referenced_tweets"
    "|text referenced_posts|text public_metrics|text __twarc|text author_id conversation_id"
    "|data.text data.edit_history_tweet_ids|data.text data.edit_history_post_ids"
    "|data.text data.author_id|data.text includes.users|data.*.text data.*.edit_history_tweet_ids"
    "|data.*.text data.*.edit_history_post_ids|data.*.text data.*.author_id"
    "|data.*.text includes.users|data.*.text meta.result_count|data.text meta.result_count"
)
_X_USER = "core.user_results.result"
_ON_X: dict[str, Any] = {
    "format": "x",
    "reader": "x.from_api",
    "judged_by_reader": "^(user|author|protected|status)$|type$",
}
_ON_MASTODON: dict[str, Any] = {
    "format": "mastodon",
    "judged_by_reader": "^(type|to|cc|visibility)$",
}
_ON_BLUESKY: dict[str, Any] = {
    "format": "bluesky",
    "judged_by_reader": "^(author|labels|kind|status)$|[tT]ype$",
}
_BY_META: dict[str, Any] = {
    "judged_by_reader": "type$",
    "unpublished": "archived_(post|thread|reel)|archive_v2|trash|deleted|draft|group_posts",
}

X_ARCHIVE = Layout(
    "X archive or API v1.1",
    _X_V1,
    {"text": "full_text|text", "date": "created_at", "likes": "favorite_count"},
    **_ON_X,
)
TWINT = Layout(
    "twint",
    "conversation_id tweet date time timezone",
    {"date": "date", "clock": "time", "repost": "retweet"},
    mend=mending.twint,
)

# The first that fits is taken.
IN_JSON = [
    X_ARCHIVE,
    Layout(
        "X API v2",
        _X_V2,
        {"text": "note_post.text|text", "date": "created_at", "likes": "public_metrics.like_count"},
        **_ON_X,
    ),
    Layout(
        "Mastodon archive",
        "type actor object",
        {"text": "object.content", "date": "object.published", "likes": "object.likes.totalItems"},
        reader="mastodon.from_activity",
        **_ON_MASTODON,
    ),
    Layout(
        "Mastodon API",
        "uri content account.acct",
        {"text": "content", "date": "created_at", "likes": "favourites_count"},
        reader="mastodon.from_status",
        **_ON_MASTODON,
    ),
    Layout(
        "Bluesky Jetstream",
        "did time_us|payload.did payload.seq",
        {"text": "record.text", "date": "record.createdAt"},
        reader="bluesky.from_event",
        **_ON_BLUESKY,
    ),
    Layout(
        "Bluesky API",
        "post.uri post.record|uri record|uri cid value",
        {"text": "record.text", "date": "record.createdAt", "likes": "likeCount"},
        reader="bluesky.from_view",
        **_ON_BLUESKY,
    ),
    Layout(
        "Threads export",
        "media.*.text_app_post",
        {"text": "title|media.*.title", "date": "creation_timestamp"},
        format="threads",
        reader="meta.from_post",
        **_BY_META,
    ),
    Layout(
        "Instagram export",
        "media.*.uri media.*.creation_timestamp"
        "|label_values.*.media.*.uri|media_map_data.*.creation_timestamp string_map_data",
        {"text": "title|media.*.title|Caption", "date": "creation_timestamp"},
        format="instagram",
        reader="meta.from_post",
        completer="meta.with_neighbours",
        **_BY_META,
    ),
    Layout(
        "Instagram export of 2020",
        "photos.*.taken_at photos.*.path|videos.*.taken_at videos.*.path",
        {"text": "caption", "date": "taken_at"},
        format="instagram",
        records="photos|videos",
    ),
    Layout(
        "Facebook export",
        "timestamp data.*.post|timestamp attachments.*.data",
        # Its title is "Ann updated her status", and its tags are people.
        {"text": "data.*.post|attachments.*.data.*.media.description", "tags": ""},
        format="facebook",
        mend=mending.meta,
        **_BY_META,
    ),
    Layout(
        "TikTok export",
        "Video.Videos|Post.Posts",
        {"text": "Title|Description"},
        format="tiktok",
        records="Video.Videos.VideoList|Post.Posts.VideoList",
        around=mending.of_tiktok_account,
    ),
    Layout(
        "Telegram export",
        "id date_unixtime text|id type date text from_id",
        {
            "author": "from",
            "date": "date_unixtime|date",
            "edited_at": "edited_unixtime",
            "repost": "forwarded_from",
        },
        format="telegram",
        around=mending.of_telegram_chat,
        mend=mending.telegram,
    ),
    # What the platforms' own web apps receive, as Zeeschuimer and other scrapers save it
    Layout(
        "Instagram or Threads web app",
        "taken_at caption user.username|edge_media_to_caption owner",
        {
            "text": "caption.text|edge_media_to_caption.edges.*.node.text",
            "author": "user.username|owner.username|owner.id",
            "date": "taken_at|taken_at_timestamp|date",
            "likes": "like_count|edge_liked_by.count|edge_media_preview_like.count",
            "reposts": "text_post_app_info.repost_count|media_repost_count",
        },
        audience="user.is_private|owner.is_private",
    ),
    Layout(
        "TikTok web app",
        "desc createTime author",
        {"author": "author.uniqueId|author", "tags": ""},
        audience="author.privateAccount|author.secret",
    ),
    Layout(
        "X web app",
        "legacy.full_text legacy.id_str",
        {
            "text": "note_tweet.note_tweet_results.result.text|legacy.full_text",
            "author": f"{_X_USER}.core.screen_name|{_X_USER}.legacy.screen_name|user.screen_name",
            "date": "legacy.created_at",
            "id": "legacy.id_str",
            "likes": "legacy.favorite_count",
            "reposts": "legacy.retweet_count",
        },
        audience=f"{_X_USER}.legacy.protected|{_X_USER}.privacy.protected|user.protected"
        "|legacy.limited_actions",
        mend=mending.x_web_app,
    ),
    TWINT,
]

IN_TABLES = [
    Layout("LinkedIn export", "ShareCommentary", mend=mending.linkedin),
    Layout("X spreadsheet", "tweet_id|tweet_text|post_id post_text", mend=mending.x_row),
    Layout(
        "Meta Business Suite",
        "post_id publish_time|identificador_de_la_publicación hora_de_publicación",
        # A Facebook post has its text in the title, unless it is a video. "Date" is the report's.
        {
            "text": "Description|Title|Descripción|Título",
            "date": "Publish time|Hora de publicación",
            "clock": "",
            "repost": "Is share",
        },
    ),
    TWINT,
]
