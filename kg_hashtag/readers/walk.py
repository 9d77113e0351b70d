"""From a path to its records, through whatever folders and archives lie between."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from operator import is_not
from pathlib import Path

from kg_hashtag.disk.opening import File, Given, file_at, name_of, on_disk, opened
from kg_hashtag.errors import InputError
from kg_hashtag.readers import bundles, privacy
from kg_hashtag.readers.dates import dated
from kg_hashtag.readers.formats import names_marks, reader_for
from kg_hashtag.readers.problems import NoPostsError, unless_all_bad
from kg_hashtag.records.posts import END_OF_FILE, LayoutReport, Record, Skipped
from kg_hashtag.records.reading import ReadOptions

Progress = Callable[[float], None]
"""Is told what share of the work is done, from 0 to 1."""


def read(
    file: Given,
    options: ReadOptions | None = None,
    *,
    name: str | None = None,
    progress: Progress = lambda share: None,
    parted: bool = False,
    layouts: list[LayoutReport] | None = None,
) -> Iterator[Record]:
    """The posts, deletions and skipped records in a file, an archive, a folder or "-".

    `name` stands for the file in messages. An unreadable file raises `InputError`, perhaps after
    some of its records. If `parted`, `END_OF_FILE` follows each file of a folder or an archive.
    How each file was read is added to `layouts`.
    """
    layouts = [] if layouts is None else layouts
    options, name = options or ReadOptions(), name or name_of(file)
    with on_disk(file) as path:
        if isinstance(path, Path) and path.is_dir():
            records = _read_bundle(bundles.in_folder(path, name), name, options, progress, layouts)
        else:
            records = _read_file(file_at(path, name), options, progress, layouts)
        yield from records if parted else filter(partial(is_not, END_OF_FILE), records)


def _read_file(
    file: File,
    options: ReadOptions,
    progress: Progress,
    layouts: list[LayoutReport],
    archived: bool = False,
) -> Iterator[Record]:
    if options.format == "text":
        _check_is_public(file, replace(options, format=None, day_first=True))
    with opened(file, options.encoding) as content:
        bundle = bundles.in_archive(content)
        if bundle is None:
            content.on_progress(progress)
            items = reader_for(content, options).read(content, options)
            whole = privacy.of_file(file.name, bundles.is_of_private_account(file))
            items = privacy.admitted(items, whole, file.name, options)
            yield from unless_all_bad(dated(items, file.name, options.day_first))
            _tally(content.layouts, layouts)
        elif archived:
            raise InputError(f"{file.name} is an archive in an archive. Unpack the outer one.")
        else:
            yield from _read_bundle(bundle, file.name, options, progress, layouts, archived=True)


def _tally(of_file: list[LayoutReport], layouts: list[LayoutReport]) -> None:
    """Files that are read alike are reported once."""
    for new in {str(one): one for one in of_file}.values():
        alike = (one for one in layouts if (one.layout, one.fields) == (new.layout, new.fields))
        if (known := next(alike, None)) is None:
            layouts.append(new)
        else:
            known.files += 1


def _check_is_public(file: File, options: ReadOptions) -> None:
    """Read as lines of text, a table or JSON would lose the marks of what is not public."""
    reasons = set()
    try:
        for record in _read_file(file, options, lambda share: None, [], archived=True):
            reasons |= {record.reason} if isinstance(record, Skipped) else set()
    except InputError:
        with opened(file, options.encoding) as content:
            if bundles.in_archive(content) is None and names_marks(content, options):
                raise InputError(
                    f"{file.name} has fields that say who may see it. Leave out --format."
                ) from None
    if not reasons.isdisjoint(privacy.REASONS.values()):
        raise InputError(f"{file.name} holds records that are not public. Leave out --format.")


def _read_bundle(
    bundle: bundles.Bundle,
    name: str,
    options: ReadOptions,
    progress: Progress,
    layouts: list[LayoutReport],
    archived: bool = False,
) -> Iterator[Record]:
    files, passed_over = bundles.choose(bundle, name)
    yield from passed_over
    total, done = sum(file.size for file in files) or 1, 0
    refusals = []

    def advance(before: int, size: int, share: float) -> None:
        progress((before + share * size) / total)

    for file in files:
        try:
            yield from _read_file(
                file, options, partial(advance, done, file.size), layouts, archived
            )
        except NoPostsError as refusal:
            refusals.append(refusal)
            yield Skipped("file without posts", detail=str(refusal))
        yield END_OF_FILE
        done += file.size
    if len(refusals) == len(files):
        raise refusals[0]
