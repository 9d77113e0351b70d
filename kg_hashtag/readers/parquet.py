"""Parquet, whose rows may nest as JSON does, and are read as JSON Lines."""

from collections.abc import Iterator
from dataclasses import replace
from tempfile import TemporaryFile
from typing import Any

import msgspec

from kg_hashtag.disk.opening import Content, check_expansion, file_at, opened
from kg_hashtag.errors import InputError
from kg_hashtag.readers import json_posts
from kg_hashtag.readers.problems import Item
from kg_hashtag.records.reading import ReadOptions

_BATCH_ROWS = 256


def read(content: Content, options: ReadOptions) -> Iterator[Item]:
    try:
        from pyarrow.parquet import ParquetFile
    except ImportError as error:
        raise InputError(
            f"{content.name} is Parquet, which needs an extra: pip install 'kg-hashtag[parquet]'."
        ) from error

    table, encoder = ParquetFile(content.stream), msgspec.json.Encoder(enc_hook=str)
    # A picture's bytes would only fill the copy.
    names = [one.name for one in table.schema_arrow if "struct<bytes: " not in str(one.type)]
    with TemporaryFile() as lines:
        for batch in table.iter_batches(_BATCH_ROWS, columns=names, use_threads=False):
            batch = batch.cast(_in_microseconds(batch.schema), safe=False)
            lines.write(encoder.encode_lines(batch.to_pylist(maps_as_pydicts="lossy")))
            check_expansion(content.name, content.file.size, lines.tell())
        if lines.tell():
            with opened(file_at(lines, content.name)) as copy:
                copy.layouts = content.layouts
                yield from json_posts.read(copy, replace(options, format="jsonl"), "Parquet")


def _in_microseconds(schema: Any) -> Any:
    """Python's times end at the microsecond."""
    import pyarrow as arrow

    def kind(field: Any) -> Any:
        if arrow.types.is_timestamp(field.type):
            return arrow.timestamp("us", field.type.tz)
        return field.type

    return arrow.schema([field.with_type(kind(field)) for field in schema])
