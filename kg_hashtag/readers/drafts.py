"""A file of drafts, such as a calendar of planned posts, which can be given further columns."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import IO, Any, NamedTuple

from kg_hashtag.disk.opening import Content, Given, file_at, name_of, on_disk, opened, translated
from kg_hashtag.errors import InputError
from kg_hashtag.readers import delimited, tables, widening, workbooks
from kg_hashtag.readers.bundles import in_archive
from kg_hashtag.readers.columns import is_blank, plain_name, position_of
from kg_hashtag.readers.dates import dated, is_undated
from kg_hashtag.readers.formats import reader_for
from kg_hashtag.readers.problems import (
    REPOST,
    REPOST_START,
    Found,
    Item,
    bad,
    located,
    shown,
    unless_all_bad,
)
from kg_hashtag.readers.tables import Header, Row
from kg_hashtag.readers.walk import read
from kg_hashtag.records import bounds
from kg_hashtag.records.posts import Post, Record, Skipped
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.text.hashtags import extract, key_of
from kg_hashtag.text.platform_names import named_in

_PLATFORM_HEADINGS = (
    "platform platforms socialplatform socialplatforms socialmediaplatform socialmediaplatforms"
    " plattform plattformen plateforme plateformes plataforma plataformas piattaforma platforma"
    " платформа プラットフォーム 平台 플랫폼"
)
_CHANNEL_HEADINGS = (
    "network networks socialnetwork socialnetworks channel channels socialchannel socialchannels"
    " socialmediachannel socialmedia social where postto postedon publishto destination site"
    " netzwerk kanal kanäle réseau réseaux réseausocial canal canales red redsocial redessociales"
    " rede redesocial canale kanaal соцсеть 媒体 sns 채널"
)
"""These may mean something else, so they count only above a platform's name."""
_MARKED_TAG = re.compile(r"""[#＃]([^\s,;|#＃\[\]{}()'"]*[^\s,;|#＃\[\]{}()'".])""")

NewColumns = Mapping[str, Sequence[str]]
"""By its heading, a column's cell for each draft."""


class Draft(NamedTuple):
    post: Post
    """With an empty text, it keeps the place of a record that was left out."""
    place: str = ""
    platform: str | None = None
    """As it is written. None where there is no column for it."""


@dataclass
class DraftFile:
    drafts: list[Draft]
    problems: list[Skipped]
    columns: list[str] = field(default_factory=list)
    suffix: str | None = None
    """Of the spreadsheet that `with_columns` gives; None if this is no spreadsheet."""
    with_columns: Callable[[NewColumns], bytes] | None = None
    guarded: Callable[[str], str] = str
    """A text as it will stand in its cell."""


class _Table(NamedTuple):
    sheet: str
    header: Header
    rows: list[Row]
    items: list[Item]


def read_drafts(
    file: Given, options: ReadOptions | None = None, platform_column: str | None = None
) -> DraftFile:
    options, name = options or ReadOptions(), name_of(file)
    with on_disk(file) as place:
        if spreadsheet := read_spreadsheet(place, name, options, platform_column):
            return spreadsheet
        if platform_column is not None:
            raise InputError(f"{name} is not a spreadsheet. Leave out --platform-column.")
        records = list(read(place, options, name=name))
    # A record that was left out keeps its place, so that the nth answer is the nth record's.
    posts = [record if isinstance(record, Post) else Post("") for record in records]
    return DraftFile(list(map(Draft, posts)), _problems(records))


def read_spreadsheet(
    place: Path | IO[bytes], name: str, options: ReadOptions, platform_column: str | None
) -> DraftFile | None:
    """None for any other kind of file."""
    if isinstance(place, Path) and place.is_dir():
        return None
    with opened(file_at(place, name), options.encoding) as content:
        reader = reader_for(content, options) if in_archive(content) is None else None
        if reader is delimited:
            return _from_delimited(content, options, platform_column)
        return _from_workbook(content, options, platform_column) if reader is workbooks else None


def platform_position(
    names: tuple[str, ...], rows: Sequence[Sequence[Any]], named: str | None
) -> int | None:
    if named is not None:
        return position_of(names, named)

    def positions(headings: str) -> Iterator[int]:
        found = (position_of(names, heading) for heading in headings.split())
        return (at for at in found if at is not None)

    for at in positions(f"{_PLATFORM_HEADINGS} {_CHANNEL_HEADINGS}"):
        if any(named_in(written_at(cells, at)).known for cells in rows):
            return at
    return next(positions(_PLATFORM_HEADINGS), None)


def written_at(cells: Sequence[Any], at: int) -> str:
    cell = cells[at] if at < len(cells) else None
    return "" if is_blank(cell) else ", ".join(map(str, cell)) if type(cell) is list else str(cell)


def with_listed_hashtags(found: Found, listing: object) -> Post:
    """Those in a column of hashtags will be posted too: they take room and are not repeated."""
    post = found.post
    # Neither "TBD" nor the remark in "#sale (ask Ann)" is to be posted.
    if found.more_tags and not is_undated(listing):
        marked = _MARKED_TAG.findall(listing) if isinstance(listing, str) else None
        taken = set(map(key_of, extract(post.text) + _MARKED_TAG.findall(post.text)))
        for tag in marked or found.more_tags:
            if key_of(tag) not in taken:
                post.text = f"{post.text.rstrip()} #{tag}"
                taken.add(key_of(tag))
    post.tags = None
    return post


