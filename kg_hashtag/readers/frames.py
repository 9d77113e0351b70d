"""Dicts and data frames become posts, by the rules for a spreadsheet's columns.

A frame is known by its methods, so that neither pandas nor Polars is imported.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields as fields_of
from datetime import date, time
from itertools import islice
from typing import Any, NamedTuple

from kg_hashtag.errors import InputError
from kg_hashtag.readers import privacy, rows, tables
from kg_hashtag.readers.columns import find_columns
from kg_hashtag.readers.dates import dated
from kg_hashtag.readers.drafts import (
    Draft,
    DraftFile,
    platform_position,
    with_listed_hashtags,
    written_at,
)
from kg_hashtag.readers.fields import Fields
from kg_hashtag.readers.problems import Found, Item, described, located, shown
from kg_hashtag.records.arguments import is_frame, is_listing, plain
from kg_hashtag.records.posts import Post, Skipped
from kg_hashtag.records.reading import ReadOptions

NAME = "posts"
"""Stands where a message would name a file."""
_POST_FIELDS = {one.name for one in fields_of(Post)}
_MISSING = {"NAType", "NaTType"}
_FLAGS_FOR_DATES = re.compile(r"(Correct the file, or g|G)ive --day-first or --month-first")


class _Record(NamedTuple):
    names: tuple[str, ...]
    cells: list[Any]


_Entry = Post | _Record


def posts_in(given: Any) -> tuple[list[Post], Counter[str]]:
    """The posts to store, and by reason how many are left out on purpose. A bad one is an error."""
    # A Series is a column of texts. A plain list of them may be files, or a frame's headings.
    if type(given) in (list, tuple) and any(isinstance(one, str) for one in given):
        raise InputError("Expected a Post, not str. Give Post(text), a dict or a frame.")
    entries, options = _entries(given), ReadOptions()
    items = [item for item, _ in _items(entries, options)]
    public = privacy.admitted(rows.with_listed_tags(iter(items)), privacy.PUBLIC, NAME, options)
    posts, left_out = list[Post](), Counter[str]()
    for record in _dated(public, options):
        if isinstance(record, Post):
            posts.append(record)
        elif record.detail:
            raise InputError(f"Cannot use {described(record).replace(':', ',', 1)}.")
        else:
            left_out[record.reason] += 1
    return posts, left_out


def drafts_in(
    given: Any, options: ReadOptions | None = None, platform_column: str | None = None
) -> DraftFile:
    """One for each row, whoever is meant to see it. A row with no text gives an empty one."""
    entries, options = _entries(given), options or ReadOptions()
    items = list(_items(entries, options))
    _dated((item for item, _ in items), options)  # A time such as "Monday" is left out.
    platform_at = {
        names: platform_position(names, table, platform_column)
        for names, table in _tables(entries).items()
    }
    if platform_column is not None and set(platform_at.values()) == {None}:
        raise InputError(f"The rows have no column {shown(platform_column)}.")
    drafts = []
    for entry, (item, fields) in zip(entries, items, strict=True):
        if not isinstance(item, Found):
            drafts.append(Draft(Post("")))
        elif fields and isinstance(entry, _Record):
            post = with_listed_hashtags(item, fields.part(entry.cells, "tags"))
            at = platform_at[entry.names]
            platform = None if at is None else written_at(entry.cells, at)
            drafts.append(Draft(post, located("", item.place), platform))
        else:
            drafts.append(Draft(item.post))
    return DraftFile(drafts, [])


def _entries(given: Any) -> list[_Entry]:
    if is_frame(given):
        names, table = _columns_and_rows(given)
        return [_Record(names, list(map(_cell, cells))) for cells in table]
    if isinstance(given, Mapping) and given and all(map(_is_column, given.values())):
        columns = [list(column) for column in given.values()]
        if len(set(map(len, columns))) > 1:
            raise InputError("The columns of posts must all have the same length.")
        names = tuple(map(str, given))
        return [_Record(names, list(map(_cell, cells))) for cells in zip(*columns, strict=True)]
    if isinstance(given, Mapping) or _is_one_row(given):
        return [_entry(given, 0)]
    if not is_listing(given):
        raise InputError("posts must be a list, a dict or a data frame.")
    return [_entry(one, number) for number, one in enumerate(given)]


def _columns_and_rows(frame: Any) -> tuple[tuple[str, ...], Iterable[Sequence[Any]]]:
    kind = type(frame)
    if hasattr(kind, "collect_schema"):  # Polars, lazy or not
        frame = frame.lazy().collect()
        return tuple(frame.columns), frame.iter_rows()
    if hasattr(kind, "itertuples"):  # pandas, whose index may hold the dates or the ids
        index = frame.index
        labels = {name: index.get_level_values(name) for name in index.names if name is not None}
        if not labels and index.inferred_type == "datetime64":
            labels = {"date": index}
        table = frame.itertuples(index=False, name=None)
        whole = ((*cells, *more) for cells, *more in zip(table, *labels.values(), strict=True))
        return tuple(map(str, [*frame.columns, *labels])), whole
    raise InputError(f"posts cannot be a {kind.__name__}. Give a pandas or Polars frame, or dicts.")


def _is_column(value: object) -> bool:
    return is_listing(value) and not isinstance(value, Mapping)


def _is_one_row(given: Any) -> bool:
    """A named tuple, or a Series such as `frame.iloc[0]`. Its cells are not so many drafts."""
    names = given.keys() if _has_keys(given) else getattr(given, "_fields", ())
    headings = tuple(name for name in islice(names, 1000) if isinstance(name, str))
    return any(at is not None for at in find_columns(headings))


def _has_keys(given: object) -> bool:
    return callable(getattr(given, "keys", None))


def _entry(one: Any, number: int) -> _Entry:
    if isinstance(one, Post):
        return one
    if isinstance(one, str) and one:
        return Post(str(one))
    if hasattr(one, "_asdict"):
        one = one._asdict()
    if _has_keys(one) and not is_frame(one):
        one = dict(one)
        return _Record(tuple(map(str, one)), list(map(_cell, one.values())))
    if _cell(one) in (None, ""):
        return _Record(("text",), [None])
    raise InputError(
        f"Cannot use row {number} of posts: give a Post, a text or a dict, not"
        f" {type(one).__name__}."
    )


def _cell(value: Any) -> Any:
    """As a workbook or JSON would give it. NaN, NaT and NA are all None."""
    if type(value) is str:
        return value
    if type(value).__name__ in _MISSING:
        return None
    value = plain(value)
    if isinstance(value, float):
        return None if value != value else value
    if value is None or isinstance(value, int | date | time):
        return value
    if isinstance(value, dict):
        return {str(name): _cell(inner) for name, inner in value.items()}
    if isinstance(value, bytes):  # No text, in an unknown encoding: refused where one is wanted.
        return [value]
    return list(map(_cell, value)) if is_listing(value) else str(value)


def _tables(entries: list[_Entry]) -> dict[tuple[str, ...], list[list[Any]]]:
    """The rows by their names, in which dicts may differ."""
    by_names: dict[tuple[str, ...], list[list[Any]]] = {}
    for entry in entries:
        if isinstance(entry, _Record):
            by_names.setdefault(entry.names, []).append(entry.cells)
    return by_names


def _items(entries: list[_Entry], options: ReadOptions) -> Iterator[tuple[Item, Fields | None]]:
    named = options.named_columns()
    fields_for = {
        names: tables.fields_under(names, table[: tables.HEADER_WITHIN_ROWS], named)
        for names, table in _tables(entries).items()
    }
    for number, entry in enumerate(entries):
        if isinstance(entry, Post):
            yield Found(entry, privacy.PUBLIC), None
            continue
        fields = fields_for[entry.names]
        if complaint := fields.complaint():
            wanted, _, found = re.split(r"(\. Give --\w+-column;)", complaint, maxsplit=1)
            raise InputError(f"Row {number} of posts {wanted}. Rename its column;{found}")
        try:
            item = _item(entry, fields, options)
        except ValueError as error:
            raise InputError(f"Cannot use row {number} of posts: {error}.") from None
        if isinstance(item, Found):
            item.place = None, f"row {number}"
        yield item, fields


def _item(entry: _Record, fields: Fields, options: ReadOptions) -> Found | Skipped:
    names, cells = entry
    labels = tables.labels_among(names, fields, options)
    if labels is not None and tables.are_labels(cells[labels]):
        cells[labels] = None
    record = dict(zip(names, cells, strict=True))
    item = rows.from_row(cells, fields, privacy.of_fields(record))
    if isinstance(item, Found):
        item.post.has_platform_id = record.get("has_platform_id") is True
        # With every field of `Post`, as `asdict` and `export` give them, text and tags are exact.
        if record.keys() == _POST_FIELDS and isinstance(record["tags"], list | None):
            item.post.text = rows.text_in(record["text"]) or ""
            item.post.tags = None if record["tags"] is None else tuple(record["tags"])
            item.more_tags = None
    return item


def _dated(items: Iterable[Item], options: ReadOptions) -> list[Any]:
    try:
        return list(dated(items, NAME, options.day_first))
    except InputError as error:
        advice = "Give the dates as datetimes, or in the form 2024-01-31"
        raise InputError(_FLAGS_FOR_DATES.sub(advice, str(error))) from None
