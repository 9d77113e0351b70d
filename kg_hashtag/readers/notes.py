"""Markdown: a file is one post, and its front matter has the date, the author and the tags."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import PurePath
from typing import Any

import yaml
from markdown_it import MarkdownIt

from kg_hashtag.disk.opening import MAX_RECORD_BYTES, Content
from kg_hashtag.readers import articles, markup, privacy
from kg_hashtag.readers.columns import is_blank, is_set
from kg_hashtag.readers.fields import Fields
from kg_hashtag.readers.layouts import MARKDOWN
from kg_hashtag.readers.problems import Audience, Found, Item, NoPostsError
from kg_hashtag.readers.rows import from_row, with_listed_tags
from kg_hashtag.records import limits
from kg_hashtag.records.posts import Skipped
from kg_hashtag.records.reading import ReadOptions

_FRONT_MATTER = re.compile(r"(?s)\s*(---|\+\+\+)[ \t]*\n(.*?)^(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.M)
_HAS_FIELD = re.compile(r"(?m)^[\w-]+ *[:=]|\A\s*\Z")
_DATE_IN_NAME = re.compile(r"\d{4}-\d\d-\d\d")
_LABELS = ("tags", "tag", "hashtags", "categories", "category")
# Obsidian's comments, and the shortcodes of Hugo and Jekyll
_UNSHOWN = re.compile(r"(?s)%%.{0,9999}?%%|\{\{[<%].{0,999}?\}\}|\{%.{0,999}?%\}")


def read(content: Content, options: ReadOptions) -> Iterator[Item]:
    data = content.whole(MAX_RECORD_BYTES, "For one post to a line, give --format text.")
    text = data.decode(content.encoding).replace("\r\n", "\n").replace("\r", "\n")
    try:
        item = _from_note(text, content, options)
    except (ValueError, RecursionError, yaml.YAMLError) as error:
        # One faulty note does not stop the load of its folder.
        raise NoPostsError(
            f"{content.name} cannot be read: {' '.join(str(error).split())}"
        ) from error
    return with_listed_tags(iter([item]))


def _from_note(text: str, content: Content, options: ReadOptions) -> Item:
    about: dict[str, Any] = {}
    if (top := _FRONT_MATTER.match(text)) and _HAS_FIELD.search(top[2]):
        about = tomllib.loads(top[2]) if top[1] == "+++" else _from_yaml(top[2])
        text = text[top.end() :]
    if len(text) > 2 * limits.MAX_POST_CHARACTERS:
        return Skipped("too long", content.name, detail="it is too long for one post")
    audience = _audience(about)
    about = {key: one for key, one in about.items() if not _is_switch(key, one)}
    if in_name := _DATE_IN_NAME.match(PurePath(content.name).name):
        about.setdefault("date", in_name[0])
    if isinstance(authors := about.get("author", about.get("authors")), list):
        about["author"] = next(iter(authors), None)
    body = markup.prose_of(_markdown().render(_UNSHOWN.sub("", text)))
    record = {"title and body": articles.text_of(str(about.get("title") or ""), body), **about}
    named = {part: name for part, name in options.named_columns().items() if name in record}
    fields = Fields(tuple(record), MARKDOWN, named)
    content.layouts.append(report := fields.report(content.name, MARKDOWN.name))
    if keys := [key for key in (*_LABELS, "taxonomies") if key in about]:
        report.fields.setdefault("tags", " and ".join(keys))
    item = from_row(list(record.values()), fields, audience)
    if type(item) is Found and "tags" not in named:
        groups = [about, about.get("taxonomies")]  # As Zola has them.
        listed = (one.get(key) for one in groups if isinstance(one, dict) for key in _LABELS)
        item.more_tags = articles.as_hashtags(label for one in listed for label in _labels(one))
    return item


def _from_yaml(source: str) -> dict[str, Any]:
    """Every value stays text, so that the tag `no` is no truth value, and `2024` no number."""
    if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(source, yaml.BaseLoader)):
        raise ValueError("its front matter has an alias, which could multiply its size")
    # To YAML, the tags in "tags: #one #two" would be a comment.
    about = yaml.load(
        re.sub(r"(?m)(^(hash)?tags?:.*|^ *- #.*)", _without_signs, source), yaml.BaseLoader
    )
    if about is not None and not isinstance(about, dict):
        raise ValueError("its front matter is no list of fields")
    return about or {}


def _without_signs(line: re.Match[str]) -> str:
    return re.sub(r"#(?=\w)", "", line[0])


def _audience(about: dict[str, Any]) -> Audience:
    is_off = any(_is_switch(key, one) and not is_set(one) for key, one in about.items())
    is_draft = is_set(about.get("draft")) or str(about.get("status")).lower() == "draft"
    is_closed = is_off or is_draft or is_set(about.get("password"))
    return max(privacy.of_fields(about), privacy.RESTRICTED if is_closed else privacy.PUBLIC)


def _is_switch(key: str, value: object) -> bool:
    """`published` is a date for some generators, and yes or no for others."""
    return key in ("published", "publish") and str(value).lower() in ("true", "false", "yes", "no")


def _labels(listed: object) -> list[str]:
    if isinstance(listed, list):
        return [str(one) for one in listed if not isinstance(one, list | dict)]
    if not isinstance(listed, str) or is_blank(listed):
        return []
    return listed.split("," if "," in listed else None)


@cache
def _markdown() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("table")