def _from_delimited(
    content: Content, options: ReadOptions, platform_column: str | None
) -> DraftFile:
    name, dialect = content.name, delimited.dialect_of(content, options)
    lines = list(bounds.within_calendar(content.lines(), name, len))
    rows = list(delimited.rows_of(lines, dialect, name))
    items = list(tables.posts_under(dialect.header, rows, name, options))
    table = _Table("", dialect.header, rows, items)
    drafts, problems = _drafts([table], items, name, options, platform_column)

    def with_columns(columns: NewColumns) -> bytes:
        [added] = _shared_out([table], columns)
        text = "".join(widening.widened(lines, rows, dialect, added))
        try:
            return text.encode(content.encoding)
        except UnicodeEncodeError:  # An older encoding lacks letters that hashtags may have.
            return text.encode("utf-8-sig")

    suffix = ".tsv" if dialect.separator == "\t" else ".csv"
    return DraftFile(drafts, problems, _headings([table]), suffix, with_columns, widening.guarded)


def _from_workbook(
    content: Content, options: ReadOptions, platform_column: str | None
) -> DraftFile:
    name, data = content.name, workbooks.data_of(content, bounds.most_calendar_bytes())
    sheets, items = list[_Table](), list[Item]()
    for sheet in workbooks.sheets_in(data, name, options):
        own = list(bounds.within_calendar(sheet.items, name, taken=len(items)))
        items += own
        if sheet.header:
            filled = [row for row in sheet.rows() if tables.is_filled(row.cells)]
            sheets.append(_Table(sheet.name, sheet.header, filled, own))
    drafts, problems = _drafts(sheets, items, name, options, platform_column)

    def with_columns(columns: NewColumns) -> bytes:
        added = zip(sheets, _shared_out(sheets, columns), strict=True)
        with translated(name):
            return workbooks.with_columns(data, {table.sheet: cells for table, cells in added})

    # Excel opens a workbook with macros, or a template, only under its own suffix.
    suffix = content.suffix if content.suffix in (".xlsm", ".xltx", ".xltm") else ".xlsx"
    return DraftFile(drafts, problems, _headings(sheets), suffix, with_columns)


def _drafts(
    sheets: list[_Table], items: list[Item], name: str, options: ReadOptions, named: str | None
) -> tuple[list[Draft], list[Skipped]]:
    """Every row with a text is a draft, whoever is meant to see it: none is stored."""
    if named is not None and all(position_of(it.header.names, named) is None for it in sheets):
        names = ", ".join(map(shown, _headings(sheets)[:12]))
        lack = f"has no column {shown(named)}. Give --platform-column; the names found are {names}."
        raise InputError(f"{name} {lack}", _headings(sheets))
    bounds.check_calendar_drafts(sum(isinstance(item, Found) for item in items), name)
    # This fills in the dates. A draft planned for "Monday" or "next week" is left without one.
    list(dated(items, name, options.day_first))
    records = list(unless_all_bad(item.post if isinstance(item, Found) else item for item in items))
    drafts = [draft for table in sheets for draft in _drafts_of(table, named)]
    return drafts, _problems(records) + [one for it in sheets for one in _reposts_in(it, name)]


def _drafts_of(table: _Table, platform_column: str | None) -> Iterator[Draft]:
    names, fields = table.header.names, table.header.fields
    cells_at = {row.line: row.cells + [""] * (len(names) - len(row.cells)) for row in table.rows}
    planned = [(it, cells_at[it.place[0] or 0]) for it in table.items if isinstance(it, Found)]
    at = platform_position(names, [cells for _, cells in planned], platform_column)
    # A workbook may have a sheet for each platform.
    of_sheet = ",".join(named_in(table.sheet).known) or None
    for found, cells in planned:
        post = with_listed_hashtags(found, fields.part(cells, "tags"))
        platform = of_sheet if at is None else written_at(cells, at) or of_sheet or ""
        yield Draft(post, located("", found.place), platform)


def _reposts_in(table: _Table, name: str) -> Iterator[Skipped]:
    """`load` leaves these out without a word, but here each is a post that someone planned."""
    at, sheet = table.header.fields.columns.text or 0, table.sheet and f"sheet {table.sheet!r}"
    for line, cells, _ in table.rows:
        if written_at(cells, at).lstrip().startswith(REPOST_START):
            yield bad(name, (line, sheet), "a repost is given no hashtags", REPOST)


def _headings(sheets: list[_Table]) -> list[str]:
    return list(dict.fromkeys(name for table in sheets for name in table.header.fields.offered()))


def _problems(records: Iterable[Record]) -> list[Skipped]:
    return [record for record in records if isinstance(record, Skipped) and record.detail]


def _shared_out(sheets: Iterable[_Table], columns: NewColumns) -> list[dict[int, Sequence[str]]]:
    """For each table, the new cells by their line, the headings included."""
    rest = zip(*columns.values(), strict=True)
    return [
        {header.line: [_free_heading(heading, header.names) for heading in columns]}
        | {item.place[0] or 0: next(rest) for item in items if isinstance(item, Found)}
        for _, header, _, items in sheets
    ]


def _free_heading(wanted: str, names: Sequence[str]) -> str:
    taken = set(map(plain_name, names))
    headings = (f"{wanted} {number}" if number > 1 else wanted for number in count(1))
    return next(heading for heading in headings if plain_name(heading) not in taken)
