"""The table of file formats. A reader is imported only when it is chosen."""

import re
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from kg_hashtag.disk.opening import Content
from kg_hashtag.readers import privacy
from kg_hashtag.readers.problems import NoPostsError
from kg_hashtag.records.reading import ReadOptions


class FileFormat(NamedTuple):
    reader: str
    """A module here whose `read(content, options)` yields `problems.Item`s."""
    names: str
    """The values of --format under which it may be chosen."""
    suffixes: str
    """Of the files that are worth opening in a folder or an archive."""
    fits: Callable[[Content, ReadOptions], object]
    is_text: bool = True


# Brackets that open data, unlike the one in "[Thread] …"; or an object after a few bad lines.
_JSON = re.compile(
    r'\s*(\{\s*["}]|\[\s*(\{|\[\s*[\[{]|"[^"]*"\s*[,\]]|\]\s*$))|(.*\n){1,5}\{"[^"\n]*" ?:'
)
_FEED = re.compile(r"(?s)(\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>)*+<(\w+:)?(rss|feed|RDF)\b")
_JSON_KEY = re.compile(r'"([^"\n]{1,64})"\s*:')
_NOTE_SUFFIXES = ".md .markdown .mdx"
_FRONT_MATTER = re.compile(r"(---|\+\+\+)\r?\n[\w-]+ *[:=].*\n(.*\n){0,200}?\1\r?\n")
_JSON_SUFFIXES = ".json .jsonl .ndjson .js"

# The first that fits is taken or, if none does, the last that --format allows.
FILE_FORMATS = [
    FileFormat(
        "platforms.bluesky",
        "bluesky",
        ".car",
        lambda content, _: re.match(rb"(?s)..?\xa2(eroots|gversion)", content.head),
        is_text=False,
    ),
    FileFormat(
        "workbooks",
        "xlsx",
        ".xlsx",
        lambda content, _: content.head.startswith(b"PK\x03\x04"),
        is_text=False,
    ),
    FileFormat("parquet", "parquet", ".parquet", lambda it, _: it.head[:4] == b"PAR1", False),
    FileFormat("notes", "markdown", _NOTE_SUFFIXES, lambda it, options: _is_note(it, options)),
    FileFormat(
        "platforms.x_archive",
        "x json jsonl",
        ".js",
        lambda content, _: re.match(r"\s*(window\.YTD|Grailbird\.data)\.", content.head_text),
    ),
    FileFormat("syndication", "rss", ".xml .rss .atom", lambda it, _: _FEED.match(it.head_text)),
    FileFormat(
        "json_posts",
        "json jsonl x mastodon bluesky instagram threads facebook tiktok telegram",
        _JSON_SUFFIXES,
        lambda content, _: (
            _JSON.match(content.head_text) or content.suffix in _JSON_SUFFIXES.split()
        ),
    ),
    FileFormat(
        "delimited",
        "csv tsv x linkedin",
        ".csv .tsv",
        lambda content, options: _module("delimited").is_table(content, options),
    ),
    FileFormat("plain", "text", ".txt", lambda content, _: True),
]
SUFFIXES = {suffix for format in FILE_FORMATS for suffix in format.suffixes.split()}

_NO_FEED = "HTML or XML, and no RSS or Atom feed. Export JSON or CSV instead"
_OTHER_FILES = {
    rb"\xd0\xcf\x11\xe0": "an .xls workbook, or one with a password. Save it as .xlsx or CSV",
    rb"(?s)PK.{28}mimetype": "an OpenDocument file. Save it as .xlsx or CSV",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml)": _NO_FEED,
    rb"%PDF-|\{\\rtf": "a formatted document. Save it as plain text",
}
_SAMPLE_SIZE = 4096
_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0e-\x1a]")


def reader_for(content: Content, options: ReadOptions) -> ModuleType:
    for start, what in _OTHER_FILES.items() if options.format is None else ():
        if re.match(start, content.head) and not _FEED.match(content.head_text):
            raise NoPostsError(f"{content.name} is {what}.")
    if options.format is None and content.suffix == ".xml" and not _FEED.match(content.head_text):
        raise NoPostsError(f"{content.name} is {_NO_FEED}.")
    allowed = [one for one in FILE_FORMATS if options.format in (None, *one.names.split())]
    format = next((one for one in allowed if one.fits(content, options)), allowed[-1])
    if format.is_text:
        _check_is_text(content)
    return _module(format.reader)


def names_marks(content: Content, options: ReadOptions) -> bool:
    """Of a file that no reader takes, whether its keys or headings say who may see it."""
    keys = tuple(dict.fromkeys(_JSON_KEY.findall(content.head_text)))
    is_marked = privacy.marks_among(keys) or any(map(privacy.of_part, keys))
    return bool(is_marked or _module("delimited").has_marked_headings(content, options))


def _is_note(content: Content, options: ReadOptions) -> bool:
    if _FRONT_MATTER.match(content.head_text):
        return True
    is_named_so = content.suffix in _NOTE_SUFFIXES.split()
    return is_named_so and not _module("delimited").has_table_on_top(content, options)


def _module(name: str) -> ModuleType:
    return import_module(f"{__package__}.{name}")


def _check_is_text(content: Content) -> None:
    """A stray control character, or a letter in an older encoding, leaves a file text."""
    if len(content.head_text) < 2**16 and not content.head_text.strip():
        raise NoPostsError(f"{content.name} is empty.")
    data, text = content.head[:_SAMPLE_SIZE], content.head_text[:_SAMPLE_SIZE]
    is_undecodable = b"\0" in data and "\ufffd" in text[:-1]
    if is_undecodable or len(_CONTROL_CHARACTER.findall(text)) > 2 + len(text) // 50:
        raise NoPostsError(
            f"{content.name} is not text, nor any other kind of file that holds posts."
        )
