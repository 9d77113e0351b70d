"""All posts as JSON Lines, in a form that loads back."""

from itertools import islice
from pathlib import Path
from typing import Protocol

import msgspec

from kg_hashtag.disk.writing import new_file
from kg_hashtag.errors import InputError
from kg_hashtag.store.database import Store
from kg_hashtag.store.posts import all_posts

POSTS_PER_WRITE = 200


class Stream(Protocol):
    def write(self, data: bytes, /) -> object: ...


def export_to_stream(store: Store, stream: Stream) -> int:
    """In writes of whole lines."""
    encode_lines, posts, count = msgspec.json.Encoder().encode_lines, all_posts(store), 0
    while batch := list(islice(posts, POSTS_PER_WRITE)):
        stream.write(encode_lines(batch))
        count += len(batch)
    return count


def export_to_file(store: Store, path: Path, *, overwrite: bool) -> int:
    """Compressed if the name says so."""
    from xopen import xopen

    if path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        raise InputError(f"An export is JSON Lines, not {path.suffix}. End its name with .jsonl.")
    if path.resolve().parent == store.path.resolve().parent:
        raise InputError(f"{path} is in the data folder. Export to another folder.")
    with (
        new_file(path, overwrite=overwrite) as unfinished,
        xopen(unfinished, "wb", threads=0) as stream,
    ):
        return export_to_stream(store, stream)
