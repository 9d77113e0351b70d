"""Writing a file for the user without harming one that is there."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kg_hashtag.disk.home import scratch_folder
from kg_hashtag.errors import InputError

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
"""A spreadsheet computes a CSV cell that begins so, unless an apostrophe stands before it."""


@contextmanager
def new_file(path: Path, *, overwrite: bool) -> Iterator[Path]:
    """A place to write, whose content takes the name `path` only once it is whole."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a regular file. Choose another name.")
        if path.exists() and not overwrite:
            raise InputError(f"{path} exists. Choose another name, or pass --overwrite.")
        with scratch_folder(".unfinished-", path.resolve().parent) as folder:
            unfinished = folder / path.name
            unfinished.touch()
            yield unfinished
            with unfinished.open("r+b") as file:  # Or a crash could leave neither version.
                os.fsync(file.fileno())
            if path.exists():
                shutil.copymode(path, unfinished)
            unfinished.replace(path.resolve())
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
