"""Which column of a spreadsheet, or field of a JSON object, holds which part of a post."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from kg_hashtag.readers.problems import shown
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.text.folding import bare_letters, fold


def _joined(firsts: str, lasts: str) -> str:
    return " ".join(first + last for first in firsts.split() for last in lasts.split())


_EVENTS = "created creation published publish publication posted posting post tweet sent scheduled"

# For each part, its usual names as `plain_name` gives them, the most telling first.
_USUAL_NAMES = {
    "text": "fulltext text sharecommentary rawcontent "
    + _joined("post tweet status message caption draft", "text content body copy message caption")
    + " caption content message body copy tweet toot commentary"
    + " texte texto testo tekst inhalt beitrag contenu contenido mensaje legende post draft",
    "author": "author username screenname handle acct user account "
    + _joined("author user account owner", "username screenname handle name")
    + " postedby createdby profile auteur autor autore authorid userid",
    "date": _joined(_EVENTS, "at on date datetime utc")
    + " datetime dateandtime timestamp date "
    + _joined("date", _EVENTS)
    + " created published posted datum fecha "
    + _joined(_EVENTS, "time timestamp")
    + " time",
    "clock": "time " + _joined(_EVENTS, "time") + " uhrzeit heure hora",
    "id": "idstr tweetid postid statusid id",
    "link": "sharelink tweetpermalink postlink permalink tweeturl posturl",
    "tags": "hashtags tags",
    "edited_at": "editedat",
    "repost": "retweetedstatusid retweetedstatus isretweet isrepost reblog",
}
_BLANKS = {"", "-", "–", "n/a", "#n/a", "nan", "nat", "null"}
_FALSE = {"false", "0", "0.0", "no", "n", "none", "falsch", "nein", "faux", "non", "falso", "não"}
_ASIDE = re.compile(r"\([^()]*\)|[\W_]")


class Columns(NamedTuple):
    """Positions; None for a part that is absent."""

    text: int | None
    author: int | None
    date: int | None
    clock: int | None
    """The time of day, where it stands apart from the date."""
    id: int | None
    link: int | None
    """The post's own address."""
    tags: int | None
    edited_at: int | None
    repost: int | None


def plain_name(name: object) -> str:
    """The same for "Created at (UTC)", "createdAt" and "created_at"."""
    letters = bare_letters(fold(str(name)[:200]))
    return _ASIDE.sub("", letters) or letters.strip()


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and cell.strip().lower() in _BLANKS)


def is_set(cell: object) -> bool:
    """Whether a cell holds anything but a blank or a no."""
    return bool(cell) and not is_blank(cell) and str(cell).strip().lower() not in _FALSE


@lru_cache(maxsize=1024)
def find_columns(header: tuple[str, ...], options: ReadOptions) -> Columns:
    position_of = {plain_name(name): at for at, name in reversed(list(enumerate(header)))}
    found = {
        part: header.index(name) if name in header else position_of.get(plain_name(name))
        for part, name in options.named_columns().items()
    }
    for part, names in _USUAL_NAMES.items():
        present = (position_of[name] for name in names.split() if name in position_of)
        found.setdefault(part, next((at for at in present if at not in found.values()), None))
    return Columns(**found)


def missing_column(header: Sequence[str], options: ReadOptions) -> str | None:
    """What to tell the user, if the text's column or one that they named is not in a header."""
    columns = find_columns(tuple(header), options)
    named = options.named_columns()
    for part in ["text", *named]:
        if getattr(columns, part) is None:
            wanted = shown(named[part]) if part in named else "with a usual name for the text"
            names = ", ".join([shown(name) for name in header if name][:12]) or "none"
            return f"has no column {wanted}. Give --{part}-column; the names found are {names}."
    return None
